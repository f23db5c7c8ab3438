"""A unit of work: one table's state as a command reads it, and the changes that it is to commit."""

import asyncio
from collections.abc import Callable, Collection, Iterable, Mapping
from functools import cached_property, partial
from typing import Any, TypeVar

from engine.actors import Actor
from engine.characters.character import Character, Status
from engine.combat.attack import Attack
from engine.combat.encounter import fighter_ids
from engine.dice.rolls import Dice
from engine.entities import Entity, EntityKey
from engine.errors import Refusal, Remedy
from engine.journal.actions import Action
from engine.journal.lines import Line, PublicLine
from engine.journal.state import Scene, TableState
from engine.tables import ChannelLink, Table, TableSettings
from engine.transaction import Transaction, introducing
from storage import loading
from storage.commits import Commit, Job, Write
from storage.database import Database
from storage.ids import new_id
from storage.post_commit import PostCommitTasks
from storage.queries import games, journal, tables
from storage.queries.base import Execute
from storage.queries.characters import Characters
from storage.queries.drafts import Drafts
from storage.queries.history import History, public_history
from storage.queries.retries import Retries
from storage.rows import character_row, entity_row

E = TypeVar("E", bound=Entity)
T = TypeVar("T")

_MOST_ON_THE_LOOP = 4  # characters, since the largest game file takes about 10 ms for each


def _no_dice(sides: int) -> int:
    """Raise AssertionError, in place of the dice that a read-only unit of work must never throw."""
    raise AssertionError("a unit of work that only reads throws no dice")


class Work:
    """One command's access to its table. It reads from the cached state, and collects changes for one commit."""

    def __init__(
        self,
        database: Database,
        execute: Execute,
        state: TableState,
        actor: Actor,
        dice: Dice = _no_dice,
        first_id: int = 0,
    ) -> None:
        self.actor = actor
        self.execute = execute
        self.post_commit = PostCommitTasks()
        self.outdates_cache = False  # whether it changes more than this table's cached state shows
        self.saved_by_a_job: set[EntityKey] = set()  # changes to these are journalled, and their rows left alone
        self.typed_ids: Collection[int] = ()  # the NPCs whom the command's options name
        self._database = database
        self._transaction = Transaction(state, actor, dice, new_id, first_id)
        self._jobs: list[Job] = []

    @property
    def state(self) -> TableState:
        """The table, with the changes recorded so far."""
        return self._transaction.state

    @property
    def table(self) -> Table:
        return self.state.table

    @property
    def scene(self) -> Scene:
        """What the engine's rules are handed. Take a new one after each `record`."""
        return self._transaction.scene

    @property
    def characters(self) -> Characters:
        """The queries that find this table's characters for the actor."""
        return Characters(self)

    @cached_property
    def history(self) -> History[Line]:
        """The committed journal, as the actor may read it."""
        return History(self.execute, self.actor)

    @cached_property
    def channel_history(self) -> History[PublicLine]:
        """The committed journal, as anyone in this channel may read it."""
        return public_history(self.execute, self.actor)

    @cached_property
    def story(self) -> History[PublicLine]:
        """What everyone in this channel and its public threads has seen."""
        return public_history(self.execute, self.actor, as_story=True)

    @property
    def drafts(self) -> Drafts:
        """The actor's unfinished characters, to read and save."""
        return Drafts(self.scene, self.record)

    @property
    def retries(self) -> Retries:
        """The actor's refused commands, which a button can run again."""
        return Retries(self._database, self.actor)

    async def load_characters(self, ids: Iterable[int]) -> None:
        """Add to the state those of these characters that it lacks, or has without their sheets."""
        known = self.state.characters
        missing = {wanted for wanted in ids if wanted and (wanted not in known or not known[wanted].has_sheet_loaded)}
        if missing:
            self.include(await loading.read_characters(self.execute, self.table, missing))

    def include(self, values: Collection[Character | Entity]) -> None:
        """Add what has been read from the database to the state."""
        if values:
            self._transaction.state = self.state.including(values)

    async def load(self, entity_type: type[E], entity_id: int) -> E | None:
        """Return an entity, live or not, and see that the state has the characters that it refers to."""
        await self.load_entity(EntityKey(entity_type.KIND, entity_id))
        return self.state.get(entity_type, entity_id)

    async def load_entity(self, key: EntityKey) -> None:
        """Add an entity, live or not, and the characters that it refers to, to the state if it lacks them."""
        entity = self.state.entities.get(key) or await loading.read_entity(self.execute, self.table.id, *key)
        if entity:
            self.include([] if key in self.state.entities else [entity])
            await self.load_characters(entity.character_ids)

    async def compute(self, character_count: int, job: Callable[[], T]) -> T:
        """Run the engine on this many characters: in a thread if they are many, so that other tables go on."""
        return job() if character_count <= _MOST_ON_THE_LOOP else await asyncio.to_thread(job)

    async def record(self, action: Action) -> Action:
        """Apply an action and all that follows from it. Returns it as recorded, less changes that changed nothing."""
        for change in action.changes:
            if isinstance(change.after, Entity) and change.before and change.after.is_live:
                # An undo can bring back a fight, or put back in one a character who is held with no sheet.
                loaded_ids = change.before.character_ids if change.before.is_live else ()
                await self.load_characters(set(change.after.character_ids).difference(loaded_ids))
        await self.load_characters(rolled.character.id for rolled in action.rolls if rolled.character)
        arrivals = [change.after for change in action.character_changes if _arrives(change)]
        leaving_ids = [change.after.id for change in action.character_changes if change.after.status is Status.DELETED]
        await self.characters.require_room(arrivals, leaving_ids)
        action = introducing(action, self.typed_ids)
        recorded_before = len(self._transaction.actions)
        recorded = await self.compute(len(action.events), partial(self._transaction.record, action))
        for done in self._transaction.actions[recorded_before:]:
            self.post_commit.note_action(done, self.state, self.actor)
        return recorded

    async def require_free_to_move(self, character: Character) -> None:
        """Refuse to take a character from another table in mid-fight, unless no channel can reach that table."""
        own_table_id, channels = await loading.read_channels(self.execute, self.table.guild_id)
        if character.table_id not in (own_table_id, *channels.values()):
            return
        there = await loading.read_table(self.execute, self.table.guild_id, character.table_id)
        attacks = [attack for attack in there.live(Attack) if attack.waiting and character.id in attack.character_ids]
        if attacks or character.id in fighter_ids(there):
            raise Refusal(f"{character.name} is in a fight or an attack at the other table.", Remedy.LEAVE_FIGHT)

    def keep_game_files(self, texts: Mapping[str, str]) -> None:
        """Store these game files, by digest, if the table's settings use them once this is committed."""
        self.on_commit(lambda connection: games.add_files(connection, self.table, texts))

    async def game_file(self, digest: str) -> str:
        """Return the text of one of the table's game files."""
        return await games.text_of(self.execute, self.table.id, digest)

    def on_commit(self, job: Job) -> None:
        """Run a write in the commit's transaction. The server's cached state is then read afresh."""
        self._jobs.append(job)
        self.outdates_cache = True

    async def to_commit(self) -> Commit:
        """Return everything that is to be written."""
        changed = sum(len(action.character_changes) for action in self._transaction.actions)
        return await self.compute(changed, self._to_commit)

    def _to_commit(self) -> Commit:
        """Build the commit: the journal's rows for each action, and the final state of all that they changed."""
        commit = Commit()
        changed: dict[EntityKey, Any] = {}  # each as it first was
        for action in self._transaction.actions:
            if action.id:
                journal.add_action(commit, self.actor, action)
            for change in (*action.changes, *action.consequences):
                changed.setdefault(change.after.key, change.before)
        for key, before in changed.items():
            if key not in self.saved_by_a_job:
                self._save(commit, before, self.state.find(key))
        commit.jobs = self._jobs
        return commit

    def _save(self, commit: Commit, before: Any, after: Any) -> None:
        """Add to the commit the write that stores a changed character, table, channel link or other entity."""
        match after:
            case Character():
                commit.add(Write.SAVE_CHARACTER, {"id": after.id, **character_row(after)})
                self.outdates_cache |= after.table_id != (before or after).table_id
                self._keep_as_saved(after)
            case Table():
                commit.add(Write.SAVE_SETTINGS, {"row_id": after.id, "settings": after.settings.model_dump_json()})
                self._note_new_settings(before.settings, after)
            case ChannelLink():
                self.on_commit(partial(tables.link_channel, link=after))
                self.post_commit.has_new_settings = True
            case _:
                commit.add(Write.SAVE_ENTITY, entity_row(self.table.id, after))

    def _keep_as_saved(self, character: Character) -> None:
        """Give the cached sheet the copies of its house rules that the stored one keeps."""
        if character.portable_sheet is not character.sheet:
            self.include([character.but(sheet=character.game.load(character.portable_sheet.model_dump_json()))])

    def _note_new_settings(self, before: TableSettings, table: Table) -> None:
        """Mark the cache as outdated by new settings, and queue the pruning of old game files if those changed."""
        self.outdates_cache = self.post_commit.has_new_settings = True  # every sheet is bound to the old rules
        if before.game_files != table.settings.game_files:
            self.on_commit(partial(games.prune_files, table=table, before=before, now=self.actor.at))


def _arrives(change: Any) -> bool:
    """Return whether a change to a character takes up a name or a place under a cap that it did not have."""
    before, after = change.before, change.after
    if after.status is Status.DELETED:
        return False
    return before is None or _seat(before) != _seat(after)


def _seat(character: Character) -> tuple[object, ...]:
    """Return a character's name, owner, table and status, which decide whether there is room for it."""
    return character.name, character.owner_id, character.table_id, character.status
