"""The fight card: drawing it, keeping it current, and its Join, Next and Back."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

import discord
from discord.ext import commands

from cogs.characters import offers
from cogs.ui.app import Interaction
from cogs.ui.cards import Button, Card, Style, Tone, messages, notice, replacement
from cogs.ui.context import NO_CHARACTER, Context, as_gm, at_table
from cogs.ui.controls import Address, control
from cogs.ui.responder import DISCORD_FAILURES
from cogs.ui.text import bold, joined
from engine.characters.character import Character, require_in_play, require_same_game
from engine.combat.order import Fighter
from engine.dice.rolls import Veil
from engine.errors import Refusal
from engine.journal.actions import Action, Change, Kind, Rolled, Visibility
from storage.queries.fights import Fight
from storage.store import Work

JOIN = Address[int]("fight.join")
GO_NEXT = Address[int, int]("fight.next")
END_TURN = Address[int, int]("fight.done")
GO_BACK = Address[int, int]("fight.back")

_ROOMY = 20  # with more fighters than this, long names are cut to fit


def _card(fight: Fight, fighters: Mapping[int, Character]) -> Card:
    order, lines = fight.order, []
    for fighter in order.fighters:
        character = fighters[fighter.character_id]
        name = character.public_name
        if len(order.fighters) > _ROOMY and len(name) > 20:
            name = f"{name[:15]}…{name[-4:]}"  # the end may be its number
        initiative = "" if character.is_npc else f"initiative {fighter.initiative}"
        shown = bold(f"▶ {name}") if fighter.character_id == order.turn else name
        lines.append(joined([shown, character.health(in_public=True), initiative]))
    if order.turn is None:
        title = "Fight · Getting ready"
        footer = "Players tap Join. A GM adds NPCs with /fight add, then taps Next to begin."
    else:
        title = f"Fight · Round {order.round} · {fighters[order.turn].public_name}’s turn"
        footer = "Use /attack, then tap Next."
    buttons = [
        Button("Join", JOIN(fight.id)),
        Button("Back", GO_BACK(fight.id, order.revision)),
        Button("Next", GO_NEXT(fight.id, order.revision), Style.primary),
    ]
    return Card(title, lines, [buttons], Tone.FIGHT, footer)


async def _current(ctx: Context, fight_id: int) -> tuple[Fight, dict[int, Character]] | None:
    async with ctx.read() as work:
        fight = next((each for each in await work.fights.all() if each.id == fight_id), None)
        if fight is None:
            return None
        found = await work.characters.by_ids(fight.order.ids)
    gone = set(fight.order.ids) - set(found)  # deleted between the two reads
    fighters = {each.id: each.seen_from(fight.channel_id) for each in found.values()}
    return replace(fight, order=fight.order.without(gone)), fighters


async def post(ctx: Context, fight_id: int) -> None:
    """Sends the card as a new message, which is the one kept current from now on."""
    async with ctx.interaction.client.card_lock(("fight", fight_id)):
        if (current := await _current(ctx, fight_id)) is None:
            raise Refusal("That fight has just ended.")
        fight, fighters = current
        if message_id := await ctx.reply.public(_card(fight, fighters)):
            async with ctx.write() as work:
                await work.fights.shown_in(fight_id, message_id)
            await edit(ctx, fight, notice("The fight goes on below."), quietly=True)


async def redraw(ctx: Context, fight_id: int, tapped: bool = False) -> None:
    """Brings the card up to date and, if this interaction moved the turn, says whose it has become."""
    async with ctx.interaction.client.card_lock(("fight", fight_id)):
        fight, fighters = await _current(ctx, fight_id) or (None, {})
        card = _card(fight, fighters) if fight else notice("The fight is over.")
        if tapped:
            await ctx.reply.update(card)
        if fight is None:
            return
        message = ctx.interaction.message
        if not (tapped and message and message.id == fight.message_id):
            await edit(ctx, fight, card)
        if fight.order.turn and fight.order.moved_by == ctx.actor.interaction_id:
            await _call_turn(ctx, fight, fighters[fight.order.turn])


async def _call_turn(ctx: Context, fight: Fight, up: Character) -> None:
    """In a new message, since editing the card would ping nobody."""
    done = Button("End turn", END_TURN(fight.id, fight.order.revision))
    call = Card("", [f"It is {up.public_name}’s turn."], [[done]], ping=up.owner_id)
    if fight.channel_id == ctx.actor.channel_id:
        await ctx.reply.public(call)
    else:
        with suppress(*DISCORD_FAILURES):  # that channel may be gone, or closed to the bot
            await ctx.interaction.client.get_partial_messageable(fight.channel_id).send(**messages(call)[0])


async def edit(ctx: Context, fight: Fight, card: Card, quietly: bool = False) -> None:
    """Changes the fight's message. A failure here never fails the action."""
    if fight.message_id is None:
        return
    message = ctx.interaction.client.get_partial_messageable(fight.channel_id).get_partial_message(fight.message_id)
    try:
        await message.edit(**replacement(card))
    except DISCORD_FAILURES as error:
        if quietly or fight.channel_id != ctx.actor.channel_id:
            return
        needs = " I need View Channel, Send Messages and Embed Links here, and to be added if this is a private thread."
        cause = needs if isinstance(error, discord.Forbidden) else ""
        await ctx.reply.private(
            notice(f"That is done, but the fight card is behind.{cause} /fight show posts it anew.")
        )


async def refresh_for(ctx: Context, changes: Sequence[Change]) -> None:
    """Redraws each fight that these changes show in."""
    if not changes:
        return
    async with ctx.read() as work:
        fights = await work.fights.all()
    for fight in fights:
        just_left = any(each.left_by == ctx.actor.interaction_id for each in fight.order.left)
        if just_left or any(change.after.id in fight.order.ids for change in changes):
            await redraw(ctx, fight.id)


async def enlist(ctx: Context, work: Work, fight: Fight, characters: Sequence[Character]) -> list[Rolled]:
    """Rolls initiative for each, and puts them in the order."""
    order, rolls = fight.order, []
    first = next(iter((await work.characters.by_ids(order.ids[:1])).values()), characters[0])
    for character in characters:
        require_in_play(character)
        require_same_game(first, character, "be in one fight")
        await work.characters.introduce(character)
        if (fighter := order.earlier(character.id)) is None:
            roll, tiebreak = character.game.need_fights().initiative(character.sheet, ctx.dice)
            fighter = Fighter(character_id=character.id, initiative=roll.total or 0, tiebreak=tiebreak)
            rolls.append(Rolled(character, roll.but(veil=Veil.RESULT) if character.is_npc else roll))
        order = order.with_fighter(fighter)
    await work.fights.save(fight, order)
    await work.journal.record(Action(Kind.INITIATIVE, Visibility.PUBLIC, rolls))
    return rolls


async def _move_turn(ctx: Context, fight_id: int, revision: int, forward: bool, from_card: bool = True) -> None:
    async with ctx.write() as work:
        fight = await work.fights.get(fight_id)
        order, fighters = fight.order, await work.characters.by_ids(fight.order.ids)
        if order.revision == revision:  # or else it was a double tap, or an old card, and is only redrawn
            if not (ctx.is_gm or (order.turn and ctx.actor.may_act_for(fighters[order.turn]))):
                raise Refusal("Only the player whose turn it is, or a GM, can end it.")
            down = [each.id for each in fighters.values() if each.is_down]
            await work.fights.save(fight, order.next(down) if forward else order.back(down))
    if not from_card:
        await ctx.reply.update(notice("That turn is over."))
    await redraw(ctx, fight_id, tapped=from_card)


class FightButtons(commands.Cog):
    @control(JOIN)
    async def join(self, interaction: Interaction, fight_id: int) -> None:
        ctx = await at_table(interaction)
        async with ctx.write() as work:
            fight, character = await work.fights.get(fight_id), await work.characters.active()
            if character is None:
                raise Refusal(
                    "Join is for your own character. /fight add brings in anyone else." if ctx.is_gm else NO_CHARACTER
                )
            if character.id in fight.order.ids:
                raise Refusal(f"{character.name} is in this fight already.")
            made = await work.offers.make(await enlist(ctx, work, fight, [character]))
        await redraw(ctx, fight_id, tapped=True)
        await offers.announce(ctx, made)

    @control(GO_NEXT)
    async def go_next(self, interaction: Interaction, fight_id: int, revision: int) -> None:
        await _move_turn(await at_table(interaction), fight_id, revision, forward=True)

    @control(END_TURN)
    async def end_turn(self, interaction: Interaction, fight_id: int, revision: int) -> None:
        """Next, for when the card has scrolled away."""
        await _move_turn(await at_table(interaction), fight_id, revision, forward=True, from_card=False)

    @control(GO_BACK)
    async def go_back(self, interaction: Interaction, fight_id: int, revision: int) -> None:
        await _move_turn(await as_gm(interaction, "Ask one of them to step back."), fight_id, revision, forward=False)
