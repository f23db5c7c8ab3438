"""What can be done to a draft at a table, from its first dice to a finished character."""

from collections.abc import Sequence
from typing import Any

from cogs.ui import introductions
from cogs.ui.cards import Card
from cogs.ui.context import Context
from engine.characters import creation
from engine.characters.character import Character, Origin
from engine.errors import Refusal
from engine.journal.actions import Action, Change, Kind, Rolled, Visibility
from engine.rules.game import Game
from engine.rules.sheets import FREE_ENTRY, Draft, Option, Sheet
from engine.text.names import key, pick
from storage.store import Work


def methods(ctx: Context, game: Game[Any]) -> list[Option]:
    offered = game.creation.methods()
    if usable := [method for method in offered if ctx.may_enter or method != FREE_ENTRY]:
        return usable
    raise Refusal(
        f"Characters in {game.name} are typed in, and at this table only a GM can do that. Ask one for yours."
    )


def find_method(ctx: Context, game: Game[Any], typed: str) -> Option:
    offered = game.creation.methods()
    method = pick(
        typed, offered, "method", f"This table has: {', '.join(each.name for each in offered)}.", option="method"
    )
    if method == FREE_ENTRY:
        ctx.require_may_enter()
    return method


async def resume_or_begin(ctx: Context, work: Work, game_id: str | None, name: str | None) -> tuple[int, Draft, bool]:
    """The draft to go on with, and whether it was already there. Another game's is taken up only if it is meant."""
    game, found = ctx.games[game_id or ctx.settings.game], await work.drafts.open()
    for draft_id, draft in sorted(found.items(), key=lambda each: each[1].game != game.id):
        is_meant = name is None or key(draft.name) == key(name)
        if draft.game == game.id or (game_id is None and is_meant):
            return draft_id, draft, True
    place = sum(each.game.id == game.id for each in await work.characters.party())
    place += await work.drafts.by_players(game.id)
    draft = Draft(game=game.id, method=methods(ctx, game)[0].id, place=place, by_gm=ctx.is_gm)
    return await work.drafts.add(draft), draft, False


def with_dice(ctx: Context, draft: Draft) -> tuple[Draft, list[Rolled]]:
    draft, rolls = creation.with_dice(ctx.games[draft.game], draft, ctx.dice)
    return draft, [Rolled(None, roll) for roll in rolls]


def afresh(ctx: Context, draft: Draft) -> Draft:
    offered = [method.id for method in methods(ctx, ctx.games[draft.game])]
    method = draft.method if draft.method in offered else offered[0]
    return draft.but(method=method, dice={}, answers={}, shelved={}, refused={}, step=0)


def _character(ctx: Context, draft: Draft, sheet: Sheet) -> Character:
    return Character(
        table_id=ctx.actor.table.id,
        owner_id=ctx.actor.user_id,
        owner_name=ctx.actor.name,
        name=draft.name,
        game=ctx.games[draft.game],
        sheet=sheet,
        origin=Origin.ENTERED if draft.method == FREE_ENTRY.id else Origin.ROLLED,
        active=True,
    )


async def named(ctx: Context, work: Work, draft: Draft, name: str) -> Draft:
    await work.characters.require_room([_character(ctx, draft.but(name=name), ctx.games[draft.game].blank)])
    return draft.but(name=name)


async def finish(ctx: Context, work: Work, draft_id: int, draft: Draft, rolls: Sequence[Rolled] = ()) -> Card:
    """Makes the character, and returns its public card."""
    if draft.method == FREE_ENTRY.id:
        ctx.require_may_enter()
    sets = await work.history.sets_rolled(ctx.actor.user_id, draft.game) + len(rolls)
    sheet = ctx.games[draft.game].creation.finish(draft).settled(ctx.dice)
    character = _character(ctx, draft, sheet).but(set_number=sets if draft.throws else 0)
    await work.record(Action(Kind.CREATE, Visibility.PUBLIC, rolls, [Change(None, character)]))
    await work.drafts.remove(draft_id)
    return introductions.introduction(character, sets)
