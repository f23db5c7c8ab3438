"""/help: a few short pages, and a search of the commands. A player is offered only the pages for players."""

import re
from collections.abc import Sequence

from discord import app_commands
from discord.ext import commands

from cogs.help import lookup
from cogs.ui.addresses import Address
from cogs.ui.app import Interaction
from cogs.ui.arguments import Command
from cogs.ui.autocomplete import suggests
from cogs.ui.cards import Button, Card, Style
from cogs.ui.context import Context, at_table
from cogs.ui.controls import control
from cogs.ui.options import Text
from cogs.ui.text import Markup, joined, marked
from engine.text.names import Named, exact, key, matches, pick

TURN_TO = Address[int]("help")

_PAGES = {
    Named("Playing", "your first character and check", ("player", "start")): """
**1.** /newchar makes your character. Tap **Suggest**, then **Finish**.
**2.** /check rolls a skill. Start typing, and the list shows your chance.
**3.** /sheet does the rest with buttons: checks, actions, saved rolls, your bag, counters and printing.

/dice rolls anything.
/do performs a move, a spell or a rest, if your game has them.
/party shows how everyone is, and what is waiting on you.
/undo takes back a mistake.
In a fight, tap **Join**. On your turn, tap an enemy.

To find a command, give /help a `topic`, such as `delete` or `XP`.""",
    Named("Running a game", "set-up, group checks and secrets", ("gm", "secrets", "setup")): """
/setup names the GMs and picks the game. Until then, whoever has Manage Server is a GM.

/ask asks everyone for a check, in one message.
/roll makes a hidden check, and /reveal shows it later.
/clock makes a progress clock.
/house random-table keeps a table or a deck, and /draw draws from it.
/session start and /session end mark a session, and post its recap.
/award gives points or XP, and /downtime passes time.
/character set corrects a sheet, and /undo takes back any change.
/table export saves the whole campaign.""",
    Named("Fights", "a GM's first fight", ("npc", "combat")): """
**1.** /npc add makes enemies. Try `name:Bandit count:3`.
**2.** /fight start with `All Bandit` posts the order. Players tap **Join**, and you tap **Next**.
**3.** On each turn, tap a target. **Spread** divides a group's attacks between targets.
**4.** If the game has defences, NPCs pick their own, and players tap theirs.
**5.** /fight end finishes it.

/effect add adds a condition, and /fight set gives surprise or cover.
/damage and /heal change health outside an attack.
Players never see an NPC's numbers.""",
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
/dice with `save` keeps a roll by name, and /odds charts one.""",
    Named("More", "bags, gear, looking back and your data"): """
/bag add holds money and loot, and /bag give hands it over.
/track counts arrows, or anything else.
/character equip changes your weapon or armour.
/character spend spends points, and /character print makes a PDF.
/attack attacks out of turn, and /defend picks your defence in advance, if your game has any.
/draw deals a playing card, or draws from a table that your GM has opened.
/odds shows your chances, and /rules the game's rules.
/note adds to the story, and /log reads it back.
/luck compares your rolls with fair dice.
/privacy export and /privacy forget show or erase your data.""",
    Named("Your own game", "starters, game files and house rules", ("starter",)): """
/setup offers nine starters. Type a game that you know there, such as D&D 5e or Fate, to find the one like it.
To make one your own:
**1.** /game export gives you its text file.
**2.** Change its names, numbers and formulas. Its comments say how.
**3.** /game import checks it, and shows its odds. Send it again whenever you like: no value is lost.

For a built-in game, /house skill adds a skill for everyone, and /house weapon a weapon. It takes armour and \
difficulties too.""",
}
_PLAYERS, _GMS = ("Playing", "More", "Dice"), ("Running a game", "Fights", "Your own game")
_COMMAND = re.compile(r"(?<!\S)/([a-z]+)( [a-z-]+)?")


def _offered(ctx: Context) -> list[list[Named]]:
    """Return the help pages that this user is offered, grouped as their rows of buttons."""
    rows = (_PLAYERS, _GMS) if _sees_gm_pages(ctx) else (_PLAYERS,)
    return [[page for name in row for page in _PAGES if page.name == name] for row in rows]


def _sees_gm_pages(ctx: Context) -> bool:
    return ctx.is_gm or ctx.manages_server


def _mention(ctx: Context, name: str) -> Markup:
    """Return a command's full name as a link that can be tapped, or as code if Discord's id for it is unknown."""
    command_id = ctx.app.command_ids.get(name.partition(" ")[0])
    return Markup(f"</{name}:{command_id}>" if command_id else f"`/{name}`")


def _card(ctx: Context, title: str, lines: Sequence[str]) -> Card:
    """Return a help card with these lines, and a button for each help page that the user is offered."""

    def button(page: Named) -> Button:
        style = Style.primary if page.name == title else Style.secondary
        return Button(page.name, TURN_TO(list(_PAGES).index(page)), style)

    return Card(f"Tablehand · {title}", lines, [list(map(button, row)) for row in _offered(ctx)])


def _page_card(ctx: Context, page: Named) -> Card:
    """Return the card of one help page, with the commands that it mentions made into links."""

    def link_command(found: re.Match[str]) -> str:
        first_word, next_word = found[1], found[2] or ""
        if isinstance(ctx.app.tree.get_command(first_word), app_commands.Group):
            return _mention(ctx, first_word + next_word)
        return _mention(ctx, first_word) + next_word

    return _card(ctx, page.name, [Markup(line) for line in _COMMAND.sub(link_command, _PAGES[page]).splitlines()])


def _command_card(ctx: Context, command: Command) -> Card:
    """Return a card that describes one command and each of its options."""
    options = [marked("`{}` {}", Markup(option.display_name), option.description) for option in command.parameters]
    return _card(ctx, f"/{command.qualified_name}", [_summary(ctx, command), *options])


def _summary(ctx: Context, command: Command) -> str:
    """Return one line with a link to a command and its description."""
    return joined([_mention(ctx, command.qualified_name), command.description], " ")


def _topic_card(ctx: Context, topic: str) -> Card:
    """Return the page or the command with this name, or else a list of the commands that it may mean."""
    name = key(topic.lstrip("/"))
    page = None if topic.startswith("/") else exact(topic, _PAGES)
    if page and key(page.name) == name:
        return _page_card(ctx, page)
    for command in lookup.all_commands(ctx.app):
        if key(command.qualified_name) == name:
            return _command_card(ctx, command)
    if page:
        return _page_card(ctx, page)
    if found := lookup.find_commands(ctx.app, topic):
        if not _sees_gm_pages(ctx):
            found.sort(key=lookup.is_for_gms)
        return _card(ctx, "Search results", [_summary(ctx, command) for command in found])
    hint = "Try another word, or /rules for the rules of the game."
    return _page_card(ctx, pick(topic, list(_PAGES), "command or help page", hint, option="topic"))


async def suggest_topics(ctx: Context, typed: str) -> Sequence[Named]:
    """Suggest the help pages and the commands that match the text."""
    pages = [page for row in _offered(ctx) for page in row]
    if not typed.strip():
        return pages
    found = lookup.find_commands(ctx.app, typed)
    usable = [command for command in found if _sees_gm_pages(ctx) or not lookup.is_for_gms(command)]
    return [*matches(typed, pages), *(Named(f"/{command.qualified_name}", command.description) for command in usable)]


class Help(commands.Cog):
    @app_commands.command(name="help")
    @suggests(topic=suggest_topics)
    async def show_help(self, interaction: Interaction, topic: Text = "Playing") -> None:
        """Learn how to use this bot, or search for a command.

        Args:
            topic: A help page, a command, or a word such as delete or XP
        """
        ctx = await at_table(interaction)
        await ctx.reply.private(_topic_card(ctx, topic))

    @control(TURN_TO)
    async def turn_to(self, ctx: Context, page_index: int) -> None:
        """Replace the tapped message with another help page."""
        await ctx.reply.update(_page_card(ctx, list(_PAGES)[page_index]))
