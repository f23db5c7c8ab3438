"""The errors that storage raises."""

from engine.errors import Refusal, Remedy


class Unavailable(Exception):
    """The database is locked, full or out of reach."""

    def __init__(self, reason: str, may_have_saved: bool = False) -> None:
        super().__init__(reason)
        self.may_have_saved = may_have_saved


class StaleState(Exception):
    """Another process changed the server first. Nothing was saved, and the command can simply be run again."""


class AlreadyDone(Refusal):
    """Raised when an interaction's action has been stored before."""

    def __init__(self) -> None:
        super().__init__("Discord sent me that twice, and it counted once.", Remedy.READ_LOG)


class Unusable(Exception):
    """The database or the application can't be used as it is. The message is for the host."""
