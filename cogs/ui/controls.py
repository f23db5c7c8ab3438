"""Buttons, menus and forms. A control holds only an address, so it outlives the process."""

from collections.abc import Awaitable, Callable
from functools import wraps
from typing import Any, Concatenate, Literal, ParamSpec, cast

import discord

from cogs.ui.addresses import Address
from cogs.ui.app import Interaction, serves
from cogs.ui.context import Context, as_gm, at_table

P = ParamSpec("P")


def control_anywhere(
    address: Address[P],
) -> Callable[[Callable[Concatenate[Any, Interaction, P], Awaitable[None]]], Any]:
    """Marks the method of a Cog that takes taps at this address, at a table or not."""
    return serves(("control", address.name))


def control(
    address: Address[P], not_for_players: str = ""
) -> Callable[[Callable[Concatenate[Any, Context, P], Awaitable[None]]], Any]:
    """The same, at a table. If it is for GMs, `not_for_players` tells a player what they can do instead."""

    def mark(method: Callable[Concatenate[Any, Context, P], Awaitable[None]]) -> Any:
        @wraps(method)
        async def tapped(cog: Any, interaction: Interaction, /, *args: P.args, **kwargs: P.kwargs) -> None:
            ctx = await (as_gm(interaction, not_for_players) if not_for_players else at_table(interaction))
            await method(cog, ctx, *args, **kwargs)

        return control_anywhere(address)(tapped)

    return mark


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
