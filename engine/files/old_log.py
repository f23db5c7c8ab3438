"""Converting the log and the asks of a format 1 or format 2 table file into entries of the present format."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime
from itertools import count
from typing import Any, NamedTuple

from engine.characters.character import Character, Status
from engine.characters.ids import SHORT_IDS
from engine.dice.rolls import Redaction
from engine.errors import Refusal
from engine.files import format_1, format_2
from engine.files.format_2 import Document
from engine.files.streams import Entry
from engine.journal.actions import Kind, Visibility
from engine.text.file_models import hyphenated
from engine.text.json_files import LONGEST_TEXT
from engine.text.wording import clipped

NOWHERE = 1
"""No channel has this id."""

_MOST_REVEALS = 500
_MOST_FAILED_CHECKS = 100
_ASKS_WITH_ANSWERS = 50  # older asks get no card, so nothing needs to know who answered them


class _Described(NamedTuple):
    """What converting a line needs to know of its character."""

    name: str
    is_npc: bool
    is_active: bool
    known_in: dict[int, str]


class OldFileConverter:
    """Converts a format 2 table file's log. Give it the characters and the asks first, and the log in order."""

    def __init__(self, file_format: int) -> None:
        self.party_id: int | None = None
        self._format = file_format
        self._action_ids = count(SHORT_IDS)
        self._characters: dict[int, _Described] = {}
        self._ids_by_name: dict[str, int | None] = {}  # None for a name that several have
        self._requests: dict[int, Document] = {}  # by ask
        self._answers: dict[int, dict[int, int]] = {}  # by ask, each character's action
        self._failed_checks: dict[int, tuple[Document, list[Document]]] = {}  # each character's latest, with its rolls
        self._failed_answers: dict[int, Document] = {}  # by character, an answer whose damage is yet to be met

    def note_character(self, old_id: int, character: Character) -> None:
        """Remember a character's name and state under its id in the old file, for converting the log."""
        known_in = dict(character.known_in)
        self._characters[old_id] = _Described(character.name, character.is_npc, character.active, known_in)
        if self._format == 1 and character.status is not Status.DELETED:
            self._ids_by_name[character.name] = None if character.name in self._ids_by_name else old_id

    def note_asks(self, entries: Iterable[Entry]) -> None:
        """Remember the old file's latest requests for rolls, so that the log's answers can be linked to them."""
        for entry in entries:
            with _refusing_nonsense(entry, "a request to roll"):
                old = _with_column_names(entry.value)
                self._requests[old["id"]], self._answers[old["id"]] = old["request"], {}
            if len(self._requests) > _ASKS_WITH_ANSWERS:
                oldest_id = next(iter(self._requests))
                del self._requests[oldest_id], self._answers[oldest_id]

    def ask(self, entry: Entry) -> Document:
        """Return an ask as an entry of `entities`. The log must have been converted first."""
        with _refusing_nonsense(entry, "a request to roll"):
            old = _with_column_names(entry.value)
            document = format_2.ask(old, self._answers.get(old["id"], {}))
            return {"kind": "ask", "id": old["id"], "document": document}

    def actions(self, entry: Entry) -> list[Document]:
        """Return an entry of the log as an action, followed by one for each time that it was revealed."""
        with _refusing_nonsense(entry, "a line of a log"):
            action = _with_column_names(self._as_format_2(entry.value) if self._format == 1 else entry.value)
            action["id"] = next(self._action_ids)
            answers, reveals = action.pop("answers", ()), action.pop("reveals", ())
            if len(reveals) > _MOST_REVEALS:
                raise ValueError
            lines = [self._line(_with_column_names(line), action["kind"]) for line in action["lines"]]
            self._link_answers(action, lines, map(_with_column_names, answers))
            self._convert_xp(action, lines)
            actions = [self._entry(action, lines)]
            for channel_id in dict.fromkeys(int(reveal["channel-id"]) for reveal in reveals):
                reveal = format_2.reveal_action(action, channel_id) | {"id": next(self._action_ids)}
                actions.append(self._entry(reveal, format_2.reveal_lines(action["id"], lines)))
            return actions

    def _line(self, old: Document, kind: str) -> Document:
        """Convert one format 2 journal line, of an action of this kind, to the present format."""
        character = self._characters.get(old.get("character_id", 0))
        first_status = Status.TEMPLATE if kind == Kind.TEMPLATE else Status.IN_PLAY
        return format_2.line(old, kind, self.party_id, 0, bool(character and character.is_active), first_status)

    def _link_answers(self, action: Document, lines: list[Document], answers: Iterable[Document]) -> None:
        """Tie the action to the ask that it answers, or to the answer that led to its damage."""
        for answer in answers:
            ask_id, character_id = answer["ask_id"], answer["character_id"]
            action["ask_id"] = ask_id
            if ask_id in self._requests and character_id in self._characters:
                self._answers[ask_id][character_id] = action["id"]
                if format_2.deals_damage(self._requests[ask_id], lines[0].get("roll") or {}):
                    self._failed_answers[character_id] = {"ask_id": ask_id, "at": action["at"]}
        if action["kind"] == Kind.DAMAGE:
            victim_id = next((line["character_id"] for line in lines if line.get("character_id")), 0)
            failed = self._failed_answers.pop(victim_id, None)
            if failed and failed["at"] == action["at"]:
                action["ask_id"] = failed["ask_id"]

    def _convert_xp(self, action: Document, lines: list[Document]) -> None:
        """Make a follow-up of an action that spent XP, or remember a check on which a later one may spend it."""
        character_id = lines[0].get("character_id", 0)
        if action["kind"] == "xp":
            columns, added = format_2.spent_xp(action["amount"], *self._failed_checks.get(character_id, (None, ())))
            action |= columns
            lines[:0] = added
        elif format_2.offers_xp(action, lines):
            action.pop("amount", None)
            self._failed_checks.pop(character_id, None)  # so that the oldest stays first
            self._failed_checks[character_id] = {"id": action["id"], "ask_id": action.get("ask_id")}, lines[:2]
            if len(self._failed_checks) > _MOST_FAILED_CHECKS:
                del self._failed_checks[next(iter(self._failed_checks))]

    def _entry(self, action: Document, lines: Iterable[Document]) -> Document:
        """Return an action as the file would list it, with public names on its lines."""
        channel_ids = action["channel_id"], action.get("parent_id")
        named = []
        for line in lines:
            public_name = self._public_name(line.get("character_id"), channel_ids)
            other_public_name = self._public_name(line.get("other_id"), channel_ids)
            named.append(_with_file_keys(line | {"public_name": public_name, "other_public_name": other_public_name}))
        return _with_file_keys(action | {"lines": named})

    def _public_name(self, character_id: int | None, channel_ids: Iterable[int | None]) -> str | None:
        character = self._characters.get(character_id or 0)
        if character is None:
            return None
        return format_2.public_name(character.name, character.is_npc, character.known_in, channel_ids)

    def _as_format_2(self, old: Any) -> Document:
        """Convert a line of format 1, which names no channels and no ids, and tells of a change only in English."""
        roll = format_1.roll(old["roll"]) if "roll" in old else None
        is_a_persons_roll = roll is not None and ("game" not in roll or old["kind"] in (Kind.ATTRIBUTES, Kind.CREATE))
        character_id = None if is_a_persons_roll else self._ids_by_name.get(old["who"])
        if roll and not is_a_persons_roll:  # the file leaves out what was redacted, and a reveal must not show it
            if character_id is None or self._characters[character_id].is_npc:
                roll["veil"] = Redaction.NUMBERS
            else:
                roll["veil"] = Redaction.CHANCE if roll.get("opposed") else Redaction.NOTHING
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


def plays_by_channel(log: Iterable[Entry]) -> Counter[int]:
    """Return how many public entries players have made in each channel of a format 2 log."""
    entries_by_channel: Counter[int] = Counter()
    for entry in log:
        with _refusing_nonsense(entry, "a line of a log"):
            action = _with_column_names(entry.value)
            if action["visibility"] in (Visibility.PUBLIC, Visibility.BLIND) and not action.get("by_gm"):
                entries_by_channel[action.get("parent_id") or action["channel_id"]] += 1
    return entries_by_channel


@contextmanager
def _refusing_nonsense(entry: Entry, expected: str) -> Iterator[None]:
    """Turn an error from malformed data in the block into a refusal that says the entry is not as expected."""
    try:
        yield
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError):
        raise Refusal(f"{entry.path} is not {expected}.") from None


def _with_column_names(entry: Any) -> Document:
    """Return an entry with underscores in its keys, numbers for its ids, and no nulls."""
    columns = {name.replace("-", "_"): value for name, value in entry.items() if value is not None}
    return {name: int(value) if name == "id" or name.endswith("_id") else value for name, value in columns.items()}


def _with_file_keys(row: Document) -> Document:
    """Return a row with hyphens in its keys and no nulls, as a table file lists it."""
    return {hyphenated(name): value for name, value in row.items() if value is not None}
