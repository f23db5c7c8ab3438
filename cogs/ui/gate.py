"""Short memories, of bounded size: of floods, of interactions delivered twice, and of recent cards."""

import time
from collections import OrderedDict
from typing import Generic, TypeVar

from discord.utils import DISCORD_EPOCH

_WINDOW = 60.0

K = TypeVar("K")
V = TypeVar("V")


class RateLimit:
    """So many a minute for each user, counted from their first. 0 is no limit."""

    def __init__(self, per_minute: int) -> None:
        self.per_minute = per_minute
        self._windows: OrderedDict[int, tuple[float, int]] = OrderedDict()

    def wait(self, user_id: int, now: float) -> float:
        """Counts one use. Returns the seconds to wait, or 0 if it is allowed."""
        if not self.per_minute:
            return 0
        while self._windows and next(iter(self._windows.values()))[0] <= now:
            self._windows.popitem(last=False)
        ends, used = self._windows.get(user_id, (now + _WINDOW, 0))
        self._windows[user_id] = ends, used + 1
        return ends - now if used >= self.per_minute else 0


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
    return ((snowflake >> 22) + DISCORD_EPOCH) / 1000


class Recent(Generic[K, V]):
    """The latest few values, each for so many seconds."""

    def __init__(self, seconds: float, most: int = 1000) -> None:
        self._seconds, self._most = seconds, most
        self._kept: OrderedDict[K, tuple[float, V]] = OrderedDict()

    def put(self, key: K, value: V) -> None:
        now = time.monotonic()
        self._kept.pop(key, None)
        self._kept[key] = now + self._seconds, value
        while len(self._kept) > self._most or next(iter(self._kept.values()))[0] <= now:
            self._kept.popitem(last=False)

    def get(self, key: K) -> V | None:
        ends, value = self._kept.get(key, (0, None))
        return value if ends > time.monotonic() else None

    def pop(self, key: K) -> V | None:
        """Return a value, as `get` does, and forget it."""
        if key not in self._kept:
            return None
        value = self.get(key)
        del self._kept[key]
        return value
