"""The automatic backups of a SQLite database: one a day, deleted by age.

They are named by date and not counted, so no number of restarts can push a good one out.
"""

import asyncio
import logging
import re
from collections.abc import Iterator
from datetime import UTC, date, datetime
from pathlib import Path
from threading import Event

from storage.errors import Unusable
from storage.maintenance.backup import PARTIAL_SUFFIX, back_up

log = logging.getLogger(__name__)

DEFAULT_DAYS = 7
_SECONDS_BETWEEN_CHECKS = 60 * 60


class BackupSchedule:
    """Makes today's backup and deletes expired ones. With `days` of 0 it makes none, and old ones still expire."""

    def __init__(self, database_file: Path, days: int) -> None:
        self.database_file = database_file
        self.folder = database_file.with_name(f"{database_file.stem}-backups")
        self._is_enabled = days > 0
        self._days_kept = days or DEFAULT_DAYS
        self._cancel = Event()

    def require_database(self) -> None:
        """Raise if the database has gone and its backups remain, since backups of an empty one would replace them."""
        if self.database_file.exists() and self.database_file.stat().st_size > 0:
            return
        if newest := _newest_finished(self._daily_backups()):
            raise Unusable(
                f"{self.database_file} is missing or empty, but it has backups. To restore the newest daily one, copy "
                f"{newest} to that name. To start afresh, move or delete {self.folder}."
            )

    async def run(self) -> None:
        """Call `catch_up` now and then every hour, off the event loop, until cancelled."""
        try:
            while True:
                await asyncio.to_thread(self.catch_up, datetime.now(UTC).date())
                await asyncio.sleep(_SECONDS_BETWEEN_CHECKS)
        finally:
            self._cancel.set()

    def catch_up(self, today: date) -> None:
        """Make today's backup if there is none, and delete expired ones. A failure is logged, not raised."""
        target = self.folder / f"{self.database_file.stem}-{today}.db"
        try:
            self._delete_expired(today)  # first, to make room
            if self._is_enabled and not target.exists():
                self.folder.mkdir(exist_ok=True)
                back_up(self.database_file, target, cancel=self._cancel)
                log.info("Backed up the database to %s", target)
                self._delete_expired(today)
        except (Unusable, OSError) as error:
            if not self._cancel.is_set():
                log.warning("No backup was made, and I will try again in an hour. %s", error)

    def _delete_expired(self, today: date) -> None:
        """Delete what is too old or was cut short. While backups are on, the newest is always spared."""
        backups = self._daily_backups() | self._upgrade_backups()
        newest = _newest_finished(backups)
        for path, day in backups.items():
            if self._is_enabled and path == newest:
                continue
            if path.suffix == PARTIAL_SUFFIX or (today - day).days >= self._days_kept:
                try:
                    path.unlink()
                    log.info("Deleted the old backup %s", path)
                except OSError as error:  # Windows can't delete a file that another program has open
                    log.warning("I can't delete an old backup, and will try again in an hour: %s", error)

    def _daily_backups(self) -> dict[Path, date]:
        """Return the date of each daily backup file, finished or not."""
        return dict(self._find(self.folder, r"(\d{4}-\d\d-\d\d)"))

    def _upgrade_backups(self) -> dict[Path, date]:
        """Return the copies that `upgrade` leaves beside the database before it migrates."""
        return dict(self._find(self.database_file.parent, r"before-\d{4}-(\d{8})-\d{6}(-\d+)?"))

    def _find(self, folder: Path, pattern: str) -> Iterator[tuple[Path, date]]:
        """Yield the files that have a name we give, with the date in it. The host's own files never match."""
        name = rf"{re.escape(self.database_file.stem)}-{pattern}\.db({re.escape(PARTIAL_SUFFIX)})?"
        for path in folder.glob("*"):
            if match := re.fullmatch(name, path.name):
                try:
                    yield path, date.fromisoformat(match[1])
                except ValueError:
                    continue


def _newest_finished(backups: dict[Path, date]) -> Path | None:
    """Return the newest backup file that was not cut short, or None."""
    finished = [path for path in backups if path.suffix != PARTIAL_SUFFIX]
    return max(finished, key=lambda path: backups[path], default=None)
