"""/character import: a player's character, an NPC, or a spreadsheet of templates."""

import json

import discord
from discord import app_commands
from discord.ext import commands

from cogs.public import sheet_card
from cogs.ui import changes
from cogs.ui.addresses import Address
from cogs.ui.app import Interaction
from cogs.ui.cards import Button, Style, Tone, notice
from cogs.ui.context import Context, at_table
from cogs.ui.controls import control
from cogs.ui.files import download, fetch
from cogs.ui.options import CharacterName
from cogs.ui.text import bold
from engine.characters.capacity import NameTaken
from engine.characters.character import Character, Origin, Status
from engine.combat import npcs
from engine.errors import Refusal
from engine.files import bestiary, character_file
from engine.journal.actions import Action, Change, Kind, visibility_for
from engine.text.wording import count
from engine.views.sheets import introduction_view
from storage.queries.retries import Retry

IMPORT_AS = Address[int, str]("import.as")

_NPC, _TEMPLATE, _OWN = "npc", "template", "own"
_SPREADSHEETS = (".csv", ".tsv", ".xlsx", ".xls", ".ods")
_FOR_PLAYERS = "A player imports their own character, from a JSON file."


def _character_from_file(ctx: Context, imported: character_file.Imported, name: str | None) -> Character:
    """Return a file's character, with no owner."""
    return Character(
        table_id=ctx.actor.table.id,
        owner_id=None,
        name=name or imported.name,
        game=imported.game,
        sheet=imported.sheet,
        parts=imported.parts,
        origin=Origin.IMPORTED,
    )


async def _add(ctx: Context, character: Character, role: str) -> Action:
    """Add a character as an NPC, as a template, or as the actor's own."""
    character = character.with_starting_values(ctx.dice)
    if role == _OWN:
        character = character.but(owner_id=ctx.actor.user_id, owner_name=ctx.actor.name, active=True)
    elif character.parts.is_stand_in:
        raise Refusal(f"{character.name} has no sheet, and so can only be added to a fight.")
    elif role == _TEMPLATE:
        character = npcs.as_template(character)
    visibility = visibility_for([character], announced=True)
    try:
        return await ctx.record(Action(Kind.IMPORT, visibility, changes=[Change(None, character)]))
    except NameTaken as taken:
        raise Refusal(f"{taken} Give this one another in the name option.") from None


async def _report(ctx: Context, action: Action) -> None:
    """Announce an imported character: in public if it is a player's, and in private if it is an NPC or template."""
    character = action.changes[0].after
    if not character.is_npc:
        await ctx.reply.public(sheet_card.introduction(introduction_view(character, is_from_elsewhere=True)))
        return
    title = "Template added" if character.status is Status.TEMPLATE else "NPC ready"
    lines = [bold(character.name), *character.remarks, "Players see nothing yet. /sheet shows the rest."]
    await ctx.reply.private(changes.card(title, action, lines, "Undo", Tone.SECRET))


async def _ask_whose(ctx: Context, character: Character) -> None:
    """Ask a GM what a character is to be. It is kept with the question, since an upload's link expires."""
    document = json.dumps(character_file.write(character))
    retry_id = await ctx.app.store.retries(ctx.actor).add(Retry(typed=(document,)))
    buttons = (
        Button("An NPC", IMPORT_AS(retry_id, _NPC), Style.primary),
        Button("A template", IMPORT_AS(retry_id, _TEMPLATE)),
        Button("My own character", IMPORT_AS(retry_id, _OWN)),
    )
    question = f"Is {character.name} an NPC? Only a character of your own is shown to the table."
    await ctx.reply.private(notice(question, *buttons))


async def _import_bestiary(ctx: Context, file: discord.Attachment) -> None:
    """Add an NPC template for each row of an uploaded spreadsheet, and tell the GM which were added."""
    average = npcs.ready_made(ctx.actor.table.id, ctx.settings.default_game, None)
    templates = await ctx.run_in_worker(bestiary.read, await fetch(file, character_file.MOST_BYTES), average)
    async with ctx.write() as work:
        action = await work.record(npcs.adding_templates(templates, await work.characters.templates(), ctx.dice))
    lines: list[str] = [bold(", ".join(change.after.name for change in action.changes))]
    if unchanged := len(templates) - len(action.changes):
        lines.append(f"I passed over {count(unchanged, 'row')} that the table has already.")
    lines.append("/npc add with a template's name makes NPCs of it, and /sheet shows it.")
    title = f"{count(len(action.changes), 'template')} added"
    await ctx.reply.private(changes.card(title, action, lines, "Undo", Tone.SECRET))


class Importing(commands.Cog):
    @app_commands.command(name="import")
    async def import_character(
        self,
        interaction: Interaction,
        file: discord.Attachment,
        name: CharacterName | None = None,
        npc: bool | None = None,
    ) -> None:
        """Make a character from a file. It never replaces one.

        Args:
            file: A JSON character file or, for a GM, a CSV of templates; at most 1 MB
            name: Another name than the one in the file
            npc: GM: make it an NPC, in secret. I ask, unless you say
        """
        ctx = await at_table(interaction)
        is_spreadsheet = file.filename.lower().endswith(_SPREADSHEETS)
        is_spreadsheet |= bool(npc) and file.filename.lower().endswith(".txt")  # Excel's name for tabs
        if npc or is_spreadsheet:
            ctx.require_gm(_FOR_PLAYERS)
        ctx.require_may_enter()
        if is_spreadsheet and (name or npc is False):
            raise Refusal("A spreadsheet holds templates, each with its own name. Give just the file.")
        if is_spreadsheet:
            await _import_bestiary(ctx, file)
            return
        imported = character_file.read(await download(file, character_file.MOST_BYTES), ctx.games)
        character = _character_from_file(ctx, imported, name)
        if npc is None and ctx.is_gm:
            await _ask_whose(ctx, character)
        else:
            await _report(ctx, await _add(ctx, character, _NPC if npc else _OWN))

    @control(IMPORT_AS, not_for_players="Send the command again.")
    async def import_as(self, ctx: Context, retry_id: int, role: str) -> None:
        """Finish importing a character once the GM has tapped whether it is an NPC, a template or their own."""
        retries = ctx.app.store.retries(ctx.actor)
        [document] = (await retries.get(retry_id)).typed
        action = await _add(
            ctx, _character_from_file(ctx, character_file.read(json.loads(document), ctx.games), None), role
        )
        await _report(ctx, action)
        await retries.discard(retry_id)
