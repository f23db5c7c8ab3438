"""/house: a table's random tables, and its own skills, weapons, armour and difficulties in a built-in game."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from typing import Any

import discord
from discord import app_commands
from discord.ext import commands

from cogs.public import notices
from cogs.table import draws, random_tables, sheets
from cogs.ui import suggest
from cogs.ui.app import Interaction
from cogs.ui.autocomplete import suggests
from cogs.ui.cards import Card
from cogs.ui.context import Context, as_gm, at_table
from cogs.ui.files import fetch
from cogs.ui.options import Text, WeaponDamage
from cogs.ui.text import bold
from engine.draws.catalog import Listing
from engine.errors import Refusal
from engine.journal.actions import Kind, changing_settings
from engine.random_tables import parsing
from engine.rules.game import Game
from engine.rules.house import ARMOUR, DIFFICULTY, SHIELD, SKILL, WEAPON, Rule
from engine.text.names import Named, key, pick, search
from engine.text.spreadsheets import read_text
from engine.views.table import house_rule_view

_INSTEAD = "/house list shows this table's house rules."


async def _removable(ctx: Context) -> dict[Named, tuple[Game[Any], Rule] | Listing]:
    """Return the house rules and the actor's random tables, under labels that tell apart any that share a name."""
    rules = [(ctx.games[game_id], rule) for game_id, house in ctx.settings.added.items() for rule in house.rules]
    listings = (await random_tables.catalog_of(ctx)).open_to(ctx.actor)
    uses = Counter(key(name) for name in (*(rule.name for _, rule in rules), *(listing.name for listing in listings)))

    def label(name: str, kind: str, about: str) -> Named:
        return Named(f"{name} ({kind})" if uses[key(name)] > 1 else name, about, (name,))

    found: dict[Named, tuple[Game[Any], Rule] | Listing] = {}
    for game, rule in rules:
        found[label(rule.name, f"{game.id} {rule.kind}", game.require_house_rule_editor().in_words(rule))] = game, rule
    for listing in listings:
        found[label(listing.name, "random table", listing.about)] = listing
    return found


async def _suggest_listed(kinds: Sequence[str], ctx: Context, typed: str) -> Sequence[Named]:
    """Suggest a game's existing entries of these kinds, such as weapons, for a house rule to change."""
    house_rule_editor = ctx.game(suggest.filled(ctx, "game")).require_house_rule_editor()
    return search(typed, [entry for kind in kinds for entry in house_rule_editor.listed(kind)])


async def _suggest_options(kind: str, ctx: Context, typed: str) -> Sequence[Named]:
    """Suggest what a house rule of this kind can use, such as a skill's attributes or a weapon's skill."""
    return suggest.in_a_list(typed, ctx.game(suggest.filled(ctx, "game")).require_house_rule_editor().options(kind))


async def suggest_removable(ctx: Context, typed: str) -> Sequence[Named]:
    """Suggest the house rules and the random tables that /house remove can remove."""
    found = (await _removable(ctx)).items()
    return search(typed, [label for label, entry in found if not isinstance(entry, Listing) or entry.is_own])


async def _save_house_rule(
    interaction: Interaction,
    game: str | None,
    kind: str,
    name: str,
    uses: str | None,
    amount: int | None,
    parry: int | None = None,
) -> None:
    """Add or change a house rule in a game, if the user is a GM, and announce it to the channel."""
    ctx = await as_gm(interaction, _INSTEAD)
    chosen = ctx.game(game)
    rule = chosen.require_house_rule_editor().rule(kind, name, uses, amount, parry)
    async with ctx.write() as work:
        settings = work.table.settings.with_rule(chosen.id, rule)
        action = await work.record(changing_settings(Kind.HOUSE, work.table, settings, announced=True))
    await ctx.reply.public(notices.house_rule_made(house_rule_view(chosen, rule), ctx.actor, action.id))


class HouseRules(commands.GroupCog, name="house", description="This table's house rules, random tables and decks"):
    @app_commands.command()
    @suggests(attribute=partial(_suggest_options, SKILL), game=suggest.games)
    async def skill(
        self, interaction: Interaction, name: Text, attribute: Text | None = None, game: Text | None = None
    ) -> None:
        """GM: add a skill for everyone at this table.

        Args:
            name: The skill
            attribute: What it rests on: one or none in the d100 game, and one or more in the d6 game
            game: Which game; this table's, unless you say
        """
        await _save_house_rule(interaction, game, SKILL, name, attribute, None)

    @app_commands.command()
    @suggests(name=partial(_suggest_listed, [WEAPON]), skill=partial(_suggest_options, WEAPON), game=suggest.games)
    async def weapon(
        self,
        interaction: Interaction,
        name: Text,
        skill: Text | None = None,
        damage: WeaponDamage | None = None,
        game: Text | None = None,
    ) -> None:
        """GM: add a weapon for this table, or change one from the book.

        Args:
            name: A new one, or one from the list
            skill: The skill that it uses
            damage: Its damage, in dice for the d6 game
            game: Which game; this table's, unless you say
        """
        ctx = await as_gm(interaction, _INSTEAD)
        amount = None if damage is None else ctx.game(game).require_house_rule_editor().weapon_damage(damage)
        await _save_house_rule(interaction, game, WEAPON, name, skill, amount)

    @app_commands.command()
    @suggests(
        name=partial(_suggest_listed, [ARMOUR, SHIELD]), cover=partial(_suggest_options, ARMOUR), game=suggest.games
    )
    async def armour(
        self,
        interaction: Interaction,
        name: Text,
        hp: int | None = None,
        cover: Text | None = None,
        parry: int | None = None,
        game: Text | None = None,
    ) -> None:
        """GM: add armour or a shield for this table, or change one from the book, in the d100 game.

        Args:
            name: A new one, or one from the list
            hp: The damage that it takes before it is destroyed
            cover: For armour: quarter, half or full
            parry: For a shield: what it adds to Parry
            game: Which game; this table's, unless you say
        """
        await _save_house_rule(interaction, game, ARMOUR, name, cover, hp, parry)

    @app_commands.command()
    @suggests(name=partial(_suggest_listed, [DIFFICULTY]), game=suggest.games)
    async def difficulty(self, interaction: Interaction, name: Text, value: int, game: Text | None = None) -> None:
        """GM: add a difficulty for this table, or change one from the book.

        Args:
            name: A new one, or one from the list
            value: The shift in the d100 game, such as -30, or the dice in the d6 game
            game: Which game; this table's, unless you say
        """
        await _save_house_rule(interaction, game, DIFFICULTY, name, None, value)

    @app_commands.command(name="random-table")
    @suggests(name=draws.suggest_tables)
    async def random_table(
        self,
        interaction: Interaction,
        name: Text,
        file: discord.Attachment | None = None,
        deck: bool | None = None,
        players: bool | None = None,
    ) -> None:
        """GM: make or replace a random table or a deck, for /draw.

        Args:
            name: A new one, or one to replace
            file: Text or CSV, with one row to a line. With no file, you get a form to paste into
            deck: Each card is drawn only once, until it is shuffled
            players: Let players draw from it. Only GMs can, unless you say
        """
        ctx = await as_gm(interaction, random_tables.INSTEAD)
        if file is None:
            await random_tables.begin(ctx, random_tables.Submission(name, "", deck, players))
            return
        text = read_text(await fetch(file, parsing.MOST_BYTES))
        is_spreadsheet = file.filename.lower().endswith((".csv", ".tsv"))
        await random_tables.save(ctx, random_tables.Submission(name, text, deck, players, is_spreadsheet))

    @app_commands.command(name="list")
    async def list_rules(self, interaction: Interaction) -> None:
        """List this table's house rules, random tables and decks."""
        ctx, lines = await at_table(interaction), list[str]()
        for game_id, house in ctx.settings.added.items():
            game = ctx.games[game_id]
            lines += [
                bold(game.name),
                *(f"{rule.name}: {game.require_house_rule_editor().in_words(rule)}" for rule in house.rules),
            ]
        lines = lines or ["None yet. A GM adds one with /house skill, say."]
        await ctx.reply.private(Card("House rules", [*lines, *await random_tables.list_lines(ctx)]))

    @app_commands.command()
    @suggests(name=suggest_removable)
    async def remove(self, interaction: Interaction, name: Text) -> None:
        """GM: remove a house rule or a random table. Whoever has a house skill or item keeps it.

        Args:
            name: Which
        """
        ctx = await as_gm(interaction, _INSTEAD)
        removable = await _removable(ctx)
        chosen = removable[pick(name, list(removable), "house rule", _INSTEAD, option="name")]
        if isinstance(chosen, Listing):
            await random_tables.remove(ctx, chosen.name)
            return
        game, rule = chosen
        house = ctx.settings.added[game.id]
        for weapon in house.of(WEAPON):
            if rule.kind == SKILL and rule.name in weapon.uses:
                raise Refusal(f"{weapon.name} uses {rule.name}. Remove that weapon, or give it another skill, first.")
        # Each sheet keeps the rule as it now stands.
        await sheets.refit(ctx, game.id, lambda character: character)
        async with ctx.write() as work:
            settings = work.table.settings.with_house(game.id, house.without(rule))
            action = await work.record(changing_settings(Kind.HOUSE, work.table, settings, announced=True))
        sheets_keep_it = not rule.is_change and rule.kind != DIFFICULTY
        view = house_rule_view(game, rule)
        await ctx.reply.public(notices.house_rule_removed(view, rule.is_change, sheets_keep_it, action.id))
