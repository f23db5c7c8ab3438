"""/privacy: everything that is held about a user, and erasing it."""

from collections.abc import AsyncIterator
from contextlib import suppress
from itertools import starmap

from discord import app_commands
from discord.ext import commands

from cogs.ui.addresses import CANCEL, Address
from cogs.ui.app import Interaction
from cogs.ui.cards import Button, Card, Style, notice
from cogs.ui.context import Context, now, reply_to, saving
from cogs.ui.controls import control_anywhere
from cogs.ui.handling import run_post_commit_tasks
from cogs.ui.transfers import exporting
from engine.actors import Actor
from engine.characters.character import Character
from engine.combat import fights
from engine.combat.encounter import Encounter
from engine.errors import Refusal
from engine.files import character_file
from engine.journal.change_text import describe_change
from engine.journal.event_text import describe_event
from engine.journal.lines import Line
from storage.errors import StaleState
from storage.post_commit import PostCommitTasks
from storage.queries.exporting import Page
from storage.queries.forgetting import InterruptedTable
from storage.queries.privacy import Holdings

CONFIRM_FORGET = Address[[]]("privacy.forget")


def _character_entry(guild_id: int, character: Character) -> dict[str, object]:
    """Return a character as an entry in the export of a user's personal data."""
    return {
        "server": str(guild_id),
        "your-name": character.owner_name,
        "status": character.status,
        "origin": character.origin,
        "character": character_file.write(character),
    }


def _line_entry(line: Line) -> dict[str, object]:
    """Return a log line as an entry in the export of a user's personal data."""
    written = {"at": line.at.isoformat(), "who": line.name, "kind": line.kind, "visibility": line.visibility}
    details = {
        "note": line.note,
        "revealed": line.revealed,
        "undone": line.undone,
        "roll": line.roll and line.roll.model_dump(exclude_defaults=True, exclude={"veil"}),
        "change": line.delta and describe_change(line.delta),
        "event": list(filter(None, describe_event(line))),
    }
    return {**written, **{name: value for name, value in details.items() if value}}


async def _pages(held: Holdings, channel_id: int | None) -> AsyncIterator[Page]:
    """Yield everything that is held about a user, a page at a time, each with the name of its export section."""
    async for characters in held.characters():
        yield "characters", starmap(_character_entry, characters)
    async for drafts in held.drafts():
        yield "drafts", (draft.model_dump() for draft in drafts)
    async for rolls in held.gm_rolls():
        yield "saved-rolls", (roll.model_dump(include={"name", "notation", "removed"}) for roll in rolls)
    async for notes in held.request_notes():
        yield "notes-on-requests", notes
    async for left_behind in held.notes_left_behind():
        yield "notes-left-behind", left_behind
    async for retries in held.retries():
        yield "refused-commands", (retry.model_dump(exclude_defaults=True) for retry in retries)
    async for lines in held.lines(channel_id):
        yield "log", map(_line_entry, lines)


async def _resume(interaction: Interaction, table: InterruptedTable) -> None:
    """Move on a table's fights and redraw its cards that waited for an erased user, acting in nobody's name."""
    state = await interaction.client.store.state_of(table.guild_id, table.table_id)
    nobody = Actor(interaction.id, user_id=0, name="", channel_id=0, at=now(), table=state.table, is_gm=False)
    ctx = Context(interaction, nobody, None, PostCommitTasks())
    ctx.post_commit.note_erasure(table.attack_ids, state)
    for encounter_id in table.encounter_ids:
        with suppress(StaleState):  # someone there has just acted
            async with ctx.write() as work:
                encounter = work.state.get(Encounter, encounter_id)
                if encounter and (action := fights.resume_after_erasure(work.scene, encounter)):
                    await work.record(action)
    await run_post_commit_tasks(ctx)


@app_commands.allowed_contexts(guilds=True, dms=True)
class Privacy(commands.GroupCog, name="privacy", description="Your own data, on every server"):
    @app_commands.command()
    async def export(self, interaction: Interaction) -> None:
        """Get a file of the data that this bot holds about you."""
        words = (
            "Here is what I hold about you, on every server. "
            "Tables' secrets are left out: hidden rolls, secret notes and blind results."
        )
        store = interaction.client.store
        async with exporting(interaction, "my data", words) as write, store.holdings(interaction.user.id) as held:
            servers = [str(table.guild_id) for table in await held.gm_of()]
            await write({"user": str(held.user_id), "gm-on-servers": servers}, _pages(held, interaction.channel_id))

    @app_commands.command()
    async def forget(self, interaction: Interaction) -> None:
        """Erase your characters, rolls and notes on every server. It asks first."""
        lines = [
            "Erase your characters, drafts, rolls and notes on every server, for good? You also stop being a named GM. "
            "/undo can't bring any of it back, so /privacy export first if you want a copy."
        ]
        async with interaction.client.store.holdings(interaction.user.id) as held:
            has_secrets = await held.has_secrets()
        if has_secrets:
            lines.append(
                "That copy leaves out your secret notes, your hidden rolls and any blind results, "
                "and they are erased too. To keep them, a GM must first use /table export at each table."
            )
        buttons = [Button("Erase my data", CONFIRM_FORGET(), Style.danger), Button("Keep it", CANCEL())]
        await reply_to(interaction).private(Card("", lines, [buttons]))

    @control_anywhere(CONFIRM_FORGET)
    async def confirm_forget(self, interaction: Interaction) -> None:
        """Erase the user's data on every server once they have confirmed, and move on any play that waited for them."""
        async with saving(interaction) as store:
            interrupted = await store.forget(interaction.user.id)
        await reply_to(interaction).update(
            notice("It is erased. Messages in Discord stay, as does anything now on other people's sheets.")
        )
        for table in interrupted:
            with suppress(Refusal):  # the table has just been erased
                await _resume(interaction, table)
