"""/damage and /heal: falls, poison, cures and rulings."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from discord import app_commands
from discord.ext import commands

from cogs.ui import changes, pickers, suggest
from cogs.ui.app import Interaction
from cogs.ui.autocomplete import suggests
from cogs.ui.cards import Tone
from cogs.ui.context import Context, as_gm, at_table
from cogs.ui.options import Amount, Characters
from engine.characters.character import Character
from engine.characters.choosing import find_many, listing, require_one_game
from engine.combat import harm
from engine.dice.amounts import roll_amount
from engine.dice.rolls import Roll
from engine.dice.tree import Node
from engine.errors import Refusal, reading
from engine.journal.actions import Action, Change, Kind, Rolled, visibility_for
from engine.text.names import Named
from engine.views import reports
from storage.work import Work


def _amount(ctx: Context, amount: Node, chosen: Sequence[Character], of: str) -> tuple[int, Roll | None]:
    """Roll an amount of damage or healing, and return its total and any roll. Refuse if `chosen` mixes games."""
    require_one_game(chosen, f"{amount} {of}")
    return roll_amount(amount, ctx.dice)


async def _record_with_roll(work: Work, action: Action, roll: Roll | None) -> Action:
    """Record an action, with the dice roll for its amount, if there was one, ahead of its other rolls."""
    return await work.record(replace(action, rolls=[Rolled(None, roll), *action.rolls]) if roll else action)


async def _patients(ctx: Context, work: Work) -> list[Character]:
    """Return whom the caller may heal: for a GM anyone, and for a player any player's character in play."""
    if ctx.is_gm:
        return await work.characters.readable()
    return [character for character in await work.characters.in_sight() if not character.is_npc]


async def suggest_patients(ctx: Context, typed: str) -> Sequence[Named]:
    """Suggest the characters that the user may heal."""
    if ctx.is_gm:
        return await suggest.characters_or_everyone(ctx, typed, fallen_too=True)
    async with ctx.read() as work:
        patients = sorted(await _patients(ctx, work), key=lambda character: not character.active)
    return suggest.in_a_list(typed, [suggest.PARTY, *listing(patients, for_gm=False)])


class Health(commands.Cog):
    @app_commands.command()
    @suggests(character=suggest.characters_or_everyone)
    async def damage(
        self, interaction: Interaction, character: Characters, amount: Amount, direct: bool = False
    ) -> None:
        """GM: hurt someone outside an attack, by their game's rules.

        Args:
            character: Who: a character, a group, a list, or Everyone
            amount: A number or dice, before whatever lessens it in their game. Dice are rolled once for all
            direct: Skips Toughness in the d100 game, Endurance in the d6 game, or a game file's armour
        """
        ctx = await as_gm(interaction, "/attack is how your character does damage.")
        async with ctx.write() as work:
            chosen = await pickers.many(ctx, work, character)
            total, roll = _amount(ctx, amount, chosen, "damage")
            victims = [(victim, total) for victim in chosen]
            wanted, workings = await work.compute(len(victims), partial(harm.damaging, victims, direct, ctx.dice))
            action = await _record_with_roll(work, wanted, roll)
        report = reports.of_damage(action, total, wanted.changes, workings)
        await changes.announce(ctx, report, undo="Undo (GM)", tone=Tone.FIGHT)

    @app_commands.command()
    @suggests(character=suggest_patients)
    async def heal(self, interaction: Interaction, character: Characters, amount: Amount) -> None:
        """Heal someone. A player can heal any player's character, and the table is told.

        Args:
            character: Who: a character, a list, or Everyone
            amount: A number or dice. Dice are rolled once for all
        """
        ctx = await at_table(interaction)
        async with ctx.write() as work:
            patients = await _patients(ctx, work)
            if not ctx.is_gm:
                await pickers.require_none_retired(ctx, work, character)
            with reading("character"):
                await pickers.require_no_npc(ctx, work, character, patients)
                chosen = find_many(character, patients, ctx.is_gm, fallen_too=True)
            chosen = await pickers.named(ctx, work, chosen)
            if not ctx.is_gm:
                if (healer := await work.characters.active()) is None:
                    raise pickers.no_character(work)
                if healer.is_down:
                    raise Refusal(f"{healer.name} is down, and can heal nobody. Ask another player, or a GM.")
                await pickers.require_not_under_attack(ctx, work, healer)
            total, roll = _amount(ctx, amount, chosen, "healing")
            wanted = [Change(patient, harm.healed(patient, total)) for patient in chosen]
            action = await _record_with_roll(
                work, Action(Kind.HEAL, visibility_for(chosen, True), changes=wanted, amount=total), roll
            )
        report = reports.of_healing(action, total, wanted, None if ctx.is_gm else ctx.actor)
        is_own = not ctx.is_gm and all(ctx.actor.may_act_for(change.after) for change in action.character_changes)
        await changes.announce(ctx, report, undo="Undo" if is_own else "Undo (GM)", tone=Tone.GOOD)
