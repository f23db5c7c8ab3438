"""What the journal holds. One action owns its rolls and its changes."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from functools import cached_property
from typing import Any

from engine.characters.character import Character, Status
from engine.dice.rolls import Redaction, Roll
from engine.errors import Refusal
from engine.journal.edits import Delta, delta_between
from engine.journal.events import Event, Gave
from engine.rules.game import Game
from engine.text.names import exact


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
    ATTACK = "attack"  # from before attacks had a line for each exchange
    EXCHANGE = "exchange"
    TURN = "turn"
    FIGHT = "fight"
    EFFECT = "effect"
    DEFENCE = "defence"
    TEMPLATE = "template"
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
    SAVE = "save"
    EQUIP = "equip"
    SET = "set"
    RETIRE = "retire"
    RETURN = "return"
    GIVE = "give"
    MOVE = "move"
    AWARD = "award"
    DOWNTIME = "downtime"
    CRITICAL = "critical"
    BAG = "bag"
    GIFT = "gift"
    TRACK = "track"
    ABOUT = "about"
    AWAY = "away"
    HELP = "help"
    XP = "xp"
    CLOCK = "clock"
    NOTE = "note"
    SESSION = "session"
    UNDO = "undo"


TOLD_BY_EVENTS = (Kind.EXCHANGE, Kind.TURN, Kind.FIGHT, Kind.GIFT, Kind.HELP)
"""Their rolls and changes are working, which the log leaves out."""

ONLY_WORDS = (Kind.NOTE, Kind.SESSION)
"""They change no sheet, and can still be undone."""

REVEALABLE = (Kind.CHECK, Kind.DICE, Kind.REPEAT, Kind.NOTE)


@dataclass(frozen=True)
class Rolled:
    character: Character | None
    roll: Roll

    @classmethod
    def by(cls, character: Character, roll: Roll, is_telling: bool = False) -> "Rolled":
        """Players see at most the total of an NPC's."""
        veil = Redaction.RESULT if is_telling or roll.telling else Redaction.NUMBERS
        return cls(character, roll.but(veil=veil) if character.is_npc else roll)

    @property
    def skill(self) -> str:
        """The proper name of what was rolled, which may have been rolled under another."""
        found = self.character and exact(self.roll.what, self.character.traits)
        return found.name if found else self.roll.what

    @property
    def _player(self) -> Character | None:
        who = self.character
        return who if who and self.roll.game and not who.is_npc and who.status is not Status.DELETED else None

    @property
    def earns_offer(self) -> bool:
        """Whether this is a critical that may raise a player's skill."""
        who = self._player
        return bool(
            self.roll.critical and who and who.game.training and who.game.training.can_raise(who.sheet, self.skill)
        )

    @property
    def earns_xp(self) -> str:
        """Why, if it does."""
        who = self._player
        return who.game.experience.earns(who.sheet, self.roll) if who and who.game.experience else ""

    @property
    def xp_cost(self) -> int:
        """What would make a success of it, if it failed and its player can pay."""
        who = self._player
        cost = who.game.need_experience().cost(self.roll) if who and who.xp and self.roll.success is False else 0
        return cost if who and cost <= who.xp else 0

    @property
    def has_consequences(self) -> bool:
        """If it is made in the open. An offer of XP rests on nothing stored, and so is none."""
        if (who := self.character) is None:
            return False
        return bool(who.is_npc or who.parts.may_lapse or self.earns_offer or self.xp_cost)


@dataclass(frozen=True)
class Change:
    before: Character | None  # None for a new character
    after: Character

    @cached_property
    def delta(self) -> Delta:
        return delta_between(self.before, self.after)


@dataclass(frozen=True)
class Happened:
    event: Event
    character: Character | None = None
    other: Character | None = None


@dataclass(frozen=True)
class Action:
    kind: Kind
    visibility: Visibility
    rolls: Sequence[Rolled] = ()
    changes: Sequence[Change] = ()
    note: str = ""
    events: Sequence[Happened] = ()
    amount: int | None = None  # how much was given or dealt, the minutes that passed, or the XP spent on a check
    id: int = 0  # none until it is recorded
    undoes: Sequence[int] = ()
    tells_owners: bool = True  # of a private change that someone else made to their character

    @property
    def leaving(self) -> set[int]:
        """Those whom it leaves out of play."""
        return {each.after.id for each in self.changes if each.after.status is not Status.IN_PLAY}

    @property
    def fallen(self) -> set[int]:
        return {
            each.after.id for each in self.changes if each.before and each.after.is_down and not each.before.is_down
        }

    @property
    def is_seen(self) -> bool:
        """Whether the channel knows of it."""
        return self.visibility in (Visibility.PUBLIC, Visibility.BLIND)

    @property
    def is_plain(self) -> bool:
        """Whether it is rolls from which nothing follows, so that it need only be written down."""
        return not (self.changes or self.events or (self.is_seen and any(each.has_consequences for each in self.rolls)))


@dataclass(frozen=True, kw_only=True)
class Line:
    """One roll or change, as one reader may see it."""

    id: int
    action_id: int
    ask_id: int | None
    kind: Kind
    visibility: Visibility
    at: datetime
    channel_id: int
    actor_id: int | None
    by_gm: bool
    note: str
    amount: int | None
    revealed: bool  # here
    revealed_anywhere: bool
    undone: bool
    imported: bool  # from a file, which a GM could have edited
    character_id: int | None
    is_npc: bool
    name: str  # the character's, or for free dice the roller's
    roll: Roll | None = None
    game: Game[Any] | None = None  # which words the roll
    delta: Delta | None = None
    event: Event | None = None
    other_id: int | None = None
    other_name: str = ""
    actor_name: str = ""

    @property
    def is_secret(self) -> bool:
        return self.visibility in (Visibility.BLIND, Visibility.HIDDEN) and not self.revealed


def visibility_for(characters: Iterable[Character], announced: bool) -> Visibility:
    """What happens to an NPC's sheet is for GMs alone, even in an action that players can read."""
    if all(character.is_npc for character in characters):
        return Visibility.HIDDEN
    return Visibility.PUBLIC if announced else Visibility.PRIVATE


def changing(kind: Kind, before: Character, after: Character, announced: bool = False) -> Action:
    """One change to one character."""
    return changing_each(kind, [Change(before, after)], announced)


def changing_each(kind: Kind, changes: Sequence[Change], announced: bool) -> Action:
    for was, now in ((each.before, each.after) for each in changes):
        if was and was.parts.is_stand_in and (now.sheet != was.sheet or now.owner_id):
            raise Refusal(f"{was.name} has no sheet. Make an NPC, if they need one.")
    if not any(change.delta.edits for change in changes):
        who = changes[0].after.name if len(changes) == 1 else "them all"
        raise Refusal(f"That would leave {who} as they are, so I changed nothing.")
    return Action(kind, visibility_for([change.after for change in changes], announced), changes=changes)


def deleting(characters: Collection[Character]) -> Action:
    changes = [Change(each, each.but(status=Status.DELETED, active=False)) for each in characters]
    return Action(Kind.DELETE, visibility_for(characters, announced=False), changes=changes)


def gift(goods: dict[str, int], changes: Sequence[Change]) -> Action:
    """The giver's change comes first. An NPC whom players have not met is left out of the story, for good."""
    visibility = visibility_for([each.after for each in changes], announced=True)
    is_open = visibility is Visibility.PUBLIC
    giver, *takers = (None if is_open and each.after.is_unmet else each.after for each in changes)
    return Action(
        Kind.GIFT, visibility, changes=changes, events=[Happened(Gave(goods=goods), giver, each) for each in takers]
    )
