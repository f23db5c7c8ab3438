"""Logging that keeps the token and database passwords out, whichever library quotes them."""

import logging
import sys
from collections.abc import Iterable
from types import TracebackType

log = logging.getLogger("tablehand")


class RedactingFormatter(logging.Formatter):
    """Formats log records with every known secret replaced by ***."""

    def __init__(self) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s")
        self._secrets: set[str] = set()

    def hide(self, secrets: Iterable[str]) -> None:
        """Add these secrets to those that are redacted from now on."""
        self._secrets.update(filter(None, secrets))

    def redact(self, text: str) -> str:
        # Longest first, or a secret that is part of another would leave the rest of that one showing.
        for secret in sorted(self._secrets, key=len, reverse=True):
            text = text.replace(secret, "***")
        return text

    def format(self, record: logging.LogRecord) -> str:
        return self.redact(super().format(record))


def start_logging(formatter: RedactingFormatter) -> None:
    """Send logs, warnings and uncaught errors to standard error, all through the formatter."""
    handler = logging.StreamHandler()
    handler.setFormatter(formatter)
    logging.basicConfig(level=logging.INFO, handlers=[handler])
    logging.getLogger("alembic").setLevel(logging.WARNING)
    logging.captureWarnings(True)
    sys.excepthook = _log_uncaught


def _log_uncaught(kind: type[BaseException], error: BaseException, traceback: TracebackType | None) -> None:
    log.critical("Stopped by an unexpected error", exc_info=(kind, error, traceback))
