"""The context of one interaction: who is acting, at which table, and how to read, write and reply."""

import asyncio
import random
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable
from contextlib import AbstractAsyncContextManager, asynccontextmanager, suppress
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

import discord

from cogs.ui.app import App, Interaction
from cogs.ui.responder import Responder
from cogs.ui.transport import DISCORD_FAILURES
from engine.actors import Actor, Caller
from engine.characters.character import Character
from engine.checks import gm_rolls, rolling
from engine.checks.groups import GroupCheck
from engine.dice.replay import starting_with
from engine.dice.rolls import Dice
from engine.errors import Refusal, StaleRoll, reading
from engine.games import Games
from engine.journal.actions import Action, Rolled
from engine.rules.game import Game
from engine.rules.plans import Plan
from engine.tables import TableSettings
from engine.text.names import Named
from engine.text.parsing import one_line
from engine.text.wording import percent
from storage.errors import StaleState, Unavailable
from storage.ids import new_id
from storage.post_commit import PostCommitTasks
from storage.slow_work import SLOW_WORK
from storage.store import Store, TableLookup
from storage.work import Work

T = TypeVar("T")

_MOST_ATTEMPTS, _BACKOFF_SECONDS = 30, 0.01


def reply_to(interaction: Interaction) -> Responder:
    """Return the responder that sends this interaction's answers."""
    responder: Responder = interaction.extras["responder"]
    return responder


def context_of(interaction: Interaction) -> "Context | None":
    """Return the context that `at_table` last made for this interaction, if it has made one."""
    return interaction.extras.get("context")


@asynccontextmanager
async def saving(interaction: Interaction) -> AsyncIterator[Store]:
    """Yield the store for a commit, and note afterwards that something was saved, for any later error message."""
    yield interaction.client.store
    reply_to(interaction).saved = True


def now() -> int:
    """Return the time in Unix seconds."""
    return int(discord.utils.utcnow().timestamp())


def _caller(interaction: Interaction) -> tuple[int, int, str, int, int]:
    """Return a Caller's fields: the interaction's id, the user's id and name, the channel's id and the time."""
    user = interaction.user
    return interaction.id, user.id, one_line(user.display_name), interaction.channel_id or 0, now()


def has_table(interaction: Interaction) -> bool:
    """Return whether this is on a server that has added the bot, and not one where only some user has installed it."""
    # is_user_integration() is false when one user taps a button on the message of another who installed it.
    only_user_installed = bool(interaction._integration_owners) and not interaction.is_guild_integration()
    return interaction.guild_id is not None and not only_user_installed


async def table_if_any(interaction: Interaction) -> "Context | None":
    """Return the interaction's context, or None where there is no table, as in a direct message."""
    return context_of(interaction) or await at_table(interaction) if has_table(interaction) else None


async def caller_of(interaction: Interaction) -> Caller:
    """Return who is acting, for a command that also works away from a table."""
    return ctx.actor if (ctx := await table_if_any(interaction)) else Caller(*_caller(interaction))


def home_channel_id(interaction: Interaction) -> int:
    """Return the channel that decides the table: for a thread or a forum post, its parent."""
    channel = interaction.channel
    return channel.parent_id if isinstance(channel, discord.Thread) else interaction.channel_id or 0


def channel_exists(interaction: Interaction, channel_id: int) -> bool:
    """Return whether this server still has a channel. Where only the commands are installed, any is taken to."""
    guild = interaction.client.get_guild(interaction.guild_id or 0)
    return guild is None or guild.unavailable or guild.get_channel(channel_id) is not None


async def is_deleted(interaction: Interaction, channel_id: int) -> bool:
    """Return whether a channel or a thread is not on this server. An archived one is uncached, so Discord is asked."""
    guild = interaction.guild
    if channel_exists(interaction, channel_id) or (guild and guild.get_thread(channel_id)):
        return False
    try:
        channel = await interaction.client.fetch_channel(channel_id)
    except DISCORD_FAILURES as error:
        return isinstance(error, discord.NotFound)
    return isinstance(channel, discord.abc.PrivateChannel) or channel.guild.id != interaction.guild_id


def _in_private_thread(interaction: Interaction) -> bool:
    return isinstance(interaction.channel, discord.Thread) and interaction.channel.is_private()


def is_gm(interaction: Interaction, settings: TableSettings) -> bool:
    """Return whether the user is one of the table's GMs."""
    user, gms = interaction.user, settings.gms
    if gms is None:
        return interaction.permissions.manage_guild
    if user.id in gms.users or interaction.guild_id in gms.roles:  # the server's id is its @everyone role's
        return True
    # The ids that came with the interaction. The public `roles` is empty until the server is cached.
    return isinstance(user, discord.Member) and any(map(user._roles.has, gms.roles))


@dataclass(frozen=True, slots=True)
class Context:
    """One interaction at a table."""

    interaction: Interaction
    actor: Actor
    active: Character | None  # as it was on arrival: a write reads it again
    post_commit: PostCommitTasks
    settled: dict[str, str] = field(default_factory=dict)  # options as they were understood, for a question to carry

    @property
    def app(self) -> App:
        return self.interaction.client

    @property
    def reply(self) -> Responder:
        """The responder that sends this interaction's answers."""
        return reply_to(self.interaction)

    @property
    def dice(self) -> Dice:
        """The dice for this interaction. After a `StaleRoll`, they first repeat the faces that were already rolled."""
        dice: Dice = self.interaction.extras.get("dice", self.app.dice)
        return dice

    @property
    def is_gm(self) -> bool:
        return self.actor.is_gm

    @property
    def settings(self) -> TableSettings:
        """The table's settings."""
        return self.actor.table.settings

    @property
    def games(self) -> Games:
        """The games that this table can play."""
        return self.settings.games

    @property
    def may_enter(self) -> bool:
        """Whether the actor may type in or import a character, rather than only roll one."""
        return self.settings.players_may_enter or self.is_gm

    @property
    def manages_server(self) -> bool:
        """Whether the user has Discord's Manage Server permission."""
        return self.interaction.permissions.manage_guild

    def may_ping(self, user_ids: Iterable[int | None]) -> list[int]:
        """Return these users, or nobody in a private thread, where a ping would add them to it."""
        return [] if self.actor.in_private_thread else list(filter(None, user_ids))

    def read(self) -> AbstractAsyncContextManager[Work]:
        """Open a unit of work that only reads."""
        return self.app.store.read(self.actor)

    @asynccontextmanager
    async def write(self) -> AsyncIterator[Work]:
        """Open a unit of work that commits when the block ends. Its post-commit tasks run after the reply."""
        async with (
            saving(self.interaction) as store,
            store.write(self.actor, self.dice, self._next_action_id()) as work,
        ):
            work.typed_ids = self.reply.unannounced  # the same set, which grows as names are looked up
            yield work
        self.post_commit.add(work.post_commit)
        self.reply.unannounced -= work.post_commit.introduced
        if work.post_commit.has_new_settings:
            await at_table(self.interaction)

    def _next_action_id(self) -> int:
        """Return an id for the next action. The first has the interaction's, so that it can't count twice."""
        return new_id() if self.reply.saved else self.actor.interaction_id

    async def run_in_worker(self, job: Callable[..., T], *arguments: object) -> T:
        """Run a slow function off the event loop, taking turns with other tables."""
        async with SLOW_WORK.turn(self.actor.table.id):
            return await SLOW_WORK.run(job, *arguments)

    async def compute_odds(self, *sides: tuple[Character, Plan]) -> None:
        """Compute and cache the chance of this check, or of this opposed pair, if that is slow work."""
        if (slow_odds := sides[0][0].game.slow_odds) and (
            job := slow_odds.odds_job([(character.sheet, character.planning(plan)) for character, plan in sides])
        ):
            await self.run_in_worker(job)

    async def compute_group_odds(self, check: GroupCheck, members: Iterable[Character]) -> None:
        """Compute and cache each member's chance in a group check."""
        for member in (member for member in members if member.game.slow_odds and not check.is_dice):
            with suppress(Refusal):  # they will be left out
                await self.compute_odds((member, check.for_member(member)))

    async def roll(self, character: Character, plan: Plan) -> Rolled:
        """Roll a check, with its chance."""
        rolled = rolling.roll(character, plan, self.dice)
        if rolled.roll.chance is None:  # nobody has made this check with these numbers lately
            await self.compute_odds((character, plan))
            return replace(
                rolled,
                roll=rolled.roll.but(chance=character.game.checks.chance(character.sheet, character.planning(plan))),
            )
        return rolled

    async def chance(self, character: Character, plan: Plan) -> str:
        """Return a check's chance as a percent, or "" if that is too much work or it can't be rolled."""
        with suppress(Refusal):
            await self.compute_odds((character, plan))
            if (chance := character.game.checks.chance(character.sheet, character.planning(plan))) is not None:
                return percent(chance)
        return ""

    async def record(self, action: Action) -> Action:
        """Commit an action that depends on nothing stored, and return it with its id."""
        if action.is_plain:
            recorded = await self.app.store.append(self.actor, action, self._next_action_id())
            self.reply.saved = True
            return recorded
        async with self.write() as work:
            return await work.record(action)

    async def gm_rolls(self) -> list[Named]:
        """Return the rolls that the actor has saved as a GM, apart from any character."""
        if not self.is_gm:
            return []
        async with self.read() as work:
            return gm_rolls.listed(work.state, self.actor.user_id)

    async def permitted(self, character_id: int) -> Character:
        """Return a character that the actor may act on, or refuse."""
        async with self.read() as work:
            return await work.characters.permitted(character_id)

    async def permitted_to_check(self, character_id: int) -> Character:
        """Return a character that the actor may act on, with the party's custom skills added for a check, or refuse."""
        async with self.read() as work:
            return await work.characters.permitted_to_check(character_id)

    def game(self, typed: str | None, starters_too: bool = False) -> Game[Any]:
        """Return the game that was typed, or else the table's own."""
        with reading("game"):
            return self.games.find(typed, starters_too) if typed else self.settings.default_game

    def require_gm(self, instead: str) -> None:
        """Refuse anyone but a GM. `instead` tells a player what they can do."""
        if not self.is_gm:
            raise Refusal(f"Only this table's GMs can do that. {instead}")

    def require_may_enter(self) -> None:
        """Refuse a player if only GMs may type in or import a character."""
        if not self.may_enter:
            raise Refusal("At this table only GMs can type in or import a character. /newchar rolls one.")


async def at_table(interaction: Interaction) -> Context:
    """Return the interaction's context, with its table's current state. Refuses where there is no table."""
    if interaction.guild_id is None or not has_table(interaction):
        raise Refusal(
            "That works at a table, on a server that has added me. Here you can use /dice, and /odds on dice."
        )
    app, home = interaction.client, home_channel_id(interaction)
    has_bot = app.get_guild(interaction.guild_id) is not None
    state = await app.store.find_table(TableLookup(interaction.guild_id, home, has_bot))
    table, active = state.table, state.active_character(interaction.user.id)
    actor = Actor(
        *_caller(interaction), table, is_gm(interaction, table.settings), home, _in_private_thread(interaction)
    )
    post_commit = earlier.post_commit if (earlier := context_of(interaction)) else PostCommitTasks()
    ctx = interaction.extras["context"] = Context(interaction, actor, active, post_commit)
    return ctx


async def retrying_if_stale(interaction: Interaction, run: Callable[[], Awaitable[None]]) -> None:
    """Run a command or a control, and run it again if another command or process changed what it read."""
    for attempt in range(_MOST_ATTEMPTS):
        try:
            return await run()
        except (StaleState, StaleRoll) as stale:
            if reply_to(interaction).saved:
                break
            if isinstance(stale, StaleRoll):  # the dice stand, or two quick taps would reroll a failure
                interaction.extras["dice"] = starting_with(stale.faces, interaction.client.dice)
            interaction.extras.pop("context", None)
            await asyncio.sleep(random.uniform(0, _BACKOFF_SECONDS * (attempt + 1)))
    raise Unavailable("another process keeps changing this server")


async def as_gm(interaction: Interaction, instead: str) -> Context:
    """Return the context, or refuse anyone but a GM. `instead` tells a player what they can do."""
    ctx = await at_table(interaction)
    ctx.require_gm(instead)
    return ctx
