"""/party: how everyone is, and what is waiting on me."""

from collections.abc import Sequence

from discord import app_commands
from discord.ext import commands

from cogs.ui.app import Interaction
from cogs.ui.cards import Card, phone_lines
from cogs.ui.context import Context, at_table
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

Wait = tuple[Subject, str, Sequence[Character]]
"""What waits, in words that give nothing of its scene away, and on whom. With nobody, it waits on a GM."""


def _line(character: Character) -> str:
    parts = [character.health(in_public=False), *effects.in_words(character, False), character.parts.away and "away"]
    return joined([bold(character.name), *parts])


async def _waits(ctx: Context, work: Work) -> list[Wait]:
    waits: list[Wait] = []
    for encounter in work.state.live(Encounter):
        if not awaited_attack(work.state, encounter):
            up = Order.of(work.scene, encounter).up
            waits.append((Subject(SubjectKind.FIGHT, encounter.card_id()), "A turn" if up else "A fight, to begin", up))
    for attack in work.state.live(Attack):
        if targets := work.scene.characters(blow.target.id for blow in attack.waiting.values()):
            waits.append((Subject(SubjectKind.ATTACK, attack.id), "An attack to answer", list(targets.values())))
    for ask in sorted(work.state.live(Ask), key=lambda ask: -ask.id)[:_MOST_ASKS]:
        # An ask of the whole party in a side scene is for those who can see it.
        is_known = ctx.is_gm or ask.check.members or not set(ctx.actor.here).isdisjoint(ask.check.seen_in)
        able = [character for character in ask.yet_to_roll(work.scene) if not ask.why_left_out(character)]
        if is_known and able:
            waits.append((Subject(SubjectKind.ASK, ask.id), "A roll", able))
    for offer in work.state.live(Offer) if ctx.is_gm else ():
        if offer.character_id in work.state.characters:
            waits.append((Subject(SubjectKind.OFFER, offer.id), "A lucky roll’s gain, to agree", []))
    return waits


async def _waiting_lines(ctx: Context, work: Work) -> list[str]:
    waits = [
        (subject, what, list(filter(ctx.actor.may_act_for, whom))) for subject, what, whom in await _waits(ctx, work)
    ]
    waits = [each for each in waits if each[2] or ctx.is_gm]
    posted = await ctx.app.store.cards_showing(ctx.actor, [subject for subject, _, _ in waits])
    cards = {card.subject: card for card in posted if not card.private}
    lines: list[str] = []
    for subject, what, whom in waits:
        if card := cards.get(subject):
            ids = ctx.actor.table.guild_id, card.channel_id, card.message_id
            what = marked("[{}](https://discord.com/channels/{}/{}/{})", what, *ids)
        lines.append(joined([what, together([each.name for each in whom]) if whom else ""]))
    return lines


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
            npcs = [each for each in await work.characters.readable() if each.is_npc and each.status is Status.IN_PLAY]
            waiting = await _waiting_lines(ctx, work)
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
        await ctx.reply.private(Card("The party", lines))
