"""Every Cog, in the order that the reference lists their commands."""

from cogs.characters.cog import Characters
from cogs.characters.growth import Growth
from cogs.characters.offers import Offers
from cogs.characters.sheets import Sheets
from cogs.checks.asks import Asks
from cogs.checks.dice import FreeDice
from cogs.checks.reveals import Reveals
from cogs.checks.rolls import Checks
from cogs.combat.attacks import Attacks
from cogs.combat.fights import Fights
from cogs.combat.health import Health
from cogs.combat.npcs import Npcs
from cogs.creation.cog import Creation
from cogs.help.cog import Help
from cogs.history.log import Log
from cogs.history.luck import Luck
from cogs.history.undo import Undo
from cogs.privacy.cog import Privacy
from cogs.table.setup import Setup
from cogs.table.transfer import Transfer
from cogs.ui.app import App
from cogs.ui.board import Board
from cogs.ui.questions import Questions
from cogs.ui.routing import Router

COGS = (
    Creation, Checks, FreeDice, Sheets, Characters, Attacks, Log, Undo, Luck, Help, Privacy,
    Setup, Asks, Reveals, Npcs, Fights, Health, Growth, Offers, Transfer, Board, Questions, Router,
)  # fmt: skip


async def add_commands(app: App) -> None:
    for cog in COGS:
        await app.add_cog(cog())
