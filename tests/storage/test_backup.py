import asyncio
import os
import shutil
import sqlite3
from contextlib import closing
from datetime import UTC, date, datetime, timedelta
from pathlib import Path
from threading import Event
from types import SimpleNamespace

import pytest

from storage.errors import Unusable
from storage.maintenance import backup, backup_schedule
from storage.maintenance.backup import back_up
from storage.maintenance.backup_schedule import BackupSchedule

ROWS = 300


def day(number):
    return date(2030, 1, 1) + timedelta(number - 1)


@pytest.fixture
def file(tmp_path):
    return tmp_path / "tablehand.db"


@pytest.fixture
def live(file):
    """An open connection to the database, which fails at once if it has to wait."""
    with closing(sqlite3.connect(file, timeout=0, isolation_level=None)) as connection:
        connection.executescript("PRAGMA journal_mode=WAL; PRAGMA synchronous=OFF; CREATE TABLE notes (text)")
        connection.executemany("INSERT INTO notes VALUES (?)", [("x" * 1000,)] * ROWS)
        yield connection


def rows_in(path):
    with closing(sqlite3.connect(path)) as connection:
        assert connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        return connection.execute("SELECT count(*) FROM notes").fetchone()[0]


def days_kept(schedule):
    """The day of the month of each file in the folder. Anything else there fails the test."""
    return sorted(int(path.name.removeprefix("tablehand-2030-01-")[:-3]) for path in schedule.folder.iterdir())


def schedule_after(file, days_run):
    schedule = BackupSchedule(file, 7)
    for number in range(1, days_run + 1):
        schedule.catch_up(day(number))
    return schedule


def test_two_backups_in_one_second_are_both_kept(file, live):
    assert len({back_up(file) for _ in range(3)}) == 3


def test_commits_go_on_during_a_backup_which_holds_one_moment(file, live, monkeypatch):
    monkeypatch.setattr(backup, "_PAGES_PER_STEP", 5)
    monkeypatch.setattr(os, "fsync", lambda _: live.execute("INSERT INTO notes VALUES ('during')"))
    copy = back_up(file)
    assert rows_in(copy) == ROWS
    assert rows_in(file) > ROWS + 10


def test_a_backup_is_one_plain_file(file, live):
    with closing(sqlite3.connect(back_up(file))) as copy:
        assert copy.execute("PRAGMA journal_mode").fetchall() == [("delete",)]


def test_a_cancelled_backup_leaves_nothing(file, live, tmp_path):
    cancel = Event()
    cancel.set()
    with pytest.raises(Unusable, match="cancelled"):
        back_up(file, tmp_path / "copy.db", cancel=cancel)
    assert list(tmp_path.glob("copy*")) == []


def test_seven_days_are_kept(file, live):
    assert days_kept(schedule_after(file, 10)) == [4, 5, 6, 7, 8, 9, 10]


def test_the_setting_changes_how_many(file, live):
    schedule = schedule_after(file, 7)
    BackupSchedule(file, 2).catch_up(day(8))
    assert days_kept(schedule) == [7, 8]


def test_a_crash_loop_neither_replaces_nor_pushes_out_a_backup(file, live):
    schedule = schedule_after(file, 7)
    live.execute("DELETE FROM notes")
    for _ in range(20):
        BackupSchedule(file, 7).catch_up(day(7))
    assert [rows_in(path) for path in schedule.folder.iterdir()] == [ROWS] * 7


def test_after_a_long_stop_a_new_backup_replaces_the_expired_ones(file, live):
    schedule = schedule_after(file, 7)
    schedule.catch_up(day(30))
    assert days_kept(schedule) == [30]


def test_with_backups_turned_off_none_is_made_and_the_old_ones_expire(file, live):
    schedule_after(file, 7)
    schedule = BackupSchedule(file, 0)
    schedule.catch_up(day(10))
    assert days_kept(schedule) == [4, 5, 6, 7]
    schedule.catch_up(day(14))
    assert days_kept(schedule) == []


@pytest.mark.parametrize("days", [0, 7])
def test_a_backup_from_before_an_upgrade_expires_and_the_hosts_own_never_do(file, live, days):
    today = datetime.now(UTC).date()
    schedule = BackupSchedule(file, days)
    schedule.folder.mkdir()
    before_upgrade = back_up(file, label="before-0003")
    hosts_own = [back_up(file), back_up(file, schedule.folder), back_up(file, schedule.folder / "keep.db")]
    schedule.catch_up(today + timedelta(6))
    assert before_upgrade.exists()
    schedule.catch_up(today + timedelta(8))
    assert not before_upgrade.exists()
    assert all(path.exists() for path in hosts_own)


def test_what_a_kill_cut_short_is_deleted(file, live):
    schedule = schedule_after(file, 1)
    for number in (2, 3):
        (schedule.folder / f"tablehand-{day(number)}.db.partial").write_bytes(b"half")
    schedule.catch_up(day(3))
    assert days_kept(schedule) == [1, 3]


def test_what_a_kill_cut_short_is_not_spared_in_place_of_the_last_good_backup(file, live, monkeypatch):
    schedule = schedule_after(file, 1)
    (schedule.folder / f"tablehand-{day(29)}.db.partial").write_bytes(b"half")
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=2**20))
    schedule.catch_up(day(30))
    assert [path.name for path in schedule.folder.iterdir()] == [f"tablehand-{day(1)}.db"]


def test_a_backup_that_would_fill_the_disk_is_not_begun(file, live, monkeypatch, caplog):
    schedule = schedule_after(file, 3)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=2**20))
    schedule.catch_up(day(30))
    assert days_kept(schedule) == [3]
    assert "free disk space" in caplog.text


def test_a_disk_that_fills_part_way_spares_the_database_and_the_last_backup(file, live, caplog):
    resource = pytest.importorskip("resource")
    schedule = schedule_after(file, 3)
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, limits[1]))
    try:
        schedule.catch_up(day(30))
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert "No backup was made" in caplog.text
    assert days_kept(schedule) == [3]
    assert rows_in(file) == rows_in(next(schedule.folder.iterdir())) == ROWS
    schedule.catch_up(day(30))
    assert days_kept(schedule) == [30]


def test_a_damaged_database_never_replaces_the_last_good_backup(file, live, caplog):
    schedule = schedule_after(file, 3)
    live.close()
    with file.open("r+b") as damaged:
        damaged.seek(20 * 4096)
        damaged.write(b"\xff" * 4096)
    schedule.catch_up(day(30))
    assert days_kept(schedule) == [3]
    assert "No backup was made" in caplog.text
    assert "is damaged" in caplog.text


def test_a_copy_whose_index_disagrees_with_its_rows_is_no_backup(file, live, caplog):
    live.executescript("CREATE TABLE names (name UNIQUE); INSERT INTO names VALUES ('Quux')")
    schedule = schedule_after(file, 3)
    live.close()
    file.write_bytes(file.read_bytes().replace(b"Quux", b"Quuz", 1))
    for number in range(4, 20):
        schedule.catch_up(day(number))
    assert days_kept(schedule) == [3]
    assert "restore a backup" in caplog.text


def test_an_old_backup_that_cannot_be_deleted_does_not_stop_new_ones(file, live, monkeypatch):
    schedule, unlink = schedule_after(file, 3), Path.unlink

    def unlink_unless_open(path, **options):
        if path.name == "tablehand-2030-01-01.db":
            raise PermissionError("It is being used by another process")
        unlink(path, **options)

    monkeypatch.setattr(Path, "unlink", unlink_unless_open)
    schedule.catch_up(day(30))
    assert days_kept(schedule) == [1, 30]


async def test_a_running_bot_backs_up_again_on_each_new_day(file, live, monkeypatch):
    moments = (datetime(2030, 1, number, tzinfo=UTC) for number in (1, 1, 2, 3))

    def now(_):
        moment = next(moments, None)
        if moment is None:
            raise asyncio.CancelledError
        return moment

    monkeypatch.setattr(backup_schedule, "_SECONDS_BETWEEN_CHECKS", 0)
    monkeypatch.setattr(backup_schedule, "datetime", SimpleNamespace(now=now))
    schedule = BackupSchedule(file, 7)
    with pytest.raises(asyncio.CancelledError):
        await schedule.run()
    assert days_kept(schedule) == [1, 2, 3]


@pytest.mark.parametrize("suffix", ["-journal", "-copied"])
def test_a_backup_may_not_take_a_name_that_the_database_uses(file, live, suffix):
    with pytest.raises(Unusable, match="needs for itself"):
        back_up(file, Path(f"{file}{suffix}"))
