"""/table export, import and erase: a whole campaign."""

import asyncio
import secrets
from collections.abc import Iterator, Sequence

import discord
from discord import app_commands
from discord.ext import commands

from cogs.table import setup
from cogs.table.uploads import Uploads
from cogs.ui.addresses import CANCEL, Address
from cogs.ui.app import Interaction
from cogs.ui.cards import Button, Card, Style, Tone, notice
from cogs.ui.context import Context, as_gm, at_table, is_gm, saving
from cogs.ui.controls import control
from cogs.ui.transfers import exporting, turn
from engine.characters.character import Status
from engine.characters.ids import Renumbering
from engine.errors import Refusal
from engine.files import table_file
from engine.files.table_file import Part
from engine.files.table_importer import Batch, Destination, TableImporter
from engine.rules.house import SHIELD
from engine.tables import GameMasters, TableSettings
from engine.text.wording import count, listed

CONFIRM_ERASE = Address[int]("table.erase")


def _with_merged_gms(ctx: Context, current: TableSettings, imported: TableSettings) -> TableSettings:
    """A file can add only those GMs whom the importer could name in /setup, and can remove none."""
    guild, wanted = ctx.interaction.guild, imported.gms or GameMasters()
    wanted = wanted.but(roles=tuple(role for role in wanted.roles if guild and guild.get_role(role)))
    if not wanted:
        return imported.but(gms=current.gms)
    return setup.with_gms(imported, (current.gms or GameMasters(users=(ctx.actor.user_id,))).plus(wanted))


def _with_merged_rules(current: TableSettings, imported: TableSettings) -> TableSettings:
    """The table keeps its own games and house rules, which its characters rest on."""
    merged = imported.but(added=current.added, taught=current.taught, from_files=current.from_files)
    for game in imported.from_files:
        if current.taught.get(game.id, game.digest) != game.digest:
            raise Refusal(
                f"This table has another version of {game.name}. Use a table that has none, or /game remove it."
            )
        merged = merged.with_game(game)
    for game_id, house in imported.added.items():
        for rule in house.rules:
            typed = ", ".join(rule.uses) or None, rule.amount, rule.parry if rule.kind == SHIELD else None
            merged = merged.with_rule(
                game_id, merged.games[game_id].need_house_rule_editor().rule(rule.kind, rule.name, *typed)
            )
    return merged


async def _destination(ctx: Context, head: Part) -> Destination:
    here = ctx.actor
    async with ctx.read() as work:
        is_home = head.guild_id == here.table.guild_id and await work.imports.has_channel(head.channel_id or 0)
    return Destination(here.table.id, here.table.guild_id, here.channel_id, is_home, here.at)


async def _stage(ctx: Context, import_id: int, batches: Iterator[Batch]) -> None:
    while (batch := await asyncio.to_thread(next, batches, None)) is not None:
        async with ctx.app.store.write(ctx.actor) as work:
            await work.imports.add(import_id, batch)


async def _import(ctx: Context, parts: Sequence[Part]) -> None:
    arriving = TableImporter(parts, await _destination(ctx, parts[0]), Renumbering(secrets.token_bytes()))
    await asyncio.to_thread(arriving.read_games)
    settings = arriving.settings
    _with_merged_rules(ctx.settings, settings)  # refuses a clash before the long work
    async with ctx.app.store.importing(ctx.actor) as import_id:
        await _stage(ctx, import_id, arriving.characters())
        if arriving.cast:
            async with ctx.read() as work:  # now as well as at the end, since the log may take a minute
                await work.characters.require_room(arriving.cast)
        if party := await asyncio.to_thread(arriving.party):
            async with ctx.app.store.write(ctx.actor) as work:
                arriving.take_for(party, party.added_to(await work.characters.stored_shared()).id)
        await _stage(ctx, import_id, arriving.the_rest())
        async with ctx.write() as work:
            before = await work.tables.current()
            if not is_gm(ctx.interaction, before.settings):
                raise Refusal("You have just stopped being a GM here, so nothing was imported.")
            after = await work.tables.save(
                before,
                _with_merged_gms(ctx, before.settings, _with_merged_rules(before.settings, settings)),
                arriving.texts,
            )
            await work.imports.finish(import_id, arriving.cast, party)
    lost = (settings.gms or GameMasters()).minus(after.settings.gms or GameMasters())
    await ctx.reply.private(_report(arriving, lost))
    await setup.announce(ctx, before, after)
    if arriving.actions > arriving.sealed:
        await ctx.reply.public(notice(f"{ctx.actor.name} has imported a log from a file. /log marks its lines."))


def _report(arriving: TableImporter, lost: GameMasters) -> Card:
    npcs = sum(each.is_npc and each.status is not Status.TEMPLATE for each in arriving.cast)
    cast = f"{count(sum(not each.is_npc for each in arriving.cast), 'character')}, {count(npcs, 'NPC')}"
    lines = [f"{cast}, the settings and {count(arriving.actions, 'entry', 'entries')} of the log are in."]
    if arriving.sealed:
        which = "The log is" if arriving.sealed == arriving.actions else f"Of those, {arriving.sealed:,} are"
        lines.append(f"{which} for GMs alone, since the file does not show who on this server saw what.")
    if lost:
        lines.append(f"I left out {count(len(lost), 'GM role')} that this server does not have. /setup names others.")
    return Card("Table imported", lines, tone=Tone.GOOD)


class Transfer(commands.GroupCog, name="table", description="GM: move or erase the whole campaign"):
    def __init__(self) -> None:
        self._uploads = Uploads()

    @app_commands.command()
    async def export(self, interaction: Interaction) -> None:
        """GM: save the settings, characters, NPCs and log as a file."""
        ctx = await as_gm(interaction, "/character export saves your own character.")
        words = "Here is the whole table. It holds secrets, so keep it to GMs. /table import reads it on any Tablehand."
        store = interaction.client.store
        async with exporting(interaction, "table", words) as write, store.at_one_moment(ctx.actor) as work:
            table = await work.tables.current()
            head = table_file.write_head(table, ctx.actor.parent_channel_id, interaction.id)
            await write(head, work.export.pages(table.settings))

    @app_commands.command(name="import")
    async def import_table(self, interaction: Interaction, file: discord.Attachment) -> None:
        """GM: bring in an exported table's settings, characters, NPCs and log. It replaces no character.

        Args:
            file: A file from /table export, of at most 20 MB. If it came in parts, send each in turn
        """
        ctx = await as_gm(interaction, "/character import brings in your own character.")
        async with turn(interaction), self._uploads.gathering(ctx.actor.table.id, file) as parts:
            missing = sorted(set(range(1, parts[0].total + 1)) - {part.number for part in parts})
            if missing:
                have = f"I have {len(parts)} of the {parts[0].total} parts, and nothing is imported until I have all."
                send = f"Send {'part' if len(missing) == 1 else 'parts'} {listed(map(str, missing))} with /table import"
                await ctx.reply.private(notice(f"{have} {send}, within the hour."))
            else:
                await _import(ctx, parts)

    @app_commands.command()
    async def erase(self, interaction: Interaction) -> None:
        """Erase this table's characters, NPCs, log and settings for good. It asks first."""
        ctx = setup.organiser(await at_table(interaction))
        question = (
            "Erase this table for good? Every character, NPC, roll and setting goes, and /undo can't bring them back. "
            "The GMs stay GMs, and can save it all first with /table export."
        )
        yes = Button("Erase everything", CONFIRM_ERASE(ctx.actor.table.id), Style.danger)
        await ctx.reply.private(notice(question, yes, Button("Keep it", CANCEL())))

    @control(CONFIRM_ERASE)
    async def confirm_erase(self, ctx: Context, table_id: int) -> None:
        if setup.organiser(ctx).actor.table.id != table_id:
            raise Refusal("That table is gone, or this channel has left it. Nothing was erased.")
        async with saving(ctx.interaction) as store:
            await store.erase_table(ctx.actor)
        await ctx.reply.update(notice("The table is erased."))
        await ctx.reply.public(notice(f"{ctx.actor.name} has erased this table. Its GMs and its channels stay."))
