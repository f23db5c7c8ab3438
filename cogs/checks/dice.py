"""/dice: any dice, with or without a character."""

import asyncio
from collections.abc import Sequence

from discord import app_commands
from discord.ext import commands

from cogs.public import journal_cards
from cogs.ui import board, changes, pickers, results
from cogs.ui.addresses import ROLL_AGAIN, ROLL_GM_SAVED, ROLL_SAVED
from cogs.ui.app import Interaction
from cogs.ui.autocomplete import suggests
from cogs.ui.context import Context, at_table, caller_of, reply_to, saving, table_if_any
from cogs.ui.controls import control, control_anywhere, entered
from cogs.ui.options import RollName, Text, anywhere
from engine.characters import saved_rolls
from engine.characters.character import Character
from engine.checks import gm_rolls
from engine.dice.odds import QUICK, cached_odds
from engine.dice.reading import Request, looks_like_dice, read_stored
from engine.dice.rolling import Roller
from engine.errors import Refusal, reading
from engine.journal.actions import Action, Kind, Rolled, Visibility, changing
from engine.text.names import Named, exact, search
from engine.views.rolls import public_dice
from storage.post_commit import SubjectKind


async def suggest_saved(ctx: Context, typed: str) -> Sequence[Named]:
    """Suggest saved rolls. There are none while dice are typed, since a tap would replace them."""
    return [] if looks_like_dice(typed) else search(typed, saved_rolls.listed(ctx.active, await ctx.gm_rolls()))


async def roll_dice(
    interaction: Interaction,
    request: Request,
    character: Character | None,
    visibility: Visibility,
    note: str = "",
    kind: Kind = Kind.DICE,
    keeps_note: bool = True,
) -> None:
    """Roll, record and show free dice. The roll is the character's if it takes a number from their sheet.

    Without `keeps_note` the note is shown and not stored, so that whoever first wrote it can still erase it.
    """
    ctx, caller = await table_if_any(interaction), await caller_of(interaction)
    sheet_owner = character if request.names else None
    numbers = sheet_owner.numbers if sheet_owner else {}
    roller, rolls = Roller(interaction.client.dice, numbers), []
    for expression in request.expressions:
        roll = roller.roll(expression)
        if roll.outcome and (odds := await asyncio.to_thread(cached_odds, expression, numbers, QUICK)):
            roll = roll.but(chance=odds.chance())
        rolls.append(Rolled.by(sheet_owner, roll) if sheet_owner else Rolled(None, roll))
    note = ", ".join(filter(None, (request.label, note)))
    action = Action(kind, visibility, rolls, note=note if keeps_note else "")
    if ctx:
        await ctx.record(action)
    else:
        async with saving(interaction) as store:
            await store.append(caller, action, caller.interaction_id)
    if ctx and visibility is not Visibility.PUBLIC:
        await board.show(ctx, SubjectKind.ACTION, interaction.id, private=True)
        return
    shown, is_repeat = public_dice(rolls, caller), kind is Kind.REPEAT
    if visibility is Visibility.PUBLIC:
        await reply_to(interaction).public(journal_cards.dice(shown, note, interaction.id, is_repeat))
    else:
        await reply_to(interaction).private(results.dice_card(shown, note, interaction.id, is_repeat))


async def _save(ctx: Context, name: str, typed: str, overwrite: bool) -> None:
    """Save a roll on the actor's character or, for a GM with none, at the table."""
    async with ctx.write() as work:
        character = await work.characters.active()
        if character is None and not ctx.is_gm:
            raise pickers.no_character(work)
        own_rolls = gm_rolls.listed(work.state, ctx.actor.user_id) if ctx.is_gm else []
        with reading("expression"):
            request = saved_rolls.request_for(typed, character, own_rolls)
        if character:
            action = changing(Kind.SAVE, character, saved_rolls.save_roll(character, name, request, overwrite))
        else:
            action = gm_rolls.save(work.scene, name, request, overwrite)
        action = await work.record(action)
    lines = changes.private_lines(action) if character else [f"{name} is {request}"]
    hint = "/dice offers it from now on, and /character rolls lists them all."
    await ctx.reply.private(changes.card("Roll saved", action, [*lines, hint], undo="Undo"))


class FreeDice(commands.Cog):
    @app_commands.command()
    @anywhere
    @suggests(expression=suggest_saved)
    async def dice(
        self,
        interaction: Interaction,
        expression: Text,
        private: bool = False,
        save: RollName | None = None,
        overwrite: bool = False,
    ) -> None:
        """Roll any dice, or a roll that you have saved.

        Args:
            expression: Such as d20, 2d6+3, 1d20+5 adv, 4d6kh3, 6d10t7, 4dF or 2d6+wit. A label can follow
            private: Keep it out of the channel. GMs can still find it in the log
            save: Don't roll it now, but keep it under this name
            overwrite: With save, replace a roll of that name. I ask if I need to know
        """
        if save:
            await _save(await at_table(interaction), save, expression, overwrite)
            return
        reply_to(interaction).expects_public = not private
        roller = ctx.active if (ctx := await table_if_any(interaction)) else None
        with reading("expression"):
            request = saved_rolls.request_for(expression, roller, await ctx.gm_rolls() if ctx else ())
        await roll_dice(interaction, request, roller, Visibility.PRIVATE if private else Visibility.PUBLIC)

    @control(ROLL_SAVED)
    async def roll_saved(self, ctx: Context, character_id: int) -> None:
        """Roll the character's saved roll that was picked from a menu, hidden if they are an NPC."""
        roller = await ctx.permitted(character_id)
        if not exact(name := entered(ctx.interaction)[0], saved_rolls.listed(roller)):
            raise Refusal(f"{roller.name} no longer has that roll.")
        visibility = Visibility.HIDDEN if roller.is_npc else Visibility.PUBLIC
        await roll_dice(ctx.interaction, saved_rolls.request_for(name, roller), roller, visibility)

    @control(ROLL_GM_SAVED, not_for_players="/character rolls lists your character's.")
    async def roll_gm_saved(self, ctx: Context) -> None:
        """Roll in secret the saved roll that a GM picked from their own list."""
        name, saved = entered(ctx.interaction)[0], await ctx.gm_rolls()
        if not exact(name, saved):
            raise Refusal("You no longer have that roll.")
        await roll_dice(ctx.interaction, saved_rolls.request_for(name, None, saved), None, Visibility.HIDDEN)

    @control_anywhere(ROLL_AGAIN)
    async def again(self, interaction: Interaction, action_id: int) -> None:
        """Repeat a roll, with the same character's numbers if the actor may roll for it, or else with their own."""
        ctx = await table_if_any(interaction)
        lines = await interaction.client.store.lines_of(await caller_of(interaction), action_id)
        if not lines or not lines[0].roll:
            raise Refusal("I no longer have that roll. Type it again with /dice.")
        first, roller = lines[0], ctx.active if ctx else None
        if ctx and first.visibility is Visibility.HIDDEN:
            ctx.require_gm("/dice rolls your own.")
        if ctx and first.character_id:
            async with ctx.read() as work:
                found = (await work.characters.by_ids([first.character_id])).values()
            roller = next(filter(ctx.actor.may_act_for, found), roller)
        request = read_stored(
            "; ".join(line.roll.what for line in lines if line.roll), roller.numbers if roller else None
        )
        is_theirs = first.actor_id == interaction.user.id
        await roll_dice(interaction, request, roller, first.visibility, first.note, Kind.REPEAT, keeps_note=is_theirs)
