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
from cogs.ui.text import bold, marked
from engine.rules.game import Game
from engine.rules.screens import Topic
from engine.rules.sheets import Trait
from engine.text.names import Named, exact, key, matches, pick, search
from engine.text.wording import listed

LOOK_UP = Address[str]("rules")

_LONGEST_NAME = 40


def _game(ctx: Context, typed: str | None) -> Game[Any]:
    """Return the game that was typed, or else the active character's, or else the table's."""
    return ctx.active.game if ctx.active and not typed else ctx.game(typed)


def _topics(ctx: Context, game: Game[Any], in_menu: bool = True) -> list[Topic]:
    """Return the game's rule topics that the user may read: those in the /rules menu, or else those left out of it."""
    return [topic for topic in game.topics() if topic.in_menu == in_menu and (ctx.is_gm or not topic.for_gms)]


def _entries(ctx: Context, game: Game[Any]) -> list[Named]:
    """Return the rules, traits, switches and difficulties that /rules can look up. A skill hides a rule of its name."""
    traits = game.checks.traits(None)
    topics = [topic for topic in _topics(ctx, game) if not exact(topic.name, traits)]
    difficulties = [level for level in game.checks.difficulties() if level.about and game.digest]
    entries = [*topics, *traits, *difficulties]
    by_key: dict[str, Named] = {}
    for topic in _topics(ctx, game, in_menu=False):
        by_key.setdefault(key(topic.name), topic)
    taken = {key(entry.name) for entry in entries}
    return [*entries, *(topic for name, topic in by_key.items() if name not in taken)]


def _topic_lines(topic: Topic) -> list[str]:
    """Return a topic's rules as lines, each group under the name of its source in bold."""
    return [line for source, rules in topic.parts for line in (bold(source), *rules)]


def _page_lines(topic: Topic) -> list[str]:
    """Return a game file's page, whose lines each start with a name and a colon, with those names in bold."""
    lines: list[str] = []
    for heading, rules in topic.parts:
        lines.append(marked("__**{}**__", heading))
        for rule in rules:
            name, colon, details = rule.partition(": ")
            lines.append(marked("**{}:** {}", name, details) if colon and len(name) <= _LONGEST_NAME else rule)
    return lines


def _describe_trait(game: Game[Any], trait: Trait) -> list[str]:
    if trait.is_attribute:
        kind = "An attribute"
    elif trait.basis:
        kind = f"A skill based on {listed(trait.basis)}"
    else:
        kind = "A skill with no attribute"
    lines = [f"{kind}: {trait.about.rstrip('.')}." if trait.about else f"{kind}."]
    if trait.aliases:
        lines.append(f"Also called {listed(trait.aliases, 'or')}.")
    skills = [skill.name for skill in game.checks.traits(None) if trait.name in skill.basis and skill != trait]
    if trait.is_attribute and skills:
        lines.append(f"Skills based on it: {listed(skills)}.")
    return lines


def _rules_card(ctx: Context, game: Game[Any], entry: Named | None) -> Card:
    """Return the card that explains one rule or skill or, if `entry` is None, introduces the game."""
    about = game.about if game.digest else f"This is {game.about}."
    lines: list[str] = [about, "Pick a rule below, or type a skill's name in /rules."]
    if isinstance(entry, Topic):
        lines = _page_lines(entry) if game.digest and entry.in_menu else _topic_lines(entry)
    elif isinstance(entry, Trait):
        lines = _describe_trait(game, entry)
    elif entry:
        lines = [entry.about]
    if entry:  # an action may share its name with a skill, as First Aid does
        for topic in _topics(ctx, game, in_menu=False):
            if key(topic.name) == key(entry.name) and topic != entry:
                lines += _topic_lines(topic)
    topics = [Named(topic.name) for topic in _topics(ctx, game)]
    menu = [Menu("Look up a rule…", LOOK_UP(game.id), topics)] if topics else []
    return Card(entry.name if entry else "Rules", lines, menu, footer=game.name)


async def suggest_rules(ctx: Context, typed: str) -> Sequence[Named]:
    """Suggest the rules, skills and other entries that /rules can look up."""
    found = search(typed, _entries(ctx, _game(ctx, suggest.filled(ctx, "game"))))
    return [Named(entry.name, "rule" if isinstance(entry, Topic) else entry.about) for entry in found]


class Rules(commands.Cog):
    @app_commands.command()
    @suggests(topic=suggest_rules, game=suggest.games)
    async def rules(self, interaction: Interaction, topic: Text | None = None, game: Text | None = None) -> None:
        """Look up a skill or a rule. Each rule says where it comes from.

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
        """Show the rule that was picked from the menu."""
        game = ctx.games.find(game_id)
        await ctx.reply.update(_rules_card(ctx, game, pick(entered(ctx.interaction)[0], _topics(ctx, game), "rule")))
