"""The steps of creation that depend on the table: its allowed methods, its stored drafts and its characters."""

from collections.abc import Sequence
from typing import Any

from cogs.public import sheet_card
from cogs.ui.cards import PublicCard
from cogs.ui.context import Context
from engine.characters import creation, effects
from engine.characters.character import Character, Origin
from engine.errors import Refusal
from engine.journal.actions import Action, Change, Kind, Rolled, Visibility
from engine.rules.game import Game
from engine.rules.sheets import FREE_ENTRY, Draft, Option, Sheet
from engine.text.names import key, pick
from engine.views.sheets import introduction_view
from storage.work import Work


def methods(ctx: Context, game: Game[Any]) -> list[Option]:
    """Return the ways of making a character that the caller may use at this table."""
    offered = game.creation.methods()
    if usable := [method for method in offered if ctx.may_enter or method != FREE_ENTRY]:
        return usable
    raise Refusal(
        f"Characters in {game.name} are typed in, and at this table only a GM can do that. Ask one for yours."
    )


def find_method(ctx: Context, game: Game[Any], typed: str) -> Option:
    """Return the method that was typed, and refuse free entry where it is kept to GMs."""
    offered = game.creation.methods()
    method = pick(
        typed, offered, "method", f"This table has: {', '.join(method.name for method in offered)}.", option="method"
    )
    if method == FREE_ENTRY:
        ctx.require_may_enter()
    return method


async def resume_or_begin(ctx: Context, work: Work, game_id: str | None, name: str | None) -> tuple[int, Draft, bool]:
    """Return the caller's open draft or a new one: its id, the draft, and whether it already existed.

    A draft in another game is resumed only if no game was named and no other name was given.
    """
    game = ctx.games[game_id or ctx.settings.game]
    open_drafts = work.drafts.open()
    for draft_id in sorted(open_drafts, key=lambda draft_id: open_drafts[draft_id].game != game.id):
        draft = open_drafts[draft_id]
        name_fits = name is None or key(draft.name) == key(name)
        if draft.game == game.id or (game_id is None and name_fits):
            return draft_id, draft, True
    place = sum(member.game.id == game.id for member in await work.characters.party())
    place += work.drafts.by_players(game.id)
    draft = Draft(game=game.id, method=methods(ctx, game)[0].id, place=place, by_gm=ctx.is_gm)
    return await work.drafts.add(draft), draft, False


def with_dice(ctx: Context, draft: Draft) -> tuple[Draft, list[Rolled]]:
    """Roll the draft's dice, unless it has them. Return the draft and any new rolls to record."""
    draft, rolls = creation.with_dice(ctx.games[draft.game], draft, ctx.dice)
    return draft, [Rolled(None, roll) for roll in rolls]


def cleared(ctx: Context, draft: Draft) -> Draft:
    """Return the draft with its dice and answers cleared."""
    offered = [method.id for method in methods(ctx, ctx.games[draft.game])]
    method = draft.method if draft.method in offered else offered[0]
    return draft.but(method=method, dice={}, answers={}, shelved={}, refused={}, step=0)


def _character_from_draft(ctx: Context, draft: Draft, sheet: Sheet) -> Character:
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
    """Give the draft a name. Refuse if the name is taken, or there is no room for another character."""
    await work.characters.require_room([_character_from_draft(ctx, draft.but(name=name), ctx.games[draft.game].blank)])
    return draft.but(name=name)


async def finish(ctx: Context, work: Work, draft_id: int, draft: Draft, rolls: Sequence[Rolled] = ()) -> PublicCard:
    """Store the character, delete the draft, and return the card that introduces them."""
    if draft.method == FREE_ENTRY.id:
        ctx.require_may_enter()
    sets = await work.history.sets_rolled(ctx.actor.user_id, draft.game) + len(rolls)
    sheet = ctx.games[draft.game].creation.finish(draft).with_starting_values(ctx.dice)
    character = _character_from_draft(ctx, draft, sheet).but(set_number=sets if draft.throws else 0)
    character = effects.with_new_effects(character, sheet.starting_effects(ctx.dice))
    await work.record(
        Action(Kind.CREATE, Visibility.PUBLIC, rolls, [Change(None, character), work.drafts.finishing(draft_id)])
    )
    return sheet_card.introduction(introduction_view(character, sets))
