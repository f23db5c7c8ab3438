"""The fight card: drawing it, keeping it current, and its Join, Next and Back."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from discord.ext import commands

from cogs.ui import board, pickers
from cogs.ui.addresses import Address
from cogs.ui.app import Interaction
from cogs.ui.cards import Button, Card, Style, Tone, notice
from cogs.ui.context import Context, as_gm, at_table
from cogs.ui.controls import control
from cogs.ui.handling import announces
from cogs.ui.rendering import messages
from cogs.ui.responder import DISCORD_FAILURES
from cogs.ui.text import bold, joined
from engine.characters.character import Character
from engine.combat import initiative
from engine.errors import Refusal
from storage.aftermath import About
from storage.queries.fights import Fight
from storage.store import Work

JOIN = Address[int]("fight.join")
GO_NEXT = Address[int, int]("fight.next")
END_TURN = Address[int, int]("fight.done")
GO_BACK = Address[int, int]("fight.back")


def _card(fight: Fight, fighters: Mapping[int, Character]) -> Card:
    order, lines = fight.order, []
    for fighter in order.fighters:
        character = fighters[fighter.character_id]
        name = character.public_name
        initiative = "" if character.is_npc else f"initiative {fighter.initiative}"
        shown = bold(f"▶ {name}") if fighter.character_id == order.turn else name
        lines.append(joined([shown, character.health(in_public=True), initiative]))
    if order.turn is None:
        title = "Fight · Getting ready"
        footer = "Players tap Join. A GM adds NPCs with /fight add, then taps Next to begin."
    else:
        title = f"Fight · Round {order.round} · {fighters[order.turn].public_name}’s turn"
        footer = "Use /attack, then tap Next."
    buttons = [
        Button("Join", JOIN(fight.id)),
        Button("Back", GO_BACK(fight.id, order.revision)),
        Button("Next", GO_NEXT(fight.id, order.revision), Style.primary),
    ]
    return Card(title, lines, [buttons], Tone.FIGHT, footer)


async def enlist(ctx: Context, work: Work, fight: Fight, characters: Sequence[Character]) -> None:
    present = await work.characters.by_ids(fight.order.ids)
    order, action = initiative.enlist(fight.order, list(present.values()), characters, ctx.dice)
    await work.fights.save(fight, order)
    await work.record(action)


async def _move_turn(ctx: Context, fight_id: int, revision: int, forward: bool, from_card: bool = True) -> None:
    async with ctx.write() as work:
        fight = await work.fights.get(fight_id)
        order, fighters = fight.order, await work.characters.by_ids(fight.order.ids)
        if order.revision == revision:  # or else it was a double tap, or an old card, and is only redrawn
            if not (ctx.is_gm or (order.turn and ctx.actor.may_act_for(fighters[order.turn]))):
                raise Refusal("Only the player whose turn it is, or a GM, can end it.")
            down = [each.id for each in fighters.values() if each.is_down]
            await work.fights.save(fight, order.next(down) if forward else order.back(down))
    await (board.refresh(ctx, About.FIGHT, fight_id) if from_card else ctx.reply.update(notice("That turn is over.")))


class FightButtons(commands.Cog):
    @board.draws(About.FIGHT)
    async def draw(self, work: Work, fight_id: int) -> Card:
        for fight in await work.fights.all():
            if fight.id == fight_id:
                found = await work.characters.by_ids(fight.order.ids)
                return _card(replace(fight, order=fight.order.without(set(fight.order.ids) - set(found))), found)
        return notice("This fight is over.")

    @announces("turns")
    async def call_turns(self, ctx: Context) -> None:
        """In a new message, since editing the card would ping nobody."""
        async with ctx.read() as work:
            fights = [each for each in await work.fights.all() if each.id in ctx.aftermath.turns]
            found = await work.characters.by_ids([each.order.turn or 0 for each in fights])
        for fight in (each for each in fights if each.order.turn in found):
            up = found[fight.order.turn or 0].seen_from(fight.channel_id)
            done = Button("End turn", END_TURN(fight.id, fight.order.revision))
            call = Card("", [f"It is {up.public_name}’s turn."], [[done]], ping=[up.owner_id] if up.owner_id else [])
            if fight.channel_id == ctx.actor.channel_id:
                await ctx.reply.public(call)
            else:
                with suppress(*DISCORD_FAILURES):  # that channel may be gone, or closed to the bot
                    await ctx.interaction.client.get_partial_messageable(fight.channel_id).send(**messages(call)[0])

    @control(JOIN)
    async def join(self, interaction: Interaction, fight_id: int) -> None:
        ctx = await at_table(interaction)
        async with ctx.write() as work:
            fight, character = await work.fights.get(fight_id), await work.characters.active()
            if character is None and ctx.is_gm:
                raise Refusal("Join is for your own character. /fight add brings in anyone else.")
            if character is None:
                raise pickers.no_character()
            if character.id in fight.order.ids:
                raise Refusal(f"{character.name} is in this fight already.")
            await enlist(ctx, work, fight, [character])
        await board.refresh(ctx, About.FIGHT, fight_id)

    @control(GO_NEXT)
    async def go_next(self, interaction: Interaction, fight_id: int, revision: int) -> None:
        await _move_turn(await at_table(interaction), fight_id, revision, forward=True)

    @control(END_TURN)
    async def end_turn(self, interaction: Interaction, fight_id: int, revision: int) -> None:
        """Next, for when the card has scrolled away."""
        await _move_turn(await at_table(interaction), fight_id, revision, forward=True, from_card=False)

    @control(GO_BACK)
    async def go_back(self, interaction: Interaction, fight_id: int, revision: int) -> None:
        await _move_turn(await as_gm(interaction, "Ask one of them to step back."), fight_id, revision, forward=False)
