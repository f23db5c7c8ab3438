"""Describing a roll for its card: how each die fell, and how its notation was read."""

from collections.abc import Iterator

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
    Write,
    is_comparison,
    walk,
)
from engine.errors import Refusal
from engine.text.wording import number

_FATE_SYMBOLS = {-1: "−", 0: "▢", 1: "+"}
_SCORE_MARKS: dict[int | None, str] = {2: "✓✓", 1: "✓", -1: "✗"}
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

    faces_per_pool = max(1, most_faces // max(1, len(roller.pools)))

    def write(part: Node | Die) -> str:
        if isinstance(part, Name):
            return f"{part} ({number(roll.terms[part.name])})"
        return with_dice(part, roller, faces_per_pool, write)

    return write(expression)


def with_dice(node: Node | Die, roller: Roller, max_faces: int, write: Write) -> str:
    """Return a node as text and, if it is a pool, with how its dice fell.

    Args:
        node: The node.
        roller: The roller that rolled it.
        max_faces: The most dice to show.
        write: Gives the text of each part inside the node, and usually calls this function in turn.
    """
    if isinstance(node, (int, Die)):
        return str(node)
    # A pool is missing here if it is in the branch of an `if` that was not taken.
    rolled = roller.pools.get(id(node.pool if isinstance(node, SuccessCount) else node))
    return f"{node.notation(write)} ({faces_of(*rolled, max_faces)})" if rolled else node.notation(write)


def faces_of(sized: SizedPool, dice: list[RolledDie], max_faces: int) -> str:
    """Return a pool's dice as text, such as `6, 4, 3; dropped 1`."""
    if sized.pool.sort:
        dice = sorted(dice, key=lambda die: die.value, reverse=sized.pool.sort == "sd")
    kept, dropped = dice, []
    if sized.pool.selector:
        kept, dropped = [die for die in dice if die.kept], [die for die in dice if not die.kept]
    text = _format_dice(sized, kept, max_faces) if kept else "none"
    return f"{text}; dropped {_format_dice(sized, dropped, max_faces)}" if dropped else text


def _format_dice(sized: SizedPool, dice: list[RolledDie], max_faces: int) -> str:
    """Return up to `max_faces` rolled dice as text, with a count of any that are left out."""
    if sized.sides is Die.FATE:
        text = " ".join([_format_die(sized, die) for die in dice[:max_faces]])
    elif sized.pool.is_simple:
        text = ", ".join([f"{die.value}{_SCORE_MARKS.get(die.score, '')}" for die in dice[:max_faces]])
    else:
        text = ", ".join([_format_die(sized, die) for die in dice[:max_faces]])
    if len(dice) > max_faces:
        text += f" and {len(dice) - max_faces} more"
    return text


def _format_die(sized: SizedPool, die: RolledDie) -> str:
    """Return one die as text, with marks for its rerolls, bursts, limits and score."""
    mark = _SCORE_MARKS.get(die.score, "")
    if die.throws == [[die.value]]:
        return _format_face(sized, die.value, die.can_burst) + mark
    total = sum(faces[-1] for faces in die.throws)
    if len(die.throws) <= _MAX_THROWS_SHOWN:
        text = "+".join(_format_throw(sized, faces, die.can_burst) for faces in die.throws)
    else:
        text = f"{_format_throw(sized, die.throws[0], die.can_burst)}+⋯={total}"
    if die.value != total:
        text += f" as {die.value}"
    return text + mark


def _format_throw(sized: SizedPool, faces: list[int], can_burst: bool) -> str:
    """Return a throw and its rerolls as text, such as `1→6!`."""
    rerolled = [_format_face(sized, face, can_burst=False) for face in faces[:-1]]
    if len(faces) > _MAX_THROWS_SHOWN:
        rerolled = [rerolled[0], "⋯"]
    return "→".join((*rerolled, _format_face(sized, faces[-1], can_burst)))


def _format_face(sized: SizedPool, face: int, can_burst: bool) -> str:
    """Return one face as text, with a ! if it made the die burst."""
    symbol = _FATE_SYMBOLS[face] if sized.sides is Die.FATE else str(face)
    return f"{symbol}!" if can_burst and sized.bursts(face) else symbol


def in_words(roll: Roll) -> str:
    """Return in English what a recorded roll's notation does besides arithmetic, or "" if it is too redacted."""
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
    """Yield English phrases for what one node of a dice expression does besides arithmetic."""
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
    """Yield an English phrase for a pool's special dice, and for each reroll, burst, limit, keep or drop."""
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
