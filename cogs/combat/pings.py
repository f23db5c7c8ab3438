"""Whom a fight's cards ping."""

from collections.abc import Iterable, Sequence

from engine.combat.encounter import Encounter
from storage.work import Work


async def users_to_ping(work: Work, player_ids: Iterable[int | None], encounter: Encounter | None) -> list[int]:
    """Return these players, with a GM in place of None, which stands for an NPC's player."""
    wanted = list(player_ids)
    absent = {
        character.owner_id for character in work.scene.characters(encounter.unpinged if encounter else ()).values()
    }
    players = [player for player in wanted if player and player not in absent]
    return [*players, *(await _gms(work, encounter) if None in wanted else ())]


async def _gms(work: Work, encounter: Encounter | None) -> Sequence[int]:
    if encounter and encounter.gm_id:
        return [encounter.gm_id]
    gms = work.table.settings.gms
    return gms.users if gms and gms.users else await work.history.last_gm_to_set_a_defence()
