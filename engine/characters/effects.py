"""Named conditions: a modifier, damage each turn, and a length."""

from collections.abc import Sequence

from engine import limits
from engine.characters.character import Character
from engine.characters.parts import Effect
from engine.dice.rolls import typed_modifier
from engine.dice.tree import Node
from engine.errors import Refusal
from engine.rules.consequences import NewEffect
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
    return [Named(name, details(effect)) for name, effect in character.parts.effects.items()]


def details(effect: Effect) -> str:
    modifier = f"{signed(effect.modifier)} {'to defend' if effect.on == DEFENCE else effect.on}".strip()
    length = "last turn" if effect.rounds == 0 else f"{count(effect.rounds or 0, 'turn')} left"
    parts = [modifier if effect.modifier else "", effect.damage and f"{effect.damage} damage a turn"]
    return ", ".join(filter(None, [*parts, "" if effect.rounds is None or effect.mark else length]))


def in_words(character: Character, in_public: bool) -> list[str]:
    """An NPC's show by name only."""
    shown = (each for each in listed(character) if character.parts.effects[each.name].mark is not Mark.DOWN)
    return [
        f"{each.name} ({each.about})" if each.about and not (in_public and character.is_npc) else each.name
        for each in shown
    ]


def targets(character: Character) -> list[Named]:
    """Return what an effect can be on: whatever can be checked, and the derived numbers."""
    derived = [number for number in character.sheet.named_numbers() if character.sheet.is_derived(number.name)]
    return list(dict.fromkeys([*character.traits, *derived]))


def _find_target(character: Character, typed: str) -> str:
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
    """In place of any of the same name."""
    if on and not modifier:
        raise Refusal("on says which skill a modifier is for. Give a modifier too, or leave it out.")
    target = _find_target(character, on) if on else ""
    if not character.sheet.is_derived(target) or exact(target, character.traits):
        character.game.checks.require_usable(typed_modifier(modifier))
    notation = str(damage) if damage else ""
    if earlier := exact(name, listed(character)):
        character = removing(character, earlier.name, by_gm)
    effect = Effect(modifier=modifier, on=target, damage=notation, rounds=rounds, by_player=not by_gm)
    if sum(each.mark is None for each in character.parts.effects.values()) >= limits.EFFECTS:
        raise Refusal(f"{character.name} has room for {limits.EFFECTS} effects. Remove one first.")
    return character.with_parts(effects={**character.parts.effects, name: effect})


def with_new_effects(character: Character, new_effects: Sequence[NewEffect]) -> Character:
    """Return the character under effects that a rule gives them. Any for which there is no room is left out."""
    for new in new_effects:
        others = {name: effect for name, effect in character.parts.effects.items() if key(name) != key(new.name)}
        if sum(effect.mark is None for effect in others.values()) < limits.EFFECTS:
            effect = Effect(modifier=new.modifier, on=new.on, damage=new.damage, rounds=new.rounds)
            character = character.with_parts(effects=others | {new.name: effect})
    return character


def removing(character: Character, typed: str, by_gm: bool) -> Character:
    name = pick(typed, listed(character), "effect", f"{character.name} has none like it.", option="name").name
    if not (by_gm or character.parts.effects[name].by_player):
        raise Refusal(f"{name} was not put there by you, so only a GM can change or remove it.")
    return character.with_parts(
        effects={other: each for other, each in character.parts.effects.items() if other != name}
    )


def marked(character: Character, mark: Mark, weapon: str = "", modifier: int = 0) -> Character:
    character.game.checks.require_usable(typed_modifier(modifier))
    name = f"Dropped {weapon}" if mark is Mark.DROPPED else _NAMES[mark]
    on = weapon or (DEFENCE if mark is Mark.COVER else "")
    effect = Effect(mark=mark, modifier=modifier, on=on, rounds=1 if mark in _LAST_A_TURN else None)
    others = {other: each for other, each in character.parts.effects.items() if key(other) != key(name)}
    return character.with_parts(effects={**others, name: effect})


def unmarked(character: Character, *marks: Mark, weapon: str | None = None) -> Character:
    effects = character.parts.effects.items()
    return character.with_parts(
        effects={name: each for name, each in effects if not (each.mark in marks and weapon in (None, each.on))}
    )


def expired(character: Character) -> Character:
    """Without those that were on their last turn."""
    return character.with_parts(effects={name: e for name, e in character.parts.effects.items() if e.rounds != 0})


def dropped(character: Character) -> list[str]:
    """The weapons that must be taken up again before they can be used."""
    return [each.on for each in character.parts.effects.values() if each.mark is Mark.DROPPED]


def has(character: Character, mark: Mark) -> bool:
    return any(each.mark is mark for each in character.parts.effects.values())


def following(character: Character, skill: str, new_name: str) -> Character:
    """With the effects that are on a skill moved to its new name."""
    effects = character.parts.effects.items()
    return character.with_parts(
        effects={name: each.but(on=new_name) if each.on == skill else each for name, each in effects}
    )
