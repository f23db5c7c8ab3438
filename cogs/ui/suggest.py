"""Autocomplete that several commands share. It offers only what the person typing may know."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from cogs.ui import pickers
from cogs.ui.cards import MOST_OPTIONS
from cogs.ui.context import Context
from engine.characters import choosing
from engine.characters.character import EVERYONE, Character
from engine.characters.choosing import is_everyone, listing
from engine.checks.reading import Split, split, without_switches
from engine.combat.encounter import encounter_in
from engine.dice.reading import looks_like_dice
from engine.dice.rolls import typed_modifier
from engine.errors import Refusal
from engine.rules.game import Game
from engine.rules.plans import Plan
from engine.rules.sheets import Trait
from engine.text.labels import SEPARATOR, without_details
from engine.text.names import Named, exact, matches, search
from engine.text.wording import signed

PARTY = Named(EVERYONE, "the whole party")


def filled(ctx: Context, option: str) -> Any:
    """Return the value of another option of the command that is being typed, or None."""
    value = getattr(ctx.interaction.namespace, option)
    return (without_details(value).partition(SEPARATOR)[0] if isinstance(value, str) else value) or None


async def characters(ctx: Context, typed: str) -> Sequence[Named]:
    """Suggest the characters that the user may act on."""
    async with ctx.read() as work:
        return search(typed, listing(await work.characters.readable(), ctx.is_gm))


async def sheets(ctx: Context, typed: str) -> Sequence[Named]:
    """Suggest the characters that the user may act on and, to a GM, templates."""
    async with ctx.read() as work:
        return search(typed, listing(await work.characters.readable(templates_too=True), ctx.is_gm))


async def several_sheets(ctx: Context, typed: str) -> Sequence[Named]:
    """Suggest to a player their own characters, and to a GM a list of any characters, groups or templates."""
    if not ctx.is_gm:
        return await characters(ctx, typed)
    async with ctx.read() as work:
        return in_a_list(typed, [PARTY, *choosing.choices(await work.characters.readable(templates_too=True))])


def in_a_list(typed: str, options: Sequence[Named]) -> list[Named]:
    """Suggest options that complete the last name in a comma-separated list, keeping the names before it."""
    whole = search(typed, options)
    before, comma, last = typed.rpartition(",")
    if not comma or matches(typed, options):
        return whole
    return [Named(f"{before}, {option.name}", option.about) for option in search(last, options)]


async def characters_or_everyone(ctx: Context, typed: str, fallen_too: bool = False) -> Sequence[Named]:
    """Suggest to a GM Everyone, groups of NPCs and characters, as a list."""
    if not ctx.is_gm:
        return []
    async with ctx.read() as work:
        return in_a_list(typed, [PARTY, *choosing.choices(await work.characters.readable(), fallen_too)])


async def several(ctx: Context, typed: str, fallen_too: bool = False) -> Sequence[Named]:
    """Suggest a list of characters to a GM, and to a player their own."""
    return await characters_or_everyone(ctx, typed, fallen_too) if ctx.is_gm else await characters(ctx, typed)


async def several_rivals(ctx: Context, typed: str) -> Sequence[Named]:
    """Suggest the characters that the user knows of, completing the last name in a list of targets."""
    return in_a_list(typed, await rivals(ctx, ""))


async def first_named(ctx: Context) -> Character:
    """Return the first character in the command's character option, or else the active one."""
    async with ctx.read() as work:
        return (await pickers.several(ctx, work, filled(ctx, "character"), templates_too=True))[0]


async def rivals(ctx: Context, typed: str) -> Sequence[Named]:
    """Suggest the characters that the user knows of: this channel's fighters first, and their own last."""
    async with ctx.read() as work:
        in_sight, fight = await work.characters.in_sight(), encounter_in(work.state, ctx.actor.channel_id)
    fighting = fight.character_ids if fight else []
    in_sight.sort(key=lambda character: (character.owner_id == ctx.actor.user_id, character.id not in fighting))
    return search(typed, listing(in_sight, ctx.is_gm))


async def games(ctx: Context, typed: str) -> Sequence[Named]:
    """Suggest the games that this table can play."""
    return search(typed, list(ctx.games.values()))


@dataclass(frozen=True)
class _Subject:
    """Whose check is being typed: one character's, or else anyone's in a game."""

    game: Game[Any]
    character: Character | None
    traits: Sequence[Trait]


async def _subjects(ctx: Context, for_party: bool) -> list[_Subject]:
    """Return whose check is being typed. `for_party` is for commands that fall on the party unless told otherwise."""
    character = None if for_party else ctx.active
    named = filled(ctx, "character")
    party: Sequence[Character] = []
    async with ctx.read() as work:
        if named and not is_everyone(named):
            character = (await pickers.many(ctx, work, named))[0]
        if character or (for_party and ctx.is_gm):
            party = await work.characters.party()
    if character is None:
        return _subject_per_game(ctx, party)
    character = (character.unhelped if for_party else character).borrowing_from(party)
    # A label may be sent as the option, and a public command's options can be read by all.
    shows_numbers = for_party or not character.is_npc
    return [_Subject(character.game, character if shows_numbers else None, character.traits)]


def _subject_per_game(ctx: Context, party: Sequence[Character]) -> list[_Subject]:
    """Return a subject for each game that the party plays, with the table's own game first."""
    game_ids = {member.game.id for member in party} or {ctx.settings.game}
    subjects = []
    for game_id in sorted(game_ids, key=lambda game_id: (game_id != ctx.settings.game, game_id)):
        game = ctx.games[game_id]
        on_sheets = [trait for member in party if member.game.id == game_id for trait in member.traits]
        subjects.append(_Subject(game, None, list(dict.fromkeys((*game.checks.traits(None), *on_sheets)))))
    return subjects


async def _details(ctx: Context, subject: _Subject, plan: Plan, modifier: int = 0) -> tuple[str, str]:
    """Return the character's value in a trait and their chance. Either is empty if it is not to be shown."""
    character = subject.character
    if character is None:
        return "", ""
    value = character.game.checks.value(character.sheet, plan.trait)
    if filled(ctx, "against"):
        return value, ""
    if isinstance(modifier_option := filled(ctx, "modifier"), int):
        modifier += modifier_option
    return value, await ctx.chance(character, replace(plan, modifiers=typed_modifier(modifier)))


async def skills(ctx: Context, typed: str, for_party: bool = False) -> Sequence[Named]:
    """Suggest checks, keeping any difficulty, switches and modifier that were typed after the skill."""
    found: dict[str, Named] = {}
    for subject in await _subjects(ctx, for_party):
        parts = split(subject.game, typed, subject.traits)
        difficulty = parts.difficulty or filled(ctx, "difficulty") or ""
        for trait in _traits_begun(parts, subject.traits):
            for plan in _plans(subject.game, trait, difficulty):
                plan = plan.switching(tuple(dict.fromkeys((*plan.difficulty.switches, *parts.switches))))
                name = _check_in_words(plan, parts)
                if name not in found and len(found) < MOST_OPTIONS:
                    details = " · ".join(filter(None, await _details(ctx, subject, plan, parts.modifier)))
                    found[name] = Named(name, details or trait.about)
    return list(found.values())


def _traits_begun(parts: Split, traits: Sequence[Trait]) -> list[Trait]:
    """Return the traits, or the pairs of traits, that the typing may become."""
    found = [trait.as_typed(parts.skill) for trait in search(parts.skill, traits)[:MOST_OPTIONS]]
    if not parts.first_skill:
        return found
    return [first.paired_with(second) for first in search(parts.first_skill, traits)[:1] for second in found]


def _check_in_words(plan: Plan, parts: Split) -> str:
    """Spell out a check, with only the parts that were typed in the skill option."""
    words = [plan.trait.title, str(plan.difficulty) if parts.difficulty else ", ".join(parts.switches)]
    if parts.modifier:  # straight after Insane, a bare number would be read as its own
        words.append(f"modifier {signed(parts.modifier)}")
    return " ".join(filter(None, words))


def _plans(game: Game[Any], trait: Trait, typed: str) -> list[Plan]:
    """Return a plan at the typed difficulty or, if that is unfinished, at any that it may become."""
    word, switches = without_switches(game, typed)
    try:
        found = [game.checks.difficulty(word or None, trait)]
    except Refusal:
        found = [game.checks.difficulty(level.name, trait) for level in search(word, game.checks.difficulties())]
    return [Plan(trait, level).switching(switches) for level in found]


async def party_skills_or_dice(ctx: Context, typed: str) -> Sequence[Named]:
    """Suggest to a GM checks for the party. Dice are offered back as they are."""
    if looks_like_dice(typed):
        return [Named(typed.strip(), "dice")]
    return await skills(ctx, typed, for_party=True) if ctx.is_gm else []


async def difficulties(ctx: Context, typed: str, for_party: bool = False) -> Sequence[Named]:
    """Suggest difficulties and switches, with the chance at each once the skill is known."""
    if "+" in typed or "＋" in typed:  # a suggestion would drop the modifier
        return []
    found: list[Named] = []
    for subject in await _subjects(ctx, for_party):
        game = subject.game
        levels = [*game.checks.difficulties(), *game.switches]
        named_traits = matches(filled(ctx, "skill") or "", subject.traits)
        if len(named_traits) != 1:
            found += search(typed, levels)
            continue
        descriptions = {level.name: level.about for level in levels}
        plans = _plans(game, named_traits[0], typed) if typed else _all_plans(game, named_traits[0])
        for plan in plans[:MOST_OPTIONS]:
            if plan.difficulty:
                name = str(plan.difficulty)
                _, chance = await _details(ctx, subject, plan)
                found.append(Named(name, " · ".join(filter(None, (descriptions.get(name), chance)))))
    return found


def _all_plans(game: Game[Any], trait: Trait) -> list[Plan]:
    """Return a plan for each difficulty, and then for each switch at the usual difficulty."""
    usual = Plan(trait, game.checks.difficulty(None, trait))
    return [*game.plans(trait), *(usual.switching((switch.name,)) for switch in game.switches)]


async def party_difficulties(ctx: Context, typed: str) -> Sequence[Named]:
    """Suggest difficulties and switches for a check that falls on the whole party unless a character is named."""
    return await difficulties(ctx, typed, for_party=True)


async def traits(ctx: Context, typed: str) -> Sequence[Named]:
    """Suggest skills and attributes, without the character's numbers."""
    return [trait for subject in await _subjects(ctx, for_party=False) for trait in search(typed, subject.traits)]


async def attribute_lists(ctx: Context, typed: str) -> Sequence[Named]:
    """Suggest lists of attributes, keeping those already typed and completing the last."""
    [subject] = await _subjects(ctx, for_party=False)
    attributes = [trait for trait in subject.traits if trait.is_attribute]
    *before, last = re.split(r"[\W_]+", typed)
    chosen = [found[0].name for word in before if (found := matches(word, attributes))]
    if whole := exact(last, attributes):
        chosen, last = [*chosen, whole.name], ""
    so_far = [Named(", ".join(chosen))] if len(set(chosen)) == len(chosen) > 1 and not last else []
    more = search(last, [attribute for attribute in attributes if attribute.name not in chosen])
    return [*so_far, *(Named(", ".join([*dict.fromkeys(chosen), attribute.name])) for attribute in more)]
