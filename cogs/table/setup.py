"""/setup: a table's GMs, game and house rules, and which channels belong to it."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import discord
from discord import app_commands
from discord.ext import commands

from cogs.ui.addresses import Address
from cogs.ui.app import Interaction
from cogs.ui.autocomplete import suggests
from cogs.ui.cards import Button, Card, Menu, PeopleMenu, Row
from cogs.ui.context import Context, at_table, home_channel_id, is_gm
from cogs.ui.controls import control, entered, picked_from
from cogs.ui.handling import announces
from cogs.ui.options import Text
from cogs.ui.text import Markup, bold, gms_changed, joined, marked, user_mention
from engine import limits
from engine.errors import Refusal
from engine.games import starter_texts
from engine.journal.actions import Action, Change, Kind, Visibility, changing_settings
from engine.tables import ChannelLink, GameMasters, Table, TableSettings
from engine.text.names import Named, pick, search
from storage.store import TableLookup
from storage.work import Work

SET_GMS = Address[int]("setup.gms")
SET_GAME = Address[int]("setup.game")
SET_HOUSE_RULE = Address[int, str, str]("setup.rule")
SET_ENTRY = Address[int, int]("setup.entry")


class _ChannelsThatHoldTables(app_commands.Transformer):
    type = discord.AppCommandOptionType.channel
    channel_types = [discord.ChannelType[each] for each in ("text", "news", "forum", "media", "voice")]

    async def transform(self, interaction: discord.Interaction, value: object, /) -> object:
        return value


# Not a TextChannel, which discord.py looks up in a cache that is empty where only the commands are installed.
Joinable = app_commands.Transform[app_commands.AppCommandChannel, _ChannelsThatHoldTables]

_NO_BOTS = "A bot can't be a GM. Pick a person or a role."
_MOST_SETTINGS = 2  # a message has five rows


def organiser(ctx: Context) -> Context:
    if not (ctx.is_gm or ctx.interaction.permissions.manage_guild):
        raise Refusal("Only this table's GMs, and members with Manage Server, can do that. /help says what you can do.")
    return ctx


async def _destination(ctx: Context, here: bool | None, join_id: int | None) -> Table:
    """Return the table that this channel is to belong to."""
    if here is None and join_id is None:
        return ctx.actor.table
    if not ctx.manages_server:
        raise Refusal("Moving a channel between tables takes Manage Server. You can change this table's settings.")
    if here is not None and join_id:
        raise Refusal("Give here or join, not both.")
    store, guild_id = ctx.app.store, ctx.actor.table.guild_id
    if here:
        settings = ctx.settings.for_a_new_table(ctx.actor.user_id)
        return (await store.open_table(guild_id, home_channel_id(ctx.interaction), settings)).table
    return (await store.find_table(TableLookup(guild_id, join_id or 0))).table


async def _move_channel(ctx: Context, work: Work) -> int | None:
    """Give this channel to the unit of work's table, if it is at another. Returns the id of that action."""
    if work.table.id == ctx.actor.table.id:
        return None
    before = ChannelLink(id=home_channel_id(ctx.interaction), table_id=ctx.actor.table.id)
    change = Change(before, before.but(table_id=work.table.id))
    return (await work.record(Action(Kind.CHANNEL, Visibility.PRIVATE, changes=[change]))).id


async def _save(work: Work, settings: TableSettings, cause_id: int | None = None) -> None:
    if settings.game_files != work.table.settings.game_files:
        work.keep_game_files(starter_texts())
    await work.record(replace(changing_settings(Kind.SETUP, work.table, settings), cause_id=cause_id))


def with_gms(settings: TableSettings, gms: GameMasters) -> TableSettings:
    if not 1 <= len(gms) <= limits.GMS:
        raise Refusal(f"A table can name 1 to {limits.GMS} GMs. A role can hold any number of people.")
    return settings.but(gms=gms)


def _gms(table: Table) -> str:
    gms = table.settings.gms
    if gms is None:
        return "members with Manage Server, until one is named"
    roles = ("everyone" if role == table.guild_id else Markup(f"<@&{role}>") for role in gms.roles)
    return joined([*roles, *map(user_mention, gms.users)], ", ") or "nobody"


def _whose(table: Table) -> str:
    return Markup(f"the table of <#{table.home_channel_id}>") if table.home_channel_id else "the server’s own table"


def _card(interaction: Interaction, table: Table) -> Card:
    settings = table.settings
    lines: list[str] = [marked("This channel belongs to {}.", _whose(table)), marked("**GMs:** {}", _gms(table))]
    lines += gms_changed(settings)
    lines.append(marked("**Game:** {}", settings.default_game.name))
    rows: list[Row] = [
        PeopleMenu("Choose the GMs…", SET_GMS(table.id), settings.gms or GameMasters()),
        Menu("Change the game…", SET_GAME(table.id), settings.games.with_starters()),
    ]
    games = sorted(settings.games.values(), key=lambda game: game.id != settings.game)
    offered = [(each, setting) for each in games for setting in each.settings if not settings.default_game.digest]
    for game, setting in offered[:_MOST_SETTINGS]:
        chosen = settings.house_rules(game.id).get(setting.key, setting.default)
        label = setting.name if game.id == settings.game else f"{setting.name} in {game.about}"
        lines += [marked("**{}:** {}", label, each.name) for each in setting.options if each.id == chosen]
        address = SET_HOUSE_RULE(table.id, game.id, setting.key)
        rows.append(Menu(f"Change the {setting.name.lower()}…", address, setting.options))
    lines.append(marked("**Free entry and import:** {}", "everyone" if settings.players_may_enter else "GMs only"))
    label = (
        "Keep free entry and import to GMs" if settings.players_may_enter else "Let players use free entry and import"
    )
    rows.append([Button(label, SET_ENTRY(table.id, int(not settings.players_may_enter)))])
    if not is_gm(interaction, settings):
        lines.append(bold("You are not a GM here, so you see no secrets."))
    return Card("Table set-up", lines, rows)


async def _revise(ctx: Context, table_id: int, revise: Callable[[TableSettings], TableSettings]) -> None:
    if organiser(ctx).actor.table.id != table_id:
        raise Refusal("This channel has changed tables since that card. Send /setup again.")
    async with ctx.write() as work:
        await _save(work, revise(work.table.settings))
    await ctx.reply.update(_card(ctx.interaction, work.table))


async def suggest_games_and_starters(ctx: Context, typed: str) -> Sequence[Named]:
    return search(typed, ctx.games.with_starters())


class Setup(commands.Cog):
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
        chosen = ctx.game(game, starters_too=True) if game else None
        destination = await _destination(ctx, here, join.id if join else None)
        async with replace(ctx, actor=replace(ctx.actor, table=destination)).write() as work:
            move_id = await _move_channel(ctx, work)
            settings = work.table.settings.playing(chosen) if chosen else work.table.settings
            if gm:
                added = GameMasters(roles=(gm.id,)) if isinstance(gm, discord.Role) else GameMasters(users=(gm.id,))
                settings = with_gms(settings, (settings.gms or GameMasters()).plus(added))
            await _save(work, settings, move_id)
        await ctx.reply.private(_card(interaction, work.table))

    @announces("new_gms")
    async def announce_gms(self, ctx: Context) -> None:
        """Players should always know who can read the secrets."""
        table = ctx.actor.table
        lines = [marked("This channel now belongs to {}.", _whose(table))] if ctx.post_commit.new_table else []
        lines.append(marked("**GMs:** {}", _gms(table)))
        await ctx.reply.public(Card("This table’s GMs", lines, footer=f"Changed by {ctx.actor.name}"))

    @control(SET_GMS)
    async def set_gms(self, ctx: Context, table_id: int) -> None:
        if any(user.get("bot") for user in picked_from(ctx.interaction, "users").values()):
            raise Refusal(_NO_BOTS)
        picked, roles = list(map(int, entered(ctx.interaction))), picked_from(ctx.interaction, "roles")
        gms = GameMasters(
            users=tuple(each for each in picked if each not in roles),
            roles=tuple(each for each in picked if each in roles),
        )
        await _revise(ctx, table_id, lambda settings: with_gms(settings, gms))

    @control(SET_GAME)
    async def set_game(self, ctx: Context, table_id: int) -> None:
        typed = entered(ctx.interaction)[0]
        await _revise(ctx, table_id, lambda settings: settings.playing(settings.games.find(typed, starters_too=True)))

    @control(SET_HOUSE_RULE)
    async def set_house_rule(self, ctx: Context, table_id: int, game_id: str, key: str) -> None:
        [setting] = (each for each in ctx.games[game_id].settings if each.key == key)
        choice = pick(entered(ctx.interaction)[0], setting.options, setting.name.lower())
        await _revise(ctx, table_id, lambda settings: settings.with_house_rule(game_id, key, choice.id))

    @control(SET_ENTRY)
    async def set_entry(self, ctx: Context, table_id: int, allowed: int) -> None:
        await _revise(ctx, table_id, lambda settings: settings.but(players_may_enter=bool(allowed)))
