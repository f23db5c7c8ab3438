"""Everything at a table that play depends on, at one moment."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar, cast

from engine.actors import Actor
from engine.characters.character import Character, Status
from engine.characters.party import Party
from engine.dice.rolls import Dice
from engine.entities import Entity, EntityKey, EntityKind
from engine.journal.actions import Change
from engine.journal.edits import Journalled
from engine.tables import Table

E = TypeVar("E", bound=Entity)

_EMPTY_PARTY = Party(id=0)  # a copy is quicker to make than a new one


@dataclass(frozen=True, slots=True)
class TableState:
    """A table's settings, characters and live entities. It is immutable, so a reader keeps a consistent view.

    It may also hold deleted characters and finished entities that one command has asked for.
    """

    table: Table
    characters: Mapping[int, Character] = field(default_factory=dict)  # oldest first
    entities: Mapping[EntityKey, Entity] = field(default_factory=dict)

    @property
    def party(self) -> Party:
        return self.get(Party, self.table.id) or _EMPTY_PARTY.but(id=self.table.id)

    def get(self, entity_type: type[E], entity_id: int) -> E | None:
        return cast("E | None", self.entities.get(EntityKey(entity_type.KIND, entity_id)))

    def live(self, entity_type: type[E]) -> list[E]:
        """Return the live entities of one type."""
        return [entity for entity in self.entities.values() if type(entity) is entity_type and entity.is_live]

    def find(self, key: EntityKey) -> Journalled | None:
        """Return the character or other entity with this key."""
        match key.kind:
            case EntityKind.CHARACTER:
                return self.characters.get(key.id)
            case EntityKind.TABLE:
                return self.table if key.id == self.table.id else None
            case EntityKind.PARTY:
                return self.party
        return self.entities.get(key)

    def in_play(self, character_id: int) -> Character | None:
        """Return this character if it is at the table, and neither retired, dead nor deleted."""
        character = self.characters.get(character_id)
        if character and character.status is Status.IN_PLAY and character.table_id == self.table.id:
            return character
        return None

    def active_character(self, user_id: int) -> Character | None:
        for character in self.characters.values():
            if character.active and character.owner_id == user_id:
                return character
        return None

    def last_place(self, actor: Actor) -> int:
        """Return a place in lists that no earlier character comes after, even a deleted one, which the state lacks."""
        # Interactions' ids rise with time.
        return max([actor.interaction_id, *(character.place for character in self.characters.values())])

    def including(self, values: Iterable[Journalled]) -> "TableState":
        """Return the state with these added, or in place of their earlier versions. Sheets see the party's counters."""
        table = self.table
        characters, entities = dict(self.characters), dict(self.entities)
        added = []
        for value in values:
            if isinstance(value, Character):
                characters[value.id] = value.as_stored()
                added.append(value.id)
            elif isinstance(value, Table):
                table = value
            else:
                entities[value.key] = value
        if len(characters) > len(self.characters):
            characters = dict(sorted(characters.items(), key=lambda item: (item[1].place, item[0])))
        party_key = EntityKey(EntityKind.PARTY, table.id)
        if isinstance(party := entities.get(party_key), Party):
            counter_values = party.counter_values
            for character_id in added if party is self.entities.get(party_key) else list(characters):
                characters[character_id] = characters[character_id].with_party(counter_values)
        return TableState(table, characters, entities)

    def after(self, changes: Iterable[Change[Any]]) -> "TableState":
        """Return the state with these changes applied."""
        return self.including(change.after for change in changes)


@dataclass(frozen=True, slots=True)
class Scene:
    """All that a rule needs: a table's state, who is acting in which channel, dice, and a source of ids."""

    state: TableState
    actor: Actor
    dice: Dice
    new_id: Callable[[], int]
    action_id: int  # the id that the next action will have

    def in_channel(self, channel_id: int) -> "Scene":
        """Return the same scene, with its actor acting in another of the table's channels."""
        return replace(self, actor=self.actor.in_channel(channel_id))

    def characters(self, ids: Iterable[int]) -> dict[int, Character]:
        """Return those of these characters who are in play, with the names by which this channel knows them."""
        found = (self.state.in_play(character_id) for character_id in ids)
        return {character.id: character.seen_from(*self.actor.here) for character in found if character}
