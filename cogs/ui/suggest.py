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
from engine.checks.reading import split, without_switches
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
    """What is in another option of the command being typed."""
    value = getattr(ctx.interaction.namespace, option)
    return (without_details(value).partition(SEPARATOR)[0] if isinstance(value, str) else value) or None


async def characters(ctx: Context, typed: str) -> Sequence[Named]:
    async with ctx.read() as work:
        return search(typed, listing(await work.characters.readable(), ctx.is_gm))


def in_a_list(typed: str, options: Sequence[Named]) -> list[Named]:
    """Completes the last of several names."""
    whole = search(typed, options)
    before, comma, last = typed.rpartition(",")
    if not comma or matches(typed, options):
        return whole
    return [Named(f"{before}, {each.name}", each.about) for each in search(last, options)]


async def characters_or_everyone(ctx: Context, typed: str) -> Sequence[Named]:
    if not ctx.is_gm:
        return []
    async with ctx.read() as work:
        return in_a_list(typed, [PARTY, *choosing.choices(await work.characters.readable())])


async def several(ctx: Context, typed: str) -> Sequence[Named]:
    """For a player, their own."""
    return await characters_or_everyone(ctx, typed) if ctx.is_gm else await characters(ctx, typed)


async def several_rivals(ctx: Context, typed: str) -> Sequence[Named]:
    return in_a_list(typed, await rivals(ctx, ""))


async def first_named(ctx: Context) -> Character:
    """Of those in the command's character option; or else the active one."""
    async with ctx.read() as work:
        return (await pickers.several(ctx, work, filled(ctx, "character")))[0]


async def players(ctx: Context, typed: str) -> Sequence[Named]:
    async with ctx.read() as work:
        return in_a_list(typed, [PARTY, *listing(await work.characters.party(), for_gm=False)])


async def rivals(ctx: Context, typed: str) -> Sequence[Named]:
    """Those in this channel's fight come first, and the typist's own character last."""
    async with ctx.read() as work:
        in_sight, fight = await work.characters.in_sight(), await work.fights.in_channel()
    fighting = fight.order.ids if fight else []
    in_sight.sort(key=lambda each: (each.owner_id == ctx.actor.user_id, each.id not in fighting))
    return search(typed, listing(in_sight, ctx.is_gm))


async def games(ctx: Context, typed: str) -> Sequence[Named]:
    return search(typed, list(ctx.games.values()))


@dataclass(frozen=True)
class _Subject:
    """Whose check is being typed: one character's, or else anyone's in a game."""

    game: Game[Any]
    character: Character | None
    traits: Sequence[Trait]


async def _subjects(ctx: Context, for_party: bool) -> list[_Subject]:
    named = filled(ctx, "character")
    if named and not is_everyone(named):
        async with ctx.read() as work:
            character: Character | None = (await pickers.many(ctx, work, named))[0]
    else:
        character = None if for_party else ctx.active
    async with ctx.read() as work:
        party = await work.characters.party() if character or (for_party and ctx.is_gm) else []
    if character:
        character = (character.unhelped if for_party else character).borrowing_from(party)
        # A label may be sent as the option, and a public command's options can be read by all.
        shows_numbers = for_party or not character.is_npc
        return [_Subject(character.game, character if shows_numbers else None, character.traits)]
    game_ids = sorted(
        {member.game.id for member in party} or {ctx.settings.game}, key=lambda id: id != ctx.settings.game
    )
    subjects = []
    for game in (ctx.games[game_id] for game_id in game_ids):
        theirs = [trait for member in party if member.game.id == game.id for trait in member.traits]
        subjects.append(_Subject(game, None, list(dict.fromkeys((*game.checks.traits(None), *theirs)))))
    return subjects


async def _details(ctx: Context, subject: _Subject, plan: Plan, modifier: int = 0) -> tuple[str, str]:
    """The character's value in a trait, and their chance."""
    if (who := subject.character) is None:
        return "", ""
    modifiers = typed_modifier(modifier + (given if isinstance(given := filled(ctx, "modifier"), int) else 0))
    chance = "" if filled(ctx, "against") else await ctx.chance(who, replace(plan, modifiers=modifiers))
    return who.game.checks.value(who.sheet, plan.trait), chance


async def skills(ctx: Context, typed: str, for_party: bool = False) -> Sequence[Named]:
    found: dict[str, Named] = {}
    for subject in await _subjects(ctx, for_party):
        parts = split(subject.game, typed, subject.traits)
        for trait in (each.as_typed(parts.skill) for each in search(parts.skill, subject.traits)[:MOST_OPTIONS]):
            for plan in _plans(subject.game, trait, parts.difficulty or filled(ctx, "difficulty") or ""):
                plan = plan.switching(tuple(dict.fromkeys((*plan.difficulty.switches, *parts.switches))))
                label = " ".join(
                    filter(None, (trait.title, str(plan.difficulty) if parts.difficulty else ", ".join(parts.switches)))
                )
                if parts.modifier:  # straight after Insane, a number would be read as its own
                    label += f" modifier {signed(parts.modifier)}"
                if label not in found and len(found) < MOST_OPTIONS:
                    details = " · ".join(filter(None, await _details(ctx, subject, plan, parts.modifier)))
                    found[label] = Named(label, details or trait.about)
    return list(found.values())


def _plans(game: Game[Any], trait: Trait, typed: str) -> list[Plan]:
    """At the difficulty that is typed, or at those that it may become."""
    word, switches = without_switches(game, typed)
    try:
        found = [game.checks.difficulty(word or None, trait)]
    except Refusal:
        found = [game.checks.difficulty(each.name, trait) for each in search(word, game.checks.difficulties())]
    return [Plan(trait, each).switching(switches) for each in found]


async def party_skills_or_dice(ctx: Context, typed: str) -> Sequence[Named]:
    if looks_like_dice(typed):
        return [Named(typed.strip(), "dice")]
    return await skills(ctx, typed, for_party=True) if ctx.is_gm else []


async def difficulties(ctx: Context, typed: str, for_party: bool = False) -> Sequence[Named]:
    if any(sign in typed for sign in "+＋"):  # a suggestion would drop the modifier
        return []
    found: list[Named] = []
    for subject in await _subjects(ctx, for_party):
        game, traits = subject.game, matches(filled(ctx, "skill") or "", subject.traits)
        rows = [*game.checks.difficulties(), *game.switches]
        if len(traits) != 1:
            found += search(typed, rows)
            continue
        abouts, usual = {row.name: row.about for row in rows}, Plan(traits[0], game.checks.difficulty(None, traits[0]))
        plans = (
            _plans(game, traits[0], typed)
            if typed
            else [*game.plans(traits[0]), *(usual.switching((each.name,)) for each in game.switches)]
        )
        for plan in (each for each in plans[:MOST_OPTIONS] if each.difficulty):
            chance = (await _details(ctx, subject, plan))[1]
            found.append(
                Named(str(plan.difficulty), " · ".join(filter(None, (abouts.get(str(plan.difficulty)), chance))))
            )
    return found


async def party_difficulties(ctx: Context, typed: str) -> Sequence[Named]:
    return await difficulties(ctx, typed, for_party=True)


async def traits(ctx: Context, typed: str) -> Sequence[Named]:
    """Skills and attributes by name alone."""
    return [trait for subject in await _subjects(ctx, for_party=False) for trait in search(typed, subject.traits)]


async def attribute_lists(ctx: Context, typed: str) -> Sequence[Named]:
    """Completes the last of several attributes."""
    [subject] = await _subjects(ctx, for_party=False)
    attributes = [trait for trait in subject.traits if trait.is_attribute]
    *before, last = re.split(r"[\W_]+", typed)
    chosen = [found[0].name for word in before if (found := matches(word, attributes))]
    if whole := exact(last, attributes):
        chosen, last = [*chosen, whole.name], ""
    so_far = [Named(", ".join(chosen))] if len(set(chosen)) == len(chosen) > 1 and not last else []
    more = search(last, [attribute for attribute in attributes if attribute.name not in chosen])
    return [*so_far, *(Named(", ".join([*dict.fromkeys(chosen), each.name])) for each in more)]
