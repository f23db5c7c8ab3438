"""/log: the journal, paged, or saved as a recap."""

from collections.abc import AsyncIterator

from discord import app_commands
from discord.ext import commands

from cogs.table import setup
from cogs.ui import suggest
from cogs.ui.app import Interaction
from cogs.ui.autocomplete import suggests
from cogs.ui.cards import Button, Card
from cogs.ui.context import Context, at_table
from cogs.ui.controls import Address, control
from cogs.ui.entries import summary
from cogs.ui.files import send_files, text_files
from cogs.ui.text import bold, joined, when
from engine.errors import Refusal
from engine.journal.actions import Line, Visibility
from engine.text.wording import clipped

TURN_PAGE = Address[int, int]("log.page")
SAVE_RECAP = Address[int]("log.recap")

_PAGE = 12
_AT_ONCE = 500


async def _page(ctx: Context, character_id: int, page: int) -> Card:
    async with ctx.read() as work:
        lines = await work.history.page(page * _PAGE, _PAGE + 1, character_id)
    if not lines and not page:
        return Card("Log", ["Nothing here yet. Checks, dice and changes to sheets all appear here."])
    buttons = [
        Button("Newer", TURN_PAGE(character_id, page - 1), disabled=page == 0),
        Button("Older", TURN_PAGE(character_id, page + 1), disabled=len(lines) <= _PAGE),
        Button("Save recap", SAVE_RECAP(character_id)),
    ]
    scope = "the whole table, secrets too" if ctx.is_gm else "this channel, and your own"
    return Card(
        "Log",
        [*map(_line, lines[:_PAGE]), *setup.gms_changed(ctx.settings)],
        [buttons],
        footer=f"Page {page + 1} · {scope}",
    )


def _line(line: Line) -> str:
    mark = ""
    if line.visibility in (Visibility.HIDDEN, Visibility.BLIND):
        mark = "🔒 Secret" if line.is_secret else "Revealed"
    elif line.visibility is Visibility.PRIVATE and line.roll:
        mark = "Private"
    return joined([mark, bold(clipped(line.name, 32)), clipped(" · ".join(summary(line)), 160), when(line.at)])


async def every_line(ctx: Context, public_only: bool) -> AsyncIterator[Line]:
    """Oldest first, a little at a time, so that other people's commands get their turn."""
    last = 0
    while True:
        async with ctx.read() as work:
            lines, last = await (work.public_history if public_only else work.history).after(last, _AT_ONCE)
        if not lines:
            return
        for line in lines:
            yield line


async def _send_recap(ctx: Context, character_id: int) -> None:
    text, day = [], None
    async for line in every_line(ctx, public_only=True):
        if line.is_secret or character_id not in (0, line.character_id):
            continue
        if line.at.date() != day:
            day = line.at.date()
            text += ["", f"{day:%A %d %B %Y} (UTC)"]
        text.append(f"{line.at:%H:%M}  {' · '.join([line.name, *summary(line)])}")
    if not text:
        raise Refusal("Nothing public has happened in this channel yet, so there is no recap to save.")
    words = "Here is what happened in public in this channel. It holds no secrets."
    await send_files(ctx.reply, words, text_files("recap", "txt", ["Recap", *text]))


class Log(commands.Cog):
    @app_commands.command()
    @suggests(character=suggest.rivals)
    async def log(self, interaction: Interaction, character: str | None = None, recap: bool = False) -> None:
        """Read back the rolls and changes, newest first.

        Args:
            character: Only this character's
            recap: Save this channel's public story as a file, with no secrets in it
        """
        ctx, character_id = await at_table(interaction), 0
        if character:
            async with ctx.read() as work:
                character_id = (await ctx.choose_rival(work, character, "character", retired_too=True)).id
        if recap:
            await _send_recap(ctx, character_id)
        else:
            await ctx.reply.private(await _page(ctx, character_id, 0))

    @control(TURN_PAGE)
    async def turn_page(self, interaction: Interaction, character_id: int, page: int) -> None:
        ctx = await at_table(interaction)
        await ctx.reply.update(await _page(ctx, character_id, page))

    @control(SAVE_RECAP)
    async def save_recap(self, interaction: Interaction, character_id: int) -> None:
        await _send_recap(await at_table(interaction), character_id)
