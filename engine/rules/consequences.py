"""The protocols for a game whose rolls change sheets, can be followed up, or come from named actions."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol, TypeVar

from engine.dice.consequences import Amounts
from engine.dice.rolls import Dice, Modifier, Roll
from engine.rules.plans import Plan
from engine.rules.sheets import Sheet, Trait
from engine.text.names import Named

S = TypeVar("S", bound=Sheet)
S_in = TypeVar("S_in", bound=Sheet, contravariant=True)


class Move(NamedTuple):
    """How one number on a sheet moved."""

    name: str
    before: int
    after: int
    stopped: bool = False  # at its limit, short of where it was sent


class FollowUp(NamedTuple):
    """A follow-up that a roll offers now."""

    name: str
    label: str  # with its cost
    for_gms: bool = False  # that it is offered at all would tell players one of an NPC's numbers


class ConsequenceRules(Protocol[S]):
    """How a game changes a sheet after a roll, and how a roll can be followed up."""

    def apply(self, sheet: S, amounts: Amounts) -> tuple[S, Sequence[Move]]:
        """Return the sheet with its numbers moved as far as their limits allow, and how each moved."""

    def follow_ups(self, sheet: S, roll: Roll, is_npc: bool, used_up: Mapping[str, int]) -> Sequence[FollowUp]:
        """Return what this sheet may do about a roll now. `used_up` counts those that were undone but threw dice."""

    def follow_up(self, name: str, rolls: Sequence[Roll], sheet: S, without_outcome: S, dice: Dice) -> Sequence[Roll]:
        """Take an offered follow-up on the first of these rolls, and return them all as they then stand.

        Any others are its rivals'. `without_outcome` is the sheet with the present outcome's consequences taken back.
        """


@dataclass(frozen=True, kw_only=True)
class GameAction(Named):
    """One of a game's actions, such as a spell or a rest, and what it must be told."""

    has_check: bool = False
    traits: tuple[Trait, ...] = ()  # those that its check can be of; none for any
    has_targets: bool = False
    takes_amount: bool = False
    takes_difficulty: bool = False
    while_up: bool = True
    while_down: bool = False
    in_fight: bool = True  # a turn's card offers it
    keeps_npcs_turn: bool = False  # an NPC who is down has a turn for it, as a player does


class ActionRules(Protocol[S_in]):
    """A game's actions. `Checks.roll` performs one, given its plan."""

    @property
    def listed(self) -> Sequence[GameAction]:
        """Every action in the game."""

    def available(self, sheet: S_in, is_down: bool) -> Sequence[GameAction]:
        """Return the actions that this sheet is allowed and can pay for now, each described with its cost."""

    def require_allowed(self, sheet: S_in, name: str) -> None:
        """Refuse an action that this sheet is not allowed or can't pay for, whatever its amount."""

    def plan(
        self,
        sheet: S_in,
        name: str,
        trait: Trait | None,
        difficulty: str | None,
        modifiers: tuple[Modifier, ...],
        amount: Roll | int | None,
    ) -> Plan:
        """Return the plan for an action, or refuse a difficulty or a modifier that it has no use for."""
