"""/help and /rules."""

from collections.abc import Sequence
from typing import Any

from discord import app_commands
from discord.ext import commands

from cogs.ui import suggest
from cogs.ui.addresses import Address
from cogs.ui.app import Interaction
from cogs.ui.autocomplete import suggests
from cogs.ui.cards import Button, Card, Menu, Style
from cogs.ui.context import Context, at_table, reply_to
from cogs.ui.controls import control, entered
from cogs.ui.text import Markup, bold
from engine.errors import reading
from engine.rules.game import Game
from engine.rules.screens import Topic
from engine.rules.sheets import Trait
from engine.text.names import Named, exact, matches, pick, search
from engine.text.wording import listed

TURN_TO = Address[int]("help")
LOOK_UP = Address[str]("rules")

_PAGES = {
    Named("Playing", "your first character and check", ("player", "start")): """
**1.** `/newchar` makes your character. Tap **Suggest**, then **Finish**.
**2.** `/check` rolls a skill. Start typing, and the list shows your chance.
**3.** `/sheet` shows what you have, and rolls any skill with no typing.

`/dice` rolls anything, and `/odds` shows your chances.
In a fight, tap **Join**. On your turn, tap a foe.
`/bag` holds money and loot, `/track` counts arrows, and `/note` adds to the story.
`/party` shows how everyone is, and what is waiting on you.
`/character` equips, renames, spends points, prints and exports.
`/undo` takes back a slip. `/log`, `/luck` and `/rules` settle arguments.
`/privacy` shows or erases your data.""",
    Named("Running a game", "set-up, group checks and secrets", ("gm", "secrets", "setup")): """
`/setup` names the GMs and picks the game. Until then, whoever has Manage Server is a GM.

`/ask` has everyone roll, on one card.
`/roll` makes a hidden check, or rolls hidden dice. `/reveal` shows it later.
`/clock` counts down to trouble. `/session` starts and ends an evening, with its story.
`/award` gives points or XP, and `/downtime` passes time to heal or train.
`/character set` corrects a sheet, and `/undo` takes back any change.
`/table export` saves the whole campaign.""",
    Named("Fights", "a GM's first fight", ("npc", "combat", "attack")): """
**1.** `/npc add name:Bandit count:3` makes foes. Tap **Numbers** to change any.
**2.** `/fight start character:All Bandit` posts the order. Players tap **Join**, and you tap **Next**.
**3.** On each turn, tap a foe to attack. **Spread** shares out a band's attacks.
**4.** NPCs defend by themselves. Players answer with a button, or set `/defend`.
**5.** `/fight end` finishes it.
`/effect` adds poison or a blessing, and `/fight set` gives surprise or cover. `/attack` is for those who type.
Players never see an NPC's numbers. `/damage` and `/heal` cover falls and cures, and **Undo** covers mistakes.""",
    Named("Your own game", "starters, game files and house rules", ("house", "game", "starter")): """
`/setup` also offers six starters, one for each common way of rolling.
**1.** `/game export` gives you one as a text file.
**2.** Change its names, numbers and formulas. Its comments say how.
**3.** `/game import` checks it, and shows its odds. Send it again whenever you like: no value is lost.

`/house skill` adds a skill for everyone in a built-in game. It has weapons, armour and difficulties too.""",
    Named("Dice", "what /dice reads", ("notation",)): """
`d20`, `2d6+3`, `d%`, `4dF`, `d66`
`1d20+5 adv`, or `dis`, rolls twice.
`4d6kh3` keeps the highest three, and `4d6dl1` drops the lowest.
`6d10t7` counts the dice that show 7 or more.
`3d6!` rolls another die on each top face.
`2d6ro1` rerolls a 1 once, and `rr1` until it isn't.
`2d6>=7` compares the total.
`2d6+wit` adds a number from your sheet.
`1d8[fire]+3` labels a part, and `2d6 # fire` the whole.
`1d20+5; 1d8+3` and `6 4d6` make several rolls.
`/dice` with `save` keeps a roll by name, and `/odds` charts one.""",
}


def _help_card(page: Named) -> Card:
    buttons = [
        Button(each.name, TURN_TO(place), Style.primary if each == page else Style.secondary)
        for place, each in enumerate(_PAGES)
    ]
    return Card(f"Tablehand · {page.name}", list(map(Markup, _PAGES[page].splitlines())), [buttons])


async def suggest_pages(ctx: Context, typed: str) -> Sequence[Named]:
    return search(typed, list(_PAGES))


def _game(ctx: Context, typed: str | None) -> Game[Any]:
    with reading("game"):
        return ctx.games.find(typed) if typed else ctx.games[ctx.active.game.id if ctx.active else ctx.settings.game]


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


class Help(commands.Cog):
    @app_commands.command(name="help")
    @suggests(topic=suggest_pages)
    async def show_help(self, interaction: Interaction, topic: str = "Playing") -> None:
        """Learn how to use this bot.

        Args:
            topic: Playing, running a game, fights, dice, or a command
        """
        command = f"`/{topic.strip().lstrip('/').casefold()}"
        naming_it = [page for page, text in _PAGES.items() if f"{command}`" in text or f"{command} " in text]
        with reading("topic"):
            page = (
                naming_it[0]
                if naming_it and not matches(topic, list(_PAGES))
                else pick(topic, list(_PAGES), "help page", f"There are {listed(each.name for each in _PAGES)}.")
            )
        await reply_to(interaction).private(_help_card(page))

    @control(TURN_TO)
    async def turn_to(self, interaction: Interaction, place: int) -> None:
        await reply_to(interaction).update(_help_card(list(_PAGES)[place]))

    @app_commands.command()
    @suggests(topic=suggest_rules, game=suggest.games)
    async def rules(self, interaction: Interaction, topic: str | None = None, game: str | None = None) -> None:
        """Look up a skill or a rule. Each says whether it is the game's or ours.

        Args:
            topic: A skill, an attribute or a rule
            game: Which game; your character's or this table's, unless you say
        """
        ctx = await at_table(interaction)
        chosen = _game(ctx, game)
        if topic and not game and not matches(topic, _entries(ctx, chosen)):
            chosen = next((other for other in ctx.games.values() if matches(topic, _entries(ctx, other))), chosen)
        with reading("topic"):
            entry = pick(topic, _entries(ctx, chosen), "skill or rule", "Plain /rules lists them.") if topic else None
        await ctx.reply.private(_rules_card(ctx, chosen, entry))

    @control(LOOK_UP)
    async def look_up(self, interaction: Interaction, game_id: str) -> None:
        game = (ctx := await at_table(interaction)).games.find(game_id)
        await ctx.reply.update(_rules_card(ctx, game, pick(entered(interaction)[0], _topics(ctx, game), "rule")))
