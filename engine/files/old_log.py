"""A format 1 table file's log. It names no channels and no ids, and tells of a change only in English."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any

from engine.dice.rolls import Redaction
from engine.errors import Refusal
from engine.files import format_1
from engine.journal.actions import Kind
from engine.text.json_files import LONGEST_TEXT
from engine.text.wording import clipped

NOWHERE = 1
"""No channel has this id."""

Namesakes = Mapping[str, tuple[int, bool] | None]
"""For each name, the id of the one character that has it and whether that is an NPC. None if several have it."""


def action(old: Any, characters: Namesakes, path: str) -> dict[str, object]:
    """One line, as an action of format 2."""
    try:
        roll = format_1.roll(old["roll"]) if "roll" in old else None
        is_a_persons = roll is not None and ("game" not in roll or old["kind"] in (Kind.ATTRIBUTES, Kind.CREATE))
        character_id, is_npc = (not is_a_persons and characters.get(old["who"])) or (None, True)
        if roll and not is_a_persons:  # the file leaves out what was veiled, and a reveal must not show it
            roll["veil"] = (
                Redaction.NUMBERS if is_npc else Redaction.CHANCE if roll.get("opposed") else Redaction.NOTHING
            )
        words = ", ".join(old.get("change", ())), old.get("note", "")
        return {
            "at": int(datetime.fromisoformat(old["at"]).timestamp()),
            "kind": old["kind"],
            "visibility": old["visibility"],
            "channel-id": NOWHERE,
            "actor-name": old["who"],
            "note": clipped(" · ".join(filter(None, words)), LONGEST_TEXT),
            "undone": old.get("undone", False),
            "sealed": True,
            "lines": [{"character-id": character_id, **({"delta": {}} if roll is None else {"roll": roll})}],
            "reveals": [{"channel-id": NOWHERE}] if old.get("revealed") else [],
        }
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError):
        raise Refusal(f"{path} is not a line of a log.") from None
