"""/check, in public or blind, and /roll, which only the GM sees."""

from collections.abc import Sequence

from discord import app_commands
from discord.ext import commands

from cogs.checks import dice, publishing
from cogs.public import journal_cards
from cogs.ui import board, pickers, suggest
from cogs.ui.addresses import CHECK_AGAIN
from cogs.ui.app import Interaction
from cogs.ui.autocomplete import suggests
from cogs.ui.context import Context, at_table, reply_to
from cogs.ui.controls import control
from cogs.ui.options import Characters, CheckText, Modifier, Note, PublicNote, PublicText, Text
from cogs.ui.questions import offer_commands, run_command
from engine.characters.character import Character, require_able
from engine.checks import groups as group_checks
from engine.checks import repeating, rolling
from engine.checks.helping import attempt as attempt_to_help
from engine.checks.reading import read_check
from engine.dice.reading import looks_like_dice, read
from engine.errors import Refusal, Remedy, reading
from engine.journal.actions import Action, Kind, Rolled, Visibility
from engine.text.names import Named, search
from storage.post_commit import SubjectKind
from storage.queries.retries import Options


async def suggest_rival_skills(ctx: Context, typed: str) -> Sequence[Named]:
    """Suggest a skill for the opponent in a check: to a GM from the opponent's sheet, or else from the roller's."""
    if ctx.is_gm and (against := suggest.filled(ctx, "against")):
        async with ctx.read() as work:
            return search(typed, (await pickers.many(ctx, work, against))[0].traits)
    return await suggest.traits(ctx, typed)


async def _roll_check(
    ctx: Context,
    roller: Character,
    skill: str,
    difficulty: str | None,
    modifier: int,
    against: str | None,
    against_skill: str | None,
) -> Sequence[Rolled]:
    """Roll a check, opposed by any rivals named in `against`, and return its rolls without recording them."""
    roller = await pickers.able_to_try(ctx, roller, skill)
    if against is None:
        if against_skill:
            raise Refusal("against_skill needs a rival. Name one in against.")
        return [await ctx.roll(roller, read_check(roller.game, roller.traits, skill, difficulty, modifier))]
    async with ctx.read() as work:
        named, party = await pickers.rivals(ctx, work, against, "against"), await work.characters.party()
    rivals = [rival for rival in named if rival.id != roller.id] or named
    ctx.settled["against"] = ", ".join(rival.reference for rival in rivals)
    plan = rolling.read_opposed(roller, skill, difficulty, modifier)
    known = (rival if ctx.actor.may_act_for(rival) else roller for rival in rivals)
    traits = [
        rolling.rival_trait(roller.game, plan, against_skill, rival.borrowing_from(party).traits) for rival in known
    ]
    if len(rivals) == 1 and rivals[0].game is roller.game:
        await ctx.compute_odds((roller, plan), (rivals[0].unhelped, rolling.rival_plan(rivals[0], traits[0])))
    return rolling.oppose_each(roller, plan, list(zip(rivals, traits, strict=True)), ctx.dice)


async def _record_and_show_public_check(ctx: Context, rolls: Sequence[Rolled], note: str) -> None:
    await publishing.show_public(ctx, await ctx.record(Action(Kind.CHECK, Visibility.PUBLIC, rolls, note=note)))


async def _record_and_show_hidden_check(
    ctx: Context, rolls: Sequence[Rolled], note: str, left_out: Sequence[str] = ()
) -> None:
    await publishing.show_hidden(
        ctx, await ctx.record(Action(Kind.CHECK, Visibility.HIDDEN, rolls, note=note)), left_out
    )


async def _help(
    ctx: Context, roller: Character, helped: str, skill: str, difficulty: str | None, modifier: int, note: str
) -> None:
    """Have one character try to help another's next check, record that, and show the channel how it went."""
    if roller.game.slow_odds:
        await ctx.compute_odds((roller, read_check(roller.game, roller.traits, skill, difficulty, modifier)))
    async with ctx.write() as work:
        helper = await work.characters.permitted_to_check(roller.id)
        other = await pickers.rival(ctx, work, helped, "helping")
        if other.is_unmet:
            raise Refusal(f"Players here have not met {other.name}, so nobody can help them yet.")
        attempt = attempt_to_help(helper, other, skill, difficulty, modifier, note, ctx.dice)
        actions = [await work.record(step) for step in attempt]
    async with ctx.read() as work:
        lines = await work.channel_history.of_actions([actions[-1].id])
    if actions[0].rolls:
        await board.show(ctx, SubjectKind.CHECK, actions[0].id)
    for line in lines:
        if line.event and line.kind is Kind.HELP:
            await ctx.reply.public(journal_cards.help_given(line))


async def _roll_dice(ctx: Context, typed: str, character: str | None, note: str) -> None:
    """Roll the dice typed into /roll in secret for a GM, or offer a player a button that rolls them in public."""
    roller = await pickers.look_up(ctx, character) if character else ctx.active
    with reading("skill"):
        request = read(typed, roller.numbers if roller else None)
    if character and not request.names:
        raise Refusal("Those dice take no number from a sheet. Leave out character, or name one, as in 2d6+wit.")
    if ctx.is_gm:
        await dice.roll_dice(ctx.interaction, request, roller, Visibility.HIDDEN, note)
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
        helping=suggest.rivals,
        against_skill=suggest_rival_skills,
    )
    async def check(
        self,
        interaction: Interaction,
        skill: CheckText,
        difficulty: CheckText | None = None,
        modifier: Modifier = 0,
        character: Characters | None = None,
        against: Characters | None = None,
        against_skill: PublicText | None = None,
        helping: Characters | None = None,
        blind: bool = False,
        note: PublicNote = "",
    ) -> None:
        """Check a skill or an attribute, for the channel to see.

        Args:
            skill: A skill or an attribute. A difficulty and a modifier can follow it
            difficulty: How hard; the game's middling one, unless you say
            modifier: Added to the target in the d100 game, to your dice in the d6 game, or as your game says
            character: Who; your active character, unless you say
            against: A rival, to make the check opposed
            against_skill: The rival's skill; the same as yours, unless you say
            helping: Someone whose next check this helps, by the game's rule
            blind: Only GMs can read the result
            note: What you are trying to do
        """
        reply_to(interaction).expects_public = True
        ctx = await at_table(interaction)
        roller = await pickers.look_up(ctx, character)
        require_able(roller, ctx.is_gm, "make a check")
        if helping:
            if against or against_skill or blind:
                raise Refusal("Help is given in the open, and against nobody. Leave out against and blind.")
            await _help(ctx, roller, helping, skill, difficulty, modifier, note)
            return
        rolls = await _roll_check(ctx, roller, skill, difficulty, modifier, against, against_skill)
        if blind:
            await ctx.record(Action(Kind.CHECK, Visibility.BLIND, rolls, note=note))
            await board.show(ctx, SubjectKind.ACTION, interaction.id)
        else:
            await _record_and_show_public_check(ctx, rolls, note)

    @control(CHECK_AGAIN)
    async def check_again(self, ctx: Context, action_id: int) -> None:
        """Make the same check for the same character or, if that is someone else's, for the tapper's own."""
        lines = await ctx.app.store.lines_of(ctx.actor.onlooker(), action_id)
        first = lines[0] if lines else None
        if not (first and first.roll and first.character_id) or first.is_secret or first.is_npc:
            raise Refusal("I no longer have that check.", Remedy.MAKE_CHECK)
        async with ctx.read() as work:
            rollers = (await work.characters.by_ids([first.character_id])).values()
        character = next(filter(ctx.actor.may_act_for, rollers), ctx.active)
        if character is None:
            raise pickers.no_character(work)
        if character.game.id != first.roll.game:
            raise Refusal(f"That check is from another game than {character.name}’s.", Remedy.MAKE_CHECK)
        # Someone else's note is not copied, so that they can still erase it.
        note = first.note if first.actor_id == ctx.actor.user_id else ""
        options = {**repeating.options_of(first.roll)._asdict(), "character": character.reference, "note": note}
        await run_command(ctx.interaction, self.check, options)

    @app_commands.command()
    @suggests(
        skill=suggest.party_skills_or_dice,
        difficulty=suggest.party_difficulties,
        character=suggest.characters_or_everyone,
        against=suggest.characters_or_everyone,
        against_skill=suggest_rival_skills,
    )
    async def roll(
        self,
        interaction: Interaction,
        skill: CheckText,
        difficulty: CheckText | None = None,
        modifier: Modifier = 0,
        character: Characters | None = None,
        against: Characters | None = None,
        against_skill: Text | None = None,
        note: Note = "",
    ) -> None:
        """GM: a hidden check, or hidden dice. Nobody else sees a trace.

        Args:
            skill: A skill or an attribute, or dice such as 2d6+1
            difficulty: How hard; the game's middling one, unless you say
            modifier: Added to the target in the d100 game, to the dice in the d6 game, or as your game says
            character: A character, an NPC, a group or a list; the whole party, unless you say
            against: A rival, or for an ambush several, to make the check opposed
            against_skill: The rival's skill; the same one, unless you say
            note: For your own eyes. It stays hidden if you reveal the roll
        """
        ctx = await at_table(interaction)
        if looks_like_dice(skill):
            if difficulty or modifier or against or against_skill:
                raise Refusal("Dice take only a note and a character. Put any numbers in with them, as in 2d6+1>=7.")
            await _roll_dice(ctx, skill, character, note)
            return
        ctx.require_gm("/check rolls for your own character, and with blind:True only GMs read the result.")
        async with ctx.read() as work:
            party = await work.characters.party()
            chosen = [member.unhelped.borrowing_from(party) for member in await pickers.many(ctx, work, character)]
        if character and len(chosen) == 1:
            await _record_and_show_hidden_check(
                ctx, await _roll_check(ctx, chosen[0], skill, difficulty, modifier, against, against_skill), note
            )
            return
        if against or against_skill:
            raise Refusal("In an opposed check, one rolls against one or several. Name that one in character.")
        group = group_checks.read(ctx.settings.default_game, chosen, skill, difficulty, modifier)
        await ctx.compute_group_odds(group, chosen)
        rolls, left_out = pickers.for_each(chosen, lambda member: group.rolled_by(member, ctx.dice))
        await _record_and_show_hidden_check(ctx, rolls, note, [skipped.line for skipped in left_out])
