"""Public views of a table. Every name is the one that the channel knows, and no number is an NPC's."""

from dataclasses import dataclass

from engine.rules.fighting import Verdict
from engine.text.names import Named


@dataclass(frozen=True, kw_only=True)
class TargetView(Named):
    """Someone who can be picked from a menu or a row of buttons."""

    id: int

    @property
    def value(self) -> str:
        return f"id:{self.id}"


@dataclass(frozen=True, kw_only=True)
class FighterView:
    name: str
    place: int  # those who act together have the same one
    health: str
    is_down: bool
    is_up: bool
    is_surprised: bool
    initiative: int | None  # a player's, until the fight begins
    effects: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class TurnView:
    """A turn, present or past."""

    round: int
    names: tuple[str, ...]  # of those whose turn it is
    ticks: tuple[tuple[str, ...], ...]  # what each effect did, in parts of which the first is a name


@dataclass(frozen=True, kw_only=True)
class FightView:
    id: int
    revision: int
    fighters: tuple[FighterView, ...]
    turn: TurnView | None  # None until someone has the turn
    attackers: int = 0  # how many of those who are up can attack
    weapon: str = ""  # a player's, on their turn
    dropped_weapon: str = ""
    foes: tuple[TargetView, ...] = ()
    others: tuple[TargetView, ...] = ()
    is_won: bool = False
    player_id: int | None = None  # whose turn it is, unless it is an NPC's


@dataclass(frozen=True)
class StepView:
    """One line of a blow's working."""

    name: str
    text: str


@dataclass(frozen=True, kw_only=True)
class BlowView:
    attacker: str
    target: str
    weapon: str
    is_waiting: bool = False
    is_undone: bool = False
    verdict: Verdict | None = None  # None if it is waiting, or was called off
    victim: str = ""
    victim_health: str = ""  # as this blow left it
    is_shrugged_off: bool = False
    steps: tuple[StepView, ...] = ()


@dataclass(frozen=True)
class OfferView:
    id: int
    name: str
    gain: str


@dataclass(frozen=True, kw_only=True)
class AttackView:
    id: int
    blows: tuple[BlowView, ...]
    is_counter: bool
    switches: tuple[str, ...]
    modifier: int  # 0 for an NPC's
    defences: tuple[str, ...]  # that the waiting targets can choose from
    about_defences: str
    waiting_for: tuple[int | None, ...]  # the players who must answer; None stands for a GM
    offers_counter: bool
    has_secret_details: bool
    undo_id: int | None  # the latest action that landed a blow
    offers: tuple[OfferView, ...]
    fight: FightView | None  # the one whose turn is waiting for this attack


@dataclass(frozen=True, kw_only=True)
class WhisperView:
    """That there is a whisper, with nothing of what it says."""

    id: int
    sender: str
    recipients: tuple[str, ...]  # none if it is for the GMs


@dataclass(frozen=True)
class DrawnRowView:
    text: str
    rolls: tuple[tuple[str, int], ...]  # each notation, with its total


@dataclass(frozen=True, kw_only=True)
class DrawView:
    """The rows that one draw gave, with nothing of the table's other rows."""

    id: int
    name: str
    token: str  # stands for the name in a button
    drawn_by: str
    rows: tuple[DrawnRowView, ...]
    is_deck: bool
    left: int | None
    is_secret: bool  # only a GM's reading of the journal gives such a view
    was_secret: bool
    is_imported: bool
