"""The table file: a whole campaign, in one part or several."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import IO, Any

from engine import limits
from engine.characters.character import Character, Status
from engine.errors import Refusal, Remedy
from engine.files import character_file, records, streams
from engine.games import is_id
from engine.rules.house import MOST, read_rule, write_house
from engine.tables import GameMasters, Table, TableSettings
from engine.text.fields import Fields
from engine.text.names import exact, key

MOST_BYTES = 20 * 2**20
MOST_PARTS = 50
SECTIONS = ("games", "characters", "party", *records.OF_A_TABLE, "log")


def write_head(table: Table, channel_id: int, export_id: int) -> dict[str, object]:
    """`channel_id` is where the export was asked for, or that thread's parent."""
    settings, gms = table.settings, table.settings.gms or GameMasters()
    added = {game: write_house(house) for game, house in settings.added.items()}
    return {
        "format": character_file.FORMAT,
        "export": str(export_id),
        "server": str(table.guild_id),
        "channel": str(channel_id),
        "settings": {
            "game": settings.game,
            "players-may-enter": settings.players_may_enter,
            "house-rules": settings.house,
            **({"house-additions": added} if added else {}),
            "gm-users": list(map(str, gms.users)),
            "gm-roles": list(map(str, gms.roles)),
        },
    }


def write_character(character: Character, row: Mapping[Any, Any]) -> dict[str, object]:
    return {
        "owner": None,
        "owner-name": "",
        "active": False,
        "origin": character.origin,
        "set-number": 0,
        **records.CharacterRecord.written(row),
        "retired": character.status is Status.RETIRED,
        "dead": character.status is Status.DEAD,
        "template": character.status is Status.TEMPLATE,
        "deleted": character.status is Status.DELETED,
        "known-as": character.known_as,
        "character": character_file.write(character),
    }


def write_party(party: Character) -> dict[str, object]:
    return {"id": str(party.id), **party.parts.model_dump(mode="json", exclude_defaults=True)}


@dataclass(frozen=True)
class Part:
    file: IO[bytes]
    format: int
    export_id: int | None  # the same in every part of one export
    guild_id: int | None
    channel_id: int | None
    settings: TableSettings
    sections: frozenset[str]
    number: int
    total: int


def read_part(file: IO[bytes]) -> Part:
    """It reads the whole file through, and keeps none of its lists."""
    fields = streams.read_head(file)
    found = fields.number("format", 1, default=1)
    character_file.require_format(Fields({"format": found}))
    total = fields.number("parts", 1, MOST_PARTS, default=1)
    if not fields.has("settings") or not (fields.has("characters") or total > 1):
        raise Refusal("A table file needs settings and characters.", Remedy.IMPORT_CHARACTER)
    export_id, guild_id, channel_id = (
        _read_id(fields, name, fields.take(name)) if fields.has(name) else None
        for name in ("export", "server", "channel")
    )
    sections = frozenset(key(name) for name in SECTIONS if fields.has(name) and fields.items(name, 0) == [])
    settings, number = _read_settings(fields.section("settings")), fields.number("part", 1, total, default=1)
    fields.finish()
    return Part(file, found, export_id, guild_id, channel_id, settings, sections, number, total)


def _read_id(fields: Fields, name: str, value: object) -> int:
    text = str(value).strip()
    if not (text.isascii() and text.isdigit() and len(text) < 20 and 0 < int(text) < 2**63):
        fields.refuse(name, "this must be a Discord id.")
    return int(text)


def _read_settings(fields: Fields) -> TableSettings:
    users, roles = (
        tuple(_read_id(fields, name, item) for item in fields.items(name, limits.GMS))
        for name in ("gm-users", "gm-roles")
    )
    built_in, typed = TableSettings().games, fields.text("game")
    is_from_a_file = is_id(typed) and not exact(typed, built_in.values())
    settings = TableSettings(
        game=typed if is_from_a_file else fields.known("game", typed, list(built_in.values())).id,
        gms=GameMasters(users=users, roles=roles) or None,
        players_may_enter=not fields.has("players-may-enter") or fields.flag("players-may-enter"),
    )
    house = fields.section("house-rules")
    for game, name in house.each(list(built_in.values())):
        chosen = house.section(name)
        for setting in game.settings:
            if chosen.has(setting.key):
                settings = settings.with_house_rule(
                    game.id, setting.key, chosen.choice(setting.key, setting.options).id
                )
        chosen.finish()
    added = fields.section("house-additions")
    for game, name in added.each(list(built_in.values())):
        for entry in added.sections(name, sum(MOST.values())):
            settings = settings.with_rule(game.id, read_rule(entry, settings.games[game.id].need_house_rule_editor()))
    fields.finish()
    return settings
