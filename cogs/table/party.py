"""/party: how everyone is, and what is waiting on me."""

from collections.abc import Sequence
from typing import NamedTuple

from discord import app_commands
from discord.ext import commands

from cogs.public import notices
from cogs.ui import nudging
from cogs.ui.addresses import Address
from cogs.ui.app import Interaction
from cogs.ui.cards import Button, Card, phone_lines
from cogs.ui.context import Context, at_table, is_deleted
from cogs.ui.controls import control
from cogs.ui.stories import CONTINUE_A_STORY
from cogs.ui.text import bold, joined, marked
from engine.characters import bag, clocks, effects
from engine.characters.character import Character, Status
from engine.checks.asks import Ask
from engine.checks.offers import Offer
from engine.combat.attack import Attack, awaited_attack
from engine.combat.encounter import Encounter
from engine.combat.order import Order
from engine.journal import party_counters
from engine.text.wording import together
from storage.post_commit import Subject, SubjectKind
from storage.work import Work

_MOST_ASKS, _MOST_NPCS, _MOST_ITEMS = 10, 20, 12

NUDGE = Address[[]]("party.nudge")


class Wait(NamedTuple):
    """Something that play is waiting for."""

    subject: Subject
    what: notices.Wait  # in words that give nothing of its scene away
    characters: Sequence[Character]  # with none, it waits on a GM
    link: str = ""  # those words, as a link to its card
    is_stranded: bool = False  # its card's channel has been deleted


def _line(character: Character) -> str:
    parts = [character.health(in_public=False), *effects.in_words(character, False), character.parts.away and "away"]
    return joined([bold(character.name), *parts])


def _waits(ctx: Context, work: Work) -> list[Wait]:
    """Return the turns, attacks, asks and offers that the actor may know to be waiting."""
    waits = []
    for encounter in work.state.live(Encounter):
        if not awaited_attack(work.state, encounter):
            up = Order.of(work.scene, encounter).named_for(encounter.turn)
            what: notices.Wait = "A turn" if up else "A fight, to begin"
            waits.append(Wait(Subject(SubjectKind.FIGHT, encounter.card_id()), what, up))
    for attack in work.state.live(Attack):
        if targets := list(work.scene.characters(blow.target.id for blow in attack.waiting.values()).values()):
            waits.append(Wait(Subject(SubjectKind.ATTACK, attack.id), "An attack to answer", targets))
    for ask in sorted(work.state.live(Ask), key=lambda ask: -ask.id)[:_MOST_ASKS]:
        # An ask of the whole party in a side scene is for those who can see it.
        is_known = ctx.is_gm or ask.check.members or not set(ctx.actor.here).isdisjoint(ask.check.seen_in)
        if is_known and (waiting := ask.waiting_on(work.scene)):
            waits.append(Wait(Subject(SubjectKind.ASK, ask.id), "A roll", waiting))
    for offer in work.state.live(Offer) if ctx.is_gm else ():
        if offer.character_id in work.state.characters:
            waits.append(Wait(Subject(SubjectKind.OFFER, offer.id), "A lucky roll’s gain, to agree", []))
    return waits


async def _waits_on_actor(ctx: Context, work: Work) -> list[tuple[Wait, int | None]]:
    """Return what waits on the actor, or for a GM on anyone. Each has a link to its card, and that card's channel."""
    waits = [
        wait._replace(characters=list(filter(ctx.actor.may_act_for, wait.characters))) for wait in _waits(ctx, work)
    ]
    waits = [wait for wait in waits if wait.characters or ctx.is_gm]
    posted = await ctx.app.store.cards_showing(ctx.actor, [wait.subject for wait in waits])
    cards = {card.subject: card for card in posted if not card.private}
    linked: list[tuple[Wait, int | None]] = []
    for wait in waits:
        if card := cards.get(wait.subject):
            ids = ctx.actor.table.guild_id, card.channel_id, card.message_id
            wait = wait._replace(link=marked("[{}](https://discord.com/channels/{}/{}/{})", wait.what, *ids))
        linked.append((wait, card.channel_id if card else None))
    return linked


async def _with_stranded_marked(ctx: Context, waits: Sequence[tuple[Wait, int | None]]) -> list[Wait]:
    """Unlink what waits in a deleted channel. Only a GM can do anything about that, so nobody else is told of it."""
    elsewhere = {channel_id for _, channel_id in waits if channel_id and channel_id != ctx.actor.channel_id}
    deleted = {channel_id for channel_id in elsewhere if await is_deleted(ctx.interaction, channel_id)}
    return [
        wait._replace(link="", is_stranded=True) if channel_id in deleted else wait
        for wait, channel_id in waits
        if ctx.is_gm or channel_id not in deleted
    ]


def _wait_line(wait: Wait) -> str:
    names = [character.name for character in wait.characters]
    return joined(
        [wait.link or wait.what, together(names) if names else "", wait.is_stranded and "in a deleted channel"]
    )


def _to_nudge(ctx: Context, waits: Sequence[tuple[Wait, int | None]]) -> list[tuple[notices.Wait, Sequence[Character]]]:
    """Return what waits on players in this channel. To name what waits in another would give its scene away."""
    here = [wait for wait, channel_id in waits if channel_id == ctx.actor.channel_id]
    return [(wait.what, wait.characters) for wait in here if any(character.owner_id for character in wait.characters)]


def _section(title: str, lines: Sequence[str], most: int = 0, rest: str = "") -> list[str]:
    more = [f"and {len(lines) - most} more, which {rest} shows"] if 0 < most < len(lines) else []
    return ["", marked("__**{}**__", title), *(lines[:most] if more else lines), *more] if lines else []


class Party(commands.Cog):
    @app_commands.command()
    async def party(self, interaction: Interaction) -> None:
        """See how everyone is, the clocks, and what is waiting on you."""
        ctx = await at_table(interaction)
        async with ctx.read() as work:
            party, shared = await work.characters.party(), work.state.party
            npcs = [npc for npc in await work.characters.readable() if npc.is_npc and npc.status is Status.IN_PLAY]
            waits = await _waits_on_actor(ctx, work)
        listed = await _with_stranded_marked(ctx, waits)
        waiting = list(map(_wait_line, listed))
        games = [ctx.settings.default_game, *(character.game for character in party)]
        counters = [f"{counter.name} {counter.about}" for counter in party_counters.listed(shared, games)]
        faces = [
            joined([name, clocks.face(clock), "" if clock.is_seen_from(*ctx.actor.here) else "secret here"])
            for name, clock in shared.clocks.items()
            if ctx.is_gm or clock.is_seen_from(*ctx.actor.here)
        ]
        lines = [
            *(list(map(_line, party)) or ["Nobody has a character here yet. /newchar makes one."]),
            *_section("Waiting" if ctx.is_gm else "Waiting on you", waiting or ["Nothing."]),
            *_section("The party’s counters", phone_lines(counters)),
            *_section("Clocks", faces),
            *_section("The party’s bag", phone_lines(bag.in_words(shared.bag)), _MOST_ITEMS, "/bag show"),
            *_section("NPCs", list(map(_line, npcs)), _MOST_NPCS, "/npc list"),
        ]
        buttons = [Button("Nudge", NUDGE())] if ctx.is_gm and _to_nudge(ctx, waits) else []
        if any(wait.is_stranded for wait in listed):
            buttons.append(CONTINUE_A_STORY)
        await ctx.reply.private(Card("The party", lines, [buttons]))

    @control(NUDGE, not_for_players="/party shows what is waiting on you.")
    async def nudge(self, ctx: Context) -> None:
        async with ctx.read() as work:
            waits = await _waits_on_actor(ctx, work)
        await nudging.nudge(ctx, _to_nudge(ctx, waits))
