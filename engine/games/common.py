"""Small helpers that the built-in games share."""

import tomllib
from collections.abc import Mapping, Sequence
from importlib.resources import files
from typing import Any, TypeVar

from engine.errors import Unclear
from engine.rules.screens import Topic
from engine.text.wording import listed, quoted

T = TypeVar("T")


def load_toml(package: str, name: str) -> dict[str, Any]:
    """Parse a TOML file that ships in this package."""
    return tomllib.loads(files(package).joinpath(name).read_text("utf-8"))


def load_topics(package: str) -> tuple[Topic, ...]:
    """Return the pages of rules in a built-in game's rules.toml."""
    topics = []
    for name, topic in load_toml(package, "rules.toml").items():
        parts = {
            "From the chapter on attributes and skills": topic.get("chapter", "").strip().splitlines(),
            "From the game’s other pages": topic.get("published", "").splitlines(),
            "Our rulings": topic.get("rulings", []),
        }
        topics.append(Topic.of(name, parts, topic.get("aliases", ())))
    return tuple(topics)


def no_such_difficulty(typed: str, game: str, names: Sequence[str], also: str = "") -> Unclear:
    """Return the refusal for an unknown difficulty, which offers the game's own."""
    message = f"{quoted(typed)} is not a difficulty in {game}. It has {also}{listed(names)}."
    return Unclear(message, {name: name for name in names})


def split_by_weight(points: int, weights: Mapping[str, int]) -> dict[str, int]:
    """Share out all of the points in proportion to the weights. Any left over go to the heaviest."""
    shares = {name: points * weight // sum(weights.values()) for name, weight in weights.items()}
    for name in sorted(weights, key=lambda name: -weights[name])[: points - sum(shares.values())]:
        shares[name] += 1
    return shares


def add_amounts(amounts: Mapping[str, int], more: Mapping[str, int]) -> dict[str, int]:
    """Add two sets of amounts, name by name."""
    return {name: amounts.get(name, 0) + more.get(name, 0) for name in {**amounts, **more}}


def without_zeros(amounts: Mapping[str, int]) -> dict[str, int]:
    """Return the amounts that are not 0."""
    return {name: amount for name, amount in amounts.items() if amount}


def rename_key(values: Mapping[str, T], old: str, new: str | None) -> dict[str, T]:
    """Return the values with one key renamed in its place or, if `new` is None, removed."""
    if new is None:
        return {name: value for name, value in values.items() if name != old}
    return {new if name == old else name: value for name, value in values.items()}
