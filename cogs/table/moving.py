"""Moving a campaign to another channel: bringing back a table that has none, and continuing a story."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime

from discord.ext import commands

from cogs.public import notices
from cogs.table.waits import post_missing_cards, waits_in
from cogs.ui import stories
from cogs.ui.addresses import CONTINUE_CHOSEN_STORY, CONTINUE_STORY, Address
from cogs.ui.cards import Button, Card, Style
from cogs.ui.context import Context, channel_exists, home_channel_id, is_gm
from cogs.ui.controls import control
from cogs.ui.handling import announces
from cogs.ui.text import gms_of, joined, marked, when
from engine.combat import fights
from engine.combat.encounter import Encounter
from engine.errors import Refusal
from engine.journal.actions import Action, Change, Kind, Visibility, changing_settings
from engine.journal.state import Scene
from engine.journal.stories import Story
from engine.tables import ChannelLink, Table
from storage.loading import read_channels
from storage.queries.stories import channels_ever_at, stories_at
from storage.queries.stranded import StrandedTable, stranded_tables
from storage.work import Work

BRING_BACK = Address[int]("setup.bring back")
BRING_BACK_WITH_STORY = Address[int, int]("setup.bring back with story")  # a table, and the story's channel

_MOST_OFFERED = 20
_BUTTONS_IN_A_ROW = 5


def at_another_table(ctx: Context, table: Table) -> Context:
    """Return the context for a write at the table that this channel is about to join."""
    return replace(ctx, actor=replace(ctx.actor, table=table))


def require_manage_server(ctx: Context) -> None:
    """Refuse to move a channel between tables unless the user has Discord's Manage Server permission."""
    if not ctx.manages_server:
        raise Refusal("Moving a channel between tables takes Manage Server. You can change this table's settings.")


async def move_channel(ctx: Context, work: Work) -> int | None:
    """Give this channel to the unit of work's table, if it is at another. Returns the id of that action."""
    if work.table.id == ctx.actor.table.id:
        return None
    before = ChannelLink(id=home_channel_id(ctx.interaction), table_id=ctx.actor.table.id)
    change = Change(before, before.but(table_id=work.table.id))
    return (await work.record(Action(Kind.CHANNEL, Visibility.PRIVATE, changes=[change]))).id


async def other_channels_of(ctx: Context, table: Table) -> list[int]:
    """Return the channels, other than this one, that have been given to a table and still exist."""
    async with ctx.read() as work:
        _, table_ids = await read_channels(work.execute, table.guild_id)
    found = sorted(channel_id for channel_id, table_id in table_ids.items() if table_id == table.id)
    here = home_channel_id(ctx.interaction)
    return [channel_id for channel_id in found if channel_id != here and channel_exists(ctx.interaction, channel_id)]


async def rename_table_left_behind(ctx: Context) -> None:
    """Name the table that this channel is leaving after one of its other channels, if it had this one's name."""
    if ctx.actor.table.main_channel_id != home_channel_id(ctx.interaction):
        return
    if others := await other_channels_of(ctx, ctx.actor.table):
        async with ctx.write() as work:
            renamed = work.table.but(settings=work.table.settings.but(moved_to_channel_id=others[0]))
            await work.record(Action(Kind.SETUP, Visibility.PRIVATE, changes=[Change(work.table, renamed)]))


async def _stranded(ctx: Context) -> list[StrandedTable]:
    """Return this server's tables that have no channel left."""
    async with ctx.read() as work:
        return await stranded_tables(
            work.execute, work.table.guild_id, lambda channel_id: channel_exists(ctx.interaction, channel_id)
        )


async def _stories_of(ctx: Context, table: Table) -> list[Story]:
    """Return the stories played in each channel of a table that has none left, leaving out private threads."""
    async with ctx.read() as work:
        channel_ids = await channels_ever_at(work.execute, table)
        return [story for story in await stories_at(work.execute, table) if story.channel_id in channel_ids]


async def _story_to_bring_along(ctx: Context, table: Table) -> Story | None:
    """Return the story that one tap can bring back with a table: its only one, if players played in it.

    The caller must be one of its GMs, and the channel must have been deleted.
    """
    found = await _stories_of(ctx, table) if is_gm(ctx.interaction, table.settings) else []
    if len(found) == 1 and found[0].entries_by_players and not channel_exists(ctx.interaction, found[0].channel_id):
        return found[0]
    return None


async def offer_stranded_tables(ctx: Context) -> None:
    """Offer to bring back each of the server's tables that has no channel left, if there are any."""
    stranded = (await _stranded(ctx))[:_MOST_OFFERED]
    if not stranded:
        return
    lines: list[str] = ["Bring one back, and this channel joins it, with its characters and its GMs."]
    buttons = []
    for number, (table, last_played_at) in enumerate(stranded, 1):
        played = last_played_at and marked("last played {}", when(datetime.fromtimestamp(last_played_at, UTC), "D"))
        lines.append(joined([marked("**Table {}**", str(number)), marked("GMs: {}", gms_of(table)), played or ""]))
        address = BRING_BACK(table.id)
        if story := await _story_to_bring_along(ctx, table):
            lines.append(marked("Its story comes too, for all here to read: {}", stories.describe(ctx, story)))
            address = BRING_BACK_WITH_STORY(table.id, story.channel_id)
        buttons.append(Button(f"Bring back table {number}", address, Style.primary))
    rows = [buttons[start : start + _BUTTONS_IN_A_ROW] for start in range(0, len(buttons), _BUTTONS_IN_A_ROW)]
    await ctx.reply.private(Card("Tables with no channel left", lines, rows))


async def _bring_over_cards(ctx: Context, scene: Scene, old_channel_ids: Sequence[int], channel_id: int) -> None:
    """Post in a channel the cards that play waited on in the old channels, and stop redrawing the old copies."""
    waits = [wait for wait in waits_in(scene) if channel_id in wait.channel_ids] if old_channel_ids else []
    left_in = {}
    for wait in waits:
        seen_in = () if isinstance(wait.entity, Encounter) else wait.entity.seen_in
        left_in[wait.subject] = {*old_channel_ids, *(seen_in if {*seen_in} & {*old_channel_ids} else ())} - {channel_id}
    posted = await ctx.app.store.cards_showing(ctx.actor, left_in)
    if left := [card for card in posted if card.channel_id in left_in[card.subject] and not card.private]:
        await ctx.app.store.forget_cards(ctx.actor, left)
    await post_missing_cards(ctx, waits, channel_id)


async def _bring_back(ctx: Context, table_id: int, story_channel_id: int | None = None) -> None:
    """Give this channel to a table that has none left, continuing only the story that the tapped card described."""
    require_manage_server(ctx)
    table = next((stranded.table for stranded in await _stranded(ctx) if stranded.table.id == table_id), None)
    if table is None:
        raise Refusal("That table has a channel again, or has been erased. /setup join adds this channel to one.")
    channel_id, by_gm = home_channel_id(ctx.interaction), is_gm(ctx.interaction, table.settings)
    found = await _stories_of(ctx, table)
    only_id = found[0].channel_id if len(found) == 1 else None
    old_ids: Sequence[int] = ()
    state = await ctx.app.store.state_of(table.guild_id, table_id)
    async with at_another_table(ctx, state.table).write() as work:
        move_id = await move_channel(ctx, work)
        settings = work.table.settings.but(moved_to_channel_id=channel_id)
        if only_id and only_id == story_channel_id and by_gm:
            settings = settings.choosing_story(channel_id, only_id)
            old_ids = settings.earlier_channels.get(channel_id, ())
        elif only_id:
            settings = settings.offering_story(channel_id, only_id)
        changes = [
            Change(work.table, work.table.but(settings=settings)),
            *fights.brought_over(work.state, old_ids, channel_id),
        ]
        await work.record(Action(Kind.SETUP, Visibility.PRIVATE, changes=changes, cause_id=move_id))
    ctx, lines = at_another_table(ctx, work.table), ["That table is back, and this channel belongs to it."]
    waiting = [story for story in found if story.channel_id not in ctx.actor.here]
    if waiting and not by_gm:
        lines.append("Its story and any fight wait for one of its GMs, who can continue them here from /setup.")
    await ctx.reply.update(stories.offer(ctx, waiting if by_gm else [], lines))
    await _bring_over_cards(ctx, work.scene, old_ids, channel_id)


class Moving(commands.Cog):
    @announces("missing_cards")
    async def post_arrivals(self, ctx: Context) -> None:
        """Post a card for each turn, attack, request or reward that waits in this channel and has none."""
        async with ctx.read() as work:
            waits = waits_in(work.scene)
        await post_missing_cards(ctx, waits, ctx.actor.channel_id)

    @control(BRING_BACK)
    async def bring_back(self, ctx: Context, table_id: int) -> None:
        """Give this channel to a table that has no channel left, without continuing its story."""
        await _bring_back(ctx, table_id)

    @control(BRING_BACK_WITH_STORY)
    async def bring_back_with_story(self, ctx: Context, table_id: int, story_channel_id: int) -> None:
        """Give this channel to a table that has no channel left, and continue its old channel's story here."""
        await _bring_back(ctx, table_id, story_channel_id)

    @control(CONTINUE_STORY, not_for_players="Ask one of them to tap it.")
    async def offer_stories(self, ctx: Context, /) -> None:
        """Show a GM the stories from deleted or departed channels that could be continued in this one."""
        found = await stories.to_continue(ctx)
        if not found:
            raise Refusal(
                "This table has no story to continue, from a channel that was deleted or has left it. "
                "/fight show can move a fight here by itself."
            )
        await ctx.reply.private(stories.offer(ctx, found))

    @control(CONTINUE_CHOSEN_STORY, not_for_players="Ask one of them to tap it.")
    async def continue_story(self, ctx: Context, old_channel_id: int) -> None:
        """Continue an old channel's story in this one, bringing over its fight and whatever else was waiting."""
        channel_id = ctx.actor.channel_id
        if all(story.channel_id != old_channel_id for story in await stories.to_continue(ctx)):
            raise Refusal("That story is not waiting to be continued in this channel.")
        left = await stories.out_of_reach(ctx, ctx.settings.story_channels(old_channel_id))
        async with ctx.write() as work:
            settings = work.table.settings.choosing_story(channel_id, old_channel_id)
            action = changing_settings(Kind.SETUP, work.table, settings, announced=True)
            fight = fights.brought_over(work.state, left, channel_id)
            action = await work.record(replace(action, changes=[*action.changes, *fight]))
        await ctx.reply.remove_buttons()
        await ctx.reply.public(notices.story_continued(ctx.actor, action.id))
        await _bring_over_cards(at_another_table(ctx, work.table), work.scene, left, channel_id)
