"""Command groups whose subcommands live in more than one cog."""

from cogs.ui.commands import group

character = group("character", "Manage characters")
