"""Convert format 2's documents to format 3's.

A migration uses this module as well as the table importer, so it trades in plain JSON and never changes.
Lines are dictionaries with the database's column names, and their deltas and events are parsed.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

Document = dict[str, Any]

AUTOMATIC_KINDS = ("turn", "fight")
"""The changes in these actions were made by a rule: ticks, and what ends with a fight."""

_PER_XP = 2


def settings(old: Document) -> Document:
    """Convert a table's stored settings from format 2 to format 3."""
    return {"game_files" if name == "taught" else name: value for name, value in old.items()}


def line(
    old: Document, kind: str, party_id: int | None, table_id: int, is_active: bool, first_status: str = "in play"
) -> Document:
    """Convert a journal line from format 2 to format 3, apart from its public names.

    `party_id` is the id of the character that held the party's things. `is_active` is whether the line's character is
    active now, and `first_status` is the status that it was created with.
    """
    new = old | {"entity": None, "entity_id": None, "mode": None}
    is_of_the_party = party_id is not None and old.get("character_id") == party_id
    is_to_the_party = party_id is not None and old.get("other_id") == party_id
    if is_of_the_party:
        new["character_id"] = None
    if is_to_the_party:
        new["other_id"] = None
    if old.get("event") and old["event"].get("kind") == "gave":
        new["event"] = old["event"] | {"from_party": is_of_the_party, "to_party": is_to_the_party}
    if old.get("delta") is None:
        return new
    if is_of_the_party:
        return new | {"delta": _party_delta(old["delta"]), "entity": "party", "entity_id": table_id}
    mode = "automatic" if kind in AUTOMATIC_KINDS else None
    return new | {"delta": _character_delta(old["delta"], is_active, first_status), "mode": mode}


def _party_delta(old: Document) -> Document:
    """Convert a format 2 change to the character that held the party's things into a change to the party."""
    return {"edits": [edit | {"path": edit["path"][1:]} for edit in old.get("edits", ())]}


def _character_delta(old: Document, is_active: bool, first_status: str) -> Document:
    """Convert a format 2 change to a character, turning its `created` and `was_active` into edits.

    Format 2 did not record whether a character was active after a change, so whether it is now stands in for that.
    """
    new = {name: value for name, value in old.items() if name != "was_active"}
    edits = list(old.get("edits", ()))
    if old.get("created"):
        edits = [{"path": ["status"], "before": "deleted", "after": first_status}]
    identity = {edit["path"][0]: edit.get("after") for edit in edits if len(edit["path"]) == 1}
    if identity.keys().isdisjoint(("status", "owner", "table")):
        return new
    before = bool(old.get("was_active"))
    after = is_active and identity.get("status", "in play") == "in play"
    if before != after:
        edits.append({"path": ["active"], "before": before, "after": after})
    return new | {"edits": edits}


def public_name(name: str, is_npc: bool, known_in: Mapping[Any, str], channel_ids: Iterable[int | None]) -> str | None:
    """Return the name that players read in the first of these channels to know one, or None if none does.

    The arguments describe the character as it is now, since format 2 looked names up when a line was read.
    """
    if not is_npc:
        return name
    names = {int(channel_id): known_as for channel_id, known_as in known_in.items()}
    return next((names[channel_id] for channel_id in channel_ids if channel_id in names), None)


def reveal_action(secret: Document, channel_id: int) -> Document:
    """Return the action that revealed a secret in a channel. Who did that and when was not recorded."""
    return {
        "at": secret["at"],
        "kind": "reveal",
        "visibility": "public",
        "channel_id": channel_id,
        "actor_name": "",
        "by_gm": True,
        "note": "",
        "undone": False,
    }


def reveal_lines(secret_id: int, secret_lines: Sequence[Document]) -> list[Document]:
    """Return the lines of a reveal, apart from their public names: one for each character in the secret."""
    owners = {old.get("character_id"): old.get("owner_id") for old in secret_lines}
    link = {"event": {"kind": "revealed"}, "entity": "action", "entity_id": secret_id}
    return [link | {"character_id": character_id, "owner_id": owner_id} for character_id, owner_id in owners.items()]


def offers_xp(action: Document, lines: Sequence[Document]) -> bool:
    """Return whether XP could be spent on this action: a public check that failed, in the d100 game."""
    roll = lines[0].get("roll") or {}
    is_open_check = (action["kind"], action["visibility"], roll.get("game")) == ("check", "public", "anime")
    return is_open_check and not (roll.get("outcome") or {}).get("success")


def spent_xp(xp: int, check: Document | None, check_lines: Sequence[Document]) -> tuple[Document, list[Document]]:
    """Return the columns that make a follow-up of an "xp" action, and the lines that go before its own.

    `check` is the latest action that offered XP to the same character, if the log still has one.
    Format 2 stored no amended roll, but kept the XP in the check's `amount`, which must be cleared.
    """
    if check is None:
        return {"kind": "spend", "amount": None, "ask_id": None}, []
    own, *rivals = (line for line in check_lines if line.get("roll"))
    roll, shift = own["roll"], _PER_XP * xp
    success = {
        "total": roll.get("total", 0) + (shift if roll.get("opposed") else -shift),
        "outcome": {"name": "Success", "success": True},
        "spent": xp,
        "consequences": {"cost": {"XP": xp}},
    }
    lines = [_about(own) | {"roll": roll | success}]
    for rival in rivals:
        failure = {"rival": rival["roll"].get("rival", 0) + shift, "outcome": {"name": "Failure", "success": False}}
        lines.append(_about(rival) | {"roll": rival["roll"] | failure})
    event = {"kind": "amended", "name": "Spend XP"}
    lines.append(_about(own) | {"event": event, "entity": "action", "entity_id": check["id"]})
    return {"kind": "follow-up", "amount": None, "ask_id": check.get("ask_id")}, lines


def _about(line: Document) -> Document:
    """Return the columns of a journal line that say which character it is about."""
    return {name: line.get(name) for name in ("character_id", "owner_id", "public_name")}


def ask(old: Document, answered: Mapping[int, int]) -> Document:
    """Convert a GM's request for a roll from format 2. `answered` holds each answer's action id, by character."""
    kept = {name: old[name] for name in ("id", "asker_id", "note", "blind", "closed") if old.get(name) is not None}
    return kept | {"check": old["request"], "answered": dict(answered)}


def deals_damage(request: Document, roll: Document) -> bool:
    """Return whether this answer to an ask led to damage.

    That damage is the next "damage" action to the same character, if it has the same time as the answer.
    """
    damage = request.get("damage") or 0
    if (roll.get("outcome") or {}).get("success"):
        return bool(request.get("half") and damage // 2)
    return bool(damage)
