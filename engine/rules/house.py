"""What a table adds to a built-in game, or changes in it."""

from collections.abc import Collection, Iterator, Sequence
from typing import Annotated, Protocol, Self

from pydantic import Field

from engine.errors import Refusal
from engine.frozen import FrozenModel
from engine.rules.fighting import Armed
from engine.rules.sheets import Sheet
from engine.text.file_models import FileModel, Natural, Text, at_most, between, choose, text_parsed_by
from engine.text.names import Named, key

SKILL, WEAPON, ARMOUR, SHIELD, DIFFICULTY = "skill", "weapon", "armour", "shield", "difficulty"
MOST = {SKILL: 20, WEAPON: 50, ARMOUR: 30, SHIELD: 10, DIFFICULTY: 12}


class Rule(FrozenModel):
    kind: str
    name: str
    uses: tuple[str, ...] = ()  # a skill's attributes, a weapon's skill, or the size of armour
    amount: int = 0  # damage, HP, or a difficulty's number
    parry: int = 0
    is_change: bool = False  # to one in the book

    def is_called(self, kind: str, name: str) -> bool:
        return self.kind == kind and key(self.name) == key(name)


class House(FrozenModel):
    rules: tuple[Rule, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.rules)

    def of(self, kind: str) -> Iterator[Rule]:
        return (each for each in self.rules if each.kind == kind)

    def with_rule(self, rule: Rule) -> "House":
        others = self.without(rule)
        if len(list(others.of(rule.kind))) >= MOST[rule.kind]:
            raise Refusal(f"A table has room for {MOST[rule.kind]} house rules of that kind. Remove one first.")
        return House(rules=tuple(sorted((*others.rules, rule), key=lambda each: list(MOST).index(each.kind))))

    def without(self, rule: Rule) -> "House":
        return House(rules=tuple(each for each in self.rules if not each.is_called(rule.kind, rule.name)))

    def for_sheet(self, kept: "House", names: Collection[str]) -> "House":
        """With what a sheet has kept, and spelt as that sheet spells things."""
        spellings = {key(name): name for name in names}
        lacking = (each for each in kept.rules if not any(rule.is_called(each.kind, each.name) for rule in self.rules))

        def respelt(rule: Rule) -> Rule:
            name, *uses = (spellings.get(key(each), each) for each in (rule.name, *rule.uses))
            return rule.but(
                name=rule.name if rule.is_change else name, uses=tuple(uses) if rule.kind == WEAPON else rule.uses
            )

        return House(rules=tuple(map(respelt, (*self.rules, *lacking))))


NO_HOUSE = House()


class HouseRuleEditor(Protocol):
    """A game that takes house rules."""

    def options(self, kind: str) -> Sequence[Named]:
        """What a rule of this kind can use."""

    def listed(self, kind: str) -> Sequence[Named]:
        """What there is of this kind, in the book or by a house rule."""

    def rule(self, kind: str, name: str, uses: str | None, amount: int | None, parry: int | None = None) -> Rule:
        """As it was typed. What is left out of a change stays as it is."""

    def in_words(self, rule: Rule) -> str: ...


class SheetWithHouseRules(Armed):
    """It keeps a copy of each house rule that it relies on, so it is whole at any table, and once the rule is gone."""

    kept: House = Field(default=NO_HOUSE, exclude_if=lambda kept: not kept)

    def names(self) -> set[str]:
        """All that it names which could be a house rule's."""
        return {self.weapon, *(each.skill for each in self.made_weapons)}

    def filled_from(self, document: str) -> Self:
        return super().filled_from(document).with_house_rules()

    def with_house_rules(self) -> Self:
        house = self.rules.house
        return (
            self.but(rules=self.rules.under(house.for_sheet(self.kept, self.names()))) if house or self.kept else self
        )

    def given(self, items: Collection[str], giver: Sheet) -> Self:
        names = set(map(key, items))
        theirs = giver.kept.rules if isinstance(giver, SheetWithHouseRules) and type(giver) is type(self) else ()
        names |= {key(skill) for each in theirs if key(each.name) in names for skill in each.uses}
        new = House(rules=tuple(each for each in theirs if key(each.name) in names))
        return self.but(kept=self.kept.for_sheet(new, ())).with_house_rules() if new else self

    def portable(self, carried: Collection[str]) -> Self:
        if not (house := self.rules.house):
            return self
        # Gear that they once had stays too, so that losing it can be undone.
        earlier = [each.name for each in self.kept.rules if each.kind != SKILL][-sum(MOST.values()) :]
        names = set(map(key, (*self.names(), *carried, *earlier)))
        names |= {key(skill) for each in house.of(WEAPON) if key(each.name) in names for skill in each.uses}
        wanted = (each for each in house.rules if key(each.name) in names and each.kind != DIFFICULTY)
        return self.but(kept=House(rules=tuple(each for each in wanted if not each.is_change)))


def write_house(house: House) -> list[dict[str, object]]:
    rules = sorted(house.rules, key=lambda each: each.kind != SKILL)  # a weapon may use one
    return [
        each.model_dump(mode="json", exclude_defaults=True, exclude={"is_change"}) | {"amount": each.amount}
        for each in rules
    ]


def _read_kind(typed: str) -> str:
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
