"""/rules: a game's rules, and its skills."""

from collections.abc import Sequence
from typing import Any

from discord import app_commands
from discord.ext import commands

from cogs.ui import suggest
from cogs.ui.addresses import Address
from cogs.ui.app import Interaction
from cogs.ui.autocomplete import suggests
from cogs.ui.cards import Card, Menu
from cogs.ui.context import Context, at_table
from cogs.ui.controls import control, entered
from cogs.ui.options import Text
from cogs.ui.text import bold
from engine.rules.game import Game
from engine.rules.screens import Topic
from engine.rules.sheets import Trait
from engine.text.names import Named, exact, matches, pick, search
from engine.text.wording import listed

LOOK_UP = Address[str]("rules")


def _game(ctx: Context, typed: str | None) -> Game[Any]:
    return ctx.active.game if ctx.active and not typed else ctx.game(typed)


def _topics(ctx: Context, game: Game[Any]) -> list[Topic]:
    return [each for each in game.topics if ctx.is_gm or not each.for_gms]


def _entries(ctx: Context, game: Game[Any]) -> list[Named]:
    """A skill wins over a rule of the same name."""
    traits = game.checks.traits(None)
    things = (*game.switches, *(each for each in game.checks.difficulties() if each.about and game.digest))
    return [*(each for each in _topics(ctx, game) if not exact(each.name, traits)), *traits, *things]


def _rules_card(ctx: Context, game: Game[Any], entry: Named | None) -> Card:
    about = game.about if game.digest else f"This is {game.about}."
    lines: list[str] = [about, "Pick a rule below, or type a skill's name in /rules."]
    if isinstance(entry, Topic):
        lines = [line for source, rules in entry.parts for line in (bold(source), *rules)]
    elif isinstance(entry, Trait):
        rests = f"A skill that rests on {listed(entry.basis)}" if entry.basis else "It rests on no attribute"
        lines = [f"{'An attribute' if entry.is_attribute else rests}{entry.about and ': '}{entry.about.rstrip('.')}."]
        lines += [f"Also called {listed(entry.aliases, 'or')}."] if entry.aliases else []
        if entry.is_attribute:
            skills = [each.name for each in game.checks.traits(None) if entry.name in each.basis and each != entry]
            lines += [f"Skills that rest on it: {listed(skills)}."] if skills else []
    elif entry:
        lines = [entry.about or "Type it after a skill."]
    topics = [Named(each.name) for each in _topics(ctx, game)]
    menu = [Menu("Look up a rule…", LOOK_UP(game.id), topics)] if topics else []
    return Card(entry.name if entry else "Rules", lines, menu, footer=game.name)


async def suggest_rules(ctx: Context, typed: str) -> Sequence[Named]:
    found = search(typed, _entries(ctx, _game(ctx, suggest.filled(ctx, "game"))))
    return [Named(each.name, "rule" if isinstance(each, Topic) else each.about) for each in found]


class Rules(commands.Cog):
    @app_commands.command()
    @suggests(topic=suggest_rules, game=suggest.games)
    async def rules(self, interaction: Interaction, topic: Text | None = None, game: Text | None = None) -> None:
        """Look up a skill or a rule. Each says whether it is the game's or ours.

        Args:
            topic: A skill, an attribute or a rule
            game: Which game; your character's or this table's, unless you say
        """
        ctx = await at_table(interaction)
        chosen = _game(ctx, game)
        if topic and not (game or chosen.digest) and not matches(topic, _entries(ctx, chosen)):
            chosen = next((other for other in ctx.games.values() if matches(topic, _entries(ctx, other))), chosen)
        hint = "Plain /rules lists them."
        entry = pick(topic, _entries(ctx, chosen), "skill or rule", hint, option="topic") if topic else None
        await ctx.reply.private(_rules_card(ctx, chosen, entry))

    @control(LOOK_UP)
    async def look_up(self, ctx: Context, game_id: str) -> None:
        game = ctx.games.find(game_id)
        await ctx.reply.update(_rules_card(ctx, game, pick(entered(ctx.interaction)[0], _topics(ctx, game), "rule")))
