"""Where an attack, an ask or an offer waits.

Each keeps the channel that it was made in. The rest is worked out, so it follows a story that is continued or undone.
"""

from engine.checks.asks import Ask
from engine.checks.offers import Offer
from engine.combat.attack import Attack
from engine.combat.encounter import Encounter
from engine.errors import Refusal
from engine.journal.state import Scene, TableState

Waiting = Attack | Ask | Offer


def channels_of(state: TableState, entity: Waiting | Encounter) -> tuple[int, ...]:
    """Return the channels where an attack, ask, offer or fight can be answered, its story's latest first.

    An attack that waits in a fight is wherever the fight is.
    """
    if isinstance(entity, Encounter):
        return (entity.channel_id,)
    fight = state.get(Encounter, entity.encounter_id or 0) if isinstance(entity, Attack) else None
    if fight and fight.is_live and entity.is_live:
        return (fight.channel_id,)
    stories = state.table.settings.earlier_channels.items()
    later = [channel_id for channel_id, earlier in stories if not set(earlier).isdisjoint(entity.seen_in)]
    return (*reversed(later), *entity.seen_in)


def is_elsewhere(scene: Scene, entity: Waiting) -> bool:
    """Return whether an attack, an ask or an offer is known to belong to channels other than the actor's."""
    channel_ids = channels_of(scene.state, entity)
    return bool(channel_ids) and scene.actor.channel_id not in channel_ids


def require_here(scene: Scene, entity: Waiting) -> None:
    """Refuse an attack, an ask or an offer that belongs to channels other than the actor's."""
    if is_elsewhere(scene, entity):
        raise Refusal("That is no longer part of this channel’s story.")
