"""/ask: one card on which the whole party rolls."""

from collections.abc import Sequence

from discord import app_commands
from discord.ext import commands

from cogs.checks.amending import spend_buttons
from cogs.checks.reveals import READ_ASK, load_ask
from cogs.ui import board, changes, nudging, pickers, results, suggest
from cogs.ui.addresses import UNDO, Address
from cogs.ui.app import Interaction
from cogs.ui.autocomplete import suggests
from cogs.ui.cards import Button, Card, Menu, Row, Style, Tone
from cogs.ui.context import Context, as_gm
from cogs.ui.controls import control, entered
from cogs.ui.entries import summary
from cogs.ui.options import Characters, PublicAmount, PublicModifier, PublicNote, PublicText
from cogs.ui.text import bold, joined
from engine.characters.character import Character
from engine.characters.choosing import is_everyone, listing, require_one_game
from engine.checks import asks, groups
from engine.checks.asks import Ask
from engine.checks.groups import GroupCheck
from engine.combat import harm
from engine.dice.amounts import roll_amount
from engine.dice.reading import looks_like_dice
from engine.dice.tree import Node
from engine.errors import Refusal
from engine.journal.actions import Action, Kind
from engine.journal.lines import Line
from engine.text.parsing import read_note
from engine.text.wording import signed
from storage.post_commit import SubjectKind
from storage.work import Work

ANSWER = Address[int]("ask.roll")
ANSWER_FOR = Address[int]("ask.for")
CLOSE = Address[int]("ask.close")
NUDGE = Address[int]("ask.nudge")

_WITH_WORKING = 12  # more results than this are shown only as a name and a word


def _tally(shown: Sequence[results.Shown]) -> list[str]:
    judged = [each.roll.success for each in shown if each.roll.outcome]
    return [bold(f"{sum(map(bool, judged))} of {len(judged)} passed")] if len(judged) > 1 else []


def _damage_lines(ask: Ask, lines: Sequence[Line]) -> list[str]:
    """Return what the ask's damage did, as far as these lines tell it. Of an NPC, players learn only that it fell."""
    damage = [line for line in lines if line.kind is Kind.DAMAGE and not line.roll and line.character_id]
    told = {line.character_id for line in damage}
    fallen = [line for line in lines if line.roll and line.character_id in ask.felled.keys() - told]
    return [
        *(joined([line.name, *summary(line)]) for line in damage),
        *(joined([line.name, "down"]) for line in fallen),
    ]


def _buttons(ask: Ask, is_waiting: bool, has_dealt_damage: bool) -> list[Button]:
    buttons = []
    if ask.is_live:
        buttons.append(Button("Roll", ANSWER(ask.id), Style.primary if is_waiting else Style.secondary))
        buttons.append(Button("Close (GM)", CLOSE(ask.id)))
    if ask.is_live and is_waiting:
        buttons.append(Button("Nudge (GM)", NUDGE(ask.id)))
    if ask.blind:
        buttons.append(Button("Read (GM)", READ_ASK(ask.id)))
    if has_dealt_damage and ask.action_id and not ask.removed:
        buttons.append(Button("Undo (GM)", UNDO(ask.action_id)))
    return buttons


def _card(
    ask: Ask, shown: Sequence[results.Shown], unanswered: Sequence[Character], damage: Sequence[str], spending: Row
) -> Card:
    check, lines = ask.check, results.note_lines(ask.note)
    request = f"{check.skill} · {check.difficulty}" if check.difficulty else check.skill
    if check.damage is not None:
        dice = f" · {results.working(results.Shown('', check.damage_roll))}" if check.damage_roll else ""
        lines.append(f"{check.damage} damage to those who fail{', and half to the rest' if check.half else ''}{dice}")
    waiting = listing([character for character in unanswered if not ask.why_left_out(character)], for_gm=False)
    if waiting:
        names = ", ".join(entry.name for entry in waiting)
        lines.append(joined([bold("Yet to roll" if ask.is_live else "Did not roll"), names], ": "))
    for result in shown:
        if result.roll == result.roll.without_result():
            lines.append(joined([bold(result.name), "has rolled"]))
        else:
            lines += results.member_lines(result, request)[: 2 if len(shown) <= _WITH_WORKING else 1]
    lines += [*_tally(shown), *damage]
    for character in unanswered:
        if reason := ask.why_left_out(character):
            lines.append(f"{character.public_name} is left out. {reason}")
    footer = ["Undone."] if ask.removed else ["Closed."] if ask.closed else []
    if ask.blind:
        footer.append("Blind: only GMs can read the results, until they reveal them.")
    has_dealt_damage = any(check.damage_for(result.roll) for result in shown)
    rows: list[Row] = [_buttons(ask, bool(waiting), has_dealt_damage), spending]
    if waiting and ask.is_live:
        rows.append(Menu("GM: roll for someone absent…", ANSWER_FOR(ask.id), waiting))
    title = f"{'Everyone roll' if check.members is None else 'Roll'} {request}"
    title += f" · {signed(check.modifier)}" if check.modifier else ""
    ping = list(filter(None, (entry.character.owner_id for entry in waiting))) if check.pings and ask.is_live else []
    return Card(title, lines, rows, Tone.SECRET if ask.blind else Tone.PLAIN, " ".join(footer), ping=ping)


async def _whose_roll(ctx: Context, work: Work, ask: Ask, chosen: str | None) -> Character:
    mine = [character for character in ask.yet_to_roll(work.scene) if character.owner_id == ctx.actor.user_id]
    if chosen:
        character = await pickers.one(ctx, work, chosen)
    elif own := next(iter(mine), None) or await work.characters.active():
        character = own
    elif ctx.is_gm:
        raise Refusal("Roll is for a player's own character. To roll for someone, pick them in the menu below it.")
    else:
        raise pickers.no_character()
    return character.borrowing_from(await work.characters.party())


async def _answer(work: Work, ask_id: int, character: Character) -> Action | None:
    """Record one character's roll, and return the damage that followed from it, if any."""
    action = await work.record(asks.answer(work.scene, await load_ask(work, ask_id), character))
    damage = harm.damage_from_ask(work.scene, await load_ask(work, ask_id), action.rolls[0])
    return damage and await work.record(damage)


def _read(
    ctx: Context, those: Sequence[Character], skill: str, difficulty: str | None, modifier: int, damage: bool
) -> tuple[GroupCheck, str]:
    """The check, and a label that came with its dice."""
    if not looks_like_dice(skill):
        return groups.read(ctx.settings.default_game, those, skill, difficulty, modifier), ""
    check, label, is_judged = groups.read_dice(those, skill)
    if difficulty or modifier or (damage and not is_judged):
        raise Refusal("With dice, put any modifier and the number to reach in with them, as in 2d6+1>=7.")
    return check, label


def _with_damage(ctx: Context, check: GroupCheck, asked: Sequence[Character], amount: Node, half: bool) -> GroupCheck:
    require_one_game([each for each in asked if not check.why_not(each)], f"{amount} damage")
    total, roll = roll_amount(amount, ctx.dice)
    return check.but(damage=total, damage_roll=roll, half=half)


async def _roll(ctx: Context, ask_id: int, chosen: str | None) -> None:
    if ctx.settings.game_files:  # the chance may take long, so it is found before the table is locked
        async with ctx.read() as work:
            ask = await load_ask(work, ask_id)
            rollers = [await _whose_roll(ctx, work, ask, chosen)] if ask.is_live else []
        await ctx.compute_group_odds(ask.check, rollers)
    async with ctx.write() as work:
        await _answer(work, ask_id, await _whose_roll(ctx, work, await load_ask(work, ask_id), chosen))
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
            damage: A number or dice, for those who fail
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
            those = [each.borrowing_from(party) for each in named or party if named or each.is_present]
            check, label = _read(ctx, those, skill, difficulty, modifier, bool(damage))
            check = (_with_damage(ctx, check, those, damage, half) if damage else check).but(
                members=named and tuple(member.id for member in those if not (member.is_npc and check.why_not(member))),
                seen_in=tuple(filter(None, (ctx.actor.channel_id, ctx.actor.open_to))),
                pings=bool(named) or not ctx.actor.in_private_thread,  # there, a ping would add the whole party to it
            )
            purpose = read_note(", ".join(filter(None, (label, note))))  # the two share one limit
            ask_id = (await work.record(asks.ask_for(work.scene, check, purpose, blind))).id
            npcs = [member for member in those if member.is_npc and member.id in (check.members or ())]
            dealt = [await _answer(work, ask_id, npc) for npc in npcs if not npc.is_down]
        await board.show(ctx, SubjectKind.ASK, ask_id)
        if numbers := [line for action in dealt if action for line in changes.lines_of(action, in_public=False)]:
            await ctx.reply.private(Card("Damage to NPCs", numbers, tone=Tone.SECRET))

    @board.draws(SubjectKind.ASK)
    async def draw(self, work: Work, ask_id: int) -> Card:
        ask = await load_ask(work, ask_id)
        lines = await work.history.of_ask(ask_id) if ask.answered else []
        answers = [line for line in lines if line.kind is not Kind.DAMAGE]
        # Damage has fallen by then, and XP can't take that back.
        spending = await spend_buttons(work, answers, named=True) if ask.check.damage is None else []
        shown = results.from_journal(answers)
        return _card(ask, shown, ask.yet_to_roll(work.scene), _damage_lines(ask, lines), spending[:10])

    @control(ANSWER)
    async def answer(self, ctx: Context, ask_id: int) -> None:
        await _roll(ctx, ask_id, None)

    @control(ANSWER_FOR, not_for_players="Tap Roll for your own character.")
    async def answer_for(self, ctx: Context, ask_id: int) -> None:
        await _roll(ctx, ask_id, entered(ctx.interaction)[0])

    @control(NUDGE, not_for_players="Tap Roll for your own character.")
    async def nudge(self, ctx: Context, ask_id: int) -> None:
        async with ctx.read() as work:
            ask = await load_ask(work, ask_id)
            waiting = ask.waiting_on(work.scene)
        await nudging.nudge(ctx, [(f"Roll {ask.check.skill}", waiting)])

    @control(CLOSE, not_for_players="Tap Roll for your own character.")
    async def close(self, ctx: Context, ask_id: int) -> None:
        async with ctx.write() as work:
            await work.record(asks.close(await load_ask(work, ask_id)))
        await board.refresh(ctx, SubjectKind.ASK, ask_id)
