"""Counters, such as arrows or Sanity. A game may define some, and a player can add more."""

from engine import limits
from engine.characters.character import Character
from engine.characters.parts import Counter
from engine.errors import Refusal, Remedy, Unclear
from engine.rules.sheets import SheetValue
from engine.text.names import Named, exact, key, matches, pick, typo_of
from engine.text.parsing import read_name
from engine.text.wording import grouped, quoted


def _game_counters(character: Character) -> dict[str, SheetValue]:
    """Return the counters that the character's game defines, by name."""
    if character.game.counters is None:
        return {}
    return {reading.name: reading for reading in character.game.counters(character.sheet)}


def listed(character: Character) -> list[Named]:
    """Return the game's counters and then the character's own, each with its value as its description."""
    counters = {
        name: Counter(now=reading.value, most=reading.most) for name, reading in _game_counters(character).items()
    }
    aliases = {}
    if counters:
        aliases = {named.name: named.aliases for named in character.game.require_editing().correctable(character.sheet)}
    counters |= character.own_counters
    return [Named(name, str(counter), aliases.get(name, ())) for name, counter in counters.items()]


def value_of(character: Character, name: str) -> int | None:
    """Return the value of the counter with this name or alias, or None if the character has none."""
    found = exact(name, listed(character))
    if found is None:
        return None
    if reading := _game_counters(character).get(found.name):
        return reading.value
    return character.own_counters[found.name].now


def _change_game_counter(character: Character, counter: SheetValue, change: int, most: int | None) -> Character:
    """Return the character with a counter that their game defines moved by an amount, up to its maximum."""
    if most is not None and most != counter.most:
        raise Refusal(f"{character.game.name} sets the maximum of {counter.name}. Leave out max.")
    top = limits.LARGEST_NUMBER if counter.most is None else counter.most
    now = min(_changed_value(character, counter.name, counter.value, change, counter.least), top)
    return character.but(sheet=character.game.require_editing().correct(character.sheet, counter.name, now, None))


def _changed_value(character: Character, name: str, now: int, change: int, least: int = 0) -> int:
    """Return the value after a change, and refuse if it would be below `least`."""
    if now + change < least:
        raise Refusal(f"{character.name}’s {name} is at {grouped(now)}, and can't go down by {-change:,}.")
    return now + change


def _is_quoted(typed: str) -> bool:
    return typed.startswith(('"', "“"))


def name_among(typed: str, known: list[Named], what: str) -> str:
    """Return the known name that was typed, or else a new name. Ask about a likely misspelling, unless it is quoted."""
    name = read_name(typed.strip('"“”'), f"A {what}'s name", limits.SKILL_NAME_LENGTH)
    if found := exact(name, known):
        return found.name
    if not _is_quoted(typed) and (near := typo_of(name, known) or next(iter(matches(name, known)), None)):
        choices = {near.name: near.name, f"A new one, {name}": f'"{name}"'}
        raise Unclear(f"Is {quoted(name)} {near.name}, or a new {what}?", choices)
    return name


def change_counter(
    character: Character, typed: str, change: int, most: int | None, is_rolled: bool = False
) -> Character:
    """Change a counter by an amount, making it first if it is new. `most` sets its maximum, and 0 removes that.

    A loss of more than it holds is refused, unless the loss was rolled: then the counter stops at its minimum.
    """
    known, shared = listed(character), [Named(counter.name) for counter in character.sheet.party_counters()]
    name = name_among(typed, [*known, *shared], "counter")
    if exact(name, shared) and not exact(name, known):
        raise Refusal(f"{name} is the party’s counter. Give a new one another name.")
    _require_not_on_sheet(character, name)
    on_sheet = (*character.traits, *character.sheet.named_numbers())
    if not (exact(name, known) or _is_quoted(typed)) and (trait := exact(name, on_sheet)):
        question = f"{trait.name} is on {character.name}’s sheet, and a counter would not change it. Make one?"
        raise Unclear(question, {f"A new counter, {name}": f'"{name}"'})
    if reading := _game_counters(character).get(name):
        change = max(change, reading.least - reading.value) if is_rolled else change
        return _change_game_counter(character, reading, change, most)
    return _change_own_counter(character, name, change, most, is_rolled)


def is_health(character: Character, name: str) -> bool:
    """Return whether a counter's name means the character's health, which only damage and healing change."""
    fights = character.game.fights
    if fights is None:
        return False
    if key(name) == key(fights.health(character.sheet).reading.name):
        return True
    return key(name) in ("hp", "health", "hitpoints") and name not in _game_counters(character)


def _require_not_on_sheet(character: Character, name: str) -> None:
    """Refuse a counter for health, XP or skill points, which have commands of their own."""
    game = character.game
    if is_health(character, name):
        raise Refusal("That is this game's health, which can't be changed like other counters.", Remedy.HURT_OR_HEAL)
    if name in character.own_counters or name in _game_counters(character):
        return
    if game.experience and key(name) in ("xp", "exp", "experience"):
        raise Refusal(f"XP is already on the sheet in {game.name}.", Remedy.AWARD)
    if game.points and key(name) == "skillpoints":
        raise Refusal(f"Skill points are already on the sheet in {game.name}.", Remedy.AWARD)


def _change_own_counter(character: Character, name: str, change: int, most: int | None, is_rolled: bool) -> Character:
    """Return the character with a counter that the player added moved by an amount, making it if it is new."""
    counters = character.own_counters
    if name in counters:
        value = counters[name].now
        if most is None:
            most = counters[name].most
    elif len(counters) >= limits.COUNTERS:
        raise Refusal(f"{character.name} has room for {limits.COUNTERS} counters. Remove one first.")
    elif most and change <= 0:
        value = most  # a new counter starts full, unless it is counting up
    else:
        value = 0
    if most:
        value = min(value, most)
    if is_rolled:
        change = max(change, -value)
    value = min(_changed_value(character, name, value, change), most or limits.LARGEST_NUMBER)
    return character.with_parts(counters={**counters, name: Counter(now=value, most=most or None)})


def remove_counter(character: Character, typed: str) -> Character:
    """Remove one of the character's own counters."""
    name = pick(typed, listed(character), "counter", f"{character.name} has none like it.").name
    if name not in character.own_counters:
        raise Refusal(f"Everyone in {character.game.name} has {name}, so it can't be removed.")
    return character.with_parts(
        counters={other: counter for other, counter in character.own_counters.items() if other != name}
    )
