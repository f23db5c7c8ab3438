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
    """Return the channels in which it can be answered, the latest to continue its story first.

    An attack in a fight is wherever the fight is.
    """
    if isinstance(entity, Encounter):
        return (entity.channel_id,)
    fight = state.get(Encounter, entity.encounter_id or 0) if isinstance(entity, Attack) else None
    if fight and fight.is_live:
        return (fight.channel_id,)
    stories = state.table.settings.earlier_channels.items()
    later = [channel_id for channel_id, earlier in stories if not set(earlier).isdisjoint(entity.seen_in)]
    return (*reversed(later), *entity.seen_in)


def is_elsewhere(scene: Scene, entity: Waiting) -> bool:
    """Return whether it is known to belong to other channels than this one."""
    channel_ids = channels_of(scene.state, entity)
    return bool(channel_ids) and scene.actor.channel_id not in channel_ids


def require_here(scene: Scene, entity: Waiting) -> None:
    if is_elsewhere(scene, entity):
        raise Refusal("That is no longer part of this channel’s story.")
