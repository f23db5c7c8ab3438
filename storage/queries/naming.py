"""Names for what the journal's changes hold only by id: fighters, attacks, asks and games."""

from collections.abc import Sequence

from sqlalchemy import BigInteger, bindparam, select

from engine.checks.asks import Ask
from engine.combat.attack import Attack
from engine.entities import EntityKind
from engine.journal.actions import Kind
from engine.journal.edits import Delta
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
_DOCUMENTS = select(entities.c.id, entities.c.document).where(
    entities.c.id.in_(_IDS), entities.c.table_id == _TABLE_ID, entities.c.kind == bindparam("kind")
)


async def add_names(execute: Execute, table: Table, lines: Sequence[Line]) -> None:
    """Fill in these lines' names. A player reads no change to a fight, an attack or an ask, so learns none."""
    for line in _changes_to(EntityKind.TABLE, lines):
        line.names = Names(games=table.settings.games)
    if fights := _changes_to(EntityKind.ENCOUNTER, lines):
        ids = [fighter_id for line in fights if line.delta for fighter_id in fighter_ids_in(line.delta)]
        names = Names({row.id: row.name for row in await execute(_FIGHTERS, {"ids": ids, "table_id": table.id})})
        for line in fights:
            line.names = names
    for line, document in await _with_documents(execute, table, EntityKind.ATTACK, lines):
        line.name = Attack.model_validate_json(document).title_of_change(line.delta or Delta(), {})
    asked = [line for line in lines if line.kind is Kind.ASK]
    for line, document in await _with_documents(execute, table, EntityKind.ASK, asked):
        ask = Ask.model_validate_json(document)
        line.name, line.note = f"{line.name} {ask.check.skill}", ask.note


async def _with_documents(
    execute: Execute, table: Table, kind: EntityKind, lines: Sequence[Line]
) -> list[tuple[Line, str]]:
    """Return the changes to this kind of entity, each with the entity's stored document."""
    changes = [(line, line.entity.id) for line in _changes_to(kind, lines) if line.entity]
    if not changes:
        return []
    parameters = {"ids": [entity_id for _, entity_id in changes], "table_id": table.id, "kind": kind}
    documents = {row.id: row.document for row in await execute(_DOCUMENTS, parameters)}
    return [(line, documents[entity_id]) for line, entity_id in changes if entity_id in documents]


def _changes_to(kind: EntityKind, lines: Sequence[Line]) -> list[Line]:
    """Return the journal lines that edit an entity of this kind."""
    return [line for line in lines if line.entity and line.entity.kind is kind and line.delta and line.delta.edits]
