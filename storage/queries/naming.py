"""Names for what the journal's changes hold only by id: fighters, attacks and games."""

from collections.abc import Sequence

from sqlalchemy import BigInteger, bindparam, select

from engine.combat.attack import Attack
from engine.entities import EntityKind
from engine.journal.entity_text import Names, fighter_ids_in
from engine.journal.lines import Line
from engine.tables import Table
from storage.queries.base import Execute
from storage.queries.staging import is_kept
from storage.schema import characters, entities

_IDS = bindparam("ids", type_=BigInteger, expanding=True)
_TABLE_ID = bindparam("table_id", type_=BigInteger)
_FIGHTERS = select(characters.c.id, characters.c.name).where(
    characters.c.id.in_(_IDS), characters.c.table_id == _TABLE_ID, is_kept(characters)
)
_ATTACKS = select(entities.c.id, entities.c.document).where(
    entities.c.id.in_(_IDS), entities.c.table_id == _TABLE_ID, entities.c.kind == EntityKind.ATTACK
)


async def add_names(execute: Execute, table: Table, lines: Sequence[Line]) -> None:
    """Fill in these lines' names. A player reads no change to a fight or an attack, so gets no name from one."""
    for line in _changes_to(EntityKind.TABLE, lines):
        line.names = Names(games=table.settings.games)
    if fights := _changes_to(EntityKind.ENCOUNTER, lines):
        ids = [fighter_id for line in fights if line.delta for fighter_id in fighter_ids_in(line.delta)]
        names = Names({row.id: row.name for row in await execute(_FIGHTERS, {"ids": ids, "table_id": table.id})})
        for line in fights:
            line.names = names
    if attacks := _changes_to(EntityKind.ATTACK, lines):
        ids = [line.entity.id for line in attacks if line.entity]
        rows = await execute(_ATTACKS, {"ids": ids, "table_id": table.id})
        titles = {row.id: Attack.model_validate_json(row.document).title for row in rows}
        for line in attacks:
            line.name = titles.get(line.entity and line.entity.id, line.name)


def _changes_to(kind: EntityKind, lines: Sequence[Line]) -> list[Line]:
    return [line for line in lines if line.entity and line.entity.kind is kind and line.delta and line.delta.edits]
