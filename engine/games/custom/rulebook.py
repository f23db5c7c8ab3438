"""A game file, with its formulas read and its names tied together."""

import hashlib
from collections import Counter
from dataclasses import dataclass

from engine.dice.reading import read_stored, starts_with_dice
from engine.dice.rolls import Difficulty, Outcome
from engine.dice.tree import Bracketed, Call, Name, Node, Operation, Pool, has_dice, is_comparison, names_in, walk
from engine.errors import Refusal
from engine.games.custom import format
from engine.games.custom.formulas import DIFFICULTY, GIVEN, MODIFIER, Formulas, at, steps_in
from engine.games.custom.making import Making
from engine.games.custom.traits import ON_THE_SHEET, Stats, one_of
from engine.rules.plans import Level
from engine.text.names import Named, exact, key
from engine.text.parsing import read_number
from engine.text.wording import number

MOST_CHECK_STEPS, MOST_POOLS = 1500, 60
_IN_A_CHECK = f"{ON_THE_SHEET}, the switches, the lines of [roll] that are above it, and {', '.join(GIVEN)}"
_FIGHT = ("initiative", "defence", "armour", "recovery")


@dataclass(frozen=True, eq=False)
class OutcomeRule:
    outcome: Outcome
    when: Node | None
    has_dice: bool


@dataclass(frozen=True, kw_only=True)
class Arms(Named):
    skill: str  # none for what always hits
    damage: Node


def digest_of(text: str) -> str:
    return hashlib.blake2b(text.encode("utf-8", "replace"), digest_size=16).hexdigest()


def _terms(node: Node) -> list[Node]:
    return [*_terms(node.left), node.right] if isinstance(node, Operation) and node.symbol in "+−" else [node]


def _named(things: dict[str, format.Thing]) -> list[Named]:
    return [Named(name, each.about, each.aliases) for name, each in things.items()]


class Rulebook:
    def __init__(self, file: format.GameFile, digest: str) -> None:
        self.file, self.digest, self._formulas = file, digest, Formulas()
        self.stats = Stats(file, self._formulas)
        self.traits = tuple(each.trait for each in self.stats.listed if each.can_check)
        self.switches = tuple(_named(file.switches))
        for switch in self.switches:
            self._formulas.declare("switches", switch)
        self._read_check()
        self._read_difficulties()
        self.making = Making(file, self.stats, self._formulas)
        self.fight = {name: self._on_sheet("fight", name, getattr(file.fight, name)) for name in _FIGHT}
        self.weapons = {name: self._weapon(name, each) for name, each in file.weapons.items()}
        self.rolls = {name: self._saved_roll(name, each.formula) for name, each in file.rolls.items()}
        self.steps = self._formulas.steps
        self.help = (1 if file.check.help is None else file.check.help) * (MODIFIER in self.uses)

    def _read_check(self) -> None:
        file, usable = self.file, {*self.stats, *self.file.switches, *GIVEN}
        self._before_dice = set(usable)
        for line in _named(dict(file.roll)):
            self._formulas.declare("roll", line)
        self.lines: list[tuple[str, Node]] = []
        for name, given in file.roll.items():
            with at("roll", name):
                self.lines.append((name, self._formulas.read(given.formula, usable, _IN_A_CHECK)))
            usable.add(name)
        self._in_a_check, self.outcome_rules = usable, list[OutcomeRule]()
        for place, each in enumerate(file.outcomes, 1):
            with at("outcomes", place, "when"):
                if (each.when is None) != (place == len(file.outcomes)):
                    missing = "This is missing. Only the last outcome has none."
                    raise Refusal("The last outcome is whatever is left, so it has no when." if each.when else missing)
                when = None if each.when is None else self._formulas.read(each.when, usable, _IN_A_CHECK)
            outcome = Outcome(name=each.name, success=each.success, text=each.text or each.about)
            self.outcome_rules.append(OutcomeRule(outcome, when, has_dice(when or 0)))
        with at("check", "opposed"):
            typed = file.check.opposed
            self.opposed = None if typed is None else self._formulas.read(typed, usable, _IN_A_CHECK)
        whens = [each.when for each in self.outcome_rules if each.when is not None]
        self.which_band: Node = len(whens)
        for place, when in reversed(list(enumerate(whens))):
            self.which_band = Call("if", (when, place, self.which_band))
        whole = [*(node for _, node in self.lines), *whens, self.opposed or 0]
        self.uses = set().union(*map(names_in, whole))
        self.needed = self.stats.needed_for(self.uses)
        self.inputs = sorted(self.uses & self._before_dice)
        pools = sum(isinstance(each, Pool) for node in whole for each in walk(node))
        if sum(map(steps_in, whole)) + self.stats.steps(self.needed) > MOST_CHECK_STEPS or pools > MOST_POOLS:
            raise Refusal(f"roll: a check can take {MOST_CHECK_STEPS:,} names and operators, and {MOST_POOLS} pools.")
        self.shown_within = self._parts_of_sums(whole)
        self.least_success = next((each for each in reversed(self.outcome_rules) if each.outcome.success), None)
        self.rolled = self.resting_on({name for name, node in self.lines if has_dice(node)})
        judged = names_in((self.least_success and self.least_success.when) or self.which_band) & self.rolled
        last_judged = [name for name, _ in self.lines if name in (judged or self.rolled or self.file.roll)][-1]
        self.headline = self._without_margin(last_judged)

    def _without_margin(self, line: str) -> str:
        """Return the line that holds what was rolled: `total`, if this one is a margin such as `total - difficulty`."""
        formula = dict(self.lines)[line]
        if not isinstance(formula, Operation) or formula.symbol != "−":
            return line
        targets = self.resting_on({DIFFICULTY})
        for rolled, target in ((formula.left, formula.right), (formula.right, formula.left)):
            if isinstance(rolled, Name) and rolled.name in self.rolled and names_in(target) & targets:
                return rolled.name
        return line

    def _parts_of_sums(self, whole: list[Node]) -> dict[str, str]:
        """Each line of dice that only one other uses, in a sum. It is shown in that one, and not on its own."""
        uses = Counter(each.name for node in whole for each in walk(node) if isinstance(each, Name))
        sums = ((name, each) for name, node in self.lines for each in _terms(node) if isinstance(each, Name))
        rolled = {name for name, node in self.lines if has_dice(node)}
        return {each.name: name for name, each in sums if each.name in rolled and uses[each.name] == 1}

    def resting_on(self, names: set[str]) -> set[str]:
        """These, and each line of the roll that depends on them."""
        for name, node in self.lines:
            names = names | {name} if names & names_in(node) else names
        return names

    def _read_difficulties(self) -> None:
        self.levels, self.shifts = list[Level](), {name: each.value for name, each in self.file.difficulties.items()}
        for name, each in self.file.difficulties.items():
            for typed in (name, *each.aliases):
                if other := exact(typed, (*self.levels, *self.switches)):
                    raise Refusal(
                        f"difficulties, {name}: {other.name} has that name already. Give one of them another."
                    )
            self.levels.append(Level(name, ": ".join(filter(None, (number(each.value), each.about))), each.aliases))
        typed = self.file.check.default or next(iter(self.shifts), "")
        with at("check", "default"):
            if exact(typed, self.levels) or typed[:1].isalpha():
                name = one_of(typed, self.levels, "a number, or a name under [difficulties]")
                self.default = Difficulty(name=name, value=self.shifts[name])
            else:
                self.default = numbered(typed) if typed else Difficulty(name="", value=0)

    def _on_sheet(self, heading: str, name: str, typed: str | None) -> Node | None:
        may_roll = (heading, name) != ("fight", "recovery")
        with at(heading, name):
            return None if typed is None else self._formulas.read(typed, self.stats, ON_THE_SHEET, may_roll)

    def _weapon(self, name: str, given: format.Weapon) -> Arms:
        with at("weapons", name, "skill"):
            skill = one_of(given.skill, self.traits, "a skill or an attribute") if given.skill else ""
        with at("weapons", name, "damage"):
            usable = self._in_a_check if skill else self.stats
            damage = self._formulas.read(given.damage, usable, f"{ON_THE_SHEET}, and with a skill those of its check")
        return Arms(name, given.about, given.aliases, skill=skill, damage=damage)

    def _saved_roll(self, name: str, typed: str) -> str:
        """As a player would type it, where a bare pool before a comparison could be a count."""
        node = self._on_sheet("rolls", name, typed) or 0
        if isinstance(node, Operation) and is_comparison(node) and isinstance(node.left, Pool):
            node = Operation(Bracketed(node.left), node.symbol, node.right)
        with at("rolls", name):
            if starts_with_dice(name) or key(name).isdecimal():
                raise Refusal("That name would be read as dice. Give the roll another.")
            request = read_stored(str(node), dict.fromkeys((*self.stats, *self._formulas.names), 1))
            if request.label:
                raise Refusal("A saved roll is dice and sums, with at most one comparison.")
        return str(node)


def numbered(typed: str) -> Difficulty:
    return Difficulty(name="vs", value=read_number(typed, "A difficulty", -1_000_000), numbered=True)
