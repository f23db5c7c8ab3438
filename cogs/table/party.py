"""/party: how everyone is, and what is waiting on me."""

from collections.abc import Sequence

from discord import app_commands
from discord.ext import commands

from cogs.public import notices
from cogs.table.waits import Wait, post_missing_cards, waits_in, with_cards
from cogs.ui import nudging
from cogs.ui.addresses import Address
from cogs.ui.app import Interaction
from cogs.ui.cards import Button, Card, phone_lines
from cogs.ui.context import Context, at_table
from cogs.ui.controls import control
from cogs.ui.stories import CONTINUE_A_STORY
from cogs.ui.text import bold, joined, marked
from engine.characters import bag, clocks, effects
from engine.characters.character import Character, Status
from engine.characters.choosing import listing
from engine.checks.asks import Ask
from engine.checks.offers import Offer
from engine.combat.attack import Attack
from engine.errors import Refusal
from engine.journal import party_counters
from engine.text.wording import together

_MOST_ASKS, _MOST_NPCS, _MOST_ITEMS = 10, 20, 30
_PARTY_BAG = "/bag show character:Party"

NUDGE = Address[[]]("party.nudge")
POST_CARDS = Address[[]]("party.post cards")


def _status_lines(characters: Sequence[Character]) -> list[str]:
    """Return a line of health and effects for each character. A name that two share has its player's after it."""
    lines: list[str] = []
    for entry in listing(characters, for_gm=True):
        character = entry.character
        health, away = character.health(in_public=False), character.parts.away and "away"
        lines.append(joined([bold(entry.name), health, *effects.in_words(character, False), away]))
    return lines


def _may_know(ctx: Context, wait: Wait) -> bool:
    """Return whether /party may tell the user about this thing that play is waiting for."""
    match wait.entity:
        case Attack():
            return bool(wait.characters)  # or else it only offers a Counterstrike
        case Ask() as ask:  # one of the whole party in a side scene is for those who can see it
            return bool(ctx.is_gm or ask.check.members or not set(ctx.actor.here).isdisjoint(ask.seen_in))
        case Offer():
            return ctx.is_gm
    return True


async def _waits_on_actor(ctx: Context) -> list[Wait]:
    """Return what waits on the actor, or for a GM on anyone. Only a GM is told of what waits in a deleted channel."""
    async with ctx.read() as work:
        waits = waits_in(work.scene)
    older_asks = [wait.subject for wait in waits if isinstance(wait.entity, Ask)][_MOST_ASKS:]
    waits = [
        wait._replace(characters=list(filter(ctx.actor.may_act_for, wait.characters)))
        for wait in waits
        if wait.subject not in older_asks and _may_know(ctx, wait)
    ]
    waits = await with_cards(ctx, [wait for wait in waits if wait.characters or ctx.is_gm])
    return [wait for wait in waits if ctx.is_gm or not wait.is_stranded]


def _wait_line(ctx: Context, wait: Wait) -> str:
    """Return the line that says what play is waiting for and from whom, with a link to its card if it has one."""
    what: str = wait.what
    if wait.card:
        ids = ctx.actor.table.guild_id, wait.card.channel_id, wait.card.message_id
        what = marked("[{}](https://discord.com/channels/{}/{}/{})", what, *ids)
    names = [character.name for character in (*wait.characters, *wait.earned_by)]
    return joined([what, together(names) if names else "", wait.is_stranded and "in a deleted channel"])


def _to_nudge(ctx: Context, waits: Sequence[Wait]) -> list[tuple[notices.Wait, Sequence[Character]]]:
    """Return what waits on players in this channel. To name what waits in another would give its scene away."""
    here = [wait for wait in waits if wait.is_in(ctx.actor.channel_id)]
    return [(wait.what, wait.characters) for wait in here if any(character.owner_id for character in wait.characters)]


def _section(title: str, lines: Sequence[str], left_out: int = 0, command: str = "") -> list[str]:
    """Return a heading and its lines, and then how many entries were left out and which command shows them."""
    more = [f"and {left_out} more, which {command} shows"] if left_out > 0 else []
    return ["", marked("__**{}**__", title), *lines, *more] if lines else []


class Party(commands.Cog):
    @app_commands.command()
    async def party(self, interaction: Interaction) -> None:
        """See how everyone is, the clocks, and what is waiting on you."""
        ctx = await at_table(interaction)
        async with ctx.read() as work:
            party, shared = await work.characters.party(), work.state.party
            npcs = [npc for npc in await work.characters.readable() if npc.is_npc and npc.status is Status.IN_PLAY]
        waits = await _waits_on_actor(ctx)
        waiting = [_wait_line(ctx, wait) for wait in waits]
        games = [ctx.settings.default_game, *(character.game for character in party)]
        counters = [f"{counter.name} {counter.about}" for counter in party_counters.listed(shared, games)]
        faces = [
            joined([name, clocks.face(clock), "" if clock.is_seen_from(*ctx.actor.here) else "secret here"])
            for name, clock in shared.clocks.items()
            if ctx.is_gm or clock.is_seen_from(*ctx.actor.here)
        ]
        items = bag.in_words(shared.bag)
        lines = [
            *(_status_lines(party) or ["Nobody has a character here yet. /newchar makes one."]),
            *_section("Waiting" if ctx.is_gm else "Waiting on you", waiting or ["Nothing."]),
            *_section("The party’s counters", phone_lines(counters)),
            *_section("Clocks", faces),
            *_section("The party’s bag", phone_lines(items[:_MOST_ITEMS]), len(items) - _MOST_ITEMS, _PARTY_BAG),
            *_section("NPCs", _status_lines(npcs[:_MOST_NPCS]), len(npcs) - _MOST_NPCS, "/npc list"),
        ]
        buttons = [Button("Nudge", NUDGE())] if ctx.is_gm and _to_nudge(ctx, waits) else []
        if any(wait.lacks_card_in(ctx.actor.channel_id) for wait in waits):
            buttons.append(Button("Post missing cards", POST_CARDS()))
        if any(wait.is_stranded for wait in waits):
            buttons.append(CONTINUE_A_STORY)
        await ctx.reply.private(Card("The party", lines, [buttons]))

    @control(NUDGE, not_for_players="/party shows what is waiting on you.")
    async def nudge(self, ctx: Context) -> None:
        """Ping the players whom play in this channel is waiting on."""
        await nudging.nudge(ctx, _to_nudge(ctx, await _waits_on_actor(ctx)))

    @control(POST_CARDS)
    async def post_cards(self, ctx: Context) -> None:
        """Post again the missing cards of whatever waits on the user, or for a GM on anyone, in this channel."""
        waits = [wait for wait in await _waits_on_actor(ctx) if wait.lacks_card_in(ctx.actor.channel_id)]
        if not waits:
            raise Refusal("Nothing that waits in this channel is missing its card now.")
        await post_missing_cards(ctx, waits, ctx.actor.channel_id)
