"""A file's rules, in its own words."""

from engine.games.custom.formulas import DIFFICULTY
from engine.games.custom.rulebook import Rulebook
from engine.games.custom.traits import ATTRIBUTES, COUNTERS, DERIVED, SKILLS
from engine.rules.screens import Topic
from engine.text.names import Named
from engine.text.wording import listed, number

_ALIASES = {"Fights": ("Healing", "Damage", "Weapons"), "Checks": ("Difficulties", "Helping", "Outcomes")}


def _about(named: Named, *details: object) -> str:
    return f"{named.name}: {'; '.join(map(str, filter(None, (*details, named.about))))}".rstrip(": ")


def _checks(book: Rulebook) -> dict[str, list[str]]:
    outcomes = (
        _about(
            Named(each.outcome.name, each.outcome.text),
            "otherwise" if each.when is None else f"if {each.when}",
            "a success" * each.outcome.success,
        )
        for each in book.outcome_rules
    )
    usual = [f"Unless you say: {book.default or 0}. Any number will do too."] if DIFFICULTY in book.uses else []
    return {
        "The roll": [_about(Named(name, book.file.roll[name].about), str(node)) for name, node in book.lines],
        "Outcomes: the first that fits": list(outcomes),
        "Difficulties": [*map(_about, book.levels), *usual],
        "Switches, to type after the skill": list(map(_about, book.switches)),
        "Against a rival": [f"The higher {book.opposed} wins, and the side that acts loses a tie."]
        * bool(book.opposed),
        "Helping": [f"A helper's success adds {book.help} to the modifier."] * bool(book.help),
    }


def _sheet(book: Rulebook) -> dict[str, list[str]]:
    stats = book.stats
    return {
        "Attributes": [
            _about(each.trait, f"{number(each.low)} to {number(each.high)}") for each in stats.of_kind(ATTRIBUTES)
        ],
        "Skills": [
            _about(each.trait, *each.trait.basis, each.formula and f"starts at {each.formula}")
            for each in stats.of_kind(SKILLS)
        ],
        "Worked out": [_about(each.trait, str(each.formula)) for each in stats.of_kind(DERIVED)],
        "Counters": [
            _about(
                each.trait,
                each.top and f"at most {each.top}",
                each.formula and f"starts at {each.formula}",
                "at 0 you are down" * (each is stats.health),
            )
            for each in stats.of_kind(COUNTERS)
        ],
        "Rolls that everyone has saved": [f"{name}: {notation}" for name, notation in book.rolls.items()],
    }


def topics(book: Rulebook) -> tuple[Topic, ...]:
    file, making = book.file, book.making
    own_rolls = [f"{name} is rolled on {each.roll}." for name, each in file.attributes.items() if each.roll]
    points = [f"Skill points: {making.skill_points}."] * (making.skill_points != 0)
    has_skills = bool(file.skills)
    fight = {
        "initiative": "Initiative",
        "defence": "An attack's difficulty",
        "armour": "Comes off damage",
        "recovery": "Healed each day",
    }
    weapons = [_about(each, f"{each.damage} damage", each.skill or "always hits") for each in book.weapons.values()]
    npcs = [
        f"{name}: {listed(f'{k} {v}' for k, v in given.items())}" if given else name
        for name, given in file.npcs.items()
    ]
    pages = {
        "About": {file.name: [file.about], "Credit": [file.credit]},
        "Checks": _checks(book),
        "The sheet": _sheet(book),
        "Making a character": {"By this game's file": [f"{making.methods[0].about}.", *own_rolls, *points]},
        "Fights": {
            "In a fight": [
                f"{label}: {book.fight[name]}" for name, label in fight.items() if book.fight[name] is not None
            ],
            "Weapons. Everyone starts with the first": weapons,
        },
        "Growth": {
            "By a GM's word": [
                "A GM can set any number on a sheet.",
                "A GM can award skill points, for you to spend." * has_skills,
            ]
        },
        "NPCs": {"Templates. An NPC that you add with one of these names has its numbers": npcs},
    }
    made = (Topic.of(name, parts, _ALIASES.get(name, ()), for_gms=name == "NPCs") for name, parts in pages.items())
    return tuple(each for each in made if each.parts)
