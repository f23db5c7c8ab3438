"""The table file: a whole campaign, in one part or several."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import IO, Annotated, Any

from pydantic import AfterValidator, Field

from engine import limits
from engine.actors import Actor
from engine.characters.character import Character, Status
from engine.characters.party import Party
from engine.errors import Refusal, Remedy
from engine.files import character_file, records, streams
from engine.games import is_id
from engine.rules.house import MOST, RuleEntry, write_house
from engine.tables import GameMasters, Table, TableSettings
from engine.text.file_errors import PROBLEMS, UNKNOWN_FIELD, Mistakes
from engine.text.file_models import (
    FileModel,
    Flag,
    Positive,
    Text,
    at_most,
    between,
    choose,
    choose_keys,
    parsed_by,
    split_keys,
    validate,
)
from engine.text.names import exact, key
from engine.text.parsing import within

FORMAT = 3
MOST_BYTES = 20 * 2**20
MOST_PARTS = 50
SECTIONS = ("games", "old-games", "characters", "party", "entities", "asks", "log")
"""The file's lists. Only formats 1 and 2 have `asks`."""


def write_head(table: Table, actor: Actor, in_side_channel: bool = False) -> dict[str, object]:
    """Return the format, origin and settings that start a table's export file, as JSON values."""
    settings, gms = table.settings, table.settings.gms or GameMasters()
    added = {game: write_house(house) for game, house in settings.added.items()}
    return {
        "format": FORMAT,
        "export": str(actor.interaction_id),
        "server": str(table.guild_id),
        "channel": str(actor.parent_channel_id),
        **({"thread": str(actor.channel_id)} if actor.open_to else {}),
        **({"side-channel": True} if in_side_channel else {}),
        "settings": {
            "game": settings.game,
            "players-may-enter": settings.players_may_enter,
            "house-rules": settings.house,
            **({"house-additions": added} if added else {}),
            **({"former-names": settings.former_names} if settings.former_names else {}),
            "gm-users": list(map(str, gms.users)),
            "gm-roles": list(map(str, gms.roles)),
            **_write_stories("earlier-channels", settings.earlier_channels),
            **_write_stories("offered-stories", settings.offered_stories),
        },
    }


def _write_stories(name: str, stories: Mapping[int, tuple[int, ...]]) -> dict[str, object]:
    """Return a table file's field of this name, for the channels whose stories each continues, unless it is empty."""
    written = {str(channel_id): list(map(str, earlier)) for channel_id, earlier in stories.items()}
    return {name: written} if written else {}


def write_character(character: Character, row: Mapping[Any, Any]) -> dict[str, object]:
    """Return an entry of `characters`: a character file, with the rest of the character's row around it."""
    parts = character.parts
    return {
        "owner": None,
        "owner-name": "",
        "active": False,
        "origin": character.origin,
        "set-number": 0,
        **records.CharacterRecord.from_row(row),
        "retired": character.status is Status.RETIRED,
        "dead": character.status is Status.DEAD,
        "template": character.status is Status.TEMPLATE,
        "deleted": character.status is Status.DELETED,
        "known-as": character.known_as,
        **({"helpers": list(parts.help)} if parts.help else {}),
        **({"amendable": str(parts.amendable)} if parts.amendable else {}),
        **({"former-skills": parts.model_dump()["former_skills"]} if parts.former_skills else {}),
        "character": character_file.write(character),
    }


def write_party(party: Party) -> object:
    """Return the party's bag, clocks and counters as a table file lists them."""
    return records.parse_document(party.model_dump_json(exclude={"id"}, exclude_defaults=True))


def write_entity(row: Mapping[Any, Any]) -> dict[str, object]:
    """Return an entity's database row as a table file lists it."""
    document = records.parse_document(row["document"])
    del document["id"]
    return records.EntityRecord.from_row(row) | {"document": document}


@dataclass(frozen=True)
class Part:
    """One uploaded part of an exported table, with the origin and the settings that its head gives."""

    file: IO[bytes]
    format: int
    export_id: int | None  # the same in every part of one export
    guild_id: int | None
    channel_id: int | None  # where the export was asked for, or that thread's parent
    thread_id: int | None  # if that was a public thread
    settings: TableSettings
    sections: frozenset[str]
    number: int
    total: int
    is_from_side_channel: bool = False  # players played there little or never, so it may be private


def _require_known_format(found: int) -> int:
    """Return a table file's format number, or raise ValueError if it is newer than this bot reads."""
    if found > FORMAT:
        raise ValueError(f"this bot reads format {FORMAT}, and {found} is newer. Ask its host to upgrade it.")
    return found


_Format = Annotated[Positive, AfterValidator(_require_known_format)]


def _read_discord_id(value: object) -> int:
    text = str(value).strip()
    if not (text.isascii() and text.isdigit() and len(text) < 20 and 0 < int(text) < 2**63):
        raise Refusal("this must be a Discord id.")
    return int(text)


_Id = Annotated[int, parsed_by(_read_discord_id)]
_Name = Annotated[Text, Field(min_length=1, max_length=limits.NAME_LENGTH)]
_Channels = Annotated[tuple[_Id, ...], at_most(limits.EARLIER_CHANNELS)]
_Stories = Annotated[dict[_Id, _Channels], at_most(limits.EARLIER_CHANNELS)]
_Names = Annotated[tuple[_Name, ...], Field(min_length=2), at_most(limits.NAMES_OF_AN_ENTRY + 1)]
_FormerNames = Annotated[tuple[_Names, ...], at_most(limits.FORMER_NAMES)]
_PartNumber = Annotated[int, between(1, MOST_PARTS)]


class _Settings(FileModel):
    """A table's game, GMs, house rules and other settings, as a table file lists them."""

    game: Text
    players_may_enter: Flag = True
    house_rules: dict[str, dict[str, Text | None] | None] = {}
    house_additions: dict[str, Annotated[list[RuleEntry], at_most(sum(MOST.values()))] | None] = {}
    former_names: Annotated[dict[_Name, _FormerNames], at_most(limits.GAMES + limits.OLD_GAME_FILES)] = {}
    gm_users: Annotated[tuple[_Id, ...], at_most(limits.GMS)] = ()
    gm_roles: Annotated[tuple[_Id, ...], at_most(limits.GMS)] = ()
    earlier_channels: _Stories = {}
    offered_stories: _Stories = {}


class _Head(FileModel):
    """The fields of one part of a table file, other than its long lists."""

    format: _Format = 1
    export: _Id | None = None
    server: _Id | None = None
    channel: _Id | None = None
    thread: _Id | None = None
    side_channel: bool = False
    settings: _Settings
    part: _PartNumber = 1
    parts: _PartNumber = 1


class _Version(FileModel):
    """The format number of a table file, which is validated before anything else."""

    format: _Format = 1


def read_part(file: IO[bytes]) -> Part:
    """Read the head of one part of a table file. It reads the whole file through, and keeps none of its lists."""
    sections, head_fields = split_keys(streams.read_head(file), SECTIONS)
    known, _ = split_keys(head_fields, _Head.file_keys())
    # A newer format may differ in any way, so nothing else is judged first.
    validate(_Version, {"format": known.get("format")})
    if "settings" not in known or not ("characters" in sections or "parts" in known):
        raise Refusal("A table file needs settings and characters.", Remedy.IMPORT_CHARACTER)
    head = validate(_Head, head_fields)
    with Mistakes() as mistakes:
        for name, entries in sections.items():
            if not isinstance(entries, list):
                mistakes.add((name,), PROBLEMS["list_type"])
        if head.parts == 1 and "characters" not in sections:
            mistakes.add(("characters",), PROBLEMS["missing"])
        with mistakes.at("part"):
            within(head.part, "this", 1, head.parts)
        with mistakes.at("settings"):
            settings = _read_settings(head.settings)
    section_keys = frozenset(map(key, sections))
    ids = head.export, head.server, head.channel, head.thread
    return Part(file, head.format, *ids, settings, section_keys, head.part, head.parts, head.side_channel)


def _read_settings(given: _Settings) -> TableSettings:
    """Return the settings that a table file describes, or raise a refusal that lists their mistakes."""
    built_in = list(TableSettings().games.values())
    settings = TableSettings(
        gms=GameMasters(users=given.gm_users, roles=given.gm_roles) or None,
        players_may_enter=given.players_may_enter,
        former_names=given.former_names,
        earlier_channels=given.earlier_channels,
        offered_stories=given.offered_stories,
    )
    with Mistakes() as mistakes:
        with mistakes.at("game"):
            is_custom = is_id(given.game) and not exact(given.game, built_in)
            settings = settings.but(game=given.game if is_custom else choose(given.game, built_in).id)
        for typed, game in choose_keys("house-rules", given.house_rules, built_in, mistakes).items():
            choices, unknown = split_keys(given.house_rules[typed] or {}, [setting.key for setting in game.settings])
            for name in unknown:
                mistakes.add(("house-rules", typed, name), UNKNOWN_FIELD)
            for setting in game.settings:
                if setting.key in choices:
                    with mistakes.at("house-rules", typed, setting.key):
                        option = choose(choices[setting.key], setting.options)
                        settings = settings.with_house_rule(game.id, setting.key, option.id)
        for typed, game in choose_keys("house-additions", given.house_additions, built_in, mistakes).items():
            for position, entry in enumerate(given.house_additions[typed] or (), 1):
                with mistakes.at("house-additions", typed, position):
                    rule = entry.to_rule(settings.games[game.id].require_house_rule_editor())
                    settings = settings.with_rule(game.id, rule)
    return settings
