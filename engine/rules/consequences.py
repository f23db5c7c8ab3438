"""The data types for what a roll or an action does to a sheet, once every formula has been worked out."""

from engine.frozen import FrozenModel


class NewEffect(FrozenModel):
    """An effect that is to be put on a character."""

    name: str
    modifier: int = 0
    on: str = ""
    damage: str = ""
    rounds: int | None = None
    checks: int | None = None


class Amounts(FrozenModel):
    """What is to be done to one sheet, by the names of its numbers."""

    change: dict[str, int] = {}
    set: dict[str, int] = {}
    refill: tuple[str, ...] = ()
    effect: NewEffect | None = None


class Move(FrozenModel):
    """How one number on a sheet moved."""

    name: str
    before: int
    after: int
    stopped: bool = False  # at its limit, short of where it was sent
