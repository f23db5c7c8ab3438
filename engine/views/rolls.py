"""Putting rolls into words. What their reader may see has been decided before they get here."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NewType

from engine.actors import Caller
from engine.dice import display as dice_display
from engine.dice.consequences import describe_left_out
from engine.dice.rolls import Redaction, Roll, describe_modifiers
from engine.journal.actions import Rolled
from engine.journal.lines import Line
from engine.rules.game import Game
from engine.text.wording import listed, number, percent
from engine.views.models import RollView

FACES_SHOWN = 100
_LONGEST_LIST_OF_NAMES = 60


@dataclass(frozen=True, slots=True)
class Shown:
    """A roll as one reader may see it, with the name by which they know whoever made it."""

    name: str
    roll: Roll
    game: Game[Any] | None = None


PublicRoll = NewType("PublicRoll", Shown)
"""A roll as anyone in the channel may see it."""


def public_dice(rolls: Iterable[Rolled], roller: Caller) -> list[PublicRoll]:
    """Return free dice as the channel may see them. They are a character's if they took a number from its sheet."""
    names = ((rolled.character.public_name if rolled.character else roller.name, rolled.roll) for rolled in rolls)
    return [PublicRoll(Shown(name, roll.in_public())) for name, roll in names]


def from_rolls(rolls: Iterable[Rolled], in_public: bool) -> list[Shown]:
    """Return characters' rolls as the channel may see them, or else as a GM may."""
    shown = []
    for rolled in rolls:
        if character := rolled.character:
            name, roll = (
                (character.public_name, rolled.roll.in_public()) if in_public else (character.name, rolled.roll)
            )
            shown.append(Shown(name, roll, character.game))
    return shown


def from_journal(lines: Iterable[Line]) -> list[Shown]:
    """Return the rolls in these journal lines, each with its roller's name and its game."""
    return [Shown(line.name, line.roll, line.game) for line in lines if line.roll]


def outcome(roll: Roll) -> str:
    """Return a roll's result in a few words: its total or outcome, any critical, and what it dealt."""
    has_total = roll.total is not None and (not roll.game or roll.success is None) and not roll.shown
    parts = (
        f"Total {number(roll.total or 0)}" if has_total else "",
        _outcome_name(roll),
        roll.critical,
        f"{roll.spent:,} XP spent" if roll.spent else "",
        *_dealt(roll),
        *map(describe_left_out, roll.consequences.left_out if roll.consequences else ()),
    )
    return " · ".join(filter(None, parts))


def opposed_outcome(sides: Sequence[Roll]) -> str:
    """Return the first side's result or, against several rivals, how many of them it beats."""
    first, *rivals = sides
    return describe_beaten([rival.success for rival in rivals]) if len(rivals) > 1 else outcome(first)


def describe_beaten(rivals_won: Sequence[bool | None]) -> str:
    return f"Beats {sum(not has_won for has_won in rivals_won)} of {len(rivals_won)}"


def _outcome_name(roll: Roll) -> str:
    """Return the name of a roll's outcome, or "Wins the tie" for a rival who won on an equal total."""
    # "Success" would mislead where both sides rolled a failure, and so scored the same.
    if roll.is_rivals and roll.success and roll.rival is not None and roll.rival == roll.total:
        return "Wins the tie"
    return roll.outcome.name if roll.outcome else ""


def _dealt(roll: Roll) -> list[str]:
    """Return how much an action hurts and heals its targets, unless they are asked to save against that."""
    parts = (roll.consequences.targets, roll.consequences.outcome_targets) if roll.consequences else ()
    phrases = []
    for part in parts:
        if part and not part.save:
            phrases += [] if part.damage is None else [f"{part.damage:,} damage"]
            phrases += [] if part.heal is None else [f"Heals {part.heal:,}"]
    return phrases


def working(shown: Shown, most_faces: int = FACES_SHOWN, in_full: bool = False) -> str:
    """Return the line that says how a roll came out: its game file's own words, unless it is wanted `in_full`."""
    roll = shown.roll
    if roll.shown and not in_full:
        total = f"{roll.total_name.capitalize()} {number(roll.total or 0)}".strip()
        against = [] if roll.rival is None else [f"{total} against {number(roll.rival)}"]
        parts = [roll.shown, *against, describe_modifiers(roll.modifiers)]
    else:
        parts = [shown.game.checks.describe_roll(roll) if shown.game else dice_display.describe_roll(roll, most_faces)]
    if roll.chance is not None:
        parts.append(f"{percent(roll.chance)} chance")
    return " · ".join(filter(None, parts))


def request_of(roll: Roll) -> str:
    """Return what was attempted, and at which difficulty."""
    return f"{roll.title} · {roll.difficulty}" if roll.difficulty else roll.title


def heading(shown: Sequence[Shown]) -> str:
    """Return the title of a result: who rolled what, and against whom."""
    first, *others = shown
    if first.roll.opposed and others:
        switches = first.roll.difficulty.switches if first.roll.difficulty else ()
        rivals = f"{others[0].name}’s {others[0].roll.what}" if len(others) == 1 else f"{len(others)} rivals"
        return " · ".join((first.name, first.roll.what, *switches, f"against {rivals}"))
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


def roll_view(shown: Shown) -> RollView:
    """Return a roll in words for a card: what was attempted, its outcome, and how the dice fell."""
    roll = shown.roll
    is_blind = not (roll.action or roll.throws) and roll == roll.without_result()
    discarded = roll.discarded
    return RollView(
        name=shown.name,
        request=request_of(roll),
        outcome=outcome(roll),
        text=roll.outcome.text if roll.outcome else "",
        working="" if is_blind else working(shown),
        success=roll.success,
        is_opposed=roll.opposed,
        is_blind=is_blind,
        has_working=bool(roll.throws or roll.steps),
        was_impossible=roll.chance == 0 and not (roll.success or roll.follow_up or roll.action),
        follow_up=roll.follow_up,
        discarded=f"{outcome(discarded)} · {working(Shown('', discarded, shown.game))}" if discarded else "",
    )
