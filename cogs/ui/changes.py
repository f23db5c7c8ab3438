"""Telling people what an action did to sheets."""

from collections.abc import Sequence

from cogs.ui.addresses import UNDO
from cogs.ui.cards import Button, Card, Tone, phone_lines
from cogs.ui.context import Context
from cogs.ui.text import bold, joined
from engine.journal.actions import Action, Change, Visibility
from engine.journal.differences import differences
from storage.aftermath import About, Subject


def undo_button(ctx: Context, label: str = "Undo") -> Button:
    """For the change that is being made now."""
    return Button(label, UNDO(ctx.actor.interaction_id))


def this_action(ctx: Context) -> Subject:
    return Subject(About.ACTION, ctx.actor.interaction_id)


def change_lines(change: Change, in_public: bool) -> list[str]:
    character = change.after
    if character.is_npc and in_public:
        was_a_players = change.before is not None and not change.before.is_npc
        state = "an NPC again" if was_a_players else character.health(in_public)
        return [joined([bold(character.public_name), state])]
    found = differences(change.delta) or ["too little to show on the sheet yet"]
    return [joined([bold(character.name), *found])] if len(found) < 2 else [bold(character.name), *phone_lines(found)]


def card(
    ctx: Context, title: str, action: Action, more: Sequence[str] = (), undo: str = "", tone: Tone = Tone.PLAIN
) -> Card:
    """`undo` labels a button that takes it back."""
    lines = [line for each in action.changes for line in change_lines(each, action.visibility is Visibility.PUBLIC)]
    rows = [[undo_button(ctx, undo)]] if undo and action.changes else []
    return Card(
        title, [*lines, *more], rows, tone, subject=this_action(ctx) if action.changes and not action.undoes else None
    )


async def report(ctx: Context, title: str, action: Action, more: Sequence[str] = (), undo: str = "") -> None:
    """To whoever may see the action."""
    await ctx.reply.send(card(ctx, title, action, more, undo), private=action.visibility is not Visibility.PUBLIC)
