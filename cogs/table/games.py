"""/game: teaching a table a game with one file."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import reduce
from typing import Any

import discord
from discord import app_commands
from discord.ext import commands

from cogs.public import notices
from cogs.table import sheets
from cogs.table.replace_preview import RENAME, REPLACE, drafts_in, rename_in_words, replace_question, short_list
from cogs.ui import changes
from cogs.ui.addresses import Address
from cogs.ui.app import Interaction
from cogs.ui.autocomplete import suggests
from cogs.ui.cards import Button, Card, File, Style, Tone
from cogs.ui.context import Context, as_gm, at_table, context_of
from cogs.ui.controls import control, entered
from cogs.ui.files import fetch
from cogs.ui.gate import ExpiringCache
from cogs.ui.options import Text
from cogs.ui.text import bold, joined
from engine.characters.character import Character
from engine.errors import Refusal
from engine.games import starter_texts
from engine.games.custom import in_place_of, load_game, renames, toml
from engine.games.custom.review import Review, has_same_creation_rules
from engine.journal import party_counters
from engine.journal.actions import Action, Change, ChangeMode, Kind, changing_settings
from engine.rules.game import Game
from engine.tables import TableSettings
from engine.text.file_errors import InvalidFile
from engine.text.names import Named, search
from engine.text.wording import clipped, count
from storage.queries.games import GAME_CACHE
from storage.work import Work

MAKE_DEFAULT = Address[int, str]("game.default")

_INSTEAD = "/rules shows the rules, and /game list the games."
_OUT_OF_DATE = "That is out of date, so nothing was replaced. Send the file again with /game import."
_KEPT_SECONDS, _MOST_KEPT = 3600, 40


async def _load(ctx: Context, text: str) -> Game[Any]:
    """Return the game in a file, as this table would have it."""
    game = await ctx.run_in_worker(load_game, text)
    if game.id not in ctx.settings.game_files:
        return game
    await ctx.run_in_worker(renames.reused_names, ctx.games[game.id], game)  # refuses a swap
    return await ctx.run_in_worker(in_place_of, ctx.games[game.id], game)


async def _reviewed(ctx: Context, game: Game[Any]) -> list[str]:
    """Run a game's trials off the event loop, and return the lines of the review that they produce."""
    review = Review(game)
    trials = review.trials()
    while await ctx.run_in_worker(next, trials, False) is not False:
        pass
    return [line for heading, lines in review.parts.items() if lines for line in (bold(heading), *lines)]


def _refusal_card(refusal: Refusal) -> Card:
    """Return the card for a file that was refused. If its mistakes don't all fit, it has them as a file too."""
    shown = str(refusal).splitlines()
    mistakes = refusal.lines if isinstance(refusal, InvalidFile) else shown
    if mistakes == shown:
        advice = "Put those right" if len(shown) > 1 else "Put that right"
        return Card("", [*shown, f"Nothing was saved. {advice}, and send it again."])
    advice = (
        f"Nothing was saved. The file here lists {count(len(mistakes), 'mistake')}. Put those right, and send it again."
    )
    return Card("", [*shown[:-1], advice], file=File("mistakes.txt", "\n".join(mistakes).encode()))


async def _change_games(work: Work, settings: TableSettings, discarding_drafts_in: str, announced: bool) -> Action:
    """Record new games for the table, and discard the drafts in one of them."""
    action = changing_settings(Kind.GAME, work.table, settings, announced)
    drafts = drafts_in(work, discarding_drafts_in)
    discarded = [Change(saved, saved.but(removed=True), ChangeMode.AUTOMATIC) for saved in drafts]
    party = work.state.party
    renamed = reduce(party_counters.renamed, settings.from_files, party)
    changes = [*action.changes, *discarded, Change(party, renamed, ChangeMode.AUTOMATIC)]
    return await work.record(replace(action, changes=changes))


async def _save(ctx: Context, game: Game[Any], text: str) -> Action:
    """Add or replace a game, and fill in what its sheets now lack."""
    old = ctx.games[game.id] if game.id in ctx.settings.game_files else None

    def settled(character: Character) -> Character:
        if old:
            character = character.under(old).replacing_game(character.game)
        with suppress(Refusal):  # their formulas fail, as their sheet will show
            return character.with_starting_values(ctx.dice)
        return character

    async with ctx.write() as work:
        settings = work.table.settings
        starts_again = old and not has_same_creation_rules(old, game)
        action = await _change_games(
            work, settings.with_game(GAME_CACHE.put(game)), game.id if starts_again else "", announced=old is not None
        )
        work.keep_game_files({game.digest: text})
    await sheets.refit(context_of(ctx.interaction) or ctx, game.id, settled)  # the write has read the new rules
    return action


async def suggest_own(ctx: Context, typed: str) -> Sequence[Named]:
    """Suggest the games that this table has added from files or starters."""
    return search(typed, ctx.settings.from_files)


async def suggest_files(ctx: Context, typed: str) -> Sequence[Named]:
    """Suggest the games that have a file to export: the table's own, and the starters."""
    return [game for game in ctx.games.search(typed) if game.digest]


class GameFiles(commands.GroupCog, name="game", description="Teach this table another game"):
    def __init__(self) -> None:
        self._offered: ExpiringCache[tuple[int, str], str] = ExpiringCache(
            _KEPT_SECONDS, _MOST_KEPT
        )  # by table and digest

    @app_commands.command(name="import")
    async def import_game(self, interaction: Interaction, file: discord.Attachment) -> None:
        """GM: teach this table a game, or a new version of one. Nothing is saved unless all of it is right.

        Args:
            file: A game file, of at most 256 KB. /game export gives you a starter to edit
        """
        ctx = await as_gm(interaction, _INSTEAD)
        try:
            text = toml.text_of(await fetch(file, toml.MOST_BYTES))
            game, was = await _load(ctx, text), ctx.settings.game_files
            ctx.settings.with_game(game)  # refuses a clash before the slow work
            lines = await _reviewed(ctx, game)
        except Refusal as refusal:
            await ctx.reply.private(_refusal_card(refusal))
            return
        if game.id not in was:
            await _save(ctx, game, text)
            rows = [[Button("Make it this table’s game", MAKE_DEFAULT(ctx.actor.table.id, game.id), Style.primary)]]
            card = Card(f"{game.name} is ready", lines, rows, Tone.GOOD, f"/newchar game:{game.id} makes a character.")
        elif was[game.id] == game.digest:
            card = Card(f"{game.name} is already just like that", lines)
        else:
            self._offered.put((ctx.actor.table.id, game.digest), text)
            card = await replace_question(ctx, game, lines)
        await ctx.reply.private(card)

    def _offered_text(self, ctx: Context, digest: str, old_digest: str) -> str:
        """Return the uploaded game file that waits to replace another, or refuse if the offer is out of date."""
        text = self._offered.get((ctx.actor.table.id, digest))
        if text is None or old_digest not in ctx.settings.game_files.values():
            raise Refusal(_OUT_OF_DATE)
        return text

    @control(RENAME, not_for_players=_INSTEAD)
    async def rename(self, ctx: Context, digest: str, old_digest: str) -> None:
        """Add the picked rename as an alias to the uploaded game file, and ask again whether to replace the game."""
        text = self._offered_text(ctx, digest, old_digest)
        game = await _load(ctx, text)
        possible = await ctx.run_in_worker(renames.possible_renames, ctx.games[game.id], game)
        rename = next((rename for rename in possible if rename_in_words(rename) == entered(ctx.interaction)[0]), None)
        if rename is None:
            raise Refusal(_OUT_OF_DATE)
        text = await ctx.run_in_worker(renames.with_alias, text, rename)
        game = await _load(ctx, text)
        self._offered.put((ctx.actor.table.id, game.digest), text)
        note = f"{rename.old} is now in the aliases of {rename.new}. After Replace, /game export has the file with it."
        await ctx.reply.update(await replace_question(ctx, game, [note], has_renames=True))

    @control(REPLACE, not_for_players=_INSTEAD)
    async def replace(self, ctx: Context, digest: str, old_digest: str) -> None:
        """Replace a game with the uploaded version once a GM has confirmed it, and tell the channel."""
        text = self._offered_text(ctx, digest, old_digest)
        action = await _save(ctx, game := await _load(ctx, text), text)
        await ctx.reply.update(changes.card("", action, [f"{game.name} is replaced."], undo="Undo"))
        await ctx.reply.public(notices.game_replaced(game, ctx.actor, action.id))

    @control(MAKE_DEFAULT, not_for_players=_INSTEAD)
    async def make_default(self, ctx: Context, table_id: int, game_id: str) -> None:
        """Make a game the one that this table's new characters are made for, and tell the channel."""
        async with ctx.write() as work:
            table = work.table
            if table.id != table_id or game_id not in table.settings.games:
                raise Refusal("That game is no longer at this table. /game list shows those that are.")
            await work.record(changing_settings(Kind.SETUP, table, table.settings.but(game=game_id), announced=True))
        await ctx.reply.remove_buttons()
        await ctx.reply.public(notices.game_chosen(ctx.games[game_id]))

    @app_commands.command()
    @suggests(game=suggest_files)
    async def export(self, interaction: Interaction, game: Text) -> None:
        """GM: get a game's file to edit, or a starter to make your own from.

        Args:
            game: One of this table's, or a starter
        """
        ctx = await as_gm(interaction, _INSTEAD)
        chosen = ctx.game(game, starters_too=True)
        if not chosen.digest:
            raise Refusal(f"{chosen.name} is built in, and has no file. /house list shows this table's changes to it.")
        async with ctx.read() as work:
            text = starter_texts().get(chosen.digest) or await work.game_file(chosen.digest)
        words = f"Here is {chosen.name}. Edit it as plain text, and send it back with /game import."
        await ctx.reply.private(Card("", [words], file=File(f"{chosen.id}.toml", text.encode())))

    @app_commands.command(name="list")
    async def list_games(self, interaction: Interaction) -> None:
        """List the games at this table, and the starters."""
        ctx, lines = await at_table(interaction), list[str]()
        for place, game in enumerate(ctx.games.with_starters()):
            lines += [bold("Starters, for a GM to pick in /setup")] if place == len(ctx.games) else []
            usual = "this table’s game" if game.id == ctx.settings.game else ""
            name = bold(game.name) if game.id in ctx.games else game.name
            lines.append(joined([name, f"id {game.id}", usual, clipped(game.about, 100)]))
        await ctx.reply.private(Card("Games", lines))

    @app_commands.command()
    @suggests(game=suggest_own)
    async def remove(self, interaction: Interaction, game: Text) -> None:
        """GM: remove a game that nobody here plays. You get its file back.

        Args:
            game: One that came from a file or a starter
        """
        ctx = await as_gm(interaction, _INSTEAD)
        chosen = ctx.game(game)
        if not chosen.digest:
            raise Refusal(f"{chosen.name} is built in, so every table has it.")
        async with ctx.write() as work:
            table, text = work.table, await work.game_file(chosen.digest)
            if names := [character.name for character in await work.characters.of_game(chosen.id)]:
                raise Refusal(f"{chosen.name} is in use, by {short_list(names)}. Delete them first.")
            if table.settings.game == chosen.id:
                raise Refusal(f"{chosen.name} is in use as this table’s game. Pick another in /setup first.")
            await _change_games(work, table.settings.without_game(chosen.id), chosen.id, announced=False)
        words = f"{chosen.name} is removed. Its rolls stay in the log, and this file brings it back."
        await ctx.reply.private(Card("", [words], file=File(f"{chosen.id}.toml", text.encode())))
