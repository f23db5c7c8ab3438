"""The errors that storage raises."""

from engine.errors import Refusal, Remedy


class Unavailable(Exception):
    """The database is locked, full or out of reach."""

    def __init__(self, reason: str, may_have_saved: bool = False) -> None:
        super().__init__(reason)
        self.may_have_saved = may_have_saved


class Damaged(Unavailable):
    """The database is corrupt, which no wait or restart will mend. The message is for the host."""

    def __init__(self, detail: str) -> None:
        super().__init__(f"it is damaged ({detail}). Stop the bot and restore a backup, as docs/hosting.md describes")


class CopyFailed(Exception):
    """A copy to PostgreSQL met an outage, and can be tried again. The message is for the host."""


class StaleState(Exception):
    """Another process changed the server first. Nothing was saved, and the command can simply be run again."""


class AlreadyDone(Refusal):
    """Raised when an interaction's action has been stored before."""

    def __init__(self) -> None:
        super().__init__("Discord sent me that twice, and it counted once.", Remedy.READ_LOG)


class Unusable(Exception):
    """The database or the application can't be used as it is. The message is for the host."""
