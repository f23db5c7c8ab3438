"""Checks in the d100 game: roll 1d100, and succeed when roll − skill is below the target."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from engine.dice.rolls import Dice, Difficulty, Modifier, Roll, modifier_total, pass_or_fail, throw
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
    """Implements the `Checks` protocol for the d100 game."""

    rules: book.Rules

    def traits(self, sheet: AnimeSheet | None) -> Sequence[Trait]:
        """Return the skills and attributes that this sheet can check or, with no sheet, that any can."""
        return sheet.traits if sheet else self.rules.traits

    def number(self, sheet: AnimeSheet, trait: Trait) -> int:
        """Return an attribute's score or a skill's points on this sheet."""
        return sheet.attributes[trait.name] if trait.is_attribute else sheet.skill(trait.name)

    def value(self, sheet: AnimeSheet, trait: Trait) -> str:
        """Return an attribute's score or a skill's points as text."""
        return str(self.number(sheet, trait))

    def difficulties(self) -> Sequence[Level]:
        return self.rules.levels

    def difficulty(self, typed: str | None, trait: Trait | None) -> Difficulty:
        """Parse a typed difficulty, which is Moderate by default, or ask which one was meant."""
        word = key(typed or "Moderate")
        if found := _INSANE_NUMBER.fullmatch(word):
            return _insane_difficulty(int(found[1]), trait)
        names = self._difficulties_matching(word, trait)
        if not names:
            raise no_such_difficulty(typed or "", book.NAME, [level.name for level in self.rules.levels])
        if len(names) > 1:
            question = f"{quoted(typed or '')} could mean more than one difficulty. Which?"
            raise Unclear(question, {name: name for name in names})
        name, shift = names[0], self.rules.shifts.get(names[0])
        is_other_skill = trait is not None and not trait.basis
        if name == "Very Difficult" and is_other_skill and not exact("Difficult", self.rules.levels):
            name = "Difficult"  # as the Other Skills' table has it
        return Difficulty(name=name, value=shift)

    def _difficulties_matching(self, word: str, trait: Trait | None) -> list[str]:
        """Return the name of each difficulty that a typed word could mean for this trait."""
        levels = self.rules.levels
        if level := exact(word, levels):
            return [level.name]
        if word == "difficult" and trait and not trait.basis:
            return ["Very Difficult"]
        if word in ("easy", "difficult"):
            return [level.name for level in levels if key(level.name).endswith(word)]
        return [level.name for level in matches(word, levels)]

    def require_usable(self, modifiers: Sequence[Modifier]) -> None:
        """Do nothing, since the d100 game accepts any modifier."""

    def chance(self, sheet: AnimeSheet, plan: Plan) -> float:
        """Return the chance, from 0 to 1, that the planned check succeeds."""
        if plan.difficulty.value is None:
            return 1
        return min(100, max(0, sum(_terms(sheet, plan).values()) + modifier_total(plan.modifiers) - 1)) / 100

    def roll(self, sheet: AnimeSheet, plan: Plan, dice: Dice) -> Roll:
        """Roll 1d100 for a check, which succeeds below the target plus the skill. A Moronic one needs no die."""
        roll = Roll(game=book.GAME_ID, what=plan.trait.name, difficulty=plan.difficulty, modifiers=plan.modifiers)
        if plan.difficulty.value is None:
            return roll.but(chance=1.0, outcome=pass_or_fail(True))
        die, terms = throw(dice, 1, 100), _terms(sheet, plan)
        roll = roll.but(throws=(die,), terms=terms, total=die.total - terms["skill"], chance=self.chance(sheet, plan))
        return roll.but(outcome=pass_or_fail(die.total < _threshold(roll)))

    def oppose(
        self, sheet: AnimeSheet, plan: Plan, rival: AnimeSheet, rival_plan: Plan, dice: Dice
    ) -> tuple[Roll, Roll]:
        """Roll both sides of an opposed check. The greater margin wins, and the rival wins a tie."""
        roll, rival_roll = self.roll(sheet, plan, dice), self.roll(rival, rival_plan, dice)
        margin = _threshold(roll) - roll.throws[0].total
        rival_margin = _threshold(rival_roll) - rival_roll.throws[0].total
        lead = _threshold(roll) - _threshold(rival_roll)
        chance = sum(min(100, max(0, rival_die + lead - 1)) for rival_die in range(1, 101)) / 10_000
        won = margin > rival_margin
        return (
            roll.but(total=margin, rival=rival_margin, outcome=pass_or_fail(won), chance=chance),
            rival_roll.but(total=rival_margin, rival=margin, outcome=pass_or_fail(not won), chance=None),
        )

    def describe_roll(self, roll: Roll) -> str:
        if roll.total is None:
            return "No die is needed"
        margins = f"{number(roll.total)} against {number(roll.rival or 0)}"
        if not roll.throws:
            return f"Margin {margins}" if roll.opposed else f"Rolled {number(roll.total)} in all"
        terms = dict(roll.terms)
        skill, shift = terms.pop("skill"), terms.pop("shift")
        [(base_name, base)] = terms.items()
        parts = [f"{base_name} {base}"]
        if shift:
            parts.append(plus(shift))
        parts += map(str, roll.modifiers)
        target = f"{number(_threshold(roll) - skill)} ({' '.join(parts)})"
        die = roll.throws[0].total
        bought = f" − {PER_XP * roll.spent} for {roll.spent} XP" if roll.spent else ""
        start = f"Rolled {die} − {skill} skill{bought} = {number(die - skill - PER_XP * roll.spent)}"
        return f"{start}, target {target}: margin {margins}" if roll.opposed else f"{start}, needed below {target}"


def _insane_difficulty(amount: int, trait: Trait | None) -> Difficulty:
    """Return Insane with a typed number, or refuse a number outside the range for this trait."""
    low, high, column = (60, 150, "a skill with an attribute") if trait and trait.basis else (20, 100, "an Other Skill")
    if trait and not low <= amount <= high:
        raise Refusal(f"Insane runs from −{low} to −{high} for {column}, so −{amount} is outside it.")
    return Difficulty(name=INSANE, value=-amount, numbered=True)


def _terms(sheet: AnimeSheet, plan: Plan) -> dict[str, int]:
    """Return the numbers that a d100 check is judged by: its base, its difficulty's shift and the skill."""
    trait, shift = plan.trait, plan.difficulty.value or 0
    if trait.basis:
        return {trait.basis[0]: sheet.attributes[trait.basis[0]], "shift": shift, "skill": sheet.skill(trait.name)}
    # Insane's number comes off an attribute, but is the whole target of an Other Skill.
    shift -= OTHER_SKILL_BASE if plan.difficulty.numbered else 0
    return {"Other Skill": OTHER_SKILL_BASE, "shift": shift, "skill": sheet.skill(trait.name)}


def shortfall(roll: Roll) -> int:
    """Return by how much a check failed, which is 0 if it failed by being equal."""
    return (roll.rival or 0) - (roll.total or 0) if roll.opposed else roll.throws[0].total - _threshold(roll)


def _threshold(roll: Roll) -> int:
    """Return the target plus the skill. A die below this succeeds."""
    return sum(roll.terms.values()) + modifier_total(roll.modifiers)
