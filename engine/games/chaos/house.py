"""House rules for the d6 game."""

from collections.abc import Sequence
from dataclasses import dataclass

from engine.dice.tree import Node
from engine.errors import Refusal
from engine.games.chaos import book
from engine.games.chaos.editing import INJURY, read_basis
from engine.games.chaos.gear import gear
from engine.games.house_rules import rule_name, weapon_rule
from engine.rules.house import DIFFICULTY, SKILL, WEAPON, Rule
from engine.text.names import Named, exact
from engine.text.parsing import within
from engine.text.wording import dice_count, listed


@dataclass(frozen=True)
class HouseRuleEditor:
    """Implements the `HouseRuleEditor` protocol for the d6 game."""

    rules: book.Rules

    def options(self, kind: str) -> Sequence[Named]:
        """Return what a house rule can use: attributes for a skill, or skills for a weapon."""
        return {SKILL: book.ATTRIBUTES, WEAPON: book.WEAPON_SKILLS}.get(kind, ())

    def listed(self, kind: str) -> Sequence[Named]:
        """Return the table's house skills, weapons or difficulties, according to `kind`."""
        return {
            SKILL: [Named(rule.name, listed(rule.uses)) for rule in self.rules.house.of(SKILL)],
            WEAPON: [
                Named(weapon.name, f"{dice_count(weapon.damage)}, {weapon.skill}") for weapon in self.rules.weapons
            ],
            DIFFICULTY: [Named(level.name, level.about) for level in self.rules.levels],
        }.get(kind, [])

    def weapon_damage(self, damage: Node) -> int:
        """Return a house weapon's damage as a number of d6, or refuse other dice by offering the nearest number."""
        return gear.damage_as_number(damage)

    def rule(self, kind: str, name: str, uses: str | None, amount: int | None, parry: int | None = None) -> Rule:
        """Make a house rule for a skill, a weapon or a difficulty from what a GM typed, or refuse it."""
        name = rule_name(
            name, self.listed(kind), () if kind == WEAPON else (*self.rules.traits, INJURY, *self.rules.levels)
        )
        if kind == SKILL:
            rule = Rule(kind=kind, name=name, uses=tuple(dict.fromkeys(read_basis(uses))))
            if not rule.uses:
                raise Refusal("A skill in this game rests on attributes. Name them, as in attribute: Mind, Dexterity.")
        elif kind == WEAPON:
            rule = weapon_rule(name, uses, amount, self.rules.weapons, book.WEAPON_SKILLS, self.rules.traits)
            gear.check_damage(rule.amount)
        elif kind == DIFFICULTY:
            rule = Rule(kind=kind, name=name, amount=within(amount or 0, "A difficulty in dice", 1, 20))
        else:
            raise Refusal(f"{book.NAME} has no armour. An effect on Endurance can stand for it.")
        return rule.but(is_change=bool(exact(name, HouseRuleEditor(book.BOOK).listed(kind))))

    def in_words(self, rule: Rule) -> str:
        """Describe a house rule, in words to follow its name."""
        if rule.kind == SKILL:
            return f"a skill from {listed(rule.uses)}"
        return f"a {rule.kind} of {dice_count(rule.amount)}" + "".join(f", used with {skill}" for skill in rule.uses)
