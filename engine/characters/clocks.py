"""A table's progress clocks, whose segments a GM fills."""

from collections.abc import Sequence

from engine import limits
from engine.characters.parts import Clock
from engine.characters.party import Party
from engine.errors import Refusal
from engine.text.names import Named

USUAL_SIZE = 4


def listed(party: Party) -> list[Named]:
    """Return each clock's name, described by how full it is."""
    return [Named(name, f"{clock.filled}/{clock.size}") for name, clock in party.clocks.items()]


def with_id(party: Party, clock_id: int) -> tuple[str, Clock] | None:
    """Return the name and the state of the party's progress clock with this id, or None."""
    return next(((name, clock) for name, clock in party.clocks.items() if clock.id == clock_id), None)


def face(clock: Clock) -> str:
    """Draw a clock as filled and empty circles."""
    return f"{'●' * clock.filled}{'○' * (clock.size - clock.filled)} {clock.filled}/{clock.size}"


def moved(clock: Clock, change: int, size: int | None = None) -> Clock:
    """Return the clock filled or emptied by `change` segments, and resized if `size` is given."""
    size = size or clock.size
    return clock.but(size=size, filled=max(0, min(size, clock.filled + change)))


def shown(clock: Clock, channel_id: int) -> Clock:
    """Return the clock as visible in this channel too."""
    return clock.but(shown_in=tuple(dict.fromkeys((channel_id, *clock.shown_in)))[: limits.CHANNELS_SEEN_IN])


def steps(before: Clock | None, after: Clock | None, here: Sequence[int]) -> list[tuple[Clock | None, bool]]:
    """Split a change to a clock into steps, each with whether this channel sees it.

    A clock is hidden before it moves, and moves before it is shown, so no public step tells of its secret side.
    """
    was_seen, is_seen = (bool(clock and clock.is_seen_from(*here)) for clock in (before, after))
    if before is None or after is None or was_seen == is_seen:
        return [(after, was_seen or is_seen)]
    if was_seen:
        return [(before.but(shown_in=after.shown_in), True), (after, False)]
    return [(after.but(shown_in=before.shown_in), False), (after, True)]


def setting(party: Party, name: str, clock: Clock | None) -> Party:
    """Return the party with this clock under this name or, for None, without the named clock."""
    clocks = {other: kept for other, kept in {**party.clocks, name: clock}.items() if kept}
    if len(clocks) > limits.CLOCKS:
        raise Refusal(f"A table has room for {limits.CLOCKS} clocks. Tap Remove on one first.")
    return party.but(clocks=clocks)
