"""How a roll fell, and how it was read, in words. The stored faces are played through the roller again."""

from collections.abc import Callable, Iterator
from dataclasses import fields, is_dataclass, replace
from functools import partial
from typing import Any

from engine.dice.meaning import SizedPool
from engine.dice.reading import read_back
from engine.dice.rolling import RolledDie, Roller
from engine.dice.rolls import Roll
from engine.dice.tree import (
    Count,
    Die,
    Faces,
    Name,
    Node,
    Operation,
    Pool,
    SuccessCount,
    children,
    is_comparison,
    replace_parameters,
    walk,
)
from engine.errors import Refusal
from engine.text.wording import number

_FATE = {-1: "−", 0: "▢", 1: "+"}
_MARKS = {2: "✓✓", 1: "✓", -1: "✗"}
_BURSTS = {"!": "adds another die", "!o": "adds another die, once", "!!": "rolls again and adds to that die"}
_FORMULA_CONDITIONS = {
    "<": "under {}", "≤": "{} or less", ">": "over {}", "≥": "{} or more", "=": "{}", "≠": "all but {}",
}  # fmt: skip


def working(roll: Roll, most_faces: int) -> str:
    """The notation with each pool's dice after it, shortened to about `most_faces` in all."""
    faces = [face for each in reversed(roll.throws) for face in reversed(each.faces)]
    roller = Roller(lambda _: faces.pop(), roll.terms)
    try:
        roller.value(expression := read_back(roll))
    except (Refusal, LookupError):  # it is veiled, and has neither its dice nor its numbers
        return roll.what

    def valued(node: Any) -> str | None:
        return f"{node} ({number(roll.terms[node.name])})" if isinstance(node, Name) else None

    return str(with_dice(expression, roller, max(1, most_faces // max(1, len(roller.pools))), valued))


def with_dice(node: Any, roller: Roller, most: int, instead: Callable[[Any], str | None]) -> Any:
    """The tree with its pools swapped for text that shows how they fell, and other parts for what `instead` gives."""
    if (text := instead(node)) is not None:
        return text
    shown = partial(with_dice, roller=roller, most=most, instead=instead)
    if isinstance(node, Pool | SuccessCount):
        pool = node.pool if isinstance(node, SuccessCount) else node
        sized = replace(pool, count=shown(pool.count), sides=shown(pool.sides)) if children(pool) else pool
        sized = replace_parameters(sized, shown)
        text = str(replace(replace_parameters(node, shown), pool=sized) if isinstance(node, SuccessCount) else sized)
        return f"{text} ({faces_of(*roller.pools[id(pool)], most)})" if id(pool) in roller.pools else text
    if isinstance(node, tuple):
        return tuple(map(shown, node))
    if is_dataclass(node) and not isinstance(node, type):
        return replace(node, **{each.name: shown(getattr(node, each.name)) for each in fields(node)})
    return node


def faces_of(sized: SizedPool, dice: list[RolledDie], most: int) -> str:
    def listed(those: list[RolledDie]) -> str:
        more = f" and {len(those) - most} more" if len(those) > most else ""
        return (" " if sized.sides is Die.FATE else ", ").join(_die(sized, each) for each in those[:most]) + more

    if sized.pool.sort:
        dice = sorted(dice, key=lambda die: die.value, reverse=sized.pool.sort == "sd")
    dropped = [each for each in dice if not each.kept]
    kept = listed([each for each in dice if each.kept]) or "none"
    return f"{kept}; dropped {listed(dropped)}" if dropped else kept


def _die(sized: SizedPool, die: RolledDie) -> str:
    if die.runs == [[die.value]] and not die.score and sized.sides is not Die.FATE and not sized.pool.burst:
        return str(die.value)

    def face(value: int) -> str:
        return _FATE[value] if sized.sides is Die.FATE else str(value)

    def run(faces: list[int]) -> str:
        shown = "→".join(map(face, faces)) if len(faces) < 6 else f"{face(faces[0])}→⋯→{face(faces[-1])}"
        return shown + ("!" if die.can_burst and sized.bursts(faces[-1]) else "")

    text = (
        "+".join(map(run, die.runs))
        if len(die.runs) < 6
        else f"{run(die.runs[0])}+⋯={sum(each[-1] for each in die.runs)}"
    )
    text += f" as {die.value}" if die.value != sum(each[-1] for each in die.runs) else ""
    return text + _MARKS.get(die.score or 0, "")


def in_words(roll: Roll) -> str:
    try:
        return phrases_for(read_back(roll))
    except Refusal:
        return ""


def phrases_for(expression: Node) -> str:
    """Whatever was read that is more than adding up dice."""
    phrases = [phrase for node in walk(expression) for phrase in _phrases(node)]
    if isinstance(expression, Operation) and is_comparison(expression):
        phrases.append("compare the total")
    return ", ".join(dict.fromkeys(phrases))


def _phrases(node: Node) -> Iterator[str]:
    if isinstance(node, SuccessCount):
        miss = f", less each {_which(node.miss, node.pool)}" if node.miss else ""
        yield f"count {_which(node.hit, node.pool)}{miss}"
        if node.double:
            yield f"{_which(node.double, node.pool)} counts twice"
    elif isinstance(node, Count):
        yield f"count the dice that are {node.symbol} {node.value}"
    elif isinstance(node, Pool):
        if isinstance(node.sides, Die):
            yield "Fate dice" if node.sides is Die.FATE else "two six-sided dice as tens and units"
        if node.reroll:
            yield f"reroll {_which(node.reroll, node)} {'until it is not' if node.keeps_rerolling else 'once'}"
        if node.burst:
            on = _which(node.bursts_on, node) if node.bursts_on else "the top face"
            yield f"{on} {_BURSTS[node.burst]}"
        yield from (
            f"each die is at {word} {n}"
            for word, n in (("least", node.minimum), ("most", node.maximum))
            if n is not None
        )
        if node.selector:
            verb = "keep" if node.selector[0] == "k" else "drop"
            end = "highest" if node.selector[1] == "h" else "lowest"
            yield f"{verb} the {end}" + (f" {node.selected}" if node.selected != 1 else "")


def _which(faces: Faces, pool: Pool) -> str:
    if not isinstance(faces.value, int):
        return _FORMULA_CONDITIONS[faces.symbol].format(faces.value.inner)
    edge = faces.value + {"<": -1, ">": 1}.get(faces.symbol, 0)
    if faces.symbol in "<≤":
        return (
            f"{number(edge)} or less" if edge < 1 or isinstance(pool.sides, Die) else "1" if edge == 1 else f"1–{edge}"
        )
    return {"=": "{}", "≠": "all but {}"}.get(faces.symbol, "{} or more").format(number(edge))
