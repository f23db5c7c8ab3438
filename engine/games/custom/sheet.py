"""A character's sheet in a custom game."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Self

from pydantic import Field

from engine import limits
from engine.dice.rolling import Roller
from engine.dice.rolls import Dice
from engine.dice.tree import Node
from engine.errors import Refusal
from engine.games.custom.formulas import middle_face
from engine.games.custom.stats import ATTRIBUTES, COUNTERS, DERIVED, MOST_COUNTER_DICE, PARTY, SKILLS, Stat, Stats
from engine.rules.fighting import Armed
from engine.rules.sheets import Count, Reading
from engine.text.names import Named, exact, key


class CustomSheet(Armed):
    """A sheet that keeps every value that it was ever given, whether or not the game's file still names it.

    Values are stored under `key(name)`, so that respelling a name in the file moves nothing.

    The party's counters are read and set like any other number, with `numbers`, `counters` and `with_values`. They are
    not stored here: recording a change to the sheet moves them on the party. See `engine.journal.party_counters`.
    """

    HANDED_OVER = (*Armed.HANDED_OVER, "values", "tops", "fixed", "points", "wounds", "rested")

    weapon: str = ""  # empty for the file's first
    values: dict[str, int] = {}  # health may be below 0: overkill is remembered until healing
    tops: dict[str, int] = {}  # counters' maximums that were rolled
    fixed: dict[str, int] = {}  # in place of a formula, as a template gave it
    points: int = 0  # for skills, unspent
    wounds: int = 0  # in a game with no health
    rested: int = 0  # minutes toward the next day of healing
    bonuses: dict[str, int] = Field(default={}, exclude=True)  # from its character's effects, by name; never stored
    party: Mapping[str, int] = Field(default={}, exclude=True)  # the party's counters, by key; never stored
    party_moves: dict[str, int] = Field(default={}, exclude=True)  # amounts that are yet to be recorded, by name

    @property
    def stats(self) -> Stats:
        stats: Stats = self.rules.stats
        return stats

    def count_field(self, path: tuple[str, ...]) -> str | None:
        match path:
            case ("wounds" | "points",):
                return ""
            case ("values", stored_key):
                stat = self.stats.with_key(stored_key)
                return "" if stat and stat.kind in (SKILLS, COUNTERS) else None
        return None

    def current_path(self, path: tuple[str, ...]) -> tuple[str, ...]:
        match path:
            case ("values" | "tops" | "fixed" as part, old_key) if stat := self.stats.with_key(old_key):
                keys = stat.trait.keys
                return part, next((key for key in keys if key in getattr(self, part)), keys[0])
        return path

    def counts(self) -> Iterator[Count]:
        yield Count("Damage taken", self.wounds)
        yield Count("Skill points", self.points)
        tops = {counter.name: counter.most for counter in self.counters() if counter.most is not None}
        for stat in self.stats.listed:
            value = stored_value(self.values, stat)
            if value is not None and stat.kind in (SKILLS, COUNTERS):
                low = -limits.LARGEST_NUMBER if stat is self.stats.health else stat.low
                yield Count(stat.name, value, low, tops.get(stat.name, stat.high))

    def named_numbers(self) -> Sequence[Named]:
        return [stat.trait for stat in self.stats.listed if stat.kind in (DERIVED, COUNTERS, PARTY)]

    def is_derived(self, name: str) -> bool:
        return name in self.stats and self.stats[name].kind == DERIVED

    def with_bonuses(self, bonuses: Sequence[tuple[str, int]]) -> Self:
        totals: dict[str, int] = {}
        for name, amount in bonuses:
            if (stat := self.stats.with_key(key(name))) and stat.kind == DERIVED:
                totals[stat.name] = totals.get(stat.name, 0) + amount
        return self if totals == self.bonuses else self.but(bonuses=totals)

    def with_party(self, values: Mapping[str, int]) -> Self:
        return self if values == self.party and not self.party_moves else self.but(party=values, party_moves={})

    def party_values(self) -> Mapping[str, int]:
        return self.party

    def party_counters(self) -> list[Reading]:
        return self.counters(self.stats.of_kind(PARTY)) if self.rules.file.party else []

    def party_changes(self) -> Mapping[str, int]:
        return self.party_moves

    def for_check_of(self, name: str) -> Self:
        """Return the sheet without its bonus to this number, since a check shows that as a named modifier."""
        return self.but(bonuses={**self.bonuses, name: 0}) if name in self.bonuses else self

    def with_values(self, values: Mapping[str, int], part: str = "values") -> Self:
        """Return the sheet with these stats set, in `values`, `tops` or `fixed`.

        A value that was stored under an alias moves to its stat's name. A party counter's change is kept as an amount.
        """
        updated, party_moves = dict(getattr(self, part)), self.party_moves
        for name, value in values.items():
            if self.stats[name].kind == PARTY:
                if amount := value - self.numbers([name])[name]:
                    party_moves = party_moves | {name: party_moves.get(name, 0) + amount}
                continue
            keys = self.stats[name].trait.keys
            old_key = next((alias for alias in keys if alias in updated), keys[0])
            if old_key != keys[0]:
                del updated[old_key]
            updated[keys[0]] = value
        return self.but(**{part: updated}, party_moves=party_moves)

    def numbers(self, names: Iterable[str] | None = None) -> dict[str, int]:
        """Return the named numbers, or all, with any that they depend on. One whose formula fails is left out."""
        return self.evaluate(self.stats.values() if names is None else self.stats.needed_for(names))[0]

    def counters(self, only: Iterable[Stat] | None = None) -> list[Reading]:
        """Return each counter's value and maximum."""
        names = [stat.name for stat in (self.stats.of_kind(COUNTERS) if only is None else only)]
        numbers, tops = self.evaluate(self.stats.needed_for(names))
        return [Reading(name=name, value=numbers[name], most=tops.get(name)) for name in names]

    def evaluate(self, stats: Iterable[Stat], dice: Dice | None = None) -> tuple[dict[str, int], dict[str, int]]:
        """Return these stats' numbers, and the counters' maximums. A stat with nothing stored is as it would start.

        Without dice the result is only for display, and so no failing formula is refused.
        """
        numbers, tops = dict[str, int](), dict[str, int]()
        roller = Roller(dice or middle_face, numbers, MOST_COUNTER_DICE)

        def value_of(node: Node, stat: Stat) -> int | None:
            try:
                return node if isinstance(node, int) else roller.value(node).total
            except (Refusal, KeyError):
                if dice and stat.kind != DERIVED:
                    raise cannot_work_out(stat.name) from None
                return None

        for stat in stats:
            value = self._given_value(stat)
            if stat.top is not None:
                top = stored_value(self.fixed, stat) if stat.is_on_sheet else None
                if top is None and stat.keeps_top:
                    top = stored_value(self.tops, stat)
                if top is None:
                    top = value_of(stat.top, stat)
                least = 1 if stat is self.stats.health else 0  # nobody starts down
                tops[stat.name] = min(limits.LARGEST_NUMBER, max(least, top or 0))
            if value is None:
                value = tops[stat.name] if stat.starts_full else value_of(stat.formula, stat)
            if value is not None:
                value += self.bonuses.get(stat.name, 0)
            if value is not None or stat.kind != DERIVED:
                numbers[stat.name] = max(stat.low, min(value or 0, tops.get(stat.name, stat.high)))
            if stat.name in self.party_moves:
                moved = numbers[stat.name] + self.party_moves[stat.name]
                numbers[stat.name] = max(0, min(moved, tops.get(stat.name, stat.high)))
        return numbers, tops

    def _given_value(self, stat: Stat) -> int | None:
        """Return the value that stands in place of a stat's formula, if there is one."""
        if stat.kind == DERIVED:
            return stored_value(self.fixed, stat)
        return stored_value(self.party if stat.kind == PARTY else self.values, stat)

    def with_current_names(self) -> Self:
        aliased = [stat for stat in self.stats.listed if stat.trait.aliases and stat.kind != PARTY]
        sheet = self
        for stat in aliased:
            if stat.kind in (ATTRIBUTES, SKILLS):
                sheet = sheet._with_late_alias(stat)
        for part in ("values", "tops", "fixed"):
            found = {stat.name: stored_value(getattr(sheet, part), stat) for stat in aliased}
            sheet = sheet.with_values({name: value for name, value in found.items() if value is not None}, part)
        return sheet

    def keyed_for(self, other: Self) -> Self:
        sheet = self
        for part in ("values", "tops", "fixed"):
            values = dict(getattr(self, part))
            for stat in self.stats.listed:
                stored_key = next((key for key in stat.trait.keys if key in values), None)
                known_key = next((key for key in stat.trait.keys if other.stats.with_key(key)), None)
                if stored_key and known_key and not other.stats.with_key(stored_key):
                    values[known_key] = values.pop(stored_key)
            sheet = sheet.but(**{part: values})
        return sheet

    def _with_late_alias(self, stat: Stat) -> Self:
        """Take back the value under a stat's old name, if the file renamed it and only later added the alias.

        The new name then holds no more than its starting value.
        """
        keys = stat.trait.keys
        old_values = [self.values[alias] for alias in keys if alias != keys[0] and alias in self.values]
        if keys[0] not in self.values or not old_values:
            return self
        without = self.but(values={name: value for name, value in self.values.items() if name not in keys})
        is_untouched = without.numbers([stat.name])[stat.name] == self.values[keys[0]]
        return without.with_values({stat.name: old_values[0]}) if is_untouched else self

    def with_starting_values(self, dice: Dice) -> Self:
        """Return the sheet with every value that it lacks evaluated or rolled, and stored."""
        listed = self.stats.listed
        unset = [stat.name for stat in listed if stat.is_on_sheet and stored_value(self.values, stat) is None]
        unrolled = [stat.name for stat in listed if stat.keeps_top and stored_value(self.tops, stat) is None]
        sheet = self.with_current_names()
        numbers, tops = self.evaluate(self.stats.needed_for(unset + unrolled), dice)
        sheet = sheet.with_values({name: numbers[name] for name in unset})
        sheet = sheet.with_values({name: tops[name] for name in unrolled}, "tops")
        if self.made_weapons:
            return sheet
        weapons = self.rules.weapons.values()
        held = exact(self.weapon, weapons) if self.weapon else next(iter(weapons), None)
        return sheet.but(weapon=held.name) if held else sheet


def stored_value(values: Mapping[str, int], stat: Stat) -> int | None:
    """Return the value stored under a stat's name or an alias, so that a file can rename a stat and keep its values."""
    for name in stat.trait.keys:
        if name in values:
            return values[name]
    return None


def cannot_work_out(name: str) -> Refusal:
    """Return the refusal for a number whose formula fails on this sheet."""
    return Refusal(f"I can't work out {name} for this sheet: its formula divides by zero, or is too large.")
