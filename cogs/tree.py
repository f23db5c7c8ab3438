"""Every command, in the order that the reference lists them."""

from cogs.characters import (
    editing,  # noqa: F401
    groups,
    growth,
    roster,  # noqa: F401
    sheets,
    spending,  # noqa: F401
)
from cogs.characters import files as character_files  # noqa: F401
from cogs.checks import asks, dice, reveals
from cogs.checks import rolls as checks
from cogs.combat import attacks, fights, health, npcs
from cogs.creation import cog as creation
from cogs.help import cog as help
from cogs.history import log, luck, undo
from cogs.privacy import cog as privacy
from cogs.table import setup
from cogs.table import transfer as campaign

COMMANDS = (
    creation.newchar,
    checks.check,
    dice.dice,
    sheets.sheet,
    sheets.odds,
    groups.character,
    attacks.attack,
    log.log,
    undo.undo,
    luck.luck,
    help.show_help,
    help.rules,
    privacy.privacy,
    setup.setup,
    checks.roll,
    asks.ask,
    reveals.reveal,
    npcs.npc,
    fights.fight,
    health.damage,
    health.heal,
    growth.award,
    growth.downtime,
    campaign.table,
)
