"""The parts of a character that no game owns."""

from engine.frozen import Frozen
from engine.rules.fighting import Mark

BEST_DEFENCE, ASK_ME = "best", "ask"


class Effect(Frozen):
    modifier: int = 0
    on: str = ""  # the one trait that the modifier is for
    damage: str = ""  # a number or dice, at the start of each of their turns
    rounds: int | None = None  # their turns that are yet to begin under it
    by_player: bool = False  # and so theirs to remove
    mark: Mark | None = None  # if a fight's rules put it there


class Parts(Frozen):
    rolls: dict[str, str] = {}  # saved rolls: each name's notation
    effects: dict[str, Effect] = {}
    bag: dict[str, int] = {}
    defence: str = ""  # a standing one, by name. With none, a player is asked and an NPC takes its best
    is_stand_in: bool = False  # a fighter with no sheet, whose health is the two below
    hit_points: int | None = None
    wounds: int = 0
