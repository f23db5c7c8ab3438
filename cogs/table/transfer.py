"""/table export, import and erase: a whole campaign."""

import asyncio

import discord
from discord import app_commands
from discord.ext import commands

from cogs.table import setup
from cogs.ui.addresses import CANCEL, Address
from cogs.ui.app import Interaction
from cogs.ui.cards import Button, Card, Style, Tone, notice
from cogs.ui.context import Context, as_gm, saving
from cogs.ui.controls import control
from cogs.ui.files import download, files_with_log, send_files
from engine.errors import Refusal
from engine.files import table_file
from engine.journal.actions import Action, Change, Kind, Visibility
from engine.tables import GameMasters, TableSettings
from engine.text.wording import count

CONFIRM_ERASE = Address[int]("table.erase")


def _with_merged_gms(ctx: Context, current: TableSettings, imported: TableSettings) -> TableSettings:
    """A file can add only those GMs whom the importer could name in /setup, and can remove none."""
    guild, wanted = ctx.interaction.guild, imported.gms or GameMasters()
    wanted = wanted.but(roles=tuple(role for role in wanted.roles if guild and guild.get_role(role)))
    if not wanted:
        return imported.but(gms=current.gms)
    return setup.with_gms(imported, (current.gms or GameMasters(users=(ctx.actor.user_id,))).plus(wanted))


class Transfer(commands.GroupCog, name="table", description="GM: move or erase the whole campaign"):
    @app_commands.command()
    async def export(self, interaction: Interaction) -> None:
        """GM: save the settings, characters, NPCs and log as a file."""
        ctx = await as_gm(interaction, "/character export saves your own character.")
        async with ctx.read() as work:
            document = table_file.write(ctx.settings, await work.characters.readable())
            log = [table_file.write_line(line) for line in await work.history.after(0, 2**31)]
        words = "Here is the whole table. It holds secrets, so keep it to GMs. /table import reads it on any Tablehand."
        await send_files(ctx.reply, words, await files_with_log("table", document, log))

    @app_commands.command(name="import")
    async def import_table(self, interaction: Interaction, file: discord.Attachment) -> None:
        """GM: bring in an exported table's settings, characters and NPCs. It replaces no character.

        Args:
            file: A file from /table export, of at most 20 MB
        """
        ctx = await as_gm(interaction, "/character import brings in your own character.")
        fields, here = await download(file, table_file.MOST_BYTES), ctx.actor
        settings, characters = await asyncio.to_thread(table_file.read, fields, here.table.id, here.channel_id)
        async with ctx.write() as work:
            before = await work.tables.current()
            after = await work.tables.save(before, _with_merged_gms(ctx, before.settings, settings))
            seated = {member.owner_id for member in await work.characters.party()}
            arrivals = [
                Change(None, each.but(active=each.active and each.owner_id not in seated)) for each in characters
            ]
            await work.record(Action(Kind.TABLE, Visibility.HIDDEN, changes=arrivals))
        npcs = sum(each.is_npc for each in characters)
        lines = [f"{count(len(characters) - npcs, 'character')}, {count(npcs, 'NPC')} and the settings are in."]
        if lost := (settings.gms or GameMasters()).minus(after.settings.gms or GameMasters()):
            lines.append(
                f"I left out {count(len(lost), 'GM role')} that this server does not have. /setup names others."
            )
        await ctx.reply.private(Card("Table imported", lines, tone=Tone.GOOD))
        await setup.announce(ctx, before, after)

    @app_commands.command()
    async def erase(self, interaction: Interaction) -> None:
        """Erase this table's characters, NPCs, log and settings for good. It asks first."""
        ctx = await setup.as_organiser(interaction)
        question = (
            "Erase this table for good? Every character, NPC, roll and setting goes, and /undo can't bring them back. "
            "A GM can save them first with /table export."
        )
        yes = Button("Erase everything", CONFIRM_ERASE(ctx.actor.table.id), Style.danger)
        await ctx.reply.private(notice(question, yes, Button("Keep it", CANCEL())))

    @control(CONFIRM_ERASE)
    async def confirm_erase(self, interaction: Interaction, table_id: int) -> None:
        ctx = await setup.as_organiser(interaction)
        if ctx.actor.table.id != table_id:
            raise Refusal("That table is gone, or this channel has left it. Nothing was erased.")
        async with saving(interaction) as store:
            await store.erase_table(ctx.actor)
        await ctx.reply.update(notice("The table is erased."))
        await ctx.reply.public(
            notice(f"{ctx.actor.name} has erased this table, along with its list of GMs. /setup starts afresh.")
        )
