"""Lines of the journal that are neither a roll nor a change. They hold nothing of an NPC's sheet."""

from enum import StrEnum
from operator import not_
from typing import Annotated, Literal

from pydantic import Field, TypeAdapter

from engine import limits
from engine.characters.ids import CharacterId
from engine.frozen import FrozenModel
from engine.rules.fighting import Side, Verdict
from engine.rules.sheets import SheetValue


class Harm(FrozenModel):
    """What damage left of its victim, as players may see it."""

    health: tuple[SheetValue, SheetValue] | None = None  # a player's, before and after
    # The same for each counter that moved, in a game whose hits move counters in place of health.
    counters: tuple[tuple[SheetValue, SheetValue], ...] = Field(default=(), exclude_if=not_)
    fell: bool = False


class Struck(FrozenModel):
    """A blow was settled. The line's character is the target, and its other character the attacker."""

    kind: Literal["struck"] = "struck"
    weapon: str
    defence: str
    outcome: str | None = None
    verdict: Verdict
    victim: Side | None = None
    harm: Harm = Harm()
    is_counter: bool = Field(default=False, exclude_if=not_)  # it answers the target's own attack


class Hurt(FrozenModel):
    """Someone took damage outside an attack: from the named effect, or else from a GM."""

    kind: Literal["hurt"] = "hurt"
    effect: str = ""
    harm: Harm = Harm()


class PassedOver(FrozenModel):
    """A fighter's turn was skipped."""

    kind: Literal["passed over"] = "passed over"


class Fought(FrozenModel):
    """A fight began or ended. If it has moved, it has only come to this channel or left it."""

    kind: Literal["fought"] = "fought"
    rounds: int | None = None  # None as it begins
    has_moved: bool = Field(default=False, exclude_if=not_)
    down: tuple[CharacterId, ...] | None = None  # as it ended
    # Whoever went down at any time in it. An NPC has its public name here. A player's is left out, as it can be erased.
    fallen: dict[CharacterId, str] = Field(default={}, exclude_if=not_)


class Gave(FrozenModel):
    """Goods were handed over. The line's character is the giver."""

    kind: Literal["gave"] = "gave"
    goods: dict[str, int]
    from_party: bool = False
    to_party: bool = False


class HandedOver(FrozenModel):
    """A handover. The line's character is the player's, which took an NPC's place or gave way to one."""

    kind: Literal["handed over"] = "handed over"
    to_npc: bool = False


class Helped(FrozenModel):
    """The line's character helped another's next check or, with no amount, tried to."""

    kind: Literal["helped"] = "helped"
    amount: int | None = None


class Noted(FrozenModel):
    """A note was written. Its words are the action's note."""

    kind: Literal["noted"] = "noted"


class Whispered(FrozenModel):
    """The line's character is a recipient, whose player at the time may read it. With none, it is for the GMs.

    Its words are the action's note, or else the secrets that the action's `Revealed` lines are about.
    """

    kind: Literal["whispered"] = "whispered"


class Marked(FrozenModel):
    """A GM marked a session's start or end. The session's name is the action's note."""

    kind: Literal["marked"] = "marked"
    ends: bool = False


class Revealed(FrozenModel):
    """The secret action that the line is about was shown in this channel. Its character is one who rolled in it."""

    kind: Literal["revealed"] = "revealed"


class Amended(FrozenModel):
    """The roll that the line is about was followed up."""

    kind: Literal["amended"] = "amended"
    name: str
    blow: int = 0  # in an attack
    threw_dice: bool = False
    replaces_outcome: bool = False


class RestsOn(FrozenModel):
    """This follow-up stands only while the action that the line is about does, such as an earlier follow-up."""

    kind: Literal["rests on"] = "rests on"


class Targeted(FrozenModel):
    """The line's character is a target of its other's action. Of an NPC, this has all that players learn."""

    kind: Literal["targeted"] = "targeted"
    health: str = ""
    effects: tuple[str, ...] = ()


class _AboutNumbers(FrozenModel):
    """An event about some numbers on a sheet."""

    names: tuple[str, ...]
    of_party: tuple[str, ...] = Field(default=(), exclude_if=not_)  # those that are the party's counters


class Stopped(_AboutNumbers):
    """A consequence took these numbers of a player's character to their limits, and no further."""

    kind: Literal["stopped"] = "stopped"


class LeftAlone(_AboutNumbers):
    """A secret roll did not set these numbers when it was revealed, because they had changed since it was rolled."""

    kind: Literal["left alone"] = "left alone"
    have_gone: bool = False  # a new version of the game lacks them, so nothing at all was done to them


class Unpaid(_AboutNumbers):
    """A secret roll did nothing when it was revealed, because these numbers had become too low for its cost."""

    kind: Literal["unpaid"] = "unpaid"


class Fell(FrozenModel):
    """A roll's consequences put a player's character down."""

    kind: Literal["fell"] = "fell"


class Reversed(FrozenModel):
    """The action that the line is about was undone, or redone."""

    kind: Literal["reversed"] = "reversed"
    redone: bool = False


class Imported(FrozenModel):
    """A table file was imported. The line is about the import's id, which each action from that file holds."""

    kind: Literal["imported"] = "imported"


class DrawnRow(FrozenModel):
    """One result of a draw from a random table or a deck, with the rolls behind it."""

    text: str  # with its brackets filled in
    rolls: tuple[tuple[str, int], ...] = ()  # the notation and total of the roll that picked it, and of its own dice


class Drew(FrozenModel):
    """A draw from a random table or a deck."""

    kind: Literal["drew"] = "drew"
    name: str
    rows: tuple[DrawnRow, ...] = Field(min_length=1, max_length=limits.DRAWS_AT_ONCE)
    left: int | None = None  # for a deck, the count that the draw's audience may know
    is_for_gms: bool = False  # players could not draw from the table


class Shuffled(FrozenModel):
    """The event of a deck's drawn cards all being put back."""

    kind: Literal["shuffled"] = "shuffled"
    name: str


class Preparation(StrEnum):
    """What a GM did to a random table: made, replaced or removed it, or opened or closed it to players."""

    MADE = "made"
    REPLACED = "replaced"
    REMOVED = "removed"
    OPENED = "opened"  # to players
    CLOSED = "closed"


class Prepared(FrozenModel):
    """A GM changed a random table."""

    kind: Literal["prepared"] = "prepared"
    name: str
    what: Preparation


Event = Annotated[
    Struck
    | Hurt
    | PassedOver
    | Fought
    | Gave
    | HandedOver
    | Helped
    | Noted
    | Whispered
    | Marked
    | Revealed
    | Amended
    | RestsOn
    | Targeted
    | Stopped
    | LeftAlone
    | Unpaid
    | Fell
    | Reversed
    | Drew
    | Shuffled
    | Prepared
    | Imported,
    Field(discriminator="kind"),
]
EVENTS: TypeAdapter[Event] = TypeAdapter(Event)


Remark = Stopped | LeftAlone | Unpaid | Fell
"""What a card says about a roll's consequences, beside the changes themselves."""
