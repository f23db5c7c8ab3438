"""Named conditions: a modifier, damage each turn, and a length."""

from collections.abc import Sequence

from engine import limits
from engine.characters.character import Character
from engine.characters.parts import Effect
from engine.dice.consequences import NewEffect
from engine.dice.rolls import Roll, typed_modifier
from engine.dice.tree import Node
from engine.errors import Refusal
from engine.rules.fighting import DEFENCE, Mark
from engine.text.names import Named, exact, key, pick
from engine.text.wording import count, signed

_NAMES = {
    Mark.SPENT: "Action spent",
    Mark.LOCKED: "Weapon locked",
    Mark.QUICK: "Two turns",
    Mark.COVER: "Cover",
    Mark.DOWN: "Down",
}
_LAST_A_TURN = (Mark.SPENT, Mark.LOCKED, Mark.QUICK)
END_WITH_THE_FIGHT = (*_LAST_A_TURN, Mark.COVER)


def listed(character: Character) -> list[Named]:
    """Return each effect's name, described by what it does."""
    return [Named(name, details(effect)) for name, effect in character.parts.effects.items()]


def details(effect: Effect) -> str:
    """Describe what an effect does, and how long it lasts."""
    parts = []
    if effect.modifier:
        parts.append(f"{signed(effect.modifier)} {'to defend' if effect.on == DEFENCE else effect.on}".strip())
    if effect.damage:
        parts.append(f"{effect.damage} damage a turn")
    if effect.rounds is not None and not effect.mark:
        parts.append(f"{count(effect.rounds, 'turn')} left" if effect.rounds else "last turn")
    if effect.checks:
        parts.append(f"for {count(effect.checks, 'check')}")
    return ", ".join(parts)


def in_words(character: Character, in_public: bool) -> list[str]:
    """Describe each of a character's effects. In public, an NPC's have only their names."""
    phrases = []
    for name, effect in character.parts.effects.items():
        if effect.mark is not Mark.DOWN:
            about = "" if in_public and character.is_npc else details(_on_present_name(effect, character))
            phrases.append(f"{name} ({about})" if about else name)
    return phrases


def _on_present_name(effect: Effect, character: Character) -> Effect:
    """Return an effect with the name that a new version of the game has given to what it is on."""
    target = exact(effect.on, targets(character)) if effect.on else None
    return effect.but(on=target.name) if target else effect


def targets(character: Character) -> list[Named]:
    """Return what an effect can be on: whatever can be checked, and the derived numbers."""
    derived = [number for number in character.sheet.named_numbers() if character.sheet.is_derived(number.name)]
    return list(dict.fromkeys([*character.traits, *derived]))


def _find_target(character: Character, typed: str) -> str:
    """Return the name of the skill or derived number that a typed effect is to modify."""
    options = targets(character)
    if not exact(typed, options) and (counter := exact(typed, character.sheet.named_numbers())):
        raise Refusal(f"{counter.name} is a counter, which an effect can't change. Pick a skill or a derived number.")
    return pick(typed, options, "skill", option="on").name


def adding(
    character: Character,
    name: str,
    by_gm: bool,
    modifier: int = 0,
    on: str | None = None,
    damage: Node | None = None,
    rounds: int | None = None,
) -> Character:
    """Return the character with a new effect, which replaces any of the same name."""
    if on and not modifier:
        raise Refusal("The on option says which skill a modifier applies to. Give a modifier too, or leave it out.")
    target = _find_target(character, on) if on else ""
    if not character.sheet.is_derived(target) or exact(target, character.traits):
        character.game.checks.require_usable(typed_modifier(modifier))
    notation = str(damage) if damage else ""
    if earlier := exact(name, listed(character)):
        character = removing(character, earlier.name, by_gm)
    effect = Effect(modifier=modifier, on=target, damage=notation, rounds=rounds, by_player=not by_gm)
    if sum(other.mark is None for other in character.parts.effects.values()) >= limits.EFFECTS:
        raise Refusal(f"{character.name} has room for {limits.EFFECTS} effects. Remove one first.")
    return character.with_parts(effects={**character.parts.effects, name: effect})


def with_new_effects(character: Character, new_effects: Sequence[NewEffect]) -> Character:
    """Return the character under effects that a rule gives them. Any for which there is no room is left out."""
    for new in new_effects:
        others = {name: effect for name, effect in character.parts.effects.items() if key(name) != key(new.name)}
        if sum(effect.mark is None for effect in others.values()) < limits.EFFECTS:
            effect = Effect(modifier=new.modifier, on=new.on, damage=new.damage, rounds=new.rounds, checks=new.checks)
            character = character.with_parts(effects=others | {new.name: effect})
    return character


def after_check(character: Character, roll: Roll) -> Character:
    """Return the character with one check fewer left on each effect that the roll counts against."""
    applied = {modifier.name for modifier in roll.modifiers}
    remaining = {}
    for name, effect in character.parts.effects.items():
        counts_any_check = not effect.modifier or character.sheet.is_derived(effect.on)
        if not (effect.checks and (name in applied or (roll.what and counts_any_check))):
            remaining[name] = effect
        elif effect.checks > 1:
            remaining[name] = effect.but(checks=effect.checks - 1)
    return character.with_parts(effects=remaining)


def removing(character: Character, typed: str, by_gm: bool) -> Character:
    """Return the character without the named effect. A player can remove only one that they added."""
    name = pick(typed, listed(character), "effect", f"{character.name} has none like it.", option="name").name
    if not (by_gm or character.parts.effects[name].by_player):
        raise Refusal(f"{name} was not added by you, so only a GM can change or remove it.")
    return character.with_parts(
        effects={other: kept for other, kept in character.parts.effects.items() if other != name}
    )


def marked(character: Character, mark: Mark, weapon: str = "", modifier: int = 0) -> Character:
    """Return the character with one of the conditions that a fight's rules give, such as cover."""
    character.game.checks.require_usable(typed_modifier(modifier))
    name = f"Dropped {weapon}" if mark is Mark.DROPPED else _NAMES[mark]
    on = weapon or (DEFENCE if mark is Mark.COVER else "")
    effect = Effect(mark=mark, modifier=modifier, on=on, rounds=1 if mark in _LAST_A_TURN else None)
    others = {other: kept for other, kept in character.parts.effects.items() if key(other) != key(name)}
    return character.with_parts(effects={**others, name: effect})


def unmarked(character: Character, *marks: Mark, weapon: str | None = None) -> Character:
    """Return the character without these conditions. `weapon` limits that to conditions on one weapon."""
    effects = character.parts.effects.items()
    return character.with_parts(
        effects={name: effect for name, effect in effects if not (effect.mark in marks and weapon in (None, effect.on))}
    )


def expired(character: Character) -> Character:
    """Return the character without the effects that were on their last turn."""
    return character.with_parts(
        effects={name: effect for name, effect in character.parts.effects.items() if effect.rounds != 0}
    )


def dropped(character: Character) -> list[str]:
    """Return the weapons that the character has dropped, and must equip again to use."""
    return [effect.on for effect in character.parts.effects.values() if effect.mark is Mark.DROPPED]


def has(character: Character, mark: Mark) -> bool:
    """Return whether the character is under a condition that a fight's rules give, such as cover."""
    return any(effect.mark is mark for effect in character.parts.effects.values())


def following(character: Character, skill: str, new_name: str) -> Character:
    """Return the character with the effects on a skill moved to its new name."""
    effects = character.parts.effects.items()
    return character.with_parts(
        effects={name: effect.but(on=new_name) if effect.on == skill else effect for name, effect in effects}
    )
