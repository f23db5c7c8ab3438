"""Cards for free dice, and for secret rolls and notes. What may be seen has been decided before they get here."""

from collections.abc import Sequence
from dataclasses import replace

from cogs.ui import roll_lines
from cogs.ui.addresses import READ_SECRET, REVEAL, ROLL_AGAIN, UNDO
from cogs.ui.cards import Button, Card, Tone
from cogs.ui.roll_lines import note_lines
from cogs.ui.text import bold, joined, marked
from engine.dice import display as dice_display
from engine.dice.consequences import describe_own_amounts
from engine.dice.rolls import Roll
from engine.journal.actions import CHECKS, Kind, Visibility
from engine.journal.lines import Line
from engine.views.checks import Step, check_view
from engine.views.rolls import FACES_SHOWN, Shown, from_journal, heading, outcome, working

__all__ = [
    "Shown",
    "from_journal",
    "heading",
    "note_card",
    "note_lines",
    "outcome",
    "result_card",
    "secret_card",
    "working",
]


def result_card(shown: Sequence[Shown], note: str = "", both_sides: bool = False) -> Card:
    """Draw some rolls, with nothing that followed from them. `both_sides` adds a rival's working, for a GM."""
    first = shown[0].roll
    if first.game is not None or len({result.name for result in shown}) > 1:
        return roll_lines.check_card(check_view([Step(0, None, shown, (), True)], note), both_sides)
    tone = Tone.PLAIN if first.success is None or len(shown) > 1 else Tone.GOOD if first.success else Tone.BAD
    return Card(heading(shown), [*note_lines(note), *_dice_lines(shown)], tone=tone)


def dice_card(shown: Sequence[Shown], note: str, action_id: int, is_repeat: bool) -> Card:
    """Draw free dice that have just been rolled."""
    card = result_card(shown, note)
    title = f"{card.title} · Repeat" if is_repeat else card.title
    return replace(card, title=title, rows=[[Button("Roll again", ROLL_AGAIN(action_id))]])


def secret_card(lines: Sequence[Line]) -> Card:
    """Draw a roll that the channel was not shown, as the journal's reader may see it now."""
    first, shown = lines[0], from_journal(lines)
    if not shown:
        return note_card(first)
    if first.is_secret and first.visibility is Visibility.BLIND and shown[0].roll == shown[0].roll.without_result():
        paid = roll_lines.step_change_lines(check_view([Step.of_lines(lines)], "").steps[0].changes)
        cast = [*note_lines(first.note), "The dice are cast. Only a GM can read them.", *([] if first.undone else paid)]
        return Card(heading(shown), cast, [[Button("Read (GM)", READ_SECRET(first.action_id))]], Tone.SECRET)
    if first.kind in CHECKS:
        check = check_view([Step.of_lines(lines)], first.note)
        card, buttons = roll_lines.check_card(check, both_sides=True), roll_lines.other_buttons(check)
    else:
        card = result_card(shown, first.note, both_sides=True)
        card = replace(card, title=f"{card.title} · Repeat") if first.kind is Kind.REPEAT else card
        buttons = [] if first.ask_id else [Button("Roll again", ROLL_AGAIN(first.action_id))]
    if first.undone or first.revealed or first.visibility is Visibility.PUBLIC:
        return replace(card, rows=[buttons], footer=card.footer or ("Revealed." if first.revealed else ""))
    readers = "Secret: only GMs can read this." if first.is_secret else "Private: only you and the GMs can read this."
    is_waiting = not first.revealed_anywhere and any(line.roll and line.roll.consequences for line in lines)
    waiting = " It changes no player's sheet until it is revealed." if is_waiting else ""
    if is_waiting and len(shown) == 1 and not first.is_npc and first.visibility is Visibility.HIDDEN:
        card = _with_waiting_changes(card, shown[0].roll)
    rows = [[*buttons, Button("Reveal", REVEAL(first.action_id))]]
    return replace(card, rows=rows, tone=Tone.SECRET, footer=f"{readers} It is kept in /log.{waiting}")


def _with_waiting_changes(card: Card, roll: Roll) -> Card:
    """Return a hidden roll's card with a line for what its reveal will do to the roller."""
    phrases = describe_own_amounts(roll.consequences) if roll.consequences else []
    if not phrases:
        return card
    lines = [line for line in card.lines if line != roll_lines.DONE]
    return replace(card, lines=[*lines, f"Once revealed: {', '.join(phrases)}"])


def note_card(note: Line) -> Card:
    """Return the card of a story note, with Reveal and Undo buttons while it is secret."""
    if note.is_secret:
        rows = [[Button("Reveal", REVEAL(note.action_id)), Button("Undo", UNDO(note.action_id))]]
        return Card("Secret note", [note.note], rows, Tone.SECRET, "Only GMs can read this. It is kept in /log.")
    source = f"By {note.name}{', from a file' if note.imported else ''}"
    return Card("Note", [note.note], footer=f"{'Revealed. ' if note.revealed else ''}{source}")


def _dice_lines(shown: Sequence[Shown]) -> list[str]:
    """Return the lines that give each dice roll's result and faces, and say how any unusual notation was read."""
    workings = [working(result, FACES_SHOWN // len(shown)) for result in shown]
    lines: list[str] = [bold(outcome(shown[0].roll)), workings[0]]
    if len(shown) > 1:
        lines = [joined([bold(outcome(result.roll)), text]) for result, text in zip(shown, workings, strict=True)]
    kinds = {result.roll.what: result.roll for result in shown}.values()
    read_as = "; ".join(dict.fromkeys(filter(None, map(dice_display.in_words, kinds))))
    return [*lines, marked("*Read as: {}*", read_as)] if read_as else lines
