"""The numbers on a custom game's sheet, and which others each depends on."""

from collections.abc import Collection, Iterable, Mapping
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from itertools import chain

from engine import limits
from engine.dice.tree import Node, Pool, has_dice, names_in, walk
from engine.errors import Refusal
from engine.games.custom import file_schema
from engine.games.custom.former_names import SHEET, FormerAliases
from engine.games.custom.formulas import Formulas, at, steps_in
from engine.games.custom.mistakes import checking, has_mistakes, report
from engine.games.custom.sharing import shared
from engine.rules.sheets import Trait, exact_trait
from engine.text.names import Named, did_you_mean, exact, key
from engine.text.wording import quoted

KINDS = ("attributes", "skills", "derived", "counters", "party", "classes")
ATTRIBUTES, SKILLS, DERIVED, COUNTERS, PARTY, CLASSES = KINDS
ON_THE_SHEET = "the names on the sheet"
CHOSEN_FIRST = "attributes and classes"
MOST_COUNTER_DICE = 200
_MOST_EXTENDED = 16
_MOST_LISTED_STEPS = 150
_MOST_COUNTER_STEPS = 300  # every list of characters works these out for each


@dataclass(frozen=True, eq=False)
class Stat:
    """One attribute, skill, derived number, counter, party counter or class, as the game's file defines it."""

    trait: Trait
    kind: str
    low: int = -limits.LARGEST_NUMBER
    high: int = limits.LARGEST_NUMBER
    formula: Node = 0  # what a derived number is, or what any other starts at
    top: Node | None = None  # a counter's maximum
    keeps_top: bool = False  # its maximum is rolled once, and stored
    starts_full: bool = False
    can_check: bool = True

    @cached_property
    def name(self) -> str:
        return self.trait.name

    @property
    def is_on_sheet(self) -> bool:
        """Whether each character stores a value of their own for it."""
        return self.kind in (ATTRIBUTES, SKILLS, COUNTERS)

    @property
    def formulas(self) -> list[Node]:
        """Its formula, and then that of its maximum if it has one."""
        return [self.formula] if self.top is None else [self.formula, self.top]

    @cached_property
    def uses(self) -> tuple[str, ...]:
        """Every name in its formulas."""
        return tuple(sorted(set().union(*map(names_in, self.formulas))))

    def clamp(self, value: int) -> int:
        """Return the value that is nearest to this one within the stat's range."""
        return max(self.low, min(self.high, value))


def require_name(typed: str, options: Collection[Named], what: str) -> str:
    """Return the name of the option that was typed in full, or refuse by saying `what` it must be."""
    if found := exact(typed, options):
        return found.name
    names = f": {', '.join(option.name for option in options)}" if 0 < len(options) < 9 else ""
    hint = did_you_mean(typed, list(options)) or f" It must be {what}{names}."
    raise Refusal(f"I don't know {quoted(typed)}.{hint}")


def require_trait(typed: str, stats: "Stats", in_pairs: bool) -> Trait:
    """Return the trait that was typed in full or, with `in_pairs`, the pair. Refuse a name that is no trait."""
    if trait := exact_trait(typed, stats.traits, in_pairs):
        return trait
    if "+" in typed and not in_pairs:
        raise Refusal("To add two traits together, put traits = 2 under [check].")
    for name in typed.split("+"):
        require_name(name.strip(), stats.traits, "a skill or an attribute")
    raise Refusal("A check adds at most two traits together.")


class Stats(dict[str, Stat]):
    """All of a game's stats by name, ordered so that each comes after those that it depends on."""

    def __init__(self, file: file_schema.GameFile, formulas: Formulas, former: FormerAliases) -> None:
        stats = (replace(stat, trait=former.added_to(stat.trait, SHEET)) for stat in _Reader(file, formulas).read_all())
        self.listed = [shared(stat, stat.kind, stat.name) for stat in stats]  # in the file's order
        self._uses = {stat.name: stat.uses for stat in self.listed}
        super().__init__(self._in_dependency_order())
        self._places = shared({name: place for place, name in enumerate(self)}, "places")
        self.health = self._find_health(file)
        self.traits = tuple(stat.trait for stat in self.listed if stat.can_check)
        self._extended: dict[tuple[tuple[str, str], ...], Stats] = {}
        self._check_counters_are_quick()

    def with_own_skills(self, own_skills: Mapping[str, str]) -> "Stats":
        """Return these stats and a player's own skills, each with its attribute. The file's names win over theirs."""
        cache_key = tuple(own_skills.items())
        if (extended := self._extended.get(cache_key)) is None:
            extended = copy(self)
            own = [self._own_skill(*entry) for entry in cache_key if not self.with_key(key(entry[0]))]
            extended.update({stat.name: stat for stat in own})
            extended.listed = [*self.listed, *own]
            extended.traits = (*self.traits, *(stat.trait for stat in own))
            extended._uses = self._uses | {stat.name: () for stat in own}
            extended._places = {name: place for place, name in enumerate(extended)}
            if len(self._extended) >= _MOST_EXTENDED:
                self._extended.clear()
            self._extended[cache_key] = extended
        return extended

    def _own_skill(self, name: str, attribute: str) -> Stat:
        """Make a skill that starts at 0, and can go as high as any of the file's."""
        basis = self.with_key(key(attribute))
        trait = Trait(name, basis=(basis.name,) if basis and basis.kind == ATTRIBUTES else ())
        high = max((skill.high for skill in self.of_kind(SKILLS)), default=limits.LARGEST_NUMBER)
        return Stat(trait, SKILLS, 0, max(1, high))

    def _in_dependency_order(self) -> dict[str, Stat]:
        """Return the stats by name, each after those that its formulas use. Report and break any cycle."""
        by_name = {stat.name: stat for stat in self.listed}
        while True:
            try:
                return {name: by_name[name] for name in TopologicalSorter(self._uses).static_order()}
            except CycleError as error:
                cycle = error.args[1][::-1]
            report(f"it rests on itself: {' → '.join(cycle[:9])}.", by_name[cycle[0]].kind, cycle[0])
            self._uses[cycle[0]] = ()

    def _find_health(self, file: file_schema.GameFile) -> Stat | None:
        """Return the counter that the file marks as health, if any, and report any second one."""
        names = [name for name, counter in file.counters.items() if counter.health]
        for name in names[1:]:
            report(f"{names[0]} is the health already, and there can be only one.", COUNTERS, name, "health")
        return self[names[0]] if names else None

    def _check_counters_are_quick(self) -> None:
        """Report counters whose formulas have too many dice or operators in all."""
        counters = [*self.of_kind(COUNTERS), *self.of_kind(PARTY)]
        formulas = [formula for counter in counters for formula in counter.formulas]
        pools = [node for formula in formulas for node in walk(formula) if isinstance(node, Pool)]
        if sum(pool.count if isinstance(pool.count, int) else 1 for pool in pools) > MOST_COUNTER_DICE:
            report(f"they can roll {MOST_COUNTER_DICE} dice in all.", COUNTERS)
        if self.steps(self.needed_for(counter.name for counter in counters)) > _MOST_COUNTER_STEPS + 2 * len(self):
            report(f"their formulas, with those that they use, pass {_MOST_COUNTER_STEPS} operators.", COUNTERS)

    def check_quick(self, formula: Node | None) -> None:
        """Report a formula that is too long to be worked out for every fighter, weapon or trait in a list."""
        if formula is not None:
            steps = steps_in(formula) + self.steps(self.needed_for(names_in(formula)))
            if steps > _MOST_LISTED_STEPS:
                report(f"With the formulas that it uses, this can have {_MOST_LISTED_STEPS} names and operators.")

    def with_key(self, key: str) -> Stat | None:
        """Return the stat whose name, or one of whose aliases, has this key."""
        return next((stat for stat in self.listed if key in stat.trait.keys), None)

    def of_kind(self, kind: str) -> list[Stat]:
        """Return the stats under one heading, in the file's order."""
        return [stat for stat in self.listed if stat.kind == kind]

    def any_depend_on(self, names: Collection[str]) -> bool:
        """Return whether any stat's formulas use one of these names."""
        return not set(names).isdisjoint(chain.from_iterable(self._uses.values()))

    def needed_for(self, names: Iterable[str]) -> list[Stat]:
        """Return the stats among these names, with all that they depend on, in an order fit for evaluating."""
        waiting, found = [name for name in names if name in self], set()
        while waiting:
            if (name := waiting.pop()) not in found:
                found.add(name)
                waiting += self._uses[name]
        return [self[name] for name in sorted(found, key=self._places.__getitem__)]

    @staticmethod
    def steps(stats: Iterable[Stat]) -> int:
        """Return the total size of these stats' formulas."""
        return sum(steps_in(formula) for stat in stats for formula in stat.formulas)


class _Reader:
    """Turns a file's attributes, skills, derived numbers and counters into stats."""

    def __init__(self, file: file_schema.GameFile, formulas: Formulas) -> None:
        self.file = file
        self.formulas = formulas
        self.attributes = [Named(name, entry.about, entry.aliases) for name, entry in file.attributes.items()]
        self.on_sheet = {name for kind in KINDS for name in getattr(file, kind)}

    def read_all(self) -> list[Stat]:
        """Declare every name, so that any formula can use any of them, and then read each stat."""
        for kind in KINDS:
            for name, entry in getattr(self.file, kind).items():
                self.formulas.declare(kind, Named(name, entry.about, entry.aliases))
        return [
            *(self.attribute(name, entry) for name, entry in self.file.attributes.items()),
            *(self.skill(name, entry) for name, entry in self.file.skills.items()),
            *(self.derived(name, entry) for name, entry in self.file.derived.items()),
            *(self.counter(name, entry) for name, entry in self.file.counters.items()),
            *(self.party_counter(name, entry) for name, entry in self.file.party.items()),
            *(_class_stat(name, entry) for name, entry in self.file.classes.items()),
        ]

    def attribute(self, name: str, given: file_schema.Attribute) -> Stat:
        """Make the stat for an entry under [attributes], reporting a min that is above its max."""
        _require_range(ATTRIBUTES, name, given.min, given.max)
        trait = Trait(name, given.about, given.aliases, (name,), is_attribute=True)
        return Stat(trait, ATTRIBUTES, given.min, given.max, given.min)

    def skill(self, name: str, given: file_schema.Skill) -> Stat:
        """Make the stat for an entry under [skills], parsing its attribute and its starting formula."""
        basis: tuple[str, ...] = ()
        with checking(SKILLS, name, "attribute"):
            basis = (require_name(given.attribute, self.attributes, "an attribute"),) if given.attribute else ()
        with at(SKILLS, name, "start"):
            start = self.formulas.read(given.start, chosen_first(self.file), CHOSEN_FIRST, dice=False)
        default_low = 0 if isinstance(start, int) else -limits.LARGEST_NUMBER  # a formula may come out below 0
        low = default_low if given.min is None else given.min
        _require_range(SKILLS, name, low, given.max)
        return Stat(Trait(name, given.about, given.aliases, basis), SKILLS, low, given.max, start)

    def derived(self, name: str, given: file_schema.Derived) -> Stat:
        """Make the stat for an entry under [derived], parsing its formula."""
        with at(DERIVED, name):
            formula = self.formulas.read(given.formula, self.on_sheet, ON_THE_SHEET, dice=False)
        return Stat(Trait(name, given.about, given.aliases), DERIVED, formula=formula, can_check=given.check)

    def counter(self, name: str, given: file_schema.Counter) -> Stat:
        """Make the stat for an entry under [counters], parsing its maximum and its start."""

        def read(field: str, typed: str | None) -> Node | None:
            with at(COUNTERS, name, field):
                return None if typed is None else self.formulas.read(typed, self.on_sheet, ON_THE_SHEET)

        top, start = read("max", given.max), read("start", given.start)
        keeps_top = top is not None and has_dice(top)
        if given.health and given.min:
            report("Health stops at 0, so leave this out.", COUNTERS, name, "min")
        if given.health and top is None:  # or healing would have no end
            if start is None and not has_mistakes((COUNTERS, name)):
                report("health needs a max, or everyone would start at 0, and be down.", COUNTERS, name)
            top, start, keeps_top = start, None, True
        return Stat(
            Trait(name, given.about, given.aliases),
            COUNTERS,
            low=given.min,
            formula=start or 0,
            top=top,
            keeps_top=keeps_top,
            starts_full=start is None and top is not None,
            can_check=given.check,
        )

    def party_counter(self, name: str, given: file_schema.PartyCounter) -> Stat:
        """Make the stat for an entry under [party], parsing its maximum and its start."""

        def read(field: str, typed: str | None) -> Node | None:
            rule = "only the party's other counters"
            with at(PARTY, name, field):
                return None if typed is None else self.formulas.read(typed, self.file.party, rule, dice=False)

        top, start = read("max", given.max), read("start", given.start)
        trait = Trait(name, given.about, given.aliases)
        starts_full = start is None and top is not None
        return Stat(trait, PARTY, low=0, formula=start or 0, top=top, starts_full=starts_full, can_check=given.check)


def chosen_first(file: file_schema.GameFile) -> set[str]:
    """Return the names that are settled before a new character's skills are."""
    return {*file.attributes, *file.classes}


def _class_stat(name: str, given: file_schema.Class) -> Stat:
    """Make the stat for a character class, which formulas read as 1 for its members and otherwise 0."""
    return Stat(Trait(name, given.about, given.aliases), CLASSES, 0, 1, can_check=False)


def _require_range(kind: str, name: str, low: int, high: int) -> None:
    """Report a game file's entry whose min is above its max."""
    if low > high and not has_mistakes((kind, name, "min"), (kind, name, "max")):
        report(f"its min, {low}, is above its max, {high}.", kind, name, "min")
