"""/house: a table's own skills, weapons, armour and difficulties, in a built-in game."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from discord import app_commands
from discord.ext import commands

from cogs.table import sheets
from cogs.ui import changes, suggest
from cogs.ui.app import Interaction
from cogs.ui.autocomplete import suggests
from cogs.ui.cards import Card, Tone
from cogs.ui.context import Context, as_gm, at_table
from cogs.ui.options import Text, WeaponDamage
from cogs.ui.text import bold, joined
from engine.errors import Refusal
from engine.journal.actions import Kind, changing_settings
from engine.rules.game import Game
from engine.rules.house import ARMOUR, DIFFICULTY, SHIELD, SKILL, WEAPON, Rule
from engine.text.names import Named, key, pick, search

_INSTEAD = "/house list shows this table's house rules."


def _rules(ctx: Context) -> dict[Named, tuple[Game[Any], Rule]]:
    """Under names that tell apart those which share one."""
    found = [(ctx.games[game_id], rule) for game_id, house in ctx.settings.added.items() for rule in house.rules]
    names = [key(rule.name) for _, rule in found]
    return {
        Named(
            f"{rule.name} ({game.id} {rule.kind})" if names.count(key(rule.name)) > 1 else rule.name,
            game.require_house_rule_editor().in_words(rule),
            (rule.name,),
        ): (game, rule)
        for game, rule in found
    }


async def _suggest_listed(kinds: Sequence[str], ctx: Context, typed: str) -> Sequence[Named]:
    house_rule_editor = ctx.game(suggest.filled(ctx, "game")).require_house_rule_editor()
    return search(typed, [each for kind in kinds for each in house_rule_editor.listed(kind)])


async def _suggest_options(kind: str, ctx: Context, typed: str) -> Sequence[Named]:
    return suggest.in_a_list(typed, ctx.game(suggest.filled(ctx, "game")).require_house_rule_editor().options(kind))


async def suggest_rules(ctx: Context, typed: str) -> Sequence[Named]:
    return search(typed, list(_rules(ctx)))


async def _rule(
    interaction: Interaction,
    game: str | None,
    kind: str,
    name: str,
    uses: str | None,
    amount: int | None,
    parry: int | None = None,
) -> None:
    ctx = await as_gm(interaction, _INSTEAD)
    chosen = ctx.game(game)
    rule = chosen.require_house_rule_editor().rule(kind, name, uses, amount, parry)
    async with ctx.write() as work:
        settings = work.table.settings.with_rule(chosen.id, rule)
        action = await work.record(changing_settings(Kind.HOUSE, work.table, settings, announced=True))
    lines = [joined([bold(rule.name), chosen.require_house_rule_editor().in_words(rule)], ": ")]
    footer = f"{chosen.name}, at this table · By {ctx.actor.name}"
    await ctx.reply.public(replace(changes.card("House rule", action, lines, "Undo (GM)", Tone.GOOD), footer=footer))


class HouseRules(commands.GroupCog, name="house", description="This table's changes to a built-in game"):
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
        await _rule(interaction, game, SKILL, name, attribute, None)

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
        await _rule(interaction, game, WEAPON, name, skill, amount)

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
        await _rule(interaction, game, ARMOUR, name, cover, hp, parry)

    @app_commands.command()
    @suggests(name=partial(_suggest_listed, [DIFFICULTY]), game=suggest.games)
    async def difficulty(self, interaction: Interaction, name: Text, value: int, game: Text | None = None) -> None:
        """GM: add a difficulty for this table, or change one from the book.

        Args:
            name: A new one, or one from the list
            value: The shift in the d100 game, such as -30, or the dice in the d6 game
            game: Which game; this table's, unless you say
        """
        await _rule(interaction, game, DIFFICULTY, name, None, value)

    @app_commands.command(name="list")
    async def list_rules(self, interaction: Interaction) -> None:
        """List this table's house rules."""
        ctx, lines = await at_table(interaction), list[str]()
        for game_id, house in ctx.settings.added.items():
            game = ctx.games[game_id]
            lines += [
                bold(game.name),
                *(f"{each.name}: {game.require_house_rule_editor().in_words(each)}" for each in house.rules),
            ]
        await ctx.reply.private(Card("House rules", lines or ["None yet. A GM adds one with /house skill, say."]))

    @app_commands.command()
    @suggests(name=suggest_rules)
    async def remove(self, interaction: Interaction, name: Text) -> None:
        """GM: remove a house rule. Whoever has points in it, or carries it, keeps it.

        Args:
            name: Which
        """
        ctx = await as_gm(interaction, _INSTEAD)
        game, rule = _rules(ctx)[pick(name, list(_rules(ctx)), "house rule", _INSTEAD, option="name")]
        house = ctx.settings.added[game.id]
        for weapon in (each for each in house.of(WEAPON) if rule.kind == SKILL and rule.name in each.uses):
            raise Refusal(f"{weapon.name} uses {rule.name}. Remove that weapon, or give it another skill, first.")
        await sheets.refit(ctx, game.id, lambda each: each)  # so that each keeps the rule as it now stands
        async with ctx.write() as work:
            settings = work.table.settings.with_house(game.id, house.without(rule))
            action = await work.record(changing_settings(Kind.HOUSE, work.table, settings, announced=True))
        words = "is as the book has it again" if rule.is_change else "is no longer a house rule"
        keeping = "" if rule.is_change or rule.kind == DIFFICULTY else " Any sheet that has it keeps it."
        await ctx.reply.public(changes.card("", action, [f"{rule.name} {words}.{keeping}"], undo="Undo (GM)"))
