"""Describing a roll for its card: how each die fell, and how its notation was read."""

from collections.abc import Callable, Iterator
from dataclasses import fields, is_dataclass, replace
from functools import partial
from typing import Any

from engine.dice.operations import SizedPool
from engine.dice.reading import read_back
from engine.dice.rolling import RolledDie, Roller
from engine.dice.rolls import Roll
from engine.dice.tree import (
    Count,
    Die,
    Faces,
    Name,
    Node,
    Pool,
    SuccessCount,
    children,
    is_comparison,
    replace_parameters,
    walk,
)
from engine.errors import Refusal
from engine.text.wording import number

_FATE_SYMBOLS = {-1: "−", 0: "▢", 1: "+"}
_SCORE_MARKS = {2: "✓✓", 1: "✓", -1: "✗"}
_MAX_THROWS_SHOWN = 5  # for one die
_BURST_PHRASES = {"!": "adds another die", "!o": "adds another die, once", "!!": "rolls again and adds to that die"}
_SELECTOR_PHRASES = {
    "kh": "keep the highest",
    "kl": "keep the lowest",
    "dh": "drop the highest",
    "dl": "drop the lowest",
}
_COMPARISON_PHRASES = {
    "<": "under {}", "≤": "{} or less", ">": "over {}", "≥": "{} or more", "=": "{}", "≠": "all but {}",
}  # fmt: skip


def describe_roll(roll: Roll, most_faces: int) -> str:
    """Return a roll's notation with each pool's dice after it, such as `2d6 (3, 4) + 1`.

    The recorded faces are played through the roller again. At most about `most_faces` of them are shown.
    """
    faces_last_first = [face for throw in reversed(roll.throws) for face in reversed(throw.faces)]
    roller = Roller(lambda _: faces_last_first.pop(), roll.terms)
    try:
        expression = read_back(roll)
        roller.value(expression)
    except (Refusal, LookupError):  # a redacted roll has neither its dice nor its numbers
        return roll.what

    def name_with_value(node: Any) -> str | None:
        return f"{node} ({number(roll.terms[node.name])})" if isinstance(node, Name) else None

    faces_per_pool = max(1, most_faces // max(1, len(roller.pools)))
    return str(with_dice(expression, roller, faces_per_pool, name_with_value))


def with_dice(node: Any, roller: Roller, max_faces: int, override: Callable[[Any], str | None]) -> Any:
    """Return a copy of a tree, only for printing, in which each pool is replaced by text that shows how it fell.

    Args:
        node: The tree, or any field of one of its nodes.
        roller: The roller that rolled it.
        max_faces: The most dice to show for one pool.
        override: Gives the text to show for a node, or None to show it in the usual way.
    """
    if (text := override(node)) is not None:
        return text
    convert = partial(with_dice, roller=roller, max_faces=max_faces, override=override)
    if isinstance(node, Pool | SuccessCount):
        pool = node.pool if isinstance(node, SuccessCount) else node
        shown: Any = pool
        if children(pool):
            shown = replace(replace_parameters(pool, convert), count=convert(pool.count), sides=convert(pool.sides))
        if isinstance(node, SuccessCount):
            shown = replace(replace_parameters(node, convert), pool=shown)
        if id(pool) not in roller.pools:  # it is in the branch of an `if` that was not taken
            return str(shown)
        return f"{shown} ({faces_of(*roller.pools[id(pool)], max_faces)})"
    if isinstance(node, tuple):
        return tuple(map(convert, node))
    if is_dataclass(node) and not isinstance(node, type):
        return replace(node, **{field.name: convert(getattr(node, field.name)) for field in fields(node)})
    return node


def faces_of(sized: SizedPool, dice: list[RolledDie], max_faces: int) -> str:
    """Return a pool's dice as text, such as `6, 4, 3; dropped 1`."""
    if sized.pool.sort:
        dice = sorted(dice, key=lambda die: die.value, reverse=sized.pool.sort == "sd")
    kept = _format_dice(sized, [die for die in dice if die.kept], max_faces) or "none"
    dropped = _format_dice(sized, [die for die in dice if not die.kept], max_faces)
    return f"{kept}; dropped {dropped}" if dropped else kept


def _format_dice(sized: SizedPool, dice: list[RolledDie], max_faces: int) -> str:
    separator = " " if sized.sides is Die.FATE else ", "
    text = separator.join(_format_die(sized, die) for die in dice[:max_faces])
    if len(dice) > max_faces:
        text += f" and {len(dice) - max_faces} more"
    return text


def _format_die(sized: SizedPool, die: RolledDie) -> str:
    """Return one die as text, with marks for its rerolls, bursts, limits and score."""
    is_plain = die.throws == [[die.value]] and not die.score and sized.sides is not Die.FATE and not sized.pool.burst
    if is_plain:
        return str(die.value)
    total = sum(faces[-1] for faces in die.throws)
    if len(die.throws) <= _MAX_THROWS_SHOWN:
        text = "+".join(_format_throw(sized, faces, die.can_burst) for faces in die.throws)
    else:
        text = f"{_format_throw(sized, die.throws[0], die.can_burst)}+⋯={total}"
    if die.value != total:
        text += f" as {die.value}"
    return text + _SCORE_MARKS.get(die.score or 0, "")


def _format_throw(sized: SizedPool, faces: list[int], can_burst: bool) -> str:
    """Return a throw and its rerolls as text, such as `1→6!`."""
    symbols = [_FATE_SYMBOLS[face] if sized.sides is Die.FATE else str(face) for face in faces]
    if len(symbols) > _MAX_THROWS_SHOWN:
        symbols = [symbols[0], "⋯", symbols[-1]]
    mark = "!" if can_burst and sized.bursts(faces[-1]) else ""
    return "→".join(symbols) + mark


def in_words(roll: Roll) -> str:
    """Return `phrases_for` a recorded roll, or nothing if it is too redacted to parse."""
    try:
        return phrases_for(read_back(roll))
    except Refusal:
        return ""


def phrases_for(expression: Node) -> str:
    """Return in English whatever an expression does besides arithmetic, such as "keep the highest 3"."""
    phrases = [phrase for node in walk(expression) for phrase in _phrases(node)]
    if is_comparison(expression):
        phrases.append("compare the total")
    return ", ".join(dict.fromkeys(phrases))


def _phrases(node: Node) -> Iterator[str]:
    if isinstance(node, SuccessCount):
        misses = f", less each {_describe_faces(node.miss, node.pool)}" if node.miss else ""
        yield f"count {_describe_faces(node.hit, node.pool)}{misses}"
        if node.double:
            yield f"{_describe_faces(node.double, node.pool)} counts twice"
    elif isinstance(node, Count):
        yield f"count the dice that are {node.symbol} {node.value}"
    elif isinstance(node, Pool):
        yield from _pool_phrases(node)


def _pool_phrases(pool: Pool) -> Iterator[str]:
    if isinstance(pool.sides, Die):
        yield "Fate dice" if pool.sides is Die.FATE else "two six-sided dice as tens and units"
    if pool.reroll:
        how_often = "until it is not" if pool.keeps_rerolling else "once"
        yield f"reroll {_describe_faces(pool.reroll, pool)} {how_often}"
    if pool.burst:
        faces = _describe_faces(pool.bursts_on, pool) if pool.bursts_on else "the top face"
        yield f"{faces} {_BURST_PHRASES[pool.burst]}"
    if pool.minimum is not None:
        yield f"each die is at least {pool.minimum}"
    if pool.maximum is not None:
        yield f"each die is at most {pool.maximum}"
    if pool.selector:
        phrase = _SELECTOR_PHRASES[pool.selector]
        yield phrase if pool.selected == 1 else f"{phrase} {pool.selected}"


def _describe_faces(faces: Faces, pool: Pool) -> str:
    """Return a comparison in English, such as "5 or more" for >4, or "1–2" for <3."""
    if not isinstance(faces.value, int):
        return _COMPARISON_PHRASES[faces.symbol].format(faces.value.inner)
    if faces.symbol == ">":
        return f"{number(faces.value + 1)} or more"
    if faces.symbol not in ("<", "≤"):
        return _COMPARISON_PHRASES[faces.symbol].format(number(faces.value))
    highest = faces.value - 1 if faces.symbol == "<" else faces.value
    if highest < 1 or isinstance(pool.sides, Die):
        return f"{number(highest)} or less"
    return "1" if highest == 1 else f"1–{highest}"
