"""House rules: what a table adds to a built-in game, or changes in it."""

from collections.abc import Collection, Iterator, Sequence
from typing import Annotated, Protocol, Self

from pydantic import Field

from engine.dice.tree import Node
from engine.errors import Refusal
from engine.frozen import FrozenModel
from engine.rules.fighting import Armed
from engine.rules.sheets import Sheet
from engine.text.file_models import FileModel, Natural, Text, at_most, between, choose, text_parsed_by
from engine.text.names import Named, key

SKILL, WEAPON, ARMOUR, SHIELD, DIFFICULTY = "skill", "weapon", "armour", "shield", "difficulty"
MOST = {SKILL: 20, WEAPON: 50, ARMOUR: 30, SHIELD: 10, DIFFICULTY: 12}


class Rule(FrozenModel):
    """One house rule, which adds or changes a skill, a weapon, armour, a shield or a difficulty."""

    kind: str
    name: str
    uses: tuple[str, ...] = ()  # a skill's attributes, a weapon's skill, or the size of armour
    amount: int = 0  # damage, HP, or a difficulty's number
    parry: int = 0
    is_change: bool = False  # to one in the book

    def is_called(self, kind: str, name: str) -> bool:
        """Return whether the rule is of this kind and has this name."""
        return self.kind == kind and key(self.name) == key(name)


class House(FrozenModel):
    """A set of house rules for one game."""

    rules: tuple[Rule, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.rules)

    def of(self, kind: str) -> Iterator[Rule]:
        """Yield the rules of one kind."""
        return (rule for rule in self.rules if rule.kind == kind)

    def with_rule(self, rule: Rule) -> "House":
        """Return the set with this rule added, in place of any of the same kind and name."""
        others = self.without(rule)
        if len(list(others.of(rule.kind))) >= MOST[rule.kind]:
            raise Refusal(f"A table has room for {MOST[rule.kind]} house rules of that kind. Remove one first.")
        kinds = list(MOST)
        return House(rules=tuple(sorted((*others.rules, rule), key=lambda other: kinds.index(other.kind))))

    def without(self, rule: Rule) -> "House":
        """Return the set without any rule of this one's kind and name."""
        return House(rules=tuple(other for other in self.rules if not other.is_called(rule.kind, rule.name)))

    def for_sheet(self, kept: "House", names: Collection[str]) -> "House":
        """Return these rules, with any others that a sheet has kept, spelt as `names` spells them."""
        spellings = {key(name): name for name in names}

        def respell(name: str) -> str:
            return spellings.get(key(name), name)

        only_kept = [old for old in kept.rules if not any(rule.is_called(old.kind, old.name) for rule in self.rules)]
        rules = []
        for rule in (*self.rules, *only_kept):
            name = rule.name if rule.is_change else respell(rule.name)
            uses = tuple(map(respell, rule.uses)) if rule.kind == WEAPON else rule.uses
            rules.append(rule.but(name=name, uses=uses))
        return House(rules=tuple(rules))


NO_HOUSE = House()


class HouseRuleEditor(Protocol):
    """How a game checks and describes house rules."""

    def options(self, kind: str) -> Sequence[Named]:
        """Return what a rule of this kind can use, such as the skills for a weapon."""

    def listed(self, kind: str) -> Sequence[Named]:
        """Return the existing entries of one kind, such as weapons, whether from the book or a house rule."""

    def weapon_damage(self, damage: Node) -> int:
        """Return the amount that a weapon's rule keeps for this number or these dice."""

    def rule(self, kind: str, name: str, uses: str | None, amount: int | None, parry: int | None = None) -> Rule:
        """Make a rule from what a GM typed, or refuse it. Whatever a change leaves out stays as it is."""

    def in_words(self, rule: Rule) -> str:
        """Describe a rule, in words to follow its name."""


class SheetWithHouseRules(Armed):
    """A sheet that keeps a copy of each house rule that it relies on, so that it works at any table."""

    HANDED_OVER = (*Armed.HANDED_OVER, "kept")

    kept: House = Field(default=NO_HOUSE, exclude_if=lambda kept: not kept)

    def names(self) -> set[str]:
        """Return every name on the sheet that could be a house rule's."""
        return {self.weapon, *(weapon.skill for weapon in self.made_weapons)}

    def from_json(self, document: str) -> Self:
        """Return the sheet that stored JSON holds, under its table's house rules and those that it has kept."""
        return super().from_json(document).with_house_rules()

    def with_house_rules(self) -> Self:
        """Return the sheet with `rules` that hold both its table's house rules and those that it has kept."""
        house = self.rules.house
        if not house and not self.kept:
            return self
        return self.but(rules=self.rules.under(house.for_sheet(self.kept, self.names())))

    def with_rules_for_items(self, items: Collection[str], giver: Sheet) -> Self:
        """Return the sheet with copies of the giver's house rules for these items, if both play the same game."""
        if not isinstance(giver, SheetWithHouseRules) or type(giver) is not type(self):
            return self
        wanted = set(map(key, items))
        wanted |= {key(skill) for rule in giver.kept.rules if key(rule.name) in wanted for skill in rule.uses}
        needed = House(rules=tuple(rule for rule in giver.kept.rules if key(rule.name) in wanted))
        if not needed:
            return self
        return self.but(kept=self.kept.for_sheet(needed, ())).with_house_rules()

    def with_kept_rules(self, carried: Collection[str]) -> Self:
        """Return the sheet with a copy of each house rule that adds something that it uses or carries."""
        house = self.rules.house
        if not house:
            return self
        # Gear that they once had stays too, so that losing it can be undone.
        earlier_gear = [rule.name for rule in self.kept.rules if rule.kind != SKILL][-sum(MOST.values()) :]
        used = set(map(key, (*self.names(), *carried, *earlier_gear)))
        used |= {key(skill) for rule in house.of(WEAPON) if key(rule.name) in used for skill in rule.uses}
        additions = [rule for rule in house.rules if rule.kind != DIFFICULTY and not rule.is_change]
        return self.but(kept=House(rules=tuple(rule for rule in additions if key(rule.name) in used)))


def write_house(house: House) -> list[dict[str, object]]:
    """Return house rules as a file lists them."""
    rules = sorted(house.rules, key=lambda rule: rule.kind != SKILL)  # a weapon may use one
    return [
        rule.model_dump(mode="json", exclude_defaults=True, exclude={"is_change"}) | {"amount": rule.amount}
        for rule in rules
    ]


def _read_kind(typed: str) -> str:
    """Return the kind of house rule that was typed, such as "weapon", or refuse an unknown one."""
    return choose(typed, [Named(kind) for kind in MOST]).name


class RuleEntry(FileModel):
    """A house rule in a character file or a table file."""

    kind: Annotated[str, text_parsed_by(_read_kind)]
    name: Text
    uses: Annotated[list[object], at_most(10)] = []
    amount: Annotated[int, between(-1000)] = 0
    parry: Natural = 0

    def to_rule(self, editor: HouseRuleEditor) -> Rule:
        """Return the rule, checked by its game as if a GM had typed it."""
        uses = ", ".join(map(str, self.uses))
        return editor.rule(self.kind, self.name, uses or None, self.amount, self.parry if self.kind == SHIELD else None)
