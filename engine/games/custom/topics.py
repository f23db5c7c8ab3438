"""The pages of rules that describe a custom game, made from its file."""

from dataclasses import replace

from engine.games.custom import rule_text
from engine.games.custom.formulas import DIFFICULTY
from engine.games.custom.rulebook import Rulebook
from engine.games.custom.stats import ATTRIBUTES, CLASSES, COUNTERS, DERIVED, PARTY, SKILLS, Stat
from engine.games.custom.weapon_rules import WeaponRule
from engine.rules.screens import Topic
from engine.text.names import Named
from engine.text.wording import listed, number

_ALIASES = {"Fights": ("Healing", "Damage", "Weapons"), "Checks": ("Difficulties", "Helping", "Outcomes")}
_FIGHT_LABELS = {
    "initiative": "Initiative",
    "defence": "An attack's difficulty",
    "armour": "Comes off damage",
    "recovery": "Healed each day",
    "down": "Down when",
}

_Page = dict[str, list[str]]
"""Lines under headings."""


def topics(book: Rulebook) -> tuple[Topic, ...]:
    """Return the game's pages of rules, leaving out any that would be empty."""
    file = book.file
    pages = {
        "About": {file.name: [file.about], "Credit": [file.credit]},
        "Checks": _checks_page(book),
        "Actions": _actions_page(book),
        "The sheet": _sheet_page(book),
        "Making a character": _creation_page(book),
        "Fights": _fights_page(book),
        "Growth": _growth_page(book),
        "NPCs": _npcs_page(book),
    }
    made = [Topic.of(name, page, _ALIASES.get(name, ()), for_gms=name == "NPCs") for name, page in pages.items()]
    return tuple(topic for topic in (*made, *_single_rules(book)) if topic.parts)


def _single_rules(book: Rulebook) -> list[Topic]:
    """Return a topic for each action, follow-up, switch, counter and derived number, which no menu lists."""
    rules: list[tuple[Named, str, list[str]]] = [
        (action.listed, "An action", rule_text.of_action(action, book.check, book.stats))
        for action in book.play.actions.values()
    ]
    for name, rule in book.play.follow_ups.items():
        entry = book.file.after[name]
        named = Named(name, entry.about, entry.aliases)
        rules.append((named, "A follow-up, which is a button on a result", rule_text.of_follow_up(rule, book.stats)))
    for switch in book.switches:
        rules.append(
            (switch, "A switch, typed after a skill", rule_text.of_choice(book.play.switches[switch.name], book.stats))
        )
    for kind, heading in ((COUNTERS, "A counter"), (PARTY, "A counter that the party shares")):
        rules += [
            (Named(stat.name, aliases=stat.trait.aliases), heading, [_describe_counter(book, stat)])
            for stat in book.stats.of_kind(kind)
        ]
    for stat in book.stats.of_kind(DERIVED):
        named = Named(stat.name, stat.trait.about, stat.trait.aliases)
        rules.append((named, "Worked out from the rest of the sheet", [str(stat.formula)]))
    return [
        replace(Topic.of(named.name, {heading: [named.about, *phrases]}, named.aliases), in_menu=False)
        for named, heading, phrases in rules
    ]


def _describe(named: Named, *details: object) -> str:
    """Write a name, and after it each detail that is not empty and its description."""
    return f"{named.name}: {'; '.join(map(str, filter(None, (*details, named.about))))}".rstrip(": ")


def _describe_purpose_first(named: Named, details: list[str]) -> str:
    """Write a name, its description and then its details."""
    return _describe(Named(named.name), named.about.removesuffix(".") if details else named.about, *details)


def _checks_page(book: Rulebook) -> _Page:
    """Return the page of rules on checks: the roll, outcomes, difficulties, switches and follow-ups."""
    check = book.check
    outcomes = []
    for rule in check.outcome_rules:
        success = "a success" if rule.outcome.success else ""
        outcomes.append(
            _describe(
                Named(rule.outcome.name, rule_text.of_text(rule.outcome.text)),
                rule.condition_in_words,
                success,
                *rule_text.of_consequences(rule.consequences),
            )
        )
    difficulties = [_describe(level) for level in book.levels]
    if DIFFICULTY in check.uses:
        difficulties.append(f"Unless you say: {book.default or 0}. Any number will do too.")
    page = {
        "The roll": [_describe(Named(name, book.file.roll[name].about), str(formula)) for name, formula in check.lines],
        "Outcomes: the first that fits": outcomes,
        "Difficulties": difficulties,
        "Switches, to type after the skill": [
            _describe(switch, *rule_text.of_choice(book.play.switches[switch.name], book.stats))
            for switch in book.switches
        ],
        "Follow-ups, which are buttons on a result": [
            _describe_purpose_first(Named(name, book.file.after[name].about), rule_text.of_follow_up(rule, book.stats))
            for name, rule in book.play.follow_ups.items()
        ],
    }
    if book.pairs_traits:
        page["Two traits"] = ["A check can add two traits together. Type a plus between them."]
    if check.opposed:
        page["Against a rival"] = [f"The higher {check.opposed} wins, and the side that acts loses a tie."]
    if book.help:
        page["Helping"] = [f"A helper's success adds {book.help} to the modifier."]
    return page


def _actions_page(book: Rulebook) -> _Page:
    """Return the page of rules that describes each of the game's actions."""
    actions = book.play.actions.values()
    return {
        "What a character can do": [
            _describe_purpose_first(action.listed, rule_text.of_action(action, book.check, book.stats))
            for action in actions
        ]
    }


def _sheet_page(book: Rulebook) -> _Page:
    """Return the page of rules that describes the game's stats, classes, text fields and saved rolls."""
    stats = book.stats
    return {
        "Attributes": [
            _describe(stat.trait, f"{number(stat.low)} to {number(stat.high)}") for stat in stats.of_kind(ATTRIBUTES)
        ],
        "Skills": [
            _describe(stat.trait, *stat.trait.basis, _describe_starting_value(stat)) for stat in stats.of_kind(SKILLS)
        ],
        "Worked out": [_describe(stat.trait, str(stat.formula)) for stat in stats.of_kind(DERIVED)],
        "Counters": [_describe_counter(book, stat) for stat in stats.of_kind(COUNTERS)],
        "Counters that the party shares": [_describe_counter(book, stat) for stat in stats.of_kind(PARTY)],
        "Classes": [_describe(stat.trait) for stat in stats.of_kind(CLASSES)],
        "For you to write": [_describe(field) for field in book.fields],
        "Rolls that everyone has saved": [f"{name}: {notation}" for name, notation in book.rolls.items()],
    }


def _describe_counter(book: Rulebook, stat: Stat) -> str:
    down = "at 0 you are down" if stat is book.stats.health and book.fight["down"] is None else ""
    least = f"as low as {number(stat.low)}" if stat.low else ""
    return _describe(stat.trait, _describe_maximum(stat), least, _describe_starting_value(stat), down)


def _describe_maximum(stat: Stat) -> str:
    return f"at most {stat.top}" if stat.top else ""


def _describe_starting_value(stat: Stat) -> str:
    return f"starts at {stat.formula}" if stat.formula else ""


def _creation_page(book: Rulebook) -> _Page:
    """Return the page of rules on making a character."""
    lines = [f"{book.creation_rules.methods[0].about}."]
    lines += [f"{name} is rolled on {entry.roll}." for name, entry in book.file.attributes.items() if entry.roll]
    if book.creation_rules.skill_points != 0:
        lines.append(f"Skill points: {book.creation_rules.skill_points}.")
    if book.file.classes:
        lines.insert(0, f"Pick a class first: {listed(book.file.classes, 'or')}.")
    if book.file.creation.own_skills:
        lines.append("You can add skills of your own.")
    return {"By this game's file": lines}


def _fights_page(book: Rulebook) -> _Page:
    """Return the page of rules that lists the game's formulas for fights, and its weapons."""
    lines = [f"{label}: {book.fight[name]}" for name, label in _FIGHT_LABELS.items() if book.fight[name] is not None]
    if book.file.fight.each_round:
        lines.insert(1, "Initiative is rolled again each round.")
    return {
        "In a fight": lines,
        "When someone takes damage": rule_text.of_consequences(book.hit) if book.hit else [],
        "Weapons. Everyone starts with the first that they can use": list(map(_describe_weapon, book.weapons.values())),
    }


def _describe_weapon(weapon: WeaponRule) -> str:
    condition = "" if weapon.when is None else f"only when {weapon.when}"
    return _describe(weapon, f"{weapon.damage} damage", weapon.skill or "always hits", condition)


def _growth_page(book: Rulebook) -> _Page:
    """Return the page of rules on how characters improve."""
    lines = ["A GM can set any number on a sheet."]
    if book.file.skills:
        lines.append("A GM can award skill points, for you to spend.")
    if book.play.actions:
        lines.append("This game's actions may change numbers too, as the page on actions says.")
    return {"By a GM's word": lines}


def _npcs_page(book: Rulebook) -> _Page:
    """Return the page of rules that lists the game's ready-made NPCs, with their numbers and attacks."""
    lines = []
    for name, given in book.file.npcs.items():
        numbers = [f"{stat} {value}" for stat, value in given.items() if not isinstance(value, dict)]
        lines.append(f"{name}: {listed(numbers)}" if numbers else name)
        for attacks in book.npc_attacks:
            if attacks.name == name:
                lines += [f"{name}’s {_describe_weapon(weapon)}" for weapon in attacks.weapons.values()]
    return {"Templates. An NPC that you add with one of these names has its numbers": lines}
