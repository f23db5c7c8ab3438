"""/ask: one card on which the whole party rolls."""

from dataclasses import replace

from discord import app_commands
from discord.ext import commands

from cogs.characters import offers
from cogs.checks import reveals
from cogs.ui import results, suggest
from cogs.ui.app import Interaction
from cogs.ui.autocomplete import suggests
from cogs.ui.cards import Button, Card, Menu, Row, Style, Tone
from cogs.ui.context import NO_CHARACTER, Context, as_gm, at_table
from cogs.ui.controls import Address, control, entered
from cogs.ui.text import bold, joined
from engine.characters.choosing import listing
from engine.checks import groups as group_checks
from engine.checks import rolling
from engine.errors import Refusal
from engine.journal.actions import Action, Kind, Visibility
from engine.text.parsing import read_note
from engine.text.wording import clipped
from storage.queries.asks import Ask
from storage.store import Work

ANSWER = Address[int]("ask.roll")
ANSWER_FOR = Address[int]("ask.for")
CLOSE = Address[int]("ask.close")
READ = Address[int]("ask.read")
REVEAL = Address[int]("ask.reveal")

_WITH_WORKING = 12  # more results than this fit only as a name and a word


def _title(asked: Ask) -> str:
    return f"{asked.check.skill} · {asked.check.difficulty}"


async def _card(work: Work, asked: Ask) -> Card:
    shown = results.from_journal(await work.public_history.of_ask(asked.id))
    answered = await work.asks.answered(asked.id)
    others = [member for member in await work.characters.party() if member.id not in answered]
    able = [member for member in others if asked.check.can_roll(member)]
    waiting, unable = listing(able, for_gm=False), [member.name for member in others if member not in able]

    lines = results.note_lines(asked.note)
    if waiting:
        names = clipped(", ".join(each.name for each in waiting), 500)
        lines.append(joined([bold("Did not roll" if asked.closed else "Yet to roll"), names], ": "))
    for each in shown:
        if each.roll.success is None:
            lines.append(joined([bold(each.name), "has rolled"]))
        else:
            lines += results.member_lines(each, _title(asked))[: 2 if len(shown) <= _WITH_WORKING else 1]
    footer = ["Closed."] if asked.closed else []
    footer += ["Blind: only GMs can read the results, until they reveal them."] if asked.blind else []
    footer += [f"Not on their sheets, or not in their game: {', '.join(unable)}"] if unable else []

    buttons = (
        [] if asked.closed else [Button("Roll", ANSWER(asked.id), Style.primary), Button("Close (GM)", CLOSE(asked.id))]
    )
    rows: list[Row] = [[*buttons, Button("Read (GM)", READ(asked.id))] if asked.blind else buttons]
    if waiting and not asked.closed:
        rows.append(Menu("GM: roll for someone absent…", ANSWER_FOR(asked.id), waiting))
    return Card(
        f"Everyone roll {_title(asked)}", lines, rows, Tone.SECRET if asked.blind else Tone.PLAIN, " ".join(footer)
    )


async def _redraw(ctx: Context, ask_id: int) -> None:
    async with ctx.interaction.client.card_lock(("ask", ask_id)):
        async with ctx.read() as work:
            card = await _card(work, await work.asks.get(ask_id))
        await ctx.reply.update(card)


async def _roll(ctx: Context, ask_id: int, chosen: str | None) -> None:
    async with ctx.write() as work:
        asked = await work.asks.get(ask_id)
        if asked.closed:
            raise Refusal("The GM has closed that request. /check makes a check of your own.")
        who = await ctx.choose(work, chosen) if chosen else await work.characters.active()
        if who is None:
            raise Refusal(NO_CHARACTER)
        if who.id in await work.asks.answered(ask_id):
            raise Refusal(f"{who.name} has answered this one already. Each character rolls once.")
        rolls = [rolling.roll(who, asked.check.for_member(who), ctx.dice)]
        await work.journal.record(
            Action(Kind.CHECK, Visibility.BLIND if asked.blind else Visibility.PUBLIC, rolls, note=asked.note)
        )
        await work.asks.answer(ask_id, who.id)
        made = [] if asked.blind else await work.offers.make(rolls)
    await _redraw(ctx, ask_id)
    await offers.announce(ctx, made)


class Asks(commands.Cog):
    @app_commands.command()
    @suggests(skill=suggest.party_skills, difficulty=suggest.party_difficulties)
    async def ask(
        self,
        interaction: Interaction,
        skill: str,
        difficulty: str | None = None,
        blind: bool = False,
        note: str | None = None,
    ) -> None:
        """GM: ask everyone for a check. Each player taps Roll on one card.

        Args:
            skill: A skill or an attribute. The difficulty can follow it
            difficulty: How hard; the game's middling one, unless you say
            blind: Only GMs can read the results
            note: What it is for. Everyone sees this
        """
        ctx = await as_gm(interaction, "/check rolls for your own character.")
        async with ctx.write() as work:
            check = group_checks.read(ctx.settings.default_game, await work.characters.party(), skill, difficulty, 0)
            asked = await work.asks.add(Ask(check, read_note(note), blind))
            card = await _card(work, asked)
        await ctx.reply.public(card)

    @control(ANSWER)
    async def answer(self, interaction: Interaction, ask_id: int) -> None:
        await _roll(await at_table(interaction), ask_id, None)

    @control(ANSWER_FOR)
    async def answer_for(self, interaction: Interaction, ask_id: int) -> None:
        await _roll(await as_gm(interaction, "Roll is for your own character."), ask_id, entered(interaction)[0])

    @control(CLOSE)
    async def close(self, interaction: Interaction, ask_id: int) -> None:
        ctx = await as_gm(interaction, "Roll is yours.")
        async with ctx.write() as work:
            await work.asks.close(ask_id)
        await _redraw(ctx, ask_id)

    @control(READ)
    async def read(self, interaction: Interaction, ask_id: int) -> None:
        ctx = await as_gm(interaction, "A GM can reveal the results when the time comes.")
        async with ctx.read() as work:
            asked, lines = await work.asks.get(ask_id), await work.history.of_ask(ask_id)
        if not lines:
            raise Refusal("Nobody has answered yet. Tap again when they have.")
        card = results.result_card(results.from_journal(lines), asked.note)
        buttons = [Button("Reveal", REVEAL(ask_id))] if any(line.is_secret for line in lines) else []
        await ctx.reply.private(replace(card, rows=[buttons], tone=Tone.SECRET))

    @control(REVEAL)
    async def reveal(self, interaction: Interaction, ask_id: int) -> None:
        ctx = await as_gm(interaction, "A GM can reveal the results when the time comes.")
        async with ctx.write() as work:
            secret = [line for line in await work.history.of_ask(ask_id) if line.is_secret]
            if not secret:
                raise Refusal("Those results have been revealed already.")
            card, made = await reveals.publish(work, secret)
        await ctx.reply.public(card)
        await offers.announce(ctx, made)
