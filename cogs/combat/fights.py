"""/fight: starting, filling and ending a fight."""

from collections.abc import Sequence

from discord import app_commands
from discord.ext import commands

from cogs.combat import fight_card
from cogs.ui import board, pickers, suggest
from cogs.ui.app import Interaction
from cogs.ui.autocomplete import suggests
from cogs.ui.cards import Card, Tone, notice
from cogs.ui.context import Context, as_gm, at_table
from cogs.ui.text import bold, joined
from engine.characters import choosing
from engine.characters.character import Character
from engine.errors import Refusal, reading
from engine.text.names import Named, search
from engine.text.wording import count, listed
from storage.aftermath import About
from storage.queries.fights import Fight
from storage.store import Work


async def suggest_recruits(ctx: Context, typed: str) -> Sequence[Named]:
    if not ctx.is_gm:
        return []
    async with ctx.read() as work:
        here, candidates = await work.fights.in_channel(), await work.characters.in_sight()
    free = [each for each in candidates if not (here and each.id in here.order.ids)]
    return search(typed, [suggest.PARTY, *choosing.choices(sorted(free, key=lambda each: not each.is_npc))])


async def _recruit(ctx: Context, work: Work, here: Fight, typed: str) -> list[Character]:
    chosen = await pickers.many(ctx, work, typed)
    new = [each for each in chosen if each.id not in here.order.ids]
    if not new:
        raise Refusal(f"{chosen[0].name if len(chosen) == 1 else 'Each of them'} is in this fight already.")
    await fight_card.enlist(ctx, work, here, new)
    return new


async def suggest_fighters(ctx: Context, typed: str) -> Sequence[Named]:
    if not ctx.is_gm:
        return []
    async with ctx.read() as work:
        fighters = await work.characters.by_ids(
            [member for each in await work.fights.all() for member in each.order.ids]
        )
    return search(typed, choosing.choices(list(fighters.values())))


class Fights(fight_card.FightButtons, commands.GroupCog, name="fight", description="Run a fight in this channel"):
    @app_commands.command()
    @suggests(character=suggest_recruits)
    async def start(self, interaction: Interaction, character: str | None = None) -> None:
        """GM: start a fight here. Players tap Join.

        Args:
            character: Someone to put in it at once: an NPC, a whole band, or Everyone
        """
        ctx = await as_gm(interaction, "/attack works without a fight.")
        async with ctx.write() as work:
            here = await work.fights.start()
            if character:
                await _recruit(ctx, work, here, character)
        await board.show(ctx, About.FIGHT, here.id)

    @app_commands.command()
    @suggests(character=suggest_recruits)
    async def add(self, interaction: Interaction, character: str) -> None:
        """GM: put someone in the order. An NPC's name becomes public.

        Args:
            character: An NPC, a whole band such as All Bandit, a character, or Everyone
        """
        ctx = await as_gm(interaction, "Tap Join on the fight's card.")
        async with ctx.write() as work:
            here = await work.fights.get()
            new = await _recruit(ctx, work, here, character)
        await ctx.reply.public(
            notice(f"{listed(each.name for each in new)} {'joins' if len(new) == 1 else 'join'} the fight.")
        )

    @app_commands.command()
    @suggests(character=suggest_fighters)
    async def remove(self, interaction: Interaction, character: str) -> None:
        """GM: take someone out of the fight, and call off attacks that wait on them.

        Args:
            character: A fighter, or a whole band
        """
        ctx = await as_gm(interaction, "Tell them if your character leaves.")
        async with ctx.write() as work:
            with reading("character"):
                chosen = choosing.find_many(character, await work.characters.readable())
            ids = {each.id for each in chosen}
            # A fight in a channel that has gone must not hold anyone for ever, so this reaches the table's others too.
            theirs = [each for each in await work.fights.all() if ids & set(each.order.ids)]
            here = next((each for each in theirs if each.channel_id == ctx.actor.channel_id), None)
            if not await work.attacks.call_off(ids) and not theirs:
                raise Refusal(f"{chosen[0].name} is in no fight at this table. /fight show lists the fighters.")
            leaving = [here] if here else theirs
            for each in leaving:
                await work.fights.withdraw(each, ids)
        names = (
            [each.public_name for each in chosen if each.id in here.order.ids]
            if here
            else [each.name for each in chosen]
        )
        await ctx.reply.send(
            notice(f"{listed(names)} {'is' if len(names) == 1 else 'are'} out of the fight."), private=not here
        )

    @app_commands.command()
    async def show(self, interaction: Interaction) -> None:
        """Post the fight's card again, when it has scrolled away."""
        ctx = await at_table(interaction)
        async with ctx.read() as work:
            here = await work.fights.get()
        await board.show(ctx, About.FIGHT, here.id)

    @app_commands.command()
    async def end(self, interaction: Interaction) -> None:
        """GM: end this channel's fight. Wounds stay."""
        ctx = await as_gm(interaction, "/fight show brings the card back.")
        async with ctx.write() as work:
            here = await work.fights.get()
            fighters = await work.characters.by_ids(here.order.ids)
            await work.fights.end(here)
            await work.attacks.call_off(here.order.ids)
        lines = [joined([bold(each.public_name), each.health(in_public=True)]) for each in fighters.values()]
        title = f"The fight is over · {count(here.order.round, 'round')}" if here.order.round else "The fight is over"
        await ctx.reply.public(Card(title, lines, tone=Tone.FIGHT))
