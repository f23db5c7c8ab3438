"""/odds: the exact chance of a check at each difficulty, or of any dice."""

from collections.abc import Sequence
from math import ceil

from discord import app_commands
from discord.ext import commands

from cogs.ui import pickers, suggest
from cogs.ui.app import Interaction
from cogs.ui.autocomplete import suggests
from cogs.ui.cards import MOST_OPTIONS, Card, phone_lines
from cogs.ui.context import Context, at_table, reply_to, table_if_any
from cogs.ui.options import Characters, Text, anywhere
from cogs.ui.queues import Requester, WorkerQueue
from cogs.ui.text import Markup, bar, bold, joined, marked
from engine.characters import saved_rolls
from engine.characters.character import Character
from engine.checks.odds import read_roll_or_check
from engine.dice.display import phrases_for
from engine.dice.notation import contains_dice
from engine.dice.odds import THOROUGH, Odds, cached_odds
from engine.dice.reading import Request, looks_like_dice
from engine.dice.tree import is_comparison
from engine.errors import Refusal, reading
from engine.rules.plans import Plan
from engine.text.names import Named, search
from engine.text.wording import fine_percent, number, percent

_MOST_ROWS, _MOST_KINDS = 21, 4
_TAIL = 0.0005  # totals rarer than this, all told, share the first or the last row
_QUEUE = WorkerQueue(
    capacity=10,
    per_user=3,
    busy_message="Many people are waiting for odds just now. Try again in a moment.",
    user_message="I am still working out your earlier odds. Try again when they have come.",
)


async def suggest_skills_and_rolls(ctx: Context, typed: str) -> Sequence[Named]:
    """Suggest saved rolls, skills and attributes, or nothing while dice are being typed."""
    if looks_like_dice(typed):
        return []
    return [*search(typed, saved_rolls.listed(ctx.active)), *await suggest.traits(ctx, typed)]


async def _check_odds_card(ctx: Context, character: Character, plans: Sequence[Plan]) -> Card:
    """Return the card that gives a character's chance of passing a check at each planned difficulty."""
    game, trait, lines = character.game, plans[0].trait, list[str]()
    abouts = {level.name: level.about for level in game.checks.difficulties()}
    for plan in plans[:MOST_OPTIONS]:
        await ctx.compute_odds((character, plan))
        planned, about = character.planning(plan), abouts.get(plan.difficulty.name)
        chance = game.checks.chance(character.sheet, planned)
        figure = ["Too large for exact odds:"] if chance is None else [bar(chance), bold(percent(chance))]
        lines.append(joined([*figure, plan.difficulty, about and f"({about})"], " "))
        outcomes = game.slow_odds.outcomes(character.sheet, planned) if game.slow_odds else ()
        lines += phone_lines(f"{outcome.name}: {fine_percent(share)}" for outcome, share in outcomes)
    lines += ["Add a difficulty to see any other."] if len(plans) > MOST_OPTIONS else []
    value = " ".join([game.checks.value(character.sheet, trait), *map(str, character.planning(plans[0]).modifiers)])
    return Card(f"{character.name} · {trait.title} {value} · Odds", lines)


def _rows(odds: Odds) -> list[tuple[str, float, float]]:
    """Return a row for each range of totals, with its chance and the chance of that or more."""
    totals, so_far, likely = list(odds.chances), 0.0, []
    for total, chance in odds.chances.items():
        likely += [total] if so_far + chance > _TAIL and so_far < 1 - _TAIL else []
        so_far += chance
    edges = totals if len(totals) <= _MOST_ROWS else likely
    if len(edges) > _MOST_ROWS:
        edges = list(range(edges[0], edges[-1] + 1, ceil((edges[-1] - edges[0] + 1) / _MOST_ROWS)))
    rows: list[tuple[str, float, float]] = []
    for low, high in zip([totals[0], *edges[1:]], [*edges[1:], totals[-1] + 1], strict=True):
        if held := [total for total in totals if low <= total < high]:
            label = number(held[0]) if len(held) == 1 else f"{number(held[0])} to {number(held[-1])}"
            label = f"{number(held[0])}+" if held[-1] == totals[-1] and odds.ends[1] is None else label
            label = f"≤{number(held[-1])}" if held[0] == totals[0] and odds.ends[0] is None else label
            rows.append((label, odds.chance(range(low, high).__contains__), odds.chance(low.__le__) if rows else 1))
    return rows


def _chart(odds: Odds) -> list[str]:
    """Return the lines of a text bar chart of the chance of each dice total, headed by the mean and the range."""
    ends = [f"{word} {number(end)}" for word, end in zip(("Least", "Most"), odds.ends, strict=True) if end is not None]
    rows = _rows(odds)
    wide, highest = max(len(label) for label, _, _ in rows), max(chance for _, chance, _ in rows)
    width = max(4, 13 - wide)  # a phone shows about 30 characters of code
    table = [f"{'':{wide + width + 2}}chance or more"]
    for label, chance, or_more in rows:
        filled = "█" * round(width * chance / highest)
        table.append(f"{label:>{wide}} {filled:{width}} {fine_percent(chance):>6} {fine_percent(or_more):>7}")
    mean = f"{round(odds.mean, 3) + 0:.10g}".replace("-", "−")
    return [bold(" · ".join([f"Mean {mean}", *ends])), Markup("```\n" + "\n".join(table) + "\n```")]


async def _dice_odds_card(requester: Requester, request: Request, character: Character | None) -> Card:
    """Return the card that gives the exact odds of each dice expression in a request, without rolling any."""
    expressions = list(dict.fromkeys(request.expressions))
    if len(expressions) > _MOST_KINDS:
        raise Refusal(f"I give the odds of {_MOST_KINDS} different rolls at a time.")
    lines: list[str] = []
    for expression in expressions:
        if (
            odds := await _QUEUE.run(
                requester, cached_odds, expression, character.numbers if character else {}, THOROUGH
            )
        ) is None:
            raise Refusal(f"I can't work out exact odds for {expression}: it is too large, or may divide by zero.")
        lines += [bold(str(expression))] if len(expressions) > 1 else []
        chance = [joined([bar(odds.chance()), bold(f"{fine_percent(odds.chance())} chance")], " ")]
        lines += chance if is_comparison(expression) else _chart(odds)
        lines += [marked("*Read as: {}*", words)] if (words := phrases_for(expression)) else []
    return Card(f"{'; '.join(map(str, expressions))} · Odds", lines)


class Chances(commands.Cog):
    @app_commands.command()
    @anywhere
    @suggests(skill=suggest_skills_and_rolls, character=suggest.characters)
    async def odds(self, interaction: Interaction, skill: Text, character: Characters | None = None) -> None:
        """See your exact chance at every difficulty, or the odds of any dice, in private.

        Args:
            skill: A skill or an attribute; or dice, such as 4d6kh3 or 2d6+1>=7; or a saved roll
            character: Whose; your active character's, unless you say
        """
        ctx = await at_table(interaction) if character else await table_if_any(interaction)
        roller = await pickers.look_up(ctx, character) if ctx and character else ctx.active if ctx else None
        if ctx and not (looks_like_dice(skill) or contains_dice(skill)):
            roller = await pickers.able_to_try(ctx, roller or await pickers.look_up(ctx, None), skill)
        with reading("skill"):
            wanted = read_roll_or_check(skill, roller)
        if isinstance(wanted, Request):
            card = await _dice_odds_card(Requester.of(interaction), wanted, roller)
        else:
            assert ctx
            assert roller
            card = await _check_odds_card(ctx, roller, wanted)
        await reply_to(interaction).private(card)
