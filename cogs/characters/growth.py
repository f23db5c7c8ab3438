"""/award and /downtime: giving points and XP, and letting game time pass."""

from collections.abc import Sequence
from dataclasses import replace

from discord import app_commands
from discord.ext import commands

from cogs.public.report_card import Hint
from cogs.ui import changes, pickers, suggest
from cogs.ui.app import Interaction
from cogs.ui.autocomplete import suggests
from cogs.ui.context import Context, as_gm
from cogs.ui.options import Characters, Minutes, Note, Text
from engine.characters import awards
from engine.characters.character import EVERYONE
from engine.characters.choosing import listing
from engine.characters.downtime import pass_time
from engine.errors import Refusal, Unclear, reading
from engine.journal.actions import Action, Change, Kind, changing_each, visibility_for
from engine.text import durations
from engine.text.names import Named
from engine.text.wording import count
from engine.views import reports


async def suggest_times(ctx: Context, typed: str) -> Sequence[Named]:
    """Suggest units for a bare number, the parsed time for other text, or common times for nothing."""
    amount = typed.strip()
    if amount.isdecimal() and len(amount) < 5:
        return [Named(count(int(amount), unit).replace(",", "")) for unit in ("hour", "day", "week", "month", "year")]
    if amount:
        return [Named(durations.describe(durations.read(typed)))]
    return list(map(Named, durations.USUAL_TIMES))


class Growth(commands.Cog):
    @app_commands.command()
    @suggests(character=suggest.characters_or_everyone)
    async def award(
        self,
        interaction: Interaction,
        points: app_commands.Range[int, -10_000, 10_000] = 0,
        xp: app_commands.Range[int, -10_000, 10_000] = 0,
        character: Characters | None = None,
        note: Note = "",
    ) -> None:
        """GM: give skill points or XP.

        Args:
            points: Skill points for each. Less than 0 takes back what is unspent
            xp: XP for each. In the d100 game it can turn a failed check. Less than 0 takes back what is unspent
            character: Who; the whole party, unless you say
            note: What for
        """
        ctx = await as_gm(interaction, "/character spend spends the points that you have.")
        if not (points or xp):
            raise Refusal("Say how much to award, in points or xp.")

        async with ctx.write() as work:
            chosen = await pickers.many(ctx, work, character)
            given, left_out = pickers.for_each(chosen, lambda recipient: awards.award(recipient, points, xp, note))
            sheet_changes = [Change(award.before, award.after) for award in given]
            action = await work.record(
                replace(changing_each(Kind.AWARD, sheet_changes, True), note=note, amount=points or xp)
            )
        hints: list[Hint] = []
        if points > 0:
            hints.append("Spend points with /character spend.")
        if xp > 0 and any(recipient.game.experience for recipient in chosen):
            hints.append("A failed check offers to spend XP.")
        await changes.announce(ctx, reports.of_award(action, given, points, xp, left_out), hints=hints)

    @app_commands.command()
    @suggests(time=suggest_times, character=suggest.characters_or_everyone, train=suggest.traits)
    async def downtime(
        self, interaction: Interaction, time: Minutes, character: Characters | None = None, train: Text | None = None
    ) -> None:
        """GM: let game time pass. Characters heal, and d6 characters can train.

        Args:
            time: How long, such as 8 hours or 3 months
            character: Who; the whole party, unless you say
            train: The attribute or skill that they spend it on
        """
        ctx = await as_gm(interaction, "Tell them what you would like to train.")
        async with ctx.write() as work:
            chosen = await pickers.many(ctx, work, character)
            if train and character is None and len(chosen) > 1:
                choices = {entry.name: entry.value for entry in listing(chosen[:9], for_gm=True)}
                with reading("character"):
                    raise Unclear("Who trains?", {**choices, EVERYONE: EVERYONE})
            if train and not any(member.game.training for member in chosen):
                chosen[0].game.require_training()
            rested, left_out = pickers.for_each(chosen, lambda member: Change(member, pass_time(member, time, train)))
            visibility = visibility_for([change.after for change in rested], announced=True)
            action = await work.record(Action(Kind.DOWNTIME, visibility, changes=rested, amount=time))
        hints: list[Hint] = [] if action.changes else ["No sheet changes."]
        await changes.announce(ctx, reports.of_downtime(action, left_out), hints=hints)
