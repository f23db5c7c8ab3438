"""Views: what cards are drawn from. In one for the channel, no name or number is a secret."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NewType

from engine.rules.fighting import Verdict
from engine.rules.screens import Section
from engine.text.names import Named


@dataclass(frozen=True, kw_only=True)
class TargetView(Named):
    """Someone who can be picked from a menu or a row of buttons."""

    id: int

    @property
    def value(self) -> str:
        return f"id:{self.id}"


@dataclass(frozen=True)
class FollowUpView:
    """A follow-up that a roll offers."""

    label: str
    action_id: int
    blow: int = 0
    taken: int = 0  # how many the roll has had, standing or not
    suffix: str = ""  # whose it is, on a card with several rolls


@dataclass(frozen=True, kw_only=True)
class FighterView:
    """One fighter in a fight's turn order, as the channel may see them."""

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
    """A fight as the channel may see it: its fighters, the turn, and the targets and actions on offer."""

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
    actor_id: int = 0  # the player's character whose `actions` these are
    actions: tuple[Named, ...] = ()
    has_npc_actions: bool = False  # NPCs are up, in a game that has actions
    player_id: int | None = None  # whose turn it is, unless it is an NPC's


@dataclass(frozen=True)
class StepView:
    """One line of a blow's working."""

    name: str
    text: str


@dataclass(frozen=True, kw_only=True)
class BlowView:
    """One attacker's strike at one target, and its result, as the channel may see it."""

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
    """A reward that a lucky roll has earned, if a GM agrees."""

    id: int
    name: str
    gain: str
    skill: str = ""
    cause: str = "lucky roll"


@dataclass(frozen=True, kw_only=True)
class AttackView:
    """An attack as the channel may see it: its blows, who must still defend, and what its buttons offer."""

    id: int
    blows: tuple[BlowView, ...]
    is_counter: bool
    switches: tuple[str, ...]
    modifier: int  # 0 for an NPC's
    defences: tuple[str, ...]  # that the waiting targets can choose from
    about_defences: str
    waiting_for: tuple[int | None, ...]  # the players who must answer; None stands for a GM
    may_counter: tuple[str, ...]  # the names of those who may strike back
    has_secret_details: bool
    undo_id: int | None  # the latest action that landed a blow
    offers: tuple[OfferView, ...]
    follow_ups: tuple[FollowUpView, ...]
    fight: FightView | None  # the one whose turn is waiting for this attack


@dataclass(frozen=True, kw_only=True)
class WhisperView:
    """That there is a whisper, with nothing of what it says."""

    id: int
    sender: str
    recipients: tuple[str, ...]  # none if it is for the GMs


@dataclass(frozen=True)
class DrawnRowView:
    """One result of a draw from a random table, with the rolls behind it."""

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
    is_for_gms: bool
    left: int | None
    is_secret: bool  # only a GM's reading of the journal gives such a view
    was_secret: bool
    is_imported: bool


@dataclass(frozen=True, kw_only=True)
class RollView:
    """One roll, in words."""

    name: str
    request: str  # what was attempted, and at which difficulty
    outcome: str
    text: str
    working: str
    success: bool | None
    is_opposed: bool
    is_blind: bool  # it has no result to show yet
    has_working: bool  # more than a total
    was_impossible: bool
    follow_up: str  # the one that made it of an earlier roll
    discarded: str  # what that follow-up rolled, if the earlier roll stands


@dataclass(frozen=True)
class ChangeView:
    """What a roll did to one character, or to the party."""

    name: str  # empty for whoever rolled
    phrases: tuple[str, ...]


@dataclass(frozen=True)
class RollStepView:
    """A roll with any rivals', or one of its follow-ups."""

    rolls: tuple[RollView, ...]
    changes: tuple[ChangeView, ...]
    is_undone: bool


@dataclass(frozen=True, kw_only=True)
class CheckView:
    """A check, or one of a game's actions."""

    id: int
    title: str
    note: str
    steps: tuple[RollStepView, ...]
    follow_ups: tuple[FollowUpView, ...]
    has_details: bool
    has_secret_details: bool
    undo_id: int | None  # the latest step, if it can be undone
    undo_needs_a_gm: bool
    can_roll_again: bool


@dataclass(frozen=True)
class AnswerView:
    """One character's answer to an ask."""

    rolls: tuple[RollView, ...]  # as it fell, and after each follow-up
    changes: tuple[ChangeView, ...]
    is_undone: bool


@dataclass(frozen=True, kw_only=True)
class AskView:
    """A GM's request for a check, with its answers so far, as the channel may see it."""

    id: int
    title: str
    request: str
    note: str
    stakes: str
    cause: CheckView | None  # the action that asked for these saves
    waiting: tuple[TargetView, ...]
    left_out: tuple[str, ...]
    answers: tuple[AnswerView, ...]
    damage: tuple[ChangeView, ...]
    follow_ups: tuple[FollowUpView, ...]
    has_gm_follow_ups: bool  # whether there may be any, which says nothing of an NPC's numbers
    is_blind: bool
    is_closed: bool
    is_undone: bool
    undo_id: int | None
    player_ids: tuple[int, ...]  # whom it pings

    @property
    def is_open(self) -> bool:
        return not (self.is_closed or self.is_undone)


@dataclass(frozen=True)
class GiftView:
    """Who gave which items to whom, in words."""

    giver: str
    items: str
    takers: str
    has_several_givers: bool = False


@dataclass(frozen=True)
class ReportView:
    """What an action changed, as one reader may see it."""

    undo_id: int  # 0 if there is nothing to undo
    title: str  # unless the command gives one
    gift: GiftView | None
    lines: tuple[ChangeView, ...]
    note: str


@dataclass(frozen=True)
class ConditionView:
    """A character's present health, counters and effects, in words."""

    health: Sequence[Section]  # none for someone with no sheet
    status: str  # such as Down or, with no sheet, their health
    counters: Sequence[str]
    notes: Sequence[str]


@dataclass(frozen=True, kw_only=True)
class PublicSheetView:
    """A player's sheet, with no bag or notes."""

    id: int
    name: str
    provenance: str
    condition: ConditionView
    sections: Sequence[Section]
    story: Sequence[tuple[str, Sequence[str]]]
    portrait: bytes | None


@dataclass(frozen=True)
class IntroductionView:
    """A player's character who has just joined the table."""

    name: str
    provenance: str
    sections: Sequence[Section]
    remarks: Sequence[str]


@dataclass(frozen=True)
class HouseRuleView:
    """A house rule's name, what it does and the game that it is for, in words."""

    name: str
    meaning: str
    game: str


@dataclass(frozen=True)
class ClockView:
    """A progress clock as a card shows it, with its segments drawn as text."""

    id: int
    name: str
    face: str
    filled: int
    size: int


# A GM is shown these views too, with their secrets. Only those that were made for the channel have these types.
PublicReport = NewType("PublicReport", ReportView)
PublicCheck = NewType("PublicCheck", CheckView)
PublicClock = NewType("PublicClock", ClockView)
