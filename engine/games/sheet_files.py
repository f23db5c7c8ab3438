"""The parts of a character file that the games share: attributes, weapons and house rules."""

from collections.abc import Callable, Iterable, Sequence
from typing import Annotated, Any, TypeVar

from pydantic import BeforeValidator, create_model

from engine import limits
from engine.dice.amounts import read_amount
from engine.rules.fighting import UNARMED, Armed
from engine.rules.game import Gear, weapon_items
from engine.rules.house import (
    DIFFICULTY,
    MOST,
    NO_HOUSE,
    SKILL,
    House,
    HouseRuleEditor,
    RuleEntry,
    SheetWithHouseRules,
    write_house,
)
from engine.text.file_errors import Mistakes
from engine.text.file_models import FileModel, Natural, Text, at_most, choose, parsed_by, validate
from engine.text.names import Named

H = TypeVar("H", bound=SheetWithHouseRules)

_MOST_KEPT_RULES = 2 * sum(MOST.values()) + limits.BAG_ITEMS


class WeaponEntry(FileModel):
    """A made-up weapon in a character file."""

    name: Text
    skill: Text
    damage: Natural
    dice: Text = ""


class ArmedSheetFile(FileModel):
    """The fields of any sheet that holds weapons."""

    weapon: Text = ""
    made_weapons: Annotated[list[WeaponEntry], at_most(limits.MADE_WEAPONS)] = []


class BuiltInSheetFile(ArmedSheetFile):
    """The fields that both built-in games' sheets have."""

    weapon: Text = UNARMED
    house_rules: Annotated[list[RuleEntry], at_most(_MOST_KEPT_RULES)] = []


def slug(name: str) -> str:
    """Return a name as a file's keys spell it, such as `touchy-stuff`."""
    return name.lower().replace(" ", "-")


def number_for_each(names: Iterable[str], number_type: object, default: object = ...) -> BeforeValidator:
    """Make the validator for an object with a number for each of these names. With no default, all are required."""
    fields: dict[str, Any] = dict.fromkeys(names, (number_type, default))
    model = create_model("Numbers", __base__=FileModel, __cls_kwargs__={"alias_generator": slug}, **fields)
    return parsed_by(lambda value: dict(validate(model, value)))


def write_weapons(sheet: Armed) -> dict[str, object]:
    """Return a character file's fields for the weapon in hand and the made-up weapons."""
    return {"weapon": sheet.weapon, "made-weapons": [weapon.model_dump() for weapon in sheet.made_weapons]}


def write_kept_rules(sheet: SheetWithHouseRules) -> dict[str, object]:
    """Return a character file's field for the house rules that the sheet relies on, if there are any."""
    return {"house-rules": write_house(sheet.kept)} if sheet.kept else {}


def with_weapons(sheet: H, file: BuiltInSheetFile, gear: Gear[H], mistakes: Mistakes) -> H:
    """Return the sheet with the file's made-up weapons, and its weapon in hand."""
    house_skills = [Named(rule.name) for rule in sheet.rules.house.of(SKILL)]
    skills = [*gear.weapon_skills(sheet), *house_skills]
    for position, entry in enumerate(file.made_weapons, 1):
        with mistakes.at("made-weapons", position):
            damage = read_amount(entry.dice) if entry.dice else entry.damage
            sheet = gear.add_made_up_weapon(sheet, entry.name, choose(entry.skill, skills).name, damage)
    with mistakes.at("weapon"):
        return sheet.but(weapon=choose(file.weapon, weapon_items(gear, sheet)).name)
    return sheet


def with_kept_rules(blank: H, entries: Sequence[RuleEntry], editor_for: Callable[[Any], HouseRuleEditor]) -> H:
    """Return a blank sheet with the house rules that a character file brings, which may be another table's."""
    kept = NO_HOUSE
    with Mistakes() as mistakes:
        for position, entry in enumerate(entries, 1):
            skills_so_far = House(rules=tuple(kept.of(SKILL)))
            with mistakes.at("house-rules", position):
                rule = entry.to_rule(editor_for(blank.rules.under(skills_so_far)))
                if not rule.is_change and rule.kind != DIFFICULTY:
                    kept = House(rules=(*kept.without(rule).rules, rule))
    return blank.but(kept=kept).with_house_rules()
