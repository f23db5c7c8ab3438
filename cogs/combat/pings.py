"""Whom a fight's cards ping."""

from collections.abc import Iterable, Sequence

from engine.combat.encounter import Encounter
from storage.work import Work


async def users_to_ping(work: Work, player_ids: Iterable[int | None], encounter: Encounter | None) -> list[int]:
    """Return the users that a fight's card pings, with GMs for None, less those it would add to a private thread."""
    wanted = list(player_ids)
    absent = {
        character.owner_id for character in work.scene.characters(encounter.unpinged if encounter else ()).values()
    }
    players = [player for player in wanted if player and player not in absent]
    return [*players, *(await _gms(work, encounter) if None in wanted else ())]


async def _gms(work: Work, encounter: Encounter | None) -> Sequence[int]:
    """Return the GMs to ping for an NPC: the fight's own, or else the named ones, or the last to set a defence."""
    if encounter and encounter.gm_id:
        return [encounter.gm_id]
    gms = work.table.settings.gms
    return gms.users if gms and gms.users else await work.history.last_gm_to_set_a_defence()
