"""/luck: are these dice rigged?"""

from discord import app_commands
from discord.ext import commands

from cogs.ui import printing
from cogs.ui.app import Interaction
from cogs.ui.cards import Card, File, phone_lines
from cogs.ui.context import at_table
from cogs.ui.queues import Requester
from cogs.ui.text import bold, joined
from engine.dice import luck as statistics
from engine.errors import Refusal
from engine.text.wording import count, dice_count

MOST_ROLLS = 2000


class Luck(commands.Cog):
    @app_commands.command()
    async def luck(self, interaction: Interaction, table: bool = False) -> None:
        """See whether the dice have fallen as fair dice do.

        Args:
            table: Everyone's rolls that you can read, not only your own
        """
        ctx = await at_table(interaction)
        async with ctx.read() as work:
            rolls = [roll for roll in await work.history.rolls(MOST_ROLLS, only_mine=not table) if roll.throws]
            if not rolls and ctx.is_gm:  # who may well have rolled nothing of their own
                table, rolls = True, [roll for roll in await work.history.rolls(MOST_ROLLS, False) if roll.throws]
        kinds, outcomes = statistics.faces(rolls), statistics.outcomes(rolls)
        if not kinds:
            raise Refusal("There are no rolls to judge yet. Come back after a few checks.")
        lines: list[str] = []
        if outcomes.checks:
            tally = (
                f"{outcomes.passed} of {outcomes.checks} passed, and their chances add up to {outcomes.expected:.1f}"
            )
            lines += [joined([bold("Checks"), tally]), statistics.verdict(outcomes.likelihood), ""]
        for kind in kinds:
            lines += [joined([bold(f"d{kind.sides}"), dice_count(kind.thrown)]), statistics.verdict(kind.likelihood)]
            seen = (f"{bar.label}: {bar.seen} ({bar.expected:.1f})" for bar in kind.bars)
            lines += ["Faces seen (and expected)", *phone_lines(seen), ""]
        sample = f"From the latest {count(len(rolls), 'roll')}, before any follow-up."
        footer = f"{sample} Dice come from the host's secure random source."
        chart = File("luck.png", await printing.luck_chart(Requester.of(ctx.interaction), kinds))
        await ctx.reply.private(Card("The table’s luck" if table else "Your luck", lines, footer=footer, file=chart))
