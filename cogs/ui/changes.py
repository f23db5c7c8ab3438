"""Telling people what an action changed."""

from collections.abc import Sequence

from cogs.public import report_card
from cogs.public.report_card import Hint, Title, UndoLabel
from cogs.ui import report_lines
from cogs.ui.cards import Card, Tone
from cogs.ui.context import Context
from engine.journal.actions import Action, Visibility
from engine.journal.lines import PublicLine
from engine.views.reports import Report, change_views


def private_lines(action: Action) -> list[str]:
    """Return all that an action changed, for whoever made it."""
    return report_lines.change_lines(change_views(action, in_public=False))


def card(title: str, action: Action, lines: Sequence[str], undo: str = "", tone: Tone = Tone.PLAIN) -> Card:
    """Return a private card that is marked if its action is undone. `undo` labels a button that does that."""
    return report_lines.undoable_card(title, action.undo_id, lines, undo, tone)


async def confirm(ctx: Context, title: str, action: Action, more: Sequence[str] = (), undo: str = "") -> None:
    """Tell whoever made an action what it changed, and nobody else."""
    await ctx.reply.private(card(title, action, [*private_lines(action), *more], undo))


async def announce(
    ctx: Context,
    report: Report,
    title: Title = "",
    hints: Sequence[Hint] = (),
    undo: UndoLabel = "",
    tone: Tone = Tone.PLAIN,
    switched: Sequence[PublicLine] = (),
    private_remarks: Sequence[str] = (),
) -> None:
    """Tell whoever may see the action. If its maker may read more, they are answered first, which hides the options."""
    is_public = report.action.visibility is Visibility.PUBLIC
    if not is_public or private_remarks or ctx.reply.hides_options or report.private != report.public:
        quoted = report_lines.quoted(switched, is_struck_out=title == "Undone")
        are_hints_public = is_public and bool(report.public.lines)  # they may be for a player
        more = [*quoted, *private_remarks, *(() if are_hints_public else hints)]
        await ctx.reply.private(report_lines.report_card(report.private, title, more, undo, tone))
        hints = hints if are_hints_public else ()
    if is_public and (report.public.lines or report.public.gift or switched or hints):
        await ctx.reply.public(report_card.draw(report.public, title, hints, undo, tone, switched))
