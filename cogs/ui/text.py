"""Discord markup. A plain `str` is always escaped on its way out; only `Markup` is not."""

import re
from collections.abc import Iterable
from datetime import UTC, datetime

from engine.tables import Table, TableSettings

_SPECIAL = re.compile(
    r"[\\*_~`|\[\]]"
    r"|<(?=[@#:/a-z])"  # mentions, emoji, timestamps and links
    r"|:(?=//|[a-z_]\w*:)"  # bare links and emoji names
    r"|^[#>+-]"  # headings, quotes and lists
    r"|(?<=^\d)\.(?= )|(?<=^\d\d)\.(?= )",
    re.MULTILINE,
)
_ANY_MARK = re.compile(r"[\\*_~`|\[\]<:@.\n]|^[#>+-]")  # far quicker to look for, and most text has none
_MASS_MENTION = re.compile(r"@(?=everyone|here)")


class Markup(str):
    """Text that is safe to send as it stands."""

    __slots__ = ()


def escape(text: object) -> Markup:
    """Return text with its Discord markup and mentions made harmless. Markup is returned as it is."""
    if isinstance(text, Markup):
        return text
    plain = str(text)
    if not _ANY_MARK.search(plain):
        return Markup(plain)
    return Markup(_MASS_MENTION.sub("@\u200b", _SPECIAL.sub(r"\\\g<0>", plain)))


def marked(template: str, *values: object) -> Markup:
    """Fill in a template of our own markup, escaping the values."""
    return Markup(template.format(*map(escape, values)))


def bold(text: str) -> Markup:
    return marked("**{}**", text)


def joined(parts: Iterable[object], separator: str = " · ") -> Markup:
    """Escape the parts and join them with the separator, leaving out any that are empty or false."""
    return Markup(separator.join(escape(part) for part in parts if part))


def user_mention(user_id: int) -> Markup:
    return Markup(f"<@{user_id}>")


def channel_mention(channel_id: int) -> Markup:
    return Markup(f"<#{channel_id}>")


def when(moment: datetime, style: str = "R") -> Markup:
    """Return Discord's markup for a time, which each reader sees in their own zone. By default it is relative."""
    return Markup(f"<t:{int(moment.timestamp())}:{style}>")


def bar(fraction: float, width: int = 10) -> Markup:
    """Return a progress bar of block characters, filled to this fraction of its width."""
    filled = round(fraction * width)
    return Markup(f"`{'█' * filled}{'░' * (width - filled)}`")


def whose_table(table: Table) -> str:
    """Return which table this is, with a link to its channel if it is a channel's."""
    return Markup(f"the table of <#{table.main_channel_id}>") if table.home_channel_id else "the server’s own table"


def gms_of(table: Table) -> str:
    """Return a table's GMs, as mentions."""
    gms = table.settings.gms
    if gms is None:
        return "members with Manage Server, until one is named"
    roles = ("everyone" if role == table.guild_id else Markup(f"<@&{role}>") for role in gms.roles)
    return joined([*roles, *map(user_mention, gms.users)], ", ") or "nobody"


def gms_changed(settings: TableSettings) -> list[str]:
    """Return a line that says when the table's GMs last changed, or no lines if they never have."""
    at = settings.gms_changed_at
    return [marked("*The GMs last changed {}.*", when(datetime.fromtimestamp(at, UTC)))] if at else []
