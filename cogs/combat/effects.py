"""/effect: named conditions, in and out of fights."""

from collections.abc import Sequence

from discord import app_commands
from discord.ext import commands

from cogs.ui import changes, pickers, suggest
from cogs.ui.app import Interaction
from cogs.ui.autocomplete import suggests
from cogs.ui.context import Context, at_table
from cogs.ui.options import Amount, Characters, EffectName, Modifier, Text
from engine.characters import effects
from engine.characters.choosing import require_one_game
from engine.journal.actions import Change, Kind, changing_each
from engine.text.names import Named, search
from engine.views import reports


async def suggest_effects(ctx: Context, typed: str) -> Sequence[Named]:
    """Suggest the effects that are on the chosen character."""
    return search(typed, effects.listed(await suggest.first_named(ctx)))


async def suggest_targets(ctx: Context, typed: str) -> Sequence[Named]:
    """Suggest the skills and derived numbers that an effect's modifier can apply to."""
    return search(typed, effects.targets(await suggest.first_named(ctx)))


class Effects(commands.GroupCog, name="effect", description="Poison, blessings and other conditions"):
    @app_commands.command()
    @suggests(character=suggest.several, on=suggest_targets)
    async def add(
        self,
        interaction: Interaction,
        name: EffectName,
        character: Characters | None = None,
        modifier: Modifier = 0,
        on: Text | None = None,
        damage: Amount | None = None,
        rounds: app_commands.Range[int, 1, 1000] | None = None,
    ) -> None:
        """Put an effect on a character. A player can put one on their own.

        Args:
            name: Such as Poisoned. Players see the name, even on an NPC
            character: Who: a character, a group, a list, or Everyone; your active character, unless you say
            modifier: Added to every check and fight roll
            on: The one skill that the modifier is for, or a derived number for it to change
            damage: A number or dice, taken directly at the start of each of their turns
            rounds: How many of their turns it lasts; until it is removed, unless you say
        """
        ctx = await at_table(interaction)
        async with ctx.write() as work:
            chosen = await pickers.several(ctx, work, character)
            if modifier or damage:
                require_one_game(chosen, "That effect's number")
            for target in chosen:
                await pickers.require_not_under_attack(ctx, work, target)
            made = [
                Change(target, effects.adding(target, name, ctx.is_gm, modifier, on, damage, rounds))
                for target in chosen
            ]
            action = await work.record(changing_each(Kind.EFFECT, made, announced=True))
        await changes.announce(ctx, reports.of_changes(action), "Effect", undo="Undo")

    @app_commands.command()
    @suggests(name=suggest_effects, character=suggest.several)
    async def remove(self, interaction: Interaction, name: Text, character: Characters | None = None) -> None:
        """End an effect. A player can end only those that they added.

        Args:
            name: The effect
            character: Whose: a character, a group, a list, or Everyone; your active character's, unless you say
        """
        ctx = await at_table(interaction)
        async with ctx.write() as work:
            chosen = await pickers.several(ctx, work, character)
            for target in chosen:
                await pickers.require_not_under_attack(ctx, work, target)
            made, _ = pickers.for_each(chosen, lambda target: Change(target, effects.removing(target, name, ctx.is_gm)))
            action = await work.record(changing_each(Kind.EFFECT, made, announced=True))
        await changes.announce(ctx, reports.of_changes(action), "Effect ended", undo="Undo")
