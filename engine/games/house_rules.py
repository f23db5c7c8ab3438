"""What both built-in games do with house rules."""

from collections.abc import Sequence

from engine import limits
from engine.dice.reading import starts_with_dice
from engine.errors import Refusal
from engine.rules.fighting import Weapon
from engine.rules.house import (
    WEAPON,
    House,
    HouseRuleEditor,
    Rule,
)
from engine.rules.screens import Topic
from engine.text.names import Named, exact, pick
from engine.text.parsing import read_name


def house_weapons(book: Sequence[Weapon], house: House) -> list[Weapon]:
    ruled = {each.name: Weapon(name=each.name, skill=each.uses[0], damage=each.amount) for each in house.of(WEAPON)}
    return list(({each.name: each for each in book} | ruled).values())


def house_topic(house_rule_editor: HouseRuleEditor, house: House) -> tuple[Topic, ...]:
    lines = [f"{each.name}: {house_rule_editor.in_words(each)}" for each in house.rules]
    return (Topic.of("House rules", {"At this table": lines}, ("house",)),) if house else ()


def rule_name(typed: str, same_kind: Sequence[Named], others: Sequence[Named]) -> str:
    """That of the one which it changes, or else a new one."""
    name = read_name(typed, "Its name", limits.SKILL_NAME_LENGTH)
    if found := exact(name, same_kind):
        return found.name
    if clash := exact(name, others):
        raise Refusal(f"{clash.name} means something else in this game. Pick another name.")
    if starts_with_dice(name) or not any(each.isalpha() for each in name):
        raise Refusal(f"{name} would be read as dice or a number. Pick another name.")
    return name


def weapon_rule(
    name: str, skill: str | None, damage: int | None, weapons: Sequence[Weapon], skills: Sequence[Named]
) -> Rule:
    was = next((each for each in weapons if each.name == name), None)
    if was is None and (skill is None or damage is None):
        raise Refusal(f"{name} is a new weapon, so it needs both a skill and a damage.")
    was = was or Weapon(name=name, skill="", damage=0)
    chosen = pick(skill, list(dict.fromkeys(skills)), "weapon skill", option="skill").name if skill else was.skill
    return Rule(kind=WEAPON, name=name, uses=(chosen,), amount=was.damage if damage is None else damage)
