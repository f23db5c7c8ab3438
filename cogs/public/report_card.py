"""The card that tells a channel what a command changed. Its fixed words are literal types, so none can hold a name."""

from collections.abc import Sequence
from typing import Literal

from cogs.public.publishing import publish
from cogs.ui import report_lines
from cogs.ui.cards import PublicCard, Tone
from engine.journal.lines import PublicLine
from engine.views.models import PublicReport

Title = Literal[
    "",
    "Away",
    "Back",
    "Back from the dead",
    "Counter",
    "Dead",
    "Effect",
    "Effect ended",
    "Equipped",
    "Handed over",
    "Into the bag",
    "Out of the bag",
    "Redone",
    "Renamed",
    "Retired",
    "Reward for a critical",
    "Undone",
]
Hint = Literal[
    "/character use makes it their active character.",
    "A player who is left with no active character picks one with /character use.",
    "A failed check offers to spend XP.",
    "Commands for Everyone skip them until they next act.",
    "No sheet changes.",
    "Spend points with /character spend.",
    "Whatever rested on it is undone too.",
    "That changes nothing as things stand now.",
]
UndoLabel = Literal["", "Undo", "Undo (GM)", "Redo"]


def draw(
    report: PublicReport,
    title: Title = "",
    hints: Sequence[Hint] = (),
    undo: UndoLabel = "",
    tone: Tone = Tone.PLAIN,
    switched: Sequence[PublicLine] = (),
) -> PublicCard:
    """Return the public card of what a command changed. `switched` are log lines that an undo or a redo quotes."""
    more = [*report_lines.quoted(switched, is_struck_out=title == "Undone"), *hints]
    return publish(report_lines.report_card(report, title, more, undo, tone))
