"""The lines of a card that tell a check, its follow-ups and what they changed, from their views."""

from collections.abc import Sequence

from cogs.ui.addresses import FOLLOW_UP, ROLL_DETAILS, UNDO, short_id
from cogs.ui.cards import Button, Card, Style, Tone, phone_lines
from cogs.ui.text import bold, joined, marked
from engine.views.models import ChangeView, CheckView, FollowUpView, RollStepView, RollView
from engine.views.rolls import describe_beaten

DONE = "Done."  # for an action with nothing else to show
EARLIER_ROLL_STANDS = "The earlier roll was better, and stands."
_MOST_FOLLOW_UPS = 10


def note_lines(note: str) -> list[str]:
    """Return a note as one line in italics and quotes, or no lines if it is empty."""
    return [marked("*“{}”*", note)] if note else []


def check_card(check: CheckView, both_sides: bool = False) -> Card:
    """Draw a check with no buttons. `both_sides` adds a rival's working, for a GM."""
    first = check.steps[0]
    *earlier, latest = [first, *(step for step in check.steps[1:] if not step.is_undone)]
    lines = [*note_lines(check.note), *_result_lines(latest.rolls, both_sides), *_changes_of(latest)]
    for step in reversed(earlier):
        lines += [joined(["Before", in_brief(step.rolls[0])], ": "), *_changes_of(step)]
    lines += [marked("~~{}~~ · Undone", in_brief(step.rolls[0])) for step in check.steps[1:] if step.is_undone]
    roll = latest.rolls[0]
    is_alone = len(latest.rolls) == 1 or roll.is_opposed
    tone = Tone.PLAIN if roll.success is None or not is_alone else Tone.GOOD if roll.success else Tone.BAD
    footer = ""
    if first.is_undone:
        footer = (
            "Undone. The roll stands, and what it changed is taken back." if roll.success is not None else "Undone."
        )
    return Card(check.title, lines or [DONE], tone=tone, footer=footer)


def _result_lines(rolls: Sequence[RollView], both_sides: bool) -> list[str]:
    """Return the lines that tell how a single, opposed or group check came out. `both_sides` adds a rival's dice."""
    first, *others = rolls
    if first.is_opposed and len(others) > 1:
        rivals = [line for rival in others for line in member_lines(rival, "")]
        return [bold(describe_beaten([rival.success for rival in others])), *working_lines(first), *rivals]
    if others and not first.is_opposed:
        return [line for roll in rolls for line in member_lines(roll, first.request)]
    lines = [first.outcome and bold(first.outcome), first.text, *working_lines(first)]
    lines.append("It was too hard for any roll to pass." if first.was_impossible else "")
    lines += [f"{rival.name}: {rival.working}" for rival in others if both_sides or rival.has_working]
    return [line for line in lines if line]


def working_lines(roll: RollView) -> list[str]:
    """Return how a roll came out, after the name of any follow-up that made it so."""
    if roll.discarded:
        return [joined([bold(roll.follow_up), roll.discarded], ": "), EARLIER_ROLL_STANDS]
    return [joined([bold(roll.follow_up), roll.working], ": ") if roll.follow_up else roll.working]


def in_brief(roll: RollView) -> str:
    """Return an earlier roll on one line."""
    result = [roll.discarded] if roll.discarded else [roll.outcome, roll.working]
    return " · ".join(filter(None, (roll.follow_up, *result)))


def member_lines(roll: RollView, asked: str) -> list[str]:
    """Return one character's part of a group check. A game or sheet that read the request its own way says so."""
    summary = joined([bold(roll.name), roll.request != asked and roll.request, bold(roll.outcome), roll.text])
    return [summary, *working_lines(roll)]


def _changes_of(step: RollStepView) -> list[str]:
    """Return the lines for what a roll or a follow-up changed, struck out if it has been undone."""
    lines = step_change_lines(step.changes)
    return [marked("~~{}~~", line) for line in lines] if step.is_undone else lines


def step_change_lines(changes: Sequence[ChangeView]) -> list[str]:
    """Return the lines for what a roll changed, with each named character's changes on one line."""
    lines: list[str] = []
    for change in changes:
        lines += [joined([bold(change.name), *change.phrases])] if change.name else phone_lines(change.phrases)
    return lines


def follow_up_buttons(follow_ups: Sequence[FollowUpView]) -> list[Button]:
    """Return a button for each follow-up. Its address is tied to its label, so a tap never pays an unseen cost."""
    return [
        Button(
            view.label + view.suffix,
            FOLLOW_UP(view.action_id, view.blow, view.taken, short_id(view.label)),
            Style.success,
        )
        for view in follow_ups[:_MOST_FOLLOW_UPS]
    ]


def other_buttons(check: CheckView) -> list[Button]:
    """Return Details and Undo, if the check has them."""
    buttons = [Button("Details", ROLL_DETAILS(check.id))] if check.has_details else []
    if check.undo_id:
        buttons.append(Button("Undo (GM)" if check.undo_needs_a_gm else "Undo", UNDO(check.undo_id)))
    return buttons
