"""The table file: a whole campaign. Its log is there to be read, and is not imported."""

from collections.abc import Sequence

from engine import limits
from engine.characters.character import Character, Origin, Status
from engine.errors import Refusal, Remedy
from engine.files import character_file
from engine.journal.actions import Line
from engine.journal.differences import differences
from engine.tables import GameMasters, TableSettings
from engine.text.fields import Fields
from engine.text.names import Named
from engine.text.parsing import one_line
from engine.text.wording import clipped

MOST_BYTES = 20 * 1024 * 1024
_ORIGINS = [Named(origin) for origin in Origin]


def write(settings: TableSettings, characters: Sequence[Character]) -> dict[str, object]:
    gms = settings.gms or GameMasters()
    return {
        "format": character_file.FORMAT,
        "settings": {
            "game": settings.game,
            "players-may-enter": settings.players_may_enter,
            "house-rules": settings.house,
            # Ids are text, since many JSON tools round numbers this long.
            "gm-users": list(map(str, gms.users)),
            "gm-roles": list(map(str, gms.roles)),
        },
        "characters": [
            {
                "owner": character.owner_id and str(character.owner_id),
                "owner-name": character.owner_name,
                "active": character.active,
                "retired": character.status is Status.RETIRED,
                "known-as": character.known_as,
                "origin": character.origin,
                "set-number": character.set_number,
                "character": character_file.write(character),
            }
            for character in characters
        ],
    }


def write_line(line: Line) -> dict[str, object]:
    written = {"at": line.at.isoformat(), "who": line.name, "kind": line.kind, "visibility": line.visibility}
    details = {
        "note": line.note,
        "revealed": line.revealed,
        "undone": line.undone,
        "roll": line.roll and line.roll.model_dump(exclude_defaults=True, exclude={"veil"}),
        "change": line.delta and differences(line.delta),
    }
    return {**written, **{name: value for name, value in details.items() if value}}


def read(fields: Fields, table_id: int, channel_id: int) -> tuple[TableSettings, list[Character]]:
    character_file.require_format(fields)
    if not fields.has("settings") or not fields.has("characters"):
        raise Refusal("A table file needs settings and characters.", Remedy.IMPORT_CHARACTER)
    settings = _read_settings(fields.section("settings"))
    characters = [
        _read_character(each, settings, table_id, channel_id)
        for each in fields.sections("characters", limits.CHARACTERS_PER_TABLE + limits.NPCS_PER_TABLE)
    ]
    fields.take("log", [])
    fields.finish()
    return settings, characters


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
    settings = TableSettings(
        game=fields.choice("game", list(TableSettings().games.values())).id,
        gms=GameMasters(users=users, roles=roles) or None,
        players_may_enter=not fields.has("players-may-enter") or fields.flag("players-may-enter"),
    )
    house = fields.section("house-rules")
    for game, name in house.each(list(TableSettings().games.values())):
        chosen = house.section(name)
        for setting in game.settings:
            if chosen.has(setting.key):
                settings = settings.with_house_rule(
                    game.id, setting.key, chosen.choice(setting.key, setting.options).id
                )
        chosen.finish()
    fields.finish()
    return settings


def _read_character(fields: Fields, settings: TableSettings, table_id: int, channel_id: int) -> Character:
    imported = character_file.read(fields.section("character", required=True), settings.games)
    owner, retired, active = fields.take("owner", ""), fields.flag("retired"), fields.flag("active")
    known_as = clipped(one_line(fields.text("known-as", "")), limits.NAME_LENGTH)
    character = Character(
        table_id=table_id,
        owner_id=_read_id(fields, "owner", owner) if owner else None,
        owner_name=clipped(one_line(fields.text("owner-name", "")), 32),
        name=imported.name,
        game=imported.game,
        sheet=imported.sheet,
        origin=Origin(fields.choice("origin", _ORIGINS, Origin.IMPORTED).name),
        set_number=fields.number("set-number", default=0),
        status=Status.RETIRED if retired else Status.IN_PLAY,
        active=active and bool(owner) and not retired,
        known_in={channel_id: known_as} if known_as else {},
    )
    fields.finish()
    return character
