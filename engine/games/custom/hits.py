"""A game file's `hit`: the consequences of being hurt, in place of losing that much health."""

from collections.abc import Mapping
from dataclasses import dataclass

from engine import limits
from engine.errors import Refusal
from engine.games.custom import file_schema
from engine.games.custom.consequences import ConsequenceRule, apply_consequences, read_consequences
from engine.games.custom.editing import with_counters
from engine.games.custom.formulas import Formulas, at, middle_face
from engine.games.custom.mistakes import report
from engine.games.custom.secrecy import Sources
from engine.games.custom.sheet import CustomSheet
from engine.games.custom.stats import ATTRIBUTES, COUNTERS, ON_THE_SHEET, SKILLS, Stats
from engine.rules.sheets import SheetValue

DAMAGE = "damage"

_TRIAL_DAMAGE = (1, 2, 3, 5, 10, 20, limits.LARGEST_AMOUNT)
_TRIAL_SCORE = 10


def read_hit(file: file_schema.GameFile, stats: Stats, formulas: Formulas) -> ConsequenceRule | None:
    """Parse `hit`, under [fight], if the file has it."""
    if file.fight.hit is None:
        return None
    with at("fight", "hit"):
        usable = {*stats, *formulas.new_words(DAMAGE)}
        hit = read_consequences(file.fight.hit, formulas, stats, usable, f"{ON_THE_SHEET}, and {DAMAGE}")
        for name in Sources(stats, secret=formulas.new_words(DAMAGE)).copied_to_party(hit.named_formulas):
            report(f"{name} would show players the numbers of an NPC who is hit. Move it by a plain number, or dice.")
    return hit


@dataclass(frozen=True)
class WoundCounters:
    """The counters that hits move, in a game with no health counter. They show how hurt someone is, and are healed."""

    rises: Mapping[str, bool]  # by name: whether a hit raises it from 0, rather than lowering it from its maximum

    @classmethod
    def found_on(cls, blank: CustomSheet, hit: ConsequenceRule) -> "WoundCounters":
        """Find the counters that hits move, by hitting a fresh sheet harder and harder."""
        scores = [*blank.stats.of_kind(ATTRIBUTES), *blank.stats.of_kind(SKILLS)]
        fresh = sheet = blank.with_values({stat.name: stat.clamp(_TRIAL_SCORE) for stat in scores})
        for damage in _TRIAL_DAMAGE:
            try:
                sheet = apply_consequences(hit, sheet, middle_face, {DAMAGE: damage}).sheet
            except Refusal:
                break
        rises = {}
        for before, after in zip(fresh.counters(), sheet.counters(), strict=True):
            is_named = after.name in hit.change or after.name in hit.set
            if is_named and (after.value > before.value == 0 or after.value < before.value == before.most):
                rises[after.name] = after.value > before.value
        return cls(rises)

    def readings(self, sheet: CustomSheet) -> list[SheetValue]:
        """Return the value and maximum, on this sheet, of each counter that hits move."""
        return sheet.counters(stat for stat in sheet.stats.of_kind(COUNTERS) if stat.name in self.rises)

    def healed(self, sheet: CustomSheet, amount: int) -> CustomSheet:
        """Return the sheet with each counter that hits move brought back toward its start by this amount."""
        values = {}
        for reading in self.readings(sheet):
            if self.rises[reading.name]:
                value = min(reading.value, max(0, reading.value - amount))
            else:
                value = min(reading.most or 0, reading.value + amount)
            if value != reading.value:
                values[reading.name] = value
        return with_counters(sheet, values) if values else sheet
