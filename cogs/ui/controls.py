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
    """Mark the Cog method that handles taps at this address, at a table or anywhere else."""
    return serves(("control", address.name))


def control(
    address: Address[P], not_for_players: str = ""
) -> Callable[[Callable[Concatenate[Any, Context, P], Awaitable[None]]], Any]:
    """Mark the Cog method that handles taps at this address, and pass it the table's `Context`.

    Giving `not_for_players` limits it to GMs, and tells a player what they can do instead.
    """

    def mark(method: Callable[Concatenate[Any, Context, P], Awaitable[None]]) -> Any:
        @wraps(method)
        async def tapped(cog: Any, interaction: Interaction, /, *args: P.args, **kwargs: P.kwargs) -> None:
            ctx = await (as_gm(interaction, not_for_players) if not_for_players else at_table(interaction))
            await method(cog, ctx, *args, **kwargs)

        return control_anywhere(address)(tapped)

    return mark


def entered(interaction: Interaction) -> list[str]:
    """Return a menu's picks, or the value of each field of a form. A field's picks are joined by commas."""
    data = _raw_payload(interaction)
    if interaction.type is discord.InteractionType.modal_submit:
        fields = [label["component"] for label in data["components"]]
        return [field.get("value") or ",".join(field.get("values", ())) for field in fields]
    return list(data.get("values", ()))


def picked_from(interaction: Interaction, kind: Literal["users", "roles"]) -> dict[int, dict[str, Any]]:
    """Return Discord's details of the users or roles that were picked from a menu, by id."""
    resolved = _raw_payload(interaction).get("resolved", {}).get(kind, {})
    return {int(picked_id): details for picked_id, details in resolved.items()}


def uploaded(interaction: Interaction) -> discord.Attachment | None:
    """Return the file that was uploaded with a form, if there is one."""
    files = _raw_payload(interaction).get("resolved", {}).get("attachments", {}).values()
    return next((discord.Attachment(data=file, state=interaction._state) for file in files), None)


def _raw_payload(interaction: Interaction) -> dict[str, Any]:
    return cast("dict[str, Any]", interaction.data)
