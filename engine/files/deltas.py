"""Validating the deltas in a table file, and giving them new ids.

An undo puts back a delta's `before` and a redo its `after`, so both must be values that could be stored.
"""

from base64 import b64decode
from collections.abc import Mapping
from functools import cache
from typing import Annotated, Any, get_args, get_origin

from pydantic import BaseModel, Field, TypeAdapter
from pydantic_core import to_jsonable_python

from engine import limits
from engine.characters.character import Status, character_name
from engine.characters.ids import Renumbering
from engine.characters.parts import Parts
from engine.characters.party import Party
from engine.entities import EntityKind
from engine.entity_types import ENTITY_TYPES
from engine.files import parts_file
from engine.files.records import ClockRecord, DiscordId, Name, PartyCounterRecord
from engine.frozen import FrozenModel
from engine.games import Games, is_id
from engine.journal.edits import NAME, TABLE, Delta, Edit
from engine.journal.entity_text import describe_entity_change
from engine.rules.house import SHIELD, WEAPON, Rule
from engine.tables import TableSettings

_Channels = Annotated[tuple[DiscordId, ...], Field(max_length=limits.EARLIER_CHANNELS)]


class _Owner(FrozenModel):
    """The id and the name of a character's player, as an imported change must hold them."""

    id: DiscordId
    name: Annotated[str, Field(max_length=100)]


class _CharacterFields(FrozenModel):
    """The types of a character's journal fields, other than its sheet, its parts and its table."""

    name: str
    status: Status
    owner: _Owner | None
    active: bool
    known_in: dict[DiscordId, Name]


class _GameMasters(FrozenModel):
    """The users and roles who are a table's GMs, as an imported change must hold them."""

    users: Annotated[tuple[DiscordId, ...], Field(max_length=limits.GMS)] = ()
    roles: Annotated[tuple[DiscordId, ...], Field(max_length=limits.GMS)] = ()


class _TableFields(FrozenModel):
    """The types of a table's journal fields."""

    game: str
    gms: _GameMasters | None
    players_may_enter: bool
    game_files: dict[str, str]
    earlier_channels: dict[DiscordId, _Channels]
    offered_stories: dict[DiscordId, _Channels]
    choices: dict[str, str]
    house_rules: dict[str, Rule]


def require(condition: object) -> None:
    """Raise ValueError unless the condition holds."""
    if not condition:
        raise ValueError


def imported_delta(delta: Delta, kind: EntityKind, games: Games, ids: Renumbering) -> Delta:
    """Return a change to this kind of entity with new ids. Raises ValueError or the like if it is forged."""
    if kind is EntityKind.CHARACTER:
        edits = [_character_edit(edit, games, ids) for edit in delta.edits]
    elif kind is EntityKind.TABLE:
        edits = [_table_edit(edit, ids) for edit in delta.edits]
    else:
        edits = [_entity_edit(edit, kind, ids) for edit in delta.edits]
    if edits:
        delta = delta.but(edits=tuple(edits))
    describe_entity_change(kind, delta.but(created=False))
    return delta


def _character_edit(edit: Edit, games: Games, ids: Renumbering) -> Edit:
    """Validate an imported edit to a character, and return it with new ids."""
    if edit.path == TABLE:  # with the tables' ids in it, undoing this would carry a character into any of them
        return Edit(path=TABLE)
    if edit.path[0] == "sheet":  # its game checks the whole sheet that an undo would leave
        require(len(edit.path) > 1)
        return edit
    if edit.path[0] == "parts":
        edit = _typed_edit(edit, Parts, ids, depth=1)
        _require_part(edit, games)
        return edit
    edit = _typed_edit(edit, _CharacterFields, ids)
    if edit.path == NAME:
        require(character_name(edit.before) and character_name(edit.after))
    return edit


def _require_part(edit: Edit, games: Games) -> None:
    """Raise an error unless both values of an imported edit to a character's bag, effects or the like are valid."""
    part = edit.path[1]
    for value in (edit.before, edit.after):
        if part == "portrait":
            b64decode("".join(value), validate=True)
        elif part in ("rolls", "effects", "bag", "counters") and value is not None:
            parts = Parts.model_validate({part: {edit.path[2]: value}})
            parts_file.read(parts_file.write(parts), next(iter(games.values())))


def _table_edit(edit: Edit, ids: Renumbering) -> Edit:
    """Validate an imported edit to a table's settings, and return it with new ids."""
    edit = _typed_edit(edit, _TableFields, ids)
    for value in filter(None, (edit.before, edit.after)):
        match edit.path:
            case ("game",):
                require(is_id(value))
            case ("game_files", game_id):
                require(is_id(game_id))
            case ("choices", name):
                game_id, setting_key = name.split(" ")
                [setting] = (option for option in _built_in_games()[game_id].settings if option.key == setting_key)
                require(any(option.id == value for option in setting.options))
            case ("house_rules", name):
                _require_house_rule(name.split(" ")[0], Rule.model_validate(value))
    return edit


@cache
def _built_in_games() -> Mapping[str, Any]:
    return dict(TableSettings().games)


def _require_house_rule(game_id: str, rule: Rule) -> None:
    """Refuse an imported house rule that its built-in game would not accept. A weapon's is checked later."""
    editor = _built_in_games()[game_id].require_house_rule_editor()
    if rule.kind != WEAPON:  # it may use a house skill, so an undo checks it against the table's other rules
        uses, parry = ", ".join(rule.uses) or None, rule.parry if rule.kind == SHIELD else None
        editor.rule(rule.kind, rule.name, uses, rule.amount, parry)


def _entity_edit(edit: Edit, kind: EntityKind, ids: Renumbering) -> Edit:
    """Validate an imported edit to a fight, the party or another entity, and return it with new ids."""
    entity_type = ENTITY_TYPES[kind]
    require(kind is not EntityKind.ROWS)
    require(edit.path[0] not in ("id", *entity_type.UNJOURNALLED))
    if entity_type is Party and edit.path[0] == "clocks":
        for clock in filter(None, (edit.before, edit.after)):
            ClockRecord.model_validate(clock)
    if entity_type is Party and edit.path[0] == "counters":
        for counter in filter(None, (edit.before, edit.after)):
            PartyCounterRecord.model_validate(counter)
    return _typed_edit(edit, entity_type, ids)


def _typed_edit(edit: Edit, model: type[BaseModel], ids: Renumbering, depth: int = 0) -> Edit:
    """Validate an edit by the type of the field that it is to, which renumbers the ids in its path and its values.

    The field's name is at index `depth` of the path. A dictionary is edited by key, and a tuple by slice.
    """
    field_name, *keys = edit.path[depth:]
    annotation = model.model_fields[field_name].annotation
    key_adapter, value_adapter = _adapters(model, field_name)
    require(len(keys) == (key_adapter is not None) and (edit.at is not None) == (get_origin(annotation) is tuple))
    require((edit.at or 0) >= 0)
    changes: dict[str, Any] = {}
    if key_adapter:
        changes["path"] = (*edit.path[:-1], str(key_adapter.validate_python(keys[0], context=ids)))
    for side in ("before", "after"):
        value = getattr(edit, side)
        if value is not None or key_adapter is None:
            typed = to_jsonable_python(value_adapter.validate_python(value, context=ids))
            changes |= {} if typed is None else {side: typed}
    return edit.but(**changes)


@cache
def _adapters(model: type[BaseModel], field_name: str) -> tuple[TypeAdapter[Any] | None, TypeAdapter[Any]]:
    """Return validators for a field's keys, if it is a dictionary, and for its values."""
    field = model.model_fields[field_name]
    if get_origin(field.annotation) is dict:
        key_type, value_type = get_args(field.annotation)
        return TypeAdapter(key_type), TypeAdapter(value_type)
    return None, TypeAdapter(field.rebuild_annotation())
