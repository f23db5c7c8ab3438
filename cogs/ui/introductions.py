"""Reading how a character was made, for its sheet."""

from engine.characters.character import Character
from engine.views.sheets import provenance
from storage.work import Work


async def sets_rolled(work: Work, character: Character) -> int:
    """Return how many times the character's player has rolled attributes at this table."""
    if not character.owner_id:
        return 0
    sets = await work.history.sets_rolled(character.owner_id, character.game.id)
    if sets < character.set_number:  # format 1 counted every game's together
        sets = await work.history.sets_rolled(character.owner_id)
    return sets


async def provenance_of(work: Work, character: Character) -> str:
    """Say whose a character is, and how it was made."""
    return provenance(character, await sets_rolled(work, character))
