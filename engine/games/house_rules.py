"""The handling of house rules that both built-in games share."""

from collections.abc import Sequence

from engine import limits
from engine.dice.reading import starts_with_dice
from engine.errors import Refusal
from engine.rules.fighting import Weapon, find_weapon_skill
from engine.rules.house import (
    WEAPON,
    House,
    HouseRuleEditor,
    Rule,
)
from engine.rules.screens import Topic
from engine.text.names import Named, exact
from engine.text.parsing import read_name


def house_weapons(book: Sequence[Weapon], house: House) -> list[Weapon]:
    """Return the book's weapons, with those that house rules add or change."""
    weapons = {weapon.name: weapon for weapon in book}
    for rule in house.of(WEAPON):
        weapons[rule.name] = Weapon(name=rule.name, skill=rule.uses[0], damage=rule.amount)
    return list(weapons.values())


def house_topic(house_rule_editor: HouseRuleEditor, house: House) -> tuple[Topic, ...]:
    """Return the page that lists a table's house rules, if it has any."""
    lines = [f"{rule.name}: {house_rule_editor.in_words(rule)}" for rule in house.rules]
    return (Topic.of("House rules", {"At this table": lines}, ("house",)),) if house else ()


def rule_name(typed: str, same_kind: Sequence[Named], others: Sequence[Named]) -> str:
    """Return a house rule's name: that of the thing that it changes, or else a new name that is free to use."""
    name = read_name(typed, "Its name", limits.SKILL_NAME_LENGTH)
    if found := exact(name, same_kind):
        return found.name
    if clash := exact(name, others):
        raise Refusal(f"{clash.name} means something else in this game. Pick another name.")
    if starts_with_dice(name) or not any(character.isalpha() for character in name):
        raise Refusal(f"{name} would be read as dice or a number. Pick another name.")
    return name


def weapon_rule(
    name: str,
    skill: str | None,
    damage: int | None,
    weapons: Sequence[Weapon],
    skills: Sequence[Named],
    traits: Sequence[Named],
) -> Rule:
    """Make the rule that adds or changes a weapon. Whatever a change leaves out stays as it is."""
    current = next((weapon for weapon in weapons if weapon.name == name), None)
    if current is None and (skill is None or damage is None):
        raise Refusal(f"{name} is a new weapon, so it needs both a skill and a damage.")
    current = current or Weapon(name=name, skill="", damage=0)
    chosen = find_weapon_skill(skill, list(dict.fromkeys(skills)), traits) if skill else current.skill
    return Rule(kind=WEAPON, name=name, uses=(chosen,), amount=current.damage if damage is None else damage)
