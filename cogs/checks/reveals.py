"""Secret results: a GM reading them, and /reveal publishing them."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from discord import app_commands
from discord.ext import commands

from cogs.checks import publishing
from cogs.checks.saves import asked_by, load_ask, roll_for_npcs
from cogs.public import ask_card, journal_cards
from cogs.ui import board, results, whispering
from cogs.ui.addresses import READ_SECRET, REVEAL, REVEAL_PICKED, Address
from cogs.ui.app import Interaction
from cogs.ui.autocomplete import suggests
from cogs.ui.cards import Button, Card, PublicCard, Tone
from cogs.ui.context import Context, as_gm
from cogs.ui.controls import control, entered
from cogs.ui.entries import Entry, entries, find_entries
from cogs.ui.options import Characters, JournalEntry
from cogs.ui.text import joined, when
from engine.checks import reveals
from engine.checks.asks import Ask
from engine.errors import Refusal, Unclear, reading
from engine.journal import whispers
from engine.journal.actions import CHECKS, REVEALABLE, Kind, Visibility
from engine.journal.lines import Line
from engine.play.consequences import on_first_reveal
from engine.text.names import Named
from engine.text.wording import quoted
from storage.post_commit import Subject, SubjectKind
from storage.queries.reversals import Reversals
from storage.random_tables import RandomTables
from storage.work import Work

REVEAL_ASK = Address[int, int]("ask.reveal")

_CANDIDATES = 5
_WAIT = "A GM can reveal it when the time comes."


async def _search_secrets(ctx: Context, typed: str) -> tuple[list[Entry], bool]:
    """Return the log's secrets that match the text, and whether the one found is surely the one meant."""
    async with ctx.read() as work:
        return await find_entries(typed, work.history.secrets)


async def suggest_secrets(ctx: Context, typed: str) -> Sequence[Named]:
    """Suggest to a GM the secret rolls, notes and draws that could be revealed."""
    return (await _search_secrets(ctx, typed))[0] if ctx.is_gm else []


async def _beyond_doubt(ctx: Context) -> str | None:
    """Return the table's latest secret, if it is the actor's roll and this channel has not seen it."""
    async with ctx.read() as work:
        latest = await work.history.latest_secret()
        if latest is None or latest.revealed or not (latest.roll or (latest.kind is Kind.DRAW and not latest.undone)):
            return None
        if latest.roll and latest.roll.action and reveals.is_one_of_several(latest, await work.history.secrets(most=2)):
            return None
        if latest.ask_id is None:
            return str(latest.action_id) if latest.actor_id == ctx.actor.user_id else None
        ask = await work.load(Ask, latest.ask_id)
        # An answer that comes late to an old ask is newer than a secret that the GM may mean.
        is_newest = ask and not await work.history.other_secrets_since(ask.id)
        return f"ask:{ask.id}" if ask and is_newest and ask.asker_id == ctx.actor.user_id else None


def _shortlist(found: Sequence[Entry]) -> list[Entry]:
    """Return the first few log entries to offer, leaving out single answers to a request that is listed whole."""
    ask_ids = {entry.id for entry in found if entry.is_ask}
    return [entry for entry in found if entry.is_ask or entry.lines[0].ask_id not in ask_ids][:_CANDIDATES]


def _candidates(found: Sequence[Entry]) -> Card:
    """Return the card that asks which secret to reveal, with a button for each of the first few."""
    lines, buttons = [], []
    for place, entry in enumerate(_shortlist(found), 1):
        address = REVEAL_ASK(entry.id, entry.lines[-1].action_id) if entry.is_ask else REVEAL(entry.id)
        lines.append(joined([str(place), entry.text, when(entry.lines[0].at)]))
        buttons.append(Button(f"Reveal {place}", address))
    return Card("Reveal which?", lines, [buttons], Tone.SECRET, "Nothing is revealed until you tap one.")


async def _unseen_lines(ctx: Context, work: Work, picked: str, through: int | None = None) -> list[Line]:
    """Return what this channel has not seen of a secret, if the actor may show it.

    For an ask, `through` is the last answer that the GM was shown.
    """
    secret_id = int(picked.removeprefix("ask:"))
    lines = await (
        work.history.of_ask(secret_id) if picked.startswith("ask:") else work.history.of_actions([secret_id])
    )
    if through is not None:
        last = max((line.id for line in lines if line.action_id == through), default=0)
        lines = [line for line in lines if line.id <= last]
    lines = [
        line
        for line in lines
        if line.kind in REVEALABLE and line.visibility is not Visibility.PUBLIC and not line.undone
    ]
    is_own = any(line.visibility is Visibility.PRIVATE and line.actor_id == ctx.actor.user_id for line in lines)
    if not is_own:
        ctx.require_gm(_WAIT)
    if lines and all(line.revealed for line in lines):
        raise Refusal("That has been revealed here already. /reveal lists the others.")
    if not (is_own or any(line.is_secret for line in lines)):
        raise Refusal(
            "That is not a secret roll of this table's, or it has been undone. "
            "Tap Redo on its undo, or pick one from the list in /reveal."
        )
    secrets = [line for line in lines if not line.revealed]
    await work.load_characters(line.character_id or 0 for line in secrets)
    return secrets


async def _whisper(ctx: Context, picked: str, to: str) -> None:
    """Show the picked secret only to the players of the characters named in `to`, and tell them to read it."""
    with reading("to", roll=picked):
        async with ctx.read() as work:
            recipients = await whispering.recipients(ctx, work, to)
    are_here = await whispering.all_see_this_channel(ctx, recipients)
    async with ctx.write() as work:
        secrets = await _unseen_lines(ctx, work, picked)
        recipients = await work.characters.in_full(recipients)
        action = await work.record(whispers.secret_to_players(work.scene, secrets, recipients, are_here))
    held = [entry.text for entry in _shortlist(entries(secrets[::-1]))]
    await whispering.announce(ctx, action, recipients, held)


async def _reveal(ctx: Context, picked: str, through: int | None = None, is_from_list: bool = False) -> None:
    """Reveal a secret in this channel, and ask for any saves that waited for that.

    `is_from_list` says that it was picked from autocomplete, which shows an NPC's present name.
    """
    async with ctx.write() as work:
        secrets = await _unseen_lines(ctx, work, picked, through)
        for line in () if is_from_list else reveals.lines_of_unmet_npcs(work.scene, secrets):
            name_when_rolled = await Reversals(work.execute, work.actor).name_at(line)
            reveals.require_same_name(work.state.characters[line.character_id or 0], name_when_rolled)
        lucky = reveals.first_shown_rolls(work.scene, secrets)
        reveal = reveals.reveal(work.scene, secrets)
        action = await work.compute(len(secrets), partial(on_first_reveal, work.scene, reveal, secrets))
        counted = await RandomTables(work).revealing(secrets)
        action = await work.record(replace(action, changes=[*action.changes, *counted]))
        work.post_commit.note_lucky_rolls(lucky, work.state, action.id)
        answers = await roll_for_npcs(work, action)
    subject = Subject(SubjectKind.REVEAL, action.id)
    if secrets[0].kind in (Kind.NOTE, Kind.DRAW):  # its card must also be marked if the secret itself is undone
        subject = Subject(SubjectKind.ACTION, secrets[0].action_id)
    card = await board.draw(ctx, subject)
    if through:  # the tapped card now shows all the answers, with a button for any that are still secret
        await ctx.reply.update(await _read_ask(ctx, int(picked.removeprefix("ask:"))))
    await ctx.reply.public(card)
    if ask := asked_by(action):
        await board.show(ctx, SubjectKind.ASK, ask.id)
        await publishing.show_npc_changes(ctx, answers)


async def _read_ask(ctx: Context, ask_id: int) -> Card:
    """Return a GM's private card of the rolls for a requested check, with a Reveal button if any is still secret."""
    async with ctx.read() as work:
        asked, lines = await load_ask(work, ask_id), await work.history.of_ask(ask_id)
    if not lines:
        raise Refusal("Nobody has answered yet. Tap again when they have.")
    card = results.result_card(results.from_journal(lines), asked.note)
    unseen = any(line.is_secret for line in lines)
    buttons = [Button("Reveal", REVEAL_ASK(ask_id, lines[-1].action_id))] if unseen else []
    return replace(card, rows=[buttons], tone=Tone.SECRET)


class Reveals(commands.Cog):
    @app_commands.command()
    @suggests(roll=suggest_secrets, to=whispering.suggest_recipients)
    async def reveal(
        self, interaction: Interaction, roll: JournalEntry | None = None, to: Characters | None = None
    ) -> None:
        """GM: show the channel a secret roll, just as it fell, or a secret note or draw.

        Args:
            roll: A hidden or blind roll, a secret note or draw, or a word of one; I ask if it is unclear
            to: Show it only to this character's player, or to a list
        """
        ctx = await as_gm(interaction, _WAIT)
        picked = (roll.text if roll.id else None) if roll else await _beyond_doubt(ctx)
        if picked is None:
            found, is_sure = await _search_secrets(ctx, roll.text if roll else "")
            if not found:
                like = f" like {quoted(roll.text)}" if roll else ""
                raise Refusal(f"I found no secret roll{like} that this channel has not been shown already.")
            if to and not is_sure:
                raise Unclear("Whisper which?", {entry.name: entry.value for entry in _shortlist(found)}, "roll")
            if not is_sure:
                await ctx.reply.private(_candidates(found))
                return
            picked = found[0].value
        if to:
            await _whisper(ctx, picked, to)
        else:
            await _reveal(ctx, picked, is_from_list=bool(roll and roll.id))

    @board.draws(SubjectKind.REVEAL)
    async def draw(self, work: Work, action_id: int) -> PublicCard:
        """Return the public card of a secret roll that has been revealed."""
        links = [line for line in await work.channel_history.of_actions([action_id]) if not line.undone]
        shown = await work.channel_history.of_actions([line.about_action or 0 for line in links])
        return journal_cards.reveal(links, shown)

    @control(REVEAL)
    async def reveal_tapped(self, ctx: Context, action_id: int) -> None:
        """Reveal to the channel the secret whose Reveal button was tapped."""
        await _reveal(ctx, str(action_id))

    @control(REVEAL_PICKED, not_for_players=_WAIT)
    async def reveal_picked(self, ctx: Context) -> None:
        """Reveal to the channel the secret that was picked from a menu."""
        await _reveal(ctx, entered(ctx.interaction)[0])

    @control(REVEAL_ASK, not_for_players=_WAIT)
    async def reveal_ask(self, ctx: Context, ask_id: int, through: int = 0) -> None:
        """Reveal a blind request's rolls up to the action `through` or, if that is 0, show them to the GM first."""
        if through:
            await _reveal(ctx, f"ask:{ask_id}", through)
        else:
            await ctx.reply.update(await _read_ask(ctx, ask_id))

    @control(READ_SECRET, not_for_players=_WAIT)
    async def read(self, ctx: Context, action_id: int) -> None:
        """Show a GM, in private, a secret roll or the secret details of a public check."""
        async with ctx.read() as work:
            lines = await work.history.of_actions([action_id])
        is_public_check = lines and lines[0].kind in CHECKS and lines[0].visibility is Visibility.PUBLIC
        await board.show(ctx, SubjectKind.CHECK if is_public_check else SubjectKind.ACTION, action_id, private=True)

    @control(ask_card.READ, not_for_players=_WAIT)
    async def read_ask(self, ctx: Context, ask_id: int) -> None:
        """Show a GM, in private, the results of a blind request for a check."""
        await ctx.reply.private(await _read_ask(ctx, ask_id))
