"""A table file's entries as rows for the table that imports it, a few at a time."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from engine import limits
from engine.characters.character import Character, Status
from engine.characters.ids import Renumbering
from engine.errors import Refusal
from engine.files import character_file, old_log, streams
from engine.files.records import OF_A_TABLE, OF_AN_ACTION, ActionRecord, CharacterRecord, PartyRecord, Record, Row
from engine.files.streams import Entry
from engine.files.table_file import Part
from engine.files.validation import validate_action
from engine.games.custom import load_game
from engine.text.file_errors import InvalidFile
from engine.text.file_models import FileModel, Flag, Text, split_keys, validate
from engine.text.json_files import read_json
from engine.text.names import key

MOST_NAMED = 100_000
"""Characters, deleted ones too, and asks: the things whose ids are held until the import ends."""

_BATCH_TEXT = 100_000
_LONGEST_LINE, _LONGEST_CHANGE = 20_000, 64_000  # a change may hold two portraits

Rows = Iterator[tuple[str, Row]]
Batch = dict[str, list[Row]]
"""By the name of their table in the database."""

_CHARACTER_COLUMNS = [field.alias or name for name, field in CharacterRecord.model_fields.items()]


class _CharacterEntry(FileModel):
    """What stands beside a character's record in the file."""

    character: dict[str, object]
    known_as: Text = ""
    deleted: Flag = False
    template: Flag = False
    dead: Flag = False
    retired: Flag = False

    @property
    def status(self) -> Status:
        statuses = (Status.DELETED, Status.TEMPLATE, Status.DEAD, Status.RETIRED)
        return next((status for status in statuses if getattr(self, status.value)), Status.IN_PLAY)


@dataclass(frozen=True)
class Destination:
    table_id: int
    guild_id: int
    channel_id: int
    has_the_files_channel: bool
    now: int


class TableImporter:
    def __init__(self, parts: Sequence[Part], to: Destination, ids: Renumbering) -> None:
        self._parts, self._to, self._ids = parts, to, ids
        self.settings = parts[0].settings
        self.texts: dict[str, str] = {}  # of its games, by digest
        self._known: set[int] = set()
        self._by_name: dict[str, tuple[int, bool] | None] = {}
        self.cast: list[Character] = []  # those not deleted, without their sheets
        self.actions = self.sealed = 0

    def read_games(self) -> None:
        for entry in self._entries("games"):
            try:
                if not isinstance(entry.value, str):
                    raise Refusal("this must be a game file's text.")
                game = load_game(entry.value)
                if game.id in self.settings.taught:
                    raise Refusal(f"{game.id} is given twice.")
                self.settings, self.texts[game.digest] = self.settings.with_game(game), entry.value
            except Refusal as refusal:
                raise Refusal(f"{entry.path}: {refusal}") from None
        if self.settings.game not in self.settings.games:
            raise Refusal(f"settings.game: the file has no game called {self.settings.game}.")

    def characters(self) -> Iterator[Batch]:
        return self._batches("characters", self._character)

    def party(self) -> PartyRecord | None:
        return next((PartyRecord.read(each.value, each.path, self._ids) for each in self._entries("party")), None)

    def take_for(self, party: PartyRecord, stored_id: int) -> None:
        """A table has only one party, so the log's lines go to the one that it has."""
        self._ids.fixed[party.id] = stored_id
        self._note_id(stored_id, "party[1]")

    def the_rest(self) -> Iterator[Batch]:
        for name, kind in OF_A_TABLE.items():
            yield from self._batches(name, partial(self._thing, name, kind))
        yield from self._batches("log", self._action)

    def _entries(self, section: str) -> Iterator[Entry]:
        for part in (each for each in self._parts if key(section) in each.sections):
            is_reached = False
            for entry in streams.entries(part.file):
                if entry.place == 0 and is_reached:
                    break
                if entry.place == 0:
                    is_reached = key(entry.name) == key(section)
                elif is_reached:
                    yield entry

    def _batches(self, section: str, rows_of: Callable[[Entry], Rows]) -> Iterator[Batch]:
        batch: Batch = defaultdict(list)
        size = 0
        for entry in self._entries(section):
            for name, row in rows_of(entry):
                batch[name].append(row)
            size += len(entry.text)
            if size > _BATCH_TEXT:
                yield batch
                batch, size = defaultdict(list), 0
        yield batch

    def _note_id(self, new_id: int, path: str) -> None:
        if new_id in self._known:
            raise Refusal(f"{path}.id is given twice in the file.")
        if len(self._known) == MOST_NAMED:
            raise Refusal(f"A table file can hold at most {MOST_NAMED:,} characters and asks.")
        self._known.add(new_id)

    def _character(self, entry: Entry) -> Rows:
        with InvalidFile.at(entry.path):
            given, rest = split_keys(read_json(entry.text.encode()), _CHARACTER_COLUMNS)
            fields = validate(_CharacterEntry, rest)
        status, known_as = fields.status, fields.known_as
        deleted = status is Status.DELETED
        with InvalidFile.at(entry.path, "character"):
            imported = character_file.read(fields.character, self.settings.games, deleted)
        given = {name: value for name, value in given.items() if value != ""}
        if known_as and not self._to.has_the_files_channel and isinstance(known := given.get("known-in", {}), dict):
            given["known-in"] = known | {str(self._to.channel_id): known_as}
        old_id = -len(self._known) - 1  # format 1 gives none
        record = CharacterRecord.read({"id": old_id} | given, entry.path, self._ids)
        self._note_id(record.id, entry.path)
        if status is Status.TEMPLATE and record.owner_id:
            raise Refusal(f"{entry.path}.template: only an NPC can be one.")
        if self._parts[0].format == 1 and not deleted:
            self._by_name[imported.name] = None if imported.name in self._by_name else (old_id, not record.owner_id)
        who = Character(
            id=record.id,
            table_id=self._to.table_id,
            owner_id=record.owner_id,
            owner_name=record.owner_name,
            name=imported.name,
            game=imported.game,
            sheet=imported.game.blank,
            origin=record.origin,
            status=status,
            active=record.active and bool(record.owner_id) and status is Status.IN_PLAY,
        )
        if not deleted:
            self.cast.append(who)
        if len(self.cast) > (most := limits.CHARACTERS_PER_TABLE + limits.NPCS_PER_TABLE + limits.TEMPLATES):
            raise Refusal(f"A table has room for {most:,} characters, NPCs and templates.")
        own = {
            "name": who.name,
            "game": who.game.id,
            "sheet": imported.sheet.portable(imported.parts.bag).model_dump_json(),
            "status": status,
        }
        own["parts"] = imported.parts.model_dump_json(exclude_defaults=True)
        yield "characters", record.row() | own | {"active": False, "place": len(self._known)}

    def _thing(self, name: str, kind: type[Record], entry: Entry) -> Rows:
        row = kind.read(entry.value, entry.path, self._ids).row()
        self._note_id(row["id"], entry.path)
        yield name, row

    def _action(self, entry: Entry) -> Rows:
        head = self._parts[0]
        value = old_log.action(entry.value, self._by_name, entry.path) if head.format == 1 else entry.value
        action, action_id = ActionRecord.read(value, entry.path, self._ids), self._ids.next_action()
        # A character that was taken out of the file leaves its lines behind, under the name of whoever acted.
        lines = [
            line if line.character_id in self._known else line.but(character_id=None)
            for line in validate_action(action, self.settings.games, entry.path)
        ]
        answers = {each.character_id: each for each in action.answers if {*each.row().values()} <= self._known}
        # Without its NPC, nothing would show that a line is part of a secret sheet.
        lost_an_npc = any(
            each.character_id and each.character_id not in self._known and not each.owner_id for each in action.lines
        )
        action = action.but(lines=lines, answers=answers.values(), reveals=set(action.reveals))
        is_sealed = action.sealed or lost_an_npc or head.guild_id != self._to.guild_id
        self.actions, self.sealed = self.actions + 1, self.sealed + is_sealed
        yield "actions", action.row() | {"id": action_id, "sealed": is_sealed, "at": min(action.at, self._to.now)}
        for name in OF_AN_ACTION:
            for record in getattr(action, name):
                yield name, _bounded(record.row(), entry.path) | {"action_id": action_id}


def _bounded(row: Row, path: str) -> Row:
    """Hundreds of lines are read at once, so none may be huge."""
    texts: Iterable[str] = (each for each in row.values() if isinstance(each, str))
    if sum(map(len, texts)) > (most := _LONGEST_CHANGE if row.get("delta") else _LONGEST_LINE):
        raise Refusal(f"{path}: such a line can have at most {most:,} characters.")
    return row
