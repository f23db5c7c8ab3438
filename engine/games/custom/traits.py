"""What a file puts on a sheet, and what each number there rests on."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter

from engine import limits
from engine.dice.tree import Node, Pool, has_dice, names_in, walk
from engine.errors import Refusal
from engine.games.custom import format
from engine.games.custom.formulas import Formulas, at, steps_in
from engine.rules.sheets import Trait
from engine.text.names import Named, did_you_mean, exact
from engine.text.wording import quoted

ATTRIBUTES, SKILLS, DERIVED, COUNTERS = KINDS = ("attributes", "skills", "derived", "counters")
ON_THE_SHEET = "the names on the sheet"
MOST_COUNTER_DICE = 200
_MOST_COUNTER_STEPS = 300  # every list of characters works these out for each


@dataclass(frozen=True, eq=False)
class Stat:
    trait: Trait
    kind: str
    low: int = -limits.LARGEST_NUMBER
    high: int = limits.LARGEST_NUMBER
    formula: Node = 0  # what a derived number is, or what any other starts at
    top: Node | None = None  # a counter's
    keeps_top: bool = False  # it is worked out once, and stored
    starts_full: bool = False
    can_check: bool = True

    @property
    def name(self) -> str:
        return self.trait.name

    @property
    def formulas(self) -> list[Node]:
        return [self.formula] if self.top is None else [self.formula, self.top]


def one_of(typed: str, options: Collection[Named], what: str) -> str:
    if found := exact(typed, options):
        return found.name
    names = ", ".join(each.name for each in options)
    hint = did_you_mean(typed, list(options)) or f" It must be {what}{f': {names}' if 0 < len(options) < 9 else ''}."
    raise Refusal(f"I don't know {quoted(typed)}.{hint}")


class Stats(dict[str, Stat]):
    """By name, each after those that it rests on."""

    def __init__(self, file: format.GameFile, formulas: Formulas) -> None:
        named = {
            kind: [Named(n, each.about, each.aliases) for n, each in getattr(file, kind).items()] for kind in KINDS
        }
        for kind in KINDS:
            for each in named[kind]:
                formulas.declare(kind, each)
        reader = _Reader(formulas, named[ATTRIBUTES], {each.name for kind in KINDS for each in named[kind]})
        self.listed = [
            *(reader.attribute(*each) for each in file.attributes.items()),
            *(reader.skill(*each) for each in file.skills.items()),
            *(reader.derived(*each) for each in file.derived.items()),
            *(reader.counter(*each) for each in file.counters.items()),
        ]
        by_name = {each.name: each for each in self.listed}
        self._uses = {each.name: sorted(set().union(*map(names_in, each.formulas))) for each in self.listed}
        try:
            super().__init__({name: by_name[name] for name in TopologicalSorter(self._uses).static_order()})
        except CycleError as error:
            loop = error.args[1][::-1]
            raise Refusal(f"{by_name[loop[0]].kind}, {loop[0]}: it rests on itself: {' → '.join(loop[:9])}.") from None
        self._places = {name: place for place, name in enumerate(self)}
        health = [name for name, each in file.counters.items() if each.health]
        if len(health) > 1:
            raise Refusal(
                f"counters, {health[1]}, health: {health[0]} is the health already, and there can be only one."
            )
        self.health = self[health[0]] if health else None
        nodes = (each for stat in self.of_kind(COUNTERS) for node in stat.formulas for each in walk(node))
        pools = (each for each in nodes if isinstance(each, Pool))
        if sum(each.count if isinstance(each.count, int) else 1 for each in pools) > MOST_COUNTER_DICE:
            raise Refusal(f"counters: they can roll {MOST_COUNTER_DICE} dice in all.")
        if self.steps(self.needed_for(file.counters)) > _MOST_COUNTER_STEPS + 2 * len(self):
            raise Refusal(f"counters: their formulas, with those that they use, pass {_MOST_COUNTER_STEPS} operators.")

    def with_key(self, key: str) -> Stat | None:
        """Return the stat whose name, or one of whose aliases, has this key."""
        return next((stat for stat in self.listed if key in stat.trait.keys), None)

    def of_kind(self, kind: str) -> list[Stat]:
        return [each for each in self.listed if each.kind == kind]

    def needed_for(self, names: Iterable[str]) -> list[Stat]:
        """Those of them that are on the sheet, and all that they rest on, in an order in which to work them out."""
        waiting, found = [name for name in names if name in self], set()
        while waiting:
            if (name := waiting.pop()) not in found:
                found.add(name)
                waiting += self._uses[name]
        return [self[name] for name in sorted(found, key=self._places.__getitem__)]

    @staticmethod
    def steps(stats: Iterable[Stat]) -> int:
        return sum(steps_in(node) for each in stats for node in each.formulas)


@dataclass(frozen=True)
class _Reader:
    formulas: Formulas
    attributes: list[Named]
    on_sheet: set[str]

    def attribute(self, name: str, given: format.Attribute) -> Stat:
        _require_range(ATTRIBUTES, name, given.min, given.max)
        trait = Trait(name, given.about, given.aliases, (name,), is_attribute=True)
        return Stat(trait, ATTRIBUTES, given.min, given.max, given.min)

    def skill(self, name: str, given: format.Skill) -> Stat:
        with at(SKILLS, name, "attribute"):
            basis = (one_of(given.attribute, self.attributes, "an attribute"),) if given.attribute else ()
        with at(SKILLS, name, "start"):
            start = self.formulas.read(given.start, [each.name for each in self.attributes], "attributes", dice=False)
        low = given.min if given.min is not None else 0 if isinstance(start, int) else -limits.LARGEST_NUMBER
        _require_range(SKILLS, name, low, given.max)
        return Stat(Trait(name, given.about, given.aliases, basis), SKILLS, low, given.max, start)

    def derived(self, name: str, given: format.Derived) -> Stat:
        with at(DERIVED, name):
            formula = self.formulas.read(given.formula, self.on_sheet, ON_THE_SHEET, dice=False)
        return Stat(Trait(name, given.about, given.aliases), DERIVED, formula=formula, can_check=given.check)

    def counter(self, name: str, given: format.Counter) -> Stat:
        def read(field: str, typed: str | None) -> Node | None:
            with at(COUNTERS, name, field):
                return None if typed is None else self.formulas.read(typed, self.on_sheet, ON_THE_SHEET)

        top, start = read("max", given.max), read("start", given.start)
        keeps_top = top is not None and has_dice(top)
        if given.health and top is None:  # or healing would have no end
            if start is None:
                raise Refusal(f"counters, {name}: health needs a max, or everyone would start at 0, and be down.")
            top, start, keeps_top = start, None, True
        trait, is_full = Trait(name, given.about, given.aliases), start is None and top is not None
        return Stat(trait, COUNTERS, 0, limits.LARGEST_NUMBER, start or 0, top, keeps_top, is_full, given.check)


def _require_range(kind: str, name: str, low: int, high: int) -> None:
    if low > high:
        raise Refusal(f"{kind}, {name}: its min, {low}, is above its max, {high}.")
