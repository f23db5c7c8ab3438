"""Cards that are drawn from lines of the journal which the whole channel may read."""

from collections.abc import Sequence
from dataclasses import replace

from cogs.public.publishing import publish
from cogs.ui import results, roll_lines
from cogs.ui.action_card import action_card
from cogs.ui.cards import PublicCard, Tone, notice
from cogs.ui.report_lines import undoable_card
from cogs.ui.text import joined, marked, when
from engine.journal.event_text import describe_event
from engine.journal.lines import PublicLine
from engine.views.checks import Step, reveal_view, step_change_views
from engine.views.rolls import PublicRoll


def action(lines: Sequence[PublicLine]) -> PublicCard:
    """Draw one action as it stands now. It has no lines if it was erased, or is a secret whose reveal was undone."""
    return publish(action_card(lines) if lines else notice("This has been withdrawn."))


def dice(rolls: Sequence[PublicRoll], note: str, action_id: int, is_repeat: bool) -> PublicCard:
    """Draw free dice that have just been rolled, with the note that was typed in public."""
    return publish(results.dice_card(rolls, note, action_id, is_repeat))


def help_given(line: PublicLine) -> PublicCard:
    """Return the public card that tells of one character helping another's next check."""
    title, *words = describe_event(line)
    return publish(undoable_card(title, line.action_id, [*roll_lines.note_lines(line.note), *words], tone=Tone.GOOD))


def reveal(links: Sequence[PublicLine], shown: Sequence[PublicLine]) -> PublicCard:
    """Draw a secret roll that has been revealed. `links` are the reveal's own lines, and `shown` the roll's."""
    rolls = results.from_journal(shown)
    if not rolls:
        return publish(notice("This was shown by mistake, and has been withdrawn."))
    first, check = shown[0], reveal_view(shown)
    card = roll_lines.check_card(check) if check else results.result_card(rolls, first.note)
    changes = roll_lines.step_change_lines(step_change_views(Step.of_lines(links), names_roller=True))
    noun = "repeat roll" if first.is_repeat else "roll"
    origin = marked("*Revealed: a {} {}, made on {}*", first.visibility, noun, when(first.at, "f"))
    return publish(replace(card, lines=[*card.lines, *changes, joined([origin, first.imported and "from a file"])]))
