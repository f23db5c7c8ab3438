"""Counters, such as arrows or Sanity."""

from engine import limits
from engine.characters.character import Character
from engine.characters.parts import Counter
from engine.errors import Refusal, Remedy, Unclear
from engine.rules.sheets import Reading
from engine.text.names import Named, exact, key, matches, pick, slip_of
from engine.text.parsing import read_name
from engine.text.wording import quoted


def listed(character: Character) -> list[Named]:
    game, sheet = character.game, character.sheet
    readings = game.counters(sheet) if game.counters else ()
    given = ((each.name, Counter(now=each.value, most=each.most)) for each in readings)
    aliases = {each.name: each.aliases for each in game.need_editing().correctable(sheet)} if readings else {}
    return [Named(name, str(each), aliases.get(name, ())) for name, each in (*given, *character.own_counters.items())]


def value_of(character: Character, name: str) -> int | None:
    """Return the value of the counter with this name or alias, or None if the character has none."""
    found = exact(name, listed(character))
    if found is None:
        return None
    readings = character.game.counters(character.sheet) if character.game.counters else ()
    values = {reading.name: reading.value for reading in readings}
    return values[found.name] if found.name in values else character.own_counters[found.name].now


def _moving(character: Character, counter: Reading, change: int, most: int | None) -> Character:
    """One of their game's."""
    if most is not None and most != counter.most:
        raise Refusal(f"{character.game.name} sets the top of {counter.name}. Leave out max.")
    top = limits.LARGEST_NUMBER if counter.most is None else counter.most
    now = min(_after(character, counter.name, counter.value, change), top)
    return character.but(sheet=character.game.need_editing().correct(character.sheet, counter.name, now, None))


def _after(character: Character, name: str, now: int, change: int) -> int:
    if now + change < 0:
        raise Refusal(f"{character.name}’s {name} is at {now:,}, and can't go down by {-change:,}.")
    return now + change


def name_among(typed: str, known: list[Named], what: str) -> str:
    """One of these, or else a new name. What may be a slip is neither, until it is put in quotes."""
    name = read_name(typed.strip('"“”'), f"A {what}'s name", limits.SKILL_NAME_LENGTH)
    if found := exact(name, known):
        return found.name
    if not typed.startswith(('"', "“")) and (near := slip_of(name, known) or next(iter(matches(name, known)), None)):
        choices = {near.name: near.name, f"A new one, {name}": f'"{name}"'}
        raise Unclear(f"Is {quoted(name)} {near.name}, or a new {what}?", choices)
    return name


def tracking(character: Character, typed: str, change: int, most: int | None) -> Character:
    """A new one with a most starts full, unless it is counting up."""
    name, counters = name_among(typed, listed(character), "counter"), character.own_counters
    fights = character.game.fights
    given = {each.name: each for each in character.game.counters(character.sheet)} if character.game.counters else {}
    health = fights.health(character.sheet).reading.name if fights else ""
    if fights and (key(name) == key(health) or (key(name) in ("hp", "health", "hitpoints") and name not in given)):
        raise Refusal("Health is no counter like the rest.", Remedy.HURT_OR_HEAL)
    if name in given:
        return _moving(character, given[name], change, most)
    if name not in counters and character.game.experience and key(name) in ("xp", "exp", "experience"):
        raise Refusal(f"XP is already on the sheet in {character.game.name}.", Remedy.AWARD)
    if name not in counters and character.game.points and key(name) == "skillpoints":
        raise Refusal(f"Skill points are already on the sheet in {character.game.name}.", Remedy.AWARD)
    if name not in counters and len(counters) >= limits.COUNTERS:
        raise Refusal(f"{character.name} has room for {limits.COUNTERS} counters. Remove one first.")
    was = counters.get(name) or Counter(now=(most or 0) if change <= 0 else 0)
    most = was.most if most is None else most or None
    was = was.but(now=min(was.now, most or was.now))
    now = Counter(now=min(_after(character, name, was.now, change), most or limits.LARGEST_NUMBER), most=most)
    return character.with_parts(counters={**counters, name: now})


def removing(character: Character, typed: str) -> Character:
    name = pick(typed, listed(character), "counter", f"{character.name} has none like it.").name
    if name not in character.own_counters:
        raise Refusal(f"Everyone in {character.game.name} has {name}, so it can't be removed.")
    return character.with_parts(
        counters={other: each for other, each in character.own_counters.items() if other != name}
    )
