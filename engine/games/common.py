"""Pieces that more than one game uses."""

import tomllib
from collections.abc import Mapping, Sequence
from importlib.resources import files
from typing import Any, TypeVar

from engine.errors import Unclear
from engine.rules.screens import Topic
from engine.text.wording import listed, quoted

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
