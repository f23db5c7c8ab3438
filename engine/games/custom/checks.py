"""A check by a file's [roll] and [[outcomes]]."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass

from engine.dice.odds import Odds, odds_after
from engine.dice.rolls import Dice, Difficulty, Modifier, Outcome, Roll, Worked, pass_or_fail, sum_of
from engine.dice.tree import Name, Operation
from engine.errors import Refusal, Unclear
from engine.games.custom.formulas import ATTRIBUTE, DIFFICULTY, MODIFIER, SKILL, VALUE
from engine.games.custom.rulebook import Rulebook, numbered
from engine.games.custom.sheet import CustomSheet, cannot_work_out
from engine.games.custom.traits import SKILLS
from engine.games.custom.working import Working, in_words
from engine.rules.plans import Level, Plan
from engine.rules.sheets import Trait
from engine.text.names import key, matches, search
from engine.text.wording import listed, number, quoted

BUDGET = 250_000
_MOST_REMEMBERED = 4096
_NUMBER = re.compile(r"(?i)(?:(?:vs|against|dc|tn|difficulty)\.?:? ?)?([+−-]? ?\d+)")

_Key = tuple[object, ...]
_known: dict[_Key, tuple[float, ...] | None] = {}
"""The chance of success, and then of each outcome. It is keyed on the file's digest and every number that counts."""


@dataclass(frozen=True)
class Checks:
    book: Rulebook

    def traits(self, sheet: CustomSheet | None) -> Sequence[Trait]:
        return self.book.traits

    def number(self, sheet: CustomSheet, trait: Trait) -> int:
        return sheet.for_check_of(trait.name).numbers([trait.name]).get(trait.name, 0)

    def value(self, sheet: CustomSheet, trait: Trait) -> str:
        return number(self.number(sheet, trait))

    def difficulties(self) -> Sequence[Level]:
        return self.book.levels

    def difficulty(self, typed: str | None, trait: Trait | None) -> Difficulty:
        book, word = self.book, typed or ""
        if not word:
            return book.default if DIFFICULTY in book.uses else Difficulty(name="", value=0)
        as_number = _NUMBER.fullmatch(word)
        # Names ignore hyphens, but −3 is not 3.
        rows = [] if as_number and all(each.name != word for each in book.levels) else matches(word, book.levels)
        if DIFFICULTY in book.uses and len(rows) == 1:
            return Difficulty(name=rows[0].name, value=book.shifts[rows[0].name])
        if DIFFICULTY in book.uses and as_number:
            return numbered(as_number[1])
        if DIFFICULTY not in book.uses and (as_number or rows or not book.switches):
            raise Refusal(f"{book.file.name} has no use for a difficulty, so leave out {quoted(word)}.")
        known = [*(book.levels if DIFFICULTY in book.uses else ()), *book.switches]
        for level in (each for each in book.levels if not rows and key(word).startswith(each.keys) and book.switches):
            choices = {f"{level.name}, {each.name}": f"{level.name} {each.name}" for each in book.switches[:9]}
            raise Unclear(f"I can read only part of {quoted(word)}. Which is it?", choices | {level.name: level.name})
        names = [each.name for each in rows][:10] or [each.name for each in search(word, known) or known][:10]
        has = listed([*names, *["any number"] * (DIFFICULTY in book.uses)], "or")
        raise Unclear(f"I can't tell what {quoted(word)} is in {book.file.name}. Try {has}.", {n: n for n in names})

    def require_usable(self, modifiers: Sequence[Modifier]) -> None:
        for each in modifiers if MODIFIER not in self.book.uses else ():
            remedy = f"Remove {each.name} first" if each.name else "Leave it out"
            raise Refusal(f"{self.book.file.name} has no use for a modifier. {remedy}.")

    def _inputs(self, sheet: CustomSheet, plan: Plan, also_used: Collection[str] = ()) -> dict[str, int]:
        book, trait, switches = self.book, plan.trait, plan.difficulty.switches
        self.require_usable(plan.modifiers)
        for name in (name for name in switches if name not in book.uses and name not in also_used):
            raise Refusal(f"No formula in {book.file.name} uses {name}, so it would change nothing. Leave it out.")
        numbers = sheet.for_check_of(trait.name).numbers([*book.inputs, *also_used, trait.name, *trait.basis])
        if trait.name not in numbers:
            raise cannot_work_out(trait.name)
        return numbers | {
            VALUE: numbers[trait.name],
            SKILL: numbers[trait.name] if book.stats[trait.name].kind == SKILLS else 0,
            ATTRIBUTE: numbers[trait.basis[0]] if trait.basis else 0,
            DIFFICULTY: plan.difficulty.value or 0,
            MODIFIER: sum_of(plan.modifiers),
            **{each.name: int(each.name in switches) for each in book.switches},
        }

    def _key(self, *sides: Mapping[str, int]) -> _Key:
        return self.book.digest, *(tuple(map(numbers.get, self.book.inputs)) for numbers in sides)

    def odds_job(self, sides: Sequence[tuple[CustomSheet, Plan]]) -> Callable[[], None] | None:
        inputs = [self._inputs(*each) for each in sides]
        wanted = self._key(*inputs)

        def work_out() -> None:
            _known[wanted] = self._chances(*inputs)
            if len(_known) > _MOST_REMEMBERED:
                del _known[next(iter(_known))]

        return None if wanted in _known else work_out

    def _chances(self, ours: dict[str, int], theirs: dict[str, int] | None = None) -> tuple[float, ...] | None:
        book = self.book

        def odds(numbers: dict[str, int]) -> Odds | None:
            node = book.which_band if theirs is None else book.opposed or 0
            try:
                return odds_after(node, tuple(numbers.items()), BUDGET, book.lines)
            except KeyError:  # a number that this sheet can't work out
                return None

        if (first := odds(ours)) is None or (second := odds(theirs) if theirs else first) is None:
            return None
        if theirs:
            return (first.beating(second),)
        outcome_rules = list(enumerate(book.outcome_rules))
        succeeding = {place for place, each in outcome_rules if each.outcome.success}
        return first.chance(succeeding.__contains__), *(first.chance(place.__eq__) for place, _ in outcome_rules)

    def chance(self, sheet: CustomSheet, plan: Plan) -> float | None:
        return found[0] if (found := _known.get(self._key(self._inputs(sheet, plan)))) else None

    def outcomes(self, sheet: CustomSheet, plan: Plan) -> list[tuple[Outcome, float]]:
        found = _known.get(self._key(self._inputs(sheet, plan))) or ()
        return list(zip((each.outcome for each in self.book.outcome_rules), found[1:], strict=False))

    def rolled(
        self, sheet: CustomSheet, plan: Plan, dice: Dice, also_used: Collection[str] = (), apart: Collection[str] = ()
    ) -> tuple[Roll, Working]:
        """The lines of [roll], with no outcome yet.

        `also_used` are the names in a formula that is to follow, and `apart` the lines that may be veiled.
        """
        trait, level, numbers = plan.trait, plan.difficulty, self._inputs(sheet, plan, also_used)
        named = ", ".join(dict.fromkeys(each.name or MODIFIER for each in plan.modifiers))
        labels = {
            **dict.fromkeys((VALUE, SKILL), trait.name),
            ATTRIBUTE: "".join(trait.basis) or ATTRIBUTE,
            DIFFICULTY: level.name if level.name and not level.numbered else DIFFICULTY,
            MODIFIER: named or MODIFIER,
        }
        working = Working(numbers, dice, labels | ({} if numbers[SKILL] else {SKILL: SKILL}))
        steps = []
        for name, node in self.book.lines:
            step = working.step(name, node, holds=True)
            if (within := self.book.shown_within.get(name)) and within not in apart and step.notation:
                working.spelt_out[name] = f"({step.notation})" if isinstance(node, Operation) else step.notation
            else:
                steps.append(step)
        roll = Roll(
            game=self.book.file.id,
            what=trait.name,
            difficulty=level or None,
            modifiers=plan.modifiers,
            steps=tuple(steps),
            throws=tuple(working.roller.throws),
            total=working.roller.held[self.book.headline].total,
        )
        return roll, working

    def sorted_into_a_band(self, roll: Roll, working: Working) -> Roll:
        band = next(each for each in self.book.outcome_rules if each.when is None or working.value(each.when).total)
        shown = band if band.when is not None or band.outcome.success else self.book.least_success
        tried = self.book.outcome_rules[: self.book.outcome_rules.index(band) + 1]
        tests = (each for each in tried if each.when is not None and (each is shown or each.has_dice))
        steps = (
            Worked(
                name=each.outcome.name,
                notation=working.test(each.when or 0, self.book.headline),
                is_needed=each.outcome.success,
            )
            for each in tests
        )
        return roll.but(steps=(*roll.steps, *steps), throws=tuple(working.roller.throws), outcome=band.outcome)

    def roll(self, sheet: CustomSheet, plan: Plan, dice: Dice) -> Roll:
        roll, working = self.rolled(sheet, plan, dice)
        known = _known.get(self._key(working.roller.numbers))
        return self.sorted_into_a_band(roll.but(chance=known[0]) if known else roll, working)

    def oppose(
        self, sheet: CustomSheet, plan: Plan, rival: CustomSheet, rival_plan: Plan, dice: Dice
    ) -> tuple[Roll, Roll]:
        if (opposed := self.book.opposed) is None:
            raise Refusal(f"{self.book.file.name} has no opposed checks. Its file can add opposed, under [check].")

        def side(of: CustomSheet, planned: Plan) -> Roll:
            roll, working = self.rolled(of, planned, dice)
            step = working.step("opposed", opposed)
            is_shown = isinstance(opposed, Name) and opposed.name in self.book.file.roll
            steps = roll.steps if is_shown else (*roll.steps, step)
            return roll.but(steps=steps, throws=tuple(working.roller.throws), total=step.value)

        known = _known.get(self._key(self._inputs(sheet, plan), self._inputs(rival, rival_plan)))
        ours, theirs = side(sheet, plan), side(rival, rival_plan)
        won = (ours.total or 0) > (theirs.total or 0)
        return (
            ours.but(rival=theirs.total, outcome=pass_or_fail(won), chance=known[0] if known else None),
            theirs.but(rival=ours.total, outcome=pass_or_fail(not won)),
        )

    @staticmethod
    def working(roll: Roll) -> str:
        against = "" if roll.rival is None else f" against {number(roll.rival)}"
        rolled = [] if roll.total is None else [f"Rolled {number(roll.total)}{against}"]
        words = in_words(roll.steps)
        if words and roll.steps[0].value == roll.total is not None:  # its name and value would only say that again
            words[0] = roll.steps[0].notation
        return " · ".join(filter(None, [*rolled, *words]))
