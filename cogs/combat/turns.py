"""The buttons on a turn's message."""

from collections.abc import Awaitable, Callable
from dataclasses import replace

from discord.ext import commands

from cogs.combat import flow, turn_card
from cogs.ui import board, pickers
from cogs.ui.cards import Card
from cogs.ui.context import Context
from cogs.ui.controls import control, entered
from cogs.ui.handling import announces
from engine import limits
from engine.characters import effects, equipping
from engine.characters.character import Character
from engine.characters.choosing import listing
from engine.combat import turns
from engine.combat.attacks import Attack, Cast, Stage
from engine.errors import Refusal
from engine.journal.actions import Change, Kind, changing_each
from engine.rules.game import weapon_items
from engine.rules.screens import Form, SelectField, TextField
from engine.text.names import Named
from engine.text.parsing import read_number
from storage.post_commit import Subject, SubjectKind
from storage.queries.fights import REVISIONS, Fight
from storage.store import Work

Move = Callable[[Work, Fight, Cast], Awaitable[Attack | None]]

_AS_HELD = Named("What each of them holds")


async def _live(ctx: Context, work: Work, fight_id: int, revision: int) -> tuple[Fight, Cast] | None:
    """Nothing for a double tap, or a tap on an old message."""
    fight = await work.fights.in_channel()
    if fight is None or (fight.id, fight.order.revision) != (fight_id, revision):
        return None
    order, cast = fight.order, await work.characters.by_ids(fight.order.ids)
    if not (ctx.is_gm or (order.turn and not order.waiting_on and ctx.actor.may_act_for(cast[order.turn]))):
        raise Refusal(
            "Only the player whose turn it is, or a GM, can do that." if order.turn else "A GM taps Next to begin."
        )
    return fight, cast


async def _take_turn(ctx: Context, fight_id: int, revision: int, move: Move) -> None:
    async with ctx.write() as work:
        live = await _live(ctx, work, fight_id, revision)
        attack = await move(work, *live) if live else None
    if attack and not attack.at(Stage.WAITING):
        await board.refresh(ctx, SubjectKind.ATTACK, attack.id)
        return
    # Next and Back are also on the card of an attack that the turn is waiting for.
    await board.refresh(ctx, SubjectKind.FIGHT, fight_id * REVISIONS + revision % REVISIONS, unless_known=True)
    if attack:  # in a new message, since an edit would ping nobody
        await flow.announce(ctx, attack)


async def _pass_turn(ctx: Context, fight_id: int, revision: int) -> None:
    async def onward(work: Work, fight: Fight, _: Cast) -> None:
        await flow.pass_turn(ctx, work, fight)

    await _take_turn(ctx, fight_id, revision, onward)


async def _strike(
    ctx: Context,
    fight_id: int,
    revision: int,
    ids: list[int] | None,
    weapon: str | None = None,
    modifier: int = 0,
    switches: str = "",
) -> None:
    """With no ids, the attacks are spread among the foes."""

    async def strike(work: Work, fight: Fight, cast: Cast) -> Attack | None:
        acting, (foes, others) = turns.acting(fight.order, cast), turns.targets(fight.order, cast)
        named = [each for each in foes + others if each.id in (ids or ())]
        targets = turns.spread(fight.order, acting, foes) if ids is None else named
        if fight.order.waiting_on or not acting or len(targets) < len(ids or [None]):
            return None
        return await flow.strike(ctx, work, acting, targets, weapon, modifier, switches, ending=fight)

    await _take_turn(ctx, fight_id, revision, strike)


def _ids(picked: str) -> list[int]:
    return [int(each.removeprefix("id:")) for each in picked.split(",") if each]


def _more_form(ctx: Context, acting: list[Character], targets: list[Character]) -> Form:
    attacker = acting[0]
    gear, sheet = attacker.game.need_gear(), attacker.sheet
    weapons = [each for each in weapon_items(gear, sheet) if each.name not in effects.dropped(attacker)]
    weapons.sort(key=lambda each: (each.name != gear.in_hand(sheet).name, not equipping.owns(attacker, each.name)))
    usable = [each for each in weapons if ctx.may_enter or equipping.may_use(attacker, each.name)]
    picks = (
        SelectField("targets", "Whom", tuple(listing(targets, for_gm=False)), most=limits.BLOWS),
        SelectField("weapon", "With", (*([_AS_HELD] if len(acting) > 1 else []), *usable)),
    )
    known = attacker.game.switches
    switches = [SelectField("switches", "Switches", known, 0, len(known))] if known else []
    return Form("more", "More", "Attack", (TextField("Modifier", "0"),), (*picks, *switches))


class Turns(commands.Cog):
    @board.draws(SubjectKind.FIGHT)
    async def draw(self, work: Work, card_id: int) -> Card:
        return await turn_card.draw(work, card_id)

    @board.finds_live_card
    async def live_card(self, work: Work) -> Subject | None:
        fight = await work.fights.in_channel()
        if fight and fight.order.waiting_on:
            return Subject(SubjectKind.ATTACK, fight.order.waiting_on)
        return Subject(SubjectKind.FIGHT, fight.card()) if fight else None

    @announces("turns")
    async def post_turns(self, ctx: Context) -> None:
        async with ctx.read() as work:
            fights = [each for each in await work.fights.all() if each.id in ctx.post_commit.turns]
        for fight in fights:
            if fight.order.is_spent or not fight.order.begun:
                there = replace(ctx, actor=ctx.actor.following_up_in(fight.channel_id))
                async with there.write() as work:
                    if (found := await work.fights.in_channel()) and found.order == fight.order:
                        fight = await flow.pass_turn(there, work, found, turns.begin)
            await board.show_in(ctx, Subject(SubjectKind.FIGHT, fight.card()), fight.channel_id)

    @control(turn_card.JOIN)
    async def join(self, ctx: Context, fight_id: int) -> None:
        async with ctx.write() as work:
            fight, character = await work.fights.get(fight_id), await work.characters.active()
            if character is None and ctx.is_gm:
                raise Refusal("Join is for your own character. /fight add brings in anyone else.")
            if character is None:
                raise pickers.no_character()
            if character.id in fight.order.ids:
                raise Refusal(f"{character.name} is in this fight already.")
            await flow.enlist(ctx, work, fight, [character])
        await board.refresh(ctx, SubjectKind.FIGHT, fight.card(), unless_known=True)

    @control(turn_card.GO_NEXT)
    async def go_next(self, ctx: Context, fight_id: int, revision: int) -> None:
        await _pass_turn(ctx, fight_id, revision)

    @control(turn_card.END_TURN)
    async def end_turn(self, ctx: Context, fight_id: int, revision: int) -> None:
        await _pass_turn(ctx, fight_id, revision)

    @control(turn_card.GO_BACK, not_for_players="Ask one of them to step back.")
    async def go_back(self, ctx: Context, fight_id: int, revision: int) -> None:
        async def back(work: Work, fight: Fight, cast: Cast) -> None:
            if fight.order.waiting_on and (attack := await work.attacks.find(fight.order.waiting_on)):
                await work.fights.save(fight, fight.order.reposted())
                await work.attacks.save(attack.called_off(attack.ids, as_target_too=True))
                return
            await work.fights.save(fight, fight.order.back([each.id for each in cast.values() if each.is_down]))
            await work.record(turns.untick(await work.history.of_actions([fight.order.ticks or 0]), cast))

        await _take_turn(ctx, fight_id, revision, back)

    @control(turn_card.STRIKE)
    async def strike(self, ctx: Context, fight_id: int, revision: int, target_id: int) -> None:
        await _strike(ctx, fight_id, revision, [target_id])

    @control(turn_card.STRIKE_PICKED)
    async def strike_picked(self, ctx: Context, fight_id: int, revision: int) -> None:
        await _strike(ctx, fight_id, revision, _ids(entered(ctx.interaction)[0]))

    @control(turn_card.SPREAD)
    async def spread(self, ctx: Context, fight_id: int, revision: int) -> None:
        await _strike(ctx, fight_id, revision, None)

    @control(turn_card.MORE)
    async def more(self, ctx: Context, fight_id: int, revision: int) -> None:
        async with ctx.read() as work:
            live = await _live(ctx, work, fight_id, revision)
        acting = turns.acting(live[0].order, live[1]) if live else []
        targets = [each for side in turns.targets(live[0].order, live[1]) for each in side] if live and acting else []
        if targets:
            await ctx.reply.form(_more_form(ctx, acting, targets), turn_card.STRIKE_AS_FILLED(fight_id, revision))
        else:
            await board.refresh(ctx, SubjectKind.FIGHT, fight_id * REVISIONS + revision % REVISIONS, unless_known=True)

    @control(turn_card.STRIKE_AS_FILLED)
    async def strike_as_filled(self, ctx: Context, fight_id: int, revision: int) -> None:
        targets, weapon, *switches, typed = entered(ctx.interaction)
        modifier = read_number(typed.strip() or "0", "A modifier", -limits.MODIFIER, limits.MODIFIER)
        held = None if weapon in ("", _AS_HELD.name) else weapon
        await _strike(ctx, fight_id, revision, _ids(targets), held, modifier, *switches)

    @control(turn_card.PICK_UP)
    async def pick_up(self, ctx: Context, fight_id: int, revision: int) -> None:
        async def take_up(work: Work, fight: Fight, cast: Cast) -> None:
            acting = [each for each in turns.acting(fight.order, cast) if effects.dropped(each)]
            if armed := [
                Change(each, equipping.equip(each, effects.dropped(each)[0], ctx.is_gm, True)) for each in acting
            ]:
                await work.record(changing_each(Kind.EQUIP, armed, announced=True))

        await _take_turn(ctx, fight_id, revision, take_up)
