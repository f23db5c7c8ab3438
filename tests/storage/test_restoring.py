"""A write-ahead log that a killed bot left behind is replayed only into its own database."""

import os
import shutil
import sqlite3
from contextlib import closing

import pytest

from storage import sqlite
from storage.database import Database
from storage.errors import Damaged, Unusable
from storage.maintenance.backup import back_up


@pytest.fixture
def file(tmp_path):
    """A killed bot's database of 301 notes, the last of them in its log. backup.db and copy.db hold 100."""
    live, file = tmp_path / "live.db", tmp_path / "our game #1.db"
    with closing(sqlite3.connect(live, isolation_level=None)) as connection:

        def add_notes(count):
            connection.executemany("INSERT INTO notes VALUES (hex(randomblob(200)))", [()] * count)

        connection.executescript("PRAGMA journal_mode=WAL; PRAGMA synchronous=OFF; CREATE TABLE notes (text UNIQUE)")
        add_notes(100)
        connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        back_up(live, tmp_path / "backup.db")
        shutil.copy(live, tmp_path / "copy.db")
        add_notes(200)
        connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        connection.execute("INSERT INTO notes VALUES (hex(zeroblob(5000)))")  # long, so that the database grows
        for suffix in ("", "-wal", "-shm"):
            shutil.copy(f"{live}{suffix}", f"{file}{suffix}")
    os.utime(log_of(file), (0, 0))
    return file


def log_of(file):
    return file.with_name(f"{file.name}-wal")


def notes_in(file):
    sqlite.require_own_log(file)
    with closing(sqlite3.connect(file)) as connection:
        assert connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        return connection.execute("SELECT count(*) FROM notes").fetchone()[0]


def test_a_killed_bots_own_log_is_replayed(file):
    assert notes_in(file) == 301


def test_an_ordinary_crash_costs_no_check_of_the_whole_database(file, monkeypatch):
    os.utime(log_of(file), (2**32, 2**32))
    monkeypatch.delattr(sqlite, "is_sound")
    assert notes_in(file) == 301


@pytest.mark.parametrize("restore", [shutil.copy, shutil.copy2, os.replace])
@pytest.mark.parametrize("name", ["backup.db", "copy.db"])
def test_a_restore_beside_a_stale_log_is_refused_until_the_log_is_moved(file, tmp_path, name, restore):
    restore(tmp_path / name, file)
    before = file.read_bytes(), log_of(file).read_bytes()
    with pytest.raises(Unusable, match=r"move our game #1\.db-wal"):
        sqlite.require_own_log(file)
    assert (file.read_bytes(), log_of(file).read_bytes()) == before
    log_of(file).rename(tmp_path / "moved")
    assert notes_in(file) == 100


@pytest.mark.parametrize("lose", [os.unlink, lambda file: file.write_bytes(b"")])
def test_a_log_without_its_database_is_refused(file, lose):
    lose(file)
    with pytest.raises(Unusable, match="missing or empty"):
        sqlite.require_own_log(file)
    assert log_of(file).stat().st_size > 0


def test_a_copy_of_the_same_size_that_the_log_would_damage_is_refused(file, tmp_path):
    other = shutil.copy(file, tmp_path / "other.db")
    with closing(sqlite3.connect(other)) as connection:
        connection.executescript("UPDATE notes SET text = hex(randomblob(200))")
    shutil.copy(other, file)
    with pytest.raises(Unusable, match="does not match"):
        sqlite.require_own_log(file)


@pytest.mark.parametrize("length", [10, 40, 5000, -1])
def test_a_log_that_a_power_cut_tore_is_still_its_own(file, length):
    log_of(file).write_bytes(log_of(file).read_bytes()[:length])
    os.utime(log_of(file), (0, 0))
    assert notes_in(file) == 300


def test_an_empty_log_is_harmless(file, tmp_path):
    shutil.copy(tmp_path / "backup.db", file)
    log_of(file).write_bytes(b"")
    assert notes_in(file) == 100


@pytest.mark.skipif(os.name == "nt", reason="makes a symbolic link")
def test_the_log_is_found_through_a_link(file, tmp_path):
    shutil.copy(tmp_path / "backup.db", file)
    (tmp_path / "alias.db").symlink_to(file)
    with pytest.raises(Unusable):
        sqlite.require_own_log(tmp_path / "alias.db")


@pytest.mark.parametrize("statement", ["SELECT max(text || '') FROM notes NOT INDEXED", "DELETE FROM notes"])
async def test_damage_that_is_met_in_play_points_to_restoring(file, tmp_path, statement):
    with (tmp_path / "backup.db").open("r+b") as damaged:
        damaged.seek(4096)
        damaged.write(b"\xff" * 4096)
    database = Database(f"sqlite:///{tmp_path / 'backup.db'}")
    with pytest.raises(Damaged, match=r"is damaged.*restore a backup"):
        async with database.write() as connection:
            await connection.exec_driver_sql(statement)
    await database.close()


def test_an_empty_file_is_not_backed_up_as_if_it_were_a_database(tmp_path):
    (tmp_path / "tablehand.db").touch()
    with pytest.raises(Unusable, match="There is no database"):
        back_up(tmp_path / "tablehand.db")
