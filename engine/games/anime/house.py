"""House rules for the d100 game."""

from collections.abc import Sequence
from dataclasses import dataclass

from engine.dice.tree import Node
from engine.errors import Refusal, reading
from engine.games.anime import book
from engine.games.anime.checks import MORONIC
from engine.games.anime.gear import UNEQUIP_CHOICES, gear
from engine.games.house_rules import rule_name, weapon_rule
from engine.rules.house import ARMOUR, DIFFICULTY, SHIELD, SKILL, WEAPON, Rule
from engine.text.names import Named, exact, pick
from engine.text.parsing import within
from engine.text.wording import signed

MOST_HP = 10_000
_GEAR = (WEAPON, ARMOUR, SHIELD)


@dataclass(frozen=True)
class HouseRuleEditor:
    """Implements the `HouseRuleEditor` protocol for the d100 game."""

    rules: book.Rules
    is_kept: bool = False  # a weapon's skill may have been given an attribute since

    def options(self, kind: str) -> Sequence[Named]:
        """Return what a house rule can use: attributes for a skill, skills for a weapon, or sizes for armour."""
        sizes = [Named(size, f"stops strikes of {rolls[0]}–{rolls[-1]}") for size, rolls in book.COVER.items()]
        return {SKILL: book.ATTRIBUTES, WEAPON: self.rules.skills_of(None), ARMOUR: sizes}.get(kind, ())

    def listed(self, kind: str) -> Sequence[Named]:
        """Return the table's house skills, weapons, armour, shields or difficulties, according to `kind`."""
        rules = self.rules
        return {
            SKILL: [rules.skills[rule.name] for rule in rules.house.of(SKILL)],
            WEAPON: [Named(weapon.name, f"{weapon.damage} damage, {weapon.skill}") for weapon in rules.weapons],
            ARMOUR: list(rules.armour.values()),
            SHIELD: list(rules.shields.values()),
            DIFFICULTY: [Named(name, signed(shift)) for name, shift in rules.shifts.items()],
        }[kind]  # type: ignore[return-value]

    def weapon_damage(self, damage: Node) -> int:
        """Return a house weapon's damage as a fixed number, or refuse dice by offering their average."""
        return gear.damage_as_number(damage)

    def rule(self, kind: str, name: str, uses: str | None, amount: int | None, parry: int | None = None) -> Rule:
        """Make a house rule from what a GM typed, or refuse it."""
        if kind == ARMOUR and (parry is not None or exact(name, self.listed(SHIELD))):
            kind = SHIELD
        if kind == DIFFICULTY and exact(name, [Named(MORONIC)]):
            raise Refusal(f"{MORONIC} needs no roll, so it has no number to change.")
        name = rule_name(name, self.listed(kind), self._reserved_names(kind))
        if kind == SKILL:
            rule = self._skill_rule(name, uses)
        elif kind == WEAPON:
            skills = [*self.options(WEAPON), *(self.listed(SKILL) if self.is_kept else ())]
            rule = weapon_rule(name, uses, amount, self.rules.weapons, skills, self.rules.traits)
            gear.check_damage(rule.amount)
        elif kind == DIFFICULTY:
            rule = Rule(kind=kind, name=name, amount=within(amount or 0, "A difficulty's shift", -200, 200))
        else:
            rule = self._protection_rule(Rule(kind=kind, name=name), uses, amount, parry)
        is_in_book = exact(name, HouseRuleEditor(book.BOOK).listed(kind)) is not None
        return rule.but(is_change=is_in_book)

    def _reserved_names(self, kind: str) -> Sequence[Named]:
        """Return the things whose names a new house rule of this kind may not take."""
        if kind in _GEAR:
            return [*UNEQUIP_CHOICES, *self.listed(WEAPON), *self.listed(ARMOUR), *self.listed(SHIELD)]
        return (*self.rules.traits, *book.OTHER_NUMBERS, *self.rules.levels)

    def _skill_rule(self, name: str, typed_attribute: str | None) -> Rule:
        """Make the house rule that adds a skill, or refuse an attribute for one that a weapon uses."""
        if not typed_attribute:
            return Rule(kind=SKILL, name=name)
        attribute = pick(typed_attribute, book.ATTRIBUTES, "attribute", option="attribute")
        for weapon in self.rules.weapons:
            if weapon.skill == name:
                raise Refusal(f"{weapon.name} uses {name}, and a weapon's skill has no attribute.")
        return Rule(kind=SKILL, name=name, uses=(attribute.name,))

    def _protection_rule(self, rule: Rule, size: str | None, hp: int | None, parry: int | None) -> Rule:
        """Fill in a rule for armour or a shield. Whatever a change leaves out stays as it is."""
        is_shield = rule.kind == SHIELD
        current = (self.rules.shields if is_shield else self.rules.armour).get(rule.name)
        if is_shield and size:
            raise Refusal("A shield has a parry, and armour a cover. Give one or the other.")
        if current is None and (hp is None or not (is_shield or size)):
            raise Refusal(f"{rule.name} is new, so it needs hp, and either a cover or, for a shield, a parry.")
        current = current or book.Protection("")
        rule = rule.but(amount=within(current.hp if hp is None else hp, "HP", 1, MOST_HP))
        if is_shield:
            return rule.but(parry=within(current.parry if parry is None else parry, "A parry", 0, 200))
        with reading("cover"):
            size = size or next(name for name, covers in book.COVER.items() if covers == current.covers)
            return rule.but(uses=(pick(size, self.options(ARMOUR), "cover", "It is quarter, half or full.").name,))

    def in_words(self, rule: Rule) -> str:
        """Describe a house rule, in words to follow its name."""
        uses = "".join(rule.uses)
        return {
            SKILL: f"a skill of {uses}, bought with extra points" if uses else "an Other Skill",
            WEAPON: f"a weapon of {rule.amount} damage, used with {uses}",
            ARMOUR: f"{uses} armour of {rule.amount} HP",
            SHIELD: f"a shield of {rule.amount} HP, +{rule.parry} Parry",
            DIFFICULTY: f"a difficulty of {signed(rule.amount)}",
        }[rule.kind]
