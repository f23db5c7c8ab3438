"""The fight card: drawing it, keeping it current, and its Join, Next and Back."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

import discord

from cogs.characters import offers
from cogs.ui.app import Interaction
from cogs.ui.cards import Button, Card, Style, Tone, messages, notice, replacement
from cogs.ui.controls import control
from cogs.ui.responder import DISCORD_FAILURES
from cogs.ui.seat import NO_CHARACTER, Seat, sit, sit_as_gm
from cogs.ui.text import bold, joined
from engine.characters.character import Character, require_in_play, require_same_game
from engine.combat.order import Fighter
from engine.dice.rolls import Veil
from engine.errors import Refusal
from engine.journal.actions import Action, Change, Kind, Rolled, Visibility
from storage.queries.fights import Fight
from storage.store import Work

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
        Button("Join", join.at(fight.id)),
        Button("Back", go_back.at(fight.id, order.revision)),
        Button("Next", go_next.at(fight.id, order.revision), Style.primary),
    ]
    return Card(title, lines, [buttons], Tone.FIGHT, footer)


async def _current(seat: Seat, fight_id: int) -> tuple[Fight, dict[int, Character]] | None:
    async with seat.read() as work:
        fight = next((each for each in await work.fights.all() if each.id == fight_id), None)
        if fight is None:
            return None
        found = await work.characters.by_ids(fight.order.ids)
    gone = set(fight.order.ids) - set(found)  # deleted between the two reads
    fighters = {each.id: each.seen_from(fight.channel_id) for each in found.values()}
    return replace(fight, order=fight.order.without(gone)), fighters


async def post(seat: Seat, fight_id: int) -> None:
    """Sends the card as a new message, which is the one kept current from now on."""
    async with seat.interaction.client.card_lock(("fight", fight_id)):
        if (current := await _current(seat, fight_id)) is None:
            raise Refusal("That fight has just ended.")
        fight, fighters = current
        if message_id := await seat.reply.public(_card(fight, fighters)):
            async with seat.write() as work:
                await work.fights.shown_in(fight_id, message_id)
            await edit(seat, fight, notice("The fight goes on below."), quietly=True)


async def redraw(seat: Seat, fight_id: int, tapped: bool = False) -> None:
    """Brings the card up to date and, if this interaction moved the turn, says whose it has become."""
    async with seat.interaction.client.card_lock(("fight", fight_id)):
        fight, fighters = await _current(seat, fight_id) or (None, {})
        card = _card(fight, fighters) if fight else notice("The fight is over.")
        if tapped:
            await seat.reply.update(card)
        if fight is None:
            return
        message = seat.interaction.message
        if not (tapped and message and message.id == fight.message_id):
            await edit(seat, fight, card)
        if fight.order.turn and fight.order.moved_by == seat.actor.interaction_id:
            await _call_turn(seat, fight, fighters[fight.order.turn])


async def _call_turn(seat: Seat, fight: Fight, up: Character) -> None:
    """In a new message, since editing the card would ping nobody."""
    done = Button("End turn", end_turn.at(fight.id, fight.order.revision))
    call = Card("", [f"It is {up.public_name}’s turn."], [[done]], ping=up.owner_id)
    if fight.channel_id == seat.actor.channel_id:
        await seat.reply.public(call)
    else:
        with suppress(*DISCORD_FAILURES):  # that channel may be gone, or closed to the bot
            await seat.interaction.client.get_partial_messageable(fight.channel_id).send(**messages(call)[0])


async def edit(seat: Seat, fight: Fight, card: Card, quietly: bool = False) -> None:
    """Changes the fight's message. A failure here never fails the action."""
    if fight.message_id is None:
        return
    message = seat.interaction.client.get_partial_messageable(fight.channel_id).get_partial_message(fight.message_id)
    try:
        await message.edit(**replacement(card))
    except DISCORD_FAILURES as error:
        if quietly or fight.channel_id != seat.actor.channel_id:
            return
        needs = " I need View Channel, Send Messages and Embed Links here, and to be added if this is a private thread."
        cause = needs if isinstance(error, discord.Forbidden) else ""
        await seat.reply.private(
            notice(f"That is done, but the fight card is behind.{cause} /fight show posts it anew.")
        )


async def refresh_for(seat: Seat, changes: Sequence[Change]) -> None:
    """Redraws each fight that these changes show in."""
    if not changes:
        return
    async with seat.read() as work:
        fights = await work.fights.all()
    for fight in fights:
        just_left = any(each.left_by == seat.actor.interaction_id for each in fight.order.left)
        if just_left or any(change.after.id in fight.order.ids for change in changes):
            await redraw(seat, fight.id)


async def enlist(seat: Seat, work: Work, fight: Fight, characters: Sequence[Character]) -> list[Rolled]:
    """Rolls initiative for each, and puts them in the order."""
    order, rolls = fight.order, []
    first = next(iter((await work.characters.by_ids(order.ids[:1])).values()), characters[0])
    for character in characters:
        require_in_play(character)
        require_same_game(first, character, "be in one fight")
        await work.characters.introduce(character)
        if (fighter := order.earlier(character.id)) is None:
            roll, tiebreak = character.game.need_fights().initiative(character.sheet, seat.dice)
            fighter = Fighter(character_id=character.id, initiative=roll.total or 0, tiebreak=tiebreak)
            rolls.append(Rolled(character, roll.but(veil=Veil.RESULT) if character.is_npc else roll))
        order = order.with_fighter(fighter)
    await work.fights.save(fight, order)
    await work.journal.record(Action(Kind.INITIATIVE, Visibility.PUBLIC, rolls))
    return rolls


@control("fight.join")
async def join(interaction: Interaction, fight_id: int) -> None:
    seat = await sit(interaction)
    async with seat.write() as work:
        fight, character = await work.fights.get(fight_id), await work.characters.active()
        if character is None:
            raise Refusal(
                "Join is for your own character. /fight add brings in anyone else." if seat.is_gm else NO_CHARACTER
            )
        if character.id in fight.order.ids:
            raise Refusal(f"{character.name} is in this fight already.")
        made = await work.offers.make(await enlist(seat, work, fight, [character]))
    await redraw(seat, fight_id, tapped=True)
    await offers.announce(seat, made)


@control("fight.next")
async def go_next(interaction: Interaction, fight_id: int, revision: int) -> None:
    await _move_turn(await sit(interaction), fight_id, revision, forward=True)


@control("fight.done")
async def end_turn(interaction: Interaction, fight_id: int, revision: int) -> None:
    """Next, for when the card has scrolled away."""
    await _move_turn(await sit(interaction), fight_id, revision, forward=True, from_card=False)


@control("fight.back")
async def go_back(interaction: Interaction, fight_id: int, revision: int) -> None:
    await _move_turn(await sit_as_gm(interaction, "Ask one of them to step back."), fight_id, revision, forward=False)


async def _move_turn(seat: Seat, fight_id: int, revision: int, forward: bool, from_card: bool = True) -> None:
    async with seat.write() as work:
        fight = await work.fights.get(fight_id)
        order, fighters = fight.order, await work.characters.by_ids(fight.order.ids)
        if order.revision == revision:  # or else it was a double tap, or an old card, and is only redrawn
            if not (seat.is_gm or (order.turn and seat.actor.may_act_for(fighters[order.turn]))):
                raise Refusal("Only the player whose turn it is, or a GM, can end it.")
            down = [each.id for each in fighters.values() if each.is_down]
            await work.fights.save(fight, order.next(down) if forward else order.back(down))
    if not from_card:
        await seat.reply.update(notice("That turn is over."))
    await redraw(seat, fight_id, tapped=from_card)
