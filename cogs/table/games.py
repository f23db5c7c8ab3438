"""/game: teaching a table a game with one file."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import discord
from discord import app_commands
from discord.ext import commands

from cogs.table import sheets
from cogs.ui import changes
from cogs.ui.addresses import CANCEL, Address
from cogs.ui.app import Interaction
from cogs.ui.autocomplete import suggests
from cogs.ui.cards import Button, Card, File, Style, Tone, notice
from cogs.ui.context import Context, as_gm, at_table, context_of
from cogs.ui.controls import control
from cogs.ui.files import fetch
from cogs.ui.gate import Recent
from cogs.ui.options import Text
from cogs.ui.text import bold, joined
from engine.characters.character import Character
from engine.characters.drafts import SavedDraft
from engine.errors import Refusal
from engine.games import starter_texts
from engine.games.custom import load_game, toml
from engine.games.custom.review import Review, makes_characters_alike
from engine.journal.actions import Action, Change, ChangeMode, Kind, changing_settings
from engine.journal.change_text import changes_of_game
from engine.rules.game import Game
from engine.tables import TableSettings
from engine.text.names import Named, search
from engine.text.wording import clipped, count, listed
from storage.queries.games import GAME_CACHE
from storage.work import Work

MAKE_DEFAULT = Address[int, str]("game.default")
REPLACE = Address[str, str]("game.replace")

_INSTEAD = "/rules shows the rules, and /game list the games."
_KEPT_SECONDS, _MOST_KEPT, _MOST_NAMED = 3600, 40, 10


async def _reviewed(ctx: Context, game: Game[Any]) -> list[str]:
    review = Review(game)
    trials = review.trials()
    while await ctx.run_in_worker(next, trials, False) is not False:
        pass
    return [line for heading, lines in review.parts.items() if lines for line in (bold(heading), *lines)]


async def _what_changes(ctx: Context, new: Game[Any]) -> list[str]:
    found, total = dict[str, list[str]](), 0
    async with ctx.read() as work:
        drafts = len(_drafts_in(work, new.id))
    async for each in sheets.characters_of(ctx, new.id):
        total += 1
        if words := await ctx.run_in_worker(changes_of_game, each, new):
            found.setdefault(clipped(words, 600), []).append(each.name)
    lines: list[str] = [joined([bold(_some(names)), words]) for words, names in list(found.items())[: 2 * _MOST_NAMED]]
    lines += [f"And {len(found) - len(lines)} more like these."] if len(found) > len(lines) else []
    lines = lines or [f"No number changes on the {count(total, 'sheet')} in this game."]
    if drafts and not makes_characters_alike(ctx.games[new.id], new):
        lines.append(f"{count(drafts, 'unfinished character')} will start again, since they are now made another way.")
    return [bold("What would change"), *lines, "A value whose name has left the file is kept, and returns with it."]


def _some(names: Sequence[str]) -> str:
    return listed(names if len(names) <= _MOST_NAMED else [*names[:_MOST_NAMED], f"{len(names) - _MOST_NAMED} more"])


def _drafts_in(work: Work, game_id: str) -> list[SavedDraft]:
    return [saved for saved in work.state.live(SavedDraft) if saved.draft.game == game_id]


async def _change_games(work: Work, settings: TableSettings, discarding_drafts_in: str, announced: bool) -> Action:
    """Record new games for the table, and discard the drafts in one of them."""
    action = changing_settings(Kind.GAME, work.table, settings, announced)
    drafts = _drafts_in(work, discarding_drafts_in)
    discarded = [Change(saved, saved.but(removed=True), ChangeMode.AUTOMATIC) for saved in drafts]
    return await work.record(replace(action, changes=[*action.changes, *discarded]))


async def _save(ctx: Context, game: Game[Any], text: str) -> Action:
    def settled(who: Character) -> Character:
        with suppress(Refusal):  # their formulas fail, as their sheet will show
            return who.settled(ctx.dice)
        return who

    async with ctx.write() as work:
        settings = work.table.settings
        is_replacement = game.id in settings.game_files
        starts_again = is_replacement and not makes_characters_alike(settings.games[game.id], game)
        action = await _change_games(
            work, settings.with_game(GAME_CACHE.put(game)), game.id if starts_again else "", is_replacement
        )
        work.keep_game_files({game.digest: text})
    await sheets.refit(context_of(ctx.interaction) or ctx, game.id, settled)  # the write has read the new rules
    return action


async def suggest_own(ctx: Context, typed: str) -> Sequence[Named]:
    return search(typed, ctx.settings.from_files)


async def suggest_files(ctx: Context, typed: str) -> Sequence[Named]:
    return search(typed, [each for each in ctx.games.with_starters() if each.digest])


class GameFiles(commands.GroupCog, name="game", description="Teach this table another game"):
    def __init__(self) -> None:
        self._offered: Recent[tuple[int, str], str] = Recent(_KEPT_SECONDS, _MOST_KEPT)  # by table and digest

    @app_commands.command(name="import")
    async def import_game(self, interaction: Interaction, file: discord.Attachment) -> None:
        """GM: teach this table a game, or a new version of one. Nothing is saved unless all of it is right.

        Args:
            file: A game file, of at most 256 KB. /game export gives you a starter to edit
        """
        ctx = await as_gm(interaction, _INSTEAD)
        try:
            text = toml.text_of(await fetch(file, toml.MOST_BYTES))
            game, was = await ctx.run_in_worker(load_game, text), ctx.settings.game_files
            ctx.settings.with_game(game)  # refuses a clash before the slow work
            lines = await _reviewed(ctx, game)
        except Refusal as refusal:
            await ctx.reply.private(Card("", [str(refusal), "Nothing was saved. Put that right, and send it again."]))
            return
        if game.id not in was:
            await _save(ctx, game, text)
            rows = [[Button("Make it this table’s game", MAKE_DEFAULT(ctx.actor.table.id, game.id), Style.primary)]]
            card = Card(f"{game.name} is ready", lines, rows, Tone.GOOD, f"/newchar game:{game.id} makes a character.")
        elif was[game.id] == game.digest:
            card = Card(f"{game.name} is already just like that", lines)
        else:
            self._offered.put((ctx.actor.table.id, game.digest), text)
            buttons = [
                Button("Replace", REPLACE(game.digest, was[game.id]), Style.danger),
                Button("Keep the old one", CANCEL()),
            ]
            card = Card(f"Replace {ctx.games[game.id].name}?", [*await _what_changes(ctx, game), *lines], [buttons])
        await ctx.reply.private(card)

    @control(REPLACE, not_for_players=_INSTEAD)
    async def replace(self, ctx: Context, digest: str, old_digest: str) -> None:
        text = self._offered.get((ctx.actor.table.id, digest))
        if text is None or old_digest not in ctx.settings.game_files.values():
            raise Refusal("That is out of date, so nothing was replaced. Send the file again with /game import.")
        action = await _save(ctx, game := await ctx.run_in_worker(load_game, text), text)
        await ctx.reply.update(changes.card("", action, [f"{game.name} is replaced."], undo="Undo"))
        await ctx.reply.public(
            changes.card("", action, [f"{ctx.actor.name} has changed the rules of {game.name}. /rules has them."])
        )

    @control(MAKE_DEFAULT, not_for_players=_INSTEAD)
    async def make_default(self, ctx: Context, table_id: int, game_id: str) -> None:
        async with ctx.write() as work:
            table = work.table
            if table.id != table_id or game_id not in table.settings.games:
                raise Refusal("That game is no longer at this table. /game list shows those that are.")
            await work.record(changing_settings(Kind.SETUP, table, table.settings.but(game=game_id), announced=True))
        await ctx.reply.remove_buttons()
        await ctx.reply.public(
            notice(f"This table now plays {ctx.games[game_id].name}. Older characters keep theirs, so use /newchar.")
        )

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
            if names := [each.name for each in await work.characters.of_game(chosen.id)]:
                raise Refusal(f"{chosen.name} is in use, by {_some(names)}. Delete them first.")
            if table.settings.game == chosen.id:
                raise Refusal(f"{chosen.name} is in use as this table’s game. Pick another in /setup first.")
            await _change_games(work, table.settings.without_game(chosen.id), chosen.id, announced=False)
        words = f"{chosen.name} is removed. Its rolls stay in the log, and this file brings it back."
        await ctx.reply.private(Card("", [words], file=File(f"{chosen.id}.toml", text.encode())))
