"""Telling people what an action did to sheets."""

from collections.abc import Callable, Sequence
from functools import partial

from cogs.ui.addresses import UNDO
from cogs.ui.cards import Button, Card, Tone, phone_lines
from cogs.ui.context import Context
from cogs.ui.text import bold, joined
from engine.journal.actions import Action, Change, Visibility
from engine.journal.change_text import describe_change
from storage.post_commit import Subject, SubjectKind


def undo_button(ctx: Context, label: str = "Undo") -> Button:
    """For the change that is being made now."""
    return Button(label, UNDO(ctx.actor.interaction_id))


def this_action(ctx: Context) -> Subject:
    return Subject(SubjectKind.ACTION, ctx.actor.interaction_id)


def change_lines(change: Change, in_public: bool) -> list[str]:
    character = change.after
    if character.is_npc and in_public:
        was_a_players = change.before is not None and not change.before.is_npc
        return [joined([bold(change.before.name), "an NPC again"])] if change.before and was_a_players else []
    found = describe_change(change.delta) or ["too little to show on the sheet yet"]
    return [joined([bold(character.name), *found])] if len(found) < 2 else [bold(character.name), *phone_lines(found)]


def card(title: str, action: Action, lines: Sequence[str], undo: str = "", tone: Tone = Tone.PLAIN) -> Card:
    """`undo` labels a button that takes it back."""
    rows = [[Button(undo, UNDO(action.id))]] if undo and action.changes else []
    subject = Subject(SubjectKind.ACTION, action.id) if action.changes and not action.undoes else None
    return Card(title, lines, rows, tone, subject=subject)


def lines_of(action: Action, in_public: bool) -> list[str]:
    return [line for each in action.changes for line in change_lines(each, in_public)]


async def report(
    ctx: Context,
    title: str,
    action: Action,
    more: Sequence[str] = (),
    undo: str = "",
    tone: Tone = Tone.PLAIN,
    lines: Callable[[bool], Sequence[str]] | None = None,
) -> None:
    """To whoever may see the action. If it names NPCs too, the GM is answered first, to keep the options private."""
    is_public = action.visibility is Visibility.PUBLIC
    worded = lines or partial(lines_of, action)
    if not is_public or ctx.reply.hides_options or worded(False) != worded(True):
        await ctx.reply.private(card(title, action, [*worded(False), *more], undo, tone))
        more = ()
    if is_public and (worded(True) or more):
        await ctx.reply.public(card(title, action, [*worded(True), *more], undo, tone))
