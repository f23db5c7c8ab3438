"""Roll 1d100; it succeeds when roll − skill is below the target."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from engine.dice.rolls import Dice, Roll, throw
from engine.errors import Refusal, Unclear
from engine.games.anime import book
from engine.games.anime.sheet import AnimeSheet
from engine.games.common import no_such_difficulty
from engine.rules.sheets import Trait
from engine.text.names import Named, key, matches, without_details
from engine.text.wording import number, plus, quoted

MORONIC = "Moronic"
OTHER_SKILL_BASE = 40
_INSANE_NUMBER = re.compile(r"insane\(?(\d{1,6})\)?")


def _insane(amount: int, trait: Trait | None) -> str:
    low, high, column = (60, 150, "a skill with an attribute") if trait and trait.basis else (20, 100, "an Other Skill")
    if trait and not low <= amount <= high:
        raise Refusal(f"Insane runs from −{low} to −{high} for {column}, so −{amount} is outside it.")
    return f"Insane −{amount}"


def _terms(sheet: AnimeSheet, trait: Trait, difficulty: str, modifier: int) -> dict[str, int]:
    name, base = (
        (trait.basis[0], sheet.attributes[trait.basis[0]]) if trait.basis else ("Other Skill", OTHER_SKILL_BASE)
    )
    if difficulty in sheet.rules.shifts:
        shift = sheet.rules.shifts[difficulty]
    else:
        # Insane's number comes off an attribute, but is the whole target of an Other Skill.
        shift = -int(difficulty.partition("−")[2]) - (0 if trait.basis else base)
    return {name: base, "shift": shift, "modifier": modifier, "skill": sheet.skill(trait.name)}


def _reach(terms: dict[str, int]) -> int:
    """The target plus the skill: a die below this succeeds."""
    return sum(terms.values())


@dataclass(frozen=True)
class Checks:
    rules: book.Rules

    def traits(self, sheet: AnimeSheet | None) -> Sequence[Trait]:
        return sheet.traits if sheet else (*self.rules.skills.values(), *book.ATTRIBUTES)

    def value(self, sheet: AnimeSheet, trait: Trait) -> str:
        return str(sheet.attributes[trait.name] if trait.is_attribute else sheet.skill(trait.name))

    def difficulties(self) -> Sequence[Named]:
        return [Named(name) for name in (MORONIC, *self.rules.shifts)]

    def difficulty(self, typed: str | None, trait: Trait | None) -> str:
        if typed is None:
            return "Moderate"
        word = key(without_details(typed))
        if found := _INSANE_NUMBER.fullmatch(word):
            return _insane(int(found[1]), trait)
        if word == "difficult" and trait and not trait.basis:
            return "Very Difficult"
        names = [row.name for row in self.difficulties()]
        if word in ("easy", "difficult"):
            rows = [name for name in names if key(name).endswith(word)]
        else:
            rows = [row.name for row in matches(typed, self.difficulties())]
        if len(rows) == 1:
            return rows[0]
        if rows:
            raise Unclear(f"{quoted(typed)} could mean more than one difficulty. Which?", {row: row for row in rows})
        raise no_such_difficulty(typed, names)

    def chance(self, sheet: AnimeSheet, trait: Trait, difficulty: str, modifier: int) -> float:
        if difficulty == MORONIC:
            return 1
        return min(100, max(0, _reach(_terms(sheet, trait, difficulty, modifier)) - 1)) / 100

    def check(self, sheet: AnimeSheet, trait: Trait, difficulty: str, modifier: int, dice: Dice) -> Roll:
        if difficulty == MORONIC:
            return Roll(game=book.GAME_ID, what=trait.name, difficulty=difficulty, success=True, chance=1)
        terms = _terms(sheet, trait, difficulty, modifier)
        die = throw(dice, 1, 100)
        return Roll(
            game=book.GAME_ID,
            what=trait.name,
            difficulty=difficulty,
            throws=(die,),
            terms=terms,
            total=die.total - terms["skill"],
            success=die.total < _reach(terms),
            chance=self.chance(sheet, trait, difficulty, modifier),
        )

    def oppose(
        self, sheet: AnimeSheet, trait: Trait, modifier: int, rival: AnimeSheet, rival_trait: Trait, dice: Dice
    ) -> tuple[Roll, Roll]:
        def side(what: str, terms: dict[str, int]) -> Roll:
            die = throw(dice, 1, 100)
            margin = _reach(terms) - die.total
            return Roll(game=book.GAME_ID, what=what, throws=(die,), terms=terms, total=margin, opposed=True)

        ours = side(trait.name, _terms(sheet, trait, "Moderate", modifier))
        theirs = side(rival_trait.name, _terms(rival, rival_trait, "Moderate", 0))
        lead = _reach(ours.terms) - _reach(theirs.terms)
        wins = sum(min(100, max(0, their_die + lead - 1)) for their_die in range(1, 101))
        won = ours.throws[0].total - theirs.throws[0].total < lead
        return (
            ours.but(rival=theirs.total, success=won, chance=wins / 10_000),
            theirs.but(rival=ours.total, success=not won),
        )

    def working(self, roll: Roll) -> str:
        if roll.total is None:
            return "No die is needed"
        margins = f"margin {number(roll.total)} against {number(roll.rival or 0)}"
        if not roll.throws:
            return f"Rolled a {margins}" if roll.opposed else f"Rolled {number(roll.total)} in all"
        terms = dict(roll.terms)
        skill, shift, modifier = terms.pop("skill"), terms.pop("shift"), terms.pop("modifier")
        [(base_name, base)] = terms.items()
        source = f"{base_name} {base}"
        source += f" {plus(shift)}" if shift else ""
        source += f" {plus(modifier)} modifier" if modifier else ""
        die, target = roll.throws[0].total, f"{number(base + shift + modifier)} ({source})"
        start = f"Rolled {die} − {skill} skill = {number(die - skill)}"
        return f"{start}, target {target}: {margins}" if roll.opposed else f"{start}, needed below {target}"
