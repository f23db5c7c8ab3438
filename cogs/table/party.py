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
from engine.characters.npc_groups import together
from engine.combat.attacks import Stage
from storage.post_commit import Subject, SubjectKind
from storage.store import Work

_MOST_ASKS, _MOST_NPCS, _MOST_ITEMS = 10, 20, 12

Wait = tuple[Subject, str, Sequence[Character]]
"""What waits, in words that give nothing of its scene away, and on whom. With nobody, it waits on a GM."""


def _line(character: Character) -> str:
    parts = [character.health(in_public=False), *effects.in_words(character, False), character.parts.away and "away"]
    return joined([bold(character.name), *parts])


async def _waits(ctx: Context, work: Work) -> list[Wait]:
    waits: list[Wait] = []
    for fight in await work.fights.all():
        up = (await work.characters.by_ids(fight.order.up)).values()
        if not fight.order.waiting_on:
            waits.append((Subject(SubjectKind.FIGHT, fight.card()), "A turn" if up else "A fight, to begin", list(up)))
    for attack in (each for each in await work.attacks.unanswered() if each.at(Stage.WAITING)):
        targets = await work.characters.by_ids([blow.target_id for blow in attack.at(Stage.WAITING)])
        waits.append((Subject(SubjectKind.ATTACK, attack.id), "An attack to answer", list(targets.values())))
    for asked in await work.asks.latest_open(_MOST_ASKS):
        # An ask of the whole party in a side scene is for those who can see it.
        is_known = ctx.is_gm or asked.check.members or not set(ctx.actor.here).isdisjoint(asked.check.seen_in)
        if is_known and (
            able := [each for each in await work.asks.yet_to_roll(asked) if not asked.check.why_not(each)]
        ):
            waits.append((Subject(SubjectKind.ASK, asked.id), "A roll", able))
    offers = await work.offers.waiting() if ctx.is_gm else []
    return waits + [(Subject(SubjectKind.OFFER, each.id), "A lucky roll’s gain, to agree", []) for each in offers]


async def _waiting_lines(ctx: Context, work: Work) -> list[str]:
    waits = [
        (subject, what, list(filter(ctx.actor.may_act_for, whom))) for subject, what, whom in await _waits(ctx, work)
    ]
    waits = [each for each in waits if each[2] or ctx.is_gm]
    cards = {each.subject: each for each in await work.cards.showing([each[0] for each in waits]) if not each.private}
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
            party, shared = await work.characters.party(), await work.characters.shared()
            npcs = [each for each in await work.characters.readable() if each.is_npc and each.status is Status.IN_PLAY]
            waiting = await _waiting_lines(ctx, work)
        faces = [
            joined([name, clocks.face(clock), "" if clock.is_seen_from(*ctx.actor.here) else "secret here"])
            for name, clock in shared.parts.clocks.items()
            if ctx.is_gm or clock.is_seen_from(*ctx.actor.here)
        ]
        lines = [
            *(list(map(_line, party)) or ["Nobody has a character here yet. /newchar makes one."]),
            *_section("Waiting" if ctx.is_gm else "Waiting on you", waiting or ["Nothing."]),
            *_section("Clocks", faces),
            *_section("The party’s bag", phone_lines(bag.in_words(shared.parts.bag)), _MOST_ITEMS, "/bag show"),
            *_section("NPCs", list(map(_line, npcs)), _MOST_NPCS, "/npc list"),
        ]
        await ctx.reply.private(Card("The party", lines))
