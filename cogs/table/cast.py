"""Going through all of a game's characters when its rules change. All at once could take 150 MB, and a second."""

from collections.abc import AsyncIterator, Callable

from cogs.ui.context import Context
from engine.characters.character import Character

_AT_ONCE = 20


async def _pages(ctx: Context, game_id: str) -> list[list[int]]:
    async with ctx.read() as work:
        ids = [each.id for each in await work.characters.of_game(game_id)]
    return [ids[start : start + _AT_ONCE] for start in range(0, len(ids), _AT_ONCE)]


async def each_of(ctx: Context, game_id: str) -> AsyncIterator[Character]:
    for ids in await _pages(ctx, game_id):
        async with ctx.read() as work:
            page = await work.characters.by_ids(ids, deleted_too=True)
        for each in page.values():
            yield each


async def save_again(ctx: Context, game_id: str, revised: Callable[[Character], Character]) -> None:
    """For what leaves every sheet whole, however far it gets."""
    for ids in await _pages(ctx, game_id):
        async with ctx.write() as work:
            page = (await work.characters.by_ids(ids, deleted_too=True)).values()
            await work.characters.save_sheets(
                [new for old in page if (new := revised(old)).portable_sheet != old.sheet]
            )
