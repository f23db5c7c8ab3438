"""Secret results: a GM reading them, and /reveal publishing them."""

from collections.abc import Sequence
from dataclasses import replace

from cogs.characters import offers
from cogs.ui import results
from cogs.ui.app import Interaction
from cogs.ui.cards import Button, Card, Tone
from cogs.ui.commands import command
from cogs.ui.controls import control
from cogs.ui.entries import entries, find_action, is_label
from cogs.ui.seat import Seat, sit, sit_as_gm
from cogs.ui.text import marked, when
from engine.errors import Refusal, reading
from engine.journal.actions import REVEALABLE, Kind, Line, Rolled, Visibility
from engine.text.names import Named, search
from storage.queries.offers import Offer
from storage.store import Work

_RECENT = 200
_WAIT = "A GM can reveal it when the time comes."


def secret_card(card: Card, action_id: int, *buttons: Button) -> Card:
    rows = [[*buttons, Button("Reveal", reveal_tapped.at(action_id))]]
    return replace(card, rows=rows, tone=Tone.SECRET, footer="Secret: only GMs can read this. It is kept in /log.")


@control("secret.read")
async def read(interaction: Interaction, action_id: int) -> None:
    seat = await sit_as_gm(interaction, _WAIT)
    async with seat.read() as work:
        lines = await work.history.of_actions([action_id])
    if not lines:
        raise Refusal("That roll is not in this table's log.")
    card = results.result_card(results.from_journal(lines), lines[0].note, both_sides=True)
    await seat.reply.private(secret_card(card, action_id) if lines[0].is_secret else card)


async def suggest_secrets(seat: Seat, typed: str) -> Sequence[Named]:
    if not seat.is_gm:
        return []
    async with seat.read() as work:
        return search(typed, entries(await work.history.unrevealed(_RECENT)))


@command("reveal", roll=suggest_secrets)
async def reveal(interaction: Interaction, roll: str | None = None) -> None:
    """GM: show the channel a secret roll, just as it fell.

    Args:
        roll: A hidden or blind roll; your latest, unless you say
    """
    seat = await sit_as_gm(interaction, _WAIT)
    async with seat.read() as work:
        if roll is not None:
            with reading("roll"):
                action_id = find_action(roll, await work.history.unrevealed(_RECENT), "secret roll")
        elif latest := await work.history.my_latest_secret():
            action_id = latest.action_id
        else:
            raise Refusal("You have made no secret roll here. To reveal a player's, pick it in the roll option.")
    seat.reply.options_are_secret = is_label(roll)
    await _reveal(seat, action_id)


@control("secret.reveal")
async def reveal_tapped(interaction: Interaction, action_id: int) -> None:
    await _reveal(await sit(interaction), action_id)


async def _reveal(seat: Seat, action_id: int) -> None:
    async with seat.write() as work:
        lines = [line for line in await work.history.of_actions([action_id]) if line.kind in REVEALABLE]
        is_own = any(line.visibility is Visibility.PRIVATE and line.actor_id == seat.actor.user_id for line in lines)
        if not is_own:
            seat.require_gm(_WAIT)
        if any(line.revealed for line in lines):
            raise Refusal("That roll has been revealed already. To reveal another, pick it in /reveal.")
        if not (is_own or any(line.is_secret for line in lines)):
            raise Refusal("That is not a secret roll of this table's. Pick one from the list in /reveal.")
        card, made = await publish(work, lines)
    await seat.reply.public(card)
    await offers.announce(seat, made)


async def publish(work: Work, lines: Sequence[Line]) -> tuple[Card, list[Offer]]:
    """Makes secret rolls public in this channel. Any criticals among them make their offers now."""
    action_ids = [line.action_id for line in lines]
    await work.journal.mark_revealed(action_ids)
    ids = [line.character_id for line in lines if line.character_id]
    for character in (await work.characters.by_ids(ids, deleted_too=True)).values():
        await work.characters.introduce(character)
    present = await work.characters.by_ids(ids)
    made = await work.offers.make(Rolled(present.get(line.character_id or 0), line.roll) for line in lines if line.roll)

    shown = await work.public_history.of_actions(action_ids)
    first = shown[0]
    card = results.result_card(results.from_journal(shown), first.note)
    noun = "repeat roll" if first.kind is Kind.REPEAT else "roll"
    origin = marked("*Revealed: a {} {}, made on {}*", first.visibility, noun, when(first.at, "f"))
    return replace(card, lines=[*card.lines, origin]), made
