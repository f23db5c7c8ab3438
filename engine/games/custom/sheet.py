"""A character in a game from a file. It keeps every value that it was ever given, whether the file names it or not."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Self

from pydantic import Field

from engine import limits
from engine.dice.rolling import Roller
from engine.dice.rolls import Dice
from engine.dice.tree import Node
from engine.errors import Refusal
from engine.games.custom.formulas import middle_face
from engine.games.custom.traits import ATTRIBUTES, COUNTERS, DERIVED, MOST_COUNTER_DICE, SKILLS, Stat, Stats
from engine.rules.fighting import Armed
from engine.rules.sheets import Count, Reading
from engine.text.names import Named, exact, key


class CustomSheet(Armed):
    """Each is by its name's key, so that respelling a name in the file moves nothing."""

    weapon: str = ""  # none for the file's first
    values: dict[str, int] = {}  # health may be below 0: overkill is remembered until healing
    tops: dict[str, int] = {}  # counters' that were rolled
    fixed: dict[str, int] = {}  # in place of a formula, as a template gave it
    points: int = 0  # for skills, unspent
    wounds: int = 0  # in a game with no health
    rested: int = 0  # minutes toward the next day of healing
    bonuses: dict[str, int] = Field(default={}, exclude=True)  # from its character's effects, by name; never stored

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
            value = stored(self.values, stat)
            if value is not None and stat.kind in (SKILLS, COUNTERS):
                low = -limits.LARGEST_NUMBER if stat is self.stats.health else stat.low
                yield Count(stat.name, value, low, tops.get(stat.name, stat.high))

    def named_numbers(self) -> Sequence[Named]:
        return [stat.trait for stat in self.stats.listed if stat.kind in (DERIVED, COUNTERS)]

    def is_derived(self, name: str) -> bool:
        return name in self.stats and self.stats[name].kind == DERIVED

    def with_bonuses(self, bonuses: Sequence[tuple[str, int]]) -> Self:
        totals: dict[str, int] = {}
        for name, amount in bonuses:
            if (stat := self.stats.with_key(key(name))) and stat.kind == DERIVED:
                totals[stat.name] = totals.get(stat.name, 0) + amount
        return self if totals == self.bonuses else self.but(bonuses=totals)

    def for_check_of(self, name: str) -> Self:
        """Return the sheet without its bonus to this number, since a check shows that as a named modifier."""
        return self.but(bonuses={**self.bonuses, name: 0}) if name in self.bonuses else self

    def with_values(self, values: Mapping[str, int], part: str = "values") -> Self:
        """One that was stored under an alias moves to its name."""
        now = dict(getattr(self, part))
        for name, value in values.items():
            keys = self.stats[name].trait.keys
            if (was := next((each for each in keys if each in now), keys[0])) != keys[0]:
                del now[was]
            now[keys[0]] = value
        return self.but(**{part: now})

    def numbers(self, names: Iterable[str] | None = None) -> dict[str, int]:
        """These, and what they rest on. One whose formula fails, as by dividing by zero, is left out."""
        return self.worked_out(self.stats.values() if names is None else self.stats.needed_for(names))[0]

    def counters(self, only: Iterable[Stat] | None = None) -> list[Reading]:
        names = [each.name for each in (self.stats.of_kind(COUNTERS) if only is None else only)]
        numbers, tops = self.worked_out(self.stats.needed_for(names))
        return [Reading(name=name, value=numbers[name], most=tops.get(name)) for name in names]

    def worked_out(self, stats: Iterable[Stat], dice: Dice | None = None) -> tuple[dict[str, int], dict[str, int]]:
        """Their numbers, and the counters' tops. What has never been stored is as it would start.

        With no dice it is for show, and a sheet must open whatever its formulas do.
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
            value = stored(self.fixed if stat.kind == DERIVED else self.values, stat)
            if stat.top is not None:
                top = stored(self.fixed, stat)
                top = stored(self.tops, stat) if top is None and stat.keeps_top else top
                top = value_of(stat.top, stat) if top is None else top
                least = int(stat is self.stats.health)  # nobody starts down
                tops[stat.name] = min(limits.LARGEST_NUMBER, max(least, top or 0))
            if value is None:
                value = tops[stat.name] if stat.starts_full else value_of(stat.formula, stat)
            if value is not None:
                value += self.bonuses.get(stat.name, 0)
            if value is not None or stat.kind != DERIVED:
                numbers[stat.name] = max(stat.low, min(value or 0, tops.get(stat.name, stat.high)))
        return numbers, tops

    def renamed(self) -> Self:
        sheet, aliased = self, [each for each in self.stats.listed if each.trait.aliases]
        for stat in (each for each in aliased if each.kind in (ATTRIBUTES, SKILLS)):
            # If the alias came late, the new name has been given its start, and the old name has the real value.
            keys, values = stat.trait.keys, sheet.values
            if keys[0] in values and (earlier := [values[each] for each in keys if each != keys[0] and each in values]):
                fresh = sheet.but(values={name: value for name, value in values.items() if name not in keys})
                if fresh.numbers([stat.name])[stat.name] == values[keys[0]]:
                    sheet = fresh.with_values({stat.name: earlier[0]})
        for part in ("values", "tops", "fixed"):
            found = ((each.name, stored(getattr(sheet, part), each)) for each in aliased)
            sheet = sheet.with_values({name: value for name, value in found if value is not None}, part)
        return sheet

    def settled(self, dice: Dice) -> Self:
        """With all that it lacks worked out or rolled, and stored."""
        sheet, listed = self.renamed(), self.stats.listed
        lacking = [each for each in listed if each.kind != DERIVED and stored(self.values, each) is None]
        unrolled = [each for each in listed if each.keeps_top and stored(self.tops, each) is None]
        numbers, tops = self.worked_out(self.stats.needed_for(each.name for each in lacking + unrolled), dice)
        sheet = sheet.with_values({each.name: numbers[each.name] for each in lacking})
        sheet = sheet.with_values({each.name: tops[each.name] for each in unrolled}, "tops")
        weapons = self.rules.weapons.values()
        held = None if self.made_weapons else exact(self.weapon, weapons) if self.weapon else next(iter(weapons), None)
        return sheet.but(weapon=held.name) if held else sheet


def stored(values: Mapping[str, int], stat: Stat) -> int | None:
    """An alias will do, so that a file can rename something and keep its values."""
    for name in stat.trait.keys:
        if name in values:
            return values[name]
    return None


def cannot_work_out(name: str) -> Refusal:
    return Refusal(f"I can't work out {name} for this sheet: its formula divides by zero, or is too large.")
