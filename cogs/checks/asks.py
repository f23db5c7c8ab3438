"""/ask: one card on which the whole party rolls."""

from collections.abc import Sequence

from discord import app_commands
from discord.ext import commands

from cogs.checks.amending import spend_buttons
from cogs.checks.reveals import READ_ASK
from cogs.ui import board, pickers, results, suggest
from cogs.ui.addresses import Address
from cogs.ui.app import Interaction
from cogs.ui.autocomplete import suggests
from cogs.ui.cards import Button, Card, Menu, Row, Style, Tone
from cogs.ui.context import Context, as_gm
from cogs.ui.controls import control, entered
from cogs.ui.entries import summary
from cogs.ui.options import Characters, PublicAmount, PublicModifier, PublicNote, PublicText
from cogs.ui.text import bold, joined
from engine.characters.character import Character, require_able
from engine.characters.choosing import is_everyone, listing, require_one_game
from engine.checks import groups
from engine.checks.groups import GroupCheck
from engine.combat import harm
from engine.dice.amounts import roll_amount
from engine.dice.reading import looks_like_dice
from engine.dice.tree import Node
from engine.errors import Refusal
from engine.journal.actions import Action, Kind, Visibility
from engine.text.parsing import read_note
from engine.text.wording import signed
from storage.post_commit import SubjectKind
from storage.queries.asks import Ask
from storage.store import Work

ANSWER = Address[int]("ask.roll")
ANSWER_FOR = Address[int]("ask.for")
CLOSE = Address[int]("ask.close")

_WITH_WORKING = 12  # more results than this are shown only as a name and a word


def _tally(shown: Sequence[results.Shown]) -> list[str]:
    judged = [each.roll.success for each in shown if each.roll.outcome]
    return [bold(f"{sum(map(bool, judged))} of {len(judged)} passed")] if len(judged) > 1 else []


def _card(
    asked: Ask, shown: Sequence[results.Shown], others: Sequence[Character], more: Sequence[str], spending: Row
) -> Card:
    check, lines = asked.check, results.note_lines(asked.note)
    request = f"{check.skill} · {check.difficulty}" if check.difficulty else check.skill
    if check.damage is not None:
        dice = f" · {results.working(results.Shown('', check.damage_roll))}" if check.damage_roll else ""
        lines.append(f"{check.damage} damage to those who fail{', and half to the rest' if check.half else ''}{dice}")
    waiting = listing([each for each in others if not check.why_not(each)], for_gm=False)
    if waiting:
        names = ", ".join(each.name for each in waiting)
        lines.append(joined([bold("Did not roll" if asked.closed else "Yet to roll"), names], ": "))
    for each in shown:
        if each.roll == each.roll.without_result():
            lines.append(joined([bold(each.name), "has rolled"]))
        else:
            lines += results.member_lines(each, request)[: 2 if len(shown) <= _WITH_WORKING else 1]
    lines += [*_tally(shown), *more]
    lines += [f"{each.public_name} is left out. {reason}" for each in others if (reason := check.why_not(each))]
    footer = ["Closed."] if asked.closed else []
    footer += ["Blind: only GMs can read the results, until they reveal them."] if asked.blind else []
    roll = Button("Roll", ANSWER(asked.id), Style.primary if waiting else Style.secondary)
    buttons = [] if asked.closed else [roll, Button("Close (GM)", CLOSE(asked.id))]
    rows: list[Row] = [[*buttons, Button("Read (GM)", READ_ASK(asked.id))] if asked.blind else buttons, spending]
    if waiting and not asked.closed:
        rows.append(Menu("GM: roll for someone absent…", ANSWER_FOR(asked.id), waiting))
    title = f"{'Everyone roll' if check.members is None else 'Roll'} {request}"
    title += f" · {signed(check.modifier)}" if check.modifier else ""
    ping = [each.character.owner_id for each in waiting if each.character.owner_id and check.pings and not asked.closed]
    return Card(title, lines, rows, Tone.SECRET if asked.blind else Tone.PLAIN, " ".join(footer), ping=ping)


async def _whose_roll(ctx: Context, work: Work, asked: Ask, chosen: str | None) -> Character:
    members, answered = asked.check.members, await work.asks.answered(asked.id)
    if chosen:
        who = await pickers.one(ctx, work, chosen)
    elif mine := [each for each in await work.asks.yet_to_roll(asked) if each.owner_id == ctx.actor.user_id]:
        who = mine[0]
    elif active := await work.characters.active():
        who = active
    elif ctx.is_gm:
        raise Refusal("Roll is for a player's own character. To roll for someone, pick them in the menu below it.")
    else:
        raise pickers.no_character()
    if not (who.active if members is None else who.id in members):
        raise Refusal(f"{who.name} was not asked.")
    # Someone who was away may answer the party's ask, and is then back.
    if not asked.check.yet_to_roll(
        [who.with_parts(away=False)], list((await work.characters.by_ids(answered, True)).values())
    ):
        raise Refusal("That has been answered already. Each player rolls once.")
    return who.borrowing_from(await work.characters.party())


async def _answer(ctx: Context, work: Work, asked: Ask, who: Character) -> None:
    rolled = asked.check.rolled_by(who, ctx.dice)
    kind = Kind.DICE if asked.check.is_dice else Kind.CHECK
    visibility = Visibility.BLIND if asked.blind else Visibility.PUBLIC
    action = await work.record(Action(kind, visibility, [rolled], note=asked.note))
    await work.asks.answer(asked.id, who.id, action.id)
    if amount := asked.check.damage_for(rolled.roll):
        now = await work.characters.permitted(who.id)
        await work.record(harm.damaging([(now, amount)], False, ctx.dice)[0])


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
    if ctx.settings.taught:  # the chance may take long, so it is found before the table is locked
        async with ctx.read() as work:
            asked = await work.asks.get(ask_id)
            those = [] if asked.closed else [await _whose_roll(ctx, work, asked, chosen)]
        await ctx.compute_group_odds(asked.check, those)
    async with ctx.write() as work:
        asked = await work.asks.get(ask_id)
        if asked.closed:
            raise Refusal("The GM has closed that request. /check makes a check of your own.")
        who = await _whose_roll(ctx, work, asked, chosen)
        require_able(who, ctx.is_gm, "make a check")
        await _answer(ctx, work, asked, who)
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
                members=named and tuple(each.id for each in those if not (each.is_npc and check.why_not(each))),
                seen_in=tuple(filter(None, (ctx.actor.channel_id, ctx.actor.open_to))),
                pings=bool(named) or not ctx.actor.in_private_thread,  # there, a ping would add the whole party to it
            )
            purpose = read_note(", ".join(filter(None, (label, note))))  # the two share one limit
            asked = await work.asks.get(await work.asks.add(check, purpose, blind))
            for npc in (each for each in those if each.is_npc and each.id in (check.members or ())):
                await _answer(ctx, work, asked, npc)
        await board.show(ctx, SubjectKind.ASK, asked.id)

    @board.draws(SubjectKind.ASK)
    async def draw(self, work: Work, ask_id: int) -> Card:
        asked, answers = await work.asks.get(ask_id), await work.history.of_ask(ask_id)
        hurt = [each for each in answers if each.roll and asked.check.damage_for(each.roll)]
        more = [joined([line.name, *summary(line)]) for line in await work.history.damage_from(hurt)] if hurt else []
        # Damage has fallen by then, and XP can't take that back.
        spending = await spend_buttons(work, answers, named=True) if asked.check.damage is None else []
        return _card(asked, results.from_journal(answers), await work.asks.yet_to_roll(asked), more, spending[:10])

    @control(ANSWER)
    async def answer(self, ctx: Context, ask_id: int) -> None:
        await _roll(ctx, ask_id, None)

    @control(ANSWER_FOR, not_for_players="Tap Roll for your own character.")
    async def answer_for(self, ctx: Context, ask_id: int) -> None:
        await _roll(ctx, ask_id, entered(ctx.interaction)[0])

    @control(CLOSE, not_for_players="Tap Roll for your own character.")
    async def close(self, ctx: Context, ask_id: int) -> None:
        async with ctx.write() as work:
            await work.asks.close(ask_id)
        await board.refresh(ctx, SubjectKind.ASK, ask_id)
