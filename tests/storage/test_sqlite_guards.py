import sqlite3
from contextlib import closing

from storage import sqlite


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
