"""Reading one table's journal, as one reader may see it."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, Generic, TypeVar, cast

from engine.actors import Actor, Caller
from engine.dice.rolls import Roll
from engine.journal import sessions
from engine.journal.actions import CHECKS, REVERSALS, Kind
from engine.journal.events import EVENTS, Amended, HandedOver, Marked, Revealed
from engine.journal.lines import Line, PublicLine, source_of
from engine.journal.sessions import Edge, Point, Session
from engine.tables import TableSettings
from storage.queries import history_statements as statements
from storage.queries.base import Execute
from storage.queries.history_statements import Query, Scope, Search
from storage.queries.naming import add_names
from storage.queries.reader import Reader

LINES_AT_ONCE = 200
_MOST_FOUND = 50  # entries, by one search
_WITH_SOURCES = (*CHECKS, Kind.EXCHANGE, Kind.REVEAL)


L = TypeVar("L", bound=Line)


class History(Generic[L]):
    """The committed journal of the caller's table, or of direct messages if they are at none."""

    def __init__(self, execute: Execute, caller: Caller, as_story: bool = False) -> None:
        actor = caller if isinstance(caller, Actor) else None
        is_gm = bool(actor and actor.is_gm)
        self._execute = execute
        self._table = actor.table if actor else None
        self._settings = actor.table.settings if actor else TableSettings()
        self._scope = Scope(is_gm, as_story, has_table=actor is not None)
        earlier = self._settings.earlier_channels.get(caller.channel_id, ())
        self._reader = Reader(caller.user_id or None, caller.channel_id, is_gm, as_story, earlier)
        self._parameters = {"table": actor and actor.table.id, **self._reader.parameters}

    async def _rows(self, query: Query, **parameters: object) -> Sequence[Any]:
        """Run a query with the table's and the reader's parameters added, and return its rows."""
        return (await self._execute(query, self._parameters | parameters)).all()

    async def _lines(self, query: Query, **parameters: object) -> list[L]:
        """Run a query, and return its rows as journal lines that are redacted for the reader."""
        return await self._lines_from(await self._rows(query, **parameters))

    async def _lines_from(self, rows: Sequence[Any]) -> list[L]:
        """Convert rows to journal lines that are redacted for the reader, with the names in their changes filled in."""
        lines = self._reader.lines(rows, self._settings.games)
        if self._table:
            await add_names(self._execute, self._table, lines)
        return cast("list[L]", lines)

    async def _entries(
        self, statement: Callable[[Search], Query], search: Search, most: int | None, **parameters: object
    ) -> list[L]:
        """Return every line of the latest entries that a search finds. An entry is an action, or an ask's answers."""
        for limit in (2 * most + 1, LINES_AT_ONCE) if most else (LINES_AT_ONCE,):
            rows = await self._rows(statement(search), limit=limit, **parameters)
            wanted = list(dict.fromkeys(map(_entry_id, rows)))
            if len(rows) < limit or len(wanted) > (most or 0):  # most entries have a line or two
                break
        if rows and search != Search():  # it found only the lines that match
            whole = await self._rows(statement(Search(by_id=True)), ids=wanted[: most or _MOST_FOUND], **parameters)
            return await self._lines_from(whole[::-1])
        # The limit may have cut the last entry, and any ask, since its answers may lie far apart.
        cut = {wanted[-1], *(row.ask_id for row in rows if row.roll)} if len(rows) == limit else set()
        wanted = wanted[:most]
        if ids := list(cut.intersection(wanted)):
            whole = await self._rows(statement(Search(by_id=True)), ids=ids, **parameters)
            rows = list({row.line_id: row for row in (*rows, *whole[::-1])}.values())
        return await self._lines_from([row for row in rows if _entry_id(row) in wanted])

    async def ids_of(self, character_id: int | None) -> list[int]:
        """Return a character's id and, for an NPC who was a player's character, the id that it had then."""
        if not character_id:
            return []
        for row in await self._rows(statements.HANDOVER_THAT_MADE, character=character_id):
            if EVENTS.validate_json(row.event) == HandedOver(to_npc=True):
                return [character_id, row.character_id]
        return [character_id]

    async def page(self, skip: int, most: int, character_id: int | None) -> list[L]:
        """Return some of the log, newest first."""
        character_ids = await self.ids_of(character_id)
        query = statements.log_page(self._scope, bool(character_ids))
        return await self._lines(query, offset=skip, limit=most, characters=character_ids)

    async def between(self, start: Point, end: Point, character_ids: Sequence[int] = ()) -> list[L]:
        """Return the first LINES_AT_ONCE lines between two points. Given characters, those of actions that name one."""
        query = statements.between(self._scope, bool(character_ids))
        points = {"start_at": start.at, "start_line": start.line_id, "end_at": end.at, "end_line": end.line_id}
        return await self._lines(query, limit=LINES_AT_ONCE, characters=character_ids, **points)

    async def sessions(self, from_last_mark: bool = False) -> list[Session]:
        """Return the channel's sessions, oldest first."""
        edges = {}
        for at, line_id, event, name in await self._rows(statements.session_marks(self._scope, from_last_mark)):
            edges[Point(at, line_id)] = Edge(Point(at, line_id), Marked.model_validate_json(event), name)
        start_at = min(edges).at if from_last_mark and edges else 0
        for at, line_id in await self._rows(statements.lines_after_gaps(self._scope), start_at=start_at):
            edges.setdefault(Point(at, line_id), Edge(Point(at, line_id)))
        return sessions.split_into_sessions(sorted(edges.values()))

    async def of_actions(self, action_ids: Collection[int]) -> list[L]:
        """Return these actions' lines, oldest first, less the changes that followed by rule."""
        return await self._lines(statements.of_actions(self._scope), ids=list(action_ids))

    async def undone_among(self, action_ids: Collection[int]) -> set[int]:
        """Return those of these actions that have been undone."""
        rows = await self._rows(statements.UNDONE_AMONG, ids=list(action_ids)) if action_ids else ()
        return {row.id for row in rows}

    async def with_follow_ups(self, action_id: int) -> list[L]:
        """Return a roll's lines and then those of the follow-ups that are about it, standing or not."""
        return await self._lines(statements.with_follow_ups(self._scope), action=action_id)

    async def whisper(self, action_id: int) -> list[L]:
        """Return all of a whisper's lines, whoever the reader is, with its words left out."""
        lines = await self._lines(statements.of_actions(Scope(True, False, has_table=True)), ids=[action_id])
        return [replace(line, note="") for line in lines if line.kind is Kind.WHISPER]

    async def of_ask(self, ask_id: int) -> list[L]:
        """Return an ask's answers, and the damage that they led to."""
        return await self._lines(statements.of_ask(self._scope), ask=ask_id)

    async def rolls(self, most: int, only_mine: bool) -> list[Roll]:
        """Return the latest rolls: everyone's, or only the caller's own."""
        rows = await self._rows(statements.rolls(self._scope, only_mine), limit=most)
        return [self._reader.redacted(Roll.model_validate_json(roll), *secrecy) for roll, *secrecy in rows]

    async def secrets(self, words: Sequence[str] = (), tag: int | None = None, most: int | None = None) -> list[L]:
        """Return the latest secrets that this channel has not been shown. A search reaches back to the start."""
        return await self._entries(partial(statements.unrevealed_secrets, self._scope), Search(tuple(words), tag), most)

    async def latest_secret(self) -> L | None:
        """Return the latest secret, even if it is revealed or undone, so that revealing twice shows no older one."""
        latest = await self._lines(statements.any_secrets(self._scope, outside_an_ask=False), limit=1)
        return latest[0] if latest else None

    async def other_secrets_since(self, ask_id: int) -> bool:
        """Return whether a secret that is not this ask's has been made since the ask was."""
        latest = await self._lines(statements.any_secrets(self._scope, outside_an_ask=True), limit=1, ask=ask_id)
        return any(line.action_id > ask_id or line.imported for line in latest)  # imported ids are in no order

    async def changes(
        self,
        words: Sequence[str] = (),
        tag: int | None = None,
        most: int | None = None,
        only_mine: bool = False,
        current: Collection[int] = (),
        kinds_left_out: tuple[Kind, ...] = REVERSALS,
    ) -> list[L]:
        """Return the latest changes that still stand. A search reaches back to the start.

        Of turns and declared attacks it has only those in `current`: the turns' actions, and the attacks.
        """
        statement = partial(statements.standing_changes, self._scope, only_own=only_mine, kinds_left_out=kinds_left_out)
        found = await self._entries(statement, Search(tuple(words), tag), most, current=list(current))
        await self.add_sources(found)
        return found

    async def add_sources(self, changes: Sequence[L]) -> None:
        """Say of each of these changes which check, action or attack made it, if one did."""
        changes = [change for change in changes if change.kind in _WITH_SOURCES or isinstance(change.event, Amended)]
        # What a reveal or a follow-up changes comes from the roll that it is about.
        about = {line.action_id: line.about_action for line in changes if isinstance(line.event, Revealed | Amended)}
        ids = list({about.get(change.action_id) or change.action_id for change in changes})
        by_action: dict[int, list[L]] = {}
        for line in await self._lines(statements.sources(self._scope), ids=ids) if ids else ():
            by_action.setdefault(line.action_id, []).append(line)
        for change in changes:
            if causes := by_action.get(about.get(change.action_id) or change.action_id):
                change.source, change.is_attackers = source_of(change, causes)

    async def has_rolled_since(self, line_id: int, action_id: int) -> bool:
        """Return whether the caller has made a roll since this line, other than as part of this action."""
        return bool(await self._rows(statements.own_rolls_since(self._scope), limit=1, line=line_id, action=action_id))

    async def last_gm_to_set_a_defence(self) -> list[int]:
        """Return a list of the id of the last GM to set a standing defence, if any. It can find a GM by role."""
        return [row.actor_id for row in await self._rows(statements.LAST_GM_TO_SET_A_DEFENCE) if row.actor_id]

    async def sets_rolled(self, user_id: int, game_id: str = "") -> int:
        """Return how many times a player has rolled attributes at this table, in one game or in all."""
        in_the_roll = f'"game":"{game_id}"' if game_id else ""
        [(total,)] = await self._rows(statements.SETS_ROLLED, user=user_id, game=in_the_roll)
        return int(total)


def public_history(execute: Execute, actor: Actor, as_story: bool = False) -> History[PublicLine]:
    """Return the journal as anyone in the actor's channel may read it."""
    return History(execute, actor.onlooker(), as_story)


def _entry_id(row: Any) -> int:
    """Return the id of the ask that a row answers, or else of its action."""
    return int(row.ask_id if row.ask_id and row.roll else row.id)
