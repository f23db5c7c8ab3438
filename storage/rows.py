"""Converting between rows and engine values."""

import json
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from engine.characters.character import Character, Origin, Status
from engine.characters.parts import Parts
from engine.entities import Entity
from engine.entity_types import ENTITY_TYPES
from engine.tables import Table, TableSettings

UNREAD: Any = None
"""In place of an outline's sheet and parts, so that using or saving one fails."""

_WITHOUT_READING = {None: UNREAD, "{}": Parts()}


@lru_cache(maxsize=256)
def settings_from(document: str) -> TableSettings:
    """Parse a gaming table's stored settings from JSON, using a cache. Its game files are not loaded."""
    return TableSettings.model_validate_json(document)


def table_from(row: Any) -> Table:
    """Return the gaming table that a database row describes, without loading its game files."""
    return table_of(row.id, row.guild_id, row.home_channel_id, row.settings)


@lru_cache(maxsize=256)
def table_of(table_id: int, guild_id: int, home_channel_id: int, settings: str) -> Table:
    """Return the gaming table with these column values, using a cache."""
    return Table(
        id=table_id, guild_id=guild_id, home_channel_id=home_channel_id or None, settings=settings_from(settings)
    )


def known_in(document: str | None) -> dict[int, str]:
    """Parse the stored JSON of an NPC's public names into a name for each channel id."""
    return {int(channel_id): name for channel_id, name in json.loads(document).items()} if document else {}


def character_from(row: Mapping[Any, Any], settings: TableSettings) -> Character:
    """Return the character that a database row describes, with its sheet read by the table's version of its game."""
    game, parts = settings.games[row["game"]], row["parts"]
    return Character(
        id=row["id"],
        table_id=row["table_id"],
        owner_id=row["owner_id"],
        owner_name=row["owner_name"],
        name=row["name"],
        game=game,
        sheet=game.load(row["sheet"]) if row["sheet"] else UNREAD,
        parts=_WITHOUT_READING[parts] if parts in _WITHOUT_READING else Parts.model_validate_json(parts),
        origin=Origin(row["origin"]),
        set_number=row["set_number"],
        status=Status(row["status"]),
        active=bool(row["active"]),
        place=row["place"],
        known_in=known_in(row["known_in"]),
    )


def character_row(character: Character) -> dict[str, object]:
    """Return a character's database columns, other than its id."""
    return {
        "table_id": character.table_id,
        "owner_id": character.owner_id,
        "owner_name": character.owner_name,
        "name": character.name,
        "game": character.game.id,
        "sheet": character.portable_sheet.model_dump_json(),
        "parts": character.parts.model_dump_json(exclude_defaults=True),
        "origin": character.origin.value,
        "set_number": character.set_number,
        "status": character.status.value,
        "active": character.active,
        "place": character.place,
        "known_in": json.dumps(character.known_in) if character.known_in else None,
    }


def snapshot(character: Character) -> str:
    """Return a character's whole database row as JSON text."""
    return json.dumps({"id": character.id, **character_row(character)})


def entity_from(row: Any) -> Entity:
    """Parse a row of the `entities` table into an entity of its kind."""
    return ENTITY_TYPES[row.kind].model_validate_json(row.document)


def entity_row(table_id: int, entity: Entity) -> dict[str, object]:
    """Return an entity's row for the `entities` table."""
    return {
        "table_id": table_id,
        "kind": entity.KIND.value,
        "id": entity.id,
        "live": entity.is_live,
        "owner_id": entity.owner_id,
        "document": entity.model_dump_json(),
    }
