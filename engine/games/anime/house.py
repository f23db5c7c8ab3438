"""House rules for the d100 game."""

from collections.abc import Sequence
from dataclasses import dataclass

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
    rules: book.Rules
    is_kept: bool = False  # a weapon's skill may have been given an attribute since

    def options(self, kind: str) -> Sequence[Named]:
        sizes = [Named(size, f"stops strikes of {each[0]}–{each[-1]}") for size, each in book.COVER.items()]
        return {SKILL: book.ATTRIBUTES, WEAPON: self.rules.skills_of(None), ARMOUR: sizes}.get(kind, ())

    def listed(self, kind: str) -> Sequence[Named]:
        rules = self.rules
        return {
            SKILL: [rules.skills[each.name] for each in rules.house.of(SKILL)],
            WEAPON: [Named(each.name, f"{each.damage} damage, {each.skill}") for each in rules.weapons],
            ARMOUR: list(rules.armour.values()),
            SHIELD: list(rules.shields.values()),
            DIFFICULTY: [Named(name, signed(shift)) for name, shift in rules.shifts.items()],
        }[kind]  # type: ignore[return-value]

    def rule(self, kind: str, name: str, uses: str | None, amount: int | None, parry: int | None = None) -> Rule:
        kind = SHIELD if kind == ARMOUR and (parry is not None or exact(name, self.listed(SHIELD))) else kind
        items = [*UNEQUIP_CHOICES, *(each for other in _GEAR for each in self.listed(other))]
        taken = (*self.rules.traits, *book.TALLIES, *self.rules.levels) if kind not in _GEAR else items
        if kind == DIFFICULTY and exact(name, [Named(MORONIC)]):
            raise Refusal(f"{MORONIC} needs no roll, so it has no number to change.")
        name = rule_name(name, self.listed(kind), taken)
        rule = Rule(kind=kind, name=name)
        if kind == SKILL:
            rule = rule.but(uses=(pick(uses, book.ATTRIBUTES, "attribute", option="attribute").name,) if uses else ())
        elif kind == WEAPON:
            skills = [*self.options(WEAPON), *(self.listed(SKILL) if self.is_kept else ())]
            rule = weapon_rule(name, uses, amount, self.rules.weapons, skills)
            gear.check_damage(rule.amount)
        elif kind == DIFFICULTY:
            rule = rule.but(amount=within(amount or 0, "A difficulty's shift", -200, 200))
        else:
            rule = self._guard(rule, uses, amount, parry)
        arms = next((each for each in self.rules.weapons if each.skill == name), None)
        if kind == SKILL and rule.uses and arms:
            raise Refusal(f"{arms.name} uses {name}, and a weapon's skill has no attribute.")
        return rule.but(is_change=bool(exact(name, HouseRuleEditor(book.BOOK).listed(kind))))

    def _guard(self, rule: Rule, size: str | None, hp: int | None, parry: int | None) -> Rule:
        is_shield = rule.kind == SHIELD
        was = (self.rules.shields if is_shield else self.rules.armour).get(rule.name)
        if is_shield and size:
            raise Refusal("A shield has a parry, and armour a cover. Give one or the other.")
        if was is None and (hp is None or not (is_shield or size)):
            raise Refusal(f"{rule.name} is new, so it needs hp, and either a cover or, for a shield, a parry.")
        was = was or book.Guard("")
        rule = rule.but(amount=within(was.hp if hp is None else hp, "HP", 1, MOST_HP))
        if is_shield:
            return rule.but(parry=within(was.parry if parry is None else parry, "A parry", 0, 200))
        with reading("cover"):
            size = size or next(name for name, covers in book.COVER.items() if covers == was.covers)
            return rule.but(uses=(pick(size, self.options(ARMOUR), "cover", "It is quarter, half or full.").name,))

    def in_words(self, rule: Rule) -> str:
        uses = "".join(rule.uses)
        return {
            SKILL: f"a skill of {uses}, bought with extra points" if uses else "an Other Skill",
            WEAPON: f"a weapon of {rule.amount} damage, used with {uses}",
            ARMOUR: f"{uses} armour of {rule.amount} HP",
            SHIELD: f"a shield of {rule.amount} HP, +{rule.parry} Parry",
            DIFFICULTY: f"a difficulty of {signed(rule.amount)}",
        }[rule.kind]
