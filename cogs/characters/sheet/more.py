"""The More page of a sheet, for what a player does now and then, and the page for switching characters."""

from functools import partial

from discord.ext import commands

from cogs.characters.sheet import frame
from cogs.ui.addresses import Address
from cogs.ui.cards import Block, Button, Card, Style, section_lines
from cogs.ui.context import Context
from cogs.ui.controls import control, entered
from engine import limits
from engine.characters.character import Character, Status
from engine.characters.choosing import listing
from engine.errors import Refusal
from engine.rules.screens import Form, TextField

RUN = Address[int, str]("sheet.run")
SET_AWAY = Address[int, int]("sheet.away")
OPEN_RENAME = Address[int]("sheet.rename")
FILL_RENAME = Address[int]("sheet.rename.fill")
SHOW_GAINS = Address[int]("sheet.gains")
SWITCH_TO = Address[int, int]("sheet.switch")

_SUBCOMMANDS = ("print", "export", "delete")  # of /character, which need no option but the character


async def _draw_active(ctx: Context, character_id: int) -> Card | None:
    """Return the sheet overview of the user's active character, or of `character_id` if they have none."""
    async with ctx.read() as work:
        active = await work.characters.active()
    return await frame.redraw(ctx, active.id if active else character_id, frame.OVERVIEW)


class More(commands.Cog):
    @frame.draws_page(frame.MORE)
    async def draw_more(self, ctx: Context, character: Character, page_number: int) -> Card:
        """Return the More page of a sheet, with buttons such as Rename, Print, Export and Delete."""
        first_row = [frame.link(character, frame.SAVED_ROLLS)]
        if character.game.display.gains(character.sheet):
            first_row.append(Button("Advancement", SHOW_GAINS(character.id)))
        second_row = [
            Button("Rename", OPEN_RENAME(character.id)),
            Button("Print", RUN(character.id, "print")),
            Button("Export", RUN(character.id, "export")),
        ]
        third_row = [frame.link(character, frame.SWITCH)] if character.owner_id == ctx.actor.user_id else []
        if character.active:
            is_away = character.parts.away
            third_row.append(Button("Rejoin" if is_away else "Sit out", SET_AWAY(character.id, int(not is_away))))
        third_row.append(Button("Delete", RUN(character.id, "delete"), Style.danger))
        hint = "Print makes a PDF, and Export makes a file that you can import on any server."
        return frame.page_card(character, frame.MORE, [Block([hint])], [first_row, second_row, third_row])

    @frame.draws_page(frame.SWITCH)
    async def draw_switch(self, ctx: Context, character: Character, page_number: int) -> Card:
        """Return the page of a sheet on which a player picks another of their characters to play."""
        async with ctx.read() as work:
            own = await work.characters.mine_on_server()
        active_id = ctx.active.id if ctx.active else None
        others = [other for other in own if other.id != active_id and other.status is not Status.DEAD]
        address = partial(SWITCH_TO, character.id)
        menus = frame.menu_rows(character, frame.SWITCH, page_number, "Play", address, listing(others, for_gm=False))
        hint = "Pick the character to play at this table." if others else "You have no other characters."
        return frame.page_card(character, frame.SWITCH, [Block([f"{hint} /newchar makes a new one."])], menus)

    @control(SWITCH_TO)
    async def switch_to(self, ctx: Context, character_id: int, menu: int) -> None:
        """Make the character that was picked from the menu the user's active one."""
        await ctx.permitted(character_id)
        ctx.reply.redraw_tapped = partial(_draw_active, ctx, character_id)
        await frame.run(ctx, "character use", character=entered(ctx.interaction)[0])

    @control(RUN)
    async def run(self, ctx: Context, character_id: int, subcommand: str) -> None:
        """Run /character print, export or delete for a character, from the button on their sheet."""
        character = await frame.begin_tap(ctx, character_id, frame.MORE)
        if subcommand not in _SUBCOMMANDS:
            raise Refusal("That button is out of date. Open /sheet again.")
        await frame.run(ctx, f"character {subcommand}", character=character.reference)

    @control(SET_AWAY)
    async def set_away(self, ctx: Context, character_id: int, away: int) -> None:
        """Mark a character as away or as back, from the button on their sheet."""
        character = await frame.begin_tap(ctx, character_id, frame.MORE)
        await frame.run(ctx, "character away", character=character.reference, back=not away)

    @control(OPEN_RENAME)
    async def open_rename(self, ctx: Context, character_id: int) -> None:
        """Open the form that renames a character."""
        character = await ctx.permitted(character_id)
        field = TextField("Name", character.name, longest=limits.NAME_LENGTH)
        await ctx.reply.form(Form("rename", "", f"Rename {character.name}", (field,)), FILL_RENAME(character_id))

    @control(FILL_RENAME)
    async def fill_rename(self, ctx: Context, character_id: int) -> None:
        """Handle the form that renames a character."""
        character = await frame.begin_tap(ctx, character_id, frame.MORE)
        name = frame.require_filled(entered(ctx.interaction)[0], "a name")
        await frame.run(ctx, "character rename", name=name, character=character.reference)

    @control(SHOW_GAINS)
    async def show_gains(self, ctx: Context, character_id: int) -> None:
        """Show in private how a character has advanced since they were made."""
        character = await ctx.permitted(character_id)
        lines = section_lines(character.game.display.gains(character.sheet))
        await ctx.reply.private(Card(f"{character.name} · Advancement", lines or ["None since creation."]))
