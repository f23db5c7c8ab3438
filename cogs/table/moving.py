"""Moving a campaign to another channel: bringing back a table that has none, and continuing a story."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

from discord.ext import commands

from cogs.public import notices
from cogs.ui import board
from cogs.ui.addresses import CONTINUE_STORY, Address
from cogs.ui.cards import Button, Card, Style, notice
from cogs.ui.context import Context, channel_exists, home_channel_id
from cogs.ui.controls import control
from cogs.ui.text import gms_of, joined, marked, when
from engine.checks.asks import Ask
from engine.combat import fights
from engine.combat.attack import Attack
from engine.combat.encounter import encounter_in
from engine.errors import Refusal
from engine.journal.actions import Action, Change, Kind, Visibility, changing_settings
from engine.journal.state import Scene
from engine.tables import ChannelLink, Table
from storage.post_commit import Subject, SubjectKind
from storage.queries.stranded import StrandedTable, stranded_tables
from storage.store import TableLookup
from storage.work import Work

BRING_BACK = Address[int]("setup.bring back")

_MOST_OFFERED = 20
_MOST_REPOSTED = 10
_BUTTONS_IN_A_ROW = 5


def at_another_table(ctx: Context, table: Table) -> Context:
    """Return the context for a write at the table that this channel is about to join."""
    return replace(ctx, actor=replace(ctx.actor, table=table))


def require_manage_server(ctx: Context) -> None:
    if not ctx.manages_server:
        raise Refusal("Moving a channel between tables takes Manage Server. You can change this table's settings.")


async def move_channel(ctx: Context, work: Work) -> int | None:
    """Give this channel to the unit of work's table, if it is at another. Returns the id of that action."""
    if work.table.id == ctx.actor.table.id:
        return None
    before = ChannelLink(id=home_channel_id(ctx.interaction), table_id=ctx.actor.table.id)
    change = Change(before, before.but(table_id=work.table.id))
    return (await work.record(Action(Kind.CHANNEL, Visibility.PRIVATE, changes=[change]))).id


async def _stranded(ctx: Context) -> list[StrandedTable]:
    async with ctx.read() as work:
        return await stranded_tables(
            work.execute, work.table.guild_id, lambda channel_id: channel_exists(ctx.interaction, channel_id)
        )


async def offer_stranded_tables(ctx: Context) -> None:
    """Offer to bring back each of the server's tables that has no channel left, if there are any."""
    stranded = (await _stranded(ctx))[:_MOST_OFFERED]
    if not stranded:
        return
    lines: list[str] = ["Bring one back, and this channel joins it, with its characters, its GMs and its story."]
    buttons = []
    for number, (table, last_played_at) in enumerate(stranded, 1):
        played = last_played_at and marked("last played {}", when(datetime.fromtimestamp(last_played_at, UTC), "D"))
        lines.append(joined([marked("**Table {}**", str(number)), marked("GMs: {}", gms_of(table)), played or ""]))
        buttons.append(Button(f"Bring back table {number}", BRING_BACK(table.id), Style.primary))
    rows = [buttons[start : start + _BUTTONS_IN_A_ROW] for start in range(0, len(buttons), _BUTTONS_IN_A_ROW)]
    await ctx.reply.private(Card("Tables with no channel left", lines, rows))


def _taking_up_the_story(ctx: Context, work: Work) -> list[Change[Any]]:
    """Return the changes that carry a stranded table's story, and its fight, over to this channel."""
    table, channel_id = work.table, home_channel_id(ctx.interaction)
    old_channel_id = table.main_channel_id
    if old_channel_id is None or old_channel_id == channel_id:
        return []
    settings = table.settings.offering_story(channel_id, old_channel_id)
    if channel_exists(ctx.interaction, old_channel_id):  # it may be private, so it is for a GM to make its story public
        return [Change(table, table.but(settings=settings))]
    continued = Change(table, table.but(settings=settings.continuing_story(channel_id)))
    return [continued, *fights.brought_over(work.state, [old_channel_id], channel_id)]


async def _out_of_reach(ctx: Context, channel_ids: Sequence[int]) -> list[int]:
    """Return those of these channels that have been deleted, or that belong to another table."""
    table, found = ctx.actor.table, []
    for channel_id in channel_ids:
        state = await ctx.app.store.find_table(TableLookup(table.guild_id, channel_id))
        if state.table.id != table.id or not channel_exists(ctx.interaction, channel_id):
            found.append(channel_id)
    return found


async def _bring_over_cards(ctx: Context, scene: Scene, old_channel_ids: Sequence[int]) -> None:
    """Post here the asks and attacks that wait in these channels, and stop redrawing their cards there."""
    state, channel_id = scene.state, home_channel_id(ctx.interaction)
    fight = encounter_in(state, channel_id)
    attacks = [attack for attack in state.live(Attack) if attack.encounter_id in (None, fight and fight.id)]
    waiting = [Subject(SubjectKind.ASK, ask.id) for ask in state.live(Ask) if ask.waiting_on(scene)]
    waiting += [Subject(SubjectKind.ATTACK, attack.id) for attack in attacks]
    posted = await ctx.app.store.cards_showing(ctx.actor, waiting)
    left = [card for card in posted if card.channel_id in old_channel_ids and not card.private]
    if left:
        await ctx.app.store.forget_cards(ctx.actor, left)
    for subject in list(dict.fromkeys(card.subject for card in left))[-_MOST_REPOSTED:]:
        await board.show_in(ctx, subject, channel_id)


class Moving(commands.Cog):
    @control(BRING_BACK)
    async def bring_back(self, ctx: Context, table_id: int) -> None:
        require_manage_server(ctx)
        if all(stranded.table.id != table_id for stranded in await _stranded(ctx)):
            raise Refusal("That table has a channel again, or has been erased. /setup join adds this channel to one.")
        state = await ctx.app.store.state_of(ctx.actor.table.guild_id, table_id)
        async with at_another_table(ctx, state.table).write() as work:
            move_id = await move_channel(ctx, work)
            story = _taking_up_the_story(ctx, work)
            await work.record(Action(Kind.SETUP, Visibility.PRIVATE, changes=story, cause_id=move_id))
        words, settings = "That table is back, and this channel belongs to it.", work.table.settings
        if ctx.actor.channel_id in settings.offered_stories:
            words += " Its old channel may be private, so its story and any fight there wait for one of its GMs."
            await ctx.reply.update(notice(words, Button("Continue the story here", CONTINUE_STORY(), Style.primary)))
        else:
            await ctx.reply.update(notice(words))
            continued = settings.earlier_channels.get(home_channel_id(ctx.interaction), ())
            await _bring_over_cards(at_another_table(ctx, work.table), work.scene, continued)

    @control(CONTINUE_STORY, not_for_players="Ask one of them to tap it.")
    async def continue_story(self, ctx: Context, /) -> None:
        channel_id = ctx.actor.channel_id
        left = await _out_of_reach(ctx, ctx.settings.offered_stories.get(channel_id, ()))
        async with ctx.write() as work:
            table = work.table
            if channel_id not in table.settings.offered_stories:
                raise Refusal("No story is waiting to be continued in this channel.")
            action = changing_settings(Kind.SETUP, table, table.settings.continuing_story(channel_id), announced=True)
            fight = fights.brought_over(work.state, left, channel_id)
            action = await work.record(replace(action, changes=[*action.changes, *fight]))
        await ctx.reply.remove_buttons()
        await ctx.reply.public(notices.story_continued(ctx.actor, action.id))
        await _bring_over_cards(at_another_table(ctx, work.table), work.scene, left)
