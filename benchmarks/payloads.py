"""The shapes that Discord sends."""

from typing import Any

Json = dict[str, Any]

APPLICATION_ID = 42
_MANAGE_SERVER = 1 << 5
_OPTION_TYPES = {str: 3, int: 4, bool: 5}
_JOINED = "2026-01-01T00:00:00+00:00"


def user(user_id: int) -> Json:
    return {"id": str(user_id), "username": f"user{user_id}", "discriminator": "0", "avatar": None}


def application() -> Json:
    flags = {"bot_public": True, "bot_require_code_grant": False, "verify_key": "", "flags": 0}
    return {"id": str(APPLICATION_ID), "name": "Tablehand", "description": "", "icon": None, "owner": user(1), **flags}


def channel(guild_id: int) -> Json:
    """Each server has one channel, which shares its id."""
    return {"id": str(guild_id), "type": 0, "name": "table", "position": 0, "permission_overwrites": []}


def guild(guild_id: int) -> Json:
    return {"id": str(guild_id), "name": "Server", "unavailable": False, "channels": [channel(guild_id)], "roles": []}


def message(message_id: int, channel_id: int, sent: Json) -> Json:
    return {
        "id": str(message_id),
        "channel_id": str(channel_id),
        "author": user(APPLICATION_ID),
        "content": sent.get("content") or "",
        "embeds": sent.get("embeds") or [],
        "flags": sent.get("flags", 0),
        "timestamp": _JOINED,
        "type": 0,
        "edited_timestamp": None,
        **{name: [] for name in ("attachments", "mentions", "mention_roles")},
        **dict.fromkeys(("tts", "mention_everyone", "pinned"), False),
    }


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
