"""The parts of a character that no game owns."""

from typing import Self

from engine import limits
from engine.characters import bag
from engine.characters.ids import ChannelIds, CharacterKey, RowId
from engine.errors import Refusal
from engine.frozen import FrozenModel
from engine.rules.fighting import Mark
from engine.text.wording import grouped

BEST_DEFENCE, ASK_ME = "best", "ask"


class Effect(FrozenModel):
    """A condition on a character, such as poison or a blessing."""

    modifier: int = 0
    on: str = ""  # the one trait that the modifier is for
    damage: str = ""  # a number or dice, at the start of each of their turns
    rounds: int | None = None  # their turns that are yet to begin under it
    checks: int | None = None  # how many more it lasts for
    by_player: bool = False  # and so theirs to remove
    mark: Mark | None = None  # if a fight's rules put it there


class Counter(FrozenModel):
    """A tracked number, with its maximum if it has one."""

    now: int
    most: int | None = None

    def __str__(self) -> str:
        return grouped(self.now) if self.most is None else f"{grouped(self.now)}/{self.most:,}"


class RenamedSkill(FrozenModel):
    """What became of a name that a player's own skill once had."""

    name: str  # its present one
    at: int  # in Unix seconds


class Clock(FrozenModel):
    """A progress clock, of `size` segments."""

    id: RowId  # what its buttons hold
    size: int
    filled: int = 0
    shown_in: ChannelIds = ()  # channels. In none, it is a secret

    def is_seen_from(self, *channel_ids: int) -> bool:
        return not set(channel_ids).isdisjoint(self.shown_in)


class Parts(FrozenModel):
    """What a character has in every game, apart from the game's own sheet."""

    rolls: dict[str, str] = {}  # saved rolls: each name's notation
    effects: dict[str, Effect] = {}
    bag: dict[str, int] = {}
    counters: dict[str, Counter] = {}
    description: tuple[str, ...] = ()  # its lines
    languages: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    portrait: tuple[str, ...] = ()  # a small JPEG, in lines of Base64
    former_skills: dict[str, RenamedSkill] = {}  # by the former name, oldest first
    away: bool = False
    help: dict[CharacterKey, int] = {}  # what each helper adds to the next check
    amendable: RowId | None = None  # their latest check, if its card offers XP and must be redrawn when that changes
    defence: str = ""  # a standing one, by name. With none, a player is asked and an NPC takes its best
    is_stand_in: bool = False  # a fighter with no sheet, whose health is the two below
    hit_points: int | None = None
    wounds: int = 0

    @property
    def may_lapse(self) -> bool:
        """Whether the character's next roll ends anything: help, being away, or the chance to spend XP."""
        return bool(self.help or self.away or self.amendable)

    @property
    def has_counted_effects(self) -> bool:
        """Whether any effect ends after some checks."""
        return bool(self.effects) and any(effect.checks for effect in self.effects.values())

    def checked(self) -> Self:
        """Return these parts without empty piles. Refuses counts that are out of range, and too much of anything."""
        for name, counter in self.counters.items():
            if not 0 <= counter.now <= (counter.most or limits.LARGEST_NUMBER):
                raise Refusal(f"That would leave {name} at {counter}.")
        if self.wounds < 0:
            raise Refusal("That damage has been healed since.")
        added_effects = sum(effect.mark is None for effect in self.effects.values())
        is_too_full = len(self.counters) > limits.COUNTERS or len(self.rolls) > limits.SAVED_ROLLS
        if is_too_full or added_effects > limits.EFFECTS:
            raise Refusal("The sheet has no room for that now.")
        return self.but(bag=bag.checked(self.bag))
