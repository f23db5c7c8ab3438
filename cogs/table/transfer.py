"""/table export, import and erase: a whole campaign."""

import asyncio

import discord

from cogs.history.log import every_line
from cogs.table import setup
from cogs.ui.app import Interaction
from cogs.ui.cards import Button, Card, Style, Tone, notice
from cogs.ui.commands import cancel, command, group
from cogs.ui.controls import control
from cogs.ui.files import download, files_with_log, send_files
from cogs.ui.seat import Seat, sit_as_gm
from engine.errors import Refusal
from engine.files import table_file
from engine.journal.actions import Action, Change, Kind, Visibility
from engine.tables import GameMasters, TableSettings
from engine.text.wording import count

table = group("table", "GM: move or erase the whole campaign")


@command("export", table)
async def export(interaction: Interaction) -> None:
    """GM: save the settings, characters, NPCs and log as a file."""
    seat = await sit_as_gm(interaction, "/character export saves your own character.")
    async with seat.read() as work:
        document = table_file.write(seat.settings, await work.characters.readable())
    log = [table_file.write_line(line) async for line in every_line(seat, public_only=False)]
    words = "Here is the whole table. It holds secrets, so keep it to GMs. /table import reads it on any Tablehand."
    await send_files(seat.reply, words, await files_with_log("table", document, log))


@command("import", table)
async def import_table(interaction: Interaction, file: discord.Attachment) -> None:
    """GM: bring in an exported table's settings, characters and NPCs. It replaces no character.

    Args:
        file: A file from /table export, of at most 20 MB
    """
    seat = await sit_as_gm(interaction, "/character import brings in your own character.")
    fields, here = await download(file, table_file.MOST_BYTES), seat.actor
    settings, characters = await asyncio.to_thread(table_file.read, fields, here.table.id, here.channel_id)
    async with seat.write() as work:
        before = await work.tables.current()
        after = await work.tables.save(before, _with_merged_gms(seat, before.settings, settings))
        seated = {member.owner_id for member in await work.characters.party()}
        arrivals = [Change(None, each.but(active=each.active and each.owner_id not in seated)) for each in characters]
        await work.journal.record(Action(Kind.TABLE, Visibility.HIDDEN, changes=arrivals))
    npcs = sum(each.is_npc for each in characters)
    lines = [f"{count(len(characters) - npcs, 'character')}, {count(npcs, 'NPC')} and the settings are in."]
    if lost := (settings.gms or GameMasters()).minus(after.settings.gms or GameMasters()):
        lines.append(f"I left out {count(len(lost), 'GM role')} that this server does not have. /setup names others.")
    await seat.reply.private(Card("Table imported", lines, tone=Tone.GOOD))
    await setup.announce(seat, before, after)


def _with_merged_gms(seat: Seat, current: TableSettings, imported: TableSettings) -> TableSettings:
    """A file can add only those GMs whom the importer could name in /setup, and can remove none."""
    guild, wanted = seat.interaction.guild, imported.gms or GameMasters()
    wanted = wanted.but(roles=tuple(role for role in wanted.roles if guild and guild.get_role(role)))
    if not wanted:
        return imported.but(gms=current.gms)
    return setup.with_gms(imported, (current.gms or GameMasters(users=(seat.actor.user_id,))).plus(wanted))


@command("erase", table)
async def erase(interaction: Interaction) -> None:
    """Erase this table's characters, NPCs, log and settings for good. It asks first."""
    seat = await setup.sit_as_organiser(interaction)
    question = (
        "Erase this table for good? Every character, NPC, roll and setting goes, and /undo can't bring them back. "
        "A GM can save them first with /table export."
    )
    yes = Button("Erase everything", confirm_erase.at(seat.actor.table.id), Style.danger)
    await seat.reply.private(notice(question, yes, Button("Keep it", cancel.at())))


@control("table.erase")
async def confirm_erase(interaction: Interaction, table_id: int) -> None:
    seat = await setup.sit_as_organiser(interaction)
    if seat.actor.table.id != table_id:
        raise Refusal("That table is gone, or this channel has left it. Nothing was erased.")
    await interaction.client.store.erase_table(seat.actor)
    seat.reply.saved = True
    await seat.reply.update(notice("The table is erased."))
    await seat.reply.public(
        notice(f"{seat.actor.name} has erased this table, along with its list of GMs. /setup starts afresh.")
    )
