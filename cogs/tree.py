"""Every command, in the order that the reference lists them."""

from cogs import (
    asks,
    attacks,
    campaign,
    character_files,  # noqa: F401  (these four add to /character)
    checks,
    creation,
    dice,
    editing,  # noqa: F401
    fights,
    groups,
    growth,
    health,
    help,
    log,
    luck,
    npcs,
    privacy,
    reveals,
    roster,  # noqa: F401
    setup,
    sheets,
    spending,  # noqa: F401
    undo,
)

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
