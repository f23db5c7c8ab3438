"""A fight in one channel: who is in it, and whose turn it is."""

from collections.abc import Collection, Iterable
from typing import Annotated

from pydantic import Field

from engine.characters.ids import ChannelId, CharacterId, RowId
from engine.entities import Entity, EntityKind
from engine.errors import Refusal, Remedy
from engine.frozen import FrozenModel
from engine.journal.events import Hurt, PassedOver
from engine.journal.state import Scene, TableState

_REVISIONS = 4096
_REMEMBERED_TURNS = 3


class Fighter(FrozenModel):
    """One character's place in a fight."""

    initiative: int
    tiebreak: int = 0
    group: str = ""  # NPCs of one group share a place
    joined: int = 0  # counts up as they join, and settles the last ties. Only a handover's copy shares one
    first_round: int = 0  # someone who joins ahead of the turn waits for the next round
    surprised: bool = False
    has_left: bool = False  # initiative is rolled once a fight, so it is kept for their return


class Tick(FrozenModel):
    """What an effect did to someone as their turn began."""

    character_id: CharacterId
    event: Annotated[Hurt | PassedOver, Field(discriminator="kind")]


class Turn(FrozenModel):
    """Whose turn it is, and how far the round has got."""

    character_id: CharacterId | None = None  # None until the first turn
    round: int = 0
    done: tuple[CharacterId, ...] = ()  # those whose turn in this round is over
    begun: tuple[CharacterId, ...] = ()  # those whose turn has begun and is not over. Their effects have ticked
    action_id: RowId | None = None  # the action that began it, which Back undoes
    ticks: tuple[Tick, ...] = ()


class Encounter(Entity):
    """A fight. Someone deleted, retired or dead stays listed and is passed over, so an undo brings them back."""

    KIND = EntityKind.ENCOUNTER
    UNJOURNALLED = ("imported_from", "gm_id", "may_ping", "revision", "past_turns", "initiative_rolls")

    channel_id: ChannelId
    imported_from: int | None = None  # the export's channel, whose story it follows though the import's took it in
    gm_id: int | None = None  # who started it, and is pinged for its NPCs
    # For each private thread that it has been in, those who were named or have acted there. A ping adds its player.
    may_ping: dict[int, tuple[CharacterId, ...]] = {}
    fighters: dict[CharacterId, Fighter] = {}
    turn: Turn = Turn()
    # Whoever has gone down in it, even if they have got up or left since, with the action that first put them down.
    fallen: dict[CharacterId, RowId] = {}
    revision: int = 0  # counts the turn's messages, so that a tap on an old one does nothing
    past_turns: dict[int, Turn] = {}  # the last few, by revision, for the messages that showed them
    # For the last few rounds, each fighter's initiative and tiebreak, so that going back and on again rolls nothing.
    initiative_rolls: dict[int, dict[CharacterId, tuple[int, int]]] = {}

    @property
    def character_ids(self) -> Collection[int]:
        return [character_id for character_id, fighter in self.fighters.items() if not fighter.has_left]

    @property
    def owner_id(self) -> int | None:
        return self.gm_id

    def card_id(self, revision: int | None = None) -> int:
        """Return the id of the card for one revision of the fight, by default the latest."""
        return card_id(self.id, self.revision if revision is None else revision)

    def with_fighters(self, fighters: dict[int, Fighter]) -> "Encounter":
        """Return the fight with these fighters added or replaced."""
        return self.but(fighters=self.fighters | fighters)

    def pinging(self, character_ids: Iterable[int]) -> "Encounter":
        """Return the fight with its channel marked as a private thread, where it may ping these fighters too."""
        allowed = dict.fromkeys((*self.may_ping.get(self.channel_id, ()), *character_ids))
        return self.but(may_ping=self.may_ping | {self.channel_id: tuple(allowed)})

    @property
    def unpinged(self) -> list[int]:
        """The fighters whose players a ping would add to the private thread that the fight is in."""
        allowed = self.may_ping.get(self.channel_id, self.fighters)
        return [character_id for character_id in self.fighters if character_id not in allowed]

    def reposted(self, finished: Turn | None = None) -> "Encounter":
        """Return the fight at its next revision, for a new message. The old one goes on showing the `finished` turn."""
        past_turns = self.past_turns | ({self.revision: finished} if finished else {})
        return self.but(revision=self.revision + 1, past_turns=dict(list(past_turns.items())[-_REMEMBERED_TURNS:]))


def card_id(encounter_id: int, revision: int) -> int:
    """Return the id of the message for one revision of a fight."""
    return encounter_id * _REVISIONS + revision % _REVISIONS


def encounter_id_of(card_id: int) -> int:
    """Return the id of the fight that a turn's card belongs to."""
    return card_id // _REVISIONS


def encounter_in(state: TableState, channel_id: int) -> Encounter | None:
    """Return the fight that is going on in this channel, or None."""
    return next((encounter for encounter in state.live(Encounter) if encounter.channel_id == channel_id), None)


def require_encounter(scene: Scene, encounter_id: int | None = None) -> Encounter:
    """Return this channel's fight. With an id, only if it is still that one."""
    encounter = encounter_in(scene.state, scene.actor.channel_id)
    if not (encounter or encounter_id) and encounter_in(scene.state, scene.actor.parent_channel_id):
        raise Refusal("This thread has no fight, but its channel has one.", Remedy.MOVE_FIGHT)
    if encounter is None or encounter_id not in (None, encounter.id):
        problem = "That fight is over." if encounter_id else "There is no fight in this channel."
        raise Refusal(problem, Remedy.START_FIGHT)
    return encounter


def live_encounter(state: TableState, encounter_id: int) -> Encounter:
    """Return the fight with this id, in any of the table's channels, or refuse if it is over."""
    encounter = state.get(Encounter, encounter_id)
    if encounter is None or not encounter.is_live:
        raise Refusal("That fight is over.")
    return encounter


def fighter_ids(state: TableState) -> set[int]:
    """Return the ids of everyone who is in any of the table's fights."""
    return {character_id for encounter in state.live(Encounter) for character_id in encounter.character_ids}
