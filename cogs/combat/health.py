"""/damage and /heal: falls, poison and rulings."""

from collections.abc import Callable

from discord import app_commands
from discord.ext import commands

from cogs.combat.attack_card import happening_lines
from cogs.ui import changes, pickers, suggest
from cogs.ui.app import Interaction
from cogs.ui.autocomplete import suggests
from cogs.ui.cards import Card, Tone
from cogs.ui.changes import undo_button
from cogs.ui.context import Context, as_gm
from cogs.ui.text import bold, joined
from engine.characters.character import Character
from engine.characters.choosing import require_one_game
from engine.journal.actions import Action, Change, Kind, Rolled, Visibility, visibility_for
from engine.rules.fighting import Exchange, Side
from engine.rules.sheets import Sheet

Amount = app_commands.Range[int, 1, 100_000]


async def _apply(
    ctx: Context, typed: str, kind: Kind, title: str, work_out: Callable[[Character], Exchange[Sheet]]
) -> None:
    async with ctx.write() as work:
        chosen = await pickers.many(ctx, work, typed)
        require_one_game(chosen, title.capitalize())
        exchanges = [(each, work_out(each)) for each in chosen]
        rolls = [Rolled.by(each, roll) for each, exchange in exchanges for _, roll in exchange.rolls]
        wanted = [Change(each, each.but(sheet=exchange.sheets[Side.TARGET])) for each, exchange in exchanges]
        visibility = visibility_for(chosen, announced=True)
        made = await work.record(Action(kind, visibility, rolls, wanted))
    lines: list[str] = []
    for change, (character, exchange) in zip(wanted, exchanges, strict=True):
        lines += happening_lines(exchange.happenings, {Side.TARGET: character}, in_public=False)
        was, now = (each.health(in_public=False) for each in (character, change.after))
        lines.append(joined([bold(character.name), f"{was} → {now}" if was != now else f"{now}, as before"]))
    rows = [[undo_button(ctx, "Undo (GM)")]] if made.changes else []
    tone = Tone.FIGHT if kind is Kind.DAMAGE else Tone.GOOD
    await ctx.reply.send(
        Card(title, lines, rows, tone, subject=changes.this_action(ctx)), private=visibility is not Visibility.PUBLIC
    )


class Health(commands.Cog):
    @app_commands.command()
    @suggests(character=suggest.characters_or_everyone)
    async def damage(self, interaction: Interaction, character: str, amount: Amount, direct: bool = False) -> None:
        """GM: hurt someone outside an attack, by their game's rules.

        Args:
            character: Who, or Everyone
            amount: How much, before Toughness or the Endurance roll
            direct: Skip Toughness and the Endurance roll
        """
        ctx = await as_gm(interaction, "/attack is how your character does damage.")
        await _apply(
            ctx,
            character,
            Kind.DAMAGE,
            f"{amount} damage",
            lambda each: each.game.need_fights().damage(each.sheet, amount, direct, ctx.dice),
        )

    @app_commands.command()
    @suggests(character=suggest.characters_or_everyone)
    async def heal(self, interaction: Interaction, character: str, amount: Amount) -> None:
        """GM: give back HP, or take away Injury.

        Args:
            character: Who, or Everyone
            amount: How much
        """
        ctx = await as_gm(interaction, "Ask one of them for a rest or a cure.")
        await _apply(
            ctx,
            character,
            Kind.HEAL,
            f"{amount} healing",
            lambda each: Exchange({Side.TARGET: each.game.need_fights().heal(each.sheet, amount)}),
        )
