"""Going through all of a game's characters when its rules change. All at once could take 150 MB, and a second."""

from collections.abc import AsyncIterator, Callable

from cogs.ui.context import Context
from engine.characters.character import Character
from engine.journal.actions import Action, Change, ChangeMode, Kind, Visibility

_AT_ONCE = 20


async def _character_id_batches(ctx: Context, game_id: str) -> list[list[int]]:
    async with ctx.read() as work:
        ids = [character.id for character in await work.characters.of_game(game_id)]
    return [ids[start : start + _AT_ONCE] for start in range(0, len(ids), _AT_ONCE)]


async def characters_of(ctx: Context, game_id: str) -> AsyncIterator[Character]:
    """Yield each character and template of a game, in full, apart from fighters who have no sheet."""
    for ids in await _character_id_batches(ctx, game_id):
        async with ctx.read() as work:
            page = await work.characters.by_ids(ids, deleted_too=True)
        for character in page.values():
            if not character.parts.is_stand_in:
                yield character


async def refit(ctx: Context, game_id: str, revised: Callable[[Character], Character]) -> None:
    """Save each sheet of a game as its rules now have it. Every sheet must stay whole, however far this gets."""
    for ids in await _character_id_batches(ctx, game_id):
        async with ctx.write() as work:
            page = (await work.characters.by_ids(ids, deleted_too=True)).values()
            changes = [Change(old, old.but(sheet=revised(old).portable_sheet), ChangeMode.PERMANENT) for old in page]
            await work.record(Action(Kind.GAME, Visibility.HIDDEN, changes=changes))
