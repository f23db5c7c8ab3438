"""Who is acting, at which table, and on which character."""

from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from dataclasses import dataclass
from typing import TypeVar

import discord

from cogs.ui.app import Interaction
from cogs.ui.responder import Responder
from cogs.ui.text import bold, joined
from engine.characters.character import EVERYONE, Character
from engine.characters.choosing import find_character, find_many, listing
from engine.dice.rolls import Dice
from engine.errors import Refusal, Unclear, explain, reading
from engine.journal.actions import Action
from engine.rules.game import Games
from engine.tables import TableSettings
from engine.text.parsing import one_line
from storage.actor import Actor, Caller
from storage.queries.tables import Whereabouts
from storage.store import Work

T = TypeVar("T")

_GM_HINT = "/character list and /npc list show them."
NO_CHARACTER = "You have no character at this table. /newchar makes one, and /character use brings one from another."


def reply_to(interaction: Interaction) -> Responder:
    responder: Responder = interaction.extras["responder"]
    return responder


def now() -> int:
    return int(discord.utils.utcnow().timestamp())


def _caller(interaction: Interaction) -> tuple[int, int, str, int, int]:
    user = interaction.user
    return interaction.id, user.id, one_line(user.display_name), interaction.channel_id or 0, now()


async def caller_of(interaction: Interaction) -> Caller:
    """For what works in a direct message too."""
    return (await at_table(interaction)).actor if interaction.guild_id else Caller(*_caller(interaction))


def home_channel_id(interaction: Interaction) -> int:
    """Threads and forum posts belong to their parent's table."""
    channel = interaction.channel
    return channel.parent_id if isinstance(channel, discord.Thread) else interaction.channel_id or 0


def is_gm(interaction: Interaction, settings: TableSettings) -> bool:
    user, gms = interaction.user, settings.gms
    if gms is None:
        return interaction.permissions.manage_guild
    if user.id in gms.users or interaction.guild_id in gms.roles:  # the server's id is its @everyone role's
        return True
    # The ids that came with the interaction. The public `roles` is empty until the server is cached.
    return isinstance(user, discord.Member) and any(map(user._roles.has, gms.roles))


@dataclass(frozen=True, slots=True)
class Context:
    interaction: Interaction
    actor: Actor
    active: Character | None  # as it was on arrival: a write reads it again

    @property
    def reply(self) -> Responder:
        return reply_to(self.interaction)

    @property
    def dice(self) -> Dice:
        return self.interaction.client.dice

    @property
    def is_gm(self) -> bool:
        return self.actor.is_gm

    @property
    def settings(self) -> TableSettings:
        return self.actor.table.settings

    @property
    def games(self) -> Games:
        return self.settings.games

    @property
    def may_enter(self) -> bool:
        """Whether free entry and import are open to the actor."""
        return self.settings.players_may_enter or self.is_gm

    def read(self) -> AbstractAsyncContextManager[Work]:
        return self.interaction.client.store.read(self.actor)

    @asynccontextmanager
    async def write(self) -> AsyncIterator[Work]:
        async with self.interaction.client.store.write(self.actor) as work:
            yield work
        self.reply.saved = True

    async def append(self, action: Action) -> None:
        await self.interaction.client.store.append(self.actor, action)
        self.reply.saved = True

    def require_gm(self, instead: str) -> None:
        if not self.is_gm:
            raise Refusal(f"Only this table's GMs can do that. {instead}")

    def require_may_enter(self) -> None:
        if not self.may_enter:
            raise Refusal("At this table only GMs can type in or import a character. /newchar rolls one.")

    async def choose(self, work: Work, typed: str | None, option: str = "character") -> Character:
        """The named character, out of those that the actor may act on, or else their active one."""
        if typed is None and (active := await work.characters.active()):
            return active
        listed = listing(await work.characters.readable(), self.is_gm)
        with reading(option):
            if typed is not None:
                return find_character(typed, listed)
            if not listed:
                raise Refusal(NO_CHARACTER)
            question = "You have no active character here, which /newchar or /character use would give you."
            question = "Who is this for?" if self.is_gm else f"{question} Who is this for?"
            raise Unclear(question, {each.name: each.value for each in listed[:10]})

    async def look_up(self, typed: str | None) -> Character:
        """As `choose`, for commands that change no sheet. The usual case costs no query."""
        if typed is None and self.active:
            return self.active
        async with self.read() as work:
            return await self.choose(work, typed)

    async def choose_many(self, work: Work, typed: str | None) -> list[Character]:
        """For a GM: those who are named, or else the party."""
        with reading("character"):
            return find_many(typed or EVERYONE, await work.characters.readable())

    async def require_not_under_attack(self, work: Work, character: Character) -> None:
        """Or a player could slip out of an attack by changing or deleting their sheet in private."""
        if not self.is_gm and await work.attacks.wait_on(character.id, as_attacker_too=False):
            raise Refusal(f"{character.name} has an attack to answer first. A GM can call it off with /fight remove.")

    async def choose_rival(self, work: Work, typed: str, option: str, retired_too: bool = False) -> Character:
        with reading(option):
            listed = listing(await work.characters.in_sight(retired_too), self.is_gm)
            return find_character(typed, listed)


async def at_table(interaction: Interaction) -> Context:
    if interaction.guild_id is None:
        raise Refusal("That works at a table, in a server's channel. Here you can use /dice.")
    app, home = interaction.client, home_channel_id(interaction)
    has_bot = app.get_guild(interaction.guild_id) is not None
    table, active = await app.store.place(Whereabouts(interaction.guild_id, home, interaction.user.id, has_bot))
    return Context(interaction, Actor(*_caller(interaction), table, is_gm(interaction, table.settings), home), active)


async def as_gm(interaction: Interaction, instead: str) -> Context:
    """`instead` tells a player what they can do."""
    ctx = await at_table(interaction)
    ctx.require_gm(instead)
    return ctx


def for_each(characters: Sequence[Character], do: Callable[[Character], T]) -> tuple[list[T], list[str]]:
    """A result for each character that it can be done to, and a line for each other. If there are none, it refuses."""
    done, refusals = [], []
    for character in characters:
        try:
            done.append(do(character))
        except Refusal as refusal:
            refusals.append((character, refusal))
    if not done:
        raise refusals[0][1]
    return done, [joined([bold(character.name), f"left out: {explain(refusal)}"]) for character, refusal in refusals]
