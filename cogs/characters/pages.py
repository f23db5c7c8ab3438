"""A sheet's pages, each about one phone screen."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from math import ceil

from cogs.characters import spending
from cogs.ui.addresses import OPEN_NUMBERS, ROLL_FROM_SHEET, Address
from cogs.ui.cards import (
    LAYOUT_WIDTH,
    MOST_OPTIONS,
    Block,
    Button,
    Card,
    File,
    Menu,
    Row,
    Style,
    phone_lines,
    section_lines,
)
from cogs.ui.context import Context
from cogs.ui.text import bold, joined
from engine.characters import about, bag, effects
from engine.characters.character import Character, Status
from engine.rules.plans import Plan
from engine.rules.sheets import Trait
from engine.text.names import Named
from engine.text.wording import number, signed

TURN_TO = Address[int, str, int]("sheet.page")
PICK_SKILL = Address[int, int]("sheet.skill")
SHOW_GAINS = Address[int]("sheet.gains")
OPEN_ABOUT = Address[int]("about.form")
DROP_PORTRAIT = Address[int]("about.faceless")

OVERVIEW, SKILLS, BAG, STORY = PAGES = ("Overview", "Skills", "Bag", "Story")
_ITEMS_ON_A_PAGE, _MOST_MENUS = 20, 4
_sections, _lines = partial(section_lines, width=LAYOUT_WIDTH), partial(phone_lines, width=LAYOUT_WIDTH)


def _portrait(character: Character) -> File | None:
    return File("portrait.jpg", about.picture(character)) if character.parts.portrait else None


def _state(character: Character) -> list[str]:
    parts = character.parts
    if parts.is_stand_in:
        health = [character.health(in_public=False), "They have no sheet."]
    else:
        health = _sections(character.game.display.sections(character.sheet)[:1])
        if character.is_down:
            health.append(bold("Dead" if character.status is Status.DEAD else "Down"))
    return [
        *health,
        *_lines(f"{name} {counter}" for name, counter in character.own_counters.items()),
        *(f"Effect: {each}" for each in effects.in_words(character, False)),
        *([f"Helped: {signed(sum(parts.help.values()))} on their next check"] if parts.help else []),
        *(["Away, until they next act"] if parts.away else []),
    ]


def _overview(character: Character) -> tuple[list[Block], list[Row]]:
    game, blocks, buttons = character.game, [Block(_state(character), _portrait(character))], []
    if character.parts.is_stand_in:
        return blocks, []
    scores = (
        f"{each.name} {number(game.checks.number(character.sheet, each))}"
        for each in character.traits
        if each.is_attribute
    )
    blocks.append(Block([bold("Attributes"), *_lines(scores)]))
    blocks += [Block(_sections([each])) for each in game.display.sections(character.sheet)[1:] if not each.is_traits]
    if game.points and game.points.pools(character.sheet):
        buttons.append(Button("Spend points", spending.SHOW_POOLS(character.id), Style.success))
    if character.is_npc and game.editing:
        buttons.append(Button("Numbers", OPEN_NUMBERS(0, character.id, 0)))
    if game.display.gains(character.sheet):
        buttons.append(Button("Gains", SHOW_GAINS(character.id)))
    return blocks, [buttons]


def _skills(character: Character) -> tuple[list[Block], list[Row]]:
    if character.parts.is_stand_in:
        return [Block(["They have no sheet."])], []
    game, sheet = character.game, character.sheet
    options = [
        Named(each.name, " · ".join(filter(None, (game.checks.value(sheet, each), each.about))))
        for each in sorted(character.traits[: _MOST_MENUS * MOST_OPTIONS], key=lambda each: each.name.casefold())
    ]
    size = ceil(len(options) / ceil(len(options) / MOST_OPTIONS))
    pieces = [options[start : start + size] for start in range(0, len(options), size)]
    menus: list[Row] = [
        Menu(
            f"Roll {each[0].name[:30]} to {each[-1].name[:30]}…" if len(pieces) > 1 else "Roll…",
            PICK_SKILL(character.id, n),
            each,
        )
        for n, each in enumerate(pieces)
    ]
    skills = {each.name: game.checks.number(sheet, each) for each in game.checks.traits(sheet) if not each.is_attribute}
    best = sorted((name for name in skills if skills[name]), key=lambda name: -skills[name])
    rest = ["Any other is at 0, and can still be tried."] if len(best) < len(skills) else []
    lines = _lines(f"{name} {number(skills[name])}" for name in best)
    return [Block([*lines, *rest] or ["Pick what to roll."])], menus


def _bag(character: Character, page: int) -> tuple[list[Block], list[Row]]:
    gear, items = character.game.gear, bag.in_words(character.parts.bag)
    in_use = ", ".join(gear.in_use(character.sheet) if gear and not character.parts.is_stand_in else ())
    last = max(0, len(items) - 1) // _ITEMS_ON_A_PAGE
    page = min(page, last)
    lines = items[page * _ITEMS_ON_A_PAGE :][:_ITEMS_ON_A_PAGE] or ["The bag is empty. /bag add puts things in it."]
    turning = [
        Button(label, TURN_TO(character.id, BAG, to + 1))
        for label, to in (("Previous", page - 1), ("Next", page + 1))
        if 0 <= to <= last
    ]
    return [Block([joined([bold("In use"), in_use], ": ") if in_use else "", *lines])], [turning] if last else []


def _story_lines(character: Character, names: Sequence[str]) -> list[str]:
    texts = ((name, getattr(character.parts, name)) for name in names)
    return [line for name, lines in texts if lines for line in (bold(name.capitalize()), *lines)]


def _story(character: Character) -> tuple[list[Block], list[Row]]:
    lines = _story_lines(character, list(about.TEXTS)) or [
        "Tap Edit to add a description, languages, notes and a portrait."
    ]
    removing = [Button("Remove portrait", DROP_PORTRAIT(character.id))] if character.parts.portrait else []
    return [Block(lines, _portrait(character))], [[Button("Edit", OPEN_ABOUT(character.id)), *removing]]


def _tabs(character: Character, showing: str) -> Row:
    return [
        Button(each, TURN_TO(character.id, each, 0), Style.primary if each == showing else Style.secondary)
        for each in PAGES
    ]


def page(character: Character, name: str, footer: str = "", part: int = 0) -> Card:
    draw = {OVERVIEW: _overview, SKILLS: _skills, BAG: lambda each: _bag(each, max(0, part - 1)), STORY: _story}[name]
    blocks, rows = draw(character)
    return Card(character.name, rows=[*rows, _tabs(character, name)], footer=footer, blocks=blocks)


def in_public(character: Character, footer: str) -> Card:
    """One page with no buttons, less the bag and the notes."""
    sections = _sections(character.game.display.sections(character.sheet)[1:])
    blocks = [
        Block(_state(character), _portrait(character)),
        Block(sections),
        Block(_story_lines(character, ("description", "languages"))),
    ]
    return Card(character.name, footer=footer, blocks=blocks)


@dataclass(frozen=True, kw_only=True)
class _Level(Named):
    picks: str

    @property
    def value(self) -> str:
        return self.picks


async def difficulties(ctx: Context, character: Character, trait: Trait) -> Card:
    game, levels = character.game, []
    abouts, plans = {each.name: each.about for each in game.checks.difficulties()}, game.plans(trait)
    usual = Plan(trait, game.checks.difficulty(None, trait))
    plans = [*plans, *[usual] * (usual not in plans), *(usual.switching((each.name,)) for each in game.switches)]
    for plan in plans[:MOST_OPTIONS]:
        label = " · ".join(filter(None, (str(plan.difficulty) or "Roll", await ctx.chance(character, plan))))
        picks = f"{trait.name} · {', '.join(plan.difficulty.switches) or plan.difficulty}".rstrip(" ·")
        levels.append(_Level(label, abouts.get(str(plan.difficulty), ""), picks=picks))
    lines = [
        joined([bold(f"{trait.name} {game.checks.value(character.sheet, trait)}"), trait.about]),
        f"Pick one, and it is rolled {'in secret' if character.is_npc else 'for the channel to see'}.",
    ]
    rows = [Menu("How hard?", ROLL_FROM_SHEET(character.id), levels), _tabs(character, SKILLS)]
    return Card(character.name, rows=rows, blocks=[Block(lines)])
