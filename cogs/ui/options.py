"""The ranges of options that several commands have."""

from discord import app_commands

from engine import limits

Modifier = app_commands.Range[int, -limits.MODIFIER, limits.MODIFIER]
