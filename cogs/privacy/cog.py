"""/privacy: everything that is held about a user, and erasing it."""

from discord import app_commands
from discord.ext import commands

from cogs.ui.addresses import CANCEL, Address
from cogs.ui.app import Interaction
from cogs.ui.cards import Button, Style, notice
from cogs.ui.context import reply_to, saving
from cogs.ui.controls import control
from cogs.ui.files import files_with_log, send_files
from engine.files import character_file, table_file

CONFIRM_FORGET = Address[[]]("privacy.forget")


@app_commands.allowed_contexts(guilds=True, dms=True)
class Privacy(commands.GroupCog, name="privacy", description="Your own data, on every server"):
    @app_commands.command()
    async def export(self, interaction: Interaction) -> None:
        """Get a file of everything that this bot holds about you."""
        held = await interaction.client.store.holdings(interaction.user.id)
        document: dict[str, object] = {
            "user": str(interaction.user.id),
            "characters": [
                {
                    "server": str(table.guild_id),
                    "your-name": character.owner_name,
                    "status": character.status,
                    "origin": character.origin,
                    "character": character_file.write(character),
                }
                for table, character in held.characters
            ],
            "drafts": [draft.model_dump() for draft in held.drafts],
            "gm-on-servers": [str(table.guild_id) for table in held.gm_of],
            "notes-on-requests": held.request_notes,
            "refused-commands": [retry.model_dump(exclude_defaults=True) for retry in held.retries],
        }
        words = (
            "Here is what I hold about you, on every server. "
            "Tables' secrets are left out: hidden rolls and blind results."
        )
        log = [table_file.write_line(line) for line in held.lines]
        await send_files(reply_to(interaction), words, await files_with_log("my data", document, log))

    @app_commands.command()
    async def forget(self, interaction: Interaction) -> None:
        """Erase everything that this bot holds about you. It asks first."""
        question = (
            "Erase your characters, drafts, rolls and notes on every server, for good? You also stop being a named GM. "
            "/undo can't bring any of it back, so /privacy export first if you want a copy."
        )
        yes = Button("Erase my data", CONFIRM_FORGET(), Style.danger)
        await reply_to(interaction).private(notice(question, yes, Button("Keep it", CANCEL())))

    @control(CONFIRM_FORGET)
    async def confirm_forget(self, interaction: Interaction) -> None:
        async with saving(interaction) as store:
            await store.forget(interaction.user.id)
        await reply_to(interaction).update(
            notice("It is erased. Messages in Discord stay, as does anything now on other people's sheets.")
        )
