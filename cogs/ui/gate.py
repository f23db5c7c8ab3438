"""A rate limit, a clock for the age of interactions, and a small cache whose entries expire."""

import time
from collections import OrderedDict
from typing import Generic, TypeVar

from discord.utils import DISCORD_EPOCH

_WINDOW = 60.0

K = TypeVar("K")
V = TypeVar("V")


class RateLimit:
    """Limits each user's uses in the minute that starts with their first. A limit of 0 allows any number."""

    def __init__(self, per_minute: int) -> None:
        self.per_minute = per_minute
        self._windows: OrderedDict[int, tuple[float, int]] = OrderedDict()

    def wait(self, user_id: int, now: float) -> float:
        """Count one use. Return the seconds to wait, or 0 if it is allowed."""
        if not self.per_minute:
            return 0
        while self._windows and next(iter(self._windows.values()))[0] <= now:
            self._windows.popitem(last=False)
        expires_at, used = self._windows.get(user_id, (now + _WINDOW, 0))
        self._windows[user_id] = expires_at, used + 1
        return expires_at - now if used >= self.per_minute else 0


class InteractionClock:
    """Tells an interaction's age from the time in its id, allowing for a host whose clock differs from Discord's."""

    def __init__(self) -> None:
        self._host_ahead_by = 0.0

    def age(self, interaction_id: int, now: float) -> float:
        """Return the seconds since Discord made an interaction. One from the future shows that the host is behind."""
        apparent_age = now - _created_at(interaction_id)
        self._host_ahead_by = min(self._host_ahead_by, apparent_age)
        return apparent_age - self._host_ahead_by

    def treat_as_fresh(self, interaction_id: int, now: float) -> None:
        """Correct the clock, because Discord has accepted an answer to an interaction that looked late."""
        self._host_ahead_by = now - _created_at(interaction_id)


def _created_at(snowflake: int) -> float:
    """Return the Unix time, in seconds, that a Discord id encodes."""
    return ((snowflake >> 22) + DISCORD_EPOCH) / 1000


class ExpiringCache(Generic[K, V]):
    """A cache that keeps each value for `seconds`, and drops the oldest once it holds `max_size`."""

    def __init__(self, seconds: float, max_size: int = 1000) -> None:
        self._seconds, self._max_size = seconds, max_size
        self._entries: OrderedDict[K, tuple[float, V]] = OrderedDict()

    def put(self, key: K, value: V) -> None:
        now = time.monotonic()
        self._entries.pop(key, None)
        self._entries[key] = now + self._seconds, value
        while len(self._entries) > self._max_size or next(iter(self._entries.values()))[0] <= now:
            self._entries.popitem(last=False)

    def get(self, key: K) -> V | None:
        expires_at, value = self._entries.get(key, (0, None))
        return value if expires_at > time.monotonic() else None

    def pop(self, key: K) -> V | None:
        """Return a value, as `get` does, and forget it."""
        if key not in self._entries:
            return None
        value = self.get(key)
        del self._entries[key]
        return value
