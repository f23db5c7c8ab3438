"""/check, in public or blind, and /roll, which only the GM sees."""

from collections.abc import Sequence
from dataclasses import replace

from discord import app_commands
from discord.ext import commands

from cogs.checks import dice
from cogs.ui import board, pickers, results, suggest
from cogs.ui.addresses import READ_SECRET
from cogs.ui.app import Interaction
from cogs.ui.autocomplete import suggests
from cogs.ui.cards import Button
from cogs.ui.context import Context, at_table, reply_to
from cogs.ui.options import Modifier
from cogs.ui.questions import offer_commands
from engine.characters.character import Character, require_able
from engine.checks import groups as group_checks
from engine.checks import rolling
from engine.dice.reading import looks_like_dice, read
from engine.dice.rolls import Veil
from engine.errors import Refusal, reading
from engine.journal.actions import Action, Kind, Rolled, Visibility
from engine.text.names import Named, search
from engine.text.parsing import read_note
from storage.aftermath import About, Subject
from storage.queries.retries import Options


async def suggest_rival_skills(ctx: Context, typed: str) -> Sequence[Named]:
    if ctx.is_gm and (against := suggest.filled(ctx, "against")):
        return search(typed, (await pickers.look_up(ctx, against)).traits)
    return await suggest.traits(ctx, typed)


async def _rolls(
    ctx: Context,
    who: Character,
    skill: str,
    difficulty: str | None,
    modifier: int,
    against: str | None,
    against_skill: str | None,
) -> Sequence[Rolled]:
    if against is None:
        if against_skill:
            raise Refusal("against_skill needs a rival. Name one in against.")
        return [rolling.check(who, skill, difficulty, modifier, ctx.dice)]
    async with ctx.read() as work:
        rival = await pickers.rival(ctx, work, against, "against")
    plan = rolling.read_opposed(who, skill, difficulty, modifier)
    trait = rolling.rival_trait(plan, against_skill, (rival if ctx.actor.may_act_for(rival) else who).traits)
    return rolling.oppose(who, plan, rival, trait, ctx.dice)


async def suggest_skills_or_dice(ctx: Context, typed: str) -> Sequence[Named]:
    if looks_like_dice(typed):
        return [Named(typed.strip(), "dice")]
    return await suggest.party_skills(ctx, typed) if ctx.is_gm else []


async def _roll_dice(ctx: Context, typed: str, character: str | None, note: str) -> None:
    who = await pickers.look_up(ctx, character) if character else ctx.active
    with reading("skill"):
        request = read(typed, who.numbers if who else None)
    if character and not request.names:
        raise Refusal("Those dice take no number from a sheet. Leave out character, or name one, as in 2d6+wit.")
    if ctx.is_gm:
        await dice.roll_dice(ctx.interaction, request, who, Visibility.HIDDEN, note)
    else:  # other bots have taught players to type /roll
        choices: dict[str, Options] = {
            f"Roll {request.expressions[0]} in public": {"expression": f"{typed} # {note}" if note else typed}
        }
        await offer_commands(ctx.interaction, "/roll is the GM's hidden roll. Yours is /dice.", "dice", choices)


class Checks(commands.Cog):
    @app_commands.command()
    @suggests(
        skill=suggest.skills,
        difficulty=suggest.difficulties,
        character=suggest.characters,
        against=suggest.rivals,
        against_skill=suggest_rival_skills,
    )
    async def check(
        self,
        interaction: Interaction,
        skill: str,
        difficulty: str | None = None,
        modifier: Modifier = 0,
        character: str | None = None,
        against: str | None = None,
        against_skill: str | None = None,
        blind: bool = False,
        note: str | None = None,
    ) -> None:
        """Check a skill or an attribute, for the channel to see.

        Args:
            skill: A skill or an attribute. A difficulty and a modifier can follow it
            difficulty: How hard; the game's middling one, unless you say
            modifier: Added to the target in the d100 game, or to your dice in the d6 game
            character: Who; your active character, unless you say
            against: A rival, to make the check opposed
            against_skill: The rival's skill; the same as yours, unless you say
            blind: Only GMs can read the result
            note: What you are trying to do
        """
        reply_to(interaction).expects_public = True
        ctx, note = await at_table(interaction), read_note(note)
        who = await pickers.look_up(ctx, character)
        require_able(who, ctx.is_gm, "make a check")
        ctx.reply.options_are_secret = who.is_npc and bool(modifier)
        rolls = await _rolls(ctx, who, skill, difficulty, modifier, against, against_skill)
        action = await ctx.record(
            Action(Kind.CHECK, Visibility.BLIND if blind else Visibility.PUBLIC, rolls, note=note)
        )
        if blind:
            await board.show(ctx, About.ACTION, interaction.id)
            return
        is_veiled = any(each.roll.veil is not Veil.NOTHING for each in rolls)
        buttons = [Button("Working (GM)", READ_SECRET(interaction.id))] if is_veiled else []
        await ctx.reply.public(replace(results.result_card(results.for_table(action.rolls), note), rows=[buttons]))
        if is_veiled and ctx.is_gm:
            await ctx.reply.private(results.result_card(results.for_gm(rolls), both_sides=True))

    @app_commands.command()
    @suggests(
        skill=suggest_skills_or_dice,
        difficulty=suggest.party_difficulties,
        character=suggest.characters_or_everyone,
        against=suggest.rivals,
        against_skill=suggest_rival_skills,
    )
    async def roll(
        self,
        interaction: Interaction,
        skill: str,
        difficulty: str | None = None,
        modifier: Modifier = 0,
        character: str | None = None,
        against: str | None = None,
        against_skill: str | None = None,
        note: str | None = None,
    ) -> None:
        """GM: a hidden check, or hidden dice. Nobody else sees a trace.

        Args:
            skill: A skill or an attribute, or dice such as 2d6+1
            difficulty: How hard; the game's middling one, unless you say
            modifier: Added to the target in the d100 game, or to the dice in the d6 game
            character: A character, an NPC, a band or a list; the whole party, unless you say
            against: A rival, to make the check opposed
            against_skill: The rival's skill; the same one, unless you say
            note: For your own eyes. It stays hidden if you reveal the roll
        """
        ctx, note = await at_table(interaction), read_note(note)
        if looks_like_dice(skill):
            if difficulty or modifier or against or against_skill:
                raise Refusal("Dice take only a note and a character. Put any numbers in with them, as in 2d6+1>=7.")
            await _roll_dice(ctx, skill, character, note)
            return
        ctx.require_gm("/check rolls for your own character, and with blind:True only GMs read the result.")
        async with ctx.read() as work:
            chosen = await pickers.many(ctx, work, character)
        if character and len(chosen) == 1:
            rolls = await _rolls(ctx, chosen[0], skill, difficulty, modifier, against, against_skill)
            left_out: list[str] = []
        elif against or against_skill:
            raise Refusal("An opposed check is one against one. Name one character as well.")
        else:
            group = group_checks.read(ctx.settings.default_game, chosen, skill, difficulty, modifier)
            rolls, left_out = pickers.for_each(chosen, lambda who: rolling.roll(who, group.for_member(who), ctx.dice))
        await ctx.record(Action(Kind.CHECK, Visibility.HIDDEN, rolls, note=note))
        card = await board.draw(ctx, Subject(About.ACTION, interaction.id), ctx.actor)
        await ctx.reply.private(replace(card, lines=[*left_out, *card.lines]))
