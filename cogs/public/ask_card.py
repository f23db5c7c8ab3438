"""An ask's card: who is yet to roll, each answer, and what fell on those who failed."""

from collections.abc import Sequence

from cogs.public.publishing import publish
from cogs.ui import roll_lines
from cogs.ui.addresses import UNDO, Address
from cogs.ui.cards import Button, Card, Menu, PublicCard, Row, Style, Tone
from cogs.ui.text import bold, joined, marked
from engine.views.models import AnswerView, AskView

ANSWER = Address[int]("ask.roll")
ANSWER_FOR = Address[int]("ask.for")
CLOSE = Address[int]("ask.close")
NUDGE = Address[int]("ask.nudge")
READ = Address[int]("ask.read")
GM_FOLLOW_UPS = Address[int]("ask.after")

_WITH_WORKING = 12  # more results than this are shown only as a name and a word


def draw(ask: AskView) -> PublicCard:
    """Return the public card of a request for a check, headed by the game action that made it, if one did."""
    title, lines = ask.title, roll_lines.note_lines(ask.note)
    if ask.cause:
        cause = roll_lines.check_card(ask.cause)
        title, lines = cause.title, [*(line for line in cause.lines if line != roll_lines.DONE), "", bold(ask.title)]
    lines += [ask.stakes] if ask.stakes else []
    if ask.waiting:
        names = ", ".join(entry.name for entry in ask.waiting)
        lines.append(joined([bold("Yet to roll" if ask.is_open else "Did not roll"), names], ": "))
    for answer in ask.answers:
        lines += _answer_lines(answer, ask.request, in_full=len(ask.answers) <= _WITH_WORKING)
    lines += [*_tally(ask.answers), *(joined([view.name, *view.phrases]) for view in ask.damage), *ask.left_out]
    footer = ["This request is undone."] if ask.is_undone else ["Closed."] if ask.is_closed else []
    if ask.is_blind and (ask.waiting or any(answer.rolls[0].is_blind for answer in ask.answers)):
        footer.append("Blind: only GMs can read the results, until they reveal them.")
    follow_ups = (*(ask.cause.follow_ups if ask.cause else ()), *ask.follow_ups)
    rows: list[Row] = [_buttons(ask), roll_lines.follow_up_buttons(follow_ups)]
    if ask.waiting and ask.is_open:
        rows.append(Menu("GM: roll for someone absent…", ANSWER_FOR(ask.id), ask.waiting))
    tone = Tone.SECRET if ask.is_blind else Tone.PLAIN
    return publish(Card(title, lines, rows, tone, " ".join(footer), ping=list(ask.player_ids) if ask.is_open else []))


def _answer_lines(answer: AnswerView, request: str, in_full: bool) -> list[str]:
    """Return the lines for one character's roll on a request's card, with its dice only if `in_full` is set."""
    *earlier, roll = answer.rolls
    changes = roll_lines.step_change_lines(answer.changes)
    if roll.is_blind:
        return [joined([bold(roll.name), "has rolled"]), *changes]
    lines = roll_lines.member_lines(roll, request)
    if not in_full:
        return [lines[0], *changes]
    lines += [joined(["Before", roll_lines.in_brief(before)], ": ") for before in reversed(earlier)]
    return [*lines, *changes, *([marked("*What it changed is undone.*")] if answer.is_undone else [])]


def _tally(answers: Sequence[AnswerView]) -> list[str]:
    """Return a line such as "2 of 3 passed", or no lines unless several rolls have passed or failed."""
    judged = [answer.rolls[-1].success for answer in answers if answer.rolls[-1].success is not None]
    return [bold(f"{sum(map(bool, judged))} of {len(judged)} passed")] if len(judged) > 1 else []


def _buttons(ask: AskView) -> list[Button]:
    """Return the buttons for the card of a request for a check, such as Roll, Close and Nudge."""
    buttons = []
    if ask.is_open:
        buttons.append(Button("Roll", ANSWER(ask.id), Style.primary if ask.waiting else Style.secondary))
        buttons.append(Button("Close (GM)", CLOSE(ask.id)))
    if ask.is_open and ask.waiting:
        buttons.append(Button("Nudge (GM)", NUDGE(ask.id)))
    if ask.is_blind:
        buttons.append(Button("Read (GM)", READ(ask.id)))
    if ask.has_gm_follow_ups:
        buttons.append(Button("Follow-ups (GM)", GM_FOLLOW_UPS(ask.id)))
    if ask.undo_id:
        buttons.append(Button("Undo (GM)", UNDO(ask.undo_id)))
    return buttons
