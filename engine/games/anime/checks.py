"""Roll 1d100; it succeeds when roll − skill is below the target."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from engine.dice.rolls import Dice, Difficulty, Modifier, Roll, pass_or_fail, sum_of, throw
from engine.errors import Refusal, Unclear
from engine.games.anime import book
from engine.games.anime.sheet import AnimeSheet
from engine.games.common import no_such_difficulty
from engine.rules.plans import Level, Plan
from engine.rules.sheets import Trait
from engine.text.names import exact, key, matches
from engine.text.wording import number, plus, quoted

MORONIC, INSANE = "Moronic", "Insane"
OTHER_SKILL_BASE = 40
PER_XP = 2
_INSANE_NUMBER = re.compile(r"in(?:s|sa|san|sane)\(?(\d{1,6})\)?")


@dataclass(frozen=True)
class Checks:
    rules: book.Rules

    def traits(self, sheet: AnimeSheet | None) -> Sequence[Trait]:
        return sheet.traits if sheet else self.rules.traits

    def number(self, sheet: AnimeSheet, trait: Trait) -> int:
        return sheet.attributes[trait.name] if trait.is_attribute else sheet.skill(trait.name)

    def value(self, sheet: AnimeSheet, trait: Trait) -> str:
        return str(self.number(sheet, trait))

    def difficulties(self) -> Sequence[Level]:
        return self.rules.levels

    def difficulty(self, typed: str | None, trait: Trait | None) -> Difficulty:
        word = key(typed or "Moderate")
        if found := _INSANE_NUMBER.fullmatch(word):
            return _insane(int(found[1]), trait)
        names = [level.name for level in self.rules.levels]
        if row := exact(word, self.rules.levels):
            rows = [row.name]
        elif word == "difficult" and trait and not trait.basis:
            rows = ["Very Difficult"]
        elif word in ("easy", "difficult"):
            rows = [name for name in names if key(name).endswith(word)]
        else:
            rows = [level.name for level in matches(word, self.rules.levels)]
        if not rows:
            raise no_such_difficulty(typed or "", book.NAME, names)
        if len(rows) > 1:
            question = f"{quoted(typed or '')} could mean more than one difficulty. Which?"
            raise Unclear(question, {row: row for row in rows})
        # As the Other Skills' table has it.
        is_renamed = (
            rows[0] == "Very Difficult" and trait and not trait.basis and not exact("Difficult", self.rules.levels)
        )
        return Difficulty(name="Difficult" if is_renamed else rows[0], value=self.rules.shifts.get(rows[0]))

    def require_usable(self, modifiers: Sequence[Modifier]) -> None:
        pass

    def chance(self, sheet: AnimeSheet, plan: Plan) -> float:
        if plan.difficulty.value is None:
            return 1
        return min(100, max(0, sum(_terms(sheet, plan).values()) + sum_of(plan.modifiers) - 1)) / 100

    def roll(self, sheet: AnimeSheet, plan: Plan, dice: Dice) -> Roll:
        roll = Roll(game=book.GAME_ID, what=plan.trait.name, difficulty=plan.difficulty, modifiers=plan.modifiers)
        if plan.difficulty.value is None:
            return roll.but(chance=1.0, outcome=pass_or_fail(True))
        die, terms = throw(dice, 1, 100), _terms(sheet, plan)
        roll = roll.but(throws=(die,), terms=terms, total=die.total - terms["skill"], chance=self.chance(sheet, plan))
        return roll.but(outcome=pass_or_fail(die.total < _reach(roll)))

    def oppose(
        self, sheet: AnimeSheet, plan: Plan, rival: AnimeSheet, rival_plan: Plan, dice: Dice
    ) -> tuple[Roll, Roll]:
        ours, theirs = self.roll(sheet, plan, dice), self.roll(rival, rival_plan, dice)
        our_margin, their_margin = (_reach(each) - each.throws[0].total for each in (ours, theirs))
        lead = _reach(ours) - _reach(theirs)
        chance = sum(min(100, max(0, their_die + lead - 1)) for their_die in range(1, 101)) / 10_000
        won = our_margin > their_margin
        return (
            ours.but(total=our_margin, rival=their_margin, outcome=pass_or_fail(won), chance=chance),
            theirs.but(total=their_margin, rival=our_margin, outcome=pass_or_fail(not won), chance=None),
        )

    def working(self, roll: Roll) -> str:
        if roll.total is None:
            return "No die is needed"
        margins = f"{number(roll.total)} against {number(roll.rival or 0)}"
        if not roll.throws:
            return f"Margin {margins}" if roll.opposed else f"Rolled {number(roll.total)} in all"
        terms = dict(roll.terms)
        skill, shift = terms.pop("skill"), terms.pop("shift")
        [(base_name, base)] = terms.items()
        source = " ".join([f"{base_name} {base}", *([plus(shift)] if shift else []), *map(str, roll.modifiers)])
        die, target = roll.throws[0].total, f"{number(_reach(roll) - skill)} ({source})"
        bought = f" − {PER_XP * roll.spent} for {roll.spent} XP" if roll.spent else ""
        start = f"Rolled {die} − {skill} skill{bought} = {number(die - skill - PER_XP * roll.spent)}"
        return f"{start}, target {target}: margin {margins}" if roll.opposed else f"{start}, needed below {target}"


def _insane(amount: int, trait: Trait | None) -> Difficulty:
    low, high, column = (60, 150, "a skill with an attribute") if trait and trait.basis else (20, 100, "an Other Skill")
    if trait and not low <= amount <= high:
        raise Refusal(f"Insane runs from −{low} to −{high} for {column}, so −{amount} is outside it.")
    return Difficulty(name=INSANE, value=-amount, numbered=True)


def _terms(sheet: AnimeSheet, plan: Plan) -> dict[str, int]:
    trait, shift = plan.trait, plan.difficulty.value or 0
    if trait.basis:
        return {trait.basis[0]: sheet.attributes[trait.basis[0]], "shift": shift, "skill": sheet.skill(trait.name)}
    # Insane's number comes off an attribute, but is the whole target of an Other Skill.
    shift -= OTHER_SKILL_BASE if plan.difficulty.numbered else 0
    return {"Other Skill": OTHER_SKILL_BASE, "shift": shift, "skill": sheet.skill(trait.name)}


def shortfall(roll: Roll) -> int:
    """0 for a check that failed by being equal."""
    return (roll.rival or 0) - (roll.total or 0) if roll.opposed else roll.throws[0].total - _reach(roll)


def _reach(roll: Roll) -> int:
    """The target plus the skill: a die below this succeeds."""
    return sum(roll.terms.values()) + sum_of(roll.modifiers)
