"""/luck: are these dice rigged?"""

from cogs.ui import printing
from cogs.ui.app import Interaction
from cogs.ui.cards import Card, File, phone_lines
from cogs.ui.commands import command
from cogs.ui.seat import sit
from cogs.ui.text import bold, joined
from engine.dice import luck as statistics
from engine.errors import Refusal
from engine.text.wording import count, dice_count

MOST_ROLLS = 2000


@command("luck")
async def luck(interaction: Interaction, table: bool = False) -> None:
    """See whether the dice have fallen as fair dice do.

    Args:
        table: Everyone's rolls that you can read, not only your own
    """
    seat = await sit(interaction)
    async with seat.read() as work:
        rolls = [roll for roll in await work.history.rolls(MOST_ROLLS, only_mine=not table) if roll.throws]
    kinds, outcomes = statistics.faces(rolls), statistics.outcomes(rolls)
    if not kinds:
        raise Refusal("There are no rolls to judge yet. Come back after a few checks.")
    lines: list[str] = []
    if outcomes.checks:
        tally = f"{outcomes.passed} of {outcomes.checks} passed, and their chances add up to {outcomes.expected:.1f}"
        lines += [joined([bold("Checks"), tally]), statistics.verdict(outcomes.likelihood), ""]
    for kind in kinds:
        lines += [joined([bold(f"d{kind.sides}"), dice_count(kind.thrown)]), statistics.verdict(kind.likelihood)]
        seen = (f"{band.label}: {band.seen} ({band.expected:.1f})" for band in kind.bands)
        lines += ["Faces seen (and expected)", *phone_lines(seen), ""]
    footer = f"From the latest {count(len(rolls), 'roll')}. Dice come from the host's secure random source."
    chart = File("luck.png", await printing.luck_chart(kinds))
    await seat.reply.private(Card("The table’s luck" if table else "Your luck", lines, footer=footer, file=chart))
