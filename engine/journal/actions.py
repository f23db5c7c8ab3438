"""What the journal holds: actions, each with its rolls, changes and events."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import Any, Generic, TypeVar

from engine.characters.character import Character, Status
from engine.characters.party import Party
from engine.dice.rolls import Redaction, Roll
from engine.entities import Path
from engine.errors import Refusal
from engine.journal.edits import Delta, Journalled, delta_between
from engine.journal.events import Event
from engine.tables import Table, TableSettings
from engine.text.names import exact

J = TypeVar("J", bound=Journalled, covariant=True)


class Visibility(StrEnum):
    """Who may read an action in the journal."""

    PUBLIC = "public"  # whoever reads that channel
    PRIVATE = "private"  # the actor, the sheet's owner and the GMs
    BLIND = "blind"  # the channel knows of it, and only GMs read the result
    HIDDEN = "hidden"  # GMs alone


class Kind(StrEnum):
    """What sort of thing an action did. These values are stored."""

    CHECK = "check"
    DICE = "dice"
    REPEAT = "repeat"
    ATTRIBUTES = "attributes"
    INITIATIVE = "initiative"
    DECLARE = "declare"  # an attack that waits for an answer
    CALL_OFF = "call off"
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
    HANDOVER = "handover"  # an NPC became a player's character, or the reverse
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
    FOLLOW_UP = "follow-up"
    ACTION = "action"  # one of a game's, with no dice. One with dice is a check
    CLOCK = "clock"
    NOTE = "note"
    WHISPER = "whisper"
    SESSION = "session"
    USE = "use"
    DRAFT = "draft"
    ASK = "ask"
    REVEAL = "reveal"
    SETUP = "setup"
    CHANNEL = "channel"
    HOUSE = "house"
    GAME = "game"
    RANDOM_TABLE = "random table"
    DRAW = "draw"
    SHUFFLE = "shuffle"
    UNDO = "undo"
    REDO = "redo"
    UPKEEP = "upkeep"  # what the table's rules made follow from an undo or a redo


class ChangeMode(StrEnum):
    """How a change came about, which decides what an undo does with it."""

    DIRECT = "direct"  # someone chose it. A later direct change to the same value must be undone with it
    AUTOMATIC = "automatic"  # a rule made it. It goes back if it still applies, and never blocks an undo
    PERMANENT = "permanent"  # it records that dice were thrown, so it is never undone


TOLD_BY_EVENTS = (Kind.EXCHANGE, Kind.TURN, Kind.FIGHT, Kind.GIFT, Kind.HELP, Kind.HANDOVER)
"""Kinds of action for which the log shows the events, and leaves out the rolls and changes."""

DRAWING = (Kind.RANDOM_TABLE, Kind.DRAW, Kind.SHUFFLE)
"""Kinds of action that are about a random table or a deck."""

WITHOUT_CHANGES = (*DRAWING, Kind.NOTE, Kind.WHISPER, Kind.SESSION, Kind.REVEAL, Kind.TABLE, Kind.FOLLOW_UP)
"""Kinds of action that can be undone even if they change no entity."""

CREATIONS = (Kind.CREATE, Kind.IMPORT, Kind.TABLE, Kind.NPC)
REVERSALS = (Kind.UNDO, Kind.REDO)
CHECKS = (Kind.CHECK, Kind.ACTION)
REVEALABLE = (*CHECKS, Kind.DICE, Kind.REPEAT, Kind.NOTE, Kind.DRAW)


@dataclass(frozen=True)
class Rolled:
    """A roll, and the character who made it, if any did."""

    character: Character | None
    roll: Roll

    @classmethod
    def by(cls, character: Character, roll: Roll, is_telling: bool = False) -> "Rolled":
        """Return a character's roll. Players see only the total of an NPC's, or with `is_telling` not even that."""
        veil = Redaction.RESULT if is_telling or roll.telling else Redaction.NUMBERS
        return cls(character, roll.but(veil=veil) if character.is_npc else roll)

    @property
    def skill(self) -> str:
        """The proper name of what was rolled, which may have been rolled under another."""
        found = self.character and exact(self.roll.what, self.character.traits)
        return found.name if found else self.roll.what

    @property
    def _player(self) -> Character | None:
        """The player's character who made this check, or None for an NPC's roll or for free dice."""
        character = self.character
        if character is None or not self.roll.game or character.is_npc or character.status is Status.DELETED:
            return None
        return character

    @property
    def earns_offer(self) -> bool:
        """Whether this is a critical that may raise a player's skill."""
        character = self._player
        if not (self.roll.critical and character and character.game.training):
            return False
        return character.game.training.can_raise(character.sheet, self.skill)

    @property
    def earns_xp(self) -> str:
        """The reason why this roll earns XP, or "" if it earns none."""
        character = self._player
        if not (character and character.game.experience):
            return ""
        return character.game.experience.earns(character.sheet, self.roll)

    @property
    def offers_xp(self) -> bool:
        """Whether its player can spend XP on it."""
        player = self._player
        rules = player.game.consequences if player and player.xp else None
        return bool(player and rules and rules.follow_ups(player.sheet, self.roll, False, {}))

    @property
    def changes_sheets(self) -> bool:
        """Whether it has consequences, or counts against an effect that lasts for some checks."""
        character = self.character
        if character is None or self.roll.game is None:
            return False
        return self.roll.consequences is not None or character.parts.has_counted_effects

    @property
    def has_consequences(self) -> bool:
        """Whether making this roll in the open changes anything at the table."""
        character = self.character
        if character is None:
            return False
        may_expire = character.is_npc or character.parts.may_lapse or self.changes_sheets
        return bool(may_expire or self.earns_offer or self.earns_xp or self.offers_xp)


@dataclass(frozen=True)
class Change(Generic[J]):
    """One character or other entity, before and after."""

    before: J | None  # None for a new one
    after: J
    mode: ChangeMode = ChangeMode.DIRECT
    outcome_of: int | None = None  # set if a roll's outcome made it, and a follow-up may take it back: 0, or the blow
    set_paths: frozenset[Path] = frozenset()  # of the counts that a rule set or refilled, and did not move by an amount

    @cached_property
    def delta(self) -> Delta:
        delta = delta_between(self.before, self.after)
        if self.set_paths:
            delta = delta.but(edits=tuple(edit.but(is_set=edit.path in self.set_paths) for edit in delta.edits))
        return delta if self.outcome_of is None else delta.but(outcome_of=self.outcome_of)


@dataclass(frozen=True)
class Happened:
    """An event, with the characters and the earlier action that it is about."""

    event: Event
    character: Character | None = None
    other: Character | None = None
    about_action: int | None = None


@dataclass(frozen=True)
class Action:
    """One thing that a command or a tap did, which is logged and undone as a whole."""

    kind: Kind
    visibility: Visibility
    rolls: Sequence[Rolled] = ()
    changes: Sequence[Change[Any]] = ()
    note: str = ""
    events: Sequence[Happened] = ()
    amount: int | None = None  # how much was given, dealt or spent, or the minutes that passed
    id: int = 0  # 0 until it is recorded
    cause_id: int | None = None  # the action that it followed from, and is undone with
    ask_id: int | None = None  # the ask that it answers or is otherwise about
    channel_id: int | None = None  # where it happened, if not where it was asked for
    introduces: Collection[int] = ()  # NPCs whom it names to the channel by their present names
    consequences: Sequence[Change[Any]] = ()  # what the table's rules added when it was recorded
    successors: Mapping[int, int] = field(default_factory=dict)  # who takes whose place, by a handover or its undo

    @property
    def character_changes(self) -> list[Change[Character]]:
        return [change for change in self.changes if isinstance(change.after, Character)]

    @property
    def faces(self) -> list[int]:
        """The faces of all its dice, in the order in which they were thrown."""
        return [face for rolled in self.rolls for throw in rolled.roll.throws for face in throw.faces]

    @property
    def first_rolls(self) -> Sequence[Rolled]:
        """Its rolls, unless they only restate earlier ones, as a follow-up's do."""
        return () if self.kind is Kind.FOLLOW_UP else self.rolls

    @property
    def fallen(self) -> set[int]:
        """The characters whom it put down."""
        changes = self.character_changes
        return {change.after.id for change in changes if change.before and _went_down(change.before, change.after)}

    @property
    def is_seen(self) -> bool:
        """Whether the channel knows that the action happened, even if its result is secret."""
        return self.visibility in (Visibility.PUBLIC, Visibility.BLIND)

    @property
    def undo_id(self) -> int:
        """The id for its card's Undo button, or 0 if it changed nothing."""
        return self.id if self.changes or self.kind in REVERSALS else 0

    @property
    def is_plain(self) -> bool:
        """Whether it changes nothing, so that recording it need not wait for the table's lock."""
        if self.changes or self.introduces:
            return False
        if self.is_seen:
            return not any(rolled.has_consequences for rolled in self.rolls)
        return not any(rolled.changes_sheets for rolled in self.rolls)


def _went_down(before: Character, after: Character) -> bool:
    return after.is_down and not before.is_down


def visibility_for(subjects: Iterable[Character | Party], announced: bool) -> Visibility:
    """Return who may know of a change to these characters or the party. One to NPCs only is for GMs alone."""
    if all(isinstance(subject, Character) and subject.is_npc for subject in subjects):
        return Visibility.HIDDEN
    return Visibility.PUBLIC if announced else Visibility.PRIVATE


def changing(kind: Kind, before: Character, after: Character, announced: bool = False) -> Action:
    """Return the action that makes one change to one character."""
    return changing_each(kind, [Change(before, after)], announced)


def changing_each(kind: Kind, changes: Sequence[Change[Character | Party]], announced: bool) -> Action:
    """Return the action that makes these changes. Refuses if they would change nothing."""
    for change in changes:
        before, after = change.before, change.after
        if isinstance(before, Character) and isinstance(after, Character):
            _require_sheet_if_changed(before, after)
    if not any(change.delta.edits for change in changes):
        subject = changes[0].after.name if len(changes) == 1 else "them all"
        raise Refusal(f"That would leave {subject} as they are, so I changed nothing.")
    return Action(kind, visibility_for([change.after for change in changes], announced), changes=changes)


def _require_sheet_if_changed(before: Character, after: Character) -> None:
    """Refuse to change the sheet of a fighter who has none, or to give that fighter to a player."""
    if before.parts.is_stand_in and (after.sheet != before.sheet or after.owner_id):
        raise Refusal(f"{before.name} has no sheet. Make an NPC, if they need one.")


def changing_settings(kind: Kind, table: Table, settings: TableSettings, announced: bool = False) -> Action:
    """Return the action that gives a table these settings."""
    visibility = Visibility.PUBLIC if announced else Visibility.PRIVATE
    return Action(kind, visibility, changes=[Change(table, table.but(settings=settings))])


def deleting(characters: Collection[Character]) -> Action:
    """Return the action that deletes these characters."""
    changes = [Change(character, character.but(status=Status.DELETED, active=False)) for character in characters]
    return Action(Kind.DELETE, visibility_for(characters, announced=False), changes=changes)
