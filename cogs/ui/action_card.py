"""The card of any action in the journal, as one reader may see it now."""

from collections.abc import Sequence
from dataclasses import replace

from cogs.ui import results
from cogs.ui.cards import Card, notice
from cogs.ui.draw_card import draw_card
from cogs.ui.entries import lead, summary
from cogs.ui.text import bold, joined, marked
from engine.journal.actions import CHECKS, DRAWING, REVERSALS, Kind
from engine.journal.events import HandedOver
from engine.journal.lines import Line
from engine.views.draws import draw_view


def action_card(lines: Sequence[Line]) -> Card:
    """Draw an action from its lines: a draw, a secret, a note, or a change that may have been undone since."""
    if view := draw_view(lines):
        return draw_card(view)
    lines = [line for line in lines if not line.is_change_to_a_random_table]
    if lines and lines[0].kind in REVERSALS and lines[0].undone:
        return notice("This has been redone." if lines[0].kind is Kind.UNDO else "This has been undone.")
    is_a_change = lines and lines[0].kind not in CHECKS
    if is_a_change and (lines[0].undone or lines[0].kind in DRAWING or any(line.delta for line in lines)):
        described = [line for line in lines if isinstance(line.event, HandedOver)]
        described = described or [line for line in lines if line.is_change_to_a_holder]
        described = described or [line for line in lines if not line.roll][:1]
        shown = [joined([bold(lead(line)), *summary(replace(line, undone=False))]) for line in described]
        if lines[0].undone:
            return Card("Undone", [marked("~~{}~~", text) for text in shown])
        return Card("Changed", shown)
    return results.secret_card(lines) if lines else notice("This is no longer in the log.")
