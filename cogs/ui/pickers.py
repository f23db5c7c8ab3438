"""Which characters a command is about, out of those that the actor may name."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeVar

import discord

from cogs.ui.context import Context
from cogs.ui.remedies import in_words
from cogs.ui.text import bold, joined
from engine.characters import choosing
from engine.characters.character import EVERYONE, Character, Status, require_in_play
from engine.characters.choosing import Listed, find_character, find_many, identify, is_everyone, listing, split_list
from engine.combat.attack import is_under_attack
from engine.combat.npcs import templates_of
from engine.errors import Refusal, Remedy, Unclear, reading
from engine.text.names import Named, exact, key, matches
from storage.work import Work

T = TypeVar("T")


def no_character(work: Work) -> Refusal:
    """Return the refusal for someone who has no active character here."""
    in_play = (character for character in work.state.characters.values() if character.status is Status.IN_PLAY)
    if any(character.owner_id == work.actor.user_id for character in in_play):
        return Refusal("You have no active character at this table.", Remedy.CHOOSE_CHARACTER)
    return Refusal("You have no character at this table.", Remedy.NEW_CHARACTER)


def which_of(listed: Sequence[Named], question: str, option: str) -> Unclear:
    """Return a question to raise, whose buttons each fill in `option` with one of the first ten entries."""
    question += f" For anyone else, send it again with {option}." if listed[10:] else ""
    return Unclear(question, {entry.name: entry.value for entry in listed[:10]}, option)


def about(ctx: Context, characters: list[Character]) -> list[Character]:
    """Record that the command is about these characters, so that its options are hidden if one is an NPC."""
    if ctx.is_gm and ctx.interaction.type is discord.InteractionType.application_command:
        ctx.reply.is_about_npc |= any(character.is_npc for character in characters)
    return characters


async def named(ctx: Context, work: Work, found: Sequence[Character]) -> list[Character]:
    """Load in full the characters that a command is about."""
    return about(ctx, await _load(ctx, work, found))


async def _load(ctx: Context, work: Work, found: Sequence[Character]) -> list[Character]:
    """Load characters in full, and hide the options if they name an NPC by a name that the channel does not know."""
    if ctx.is_gm and ctx.interaction.type is discord.InteractionType.application_command:
        ctx.reply.unannounced |= {character.id for character in found if character.name != character.public_name}
    return await work.characters.in_full(found)


async def among(ctx: Context, work: Work, typed: str, listed: Sequence[Listed]) -> Character:
    """Return the character that the text names out of `listed`, loaded in full."""
    return (await named(ctx, work, [find_character(typed, listed)]))[0]


async def require_own(ctx: Context, work: Work, names: Sequence[str], own: Sequence[Listed]) -> None:
    """Refuse a player who names someone else's character, and say whose it is."""
    unknown = [] if ctx.is_gm else [name for name in names if not (is_everyone(name) or identify(name, own))]
    if unknown:
        choosing.require_own(unknown, own, await work.characters.in_sight(retired_too=True))


async def require_own_list(ctx: Context, work: Work, typed: str, own: Sequence[Character], *others: Named) -> None:
    """Refuse a player whose list names someone else's character. `others` are what else they may name."""
    if not ctx.is_gm:
        listed = listing(own, for_gm=False)
        names = [item.name for item in split_list(typed, listed) if not matches(item.name, others)]
        await require_own(ctx, work, names, listed)


async def require_no_npc(ctx: Context, work: Work, typed: str, allowed: Sequence[Character]) -> None:
    """Refuse a player whose list names an NPC that they know of, in place of one of these characters."""
    if not ctx.is_gm:
        listed = listing(allowed, for_gm=False)
        names = [item.name for item in split_list(typed, listed) if not is_everyone(item.name)]
        npcs = [character for character in await work.characters.in_sight() if character.is_npc]
        choosing.require_own([name for name in names if not identify(name, listed)], listed, npcs)


async def require_none_retired(ctx: Context, work: Work, typed: str) -> None:
    """Refuse a list that names someone who is retired or dead, and say which."""
    in_play, known = await work.characters.in_sight(), await work.characters.in_sight(retired_too=True)
    for character in choosing.named_outside(typed, in_play, known, ctx.is_gm):
        require_in_play(character if ctx.is_gm else character.but(name=character.public_name))


def file_templates(ctx: Context, others: Sequence[Named]) -> list[Listed]:
    """Return, to a GM, the templates in the table's game files. One whose name is taken has its game's id after it."""
    found, names = [], {entry.keys[0] for entry in others}
    for game in sorted(ctx.games.values(), key=lambda game: game.id != ctx.settings.game) if ctx.is_gm else ():
        for template in templates_of(ctx.actor.table.id, game):
            name = f"{template.name} ({game.id})" if key(template.name) in names else template.name
            found.append(Listed(name, f"template in {game.name}", character=template))
            names.add(key(name))
    return found


async def one(
    ctx: Context, work: Work, typed: str | None, option: str = "character", templates_too: bool = False
) -> Character:
    """Return the named character, out of those that the actor may act on, or else their active one."""
    if typed is None and (active := await work.characters.active()):
        return _remember(ctx, option, active)
    listed = listing(await work.characters.readable(templates_too), ctx.is_gm)
    with reading(option):
        if typed is not None:
            await require_own(ctx, work, [typed], listed)
            return _remember(ctx, option, await among(ctx, work, typed, listed))
        if not listed:
            raise no_character(work)
        question = "You have no active character here, which /newchar or /character use would give you."
        question = "Who is this for?" if ctx.is_gm else f"{question} Who is this for?"
        listed.sort(key=lambda entry: (not entry.character.active, entry.character.game.id != ctx.settings.game))
        raise which_of(listed, question, option)


async def look_up(ctx: Context, typed: str | None, templates_too: bool = False) -> Character:
    """Return the named or active character, for a command that changes no sheet. The active one costs no query."""
    if typed is None and ctx.active:
        return _remember(ctx, "character", ctx.active)
    async with ctx.read() as work:
        return await one(ctx, work, typed, templates_too=templates_too)


async def look_up_several(ctx: Context, typed: str | None) -> list[Character]:
    """Return the named characters or else the active one, for a command that has yet to begin its write."""
    if typed is None:
        return [await look_up(ctx, None)]
    async with ctx.read() as work:
        characters = await many(ctx, work, typed)
    return [_remember(ctx, "character", characters[0])] if len(characters) == 1 else characters


async def able_to_try(ctx: Context, character: Character, skill: str) -> Character:
    """Return the character with the party's own skills added, unless the skill is already on their sheet."""
    if exact(skill, character.traits):
        return character
    async with ctx.read() as work:
        return character.borrowing_from(await work.characters.party())


async def many(
    ctx: Context, work: Work, typed: str | None, option: str = "character", templates_too: bool = False
) -> list[Character]:
    """Return the named characters, or else the party, out of those that the actor may act on."""
    with reading(option):
        readable = await work.characters.readable(templates_too)
        await require_own_list(ctx, work, typed or EVERYONE, readable)
        return await named(ctx, work, find_many(typed or EVERYONE, readable, ctx.is_gm, own_only=not ctx.is_gm))


async def several(ctx: Context, work: Work, typed: str | None, templates_too: bool = False) -> list[Character]:
    """Return the named characters, or else the active one."""
    return await many(ctx, work, typed, templates_too=templates_too) if typed else [await one(ctx, work, None)]


async def rivals(ctx: Context, work: Work, typed: str, option: str) -> list[Character]:
    """Return the named characters, out of all that the actor knows of."""
    await require_none_retired(ctx, work, typed)
    with reading(option):
        return await _load(ctx, work, find_many(typed, await work.characters.in_sight(), ctx.is_gm))


async def rival(ctx: Context, work: Work, typed: str, option: str, retired_too: bool = False) -> Character:
    """Return the one named character, out of all that the actor knows of."""
    if not retired_too:
        await require_none_retired(ctx, work, typed)
    with reading(option):
        listed = listing(await work.characters.in_sight(retired_too), ctx.is_gm)
        [character] = await _load(ctx, work, [find_character(typed, listed)])
        return _remember(ctx, option, character)


def _remember(ctx: Context, option: str, character: Character) -> Character:
    """Make any later question be about this character, whoever is active or has its name by then."""
    ctx.settled[option] = character.reference
    return character


async def require_not_under_attack(ctx: Context, work: Work, character: Character, gms_too: bool = False) -> None:
    """Refuse while an attack waits on the character, which a change to the sheet could otherwise escape."""
    if (gms_too or not ctx.is_gm) and is_under_attack(work.state, character.id):
        raise Refusal(f"{character.name} has an attack to answer first. A GM can call it off on its card.")


class LeftOut(NamedTuple):
    """A character for whom a command was refused, while it went ahead for others."""

    character: Character
    reason: str

    @property
    def line(self) -> str:
        """The line of a reply that names the character, and says why they were left out."""
        return joined([bold(self.character.name), f"left out: {self.reason}"])


def for_each(characters: Sequence[Character], do: Callable[[Character], T]) -> tuple[list[T], list[LeftOut]]:
    """Return the results for the characters that `do` accepts, and the rest. Refuse if it accepts none."""
    done, refused = [], []
    for character in characters:
        try:
            done.append(do(character))
        except Refusal as refusal:
            refused.append((character, refusal))
    if not done:
        raise refused[0][1]
    return done, [LeftOut(character, in_words(refusal)) for character, refusal in refused]
