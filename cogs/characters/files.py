"""/character export, import and print."""

import discord

from cogs.characters import groups, sheets
from cogs.ui import printing, suggest
from cogs.ui.app import Interaction
from cogs.ui.cards import Card, File
from cogs.ui.commands import command
from cogs.ui.files import download, file_name, json_file
from cogs.ui.seat import sit
from engine.characters.character import Character, Origin, character_name
from engine.files import character_file
from engine.journal.actions import Action, Change, Kind, Visibility


@command("export", groups.character, character=suggest.characters)
async def export(interaction: Interaction, character: str | None = None) -> None:
    """Save a character as a file that any Tablehand can import.

    Args:
        character: Which; your active character, unless you say
    """
    seat = await sit(interaction)
    chosen = await seat.look_up(character)
    file = json_file(chosen.name, character_file.write(chosen))
    await seat.reply.private(Card("", [f"Here is {chosen.name}. /character import reads it on any server."], file=file))


@command("import", groups.character)
async def import_character(interaction: Interaction, file: discord.Attachment, name: str | None = None) -> None:
    """Make a character from a file. It never replaces one.

    Args:
        file: A JSON character file, of at most 1 MB
        name: Another name than the one in the file
    """
    seat = await sit(interaction)
    seat.require_may_enter()
    imported = character_file.read(await download(file, character_file.MOST_BYTES), seat.games)
    character = Character(
        table_id=seat.actor.table.id,
        owner_id=seat.actor.user_id,
        owner_name=seat.actor.name,
        name=character_name(name) if name else imported.name,
        game=imported.game,
        sheet=imported.sheet,
        origin=Origin.IMPORTED,
        active=True,
    )
    async with seat.write() as work:
        await work.journal.record(Action(Kind.IMPORT, Visibility.PUBLIC, changes=[Change(None, character)]))
    await seat.reply.public(sheets.introduction(character, more=imported.remarks))


@command("print", groups.character, character=suggest.characters)
async def print_sheet(interaction: Interaction, character: str | None = None) -> None:
    """Get a one-page PDF of a sheet, with room for pencil.

    Args:
        character: Which; your active character, unless you say
    """
    seat = await sit(interaction)
    async with seat.read() as work:
        chosen = await seat.choose(work, character)
        footer = await sheets.provenance_of(work, chosen)
    file = File(file_name(chosen.name, "pdf"), await printing.sheet_pdf(chosen, footer))
    await seat.reply.private(Card("", [f"Here is {chosen.name}, ready to print."], file=file))
