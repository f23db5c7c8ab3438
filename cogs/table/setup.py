"""/setup: a table's GMs, game and house rules, and which channels belong to it."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, replace

import discord
from discord import app_commands
from discord.ext import commands

from cogs.public import notices
from cogs.table import moving
from cogs.ui.addresses import CANCEL, Address
from cogs.ui.app import Interaction
from cogs.ui.autocomplete import suggests
from cogs.ui.cards import Button, Card, Menu, PeopleMenu, Row, Style
from cogs.ui.context import Context, at_table, home_channel_id, is_gm
from cogs.ui.controls import control, entered, picked_from
from cogs.ui.gate import ExpiringCache
from cogs.ui.handling import announces
from cogs.ui.options import Text
from cogs.ui.stories import CONTINUE_A_STORY
from cogs.ui.text import bold, gms_changed, gms_of, marked, whose_table
from engine import limits
from engine.combat.encounter import Encounter
from engine.errors import Refusal
from engine.games import starter_texts
from engine.journal.actions import Action, Kind, changing_settings
from engine.tables import GameMasters, Table, TableSettings
from engine.text.names import Named, pick
from storage.store import TableLookup
from storage.work import Work

SET_GMS = Address[int]("setup.gms")
SET_GAME = Address[int]("setup.game")
SET_HOUSE_RULE = Address[int, str, str]("setup.rule")
SET_ENTRY = Address[int, int]("setup.entry")
CONFIRM = Address[int, int]("setup.confirm")


class _ChannelsThatHoldTables(app_commands.Transformer):
    """The type of a slash command's option that takes a channel in which a table can be played."""

    type = discord.AppCommandOptionType.channel
    channel_types = [discord.ChannelType[kind] for kind in ("text", "news", "forum", "media", "voice")]

    async def transform(self, interaction: discord.Interaction, value: object, /) -> object:
        return value


# Not a TextChannel, which discord.py looks up in a cache that is empty where only the commands are installed.
Joinable = app_commands.Transform[app_commands.AppCommandChannel, _ChannelsThatHoldTables]

_NO_BOTS = "A bot can't be a GM. Pick a person or a role."
_KEPT_SECONDS = 60 * 60
_MOST_SETTINGS = 2  # a message has five rows


def organiser(ctx: Context) -> Context:
    """Return the context unchanged for a GM or a member with Manage Server, and refuse anyone else."""
    if not (ctx.is_gm or ctx.interaction.permissions.manage_guild):
        raise Refusal("Only this table's GMs, and members with Manage Server, can do that. /help says what you can do.")
    return ctx


async def _destination(ctx: Context, here: bool | None, join_id: int | None) -> Table:
    """Return the table that this channel is to belong to."""
    table, channel_id = ctx.actor.table, home_channel_id(ctx.interaction)
    if here is None and join_id is None:
        return table
    moving.require_manage_server(ctx)
    if here is not None and join_id:
        raise Refusal("Give here or join, not both.")
    if not here:
        return (await ctx.app.store.find_table(TableLookup(table.guild_id, join_id or 0))).table
    if table.main_channel_id == channel_id:
        return table
    settings = ctx.settings.for_a_new_table(ctx.actor.user_id)
    return (await ctx.app.store.open_table(table.guild_id, channel_id, settings)).table


@dataclass(frozen=True)
class _Request:
    """A change to a table's channel, game or GMs that was asked for in /setup, and may have to be confirmed."""

    from_table_id: int
    to_table_id: int
    game_id: str | None = None
    added_gms: GameMasters | None = None
    offers_stranded_tables: bool = False

    def applied_to(self, settings: TableSettings) -> TableSettings:
        """Return the settings with the requested game chosen and the requested GMs added."""
        if self.game_id:
            settings = settings.playing(settings.games.find(self.game_id, starters_too=True))
        if self.added_gms is not None:
            settings = with_gms(settings, (settings.gms or GameMasters()).plus(self.added_gms))
        return settings


async def _leaves_a_fight(ctx: Context) -> bool:
    """Return whether this channel, or one of its threads, has a fight."""
    channel_id, guild = home_channel_id(ctx.interaction), ctx.interaction.guild
    threads = [thread.id for thread in guild.threads if thread.parent_id == channel_id] if guild else []
    async with ctx.read() as work:
        fights = work.state.live(Encounter)
    return any(fight.channel_id in (channel_id, ctx.actor.channel_id, *threads) for fight in fights)


async def _question(ctx: Context, request: _Request, destination: Table) -> Card | None:
    """Return the question to ask first, if the request would leave a fight, unseat the caller or rejoin a table."""
    after = request.applied_to(destination.settings)
    lines, request_id = [], ctx.actor.interaction_id
    buttons = [Button("Move it anyway", CONFIRM(request_id, 0), Style.danger)]
    if destination.id != ctx.actor.table.id and await _leaves_a_fight(ctx):
        lines.append(
            "A fight is going on here. It stays at this table, and stops until this channel comes back or a GM "
            "continues the story in another. /fight end ends it from any of the table's channels."
        )
    is_returning = request.offers_stranded_tables and destination.id != ctx.actor.table.id
    if is_returning and (others := await moving.other_channels_of(ctx, destination)):
        warning = "This channel’s table now plays in <#{}>, and this would rejoin it. A new table needs a new channel."
        lines.append(marked(warning, str(others[0])))
    if is_gm(ctx.interaction, destination.settings) and not is_gm(ctx.interaction, after):
        lines.append("Once a GM is named, Manage Server no longer makes you one, and you will see no secrets.")
        buttons = [
            Button("Name me too", CONFIRM(request_id, 1), Style.primary),
            Button("Name only them", CONFIRM(request_id, 0), Style.danger),
        ]
    return Card("", lines, [[*buttons, Button("Change nothing", CANCEL())]]) if lines else None


async def _carry_out(
    ctx: Context, request: _Request, destination: Table, send: Callable[[Card], Awaitable[None]]
) -> None:
    """Apply a /setup request, moving this channel to `destination` if need be, and send the new set-up card."""
    if destination.id != ctx.actor.table.id:
        await moving.rename_table_left_behind(ctx)
    async with moving.at_another_table(ctx, destination).write() as work:
        move_id = await moving.move_channel(ctx, work)
        await _save(work, request.applied_to(work.table.settings), move_id)
    await send(_setup_card(ctx.interaction, work.table))
    if request.offers_stranded_tables:
        await moving.offer_stranded_tables(ctx)


async def _save(work: Work, settings: TableSettings, cause_id: int | None = None, announced: bool = False) -> Action:
    """Record a table's new settings, storing the file of any starter game that they add."""
    if settings.game_files != work.table.settings.game_files:
        work.keep_game_files(starter_texts())
    action = changing_settings(Kind.SETUP, work.table, settings, announced=announced)
    return await work.record(replace(action, cause_id=cause_id))


def with_gms(settings: TableSettings, gms: GameMasters) -> TableSettings:
    """Return the settings with these GMs. Refuses none, and too many."""
    if not 1 <= len(gms) <= limits.GMS:
        raise Refusal(f"A table can name 1 to {limits.GMS} GMs. A role can hold any number of people.")
    return settings.but(gms=gms)


def _setup_card(interaction: Interaction, table: Table) -> Card:
    """Return the /setup card, which shows a table's GMs, game and options with the controls that change them."""
    settings = table.settings
    lines: list[str] = [marked("This channel belongs to {}.", whose_table(table)), marked("**GMs:** {}", gms_of(table))]
    lines += gms_changed(settings)
    lines.append(marked("**Game:** {}", settings.default_game.name))
    rows: list[Row] = [
        PeopleMenu("Choose the GMs…", SET_GMS(table.id), settings.gms or GameMasters()),
        Menu("Change the game…", SET_GAME(table.id), settings.games.with_starters()),
    ]
    games = sorted(settings.games.values(), key=lambda game: game.id != settings.game)
    offered = [(game, setting) for game in games for setting in game.settings if not settings.default_game.digest]
    for game, setting in offered[:_MOST_SETTINGS]:
        chosen = settings.house_rules(game.id).get(setting.key, setting.default)
        label = setting.name if game.id == settings.game else f"{setting.name} in {game.about}"
        lines += [marked("**{}:** {}", label, option.name) for option in setting.options if option.id == chosen]
        address = SET_HOUSE_RULE(table.id, game.id, setting.key)
        rows.append(Menu(f"Change the {setting.name.lower()}…", address, setting.options))
    lines.append(marked("**Free entry and import:** {}", "everyone" if settings.players_may_enter else "GMs only"))
    label = (
        "Keep free entry and import to GMs" if settings.players_may_enter else "Let players use free entry and import"
    )
    entry = Button(label, SET_ENTRY(table.id, int(not settings.players_may_enter)))
    if is_gm(interaction, settings):
        rows.append([entry, CONTINUE_A_STORY])
    else:
        rows.append([entry])
        lines.append(bold("You are not a GM here, so you see no secrets."))
    return Card("Table set-up", lines, rows)


async def _revise(
    ctx: Context, table_id: int, revise: Callable[[TableSettings], TableSettings], announced: bool = False
) -> Action:
    """Change a table's settings from a control on its /setup card, if the user may, and redraw the card."""
    if organiser(ctx).actor.table.id != table_id:
        raise Refusal("This channel has changed tables since that card. Send /setup again.")
    async with ctx.write() as work:
        action = await _save(work, revise(work.table.settings), announced=announced)
    await ctx.reply.update(_setup_card(ctx.interaction, work.table))
    return action


async def suggest_games_and_starters(ctx: Context, typed: str) -> Sequence[Named]:
    return ctx.games.search(typed)


class Setup(commands.Cog):
    def __init__(self) -> None:
        self._waiting: ExpiringCache[tuple[int, int], _Request] = ExpiringCache(
            _KEPT_SECONDS
        )  # by user and interaction

    @app_commands.command()
    @suggests(game=suggest_games_and_starters)
    async def setup(
        self,
        interaction: Interaction,
        gm: discord.Member | discord.Role | None = None,
        game: Text | None = None,
        here: bool | None = None,
        join: Joinable | None = None,
    ) -> None:
        """Set this table's GMs, game and house rules.

        Args:
            gm: A role or a person to add as a GM
            game: The game that new characters are made for: one of this table's, or a starter
            here: True makes this channel a table of its own. False returns it to the server's
            join: Add this channel to that channel's table
        """
        ctx = organiser(await at_table(interaction))
        if isinstance(gm, discord.Member) and gm.bot:
            raise Refusal(_NO_BOTS)
        game_id = ctx.game(game, starters_too=True).id if game else None
        added_gms = None
        if gm:
            added_gms = GameMasters(roles=(gm.id,)) if isinstance(gm, discord.Role) else GameMasters(users=(gm.id,))
        destination = await _destination(ctx, here, join.id if join else None)
        request = _Request(ctx.actor.table.id, destination.id, game_id, added_gms, bool(here))
        await self._ask_or_carry_out(ctx, request, destination, ctx.reply.private)

    async def _ask_or_carry_out(
        self, ctx: Context, request: _Request, destination: Table, send: Callable[[Card], Awaitable[None]]
    ) -> None:
        """Apply a /setup request, or first ask the caller if it would leave a fight or unseat them as GM."""
        if question := await _question(ctx, request, destination):
            self._waiting.put((ctx.actor.user_id, ctx.actor.interaction_id), request)
            await send(question)
        else:
            await _carry_out(ctx, request, destination, send)

    @control(CONFIRM)
    async def confirm(self, ctx: Context, request_id: int, names_caller: int) -> None:
        """Apply a /setup request that the user has confirmed, making them a GM too if `names_caller` is set."""
        request = self._waiting.get((ctx.actor.user_id, request_id))
        if request is None or request.from_table_id != organiser(ctx).actor.table.id:
            raise Refusal("That is out of date, so nothing was changed. Send /setup again.")
        if request.to_table_id != request.from_table_id:
            moving.require_manage_server(ctx)
        if names_caller:
            caller = GameMasters(users=(ctx.actor.user_id,))
            request = replace(request, added_gms=(request.added_gms or GameMasters()).plus(caller))
        destination = await ctx.app.store.state_of(ctx.actor.table.guild_id, request.to_table_id)
        await _carry_out(ctx, request, destination.table, ctx.reply.update)

    @announces("new_gms")
    async def announce_gms(self, ctx: Context) -> None:
        """Tell the channel who the GMs now are, since they can read the secrets."""
        await ctx.reply.public(notices.new_gms(ctx.actor.table, ctx.actor, ctx.post_commit.new_table))

    @control(SET_GMS)
    async def set_gms(self, ctx: Context, table_id: int) -> None:
        """Make the users and roles that were picked from the menu this table's GMs."""
        if any(user.get("bot") for user in picked_from(ctx.interaction, "users").values()):
            raise Refusal(_NO_BOTS)
        picked, roles = list(map(int, entered(ctx.interaction))), picked_from(ctx.interaction, "roles")
        gms = GameMasters(
            users=tuple(user_id for user_id in picked if user_id not in roles),
            roles=tuple(role_id for role_id in picked if role_id in roles),
        )
        if organiser(ctx).actor.table.id == table_id and ctx.settings.gms is None:
            request = _Request(table_id, table_id, added_gms=gms)
            await self._ask_or_carry_out(ctx, request, ctx.actor.table, ctx.reply.update)
        else:
            await _revise(ctx, table_id, lambda settings: with_gms(settings, gms))

    @control(SET_GAME)
    async def set_game(self, ctx: Context, table_id: int) -> None:
        """Make the game that was picked from the menu the one for this table's new characters."""
        typed = entered(ctx.interaction)[0]
        await _revise(ctx, table_id, lambda settings: settings.playing(settings.games.find(typed, starters_too=True)))

    @control(SET_HOUSE_RULE)
    async def set_house_rule(self, ctx: Context, table_id: int, game_id: str, key: str) -> None:
        """Set one of a game's optional rules to the choice that was picked from its menu, and announce it."""
        [setting] = (setting for setting in ctx.games[game_id].settings if setting.key == key)
        choice = pick(entered(ctx.interaction)[0], setting.options, setting.name.lower())
        action = await _revise(
            ctx, table_id, lambda settings: settings.with_house_rule(game_id, key, choice.id), announced=True
        )
        if action.changes:
            await ctx.reply.public(notices.setting_changed(setting.name, choice, ctx.actor, action.id))

    @control(SET_ENTRY)
    async def set_entry(self, ctx: Context, table_id: int, allowed: int) -> None:
        """Set whether players, and not only GMs, may type in or import characters."""
        await _revise(ctx, table_id, lambda settings: settings.but(players_may_enter=bool(allowed)))
