"""Checks on the crash benchmark's database, which must pass wherever the process was killed."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from sqlalchemy import select

from engine.combat.attack import Attack
from engine.combat.encounter import Encounter
from engine.entities import EntityKind
from engine.journal.actions import Kind
from storage.database import Database
from storage.schema import actions, characters, entities, lines

PARTY, BAND, GOLD = 5, 3, 100_000
_FOLLOWED = (("sheet", "wounds"), ("parts", "bag"), ("parts", "effects"))
# Rolls, events and direct changes. A check can also have one that follows by rule, such as an offer of XP.
_SHAPES = {Kind.CHECK: (1, 0, 0), Kind.DAMAGE: (0, 0, PARTY), Kind.GIFT: (0, 1, 2), Kind.EFFECT: (0, 0, PARTY)}

Rows = Sequence[Any]


async def broken(address: str, confirmed: set[int]) -> list[str]:
    """Return a description of everything that is wrong in the database."""
    database = Database(address)
    async with database.read() as connection:
        queries = (
            select(actions.c.id, actions.c.kind, *lines.c["table_id", "character_id", "roll", "event", "delta", "mode"])
            .outerjoin(lines)
            .order_by(lines.c.id),
            select(characters),
            select(entities).filter_by(kind=EntityKind.ATTACK),
            select(entities).filter_by(kind=EntityKind.ENCOUNTER),
        )
        journal, cast, struck, orders = [(await connection.execute(query)).all() for query in queries]
    await database.close()
    lost = confirmed - {line.id for line in journal}
    return [
        *([f"{len(lost)} confirmed actions were lost"] if lost else []),
        *_check_actions_are_whole(journal),
        *_check_sheets(journal, cast),
        *_check_gold(cast),
        *_check_blows(journal, struck),
        *_check_ticks(journal, orders),
    ]


def _check_actions_are_whole(journal: Rows) -> Iterator[str]:
    shapes = defaultdict[tuple[int, Kind], list[int]](lambda: [0, 0, 0])
    for line in journal:
        for place, held in enumerate((line.roll, line.event, line.delta and not line.mode)):
            shapes[line.id, line.kind][place] += bool(held)
    for (_, kind), shape in shapes.items():
        if not any(shape) or tuple(shape) != _SHAPES.get(kind, tuple(shape)):
            yield f"an action has only some of its lines: {kind} {shape}"


def _check_sheets(journal: Rows, cast: Rows) -> Iterator[str]:
    """Check that each change begins where the last one ended, and that the last ends at the sheet."""
    now = defaultdict[int, dict[tuple[str, ...], object]](lambda: {("sheet", "wounds"): 0})
    for line in (line for line in journal if line.delta):
        for edit in json.loads(line.delta).get("edits", ()):
            if (path := tuple(edit["path"]))[:2] in _FOLLOWED:
                if now[line.character_id].get(path) != edit.get("before"):
                    yield f"a change to {path} does not follow from the last"
                now[line.character_id][path] = edit.get("after")
    for row in cast:
        parts, told = json.loads(row.parts), now[row.id]
        stored = {
            ("sheet", "wounds"),
            *(("parts", of, name) for of in ("bag", "effects") for name in parts.get(of, ())),
        }
        numbers = {("sheet", "wounds"): json.loads(row.sheet)["wounds"], ("parts", "bag", "gold"): _gold(row) or None}
        is_named = stored == {path for path, value in told.items() if value is not None}
        if not is_named or any(told.get(path) != number for path, number in numbers.items()):
            yield "a sheet, a bag or an effect disagrees with the journal"


def _gold(row: Any) -> int:
    return int(json.loads(row.parts).get("bag", {}).get("gold", 0))


def _check_gold(cast: Rows) -> Iterator[str]:
    for table_id in {row.table_id for row in cast}:
        if sum(_gold(row) for row in cast if row.table_id == table_id) != PARTY * GOLD:
            yield "a gift made or lost gold"


def _check_blows(journal: Rows, struck: Rows) -> Iterator[str]:
    """Check that each group's blows were declared, settled and logged together."""
    told = Counter(line.id for line in journal if line.kind == Kind.EXCHANGE and line.event)
    attacks = [Attack.model_validate_json(row.document) for row in struck]
    settled = Counter(result.action_id for attack in attacks for result in attack.results.values())
    if told != settled or set(told.values()) - {BAND}:
        yield "a group's blows and the journal disagree"
    if any(attack.waiting for attack in attacks):
        yield "a blow was left unsettled"


def _check_ticks(journal: Rows, orders: Rows) -> Iterator[str]:
    """Check that each turn that has begun has hurt someone once, since every fighter is bleeding."""
    ticks = Counter(line.table_id for line in journal if line.kind == Kind.TURN and line.event)
    for row in orders:
        turn = Encounter.model_validate_json(row.document).turn
        begun = (turn.round - 1) * PARTY + len(turn.done) + 1 if turn.character_id else 0
        if ticks[row.table_id] != begun:
            yield f"an effect ticked {ticks[row.table_id]} times in {begun} turns"
