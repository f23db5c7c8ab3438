"""Making changes to sheets, and telling people what they did."""

from collections.abc import Callable, Sequence

from cogs import fight_card
from cogs.ui.cards import Card, Row
from cogs.ui.seat import Seat
from cogs.ui.text import bold, joined
from engine.characters import Character
from engine.differences import differences
from engine.errors import Refusal
from engine.journal import Action, Change, Kind, Visibility
from engine.sheets import Sheet
from storage.store import Work


def visibility_for(characters: Sequence[Character], announced: bool) -> Visibility:
    """What happens to an NPC's sheet is for GMs alone."""
    if any(character.is_npc for character in characters):
        return Visibility.HIDDEN
    return Visibility.PUBLIC if announced else Visibility.PRIVATE


async def change(work: Work, kind: Kind, before: Character, after: Character, announced: bool = False) -> list[Change]:
    changes = await work.journal.record(
        Action(kind, visibility_for([after], announced), changes=[Change(before, after)])
    )
    if not changes:
        raise Refusal(f"That would leave {before.name} as they are, so I changed nothing.")
    return changes


def for_each(characters: Sequence[Character], revise: Callable[[Character], Sheet]) -> tuple[list[Change], list[str]]:
    """A change for each character that it can apply to, and a line for each that it can't. If none can, it refuses."""
    changes, refusals = [], []
    for character in characters:
        try:
            changes.append(Change(character, character.but(sheet=revise(character))))
        except Refusal as refusal:
            refusals.append((character, refusal))
    if not changes:
        raise refusals[0][1]
    return changes, [joined([bold(character.name), str(refusal)]) for character, refusal in refusals]


def change_line(change: Change, in_public: bool) -> str:
    character = change.after
    if character.is_npc and in_public:
        return joined([bold(character.public_name), fight_card.health_of(character, in_public)])
    return joined([bold(character.name), *differences(change)])


async def report(
    seat: Seat, title: str, changes: Sequence[Change], public: bool, more: Sequence[str] = (), rows: Sequence[Row] = ()
) -> None:
    lines = [*(change_line(each, public) for each in changes), *more]
    await seat.reply.send(Card(title, lines, rows), private=not public)
    await fight_card.refresh_for(seat, changes)
