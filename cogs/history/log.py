"""/log: the journal, paged, or saved as a recap."""

from discord import app_commands
from discord.ext import commands

from cogs.history import story
from cogs.public import journal_cards
from cogs.ui import pickers, results, suggest
from cogs.ui.action_card import action_card
from cogs.ui.addresses import READ_WHISPER_PICKED, REVEAL_PICKED, Address
from cogs.ui.app import Interaction
from cogs.ui.autocomplete import suggests
from cogs.ui.board import draws, draws_in_private
from cogs.ui.cards import Button, Card, Menu, PublicCard, Row
from cogs.ui.context import Context, at_table
from cogs.ui.controls import control
from cogs.ui.entries import entries, lead, summary, with_net_changes
from cogs.ui.options import Characters, Text
from cogs.ui.text import bold, gms_changed, joined, when
from engine.journal.actions import REVEALABLE, Visibility
from engine.journal.events import Whispered
from engine.journal.lines import Line
from engine.text.names import pick
from storage.post_commit import SubjectKind
from storage.work import Work

TURN_PAGE = Address[int, int]("log.page")
SAVE_RECAP = Address[int]("log.recap")

_PAGE = 12


async def _log_page_card(ctx: Context, character_id: int, page: int) -> Card:
    async with ctx.read() as work:
        found = await work.history.page(page * _PAGE, _PAGE + 1, character_id)
    if not found and not page:
        return Card("Log", ["Nothing here yet. Checks, dice and changes to sheets all appear here."])
    buttons = [
        Button("Newer", TURN_PAGE(character_id, page - 1), disabled=page == 0),
        Button("Older", TURN_PAGE(character_id, page + 1), disabled=len(found) <= _PAGE),
        Button("Save recap", SAVE_RECAP(character_id)),
    ]
    secrets = [
        line for line in found[:_PAGE] if ctx.is_gm and line.is_secret and line.kind in REVEALABLE and not line.undone
    ]
    picks = [entry for entry in entries(secrets) if not entry.is_ask]
    rows: list[Row] = [buttons, Menu("Reveal a secret…", REVEAL_PICKED(), picks)] if picks else [buttons]
    if whispers := entries([line for line in found[:_PAGE] if isinstance(line.event, Whispered) and not line.undone]):
        rows.append(Menu("Read a whisper…", READ_WHISPER_PICKED(), whispers))
    lines = [text for line in with_net_changes(found[:_PAGE]) for text in _lines(line, with_dice=line in secrets)]
    scope = "the whole table, secrets too" if ctx.is_gm else "this channel, and your own"
    return Card("Log", [*lines, *gms_changed(ctx.settings)], rows, footer=f"Page {page + 1} · {scope}")


def _secrecy_label(line: Line) -> str:
    """Return the label that marks a log line as secret, private, whispered or revealed, or "" if it needs none."""
    if line.whispered and not line.revealed:
        return "Whispered"
    if line.visibility not in (Visibility.HIDDEN, Visibility.BLIND):
        return "Private" if line.visibility is Visibility.PRIVATE and line.roll else ""
    if line.revealed:
        return "Revealed"
    return "Revealed elsewhere" if line.revealed_anywhere else "🔒 Secret"


def _lines(line: Line, with_dice: bool) -> list[str]:
    """Return the text that /log shows for one journal line, followed by its dice if `with_dice` is set."""
    dice = [results.working(shown) for shown in results.from_journal([line]) if with_dice]
    parts = [_secrecy_label(line), bold(lead(line)), *summary(line), line.imported and "from a file", when(line.at)]
    return [joined(parts), *dice]


async def _send_recap(ctx: Context, typed: str | None, character_id: int) -> None:
    """Send the recap of the session that was typed, or else of the latest one."""
    found = await story.sessions_for_a_recap(ctx)
    session = pick(typed, found, "session", option="session") if typed else next(iter(found), None)
    await story.send_recap(ctx, session, character_id)


class Log(commands.Cog):
    @app_commands.command()
    @suggests(character=suggest.rivals, session=story.suggest_sessions)
    async def log(
        self,
        interaction: Interaction,
        character: Characters | None = None,
        recap: bool = False,
        session: Text | None = None,
    ) -> None:
        """Read back the rolls and changes, newest first.

        Args:
            character: Only this character's
            recap: Save the story of this channel's latest session, as Markdown and a PDF
            session: Save the recap of another session, or of the whole campaign
        """
        ctx, character_id = await at_table(interaction), 0
        if character:
            async with ctx.read() as work:
                character_id = (await pickers.rival(ctx, work, character, "character", retired_too=True)).id
        if recap or session:
            await _send_recap(ctx, session, character_id)
        else:
            await ctx.reply.private(await _log_page_card(ctx, character_id, 0))

    @control(TURN_PAGE)
    async def turn_page(self, ctx: Context, character_id: int, page: int) -> None:
        """Replace the tapped message with another page of the log."""
        await ctx.reply.update(await _log_page_card(ctx, character_id, page))

    @control(SAVE_RECAP)
    async def save_recap(self, ctx: Context, character_id: int) -> None:
        """Send the user the latest session's recap, as Markdown and a PDF."""
        await _send_recap(ctx, None, character_id)

    @draws(SubjectKind.ACTION)
    async def draw(self, work: Work, action_id: int) -> PublicCard:
        """Return the card of a logged action, as the whole channel may see it."""
        return journal_cards.action(await work.channel_history.of_actions([action_id]))

    @draws_in_private(SubjectKind.ACTION)
    async def draw_in_private(self, work: Work, action_id: int) -> Card:
        """Return the card of a logged action, with all that this user may see."""
        return action_card(await work.history.of_actions([action_id]))
