"""/do, and the buttons and menus that perform a game's actions from a sheet or from a turn's card."""

from collections.abc import Sequence
from functools import partial

from discord import app_commands
from discord.ext import commands

from cogs.checks.action_requests import (
    ActionRequest,
    TappedTurn,
    filled_in,
    tapped_request,
    tapped_turn,
)
from cogs.checks.performing import DO_AS_FILLED, open_turn, perform, perform_for_each
from cogs.ui import pickers, suggest
from cogs.ui.addresses import DO, DO_PICKED, LIST_ACTIONS, short_id
from cogs.ui.app import Interaction
from cogs.ui.autocomplete import suggests
from cogs.ui.cards import MOST_OPTIONS, Card, Menu
from cogs.ui.context import Context, at_table, reply_to
from cogs.ui.controls import control, entered
from cogs.ui.options import AmountOrZero, Characters, CheckText, Modifier
from engine.combat.order import Order
from engine.errors import Refusal
from engine.play import actions
from engine.play.actions import ActionOptions
from engine.text.names import Named, exact, search

_MOST_MENUS = 5


async def suggest_actions(ctx: Context, typed: str) -> Sequence[Named]:
    """Suggest the game actions, such as moves or spells, that the chosen character can use now."""
    return search(typed, actions.available_actions(await suggest.first_named(ctx)))


async def suggest_skills(ctx: Context, typed: str) -> Sequence[Named]:
    """Suggest the traits that the chosen game action can check, or all the character's if none is chosen yet."""
    character = await suggest.first_named(ctx)
    action = exact(suggest.filled(ctx, "action") or "", actions.available_actions(character))
    traits = (action.traits or character.traits) if action and action.has_check else ()
    return search(
        typed, [Named(trait.name, aliases=trait.aliases) for trait in (traits if action else character.traits)]
    )


async def suggest_difficulties(ctx: Context, typed: str) -> Sequence[Named]:
    """Suggest the difficulties of the chosen character's game, and switches such as advantage."""
    character = await suggest.first_named(ctx)
    return search(typed, [*character.game.checks.difficulties(), *character.switches])


class Actions(commands.Cog):
    @app_commands.command()
    @suggests(
        action=suggest_actions,
        target=suggest.several_rivals,
        character=suggest.several,
        skill=suggest_skills,
        difficulty=suggest_difficulties,
    )
    async def do(
        self,
        interaction: Interaction,
        action: CheckText,
        target: Characters | None = None,
        character: Characters | None = None,
        skill: CheckText | None = None,
        difficulty: CheckText | None = None,
        modifier: Modifier = 0,
        amount: AmountOrZero | None = None,
        secret: bool = False,
    ) -> None:
        """Perform one of your game's actions, such as a move, a spell or a rest.

        Args:
            action: Which one
            target: On whom. For several, as in Mika, Ren
            character: Who does it, or a list, as for a rest; your active character, unless you say
            skill: What to check, if the action lets you choose. A switch can follow it
            difficulty: How hard, or a switch such as advantage
            modifier: Added as to a check
            amount: A number or dice, if the action asks for one
            secret: GM: only GMs can read it, until it is revealed
        """
        reply_to(interaction).expects_public = not secret
        ctx = await at_table(interaction)
        request = ActionRequest(action, target, ActionOptions(skill, difficulty, modifier, amount, secret))
        characters = await pickers.look_up_several(ctx, character)
        if len(characters) > 1:
            await perform_for_each(ctx, characters, request)
        else:
            await perform(ctx, characters[0], request)

    @control(DO)
    async def do_tapped(self, ctx: Context, character_id: int, name_id: int, fight_id: int, revision: int) -> None:
        """Perform the game action whose button was tapped. `name_id` is the short id of its name."""
        if turn := tapped_turn(fight_id, revision):  # first, since the character is whoever's turn it is
            async with ctx.read() as work:
                open_turn(work, turn)
        character = await ctx.permitted(character_id)
        listed = character.game.actions.listed if character.game.actions else ()
        name = next((action.name for action in listed if short_id(action.name) == name_id), None)
        if name is None:
            raise Refusal(f"{character.game.name} no longer has that action.")
        await perform(ctx, character, tapped_request(character, name, turn))

    @control(DO_PICKED)
    async def do_picked(self, ctx: Context, character_id: int, fight_id: int, revision: int, menu: int) -> None:
        """Perform the game action that was picked from a menu."""
        character, name = await ctx.permitted(character_id), entered(ctx.interaction)[0]
        await perform(ctx, character, tapped_request(character, name, tapped_turn(fight_id, revision)))

    @control(DO_AS_FILLED)
    async def do_as_filled(self, ctx: Context, retry_id: int) -> None:
        """Handle the form that supplies a game action's missing targets, skill or amount, and perform the action."""
        [stored] = (await ctx.app.store.retries(ctx.actor).get(retry_id)).choices
        character = await ctx.permitted(int(stored["character"] or 0))
        if stored["from_sheet"]:
            ctx.reply.redraw_tapped = partial(ctx.app.handlers["sheet overview"], ctx, character.id)
        await perform(ctx, character, filled_in(stored, entered(ctx.interaction)))

    @control(LIST_ACTIONS)
    async def list_actions(self, ctx: Context, fight_id: int, revision: int) -> None:
        """Show in private the actions of whoever is up, when a turn's card has no room for them or may not."""
        async with ctx.read() as work:
            able = Order.of(work.scene, open_turn(work, TappedTurn(fight_id, revision))).able
        menus = []
        for character in able:
            available = actions.actions_on_turn(character)
            for start in range(0, len(available), MOST_OPTIONS):
                page = available[start : start + MOST_OPTIONS]
                prompt = f"{character.name}: {page[0].name} to {page[-1].name}…" if start else f"{character.name}…"
                menus.append(Menu(prompt, DO_PICKED(character.id, fight_id, revision, start), page))
        if not menus:
            raise Refusal("They have no action that they can use now.")
        lines = ["Tap End turn once they have all acted." if len(able) > 1 else "An action ends the turn."]
        footer = "/do has the rest." if len(menus) > _MOST_MENUS else ""
        await ctx.reply.private(Card("Actions", lines, menus[:_MOST_MENUS], footer=footer))
