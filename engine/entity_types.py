"""The entities that a table stores as documents. Listing a type here is enough for it to travel in a table file."""

from engine.characters.drafts import SavedDraft
from engine.characters.party import Party
from engine.checks.asks import Ask
from engine.checks.gm_rolls import GmRoll
from engine.checks.offers import Offer
from engine.combat.attack import Attack
from engine.combat.encounter import Encounter
from engine.draws.entities import Deck, RandomTable, StoredRows
from engine.entities import Entity, EntityKind

ENTITY_TYPES: dict[EntityKind, type[Entity]] = {
    entity_type.KIND: entity_type
    for entity_type in (Party, Encounter, Attack, Ask, Offer, SavedDraft, GmRoll, RandomTable, StoredRows, Deck)
}
