"""Telling Discord of the commands, and telling the host when the application can't take them."""

import discord

from cogs.ui.app import App
from storage.errors import Unusable

_PORTAL = "https://discord.com/developers/applications"
_ENTRY_POINT = 4
_CURES = {
    30034: "Discord limits how many an application may create in a day, so start again tomorrow.",
    50035: "Upgrade Tablehand, or if you have changed a command, correct it.",
}
_CHECK_THE_APPLICATION = f"Check at {_PORTAL} that the application is in good standing, and that the token is its own."


def require_gateway_delivery(app: App) -> None:
    if app.application and app.application.interactions_endpoint_url:
        raise Unusable(
            "Discord sends this application's commands to a web address, so I would never hear them. "
            f"Clear Interactions Endpoint URL on its General Information page at {_PORTAL}, and start again."
        )


async def register(app: App) -> None:
    """tree.sync() would leave out the Entry Point command of an application with Activities, which Discord refuses."""
    assert app.application_id is not None
    try:
        existing = await app.http.get_global_commands(app.application_id)
        kept = [each for each in existing if each.get("type", 1) == _ENTRY_POINT]
        ours = [command.to_dict(app.tree) for command in app.tree.get_commands()]
        if not app.shard_ids or 0 in app.shard_ids:  # commands are global, so one process registers them
            existing = await app.http.bulk_upsert_global_commands(app.application_id, [*kept, *ours])  # type: ignore[list-item]
        app.command_ids = {each["name"]: int(each["id"]) for each in existing}
    except discord.HTTPException as error:
        if error.status == 429 or error.status >= 500:
            raise
        cure = _CURES.get(error.code, _CHECK_THE_APPLICATION)
        raise Unusable(f"Discord refused to register my commands: {error.text} (code {error.code})\n{cure}") from None
