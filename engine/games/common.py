"""Pieces that more than one game uses."""

import tomllib
from collections.abc import Mapping, Sequence
from importlib.resources import files
from typing import Any, TypeVar

from engine import limits
from engine.errors import Refusal, Unclear
from engine.rules.fighting import UNARMED, Armed, Weapon
from engine.rules.game import Gear, weapon_items
from engine.rules.house import SKILL, SheetWithHouseRules, write_house
from engine.rules.screens import Topic
from engine.text.fields import Fields
from engine.text.names import Named
from engine.text.wording import listed, quoted

A = TypeVar("A", bound=Armed)
T = TypeVar("T")


def load(package: str, name: str) -> dict[str, Any]:
    return tomllib.loads(files(package).joinpath(name).read_text("utf-8"))


def load_topics(package: str) -> tuple[Topic, ...]:
    def parts(topic: dict[str, Any]) -> dict[str, list[str]]:
        return {
            "From the chapter on attributes and skills": topic.get("chapter", "").strip().splitlines(),
            "From the game’s other pages": topic.get("published", "").splitlines(),
            "Our rulings": topic.get("rulings", []),
        }

    return tuple(
        Topic.of(name, parts(each), each.get("aliases", ())) for name, each in load(package, "rules.toml").items()
    )


def no_such_difficulty(typed: str, game: str, names: Sequence[str], also: str = "") -> Unclear:
    message = f"{quoted(typed)} is not a difficulty in {game}. It has {also}{listed(names)}."
    return Unclear(message, {name: name for name in names})


def slug(name: str) -> str:
    return name.lower().replace(" ", "-")


def spread(points: int, weights: Mapping[str, int]) -> dict[str, int]:
    """All of the points, shared out in proportion. The odd ones go to the heaviest."""
    shares = {name: points * weight // sum(weights.values()) for name, weight in weights.items()}
    for name in sorted(weights, key=lambda name: -weights[name])[: points - sum(shares.values())]:
        shares[name] += 1
    return shares


def added(amounts: Mapping[str, int], more: Mapping[str, int]) -> dict[str, int]:
    return {name: amounts.get(name, 0) + more.get(name, 0) for name in {**amounts, **more}}


def without_zeros(amounts: Mapping[str, int]) -> dict[str, int]:
    return {name: amount for name, amount in amounts.items() if amount}


def renamed(values: Mapping[str, T], name: str, new: str | None) -> dict[str, T]:
    """With no new name, it is left out."""
    return {new if each == name and new else each: value for each, value in values.items() if new or each != name}


def read_attributes(fields: Fields, attributes: Sequence[Named], highest: int) -> dict[str, int]:
    section = fields.section("attributes", required=True)
    given = {attribute.name: section.number(name, 1, highest) for attribute, name in section.each(attributes)}
    for attribute in attributes:
        if attribute.name not in given:
            raise Refusal(f"{section.path(slug(attribute.name))} is missing.")
    return {attribute.name: given[attribute.name] for attribute in attributes}


def write_weapons(sheet: SheetWithHouseRules) -> dict[str, object]:
    kept = {"house-rules": write_house(sheet.kept)} if sheet.kept else {}
    return {"weapon": sheet.weapon, "made-weapons": [weapon.model_dump() for weapon in sheet.made_weapons], **kept}


def read_weapons(fields: Fields, sheet: A, gear: Gear[A]) -> A:
    for made in fields.sections("made-weapons", limits.MADE_WEAPONS):
        name, damage = made.text("name"), made.number("damage")
        skill = made.choice(
            "skill", [*gear.weapon_skills(sheet), *(Named(each.name) for each in sheet.rules.house.of(SKILL))]
        ).name
        made.finish()
        try:
            sheet = gear.invent(sheet, name, skill, damage)
        except Refusal as refusal:
            made.refuse("name", refusal)
    return sheet.but(weapon=fields.choice("weapon", weapon_items(gear, sheet), UNARMED).name)


def held(sheet: Armed, weapons: Sequence[Weapon]) -> Weapon:
    return next(weapon for weapon in weapons if weapon.name == sheet.weapon)
