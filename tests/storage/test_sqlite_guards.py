import asyncio
import sqlite3
from contextlib import closing

from storage import sqlite
from storage.database import Database


def test_a_log_that_a_reader_holds_is_not_reported_empty(tmp_path):
    file, log = tmp_path / "tablehand.db", tmp_path / "tablehand.db-wal"
    with closing(sqlite3.connect(file)) as writer, closing(sqlite3.connect(file)) as reader:
        writer.executescript("PRAGMA journal_mode=WAL; CREATE TABLE notes (text); INSERT INTO notes VALUES ('Quux')")
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM notes").fetchall()
        writer.executescript("DELETE FROM notes")
        assert (sqlite.empty_log(file), b"Quux" in log.read_bytes()) == (False, True)
        reader.rollback()
        assert (sqlite.empty_log(file), log.read_bytes()) == (True, b"")


async def test_scrubbing_goes_on_until_a_long_read_ends(tmp_path, monkeypatch):
    monkeypatch.setattr("storage.database._SCRUB_AGAIN_AFTER", 0)
    file, log, tries = tmp_path / "tablehand.db", tmp_path / "tablehand.db-wal", asyncio.Queue()
    loop, empty_log = asyncio.get_running_loop(), sqlite.empty_log

    def watched(file):
        loop.call_soon_threadsafe(tries.put_nowait, emptied := empty_log(file))
        return emptied

    monkeypatch.setattr(sqlite, "empty_log", watched)
    database = Database(f"sqlite:///{file}")
    with closing(sqlite3.connect(file)) as writer, closing(sqlite3.connect(file)) as reader:
        writer.executescript("PRAGMA journal_mode=WAL; CREATE TABLE notes (text); INSERT INTO notes VALUES ('Quux')")
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM notes").fetchall()
        writer.executescript("DELETE FROM notes")
        await database.scrub()
        async with asyncio.timeout(30):
            assert [await tries.get() for _ in range(3)] == [False] * 3
            reader.rollback()
            while not await tries.get():
                pass
        assert log.read_bytes() == b""
    await database.close()
