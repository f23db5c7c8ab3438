"""Buttons, menus and forms. A control holds only an address, so it outlives the process."""

from collections.abc import Awaitable, Callable
from typing import Any, Concatenate, Literal, ParamSpec, cast

import discord

from cogs.ui.addresses import Address
from cogs.ui.app import Interaction, serves

P = ParamSpec("P")


def control(address: Address[P]) -> Callable[[Callable[Concatenate[Any, Interaction, P], Awaitable[None]]], Any]:
    """Marks the method of a Cog that takes taps at this address."""
    return serves(("control", address.name))


def entered(interaction: Interaction) -> list[str]:
    """What was picked from a menu, or typed into each blank of a form. Several picks in one are joined by commas."""
    data = _data(interaction)
    if interaction.type is discord.InteractionType.modal_submit:
        return [
            each.get("value") or ",".join(each.get("values", ()))
            for each in (label["component"] for label in data["components"])
        ]
    return list(data.get("values", ()))


def picked_from(interaction: Interaction, kind: Literal["users", "roles"]) -> dict[int, dict[str, Any]]:
    return {int(picked): details for picked, details in _data(interaction).get("resolved", {}).get(kind, {}).items()}


def uploaded(interaction: Interaction) -> discord.Attachment | None:
    """The file that came with a form."""
    files = _data(interaction).get("resolved", {}).get("attachments", {}).values()
    return next((discord.Attachment(data=each, state=interaction._state) for each in files), None)


def _data(interaction: Interaction) -> dict[str, Any]:
    return cast("dict[str, Any]", interaction.data)
