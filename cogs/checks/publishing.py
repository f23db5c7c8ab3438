"""Answering with the card of a roll that has just been recorded."""

from collections.abc import Sequence
from dataclasses import replace

from cogs.public import check_card
from cogs.ui import board, changes
from cogs.ui.cards import Card, Tone
from cogs.ui.context import Context
from engine.journal.actions import Action
from engine.views.checks import new_public_check
from storage.post_commit import Subject, SubjectKind


async def show_public(ctx: Context, action: Action) -> None:
    """Show the channel a check or a game's action. A GM also gets whatever the channel can't see."""
    rolled = action.rolls[0]
    character = rolled.character
    assert character is not None
    if action.changes:
        async with ctx.read() as work:
            character = (await work.characters.by_ids([character.id])).get(character.id, character)
    view = new_public_check(action, character, ctx.is_gm)
    card = check_card.draw(view)
    # Any other card has nothing to keep up to date but its follow-ups, which are checked when they are tapped.
    if action.changes or rolled.offers_xp or (view.has_secret_details and rolled.roll.state):
        card = card.showing(Subject(SubjectKind.CHECK, action.id))
    await ctx.reply.public(card)
    await show_to_gm(ctx, action, view.has_secret_details)


async def show_to_gm(ctx: Context, action: Action, has_secret_details: bool) -> None:
    """Show a GM the NPCs' numbers in a public roll that they made."""
    if ctx.is_gm and (has_secret_details or any(change.after.is_npc for change in action.character_changes)):
        await board.show(ctx, SubjectKind.CHECK, action.id, private=True)


async def show_hidden(ctx: Context, action: Action, left_out: Sequence[str] = ()) -> None:
    """Show a GM their hidden roll."""
    card = await board.draw_for_actor(ctx, Subject(SubjectKind.ACTION, action.id))
    await ctx.reply.private(replace(card, lines=[*card.lines, *left_out]))


async def show_npc_changes(ctx: Context, actions: Sequence[Action]) -> None:
    """Show a GM, in private, what these actions did to NPCs."""
    lines = []
    for action in actions:
        to_npcs = [change for change in action.character_changes if change.after.is_npc]
        lines += changes.private_lines(replace(action, changes=to_npcs))
    if ctx.is_gm and lines:
        await ctx.reply.private(Card("Changes to NPCs", lines, tone=Tone.SECRET))
