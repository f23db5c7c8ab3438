"""Renaming and removing a skill that a player added, and finding the saved rolls and effects that name a skill."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import fields, is_dataclass, replace
from typing import Any

from engine import limits
from engine.characters import effects
from engine.characters.character import Character
from engine.characters.parts import RenamedSkill
from engine.dice.reading import Request, read_stored
from engine.dice.tree import Name
from engine.errors import Refusal, Remedy
from engine.rules.fighting import Armed
from engine.rules.game import Game
from engine.rules.sheets import exact_trait
from engine.text.names import key, pick
from engine.text.wording import listed


def rename_skill(character: Character, typed: str, new_name: str, at: int) -> Character:
    """Rename a skill, on the sheet and in all that uses it. `at` is the time, in Unix seconds."""
    skill = _find_own_skill(character, typed)
    renamed = character.but(sheet=character.game.require_editing().rename_skill(character.sheet, skill, new_name))
    [new_name] = _own_skill_names(renamed) - _own_skill_names(character) or [skill]
    former = {
        name: earlier.but(name=new_name) if earlier.name == skill else earlier
        for name, earlier in character.parts.former_skills.items()
        if name not in (skill, new_name)
    }
    latest = [*former.items(), (skill, RenamedSkill(name=new_name, at=at))][-limits.OWN_SKILLS :]
    return _with_uses_renamed(character, renamed, skill, new_name).with_parts(former_skills=dict(latest))


def renamed_between(before: Character, after: Character) -> tuple[str, str] | None:
    """Return the old name and the new, if one of a character's own skills has been renamed."""
    if before.game.editing is None or not (before.has_sheet_loaded and after.has_sheet_loaded):
        return None
    old_names, new_names = _own_skill_names(before), _own_skill_names(after)
    gone, added = old_names - new_names, new_names - old_names
    return (gone.pop(), added.pop()) if len(gone) == len(added) == 1 else None


def following_reversal(before: Character, after: Character, old: str, new: str) -> Character:
    """Return a character after an undo or a redo of a rename, with what has come to use the other name renamed too."""
    with suppress(Refusal):  # a saved roll can't be written with that name
        return _with_uses_renamed(before, after, old, new)
    return after


def _own_skill_names(character: Character) -> set[str]:
    return {skill.name for skill in character.game.require_editing().own_skills(character.sheet)}


def _with_uses_renamed(before: Character, renamed: Character, skill: str, new_name: str) -> Character:
    """Put a skill's new name in every saved roll, effect, made-up weapon and tick that still has the old one."""
    rolls = dict(renamed.parts.rolls)
    for roll_name, request in _rolls_using(before.with_parts(rolls=rolls), skill).items():
        updated = _replace_name(request, skill, new_name)
        if _parse(str(updated), renamed) != updated or len(str(updated)) > limits.SAVED_ROLL_LENGTH:
            raise Refusal(
                f"The saved roll {roll_name} uses {skill}, and could not be written with {new_name}. "
                "Pick a plainer name, or remove that roll first.",
                Remedy.REMOVE_ROLL,
            )
        rolls[roll_name] = str(updated)
    sheet = renamed.sheet.with_tick_moved(skill, new_name)
    if isinstance(sheet, Armed):
        weapons = (weapon.but(skill=new_name) if weapon.skill == skill else weapon for weapon in sheet.made_weapons)
        sheet = sheet.but(made_weapons=tuple(weapons))
    return effects.following(renamed.but(sheet=sheet).with_parts(rolls=rolls), skill, new_name)


def remove_skill(character: Character, typed: str, by_gm: bool) -> Character:
    """Remove a skill. Refuse while a saved roll or an effect uses it."""
    skill = _find_own_skill(character, typed)
    sheet = character.game.require_editing().remove_skill(character.sheet, skill, by_gm)
    rolls = _rolls_using(character, skill)
    uses = [f"the saved roll {name}" for name in rolls]
    uses += [f"the effect {name}" for name, effect in character.parts.effects.items() if effect.on == skill]
    if uses:
        raise Refusal(
            f"{skill} is used by {listed(uses)}. Remove {'those' if len(uses) > 1 else 'that'} first.",
            Remedy.REMOVE_ROLL if rolls else Remedy.REMOVE_EFFECT,
        )
    former = {name: renamed for name, renamed in character.parts.former_skills.items() if renamed.name != skill}
    return character.but(sheet=sheet).with_parts(former_skills=former)


def broken_references(character: Character, new: Game[Any]) -> list[str]:
    """Return the effects, saved rolls and made-up weapons that work now, and would not under a new game file."""
    parts = character.parts
    weapons = character.made_weapons
    if not (parts.effects or parts.rolls or weapons):
        return []
    after = character.under(new)
    lost_keys = set(map(key, character.numbers)) - set(map(key, after.numbers))
    broken = [f"the effect {name}" for name, effect in parts.effects.items() if key(effect.on) in lost_keys]
    for name, notation in parts.rolls.items():
        if _parse(notation, character) and not _parse(notation, after):
            broken.append(f"the saved roll {name}")
    for weapon in weapons:
        could, can = (exact_trait(weapon.skill, one.traits, one.game.pairs_traits) for one in (character, after))
        if could and not can:
            broken.append(f"the weapon {weapon.name}")
    return broken


def references_to(character: Character, keys: Collection[str]) -> list[str]:
    """Return the effects, saved rolls and made-up weapons that use a name with one of these keys."""
    parts = character.parts
    weapons = character.made_weapons
    return [
        *(f"the effect {name}" for name, effect in parts.effects.items() if uses_name(effect.on, character, keys)),
        *(f"the saved roll {name}" for name, notation in parts.rolls.items() if uses_name(notation, character, keys)),
        *(f"the weapon {weapon.name}" for weapon in weapons if uses_name(weapon.skill, character, keys)),
    ]


def uses_name(text: str, character: Character, keys: Collection[str]) -> bool:
    """Return whether a trait, a pair of them or some dice have a name with one of these keys."""
    request = _parse(text, character) if text else None
    return any(key(name) in keys for name in (*text.split("+"), *(request.names if request else ())))


def _find_own_skill(character: Character, typed: str) -> str:
    """Return the proper name of the typed skill, among those that the player added to the sheet."""
    skills = character.game.require_editing().own_skills(character.sheet)
    return pick(typed, skills, "skill of their own", "The sheet shows them.", option="name").name


def _parse(notation: str, character: Character) -> Request | None:
    """Return a saved roll's dice, or None if they can't be read with this character's sheet."""
    with suppress(Refusal):
        return read_stored(notation, character.numbers)
    return None


def _rolls_using(character: Character, skill: str) -> dict[str, Request]:
    """Return the character's saved rolls that name this skill, parsed and keyed by their names."""
    requests = {name: _parse(notation, character) for name, notation in character.parts.rolls.items()}
    return {name: request for name, request in requests.items() if request and skill in request.names}


def _replace_name(node: Any, old: str, new: str) -> Any:
    """Return a copy of a request, or of any part of its tree, with one name replaced throughout."""
    if node == Name(old):
        return Name(new)
    if isinstance(node, tuple):
        return tuple(_replace_name(part, old, new) for part in node)
    if is_dataclass(node) and not isinstance(node, type):
        names = [field.name for field in fields(node) if field.init]
        return replace(node, **{name: _replace_name(getattr(node, name), old, new) for name in names})
    return node
