"""/npc: characters that the table owns, with secret sheets."""

from collections.abc import Sequence

from discord import app_commands
from discord.ext import commands

from cogs.ui import changes, lists, pickers, suggest
from cogs.ui.app import Interaction
from cogs.ui.autocomplete import suggests
from cogs.ui.cards import Card, Tone, section_lines
from cogs.ui.changes import undo_button
from cogs.ui.context import Context, as_gm
from cogs.ui.text import bold
from engine import limits
from engine.characters import choosing
from engine.characters.character import Character, Status
from engine.combat import npcs
from engine.errors import Refusal, reading
from engine.journal.actions import Action, Change, Kind, Visibility
from engine.rules.fighting import STRENGTHS
from engine.rules.game import weapon_items
from engine.text.names import Named, search
from engine.text.wording import count as counted
from storage.store import Work

_INSTEAD = "/newchar makes a character of your own."


async def _model(ctx: Context, work: Work, strength: str | None, like: str | None, game: str | None) -> Character:
    """What each new NPC is, but for its name and weapon."""
    if like:
        if strength or game:
            raise Refusal("A copy takes its game and strength from the sheet in like. Give one or the other.")
        return npcs.copy_of(await pickers.one(ctx, work, like, option="like"))
    with reading("game"):
        return npcs.ready_made(
            ctx.actor.table.id, ctx.games.find(game) if game else ctx.settings.default_game, strength
        )


async def suggest_strengths(ctx: Context, typed: str) -> Sequence[Named]:
    return search(typed, STRENGTHS)


async def suggest_weapons(ctx: Context, typed: str) -> Sequence[Named]:
    async with ctx.read() as work:
        model = await _model(
            ctx, work, None, like := suggest.filled(ctx, "like"), None if like else suggest.filled(ctx, "game")
        )
    return search(typed, weapon_items(model.game.need_gear(), model.sheet))


async def suggest_npcs(ctx: Context, typed: str) -> Sequence[Named]:
    async with ctx.read() as work:
        return search(typed, choosing.choices([each for each in await work.characters.readable() if each.is_npc]))


class Npcs(commands.GroupCog, name="npc", description="GM: the table's own characters"):
    @app_commands.command()
    @suggests(strength=suggest_strengths, weapon=suggest_weapons, like=suggest.characters, game=suggest.games)
    async def add(
        self,
        interaction: Interaction,
        name: str,
        count: app_commands.Range[int, 1, limits.NPCS_AT_ONCE] = 1,
        strength: str | None = None,
        weapon: str | None = None,
        like: str | None = None,
        game: str | None = None,
    ) -> None:
        """GM: make NPCs that are ready to roll and fight. Players see nothing yet.

        Args:
            name: Such as Bandit. Several are numbered
            count: How many
            strength: Weak, average, tough or boss; average, unless you say
            weapon: What they hold
            like: A character or an NPC to copy, in place of a strength
            game: Which game; this table's, unless you say
        """
        ctx = await as_gm(interaction, _INSTEAD)
        async with ctx.write() as work:
            model = await _model(ctx, work, strength, like, game)
            action = await work.record(npcs.making(model, name, count, weapon, await work.characters.readable()))
        names, model = [each.after.name for each in action.changes], action.changes[0].after
        lines = [bold(", ".join(names)), *section_lines(model.game.display.sections(model.sheet)[:1])]
        footer = "Secret until you name them in public, as /fight start does. /sheet shows the rest."
        await ctx.reply.private(
            Card(f"{counted(count, 'NPC')} ready", lines, [[undo_button(ctx)]], Tone.SECRET, footer)
        )

    @app_commands.command(name="list")
    async def list_npcs(self, interaction: Interaction) -> None:
        """GM: list this table's NPCs, with their health."""
        ctx = await as_gm(interaction, "/character list shows your own characters.")
        await ctx.reply.private(await lists.list_card(ctx, npcs=True, page=0))

    @app_commands.command()
    @suggests(name=suggest_npcs)
    async def remove(self, interaction: Interaction, name: str) -> None:
        """GM: delete an NPC, or a whole numbered band. It can be undone.

        Args:
            name: An NPC, or a band such as All Bandit
        """
        ctx = await as_gm(interaction, "/character delete deletes your own.")
        async with ctx.write() as work:
            theirs = [each for each in await work.characters.readable() if each.is_npc]
            with reading("name"):
                chosen = choosing.find_many(name, theirs)
            deletions = [Change(each, each.but(status=Status.DELETED)) for each in chosen]
            made = await work.record(Action(Kind.DELETE, Visibility.HIDDEN, changes=deletions))
        await changes.report(ctx, "Removed", made, undo="Undo")
