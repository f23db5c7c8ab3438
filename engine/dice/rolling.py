"""Rolling parsed notation, and showing how it fell."""

import operator
import re

from engine.dice.reading import Request
from engine.dice.rolls import Dice, Roll, Throw, pass_or_fail
from engine.dice.tree import Bracketed, Negated, Node, Pool
from engine.errors import Refusal

LARGEST_TOTAL = 10**15
_ARITHMETIC = {"+": operator.add, "−": operator.sub, "×": operator.mul, "/": operator.floordiv}
_COMPARISONS = {"<": operator.lt, "≤": operator.le, ">": operator.gt, "≥": operator.ge, "=": operator.eq}
_POOL = re.compile(r"\d+d\d+!?(?:[kd][hl]\d+)?")


def roll(request: Request, dice: Dice) -> list[Roll]:
    def once() -> Roll:
        throws: list[Throw] = []
        total = _evaluate(request.expression, dice, throws)
        if abs(total) > LARGEST_TOTAL:
            raise Refusal(f"A total can be at most {LARGEST_TOTAL:,}.")
        compared = request.comparison
        outcome = pass_or_fail(_COMPARISONS[compared[0]](total, compared[1])) if compared else None
        return Roll(what=request.notation, throws=tuple(throws), total=total, outcome=outcome)

    return [once() for _ in range(request.repeats)]


def _evaluate(node: Node, dice: Dice, throws: list[Throw]) -> int:
    if isinstance(node, int):
        return node
    if isinstance(node, Pool):
        throws.append(_throw(node, dice))
        return throws[-1].total
    if isinstance(node, Negated):
        return -_evaluate(node.inner, dice, throws)
    if isinstance(node, Bracketed):
        return _evaluate(node.inner, dice, throws)
    left, right = _evaluate(node.left, dice, throws), _evaluate(node.right, dice, throws)
    if node.operator == "/" and right == 0:
        raise Refusal("That divides by zero. Change the number after the /.")
    return int(_ARITHMETIC[node.operator](left, right))


def _throw(pool: Pool, dice: Dice) -> Throw:
    faces: list[int] = []
    chains: list[range] = []  # each die's places in `faces`: more than one if it rolled again
    for _ in range(pool.count):
        start = len(faces)
        faces.append(dice(pool.sides))
        while pool.explodes and faces[-1] == pool.sides:
            faces.append(dice(pool.sides))
        chains.append(range(start, len(faces)))
    chains.sort(key=lambda chain: sum(faces[place] for place in chain), reverse=pool.selector in ("kl", "dh"))
    dropping = pool.count - pool.selected if pool.selector.startswith("k") else pool.selected
    dropped = sorted(place for chain in chains[:dropping] for place in chain)
    return Throw(sides=pool.sides, faces=tuple(faces), dropped=tuple(dropped))


def working(rolled: Roll, most_faces: int) -> str:
    """The notation with each pool's faces after it, shortened to about `most_faces` in all."""
    throws = iter(rolled.throws)
    each = max(1, most_faces // len(rolled.throws))

    def with_faces(pool: re.Match[str]) -> str:
        thrown = next(throws)
        kept = [face for place, face in enumerate(thrown.faces) if place not in thrown.dropped]
        dropped = [thrown.faces[place] for place in thrown.dropped]
        return f"{pool[0]} ({_faces(kept, each)}{f'; dropped {_faces(dropped, each)}' if dropped else ''})"

    return _POOL.sub(with_faces, rolled.what)


def _faces(faces: list[int], most: int) -> str:
    more = f" and {len(faces) - most} more" if len(faces) > most else ""
    return ", ".join(map(str, faces[:most])) + more
