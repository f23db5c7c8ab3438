"""Registering the commands with Discord, and checking that the application's settings allow them."""

import logging
from typing import Any

import discord

from cogs.ui.app import App
from storage.errors import Unusable

log = logging.getLogger(__name__)

_PORTAL = "https://discord.com/developers/applications"
_ENTRY_POINT = 4
_GUILD_INSTALL = 0
_PRIVATE_CHANNEL = 2  # a chat that only a user's install can reach
_ADVICE_BY_ERROR_CODE = {
    30034: "Discord limits how many an application may create in a day, so start again tomorrow.",
    50035: "Upgrade Tablehand, or if you have changed a command, correct it.",
}
_DEFAULT_ADVICE = f"Check at {_PORTAL} that the application is in good standing, and that the token is its own."


def require_gateway_delivery(app: App) -> None:
    """Raise if Discord sends this application's interactions to a web address instead of the gateway."""
    if app.application and app.application.interactions_endpoint_url:
        raise Unusable(
            "Discord sends this application's commands to a web address, so I would never hear them. "
            f"Clear Interactions Endpoint URL on its General Information page at {_PORTAL}, and start again."
        )


async def register(app: App) -> None:
    """Register the commands with Discord, and note their ids.

    tree.sync() would leave out the Entry Point command of an application with Activities, which Discord refuses.
    """
    assert app.application_id is not None
    payloads = _command_payloads(app)
    try:
        registered = await app.http.get_global_commands(app.application_id)
        if not app.shard_ids or 0 in app.shard_ids:  # commands are global, so one process registers them
            entry_points = [command for command in registered if command.get("type", 1) == _ENTRY_POINT]
            registered = await app.http.bulk_upsert_global_commands(app.application_id, [*entry_points, *payloads])  # type: ignore[list-item]
    except discord.HTTPException as error:
        if error.status == 429 or error.status >= 500:
            raise
        advice = _ADVICE_BY_ERROR_CODE.get(error.code, _DEFAULT_ADVICE)
        raise Unusable(f"Discord refused to register my commands: {error.text} (code {error.code})\n{advice}") from None
    app.command_ids = {command["name"]: int(command["id"]) for command in registered}


def _command_payloads(app: App) -> list[dict[str, Any]]:
    """Return the commands as Discord takes them, for only those ways of installing that the application allows."""
    assert app.application is not None
    payloads = [command.to_dict(app.tree) for command in app.tree.get_commands()]
    allows_servers = app.application.guild_integration_config is not None
    allows_users = app.application.user_integration_config is not None
    if allows_users and not allows_servers:
        raise Unusable(
            "No server can add this application. "
            f"Tick Guild Install on its Installation page at {_PORTAL}, and start again."
        )
    if allows_servers and not allows_users:
        log.info("User Install is off for this application, so /dice and /odds work only where the bot is")
        for payload in payloads:
            payload["integration_types"] = [_GUILD_INSTALL]
            payload["contexts"] = [context for context in payload["contexts"] if context != _PRIVATE_CHANNEL]
    return payloads
