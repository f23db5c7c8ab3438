"""One roll, change or event, as it is read back from the journal."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, NewType

from engine.dice.rolls import Roll
from engine.entities import OF_RANDOM_TABLES, EntityKey, EntityKind
from engine.journal.actions import ChangeMode, Kind, Visibility
from engine.journal.edits import Delta
from engine.journal.entity_text import NO_NAMES, Names
from engine.journal.events import Event
from engine.rules.game import Game
from engine.text.wording import together

ABOUT_AN_ACTION = "action"
"""Stands in place of an entity's kind, on a line whose event is about an earlier action."""


@dataclass(slots=True, kw_only=True)  # not frozen, which would make a recap's thousands slow to build
class Line:
    """One roll, change or event, as one reader may see it."""

    id: int
    action_id: int
    kind: Kind
    visibility: Visibility
    at: datetime
    channel_id: int
    table_id: int | None = None
    cause_id: int | None = None
    ask_id: int | None = None
    actor_id: int | None = None
    actor_name: str = ""
    by_gm: bool = False
    note: str = ""
    amount: int | None = None
    revealed: bool = False  # in the reader's channel
    revealed_anywhere: bool = False
    whispered: bool = False  # to the reader, who is a player
    undone: bool = False
    imported: bool = False  # from a file, which a GM could have edited
    character_id: int | None = None
    owner_id: int | None = None  # the character's player at the time
    is_npc: bool = False  # at the time
    name: str  # the character's or the entity's, or for free dice the roller's
    roll: Roll | None = None
    game: Game[Any] | None = None  # which words the roll
    delta: Delta | None = None
    mode: ChangeMode = ChangeMode.DIRECT
    entity: EntityKey | None = None  # what the delta changed
    names: Names = NO_NAMES  # of the fighters and games that the delta holds by id
    source: str = ""  # the check, action or attacker that made the change. Only a list of changes has it
    is_attackers: bool = False  # the change is to whoever attacked, and so its source is their targets
    event: Event | None = None
    about_action: int | None = None
    other_id: int | None = None
    other_name: str = ""

    @property
    def is_secret(self) -> bool:
        """Whether the line is blind or hidden, and has been neither revealed here nor whispered to the reader."""
        return self.visibility in (Visibility.BLIND, Visibility.HIDDEN) and not (self.revealed or self.whispered)

    @property
    def is_repeat(self) -> bool:
        """Whether the line belongs to a repeat of an earlier roll of dice."""
        return self.kind is Kind.REPEAT

    @property
    def is_direct_change(self) -> bool:
        """Whether the line is a change that someone chose, and not one that followed by rule."""
        return self.delta is not None and self.mode is ChangeMode.DIRECT

    @property
    def is_change_to_a_random_table(self) -> bool:
        """Whether it is a change to a random table or a deck, which is never shown: its action's event is."""
        return self.entity is not None and self.entity.kind in OF_RANDOM_TABLES

    @property
    def is_change_to_a_holder(self) -> bool:
        """Whether it is a direct change to a character or to the party, which the log tells in full."""
        kinds = (EntityKind.CHARACTER, EntityKind.PARTY)
        return self.is_direct_change and self.entity is not None and self.entity.kind in kinds


def source_of(change: Line, causes: Sequence[Line]) -> tuple[str, bool]:
    """Return the name of the roll or the fighters that caused a change, and whether it is to the attacker."""
    if roll := causes[0].roll:
        return roll.action or roll.what, False
    if change.kind is Kind.FOLLOW_UP:
        return "an attack", False
    attackers = {blow.other_name: None for blow in causes if blow.character_id == change.character_id}
    targets = {blow.name: None for blow in causes if blow.other_id == change.character_id}
    names = list(attackers or targets)
    return together(names) if names else "", bool(targets and not attackers)


PublicLine = NewType("PublicLine", Line)
"""A line as anyone in the channel may read it."""
