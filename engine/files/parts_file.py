"""In a character file, the parts that no game owns."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

from engine import limits
from engine.characters import about
from engine.characters.parts import ASK_ME, BEST_DEFENCE, Counter, Effect, Parts
from engine.dice.amounts import read_amount
from engine.errors import Refusal
from engine.rules.fighting import Mark
from engine.rules.game import Game
from engine.text.fields import Fields
from engine.text.names import Named
from engine.text.parsing import one_line, read_name
from engine.text.wording import clipped

T = TypeVar("T")

_MOST_HELP = 20
_MOST_MARKS = 60  # every weapon could be dropped


def write(parts: Parts) -> dict[str, object]:
    written = {
        "saved-rolls": parts.rolls,
        "effects": {name: each.model_dump(mode="json", exclude_defaults=True) for name, each in parts.effects.items()},
        "bag": parts.bag,
        "counters": {name: each.model_dump(exclude_none=True) for name, each in parts.counters.items()},
        **{name: "\n".join(getattr(parts, name)) for name in about.TEXTS},
        "portrait": list(parts.portrait),
        "away": parts.away,
        "help": list(parts.help.values()),
        "standing-defence": parts.defence,
        "no-sheet": parts.is_stand_in and {"hit-points": parts.hit_points, "wounds": parts.wounds},
    }
    return {name: value for name, value in written.items() if value}


def read(fields: Fields, game: Game[Any]) -> Parts:
    is_stand_in, tally = fields.has("no-sheet"), fields.section("no-sheet")
    defences = list(map(Named, (ASK_ME, BEST_DEFENCE, *(game.fights.defences(None) if game.fights else ()))))
    parts = Parts(
        rolls=_named(fields, "saved-rolls", limits.SAVED_ROLLS, _read_roll),
        effects=_named(fields, "effects", limits.EFFECTS + _MOST_MARKS, _read_effect),
        bag=_named(fields, "bag", limits.BAG_ITEMS, lambda bag, name: bag.number(name, 1, limits.LARGEST_COUNT)),
        defence=fields.choice("standing-defence", defences).name if fields.has("standing-defence") else "",
        counters=_named(fields, "counters", limits.COUNTERS, _read_counter),
        portrait=_read_text(fields, "portrait", "".join(map(str, fields.items("portrait", 100))), about.read_portrait),
        away=fields.flag("away"),
        help=_read_help(fields, game),
        is_stand_in=is_stand_in,
        hit_points=tally.number("hit-points", 1) if tally.has("hit-points") else None,
        wounds=tally.number("wounds", default=0),
    )
    tally.finish()
    texts = {
        name: _read_text(fields, name, fields.text(name, ""), partial(about.read_text, name)) for name in about.TEXTS
    }
    return parts.but(**texts)


def _read_text(fields: Fields, name: str, typed: str, read_one: Callable[[str], tuple[str, ...]]) -> tuple[str, ...]:
    try:
        return read_one(typed) if typed else ()
    except Refusal as refusal:
        fields.refuse(name, refusal)


def _read_counter(counters: Fields, name: str) -> Counter:
    fields = counters.section(name)
    most = fields.number("most", 1) if fields.has("most") else None
    counter = Counter(now=fields.number("now", high=most or limits.LARGEST_NUMBER, default=most or 0), most=most)
    fields.finish()
    return counter


def _read_help(fields: Fields, game: Game[Any]) -> dict[str, int]:
    amounts = Fields(
        {str(n): each for n, each in enumerate(fields.items("help", game.helping.most if game.helping else 0), 1)},
        "help",
    )
    return {name: amounts.number(name, 1, _MOST_HELP) for name in amounts.names()}


def _named(fields: Fields, field: str, most: int, read_one: Callable[[Fields, str], T]) -> dict[str, T]:
    section, found = fields.section(field), {}
    if len(section.names()) > most:
        fields.refuse(field, f"a character has room for {most}.")
    for typed in section.names():
        try:
            name = read_name(typed, "This name", limits.NAME_LENGTH)
        except Refusal as refusal:
            section.refuse(typed, refusal)
        found[name] = read_one(section, typed)
    return found


def _read_effect(effects: Fields, name: str) -> Effect:
    fields = effects.section(name)
    try:
        damage = str(read_amount(typed)) if (typed := fields.text("damage", "")) else ""
    except Refusal as refusal:
        fields.refuse("damage", refusal)
    effect = Effect(
        modifier=fields.number("modifier", -limits.MODIFIER, limits.MODIFIER, default=0),
        on=clipped(one_line(fields.text("on", "")), limits.NAME_LENGTH),
        damage=damage,
        rounds=fields.number("rounds") if fields.has("rounds") else None,
        by_player=fields.flag("by-player"),
        mark=Mark(fields.choice("mark", list(map(Named, Mark))).name) if fields.has("mark") else None,
    )
    fields.finish()
    return effect


def _read_roll(rolls: Fields, name: str) -> str:
    """It is read as dice when it is rolled, since a skill that it names may have been renamed since it was saved."""
    if not 0 < len(notation := one_line(rolls.text(name))) <= limits.SAVED_ROLL_LENGTH:
        rolls.refuse(name, f"this must be dice, of at most {limits.SAVED_ROLL_LENGTH} characters.")
    return notation
