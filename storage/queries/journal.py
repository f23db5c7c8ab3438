"""Turning actions into rows of the journal."""

from collections.abc import Iterator
from typing import Any

from engine.actors import Actor, Caller
from engine.characters.character import Character
from engine.journal.actions import Action, Change, ChangeMode, Happened
from engine.journal.events import Reversed
from engine.journal.lines import ABOUT_AN_ACTION
from storage.commits import Commit, Row, Write
from storage.rows import snapshot

_EMPTY_LINE: Row = dict.fromkeys(
    (
        *("character_id", "owner_id", "former_owner_id", "public_name", "other_id", "other_public_name"),
        *("roll", "delta", "event", "left_as", "entity", "entity_id", "mode"),
    )
)


def add_action(commit: Commit, caller: Caller, action: Action) -> None:
    """Add the action's row and its lines to the commit."""
    actor = caller if isinstance(caller, Actor) else None
    if actor and action.channel_id:
        actor = actor.in_channel(action.channel_id)
    table_id = actor.table.id if actor else None
    row: Row = {
        "id": action.id,
        "table_id": table_id,
        "channel_id": action.channel_id or caller.channel_id,
        "parent_id": actor and actor.open_to,
        "actor_id": caller.user_id or None,
        "actor_name": caller.name,
        "by_gm": bool(actor and actor.is_gm),
        "kind": action.kind.value,
        "visibility": action.visibility.value,
        "note": action.note,
        "at": caller.at,
        "undone": False,
        "amount": action.amount,
        "cause_id": action.cause_id,
        "ask_id": action.ask_id,
    }
    commit.add(Write.ADD_ACTION, row)
    common = _EMPTY_LINE | {"action_id": action.id, "table_id": table_id}
    commit.add(Write.ADD_LINE, *(common | line for line in _lines(action)))
    for happened in action.events:
        if isinstance(happened.event, Reversed):
            commit.add(Write.MARK_UNDONE, {"row_id": happened.about_action, "undone": not happened.event.redone})


def _lines(action: Action) -> Iterator[Row]:
    """Yield the journal rows for an action's rolls, then its events, and then its changes."""
    for rolled in action.rolls:
        yield _about(rolled.character) | {"roll": rolled.roll.model_dump_json(exclude_defaults=True)}
    for happened in action.events:
        yield _event_line(happened)
    for change in (*action.changes, *action.consequences):
        if change.delta.edits:
            yield _change_line(change)


def _about(character: Character | None) -> Row:
    """Return the columns that say which character a journal line is about, or none for no character."""
    if character is None:
        return {}
    return {"character_id": character.id, "owner_id": character.owner_id, "public_name": _public_name(character)}


def _public_name(character: Character) -> str | None:
    """Return the name that players know a character by, or None for an NPC whom they have not met."""
    return None if character.is_unmet else character.public_name


def _event_line(happened: Happened) -> Row:
    """Return the journal row for an event, with the characters and the earlier action that it is about."""
    line = _about(happened.character) | {"event": happened.event.model_dump_json(exclude_none=True)}
    if happened.other:
        line |= {"other_id": happened.other.id, "other_public_name": _public_name(happened.other)}
    if happened.about_action:
        line |= {"entity": ABOUT_AN_ACTION, "entity_id": happened.about_action}
    return line


def _change_line(change: Change[Any]) -> Row:
    """Return the journal row for a change to a character or another entity."""
    before, after = change.before, change.after
    line: Row = {
        "delta": change.delta.model_dump_json(exclude_defaults=True),
        "mode": None if change.mode is ChangeMode.DIRECT else change.mode.value,
    }
    if not isinstance(after, Character):
        return line | {"entity": after.KIND.value, "entity_id": after.id}
    if before:
        line["former_owner_id"] = before.owner_id
        line["left_as"] = snapshot(before) if before.table_id != after.table_id else None
    return line | _about(after)
