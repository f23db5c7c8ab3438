"""A public check that is not the end of the matter: it may help someone, or have XP spent on it."""

from collections.abc import Sequence
from dataclasses import replace

from discord.ext import commands

from cogs.ui import board, changes, results
from cogs.ui.addresses import SPEND_XP
from cogs.ui.cards import Button, Card, Style, notice
from cogs.ui.context import Context
from cogs.ui.controls import control
from engine.characters.character import Status
from engine.checks import helping
from engine.dice.rolls import Redaction
from engine.errors import Refusal
from engine.journal.lines import Line
from storage.post_commit import SubjectKind
from storage.work import Work


async def spend_buttons(work: Work, checks: Sequence[Line], named: bool) -> list[Button]:
    cast = await work.characters.by_ids([line.character_id or 0 for line in checks])
    prices = ((line, helping.price(cast.get(line.character_id or 0), line)) for line in checks)
    return [
        Button(f"Spend {xp:,} XP{f' ({line.name})' if named else ''}", SPEND_XP(line.action_id, xp), Style.success)
        for line, xp in prices
        if xp
    ]


class Amending(commands.Cog):
    @board.draws(SubjectKind.CHECK)
    async def draw(self, work: Work, action_id: int) -> Card:
        lines = await work.history.of_actions([action_id])
        if not (shown := results.from_journal(lines)):
            return notice("This is no longer in the log.")
        card = results.result_card(shown, lines[0].note)
        card = replace(card, title=f"{card.title} · to help {lines[-1].other_name}") if lines[-1].event else card
        is_redacted = any(each.roll.veil is not Redaction.NOTHING for each in shown)
        working = [results.working_button(action_id)] if is_redacted else []
        return replace(card, rows=[[*await spend_buttons(work, lines[:1], named=False), *working]])

    @control(SPEND_XP)
    async def spend(self, ctx: Context, action_id: int, xp: int) -> None:
        async with ctx.write() as work:
            lines = await work.history.of_actions([action_id])
            who = await work.characters.permitted(lines[0].character_id or 0 if lines else 0)
            if not xp or helping.price(who, lines[0]) != xp:
                raise Refusal(f"{who.name} can no longer spend that. XP goes only on their latest roll, once.")
            helped = await work.characters.by_ids([line.other_id or 0 for line in lines if line.event])
            helped = {each.id: each for each in helped.values() if each.status is Status.IN_PLAY}
            spent = await work.record(helping.spending(who, xp, lines[0], next(iter(helped.values()), None)))
        await board.refresh(
            ctx, *((SubjectKind.ASK, lines[0].ask_id) if lines[0].ask_id else (SubjectKind.CHECK, action_id))
        )
        if len(spent.changes) > 1:
            await ctx.reply.public(changes.card("That helps", spent, changes.lines_of(spent, in_public=True)))
