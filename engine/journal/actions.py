"""What the journal holds. One action owns its rolls and its changes."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import Any

from engine.characters.character import Character, Status
from engine.dice.rolls import Roll, Veil
from engine.errors import Refusal
from engine.rules.game import Game


class Visibility(StrEnum):
    PUBLIC = "public"  # whoever reads that channel
    PRIVATE = "private"  # the actor, the sheet's owner and the GMs
    BLIND = "blind"  # the channel knows of it, and only GMs read the result
    HIDDEN = "hidden"  # GMs alone


class Kind(StrEnum):
    CHECK = "check"
    DICE = "dice"
    REPEAT = "repeat"
    ATTRIBUTES = "attributes"
    INITIATIVE = "initiative"
    ATTACK = "attack"
    DAMAGE = "damage"
    HEAL = "heal"
    CREATE = "create"
    IMPORT = "import"
    TABLE = "table import"
    NPC = "npc"
    RENAME = "rename"
    DELETE = "delete"
    SPEND = "spend"
    SKILL = "skill"
    EQUIP = "equip"
    SET = "set"
    RETIRE = "retire"
    RETURN = "return"
    GIVE = "give"
    MOVE = "move"
    AWARD = "award"
    DOWNTIME = "downtime"
    CRITICAL = "critical"
    UNDO = "undo"


REVEALABLE = (Kind.CHECK, Kind.DICE, Kind.REPEAT)


@dataclass(frozen=True)
class Rolled:
    character: Character | None
    roll: Roll

    @classmethod
    def by(cls, character: Character, roll: Roll) -> "Rolled":
        return cls(character, roll.but(veil=Veil.NUMBERS) if character.is_npc else roll)

    @property
    def earns_offer(self) -> bool:
        """Whether this is a critical that may raise a player's skill."""
        if not self.roll.critical or self.character is None or self.character.is_npc:
            return False
        training = self.character.game.training
        return training is not None and training.can_raise(self.character.sheet, self.roll.what)


@dataclass(frozen=True)
class Change:
    before: Character | None  # None for a new character
    after: Character


@dataclass(frozen=True)
class Action:
    kind: Kind
    visibility: Visibility
    rolls: Sequence[Rolled] = ()
    changes: Sequence[Change] = ()
    note: str = ""


@dataclass(frozen=True, kw_only=True)
class Line:
    """One roll or change, as one reader may see it."""

    action_id: int
    kind: Kind
    visibility: Visibility
    at: datetime
    channel_id: int
    actor_id: int | None
    by_gm: bool
    note: str
    revealed: bool
    undone: bool
    character_id: int | None
    name: str  # the character's, or for free dice the roller's
    roll: Roll | None = None
    game: Game[Any] | None = None  # which words the roll
    change: Change | None = None

    @property
    def is_secret(self) -> bool:
        return self.visibility in (Visibility.BLIND, Visibility.HIDDEN) and not self.revealed


def reverse(change: Change, now: Character | None, party: Sequence[Character]) -> Change:
    """The change that takes this one back, so long as the sheet is still as it was left."""
    if now is None or not now.same_state(change.after):
        raise Refusal(
            f"{change.after.name}'s sheet has changed since, and that later change would be lost. /log shows it."
        )
    if change.before is None:
        return Change(now, now.but(status=Status.DELETED, active=False))
    before = change.before
    stays = now.active and now.owner_id == before.owner_id and before.status is Status.IN_PLAY
    returns = before.active and all(member.owner_id != before.owner_id for member in party)
    return Change(now, before.but(active=stays or returns, known_in=now.known_in, known_as=now.known_as))


def require_undoable(line: Line, by_gm: bool, rolled_since: bool) -> None:
    """Undo is for slips. It must not be a way to cheat."""
    if line.kind is Kind.CREATE:
        raise Refusal("There is nothing to undo since that character was made. /character delete removes one.")
    if line.kind is Kind.MOVE:
        raise Refusal("A move can't be undone. Use /character use at the other table to move back.")
    if line.change and line.change.before is None and rolled_since:
        raise Refusal(f"That would delete {line.name}, who is in play by now. Use /character delete or /npc remove.")
    if by_gm:
        return
    if line.kind in (Kind.ATTACK, Kind.DAMAGE):
        raise Refusal("That change came from an attack, and only a GM can undo damage.")
    if line.by_gm:
        raise Refusal("That change was made as a GM, and only a GM can undo it.")
    if line.kind is Kind.SPEND and rolled_since:
        raise Refusal(f"{line.name} has made a roll since spending those points, so only a GM can undo that.")
