"""Rolls, as cards. What may be seen has been decided before they get here."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from cogs.ui.addresses import READ_SECRET, REVEAL, ROLL_AGAIN, UNDO
from cogs.ui.cards import Button, Card, Tone
from cogs.ui.text import bold, joined, marked
from engine.dice import display as dice_display
from engine.dice.rolls import Redaction, Roll
from engine.journal.actions import Kind, Rolled, Visibility
from engine.journal.lines import Line
from engine.rules.game import Game
from engine.text.wording import listed, number, percent

_FACES_SHOWN = 100
_LONGEST_LIST_OF_NAMES = 60


@dataclass(frozen=True, slots=True)
class Shown:
    name: str
    roll: Roll
    game: Game[Any] | None = None


def from_rolls(rolls: Iterable[Rolled], in_public: bool) -> list[Shown]:
    """Characters' checks."""
    return [
        Shown(who.public_name, each.roll.in_public(), who.game) if in_public else Shown(who.name, each.roll, who.game)
        for each in rolls
        if (who := each.character)
    ]


def from_journal(lines: Iterable[Line]) -> list[Shown]:
    return [Shown(line.name, line.roll, line.game) for line in lines if line.roll]


def outcome(roll: Roll) -> str:
    """The result in a word or two."""
    total = f"Total {number(roll.total)}" if roll.total is not None and (not roll.game or roll.success is None) else ""
    passed = roll.outcome.name if roll.outcome else ""
    return " · ".join(filter(None, (total, passed, roll.critical, f"{roll.spent:,} XP spent" if roll.spent else "")))


def working(shown: Shown, most_faces: int = _FACES_SHOWN) -> str:
    roll = shown.roll
    chance = "" if roll.chance is None else f" · {percent(roll.chance)} chance"
    return (
        shown.game.checks.describe_roll(roll) if shown.game else dice_display.describe_roll(roll, most_faces)
    ) + chance


def _price(roll: Roll) -> list[str]:
    return [roll.outcome.text] if roll.outcome and roll.outcome.text else []


def heading(shown: Sequence[Shown]) -> str:
    """Return the title of a result: who rolled what, and against whom."""
    first, *others = shown
    if first.roll.opposed and len(others) == 1:
        return f"{first.name} · {first.roll.what} · against {others[0].name}’s {others[0].roll.what}"
    if first.roll.opposed and others:
        return f"{first.name} · {first.roll.what} · against {len(others)} rivals"
    if first.roll.game is None and all(result.name == first.name for result in others):
        repeats = Counter(result.roll.what for result in shown)
        dice = (f"{count} rolls of {notation}" if count > 1 else notation for notation, count in repeats.items())
        return f"{first.name} · {'; '.join(dice)}"
    return f"{_rollers(shown)} · {request_of(first.roll)}"


def _rollers(shown: Sequence[Shown]) -> str:
    """Return the names of those who rolled or, if they would crowd a title, how many they are."""
    if len(shown) == 1:
        return shown[0].name
    if all(result.roll.veil is Redaction.NUMBERS for result in shown):
        return f"{len(shown)} NPCs"
    names = listed(result.name for result in shown)
    return names if len(names) <= _LONGEST_LIST_OF_NAMES else f"{len(shown)} characters"


def note_lines(note: str) -> list[str]:
    return [marked("*“{}”*", note)] if note else []


def result_card(shown: Sequence[Shown], note: str = "", both_sides: bool = False) -> Card:
    """`both_sides` adds a rival's working, for a GM."""
    first, lines = shown[0].roll, note_lines(note)
    if first.game is None and len({each.name for each in shown}) == 1:
        lines += _dice_lines(shown)
    elif first.opposed and len(shown) > 2:
        beaten = sum(not each.roll.success for each in shown[1:])
        lines += [bold(f"Beats {beaten} of {len(shown) - 1}"), working(shown[0])]
        lines += [line for each in shown[1:] for line in member_lines(each, "")]
    elif len(shown) == 1 or first.opposed:
        lines += [bold(outcome(first)), *_price(first), working(shown[0])]
        lines += ["It was too hard for any roll to pass."] if first.chance == 0 and not first.success else []
        lines += [
            f"{rival.name}: {working(rival)}"
            for rival in shown[1:]
            if both_sides or rival.roll.throws or rival.roll.steps
        ]
    else:
        lines += [line for each in shown for line in member_lines(each, request_of(first))]
    alone = len(shown) == 1 or first.opposed
    tone = Tone.PLAIN if first.success is None or not alone else Tone.GOOD if first.success else Tone.BAD
    return Card(heading(shown), lines, tone=tone)


def working_button(action_id: int) -> Button:
    return Button("Details (GM)", READ_SECRET(action_id))


def secret_card(lines: Sequence[Line]) -> Card:
    """A roll that the channel was not shown, as the journal's reader may see it now."""
    first, shown = lines[0], from_journal(lines)
    if not shown:
        return note_card(first)
    if shown[0].roll == shown[0].roll.without_result():
        cast = [*note_lines(first.note), "The dice are cast. Only a GM can read them."]
        return Card(heading(shown), cast, [[Button("Read (GM)", READ_SECRET(first.action_id))]], Tone.SECRET)
    card = result_card(shown, first.note, both_sides=True)
    card = replace(card, title=f"{card.title} · Repeat") if first.kind is Kind.REPEAT else card
    buttons = [] if first.kind is Kind.CHECK or first.ask_id else [Button("Roll again", ROLL_AGAIN(first.action_id))]
    if first.revealed or first.visibility is Visibility.PUBLIC:
        return replace(card, rows=[buttons], footer="Revealed." if first.revealed else "")
    readers = "Secret: only GMs can read this." if first.is_secret else "Private: only you and the GMs can read this."
    rows = [[*buttons, Button("Reveal", REVEAL(first.action_id))]]
    return replace(card, rows=rows, tone=Tone.SECRET, footer=f"{readers} It is kept in /log.")


def note_card(note: Line) -> Card:
    if note.is_secret:
        rows = [[Button("Reveal", REVEAL(note.action_id)), Button("Undo", UNDO(note.action_id))]]
        return Card("Secret note", [note.note], rows, Tone.SECRET, "Only GMs can read this. It is kept in /log.")
    source = f"By {note.name}{', from a file' if note.imported else ''}"
    return Card("Note", [note.note], footer=f"{'Revealed. ' if note.revealed else ''}{source}")


def member_lines(shown: Shown, asked: str) -> list[str]:
    """One character's part of a group check. A game or sheet that read the request its own way says so."""
    read_as = request_of(shown.roll)
    return [
        joined([bold(shown.name), read_as != asked and read_as, bold(outcome(shown.roll)), *_price(shown.roll)]),
        working(shown),
    ]


def request_of(roll: Roll) -> str:
    return f"{roll.what} · {roll.difficulty}" if roll.difficulty else roll.what


def _dice_lines(shown: Sequence[Shown]) -> list[str]:
    workings = [working(each, _FACES_SHOWN // len(shown)) for each in shown]
    lines: list[str] = [joined([bold(outcome(each.roll)), text]) for each, text in zip(shown, workings, strict=True)]
    lines = [bold(outcome(shown[0].roll)), workings[0]] if len(shown) == 1 else lines
    kinds = {each.roll.what: each.roll for each in shown}.values()
    read_as = "; ".join(dict.fromkeys(filter(None, map(dice_display.in_words, kinds))))
    return [*lines, marked("*Read as: {}*", read_as)] if read_as else lines
