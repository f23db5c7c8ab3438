"""A table's clocks: segments that a GM fills as something draws near."""

from collections.abc import Sequence

from engine import limits
from engine.characters.parts import Clock
from engine.characters.party import Party
from engine.errors import Refusal
from engine.text.names import Named

USUAL_SIZE = 4


def listed(party: Party) -> list[Named]:
    return [Named(name, f"{each.filled}/{each.size}") for name, each in party.clocks.items()]


def with_id(party: Party, clock_id: int) -> tuple[str, Clock] | None:
    return next(((name, each) for name, each in party.clocks.items() if each.id == clock_id), None)


def face(clock: Clock) -> str:
    return f"{'●' * clock.filled}{'○' * (clock.size - clock.filled)} {clock.filled}/{clock.size}"


def moved(clock: Clock, change: int, size: int | None = None) -> Clock:
    size = size or clock.size
    return clock.but(size=size, filled=max(0, min(size, clock.filled + change)))


def shown(clock: Clock, channel_id: int) -> Clock:
    return clock.but(shown_in=tuple(dict.fromkeys((channel_id, *clock.shown_in)))[: limits.CLOCKS])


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
    clocks = {other: each for other, each in {**party.clocks, name: clock}.items() if each}
    if len(clocks) > limits.CLOCKS:
        raise Refusal(f"A table has room for {limits.CLOCKS} clocks. Tap Remove on one first.")
    return party.but(clocks=clocks)
