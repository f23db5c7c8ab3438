"""One router for buttons, menus and forms. A control holds only an address, so it outlives the process."""

import inspect
from collections.abc import Awaitable, Callable
from typing import Any, Concatenate, Generic, Literal, ParamSpec, cast

import discord

from cogs.ui.app import Interaction
from cogs.ui.handling import handle
from engine.errors import Refusal

P = ParamSpec("P")
CONTROLS: dict[str, "Control[...]"] = {}


class Control(Generic[P]):
    def __init__(self, name: str, handler: Callable[Concatenate[Interaction, P], Awaitable[None]]) -> None:
        self._name = name
        self._handler: Callable[..., Awaitable[None]] = handler
        self._types = [parameter.annotation for parameter in inspect.signature(handler).parameters.values()][1:]

    def at(self, *args: P.args, **kwargs: P.kwargs) -> str:
        """The address at which a tap calls the handler with these arguments, each an int or a short key."""
        return ":".join(map(str, (self._name, *args)))

    async def run(self, interaction: Interaction, arguments: list[str]) -> None:
        await self._handler(interaction, *(kind(text) for kind, text in zip(self._types, arguments, strict=True)))


def control(name: str) -> Callable[[Callable[Concatenate[Interaction, P], Awaitable[None]]], Control[P]]:
    """The name is in messages that were sent long ago, so it must not change."""

    def register(handler: Callable[Concatenate[Interaction, P], Awaitable[None]]) -> Control[P]:
        CONTROLS[name] = made = Control(name, handler)
        return made

    return register


async def route(interaction: Interaction) -> None:
    if interaction.type not in (discord.InteractionType.component, discord.InteractionType.modal_submit):
        return

    async def run() -> None:
        name, *arguments = _data(interaction)["custom_id"].split(":")
        if name not in CONTROLS:
            raise Refusal("That control no longer works. Send the command again.")
        await CONTROLS[name].run(interaction, arguments)

    await handle(interaction, run)


def entered(interaction: Interaction) -> list[str]:
    """What was picked from a menu, or typed into each blank of a form."""
    data = _data(interaction)
    if interaction.type is discord.InteractionType.modal_submit:
        return [label["component"].get("value") or "" for label in data["components"]]
    return list(data.get("values", ()))


def picked_from(interaction: Interaction, kind: Literal["users", "roles"]) -> dict[int, dict[str, Any]]:
    return {int(picked): details for picked, details in _data(interaction).get("resolved", {}).get(kind, {}).items()}


def _data(interaction: Interaction) -> dict[str, Any]:
    return cast("dict[str, Any]", interaction.data)
