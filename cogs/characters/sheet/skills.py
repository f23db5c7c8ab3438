"""The Skills page of a sheet, and making a check from it."""

from dataclasses import dataclass
from functools import partial

from discord.ext import commands

from cogs.characters.sheet import frame
from cogs.ui.addresses import Address, short_id
from cogs.ui.cards import LAYOUT_WIDTH, MOST_OPTIONS, Block, Button, Card, Menu, Row, phone_lines
from cogs.ui.context import Context
from cogs.ui.controls import control, entered
from cogs.ui.text import bold, joined
from engine import limits
from engine.characters.character import Character
from engine.errors import Refusal
from engine.rules.plans import Plan
from engine.rules.screens import Form, TextField
from engine.rules.sheets import Trait
from engine.text.names import Named
from engine.text.parsing import read_number
from engine.text.wording import listed

PICK_SKILL = Address[int, int]("sheet.skill")
PICK_SECOND = Address[int, int, int]("sheet.second")
# These take the character, and the short ids of two traits. The second is 0 unless the check adds two together.
PICK_DIFFICULTY = Address[int, int, int]("sheet.check")
OPEN_OPTIONS = Address[int, int, int]("sheet.options")
FILL_OPTIONS = Address[int, int, int]("sheet.options.fill")

_SEPARATOR = " · "
_NO_DIFFICULTY = "·"  # a menu's value can't be empty


@dataclass(frozen=True, kw_only=True)
class _DifficultyOption(Named):
    """A menu entry that shows a difficulty and its chance, and sends only the difficulty."""

    difficulty: str

    @property
    def value(self) -> str:
        return self.difficulty or _NO_DIFFICULTY


def _skill_lines(character: Character) -> list[str]:
    """Return the lines that list a character's trained skills with their numbers, highest first."""
    checks, sheet = character.game.checks, character.sheet
    skills = {trait: checks.number(sheet, trait) for trait in checks.traits(sheet) if not trait.is_attribute}
    trained = [skill for skill in skills if skills[skill] or character.game.listed_number]
    trained.sort(key=lambda skill: -skills[skill])
    lines = phone_lines((f"{skill.name} {character.listed_number(skill)}" for skill in trained), LAYOUT_WIDTH)
    if len(trained) < len(skills):
        lines.append("Any other skill on this sheet is at 0, and can still be tried.")
    return lines or ["Pick what to roll."]


def _trait_options(character: Character) -> list[Named]:
    """Return a menu entry for each of a character's skills and attributes, with its value, in alphabetical order."""
    options = []
    for trait in sorted(character.traits, key=lambda trait: trait.name.casefold()):
        value = character.game.checks.value(character.sheet, trait)
        options.append(Named(trait.name, _SEPARATOR.join(filter(None, (value, trait.about)))))
    return options


async def _difficulty_card(ctx: Context, character: Character, trait: Trait) -> Card:
    """Return the page that asks how hard a check is, with the chance at each difficulty."""
    game = character.game
    descriptions = {level.name: level.about for level in game.checks.difficulties()}
    default = Plan(trait, game.checks.difficulty(None, trait))
    plans = list(game.plans(trait))
    if default not in plans:
        plans.append(default)
    plans += [default.switching((switch.name,)) for switch in character.switches]

    options = []
    for plan in plans[:MOST_OPTIONS]:  # any others can be typed into the form
        label = _SEPARATOR.join(filter(None, (str(plan.difficulty) or "Roll", await ctx.chance(character, plan))))
        difficulty = ", ".join(plan.difficulty.switches) or str(plan.difficulty)
        options.append(_DifficultyOption(label, descriptions.get(str(plan.difficulty), ""), difficulty=difficulty))
    what, prompt = ("a difficulty", "How hard?") if game.checks.difficulties() else ("a way", "Roll…")
    lines = [
        joined([bold(f"{trait.name} {game.checks.value(character.sheet, trait)}"), trait.about]),
        f"Pick {what} to roll {'in secret' if character.is_npc else 'for the channel to see'}.",
    ]
    first_id = short_id(trait.names[0])
    second_id = short_id(trait.names[1]) if trait.parts else 0
    rows: list[Row] = []
    if game.pairs_traits and not trait.parts:
        # Without the party's custom skills, all that a game can have fits in one message.
        others = [option for option in _trait_options(character.but(borrowed=())) if option.name != trait.name]
        rows += frame.menus_for("Add a second trait", partial(PICK_SECOND, character.id, first_id), others)
    rows.append(Menu(prompt, PICK_DIFFICULTY(character.id, first_id, second_id), options))
    rows.append([Button("Modifier, opponent or note", OPEN_OPTIONS(character.id, first_id, second_id))])
    return frame.page_card(character, frame.SKILLS, [Block(lines)], rows)


def _options_form(character: Character, trait: Trait) -> Form:
    """Return the form that asks for a check's difficulty, modifier, opponent and note."""
    game = character.game
    examples = [entry.name for entry in (*game.checks.difficulties()[:2], *game.switches[:1])]
    if game.takes_numbers:
        examples.append("a number")
    fields = (
        TextField("Difficulty", hint=f"Such as {listed(examples, 'or')}." if examples else "This game needs none."),
        TextField("Modifier", hint="Such as +2 or -1."),
        TextField("Opponent", hint="A character's name, for an opposed check."),
        TextField("Note", hint="What you are trying to do.", longest=limits.NOTE_LENGTH),
    )
    return Form("check", "", f"Roll {trait.name}", fields)


async def _check(ctx: Context, character: Character, skill: str, **options: str | int) -> None:
    """Make a check: in public for a player's character, and hidden for an NPC."""
    await frame.run(ctx, "roll" if character.is_npc else "check", skill=skill, character=character.reference, **options)


async def _begin_check(ctx: Context, character_id: int, first_id: int, second_id: int = 0) -> tuple[Character, Trait]:
    """Begin a tap that is about a check, and return the character and the trait, or pair of traits, to roll."""
    await frame.begin_tap(ctx, character_id, frame.SKILLS)
    character = await ctx.permitted_to_check(character_id)
    trait = frame.find_by_short_id(first_id, character.traits, "skill")
    if second_id:
        if not character.game.pairs_traits:
            raise Refusal(f"{character.game.name} no longer adds two traits together.")
        trait = trait.paired_with(frame.find_by_short_id(second_id, character.traits, "skill"))
    return character, trait


class Skills(commands.Cog):
    @frame.draws_page(frame.SKILLS)
    async def draw_skills(self, ctx: Context, character: Character, page_number: int) -> Card:
        """Return the Skills page of a sheet, with the menus for picking one to roll."""
        if character.parts.is_stand_in:
            return frame.page_card(character, frame.SKILLS, [Block(["They have no sheet."])], [])
        blocks = [Block(_skill_lines(character))]
        if character.is_template:
            return frame.page_card(character, frame.SKILLS, blocks, [])
        options = _trait_options(await ctx.permitted_to_check(character.id))
        menus = frame.menu_rows(
            character, frame.SKILLS, page_number, "Roll", partial(PICK_SKILL, character.id), options
        )
        return frame.page_card(character, frame.SKILLS, blocks, menus)

    @control(PICK_SKILL)
    async def pick_skill(self, ctx: Context, character_id: int, menu: int) -> None:
        """Handle the pick of a skill or an attribute to roll, by asking how hard the check is."""
        character, trait = await _begin_check(ctx, character_id, short_id(entered(ctx.interaction)[0]))
        await ctx.reply.update(await _difficulty_card(ctx, character, trait))

    @control(PICK_SECOND)
    async def pick_second(self, ctx: Context, character_id: int, first_id: int, menu: int) -> None:
        """Handle the pick of a second trait to add to a check, by asking how hard the check is."""
        character, pair = await _begin_check(ctx, character_id, first_id, short_id(entered(ctx.interaction)[0]))
        await ctx.reply.update(await _difficulty_card(ctx, character, pair))

    @control(PICK_DIFFICULTY)
    async def pick_difficulty(self, ctx: Context, character_id: int, first_id: int, second_id: int) -> None:
        """Roll a check on the chosen trait, or pair of traits, at the difficulty that was picked from the menu."""
        character, trait = await _begin_check(ctx, character_id, first_id, second_id)
        difficulty = entered(ctx.interaction)[0]
        await _check(ctx, character, trait.name, difficulty="" if difficulty == _NO_DIFFICULTY else difficulty)

    @control(OPEN_OPTIONS)
    async def open_options(self, ctx: Context, character_id: int, first_id: int, second_id: int) -> None:
        """Open the form that asks for a check's difficulty, modifier, opponent and note."""
        character, trait = await _begin_check(ctx, character_id, first_id, second_id)
        await ctx.reply.form(_options_form(character, trait), FILL_OPTIONS(character_id, first_id, second_id))

    @control(FILL_OPTIONS)
    async def fill_options(self, ctx: Context, character_id: int, first_id: int, second_id: int) -> None:
        """Roll a check with the difficulty, modifier, opponent and note that were entered in its form."""
        character, trait = await _begin_check(ctx, character_id, first_id, second_id)
        difficulty, typed_modifier, against, note = map(str.strip, entered(ctx.interaction))
        modifier = read_number(typed_modifier or "0", "A modifier", -limits.MODIFIER, limits.MODIFIER)
        await _check(ctx, character, trait.name, difficulty=difficulty, modifier=modifier, against=against, note=note)
