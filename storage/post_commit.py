"""What must follow a commit, gathered as the work is done so that no command has to remember it."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from engine.characters.character import Character


class SubjectKind(StrEnum):
    ACTION = "action"
    ASK = "ask"
    ATTACK = "attack"
    CHECK = "check"
    CLOCK = "clock"
    FIGHT = "fight"
    OFFER = "offer"
    STORY = "story"


class Subject(NamedTuple):
    """What a card shows."""

    kind: SubjectKind
    id: int


@dataclass(frozen=True)
class Offer:
    """A gain from a critical, which waits for a GM."""

    id: int | None  # none if too many are waiting to keep another
    character: Character
    skill: str | None  # none for XP
    critical: str


@dataclass
class PostCommitTasks:
    stale: set[Subject] = field(default_factory=set)  # their cards are no longer true
    turns: set[int] = field(default_factory=set)  # fights whose turn has moved
    offers: list[Offer] = field(default_factory=list)
    changed_unseen: list[Character] = field(default_factory=list)  # by someone other than their player, in private
    introduced: set[int] = field(default_factory=set)  # NPCs whose names the channel is about to read
    has_new_rules: bool = False  # by which the stale cards must be drawn

    def add(self, other: "PostCommitTasks") -> None:
        self.stale |= other.stale
        self.turns |= other.turns
        self.offers += other.offers
        self.changed_unseen += other.changed_unseen
