"""Turning a table file's entries into rows for the table that imports it, a batch at a time."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from pydantic import TypeAdapter

from engine import limits
from engine.characters.character import Character, Status
from engine.characters.drafts import SavedDraft
from engine.characters.ids import Renumbering
from engine.combat.encounter import Encounter
from engine.entities import Entity, EntityKind
from engine.entity_types import ENTITY_TYPES
from engine.errors import Refusal
from engine.files import character_file, streams
from engine.files.old_log import NOWHERE, OldFileConverter, plays_by_channel
from engine.files.records import ActionRecord, CharacterRecord, EntityRecord, PartyRecord, Row, sanitised
from engine.files.streams import Entry
from engine.files.table_file import FORMAT, Part
from engine.files.validation import validate_action, validate_entity
from engine.games.custom import load_game
from engine.journal.stories import is_side_channel
from engine.rules.game import Game
from engine.text.file_errors import InvalidFile
from engine.text.file_models import FileModel, Flag, Text, split_keys, validate
from engine.text.json_files import read_json
from engine.text.names import key

MOST_CHARACTERS = 100_000
"""With the deleted ones. Their ids are held until the import ends."""

_MOST_CAST = limits.CHARACTERS_PER_TABLE + limits.NPCS_PER_TABLE + limits.TEMPLATES
_MOST_LIVE_OF_A_KIND = 500
_MOST_LIVE_TEXT = 8 * 2**20
_BATCH_TEXT = 100_000
_LONGEST_LINE, _LONGEST_CHANGE = 20_000, 64_000  # a change may hold two portraits

_NOT_LOADED: Any = None
_NUMBER = TypeAdapter(int)

_Rows = Iterator[tuple[str, Row | Entity]]


@dataclass
class Batch:
    """The rows of an imported table file that one short transaction stores."""

    characters: list[Row]
    entities: list[Entity]
    actions: list[Row]
    lines: list[Row]


@dataclass(frozen=True)
class Destination:
    """The table and the channel that a file is being imported into."""

    table_id: int
    guild_id: int
    channel_id: int
    has_the_files_channel: bool
    last_place: int  # of the characters that the table has
    now: int


class LiveEntity(NamedTuple):
    """A fight, ask or other entity that an import is to put back in play."""

    entity: Entity
    size: int


class _CharacterEntry(FileModel):
    """A character's own file, its public name and its status, as a table file lists them."""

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


_CHARACTER_KEYS = [field.alias or name for name, field in CharacterRecord.model_fields.items()]


class TableImporter:
    """Reads a table file. Call `read_games`, `read_party`, `characters`, `log` and `entities`, in that order.

    Each of these may take seconds, and so may creating it.
    """

    def __init__(self, parts: Sequence[Part], destination: Destination, secret_key: bytes) -> None:
        self.head, self.destination = parts[0], destination
        self.settings = self.head.settings
        self.game_texts: dict[str, str] = {}  # by digest: the old ones, oldest first, and then those in use
        self.cast: list[Character] = []  # those not deleted, without their sheets
        self.party = PartyRecord()
        self.action_count = self.sealed_count = 0
        self._parts = parts
        self._character_ids: set[int] = set()
        self._live: defaultdict[EntityKind, deque[LiveEntity]] = defaultdict(deque)
        self._live_text = 0
        self._converter = OldFileConverter(self.head.format) if self.head.format < FORMAT else None
        if self.head.format == 2:  # a later file says this itself
            plays = plays_by_channel(self._entries("log"))
            self.head = replace(self.head, is_from_side_channel=is_side_channel(plays, self.head.channel_id or 0))
        earlier = self.settings.earlier_channels.get(self.head.channel_id or 0, ())
        # What a side channel knew comes only when a GM continues its story.
        self.replaces_channel = not (destination.has_the_files_channel or self.head.is_from_side_channel)
        moved = (self.head.channel_id, self.head.thread_id, *earlier) if self.replaces_channel else ()
        self._ids = Renumbering(secret_key, tuple(filter(None, moved)), destination.channel_id)

    @property
    def live_entities(self) -> list[LiveEntity]:
        """The entities that were in play, oldest first within each kind."""
        return [live for of_one_kind in self._live.values() for live in of_one_kind]

    def read_games(self) -> None:
        """Parse the file's old and current game files, and add the current ones to the imported settings."""
        for entry in self._entries("old-games"):
            if entry.place > limits.OLD_GAME_FILES:
                raise Refusal(f"A table file can hold at most {limits.OLD_GAME_FILES} old games.")
            with InvalidFile.at(entry.path):
                self._read_game(entry)
        for entry in self._entries("games"):
            with InvalidFile.at(entry.path):
                game = self._read_game(entry)
                if former_names := self.settings.former_names.get(game.id):
                    game = load_game(self.game_texts[game.digest], former_names)
                if game.id in self.settings.game_files:
                    raise Refusal(f"{game.id} is given twice.")
                self.settings = self.settings.with_game(game)
        if self.settings.game not in self.settings.games:
            raise Refusal(f"settings.game: the file has no game called {self.settings.game}.")

    def _read_game(self, entry: Entry) -> Game[Any]:
        """Parse one entry as a game file, keep its text for storing, and return the game."""
        if not isinstance(entry.value, str):
            raise Refusal("this must be a game file's text.")
        if len(self.game_texts) >= limits.GAMES + limits.OLD_GAME_FILES:
            raise Refusal("the file has more games than a table can hold.")
        try:
            game = load_game(entry.value)
        except Refusal as refusal:  # its own paths are those of a game file
            raise Refusal(str(refusal)) from None
        self.game_texts[game.digest] = entry.value
        return game

    def characters(self) -> Iterator[Batch]:
        """Return the file's characters as batches of rows to store."""
        return self._batches("characters", self._character_rows)

    def read_party(self) -> None:
        """Read the party's bag, clocks and counters from the file into `party`."""
        if entry := next(self._entries("party"), None):
            self.party = PartyRecord.read(entry.value, entry.path, self._ids)

    def log(self) -> Iterator[Batch]:
        """Yield the file's journal as batches of action and line rows to store."""
        if self._converter:
            self._converter.party_id = self.party.id
            self._converter.note_asks(self._entries("asks"))
        yield from self._batches("log", self._log_rows)

    def entities(self) -> Iterator[Batch]:
        """Return the file's fights, asks and other entities as batches to store."""
        return self._batches("asks" if self._converter else "entities", self._entity_rows)

    def _entries(self, section: str) -> Iterator[Entry]:
        """Yield the entries of one of the file's lists, across all of its parts."""
        for part in self._parts:
            if key(section) in part.sections:
                yield from streams.section_entries(part.file, section)

    def _batches(self, section: str, rows_of: Callable[[Entry], _Rows]) -> Iterator[Batch]:
        """Convert each entry of one of the file's lists with `rows_of`, and yield the rows in small batches."""
        batch, size = Batch([], [], [], []), 0
        for entry in self._entries(section):
            for list_name, row in rows_of(entry):
                getattr(batch, list_name).append(row)
            size += len(entry.text)
            if size > _BATCH_TEXT:
                yield batch
                batch, size = Batch([], [], [], []), 0
        if size:
            yield batch

    def _character_rows(self, entry: Entry) -> _Rows:
        """Validate one character's entry, and yield its row, marked as deleted until the import finishes."""
        with InvalidFile.at(entry.path):
            columns, rest = split_keys(read_json(entry.text.encode()), _CHARACTER_KEYS)
            fields = validate(_CharacterEntry, rest)
        status = fields.status
        with InvalidFile.at(entry.path, "character"):
            imported = character_file.read(fields.character, self.settings.games, status is Status.DELETED)
        columns = {name: value for name, value in columns.items() if value != ""}
        columns.setdefault("id", -len(self._character_ids) - 1)  # format 1 gives none
        known_in = columns.get("known-in", {})
        if fields.known_as and self.replaces_channel and isinstance(known_in, dict):
            channel_ids = filter(None, (self.head.channel_id, self.destination.channel_id))
            columns["known-in"] = known_in | dict.fromkeys(map(str, channel_ids), fields.known_as)
        record = CharacterRecord.read(columns, entry.path, self._ids)
        if status is Status.TEMPLATE and record.owner_id:
            raise Refusal(f"{entry.path}.template: only an NPC can be one.")
        outline = self._add_character(record, imported, status, entry.path)
        if self._converter:
            self._converter.note_character(_NUMBER.validate_python(columns["id"]), outline)

        parts = imported.parts.but(amendable=record.amendable, former_skills=record.former_skills)
        if len(set(record.helpers)) == len(parts.help):
            parts = parts.but(help=dict(zip(dict.fromkeys(record.helpers), parts.help.values(), strict=True)))
        row = record.to_row() | {
            "name": outline.name,
            "game": outline.game.id,
            "sheet": imported.sheet.with_kept_rules(parts.bag).model_dump_json(),
            "parts": parts.model_dump_json(exclude_defaults=True),
            "place": outline.place,
            # Nothing lists a deleted character, so that is how each waits for the import to finish.
            "status": Status.DELETED,
            "active": False,
        }
        yield "characters", row

    def _add_character(
        self, record: CharacterRecord, imported: character_file.Imported, status: Status, path: str
    ) -> Character:
        """Count a character against the limits, and return it without its sheet."""
        if record.id in self._character_ids:
            raise Refusal(f"{path}.id is given twice in the file.")
        if len(self._character_ids) == MOST_CHARACTERS:
            raise Refusal(f"A table file can hold at most {MOST_CHARACTERS:,} characters.")
        self._character_ids.add(record.id)
        outline = Character(
            id=record.id,
            table_id=self.destination.table_id,
            owner_id=record.owner_id,
            owner_name=record.owner_name,
            name=imported.name,
            game=imported.game,
            sheet=_NOT_LOADED,
            parts=_NOT_LOADED,
            origin=record.origin,
            status=status,
            active=record.active and bool(record.owner_id) and status is Status.IN_PLAY,
            place=self.destination.last_place + len(self._character_ids),
            known_in=record.known_in,
        )
        if status is not Status.DELETED:
            self.cast.append(outline)
        if len(self.cast) > _MOST_CAST:
            raise Refusal(f"A table has room for {_MOST_CAST:,} characters, NPCs and templates.")
        return outline

    def _log_rows(self, entry: Entry) -> _Rows:
        """Validate one entry of the log, and yield the rows of its actions and their lines."""
        values: Sequence[object] = self._converter.actions(entry) if self._converter else [entry.value]
        for index, value in enumerate(values):
            action = self._read_action(value, entry.path)
            if index == 0:
                self.action_count += 1
                self.sealed_count += action.sealed
            yield "actions", action.to_row()
            for line in action.lines:
                yield "lines", _bounded(line.to_row(), entry.path) | {"action_id": action.id}

    def _read_action(self, value: object, path: str) -> ActionRecord:
        """Validate an action from the file and give it new ids. Seal it if it is from another server."""
        action = ActionRecord.read(value, path, self._ids)
        lines = validate_action(action, self.settings.games, self._ids, self.destination.table_id, path)
        orphans = [line for line in lines if line.character_id and line.character_id not in self._character_ids]
        if orphans:  # a character that was taken out of the file leaves its lines under the name of whoever acted
            lines = [line.but(character_id=None) if line in orphans else line for line in lines]
        if any(line.owner_id is None for line in orphans):  # without its NPC, nothing would mark a line as secret
            action = action.but(sealed=True, channel_id=NOWHERE, parent_id=None)
        is_sealed = action.sealed or self.head.guild_id != self.destination.guild_id
        return action.but(lines=lines, sealed=is_sealed, at=min(action.at, self.destination.now))

    def _entity_rows(self, entry: Entry) -> _Rows:
        """Validate one entity's entry and yield the entity, remembering it if it is still in play."""
        value = self._converter.ask(entry) if self._converter else entry.value
        if not isinstance(value, dict):
            raise Refusal(f"{entry.path} must be a set of names and values in curly brackets.")
        given, columns = split_keys(value, ["document"])
        record = EntityRecord.read(columns, entry.path, self._ids)
        entity_type = ENTITY_TYPES.get(record.kind)
        if entity_type is None or record.kind is EntityKind.PARTY:
            raise Refusal(f"{entry.path}.kind: a table file does not list a {record.kind} here.")
        with InvalidFile.at(entry.path, "document"):
            document = sanitised(given.get("document"), multiline=entity_type is SavedDraft)
            entity = validate(entity_type, document, context=self._ids).but(id=record.id)
        if isinstance(entity, Encounter) and validate(Encounter, document).channel_id in self._ids.moved:
            entity = entity.but(imported_from=self.head.channel_id)
        validate_entity(entity, self.settings.games, entry.path)
        if entity.is_live:
            self._keep_live(LiveEntity(entity, len(entry.text)))
        yield "entities", entity

    def _keep_live(self, live: LiveEntity) -> None:
        """Hold the latest live entities of each kind, to put them back in play. Older ones are only stored."""
        of_its_kind = self._live[live.entity.KIND]
        of_its_kind.append(live)
        self._live_text += live.size
        if len(of_its_kind) > (limits.OPEN_ASKS if live.entity.KIND is EntityKind.ASK else _MOST_LIVE_OF_A_KIND):
            self._live_text -= of_its_kind.popleft().size
        if self._live_text > _MOST_LIVE_TEXT:
            raise Refusal(f"What is still in play in a table file can have at most {_MOST_LIVE_TEXT:,} characters.")


def _bounded(line: Row, path: str) -> Row:
    """Return a line's row, unless it is huge: hundreds of lines are read at once."""
    longest = _LONGEST_CHANGE if line["delta"] else _LONGEST_LINE
    if sum(len(value) for value in line.values() if isinstance(value, str)) > longest:
        raise Refusal(f"{path}: such a line can have at most {longest:,} characters.")
    return line
