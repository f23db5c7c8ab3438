"""What a class does to a new character."""

from collections.abc import Collection
from dataclasses import dataclass

from engine.dice.consequences import NewEffect
from engine.dice.rolls import Dice
from engine.dice.tree import has_dice
from engine.games.custom import file_schema
from engine.games.custom.consequences import ConsequenceRule, apply_consequences, read_consequences
from engine.games.custom.formulas import Formulas, at
from engine.games.custom.mistakes import report
from engine.games.custom.sheet import CustomSheet
from engine.games.custom.stats import CLASSES, COUNTERS, ON_THE_SHEET, PARTY, Stats


@dataclass(frozen=True)
class ClassRule:
    """A class's consequences. They apply to each number once, as the sheet first gets it."""

    consequences: ConsequenceRule

    def apply(self, sheet: CustomSheet, names: Collection[str], dice: Dice) -> CustomSheet:
        """Return the sheet with the consequences for these numbers, and no others, applied."""
        whole = self.consequences
        part = ConsequenceRule(
            change={name: formula for name, formula in whole.change.items() if name in names},
            set={name: formula for name, formula in whole.set.items() if name in names},
            refill=tuple(name for name in whole.refill if name in names),
        )
        if not part:
            return sheet
        numbers = apply_consequences(part, sheet, dice).sheet.numbers(names)
        return sheet.with_values({name: numbers[name] for name in names})

    def effects(self, sheet: CustomSheet, dice: Dice) -> list[NewEffect]:
        """Return the effect that a new character of this class is under, if there is one."""
        effect = apply_consequences(ConsequenceRule(effect=self.consequences.effect), sheet, dice).effect
        return [effect] if effect else []


def read_classes(file: file_schema.GameFile, stats: Stats, formulas: Formulas) -> dict[str, ClassRule]:
    """Parse the consequences of each entry under [classes]."""
    rules = {}
    for name, entry in file.classes.items():
        with at(CLASSES, name):
            consequences = read_consequences(entry, formulas, stats, stats, ON_THE_SHEET)
            _require_fit_for_creation(consequences, stats)
            rules[name] = ClassRule(consequences)
    return rules


def _require_fit_for_creation(consequences: ConsequenceRule, stats: Stats) -> None:
    """Report a class that changes a party counter, or that rolls dice for anything but a counter."""
    for name, formula in {**consequences.change, **consequences.set, **dict.fromkeys(consequences.refill, 0)}.items():
        if stats[name].kind == PARTY:
            report(f"{name} is the party's, and a class changes only its own character.", name)
        if stats[name].kind != COUNTERS and has_dice(formula):
            report(f"A class can roll dice only for a counter, and {name} is not one.", name)
