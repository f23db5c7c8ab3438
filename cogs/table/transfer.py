"""/table export, import and erase: a whole campaign."""

import asyncio
import secrets
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import discord
from discord import app_commands
from discord.ext import commands

from cogs.public import notices
from cogs.table import setup
from cogs.table.uploads import Uploads
from cogs.ui import board, stories
from cogs.ui.addresses import CANCEL, Address
from cogs.ui.app import Interaction
from cogs.ui.cards import Button, Card, Style, Tone, notice
from cogs.ui.context import Context, as_gm, at_table, channel_exists, is_gm
from cogs.ui.controls import control
from cogs.ui.transfers import exporting, turn
from engine.characters.capacity import NameTaken
from engine.characters.character import Status
from engine.checks.asks import Ask
from engine.combat.encounter import Encounter
from engine.entities import EntityKind
from engine.errors import Refusal, Remedy
from engine.files import table_file
from engine.files.arrival import Arrival, merged_settings
from engine.files.table_file import Part
from engine.files.table_importer import Batch, TableImporter
from engine.journal.stories import is_side_channel
from engine.tables import GameMasters, TableSettings
from engine.text.wording import count, listed
from storage import transfers
from storage.post_commit import Subject, SubjectKind
from storage.queries import tables
from storage.queries.stories import stories_at
from storage.transfers import StagedImport

CONFIRM_ERASE = Address[int]("table.erase")

_CARDS = {EntityKind.ATTACK: SubjectKind.ATTACK, EntityKind.ASK: SubjectKind.ASK, EntityKind.OFFER: SubjectKind.OFFER}
_MOST_CARDS_OF_A_KIND = 5


def _with_merged_gms(ctx: Context, settings: TableSettings, imported: TableSettings) -> TableSettings:
    """Add the file's GMs, less any roles that this server lacks. A file can remove none."""
    guild, wanted = ctx.interaction.guild, imported.gms or GameMasters()
    wanted = wanted.but(roles=tuple(role for role in wanted.roles if guild and guild.get_role(role)))
    if not wanted:
        return settings
    return setup.with_gms(settings, (settings.gms or GameMasters(users=(ctx.actor.user_id,))).plus(wanted))


async def _stage(staged: StagedImport, batches: Iterator[Batch]) -> None:
    """Add each batch of an import to its staging area, producing the batches off the event loop."""
    while (batch := await asyncio.to_thread(next, batches, None)) is not None:
        await staged.add(batch)


async def _import(ctx: Context, parts: Sequence[Part]) -> None:
    """Import a campaign from the parts of its file into this table, report on it, and post its waiting cards."""
    head = parts[0]
    async with ctx.read() as work:
        destination = await transfers.destination(work, head, channel_exists(ctx.interaction, head.channel_id or 0))
    importer = await asyncio.to_thread(TableImporter, parts, destination, secrets.token_bytes())
    await asyncio.to_thread(importer.read_games)
    await asyncio.to_thread(importer.read_party)
    # Clashes are refused now as well as at the end, since the log may take a minute.
    merged_settings(ctx.settings, importer.settings)
    async with transfers.staged_import(ctx.app.store, importer) as staged:
        await _stage(staged, importer.characters())
        async with ctx.read() as work:
            try:
                await work.characters.require_room(importer.cast)
            except NameTaken as refusal:
                raise Refusal(str(refusal), Remedy.RENAME_OR_JOIN) from None
            importer.party.added_to(work.state.party)
        await _stage(staged, importer.log())
        await _stage(staged, importer.entities())
        async with ctx.write() as work:
            if not is_gm(ctx.interaction, work.table.settings):
                raise Refusal("You have just stopped being a GM here, so nothing was imported.")
            settings = merged_settings(work.table.settings, importer.settings)
            has_its_story = importer.action_count and not importer.head.is_from_side_channel
            if head.channel_id and head.channel_id != ctx.actor.parent_channel_id and has_its_story:
                settings = settings.offering_story(ctx.actor.channel_id, head.channel_id)
            arrived = await staged.finish(work, _with_merged_gms(ctx, settings, importer.settings))
    ctx = await at_table(ctx.interaction)
    await ctx.reply.private(await _report(ctx, importer, arrived))
    if importer.action_count > importer.sealed_count:
        await ctx.reply.public(notices.log_imported(ctx.actor))
    await _post_cards(ctx, arrived)


async def _post_cards(ctx: Context, arrived: Arrival) -> None:
    """Post the cards of the latest offers, attacks and unfinished asks again. Each fight's turn follows them."""
    async with ctx.read() as work:
        finished = {ask.key for ask in work.state.live(Ask) if ask.answered and not ask.yet_to_roll(work.scene)}
    waiting = [(entity, channel_id) for entity, channel_id in arrived.in_play if entity.key not in finished]
    for kind, subject_kind in reversed(_CARDS.items()):
        of_this_kind = [(entity, channel_id) for entity, channel_id in waiting if entity.KIND is kind]
        for entity, channel_id in of_this_kind[-_MOST_CARDS_OF_A_KIND:]:
            await board.show_in(ctx, Subject(subject_kind, entity.id), channel_id)
    ctx.post_commit.turns.update(entity.id for entity, _ in arrived.in_play if isinstance(entity, Encounter))


async def _report(ctx: Context, importer: TableImporter, arrived: Arrival) -> Card:
    """Return the card that tells a GM what a table import brought in, and what it left out."""
    players = sum(not character.is_npc for character in importer.cast)
    npcs = sum(character.is_npc and character.status is not Status.TEMPLATE for character in importer.cast)
    entries = count(importer.action_count, "entry", "entries")
    lines = [f"{count(players, 'character')}, {count(npcs, 'NPC')}, the settings and {entries} of the log are in."]
    if importer.sealed_count:
        is_all = importer.sealed_count == importer.action_count
        which = "The log is" if is_all else f"Of those, {importer.sealed_count:,} are"
        lines.append(f"{which} for GMs alone, since the file does not show who on this server saw what.")
    if arrived.stranded_fights:
        fights = count(arrived.stranded_fights, "fight")
        lines.append(f"It has {fights} from another channel, which /fight show can move to any channel here.")
    if left_out := (importer.settings.gms or GameMasters()).minus(ctx.settings.gms or GameMasters()):
        lines.append(
            f"I left out {count(len(left_out), 'GM role')} that this server does not have. /setup names others."
        )
    is_waiting = ctx.actor.channel_id in ctx.settings.offered_stories
    found = await stories.to_continue(ctx) if ctx.is_gm and (is_waiting or importer.head.is_from_side_channel) else []
    return replace(stories.offer(ctx, found, lines, "Table imported"), tone=Tone.GOOD)


async def _in_side_channel(ctx: Context) -> bool:
    """Return whether this is a side channel of the table, judging by how much players have played in each."""
    async with ctx.read() as work:
        plays = {story.channel_id: story.entries_by_players for story in await stories_at(work.execute, work.table)}
    return is_side_channel(plays, ctx.actor.parent_channel_id)


class Transfer(commands.GroupCog, name="table", description="GM: move or erase the whole campaign"):
    def __init__(self) -> None:
        self._uploads = Uploads()

    @app_commands.command()
    async def export(self, interaction: Interaction) -> None:
        """GM: save the settings, characters, NPCs and log as a file."""
        ctx = await as_gm(interaction, "/character export saves your own character.")
        words = "Here is the whole table. It holds secrets, so keep it to GMs. /table import reads it on any Tablehand."
        async with exporting(interaction, "table", words) as write:
            in_side_channel = await _in_side_channel(ctx)
            async with transfers.exporting(ctx.app.store, ctx.actor) as export:
                await write(table_file.write_head(export.table, ctx.actor, in_side_channel), export.pages())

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
        """Erase the table's whole campaign for good once the user has confirmed it, and tell the channel."""
        if setup.organiser(ctx).actor.table.id != table_id:
            raise Refusal("That table is gone, or this channel has left it. Nothing was erased.")
        async with ctx.write() as work:
            work.on_commit(partial(tables.erase, table=work.table))
        await ctx.app.store.clear(table_id)
        await ctx.reply.update(notice("The table is erased."))
        await ctx.reply.public(notices.table_erased(ctx.actor))
