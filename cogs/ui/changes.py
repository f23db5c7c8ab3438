"""Telling people what an action changed."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from cogs.ui.addresses import UNDO
from cogs.ui.cards import Button, Card, Tone, phone_lines
from cogs.ui.context import Context
from cogs.ui.pickers import LeftOut
from cogs.ui.text import bold, joined
from engine.characters.character import Character, Status
from engine.entities import ENTITY_NAMES
from engine.journal.actions import REVERSALS, Action, Change, ChangeMode, Visibility
from engine.journal.change_text import describe_change
from engine.journal.edits import STATUS
from engine.journal.entity_text import NO_NAMES, Names, describe_entity_change
from storage.post_commit import Subject, SubjectKind


def change_lines(change: Change[Any], in_public: bool, names: Names = NO_NAMES) -> list[str]:
    """Return what one change did. In public, nothing of an NPC's."""
    before, after = change.before, change.after
    if not isinstance(after, Character):
        return _lines(ENTITY_NAMES[after.KIND], describe_entity_change(after.KIND, change.delta, names=names))
    if after.is_npc and in_public:
        return [joined([bold(before.name), "an NPC again"])] if before and not before.is_npc else []
    if phrases := describe_change(change.delta):
        return _lines(after.name, phrases)
    return _lines(after.name, ["still down" if after.is_down else "too little to show on the sheet"])


def _lines(name: str, phrases: Sequence[str]) -> list[str]:
    if len(phrases) > 1:
        return [bold(name), *phone_lines(phrases)]
    return [joined([bold(name), *phrases])] if phrases else []


def lines_of(action: Action, in_public: bool, names: Names = NO_NAMES) -> list[str]:
    """Return what an action changed. What it did to an attack or an offer is left to that one's card."""
    changes = [change for change in action.changes if change.mode is ChangeMode.DIRECT]
    if successor := _successor(changes):
        role = "now an NPC" if successor.is_npc else f"now played by {successor.owner_name}"
        return [joined([bold(successor.name), role])]
    has_characters = any(isinstance(change.after, Character) for change in changes)
    told = [
        change for change in changes if not (has_characters and change.after.key.kind in ("attack", "offer", "ask"))
    ]
    return [line for change in told for line in change_lines(change, in_public, names)]


def _successor(changes: Sequence[Change[Any]]) -> Character | None:
    """Return the character who is left in play, if these changes are just a handover, or its undo or redo."""
    pair = [change.after for change in changes if isinstance(change.after, Character)]
    if len(pair) != 2 or pair[0].name != pair[1].name or pair[0].is_npc == pair[1].is_npc:
        return None
    if not all(change.delta.edit(STATUS) for change in changes):
        return None
    remaining = [character for character in pair if character.status is not Status.DELETED]
    return remaining[0] if len(remaining) == 1 else None


def card(title: str, action: Action, lines: Sequence[str], undo: str = "", tone: Tone = Tone.PLAIN) -> Card:
    """Return a card that is marked if its action is undone. `undo` labels a button that does that."""
    if not (action.id and (action.changes or action.kind in REVERSALS)):
        return Card(title, lines, tone=tone)
    rows = [[Button(undo, UNDO(action.id))]] if undo else []
    return Card(title, lines, rows, tone, subject=Subject(SubjectKind.ACTION, action.id))


async def report(
    ctx: Context,
    title: str,
    action: Action,
    more: Sequence[str] = (),
    undo: str = "",
    tone: Tone = Tone.PLAIN,
    lines: Callable[[bool], Sequence[str]] | None = None,
    left_out: Sequence[LeftOut] = (),
) -> None:
    """Tell whoever may see the action. If it names NPCs too, the GM is answered first, to keep the options private."""
    is_public = action.visibility is Visibility.PUBLIC
    changed = lines or partial(lines_of, action)

    def worded(in_public: bool) -> list[str]:
        skipped = [entry.line for entry in left_out if not (in_public and entry.character.is_npc)]
        return [*changed(in_public), *skipped]

    if not is_public or ctx.reply.hides_options or worded(False) != worded(True):
        await ctx.reply.private(card(title, action, [*worded(False), *more], undo, tone))
        more = ()
    if is_public and (worded(True) or more):
        await ctx.reply.public(card(title, action, [*worded(True), *more], undo, tone))
