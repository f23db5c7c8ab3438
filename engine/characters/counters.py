"""Counters, such as arrows or Sanity."""

from engine import limits
from engine.characters.character import Character
from engine.characters.parts import Counter
from engine.errors import Refusal, Remedy, Unclear
from engine.text.names import Named, exact, key, matches, pick, slip_of, without_details
from engine.text.parsing import read_name
from engine.text.wording import quoted


def listed(character: Character) -> list[Named]:
    return [Named(name, str(counter)) for name, counter in character.parts.counters.items()]


def name_among(typed: str, known: list[Named], what: str) -> str:
    """One of these, or else a new name. What may be a slip is neither, until it is put in quotes."""
    text = without_details(typed)
    name = read_name(text.strip('"“”'), f"A {what}'s name", limits.SKILL_NAME_LENGTH)
    if found := exact(name, known):
        return found.name
    if not text.startswith(('"', "“")) and (near := slip_of(name, known) or next(iter(matches(name, known)), None)):
        choices = {near.name: near.name, f"A new one, {name}": f'"{name}"'}
        raise Unclear(f"Is {quoted(name)} {near.name}, or a new {what}?", choices)
    return name


def tracking(character: Character, typed: str, change: int, most: int | None) -> Character:
    """A new one with a most starts full, unless it is counting up."""
    name, counters = name_among(typed, listed(character), "counter"), character.parts.counters
    fights = character.game.fights
    if fights and key(name) in ("hp", "health", "hitpoints", key(fights.health(character.sheet).reading.name)):
        raise Refusal("Health is no counter.", Remedy.HURT_OR_HEAL)
    if name not in counters and len(counters) >= limits.COUNTERS:
        raise Refusal(f"{character.name} has room for {limits.COUNTERS} counters. Remove one first.")
    was = counters.get(name) or Counter(now=(most or 0) if change <= 0 else 0)
    most = was.most if most is None else most or None
    was = was.but(now=min(was.now, most or was.now))
    if was.now + change < 0:
        raise Refusal(f"{character.name}’s {name} is at {was.now:,}, and can't go down by {-change:,}.")
    now = Counter(now=min(was.now + change, most or limits.LARGEST_NUMBER), most=most)
    return character.with_parts(counters={**counters, name: now})


def removing(character: Character, typed: str) -> Character:
    name = pick(typed, listed(character), "counter", f"{character.name} has none like it.").name
    return character.with_parts(
        counters={other: each for other, each in character.parts.counters.items() if other != name}
    )
