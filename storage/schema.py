"""The database as the latest migration leaves it. Documents are JSON text."""

from typing import Any

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    ForeignKey,
    Index,
    Integer,
    MetaData,
    Table,
    Text,
    TextClause,
    UniqueConstraint,
    false,
    text,
)
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.ext.asyncio import AsyncConnection

metadata = MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
    }
)

# SQLite numbers rows only in a column that is called INTEGER, which holds 64 bits there.
RowId = BigInteger().with_variant(Integer, "sqlite")


def _numbered(name: str, *columns: Any) -> Table:
    """Return a table whose rows get ids that are never used again."""
    # Without AUTOINCREMENT, SQLite reuses ids, and an old button would point at someone else.
    return Table(name, metadata, Column("id", RowId, primary_key=True), *columns, sqlite_autoincrement=True)


def _belongs_to(name: str, target: str, nullable: bool = False, index: bool = True) -> Column[int]:
    """Return a foreign key column whose row is deleted with the row that it refers to."""
    return Column(name, BigInteger, ForeignKey(target, ondelete="CASCADE"), nullable=nullable, index=index)


def _imported() -> tuple[Column[int], Index]:
    """Return the column and index that mark a row from a file. It is hidden while `staged_imports` holds that id."""
    return Column("import_id", BigInteger), _only(text("import_id IS NOT NULL"), "import_id")


def _only(condition: TextClause, *columns: str, name: str | None = None) -> Index:
    """Return a partial index. A query must repeat its condition word for word."""
    return Index(name, *columns, sqlite_where=condition, postgresql_where=condition)


IS_RARE = text("kind IN ('attributes', 'create', 'defence', 'session')")
IS_SECRET = text("visibility IN ('blind', 'hidden')")
IS_NO_ROLL = text("roll IS NULL")


servers = Table(
    "servers",
    metadata,
    Column("id", BigInteger, primary_key=True, autoincrement=False),
    Column("has_bot", Boolean, nullable=False),  # a server can install the commands alone, and then never "removes" it
    Column("removed_at", BigInteger),
    Column("application_id", BigInteger),  # the application last seen on it, which alone can lose it
    # Every commit that changes one of its tables adds 1, so a process can tell whether what it has cached is current.
    # It starts at random, so that a server that was erased and came back never repeats a version.
    Column("version", BigInteger, nullable=False, server_default="0"),
)

tables = _numbered(
    "tables",
    _belongs_to("guild_id", "servers.id", index=False),
    Column("home_channel_id", BigInteger, nullable=False),  # 0 for the server's own table
    Column("settings", Text, nullable=False),
    UniqueConstraint("guild_id", "home_channel_id"),
)

# The text of each game that a table has from a file, and of the last few that it had. Its settings name them by digest.
game_files = Table(
    "game_files",
    metadata,
    Column("table_id", BigInteger, ForeignKey("tables.id", ondelete="CASCADE"), primary_key=True),
    Column("digest", Text, primary_key=True),
    Column("text", Text, nullable=False),
    Column("used_at", BigInteger, nullable=False, server_default="0"),  # when it last came into use or left it
)

# Tables on no server. Each stands for a staged import, or for the pending deletion of a table or of a user's data.
_limbo = Table(
    "limbo",
    metadata,
    Column("id", BigInteger, ForeignKey("tables.id", ondelete="CASCADE"), primary_key=True, autoincrement=False),
    Column("kept_until", BigInteger, nullable=False),  # an import keeps putting this off; 0 once it is to be cleared
    Column("user_id", BigInteger),
    Column("last_line_id", BigInteger),  # what that user does after this is new, and stays
)

# That one table does two jobs, and the code calls it by the one that is meant.
staged_imports = pending_deletions = _limbo

channels = Table(
    "channels",
    metadata,
    Column("id", BigInteger, primary_key=True, autoincrement=False),
    _belongs_to("table_id", "tables.id"),
)

characters = _numbered(
    "characters",
    _belongs_to("table_id", "tables.id", index=False),
    Column("owner_id", BigInteger),
    Column("owner_name", Text, nullable=False),
    Column("name", Text, nullable=False),
    Column("game", Text, nullable=False),
    Column("sheet", Text, nullable=False),
    Column("origin", Text, nullable=False),
    Column("set_number", Integer, nullable=False),
    Column("status", Text, nullable=False),
    Column("active", Boolean, nullable=False),
    Column("known_in", Text),
    Column("parts", Text, nullable=False, server_default="{}"),
    Column("place", BigInteger, nullable=False, server_default="0"),  # lists are in this order, since ids are random
    *_imported(),
    Index(None, "table_id", "owner_id"),
    Index(None, "owner_id", "status"),
)

actions = Table(
    "actions",
    metadata,
    Column("id", BigInteger, primary_key=True, autoincrement=False),  # the interaction's, so that none counts twice
    _belongs_to("table_id", "tables.id", nullable=True, index=False),  # none in a direct message
    Column("channel_id", BigInteger, nullable=False),
    Column("actor_id", BigInteger, index=True),
    Column("actor_name", Text, nullable=False),
    Column("by_gm", Boolean, nullable=False),
    Column("kind", Text, nullable=False),
    Column("visibility", Text, nullable=False),
    Column("note", Text, nullable=False),
    Column("at", BigInteger, nullable=False),
    Column("undone", Boolean, nullable=False),
    Column("amount", BigInteger),
    Column("parent_id", BigInteger),  # the channel of the public thread that it was made in
    Column("sealed", Boolean, nullable=False, server_default=false()),  # for GMs alone: nobody knows who saw it
    Column("cause_id", BigInteger),  # the action that it followed from, and is undone with
    Column("ask_id", BigInteger),  # the ask that it answers, or is otherwise about
    _only(text("cause_id IS NOT NULL"), "cause_id"),
    _only(text("ask_id IS NOT NULL"), "ask_id"),
    *_imported(),
    Index(None, "table_id", "at"),
    _only(IS_SECRET, "table_id", "at", name="ix_actions_secret"),
    _only(IS_RARE, "table_id", "at", name="ix_actions_rare"),
)

# Each is one roll, one change to a character or another entity, or one event.
lines = _numbered(
    "lines",
    _belongs_to("action_id", "actions.id"),
    Column("table_id", BigInteger),
    _belongs_to("character_id", "characters.id", nullable=True),
    Column("owner_id", BigInteger),
    Column("former_owner_id", BigInteger),
    Column("roll", Text),
    Column("left_as", Text),  # for a move, the character's row as it left its old table
    Column("delta", Text),
    Column("event", Text),
    Column("other_id", BigInteger),  # a second character in the event
    Column("public_name", Text),  # the character's, as the channel knew it then. None for an NPC whom it had not met
    Column("other_public_name", Text),
    Column("entity", Text),  # what the delta changed, if not a character; or "action", for an event about another
    Column("entity_id", BigInteger),
    Column("mode", Text),  # None for a direct change, and otherwise "automatic" or "permanent"
    _only(text("entity_id IS NOT NULL"), "entity_id", "id"),
    _only(text("other_id IS NOT NULL"), "other_id"),
    Index(None, "table_id", "id"),
    _only(text("left_as IS NOT NULL"), "table_id"),
    _only(IS_NO_ROLL, "table_id", "id", name="ix_lines_no_roll"),
)

# Everything at a table that the journal changes, other than its settings, its channels and its characters.
entities = Table(
    "entities",
    metadata,
    Column("table_id", BigInteger, ForeignKey("tables.id", ondelete="CASCADE"), primary_key=True),
    Column("kind", Text, primary_key=True),
    Column("id", BigInteger, primary_key=True, autoincrement=False),
    Column("live", Boolean, nullable=False),  # whether it is loaded with its table
    Column("owner_id", BigInteger),  # the user whose data it holds, if any
    Column("document", Text, nullable=False),
    *_imported(),
    Index(None, "table_id", "live", "kind", "id"),
    _only(text("owner_id IS NOT NULL"), "owner_id"),
)

# A refused command, kept so that one tap can send it again with the unclear part put right.
retries = _numbered(
    "retries",
    _belongs_to("table_id", "tables.id", nullable=True),
    Column("user_id", BigInteger, nullable=False, index=True),
    Column("retry", Text, nullable=False),
    Column("at", BigInteger, nullable=False),
)


# Messages that show something which can change, so that they can be redrawn when it does.
cards = Table(
    "cards",
    metadata,
    Column("id", BigInteger, primary_key=True, autoincrement=False),  # the message's
    _belongs_to("table_id", "tables.id", index=False),
    Column("channel_id", BigInteger, nullable=False),
    Column("kind", Text, nullable=False),
    Column("subject_id", BigInteger, nullable=False),
    Column("private", Boolean, nullable=False),
    Column("behind", Boolean, nullable=False),
    Column("parent_id", BigInteger),  # the channel's own id or, for a thread, its parent's
    Index(None, "table_id", "subject_id"),
)


def upsert(connection: AsyncConnection, table: Table) -> sqlite.Insert | postgresql.Insert:
    """Return an INSERT that can be told what to do on a conflict."""
    return (sqlite if connection.dialect.name == "sqlite" else postgresql).insert(table)  # type: ignore[no-any-return]
