"""A table's clocks: segments that a GM fills as something draws near."""

from engine import limits
from engine.characters.character import Character
from engine.characters.parts import Clock
from engine.errors import Refusal
from engine.text.names import Named

USUAL_SIZE = 4


def listed(party: Character) -> list[Named]:
    return [Named(name, f"{each.filled}/{each.size}") for name, each in party.parts.clocks.items()]


def with_id(party: Character, clock_id: int) -> tuple[str, Clock] | None:
    return next(((name, each) for name, each in party.parts.clocks.items() if each.id == clock_id), None)


def face(clock: Clock) -> str:
    return f"{'●' * clock.filled}{'○' * (clock.size - clock.filled)} {clock.filled}/{clock.size}"


def moved(clock: Clock, change: int, size: int | None = None) -> Clock:
    size = size or clock.size
    return clock.but(size=size, filled=max(0, min(size, clock.filled + change)))


def shown(clock: Clock, channel_id: int) -> Clock:
    return clock.but(shown_in=tuple(dict.fromkeys((channel_id, *clock.shown_in)))[: limits.CLOCKS])


def setting(party: Character, name: str, clock: Clock | None) -> Character:
    clocks = {other: each for other, each in {**party.parts.clocks, name: clock}.items() if each}
    if len(clocks) > limits.CLOCKS:
        raise Refusal(f"A table has room for {limits.CLOCKS} clocks. Tap Remove on one first.")
    return party.with_parts(clocks=clocks)
