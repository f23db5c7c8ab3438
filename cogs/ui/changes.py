"""Making changes to sheets, and telling people what they did."""

from collections.abc import Sequence

from cogs.combat import fight_card
from cogs.ui.cards import Card, Row, phone_lines
from cogs.ui.context import Context
from cogs.ui.text import bold, joined
from engine.characters.character import Character
from engine.errors import Refusal
from engine.journal.actions import Action, Change, Kind, Visibility
from engine.journal.differences import differences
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


def change_lines(change: Change, in_public: bool) -> list[str]:
    character = change.after
    if character.is_npc and in_public:
        was_a_players = change.before is not None and not change.before.is_npc
        state = "an NPC again" if was_a_players else character.health(in_public)
        return [joined([bold(character.public_name), state])]
    found = differences(change)
    return [joined([bold(character.name), *found])] if len(found) < 2 else [bold(character.name), *phone_lines(found)]


async def report(
    ctx: Context,
    title: str,
    changes: Sequence[Change],
    public: bool,
    more: Sequence[str] = (),
    rows: Sequence[Row] = (),
) -> None:
    lines = [*(line for each in changes for line in change_lines(each, public)), *more]
    await ctx.reply.send(Card(title, lines, rows), private=not public)
    await fight_card.refresh_for(ctx, changes)
