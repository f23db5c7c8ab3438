"""The pages of a sheet for the game's actions and for saved rolls, and their menus on its first page."""

from functools import partial

from discord.ext import commands

from cogs.characters.sheet import frame
from cogs.ui.addresses import ROLL_SAVED, Address
from cogs.ui.cards import MOST_OPTIONS, Block, Button, Card, Menu, Row
from cogs.ui.context import Context
from cogs.ui.controls import control, entered
from cogs.ui.text import bold, joined
from engine import limits
from engine.characters import saved_rolls
from engine.characters.character import Character
from engine.errors import Refusal
from engine.journal.actions import Kind, changing
from engine.play.actions import available_actions
from engine.rules.screens import Form, TextField

PICK_ACTION = Address[int, int]("sheet.action")
OPEN_SAVE = Address[int]("rolls.form")
FILL_SAVE = Address[int]("rolls.fill")
REMOVE = Address[int]("rolls.remove")

_SAVE_FORM = Form(
    "save",
    "",
    "Save a roll",
    (
        TextField("Name", hint="Such as Longsword.", longest=limits.SKILL_NAME_LENGTH),
        TextField("Dice", hint="Such as 1d8+3, or 2d6+wit to add a number from the sheet."),
    ),
)


def shortcuts(character: Character) -> list[Row]:
    """Return the menus of actions and saved rolls for a sheet's first page. A list too long for one gets a button."""
    menus = {
        frame.ACTIONS: Menu("Actions…", PICK_ACTION(character.id, 0), available_actions(character)),
        frame.SAVED_ROLLS: Menu("Saved rolls…", ROLL_SAVED(character.id), saved_rolls.listed(character)),
    }
    rows: list[Row] = [menu for menu in menus.values() if 0 < len(menu.options) <= MOST_OPTIONS]
    return [*rows, [frame.link(character, page) for page, menu in menus.items() if len(menu.options) > MOST_OPTIONS]]


def _saved_rolls_card(ctx: Context, character: Character, page_number: int, footer: str = "") -> Card:
    """Return the list of saved rolls. The rolls that the game supplies can be rolled, but not removed."""
    paged = frame.Paged(saved_rolls.listed(character), MOST_OPTIONS, page_number)
    lines = [joined([bold(roll.name), roll.about]) for roll in paged.shown]
    rows: list[Row] = [Menu("Roll one…", ROLL_SAVED(character.id), paged.shown)] if paged.shown else []
    if own_rolls := [roll for roll in paged.shown if roll.name in character.parts.rolls]:
        rows.append(Menu("Remove one…", REMOVE(character.id), own_rolls))
    buttons = [Button("Save a roll", OPEN_SAVE(character.id))] if _is_users_active_character(ctx, character) else []
    rows.append([*buttons, *paged.buttons(character, frame.SAVED_ROLLS)])
    return frame.page_card(character, frame.SAVED_ROLLS, [Block(lines or ["None yet."])], rows, footer)


def _is_users_active_character(ctx: Context, character: Character) -> bool:
    return ctx.active is not None and ctx.active.id == character.id


class Rolls(commands.Cog):
    @frame.draws_page(frame.ACTIONS)
    async def draw_actions(self, ctx: Context, character: Character, page_number: int) -> Card:
        """Return the page of a sheet with menus of the game actions that the character can use now."""
        actions = available_actions(character)
        menus = frame.menu_rows(
            character, frame.ACTIONS, page_number, "Use", partial(PICK_ACTION, character.id), actions
        )
        hint = "These are the actions that you can use now." if actions else "You can't use any action now."
        return frame.page_card(character, frame.ACTIONS, [Block([hint])], menus)

    @control(PICK_ACTION)
    async def pick_action(self, ctx: Context, character_id: int, menu: int) -> None:
        """Perform the game action that was picked from a sheet's menu, in secret if the character is an NPC."""
        character = await frame.begin_tap(ctx, character_id, frame.OVERVIEW)
        action = entered(ctx.interaction)[0]
        await frame.run(ctx, "do", action=action, character=character.reference, secret=character.is_npc)

    @frame.draws_page(frame.SAVED_ROLLS)
    async def draw_saved_rolls(self, ctx: Context, character: Character, page_number: int) -> Card:
        """Return the page of a sheet that lists the character's saved rolls."""
        return _saved_rolls_card(ctx, character, page_number)

    @control(OPEN_SAVE)
    async def open_save(self, ctx: Context, character_id: int) -> None:
        """Open the form that saves a dice roll under a name."""
        await ctx.permitted(character_id)
        await ctx.reply.form(_SAVE_FORM, FILL_SAVE(character_id))

    @control(FILL_SAVE)
    async def fill_save(self, ctx: Context, character_id: int) -> None:
        """Handle the form that saves a dice roll under a name, on the user's active character."""
        character = await frame.begin_tap(ctx, character_id, frame.SAVED_ROLLS)
        if not _is_users_active_character(ctx, character):
            raise Refusal(f"A roll is saved on your active character. Switch to {character.name} first.")
        name, dice = entered(ctx.interaction)
        await frame.run(
            ctx, "dice", save=frame.require_filled(name, "a name"), expression=frame.require_filled(dice, "some dice")
        )

    @control(REMOVE)
    async def remove_roll(self, ctx: Context, character_id: int) -> None:
        """Remove the saved roll that was picked from the menu, and redraw the list."""
        name = entered(ctx.interaction)[0]
        async with ctx.write() as work:
            character = await work.characters.permitted(character_id)
            after = saved_rolls.remove_roll(character, name)
            await work.record(changing(Kind.SAVE, character, after))
        await ctx.reply.update(_saved_rolls_card(ctx, after, 1, f"{name} is removed. /undo brings it back."))
