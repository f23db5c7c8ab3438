"""Offering a GM the stories that a channel could continue. A deleted channel has no name, so each is described."""

from collections.abc import Sequence
from datetime import UTC, datetime

from cogs.ui.addresses import CONTINUE_CHOSEN_STORY, CONTINUE_STORY
from cogs.ui.cards import Button, Card, Style
from cogs.ui.context import Context, channel_exists
from cogs.ui.text import Markup, channel_mention, joined, marked, user_mention, when
from engine.journal.stories import Story
from engine.text.wording import count
from storage.loading import read_channels
from storage.queries.stories import stories_at

CONTINUE_A_STORY = Button("Continue a story…", CONTINUE_STORY())

_MOST_OFFERED = 10
_MOST_PLAYERS = 5
_BUTTONS_IN_A_ROW = 5


async def out_of_reach(ctx: Context, channel_ids: Sequence[int]) -> list[int]:
    """Return those of these channels that are gone, or that belong to another table. An open thread is neither."""
    table, guild = ctx.actor.table, ctx.interaction.guild
    async with ctx.read() as work:
        own_table_id, table_ids = await read_channels(work.execute, table.guild_id)
    return [
        channel_id
        for channel_id in channel_ids
        if not (guild and guild.get_thread(channel_id))
        and (table_ids.get(channel_id, own_table_id) != table.id or not channel_exists(ctx.interaction, channel_id))
    ]


async def to_continue(ctx: Context) -> list[Story]:
    """Return the stories that wait to be continued in this channel, and then those that are out of reach."""
    async with ctx.read() as work:
        stories = await stories_at(work.execute, work.table)
    stories = [story for story in stories if story.channel_id not in ctx.actor.here]
    waiting = ctx.settings.offered_stories.get(ctx.actor.channel_id, ())
    left = await out_of_reach(ctx, [story.channel_id for story in stories])
    stories = [story for story in stories if story.channel_id in (*waiting, *left)]
    return sorted(stories, key=lambda story: story.channel_id not in waiting)


def describe(ctx: Context, story: Story) -> Markup:
    """Return where a story was played, by whom, when, and how long it is."""
    more = len(story.player_ids) - _MOST_PLAYERS
    players = joined([*map(user_mention, story.player_ids[:_MOST_PLAYERS]), more > 0 and f"{more} more"], ", ")
    who = marked("played by {}", players or "former players")
    first, last = (when(datetime.fromtimestamp(at, UTC), "D") for at in (story.first_at, story.last_at))
    exists = channel_exists(ctx.interaction, story.channel_id)
    return joined(
        [
            channel_mention(story.channel_id) if exists else "a channel or thread that is not on this server now",
            who if story.entries_by_players else Markup("**only GMs posted there**"),
            marked("{} to {}", first, last),
            count(story.entries, "entry", "entries"),
        ]
    )


def offer(ctx: Context, stories: Sequence[Story], lines: Sequence[str] = (), title: str = "") -> Card:
    """Return a card with these lines, and then a button to continue each story. It is for GMs alone."""
    if not stories:
        return Card(title, lines)
    lines = [
        *lines,
        "Continue a story, and all here can read what was public in its channel. Any fight comes too.",
    ]
    buttons = []
    for number, story in enumerate(stories[:_MOST_OFFERED], 1):
        name, label = f"Story {number}", f"Continue story {number} here"
        if len(stories) == 1:
            name, label = "The story", "Continue the story here"
        lines.append(joined([marked("**{}**", name), describe(ctx, story)]))
        style = Style.primary if story.entries_by_players else Style.secondary
        buttons.append(Button(label, CONTINUE_CHOSEN_STORY(story.channel_id), style))
    rows = [buttons[start : start + _BUTTONS_IN_A_ROW] for start in range(0, len(buttons), _BUTTONS_IN_A_ROW)]
    return Card(title, lines, rows)
