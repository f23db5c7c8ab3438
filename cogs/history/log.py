"""/log: the journal, paged, or saved as a recap."""

from collections.abc import AsyncIterator

from cogs.table import setup
from cogs.ui import suggest
from cogs.ui.app import Interaction
from cogs.ui.cards import Button, Card
from cogs.ui.commands import command
from cogs.ui.controls import control
from cogs.ui.entries import summary
from cogs.ui.files import send_files, text_files
from cogs.ui.seat import Seat, sit
from cogs.ui.text import bold, joined, when
from engine.errors import Refusal
from engine.journal.actions import Line, Visibility
from engine.text.wording import clipped

_PAGE = 12
_AT_ONCE = 500


@command("log", character=suggest.rivals)
async def log(interaction: Interaction, character: str | None = None, recap: bool = False) -> None:
    """Read back the rolls and changes, newest first.

    Args:
        character: Only this character's
        recap: Save this channel's public story as a file, with no secrets in it
    """
    seat, character_id = await sit(interaction), 0
    if character:
        async with seat.read() as work:
            character_id = (await seat.choose_rival(work, character, "character", retired_too=True)).id
    if recap:
        await _send_recap(seat, character_id)
    else:
        await seat.reply.private(await _page(seat, character_id, 0))


@control("log.page")
async def turn_page(interaction: Interaction, character_id: int, page: int) -> None:
    seat = await sit(interaction)
    await seat.reply.update(await _page(seat, character_id, page))


@control("log.recap")
async def save_recap(interaction: Interaction, character_id: int) -> None:
    await _send_recap(await sit(interaction), character_id)


async def _page(seat: Seat, character_id: int, page: int) -> Card:
    async with seat.read() as work:
        lines = await work.history.page(page * _PAGE, _PAGE + 1, character_id)
    if not lines and not page:
        return Card("Log", ["Nothing here yet. Checks, dice and changes to sheets all appear here."])
    buttons = [
        Button("Newer", turn_page.at(character_id, page - 1), disabled=page == 0),
        Button("Older", turn_page.at(character_id, page + 1), disabled=len(lines) <= _PAGE),
        Button("Save recap", save_recap.at(character_id)),
    ]
    scope = "the whole table, secrets too" if seat.is_gm else "this channel, and your own"
    return Card(
        "Log",
        [*map(_line, lines[:_PAGE]), *setup.gms_changed(seat.settings)],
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


async def every_line(seat: Seat, public_only: bool) -> AsyncIterator[Line]:
    """Oldest first, a little at a time, so that other people's commands get their turn."""
    last = 0
    while True:
        async with seat.read() as work:
            lines, last = await (work.public_history if public_only else work.history).after(last, _AT_ONCE)
        if not lines:
            return
        for line in lines:
            yield line


async def _send_recap(seat: Seat, character_id: int) -> None:
    text, day = [], None
    async for line in every_line(seat, public_only=True):
        if line.is_secret or character_id not in (0, line.character_id):
            continue
        if line.at.date() != day:
            day = line.at.date()
            text += ["", f"{day:%A %d %B %Y} (UTC)"]
        text.append(f"{line.at:%H:%M}  {' · '.join([line.name, *summary(line)])}")
    if not text:
        raise Refusal("Nothing public has happened in this channel yet, so there is no recap to save.")
    words = "Here is what happened in public in this channel. It holds no secrets."
    await send_files(seat.reply, words, text_files("recap", "txt", ["Recap", *text]))
