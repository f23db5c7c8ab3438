"""Drawing a report of what an action changed, for whichever reader it was made for."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from cogs.ui.addresses import UNDO
from cogs.ui.cards import Button, Card, Tone, phone_lines
from cogs.ui.entries import lead, summary
from cogs.ui.roll_lines import note_lines
from cogs.ui.text import bold, joined, marked
from engine.journal.actions import Kind
from engine.journal.lines import Line
from engine.views.models import ChangeView, ReportView
from storage.post_commit import Subject, SubjectKind


def change_lines(changes: Iterable[ChangeView]) -> list[str]:
    """Return a line for each change, or a heading and some lines for one with several phrases."""
    lines: list[str] = []
    for change in changes:
        if not change.name:
            lines += change.phrases
        elif len(change.phrases) > 1:
            lines += [bold(change.name), *phone_lines(change.phrases)]
        else:
            lines.append(joined([bold(change.name), *change.phrases]))
    return lines


def quoted(lines: Sequence[Line], is_struck_out: bool) -> list[str]:
    """Return the text of log lines, such as notes and reveals, that were undone or redone, struck out if asked."""
    texts = dict.fromkeys(_quotation(line, is_struck_out) for line in lines)
    return [marked("~~{}~~", text) if is_struck_out else text for text in texts]


def _quotation(line: Line, is_struck_out: bool) -> str:
    """Return a log line's text as an undo or a redo quotes it. An undone reveal gives no details."""
    if is_struck_out and line.kind is Kind.REVEAL:  # its names are part of what is being withdrawn
        return "A secret is revealed"
    return joined([lead(line), *summary(replace(line, undone=False))])


def undoable_card(title: str, undo_id: int, lines: Sequence[str], undo: str = "", tone: Tone = Tone.PLAIN) -> Card:
    """Return a card that is marked if the action with this id is undone. `undo` labels a button that does that."""
    if not undo_id:
        return Card(title, lines, tone=tone)
    rows = [[Button(undo, UNDO(undo_id))]] if undo else []
    return Card(title, lines, rows, tone, subject=Subject(SubjectKind.ACTION, undo_id))


def report_card(report: ReportView, title: str, more: Sequence[str], undo: str, tone: Tone) -> Card:
    """Return the card that reports what an action changed, with `more` lines after it and any Undo button."""
    lines = [*change_lines(report.lines), *note_lines(report.note), *more]
    if gift := report.gift:
        verb = "give" if gift.has_several_givers else "gives"
        lines.insert(0, marked("**{}** {} {} to **{}**.", gift.giver, verb, gift.items, gift.takers))
    return undoable_card(title or report.title, report.undo_id, lines, undo, tone)
