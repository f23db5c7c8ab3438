"""Committing many interactions' writes in one transaction."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cache, lru_cache
from itertools import compress

from sqlalchemy import Executable, Insert, Table, bindparam, insert, select, tuple_, update
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import IntegrityError
from sqlalchemy.ext.asyncio import AsyncConnection

from engine.errors import Refusal
from storage.database import Database
from storage.errors import AlreadyDone
from storage.schema import actions, cards, characters, entities, lines, servers, tables

Row = dict[str, object]
Job = Callable[[AsyncConnection], Awaitable[object]]


class Write(Enum):
    """The statements that a commit is made of, in an order that their foreign keys allow."""

    SAVE_SETTINGS = auto()
    SAVE_CHARACTER = auto()
    SAVE_ENTITY = auto()
    ADD_ACTION = auto()
    ADD_LINE = auto()
    MARK_UNDONE = auto()
    SAVE_CARD = auto()


@dataclass(slots=True)
class Commit:
    """What one interaction writes. It is saved whole or not at all."""

    rows: dict[Write, list[Row]] = field(default_factory=dict)
    jobs: Sequence[Job] = ()  # rarer writes, which run first
    decided_on: tuple[int, int] | None = None  # the server and its version, if the commit changes a table's state

    def add(self, write: Write, *rows: Row) -> None:
        """Queue rows to be written by one kind of statement."""
        if rows:
            self.rows.setdefault(write, []).extend(rows)


@lru_cache(maxsize=2)
def _advancing_versions(database: Database) -> Executable:
    """Return the statement that adds 1 to the version of each server that is unchanged, and returns their ids."""
    unchanged = select(servers.c.id).where(
        servers.c.id.in_(bindparam("ids", expanding=True)),
        tuple_(servers.c.id, servers.c.version).in_(bindparam("versions", expanding=True)),
    )
    # A server that another process has locked is skipped, so that the rest of the batch does not wait for it.
    unlocked = unchanged.with_for_update(skip_locked=True, key_share=True).correlate(None)
    advancing = update(servers).where(servers.c.id.in_(unlocked)).values(version=servers.c.version + 1)
    return advancing.returning(servers.c.id, *database.transaction_limits())


def _upsert(dialect: str, table: Table) -> Insert:
    """Return an INSERT that updates the row if its primary key exists, leaving its `import_id` alone."""
    statement = (sqlite if dialect == "sqlite" else postgresql).insert(table)
    kept = {*table.primary_key.columns.keys(), "import_id"}
    new_values = {column.name: column for column in statement.excluded if column.name not in kept}
    upsert: Insert = statement.on_conflict_do_update(index_elements=table.primary_key.columns, set_=new_values)
    return upsert


@cache
def _statements(dialect: str) -> dict[Write, Executable]:
    """Return the SQL statement for each kind of write, in the order in which they must run."""
    return {
        Write.SAVE_SETTINGS: update(tables).where(tables.c.id == bindparam("row_id")),
        Write.SAVE_CHARACTER: _upsert(dialect, characters),
        Write.SAVE_ENTITY: _upsert(dialect, entities),
        Write.ADD_ACTION: insert(actions),
        Write.ADD_LINE: insert(lines),
        Write.MARK_UNDONE: update(actions).where(actions.c.id == bindparam("row_id")),
        Write.SAVE_CARD: _upsert(dialect, cards),
    }


async def commit_together(database: Database, commits: Sequence[Commit]) -> list[bool]:
    """Save several commits in one transaction, and return whether each was saved. A stale one is left out."""
    only_cards = all(commit.rows.keys() == {Write.SAVE_CARD} for commit in commits)
    has_jobs = any(commit.jobs for commit in commits)
    try:
        async with database.write() if has_jobs else database.write_batch(only_cards) as connection:
            are_current = await _advance_versions(database, connection, commits)
            await _write(connection, list(compress(commits, are_current)))
    except IntegrityError as error:
        raise refusal_for(error) from None
    return are_current


def refusal_for(error: IntegrityError) -> Exception:
    """Return what to tell a user whose write broke a constraint."""
    problem = str(error.orig).lower()
    if "unique" in problem:
        return AlreadyDone()
    if "foreign key" in problem:
        return Refusal("This table, or a character in that, has just been erased. Nothing was saved.")
    return error


async def _advance_versions(database: Database, connection: AsyncConnection, commits: Sequence[Commit]) -> list[bool]:
    """Add 1 to the version of each commit's server if it is unchanged, and return whether each commit is current."""
    # A server's lock lets it have one such commit at a time.
    versions = [commit.decided_on for commit in commits if commit.decided_on]
    if not versions:
        return [True] * len(commits)
    parameters = {"ids": [guild_id for guild_id, _ in versions], "versions": versions}
    advanced = set((await connection.execute(_advancing_versions(database), parameters)).scalars())
    return [commit.decided_on is None or commit.decided_on[0] in advanced for commit in commits]


async def _write(connection: AsyncConnection, commits: Sequence[Commit]) -> None:
    """Run the commits' jobs, and then write all of their rows with one statement for each kind."""
    for commit in commits:
        for job in commit.jobs:
            await job(connection)
    for write, statement in _statements(connection.dialect.name).items():
        rows = [row for commit in commits for row in commit.rows.get(write, ())]
        if rows:
            await connection.execute(statement, rows)
