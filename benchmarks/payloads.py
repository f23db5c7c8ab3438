"""Builds the JSON objects that Discord sends to a bot."""

from typing import Any

Json = dict[str, Any]

APPLICATION_ID = 42
EDITABLE: Json = {"content": "", "embeds": [], "components": []}
_MANAGE_SERVER = 1 << 5
_VIEW_AND_SEND = 1 << 10 | 1 << 11 | 1 << 38
_EMBED_AND_ATTACH = 1 << 14 | 1 << 15
_OPTION_TYPES = {str: 3, int: 4, bool: 5}
_DISCORD_EPOCH = 1_420_070_400_000
_JOINED = "2026-01-01T00:00:00+00:00"


def snowflake(seconds: float) -> int:
    """Return the lowest id that Discord could make at this Unix time."""
    return int(seconds * 1000 - _DISCORD_EPOCH) << 22


def user(user_id: int) -> Json:
    return {"id": str(user_id), "username": f"user{user_id}", "discriminator": "0", "avatar": None}


def application(application_id: int, endpoint_url: str | None) -> Json:
    flags = {"bot_public": True, "bot_require_code_grant": False, "verify_key": "", "flags": 0}
    about = {"name": "Tablehand", "description": "", "icon": None, "owner": user(1)}
    return {"id": str(application_id), "interactions_endpoint_url": endpoint_url, **about, **flags}


def app_permissions(can_view: bool) -> str:
    return str(_EMBED_AND_ATTACH | (_VIEW_AND_SEND if can_view else 0))


def channel(guild_id: int) -> Json:
    """Return a server's one channel, which shares its id."""
    return {"id": str(guild_id), "type": 0, "name": "table", "position": 0, "permission_overwrites": []}


def guild(guild_id: int) -> Json:
    return {"id": str(guild_id), "name": "Server", "unavailable": False, "channels": [channel(guild_id)], "roles": []}


def message(message_id: int, channel_id: int, sent: Json) -> Json:
    return {
        "id": str(message_id),
        "channel_id": str(channel_id),
        "author": user(APPLICATION_ID),
        **{name: sent.get(name) or empty for name, empty in EDITABLE.items()},
        "mentions": [user(user_id) for user_id in sent.get("allowed_mentions", {}).get("users", ())],
        "flags": sent.get("flags", 0),
        "timestamp": _JOINED,
        "type": 0,
        "edited_timestamp": None,
        **{name: [] for name in ("attachments", "mention_roles")},
        **dict.fromkeys(("tts", "mention_everyone", "pinned"), False),
    }


def controls(holder: Json) -> list[Json]:
    """Return the buttons and menus in a message or a component, however deeply they are nested."""
    parts = [*holder.get("components", ()), *filter(None, [holder.get("accessory")])]
    return [control for part in parts for control in ([part] if "custom_id" in part else controls(part))]


def command(name: str, options: Json, focused: str | None = None) -> Json:
    root, *subcommand = name.split()
    given = [
        {"name": option, "type": _OPTION_TYPES[type(value)], "value": value, "focused": option == focused}
        for option, value in options.items()
    ]
    nested = [{"name": subcommand[0], "type": 1, "options": given}] if subcommand else given
    return {"id": "1", "name": root, "type": 1, "options": nested}


def interaction(interaction_id: int, kind: int, data: Json, guild_id: int, user_id: int, is_admin: bool) -> Json:
    permissions = str(_MANAGE_SERVER if is_admin else 0)
    return {
        "id": str(interaction_id),
        "application_id": str(APPLICATION_ID),
        "type": kind,
        "token": f"token{interaction_id}",
        "version": 1,
        "data": data,
        "guild_id": str(guild_id),
        "channel": channel(guild_id),
        "member": {"user": user(user_id), "roles": [], "joined_at": _JOINED, "flags": 0, "permissions": permissions},
        "attachment_size_limit": 10 * 2**20,
    }
