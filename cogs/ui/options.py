"""What the declarations of several commands share."""

from typing import TypeVar

from discord import app_commands

from engine import limits

T = TypeVar("T")

Modifier = app_commands.Range[int, -limits.MODIFIER, limits.MODIFIER]


def anywhere(command: T) -> T:
    """For a command that a user can install, and then use on any server and in any chat."""
    installed = app_commands.allowed_installs(guilds=True, users=True)(command)
    return app_commands.allowed_contexts(guilds=True, dms=True, private_channels=True)(installed)
