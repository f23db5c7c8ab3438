"""/ask: one card on which the whole party rolls."""

from collections.abc import Sequence

from discord import app_commands
from discord.ext import commands

from cogs.checks import publishing
from cogs.checks.follow_ups import load_public_check
from cogs.checks.saves import load_ask, record_answer, roll_for_npcs
from cogs.public import ask_card, notices
from cogs.ui import board, nudging, pickers, roll_lines, suggest
from cogs.ui.app import Interaction
from cogs.ui.autocomplete import suggests
from cogs.ui.cards import Card, PublicCard, Tone
from cogs.ui.context import Context, as_gm
from cogs.ui.controls import control, entered
from cogs.ui.options import Characters, PublicAmount, PublicModifier, PublicNote, PublicText
from engine.characters.character import Character
from engine.characters.choosing import is_everyone, require_one_game, require_someone_present
from engine.checks import asks, groups
from engine.checks.asks import Ask
from engine.checks.groups import GroupCheck
from engine.dice.amounts import roll_amount
from engine.dice.reading import looks_like_dice
from engine.dice.tree import Node
from engine.errors import Refusal
from engine.play.waiting import is_elsewhere, require_here
from engine.text.parsing import read_note
from engine.views.asks import ask_view
from engine.views.checks import follow_up_views
from storage.post_commit import SubjectKind
from storage.queries.follow_ups import RollRecords
from storage.work import Work


async def _whose_roll(ctx: Context, work: Work, ask: Ask, chosen: str | None) -> Character:
    """Return the character who is to roll for a GM's request: the chosen one, or else one of the user's own."""
    mine = [character for character in ask.yet_to_roll(work.scene) if character.owner_id == ctx.actor.user_id]
    if chosen:
        character = await pickers.one(ctx, work, chosen)
    elif own := next(iter(mine), None) or await work.characters.active():
        character = own
    elif ctx.is_gm:
        raise Refusal("Roll is for a player's own character. To roll for someone, pick them in the menu below it.")
    else:
        raise pickers.no_character(work)
    return character.borrowing_from(await work.characters.party())


def _parse_group_check(
    ctx: Context, members: Sequence[Character], skill: str, difficulty: str | None, modifier: int, damage: bool
) -> tuple[GroupCheck, str]:
    """Parse a skill or dice into a check for these characters, and return it with any label typed after the dice."""
    if not looks_like_dice(skill):
        return groups.read(ctx.settings.default_game, members, skill, difficulty, modifier), ""
    check, label, is_judged = groups.read_dice(members, skill)
    if difficulty or modifier or (damage and not is_judged):
        raise Refusal("With dice, put any modifier and the number to reach in with them, as in 2d6+1>=7.")
    return check, label


def _with_damage(ctx: Context, check: GroupCheck, asked: Sequence[Character], amount: Node, half: bool) -> GroupCheck:
    """Roll the damage for those who fail a group check, and return the check with that damage attached."""
    require_one_game([member for member in asked if not check.why_not(member)], f"{amount} damage")
    total, roll = roll_amount(amount, ctx.dice)
    return check.but(damage=total, damage_roll=roll, half=half)


async def _load_here(work: Work, ask_id: int) -> Ask:
    """Load a GM's request for a check, or refuse if it has gone or is not part of this channel's story."""
    ask = await load_ask(work, ask_id)
    require_here(work.scene, ask)
    return ask


async def _roll(ctx: Context, ask_id: int, chosen: str | None) -> None:
    """Roll and record one character's answer to a GM's request for a check, and redraw the request's card."""
    if ctx.settings.game_files:  # the chance may take long, so it is found before the table is locked
        async with ctx.read() as work:
            ask = await load_ask(work, ask_id)
            rollers = [await _whose_roll(ctx, work, ask, chosen)] if ask.is_live else []
        await ctx.compute_group_odds(ask.check, rollers)
    async with ctx.write() as work:
        await record_answer(work, ask_id, await _whose_roll(ctx, work, await _load_here(work, ask_id), chosen))
    await board.refresh(ctx, SubjectKind.ASK, ask_id)


class Asks(commands.Cog):
    @app_commands.command()
    @suggests(
        skill=suggest.party_skills_or_dice,
        difficulty=suggest.party_difficulties,
        character=suggest.characters_or_everyone,
    )
    async def ask(
        self,
        interaction: Interaction,
        skill: PublicText,
        difficulty: PublicText | None = None,
        modifier: PublicModifier = 0,
        character: Characters | None = None,
        damage: PublicAmount | None = None,
        half: bool = False,
        blind: bool = False,
        note: PublicNote | None = None,
    ) -> None:
        """GM: ask for a check. Each player is pinged, and taps Roll on one card.

        Args:
            skill: A skill or an attribute, which a difficulty and a modifier can follow; or dice
            difficulty: How hard; the game's middling one, unless you say
            modifier: Added to the target in the d100 game, to the dice in the d6 game, or as your game says
            character: Whom, as in Mika, Ren; the whole party, unless you say. NPCs roll at once
            damage: A number or dice, for those who fail, as in a trap or a blast
            half: Those who pass take half of it
            blind: Only GMs can read the results
            note: What it is for. Everyone sees this
        """
        ctx = await as_gm(interaction, "/check rolls for your own character.")
        if (half and not damage) or (damage and blind):
            raise Refusal("Damage would give a blind result away." if damage else "half needs a damage to halve.")
        async with ctx.write() as work:
            named = await pickers.many(ctx, work, character) if character and not is_everyone(character) else None
            party = await work.characters.party()
            if not named:
                require_someone_present(party)
            members = [member.borrowing_from(party) for member in named or party if named or member.is_present]
            check, label = _parse_group_check(ctx, members, skill, difficulty, modifier, bool(damage))
            check = (_with_damage(ctx, check, members, damage, half) if damage else check).but(
                members=named
                and tuple(member.id for member in members if not (member.is_npc and check.why_not(member))),
                seen_in=ctx.actor.seen_in,
                pings=bool(named) or not ctx.actor.in_private_thread,  # there, a ping would add the whole party to it
            )
            purpose = read_note(", ".join(filter(None, (label, note))))  # the two share one limit
            action = await work.record(asks.ask_for(work.scene, check, purpose, blind))
            answers = await roll_for_npcs(work, action)
        await board.show(ctx, SubjectKind.ASK, action.id)
        await publishing.show_npc_changes(ctx, answers)

    @board.draws(SubjectKind.ASK)
    async def draw(self, work: Work, ask_id: int) -> PublicCard:
        """Return the public card of a GM's request for a check, with the answers so far."""
        ask = await load_ask(work, ask_id)
        if is_elsewhere(work.scene, ask):
            return notices.fixed("This is no longer part of this channel’s story.")
        lines = await work.channel_history.of_ask(ask_id) if ask.answered else []
        cause = await load_public_check(work, ask_id) if ask.is_a_save else None
        if cause and cause.steps[0].rolls[0].follow_up:  # a follow-up's roll is on the card of the roll that it follows
            cause = None
        return ask_card.draw(ask_view(work.scene, ask, lines, await RollRecords(work).open_answers(ask), cause))

    @control(ask_card.GM_FOLLOW_UPS, not_for_players="An NPC's numbers stay secret.")
    async def list_follow_ups(self, ctx: Context, ask_id: int) -> None:
        """Show a GM, in private, buttons for the follow-ups to a request's rolls that its public card leaves out."""
        async with ctx.read() as work:
            rolls = (await RollRecords(work).open_answers(await load_ask(work, ask_id))).values()
        views = [view for roll in rolls for view in follow_up_views(roll, True, f" ({roll.character.name})")]
        if not views:
            raise Refusal("These rolls offer no follow-up beyond those on the card.")
        await ctx.reply.private(Card("Follow-ups", rows=[roll_lines.follow_up_buttons(views)], tone=Tone.SECRET))

    @control(ask_card.ANSWER)
    async def answer(self, ctx: Context, ask_id: int) -> None:
        """Roll the requested check for the character of the player who tapped Roll."""
        await _roll(ctx, ask_id, None)

    @control(ask_card.ANSWER_FOR, not_for_players="Tap Roll for your own character.")
    async def answer_for(self, ctx: Context, ask_id: int) -> None:
        """Roll the requested check for the character that a GM picked from the menu."""
        await _roll(ctx, ask_id, entered(ctx.interaction)[0])

    @control(ask_card.NUDGE, not_for_players="Tap Roll for your own character.")
    async def nudge(self, ctx: Context, ask_id: int) -> None:
        """Ping the players who have yet to roll the requested check."""
        async with ctx.read() as work:
            ask = await _load_here(work, ask_id)
            waiting = ask.waiting_on(work.scene)
        await nudging.nudge(ctx, [("A roll", waiting)])

    @control(ask_card.CLOSE, not_for_players="Tap Roll for your own character.")
    async def close(self, ctx: Context, ask_id: int) -> None:
        """Close a request for a check, so that nobody else can roll, and redraw its card."""
        async with ctx.write() as work:
            await work.record(asks.close(await _load_here(work, ask_id)))
        await board.refresh(ctx, SubjectKind.ASK, ask_id)
