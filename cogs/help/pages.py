"""/help. A player is offered only a player's pages, and each command in them can be tapped."""

import re
from collections.abc import Sequence

from discord import app_commands
from discord.ext import commands

from cogs.ui.addresses import Address
from cogs.ui.app import Interaction
from cogs.ui.autocomplete import suggests
from cogs.ui.cards import Button, Card, Style
from cogs.ui.context import Context, at_table
from cogs.ui.controls import control
from cogs.ui.options import Text
from cogs.ui.text import Markup
from engine.errors import reading
from engine.text.names import Named, matches, pick, search
from engine.text.wording import listed

TURN_TO = Address[int]("help")

_PAGES = {
    Named("Playing", "your first character and check", ("player", "start")): """
**1.** /newchar makes your character. Tap **Suggest**, then **Finish**.
**2.** /check rolls a skill. Start typing, and the list shows your chance.
**3.** /sheet shows what you have, and rolls any skill with no typing.

/dice rolls anything.
/party shows how everyone is, and what is waiting on you.
/undo takes back a slip.
In a fight, tap **Join**. On your turn, tap a foe.""",
    Named("Running a game", "set-up, group checks and secrets", ("gm", "secrets", "setup")): """
/setup names the GMs and picks the game. Until then, whoever has Manage Server is a GM.

/ask has everyone roll, on one card.
/roll makes a hidden check, and /reveal shows it later.
/clock counts down to trouble.
/session start and /session end mark an evening, and tell its story.
/award gives points or XP, and /downtime passes time.
/character set corrects a sheet, and /undo takes back any change.
/table export saves the whole campaign.""",
    Named("Fights", "a GM's first fight", ("npc", "combat")): """
**1.** /npc add makes foes. Try `name:Bandit count:3`.
**2.** /fight start with `All Bandit` posts the order. Players tap **Join**, and you tap **Next**.
**3.** On each turn, tap a foe. **Spread** shares out a band's attacks.
**4.** If the game has defences, NPCs pick their own, and players tap theirs.
**5.** /fight end finishes it.

/effect add gives poison or a blessing, and /fight set surprise or cover.
/damage and /heal cover falls and cures.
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
/character equip takes up gear.
/character spend spends points, and /character print makes a PDF.
/attack strikes out of turn, and /defend picks your defence in advance, if your game has any.
/odds shows your chances, and /rules the game's rules.
/note adds to the story, and /log reads it back.
/luck says whether the dice really hate you.
/privacy export and /privacy forget show or erase your data.""",
    Named("Your own game", "starters, game files and house rules", ("starter",)): """
/setup offers six starters, one for each common way of rolling. To make one your own:
**1.** /game export gives you its text file.
**2.** Change its names, numbers and formulas. Its comments say how.
**3.** /game import checks it, and shows its odds. Send it again whenever you like: no value is lost.

For a built-in game, /house skill adds a skill for everyone, and /house weapon a weapon. It takes armour and \
difficulties too.""",
}
_PLAYERS, _GMS = ("Playing", "More", "Dice"), ("Running a game", "Fights", "Your own game")
_COMMAND = re.compile(r"(?<!\S)/([a-z]+)( [a-z]+)?")


def _offered(ctx: Context) -> list[list[Named]]:
    """In rows."""
    rows = (_PLAYERS, _GMS) if ctx.is_gm or ctx.interaction.permissions.manage_guild else (_PLAYERS,)
    return [[page for name in row for page in _PAGES if page.name == name] for row in rows]


def _card(ctx: Context, page: Named) -> Card:
    app = ctx.app

    def tappable(found: re.Match[str]) -> str:
        is_group = isinstance(app.tree.get_command(found[1]), app_commands.Group)
        name, rest = (found[0], "") if is_group else (f"/{found[1]}", found[2] or "")
        return f"<{name}:{app.command_ids[found[1]]}>{rest}" if found[1] in app.command_ids else f"`{name}`{rest}"

    def button(to: Named) -> Button:
        return Button(to.name, TURN_TO(list(_PAGES).index(to)), Style.primary if to == page else Style.secondary)

    lines = map(Markup, _COMMAND.sub(tappable, _PAGES[page]).splitlines())
    return Card(f"Tablehand · {page.name}", list(lines), [list(map(button, row)) for row in _offered(ctx)])


async def suggest_pages(ctx: Context, typed: str) -> Sequence[Named]:
    return search(typed, [page for row in _offered(ctx) for page in row])


class Help(commands.Cog):
    @app_commands.command(name="help")
    @suggests(topic=suggest_pages)
    async def show_help(self, interaction: Interaction, topic: Text = "Playing") -> None:
        """Learn how to use this bot.

        Args:
            topic: A page, or a command
        """
        ctx, command = await at_table(interaction), topic.lstrip("/").casefold().partition(" ")[0]
        pages = [*(page for row in _offered(ctx) for page in row), *_PAGES]
        naming_it = [page for page in pages if any(found[1] == command for found in _COMMAND.finditer(_PAGES[page]))]
        with reading("topic"):
            hint = f"There are {listed(each.name for row in _offered(ctx) for each in row)}."
            is_a_command = naming_it and not matches(topic, pages)
            page = naming_it[0] if is_a_command else pick(topic, list(_PAGES), "help page", hint)
        await ctx.reply.private(_card(ctx, page))

    @control(TURN_TO)
    async def turn_to(self, ctx: Context, place: int) -> None:
        await ctx.reply.update(_card(ctx, list(_PAGES)[place]))
