"""The pages of a character sheet. Each fills about one phone screen."""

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
from engine.characters import about, bag, effects, fields
from engine.characters.character import Character, Status
from engine.rules.plans import Plan
from engine.rules.sheets import Trait
from engine.text.names import Named
from engine.text.wording import signed

TURN_TO = Address[int, str, int]("sheet.page")
PICK_SKILL = Address[int, int]("sheet.skill")
SHOW_GAINS = Address[int]("sheet.gains")
OPEN_ABOUT = Address[int]("about.form")
OPEN_FIELDS = Address[int, str]("fields.form")
DROP_PORTRAIT = Address[int]("about.faceless")

OVERVIEW, SKILLS, BAG, STORY = PAGES = ("Overview", "Skills", "Bag", "Story")
_ITEMS_ON_A_PAGE, _MOST_MENUS = 20, 4
_sections, _lines = partial(section_lines, width=LAYOUT_WIDTH), partial(phone_lines, width=LAYOUT_WIDTH)


def _portrait(character: Character) -> File | None:
    return File("portrait.jpg", about.picture(character)) if character.parts.portrait else None


def _condition_lines(character: Character) -> list[str]:
    """Return the lines for health, counters, effects, help and being away."""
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
        *(f"Effect: {effect}" for effect in effects.in_words(character, False)),
        *([f"Helped: {signed(sum(parts.help.values()))} on their next check"] if parts.help else []),
        *(["Away, until they next act"] if parts.away else []),
    ]


def _overview(character: Character) -> tuple[list[Block], list[Row]]:
    game, sheet = character.game, character.sheet
    blocks = [Block(_condition_lines(character), _portrait(character))]
    if character.parts.is_stand_in:
        return blocks, []
    attributes = [trait for trait in character.traits if trait.is_attribute]
    scores = (f"{attribute.name} {character.listed_number(attribute)}" for attribute in attributes)
    blocks.append(Block([bold("Attributes"), *_lines(scores)]))
    blocks += [Block(_sections([section])) for section in game.display.sections(sheet)[1:] if not section.is_traits]

    buttons = []
    if game.points and game.points.pools(sheet):
        buttons.append(Button("Spend points", spending.SHOW_POOLS(character.id), Style.success))
    if character.is_npc and game.editing:
        buttons.append(Button("Numbers", OPEN_NUMBERS(0, character.id, 0)))
    if game.display.gains(sheet):
        buttons.append(Button("Gains", SHOW_GAINS(character.id)))
    return blocks, [buttons]


def _skills(character: Character) -> tuple[list[Block], list[Row]]:
    if character.parts.is_stand_in:
        return [Block(["They have no sheet."])], []
    checks, sheet = character.game.checks, character.sheet
    skills = {trait: checks.number(sheet, trait) for trait in checks.traits(sheet) if not trait.is_attribute}
    trained = [skill for skill in skills if skills[skill] or character.game.listed_number]
    trained.sort(key=lambda skill: -skills[skill])
    lines = [*_lines(f"{skill.name} {character.listed_number(skill)}" for skill in trained)]
    if len(trained) < len(skills):
        lines.append("Any other is at 0, and can still be tried.")
    return [Block(lines or ["Pick what to roll."])], _skill_menus(character)


def _skill_menus(character: Character) -> list[Row]:
    """Return menus of all that the character can roll, in alphabetical order and split evenly."""
    traits = sorted(character.traits[: _MOST_MENUS * MOST_OPTIONS], key=lambda trait: trait.name.casefold())
    options = []
    for trait in traits:
        value = character.game.checks.value(character.sheet, trait)
        options.append(Named(trait.name, " · ".join(filter(None, (value, trait.about)))))
    menu_count = ceil(len(options) / MOST_OPTIONS)
    size = ceil(len(options) / menu_count)
    menus: list[Row] = []
    for index, start in enumerate(range(0, len(options), size)):
        group = options[start : start + size]
        prompt = f"Roll {group[0].name[:30]} to {group[-1].name[:30]}…" if menu_count > 1 else "Roll…"
        menus.append(Menu(prompt, PICK_SKILL(character.id, index), group))
    return menus


def _bag(character: Character, page: int) -> tuple[list[Block], list[Row]]:
    """Return one page of the bag, counted from 0, under a line for the gear in use."""
    gear, items = character.game.gear, bag.in_words(character.parts.bag)
    in_use = gear.in_use(character.sheet) if gear and not character.parts.is_stand_in else ()
    in_use_line = joined([bold("In use"), ", ".join(in_use)], ": ") if in_use else ""
    last_page = max(0, len(items) - 1) // _ITEMS_ON_A_PAGE
    page = min(page, last_page)
    start = page * _ITEMS_ON_A_PAGE
    lines = items[start : start + _ITEMS_ON_A_PAGE] or ["The bag is empty. /bag add puts things in it."]
    buttons = [
        Button(label, TURN_TO(character.id, BAG, target + 1))
        for label, target in (("Previous", page - 1), ("Next", page + 1))
        if 0 <= target <= last_page
    ]
    return [Block([in_use_line, *lines])], [buttons] if buttons else []


def _story_lines(character: Character, texts: Sequence[str]) -> list[str]:
    """Return the game's fields and these texts, such as the description, under headings. Empty ones are left out."""
    lines: list[str] = [line for name, text in fields.written(character) for line in (bold(name), *text)]
    for field in texts:
        if text := getattr(character.parts, field):
            lines += [bold(field.capitalize()), *text]
    return lines


def _story(character: Character) -> tuple[list[Block], list[Row]]:
    lines = _story_lines(character, list(about.TEXTS))
    if not lines:
        lines = ["Tap Edit to add a description, languages, notes and a portrait."]
    buttons = [Button("Edit", OPEN_ABOUT(character.id))]
    if character.parts.portrait:
        buttons.append(Button("Remove portrait", DROP_PORTRAIT(character.id)))
    field_buttons = [Button(form.label, OPEN_FIELDS(character.id, form.key)) for form in fields.forms(character)]
    return [Block(lines, _portrait(character))], [field_buttons, buttons] if field_buttons else [buttons]


def _tabs(character: Character, current: str) -> Row:
    return [
        Button(name, TURN_TO(character.id, name, 0), Style.primary if name == current else Style.secondary)
        for name in PAGES
    ]


def page(character: Character, name: str, footer: str = "", part: int = 0) -> Card:
    """Return the named page of a sheet. `part` is the page of a long bag, counted from 1."""
    if name == BAG:
        blocks, rows = _bag(character, max(0, part - 1))
    else:
        draw = {OVERVIEW: _overview, SKILLS: _skills, STORY: _story}[name]
        blocks, rows = draw(character)
    return Card(character.name, rows=[*rows, _tabs(character, name)], footer=footer, blocks=blocks)


def in_public(character: Character, footer: str) -> Card:
    """Return the sheet as the channel may see it: one page, with no buttons, bag or notes."""
    sections = _sections(character.game.display.sections(character.sheet)[1:])
    blocks = [
        Block(_condition_lines(character), _portrait(character)),
        Block(sections),
        Block(_story_lines(character, ("description", "languages"))),
    ]
    return Card(character.name, footer=footer, blocks=blocks)


@dataclass(frozen=True, kw_only=True)
class _DifficultyOption(Named):
    """A menu entry that shows a difficulty and its chance, and sends the check to roll."""

    check: str

    @property
    def value(self) -> str:
        return self.check


async def difficulties(ctx: Context, character: Character, trait: Trait) -> Card:
    """Return the card that asks how hard a check is, with the chance at each difficulty."""
    game = character.game
    descriptions = {level.name: level.about for level in game.checks.difficulties()}
    default = Plan(trait, game.checks.difficulty(None, trait))
    plans = list(game.plans(trait))
    if default not in plans:
        plans.append(default)
    plans += [default.switching((switch.name,)) for switch in game.switches]

    options = []
    for plan in plans[:MOST_OPTIONS]:
        label = " · ".join(filter(None, (str(plan.difficulty) or "Roll", await ctx.chance(character, plan))))
        check = f"{trait.name} · {', '.join(plan.difficulty.switches) or plan.difficulty}".rstrip(" ·")
        options.append(_DifficultyOption(label, descriptions.get(str(plan.difficulty), ""), check=check))
    lines = [
        joined([bold(f"{trait.name} {game.checks.value(character.sheet, trait)}"), trait.about]),
        f"Pick one, and it is rolled {'in secret' if character.is_npc else 'for the channel to see'}.",
    ]
    rows = [Menu("How hard?", ROLL_FROM_SHEET(character.id), options), _tabs(character, SKILLS)]
    return Card(character.name, rows=rows, blocks=[Block(lines)])
