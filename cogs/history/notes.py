"""/note, and reading a whisper."""

from dataclasses import replace

from discord import app_commands
from discord.ext import commands

from cogs.public.whisper_card import whisper_card
from cogs.ui import board, results, whispering
from cogs.ui.addresses import READ_WHISPER, READ_WHISPER_PICKED, UNDO
from cogs.ui.app import Interaction
from cogs.ui.autocomplete import suggests
from cogs.ui.cards import Button, Card, PublicCard, Tone
from cogs.ui.context import Context, at_table
from cogs.ui.controls import control, entered
from cogs.ui.draw_card import draw_card
from cogs.ui.entries import picked_id
from cogs.ui.options import Characters, StoryNote
from engine.errors import Refusal
from engine.journal import whispers
from engine.journal.actions import Action, Happened, Kind, Visibility
from engine.journal.events import Noted, Whispered
from engine.views.draws import draw_view
from engine.views.whispers import whisper_view
from storage.post_commit import SubjectKind
from storage.work import Work


async def _whisper(ctx: Context, text: str, to: str) -> None:
    """Record and announce a private note: from a GM to the named characters' players, or from a player to the GMs."""
    async with ctx.write() as work:
        if ctx.is_gm:
            recipients = await whispering.recipients(ctx, work, to)
            action = await work.record(whispers.note_to_players(text, recipients))
        else:
            whispering.require_to_gm(to)
            recipients = []
            action = await work.record(whispers.note_to_gms(text))
    await whispering.announce(ctx, action, recipients)


async def _read(ctx: Context, whisper_id: int) -> Card:
    """Return what a whisper says, if the journal lets the actor read it now."""
    async with ctx.read() as work:
        lines = [line for line in await work.history.of_actions([whisper_id]) if isinstance(line.event, Whispered)]
        if not lines or lines[0].undone:
            raise Refusal("That whisper is for someone else, or has been withdrawn.")
        whisper = lines[0]
        secret_ids = [line.about_action for line in await work.history.whisper(whisper_id) if line.about_action]
        secrets = [line for line in await work.history.of_actions(secret_ids) if not line.undone]
    if whisper.note:
        card = Card("Whisper", [whisper.note])
    elif rolls := results.from_journal(secrets):
        card = results.result_card(rolls, secrets[0].note)
    elif view := draw_view(secrets):
        card = draw_card(view)
    elif secrets and secrets[0].kind is Kind.NOTE:
        card = results.secret_card(secrets)
    else:
        raise Refusal("What that whisper held has been withdrawn.")
    footer = f"Whispered by {whisper.actor_name or 'someone'}{', from a file' if whisper.imported else ''}."
    return replace(card, rows=[], tone=Tone.SECRET, footer=f"{footer} It is kept in /log.")


class Notes(commands.Cog):
    @app_commands.command()
    @suggests(to=whispering.suggest_recipients)
    async def note(
        self, interaction: Interaction, text: StoryNote, secret: bool = False, to: Characters | None = None
    ) -> None:
        """Add a line to the story, or whisper it.

        Args:
            text: What happened, or what should be remembered
            secret: GM: keep it from the players until you reveal it
            to: Whisper it to the GM or, if you are one, to a character or a list
        """
        ctx = await at_table(interaction)
        if to and secret and ctx.is_gm:
            raise Refusal("A secret note waits until you reveal it, and a whisper is sent now. Give secret or to.")
        if to:
            await _whisper(ctx, text, to)
            return
        if secret:
            ctx.require_gm("With to:GM, only you and they can read it.")
        visibility = Visibility.HIDDEN if secret else Visibility.PUBLIC
        await ctx.record(Action(Kind.NOTE, visibility, note=text, events=[Happened(Noted())]))
        await board.show(ctx, SubjectKind.ACTION, interaction.id, private=secret)

    @board.draws(SubjectKind.WHISPER)
    async def draw(self, work: Work, whisper_id: int) -> PublicCard:
        """Return the public card that says whom a whisper is for, without its words."""
        return whisper_card(whisper_view(await work.history.whisper(whisper_id)))

    @board.draws_in_private(SubjectKind.WHISPER)
    async def draw_in_private(self, work: Work, whisper_id: int) -> Card:
        """Return a whisper's card for its sender, which has the words too."""
        view = whisper_view(await work.history.whisper(whisper_id))
        card = whisper_card(view).card
        own_lines = await work.history.of_actions([whisper_id]) if view else []
        if not own_lines:
            return card
        buttons = [Button("Read", READ_WHISPER(whisper_id)), Button("Undo", UNDO(whisper_id))]
        footer = "It is in their /log and yours, and stays out of the recap."
        return Card("Whispered", [*card.lines, *results.note_lines(own_lines[0].note)], [buttons], Tone.SECRET, footer)

    @control(READ_WHISPER)
    async def read(self, ctx: Context, whisper_id: int) -> None:
        """Show a whisper's contents in private to the user who tapped Read, if they may read it."""
        await ctx.reply.private(await _read(ctx, whisper_id))

    @control(READ_WHISPER_PICKED)
    async def read_picked(self, ctx: Context) -> None:
        """Show in private the whisper that was picked from the log's menu."""
        await ctx.reply.private(await _read(ctx, picked_id(entered(ctx.interaction)[0]) or 0))
