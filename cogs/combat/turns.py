"""The buttons on a turn's message."""

from collections.abc import Awaitable, Callable
from functools import partial

from discord.ext import commands

from cogs.combat.pings import users_to_ping
from cogs.public import notices, turn_card
from cogs.ui import board, pickers
from cogs.ui.cards import PublicCard
from cogs.ui.context import Context
from cogs.ui.controls import control, entered
from cogs.ui.handling import announces
from cogs.ui.live_card import finds_live_card
from engine import limits
from engine.characters import effects, equipping
from engine.characters.character import Character
from engine.combat import attacks, fights
from engine.combat.attack import Attack, awaited_attack
from engine.combat.attacks import AttackOptions
from engine.combat.encounter import Encounter, card_id, encounter_id_of, encounter_in, require_encounter
from engine.combat.order import Order
from engine.combat.turns import pass_turn
from engine.combat.upkeep import may_take_turn
from engine.errors import Refusal
from engine.journal.actions import Change, Kind, changing_each
from engine.rules.game import weapon_items
from engine.rules.screens import Form, SelectField, TextField
from engine.text.names import Named
from engine.text.parsing import read_number
from engine.views.fights import fight_view, past_turn_view, target_views, turn_view
from storage.post_commit import Subject, SubjectKind
from storage.undoing import Undoing
from storage.work import Work

Move = Callable[[Work, Encounter], Awaitable[Attack | None]]
"""What a button does with the turn. It returns the attack that it made, if it made one."""

_AS_HELD = Named("What each of them holds")
_EVERY_ATTACK = Named("All of its attacks")


def live_subject(work: Work, encounter: Encounter) -> Subject:
    """Return what a fight can't go on without: the attack that it waits for, or else its turn."""
    if attack := awaited_attack(work.state, encounter):
        return Subject(SubjectKind.ATTACK, attack.id)
    return Subject(SubjectKind.FIGHT, encounter.card_id())


async def _require_at_this_table(work: Work, fight_id: int) -> None:
    """Refuse a tap on another table's fight, so that its card still works when the channel is that table's again."""
    if await work.load(Encounter, fight_id) is None:
        raise Refusal("That fight is not at this table. If it was paused, it goes on when the channel comes back.")


async def _tapped_encounter(work: Work, fight_id: int, revision: int) -> Encounter | None:
    """Return the fight, unless this is a double tap or a tap on an old message. Refuses anyone whose turn it is not."""
    encounter = encounter_in(work.state, work.actor.channel_id)
    if encounter is None or (encounter.id, encounter.revision) != (fight_id, revision):
        await _require_at_this_table(work, fight_id)
        return None
    if may_take_turn(work.scene, encounter):
        return encounter
    if encounter.turn.character_id is None:
        raise Refusal("A GM taps Next to begin.")
    raise Refusal("Only the player whose turn it is, or a GM, can do that.")


async def _take_turn(ctx: Context, fight_id: int, revision: int, move: Move) -> None:
    """Do what a button on a turn's card does, such as attack or pass, and redraw the card."""
    async with ctx.write() as work:
        encounter = await _tapped_encounter(work, fight_id, revision)
        attack = await move(work, encounter) if encounter else None
    if attack and not attack.waiting:
        await board.refresh(ctx, SubjectKind.ATTACK, attack.id)
        return
    # Next and Back are also on the card of an attack that the turn is waiting for.
    await board.refresh(ctx, SubjectKind.FIGHT, card_id(fight_id, revision), unless_known=True)
    if attack:  # in a new message, since an edit would ping nobody
        await board.show(ctx, SubjectKind.ATTACK, attack.id)


async def _pass_turn(work: Work, encounter: Encounter) -> None:
    await work.record(pass_turn(work.scene, encounter))


async def _go_back(work: Work, encounter: Encounter) -> None:
    """Call off the attack that the turn is waiting for, if there is one, and otherwise undo the passing of the turn."""
    if attack := awaited_attack(work.state, encounter):
        await work.record(attacks.take_back(attack))
    else:
        await Undoing(work).go_back(encounter)


async def _pick_up(work: Work, encounter: Encounter) -> None:
    """Have each fighter whose turn it is equip again the weapon that they dropped, if they dropped one."""
    changes = [
        Change(fighter, equipping.equip(fighter, effects.dropped(fighter)[0], work.actor.is_gm, True))
        for fighter in Order.of(work.scene, encounter).acting
        if effects.dropped(fighter)
    ]
    if changes:
        await work.record(changing_each(Kind.EQUIP, changes, announced=True))


def _strike(target_ids: list[int] | None, options: AttackOptions) -> Move:
    """Return the move that attacks these targets. With no ids, the blows are spread among the foes."""

    async def strike(work: Work, encounter: Encounter) -> Attack | None:
        attack = partial(attacks.attack_on_turn, work.scene, encounter, target_ids, options)
        group = Order(encounter, {}).place_of(encounter.turn.character_id)
        action = await work.compute(max(len(group), len(target_ids or ())), attack)
        if action is None:
            return None
        declared = attacks.declared_in(await work.record(action))
        return work.state.get(Attack, declared.id)

    return strike


def _parse_character_ids(picked: str) -> list[int]:
    return [int(reference.removeprefix("id:")) for reference in picked.split(",") if reference]


def _attack_form(ctx: Context, attackers: list[Character], targets: list[Character]) -> Form:
    """Return the form that asks for an attack's targets, weapon, switches and modifier."""
    attacker = attackers[0]
    gear, sheet = attacker.game.require_gear(), attacker.sheet
    in_hand = gear.in_hand(sheet).name
    weapons = [weapon for weapon in weapon_items(gear, sheet) if weapon.name not in effects.dropped(attacker)]
    weapons.sort(key=lambda weapon: (weapon.name != in_hand, not equipping.owns(attacker, weapon.name)))
    usable = [weapon for weapon in weapons if ctx.may_enter or equipping.may_use(attacker, weapon.name)]
    if len(attackers) > 1:
        usable.insert(0, _AS_HELD)
    elif len(gear.attacks(sheet)) > 1:
        usable.insert(0, _EVERY_ATTACK)
    if not usable:
        raise Refusal(f"{attacker.name} has no weapon that they can use now.")
    selects = [
        SelectField("targets", "Whom", target_views(targets), most=limits.BLOWS),
        SelectField("weapon", "With", tuple(usable)),
    ]
    if switches := tuple(attacker.game.switches if len(attackers) > 1 else attacker.switches):
        selects.append(SelectField("switches", "Switches", switches, 0, len(switches)))
    return Form("more", "More", "Attack", (TextField("Modifier", "0"),), tuple(selects))


class Turns(commands.Cog):
    @board.draws(SubjectKind.FIGHT)
    async def draw(self, work: Work, subject_id: int) -> PublicCard:
        """Return the public card of one turn of a fight: in full if it is the current turn, or else in brief."""
        encounter = work.state.get(Encounter, encounter_id_of(subject_id))
        if encounter is None or not encounter.is_live:
            return notices.fixed("This fight is over.")
        if encounter.channel_id != work.actor.channel_id:  # it would be drawn with another channel's names
            return notices.fixed("This fight has moved to another channel.")
        if subject_id != encounter.card_id():
            for revision, turn in encounter.past_turns.items():
                if encounter.card_id(revision) == subject_id:
                    await work.load_characters([turn.character_id or 0])
                    return turn_card.past_turn(past_turn_view(work.scene, encounter, turn))
            return notices.fixed("The fight goes on below.")
        if awaited_attack(work.state, encounter):
            return turn_card.past_turn(turn_view(Order.of(work.scene, encounter), encounter.turn))
        view = fight_view(work.scene, encounter)
        return turn_card.present_turn(view, await users_to_ping(work, [view.player_id], encounter))

    @finds_live_card
    async def live_card(self, work: Work) -> Subject | None:
        """Return the subject of the card that this channel's fight is waiting on, or None if there is no fight."""
        encounter = encounter_in(work.state, work.actor.channel_id)
        return live_subject(work, encounter) if encounter else None

    @announces("turns")
    async def post_turns(self, ctx: Context) -> None:
        """Post the current card of each fight whose turn has just moved, in that fight's channel."""
        async with ctx.read() as work:
            moved = [encounter for encounter in work.state.live(Encounter) if encounter.id in ctx.post_commit.turns]
        for encounter in moved:
            await board.show_in(ctx, live_subject(work, encounter), encounter.channel_id)

    @control(turn_card.JOIN)
    async def join(self, ctx: Context, fight_id: int) -> None:
        """Add the active character of the user who tapped Join to the fight."""
        async with ctx.write() as work:
            await _require_at_this_table(work, fight_id)
            encounter, character = require_encounter(work.scene, fight_id), await work.characters.active()
            if character is None and ctx.is_gm:
                raise Refusal("Join is for your own character. /fight add brings in anyone else.")
            if character is None:
                raise pickers.no_character(work)
            await work.record(fights.add(work.scene, encounter, fights.newcomers(encounter, [character])))
        await board.refresh(ctx, SubjectKind.FIGHT, encounter.card_id(), unless_known=True)

    @control(turn_card.GO_NEXT)
    async def go_next(self, ctx: Context, fight_id: int, revision: int) -> None:
        """Handle the Next button, which begins the fight or passes the turn to the next fighter."""
        await _take_turn(ctx, fight_id, revision, _pass_turn)

    @control(turn_card.END_TURN)
    async def end_turn(self, ctx: Context, fight_id: int, revision: int) -> None:
        await _take_turn(ctx, fight_id, revision, _pass_turn)

    @control(turn_card.GO_BACK, not_for_players="Ask one of them to step back.")
    async def go_back(self, ctx: Context, fight_id: int, revision: int) -> None:
        """Handle a GM's Back button, which calls off a waiting attack or else returns to the previous turn."""
        await _take_turn(ctx, fight_id, revision, _go_back)

    @control(turn_card.STRIKE)
    async def strike(self, ctx: Context, fight_id: int, revision: int, target_id: int) -> None:
        """Have the fighters whose turn it is attack the target whose button was tapped."""
        await _take_turn(ctx, fight_id, revision, _strike([target_id], AttackOptions()))

    @control(turn_card.STRIKE_PICKED)
    async def strike_picked(self, ctx: Context, fight_id: int, revision: int) -> None:
        """Have the fighters whose turn it is attack the target that was picked from the menu."""
        await _take_turn(
            ctx, fight_id, revision, _strike(_parse_character_ids(entered(ctx.interaction)[0]), AttackOptions())
        )

    @control(turn_card.SPREAD)
    async def spread(self, ctx: Context, fight_id: int, revision: int) -> None:
        """Have the group whose turn it is attack, with their blows divided among the foes."""
        await _take_turn(ctx, fight_id, revision, _strike(None, AttackOptions()))

    @control(turn_card.MORE)
    async def more(self, ctx: Context, fight_id: int, revision: int) -> None:
        """Open the form that chooses the targets, weapon and modifier for this turn's attack."""
        async with ctx.read() as work:
            encounter = await _tapped_encounter(work, fight_id, revision)
        order = Order.of(work.scene, encounter) if encounter else None
        targets = [target for side in order.targets() for target in side] if order and order.acting else []
        if order and targets:
            await ctx.reply.form(
                _attack_form(ctx, order.acting, targets), turn_card.STRIKE_AS_FILLED(fight_id, revision)
            )
        else:
            await board.refresh(ctx, SubjectKind.FIGHT, card_id(fight_id, revision), unless_known=True)

    @control(turn_card.STRIKE_AS_FILLED)
    async def strike_as_filled(self, ctx: Context, fight_id: int, revision: int) -> None:
        """Make this turn's attack with the targets, weapon, switches and modifier that were entered in its form."""
        targets, weapon, *switches, typed = entered(ctx.interaction)
        options = AttackOptions(
            weapon=None if weapon in ("", _AS_HELD.name, _EVERY_ATTACK.name) else weapon,
            modifier=read_number(typed.strip() or "0", "A modifier", -limits.MODIFIER, limits.MODIFIER),
            switches="".join(switches),
        )
        await _take_turn(ctx, fight_id, revision, _strike(_parse_character_ids(targets), options))

    @control(turn_card.PICK_UP)
    async def pick_up(self, ctx: Context, fight_id: int, revision: int) -> None:
        """Have the fighters whose turn it is pick up the weapons that they dropped."""
        await _take_turn(ctx, fight_id, revision, _pick_up)
