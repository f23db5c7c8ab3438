"""Reading a check as people type it: a skill, a difficulty and a modifier, in any order and in any option."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from engine import limits
from engine.dice.reading import looks_like_dice
from engine.dice.rolls import typed_modifier
from engine.errors import Refusal, Remedy, Unclear, reading
from engine.rules.game import Game
from engine.rules.plans import Plan
from engine.rules.sheets import Trait
from engine.text.names import Named, closeness, exact, key, matches, pick, search
from engine.text.parsing import within
from engine.text.wording import listed, quoted

_MOST_DIFFICULTY_WORDS, _MOST_WORDS_IN_A_NAME = 3, 6
_MOST_REMEMBERED = 32
_JOINERS = ("+", "&", "and", "plus")
_AGAINST = re.compile(r"(?i)\b(vs|against|dc|tn|difficulty)\.?:? *$")
_SIGNED = re.compile(r"(?:\bmod(?:ifier)?:? ?)?([+＋]|[-−–－]) ?(\d{1,9})(?![\w.,]\d|\w)", re.IGNORECASE)


@dataclass(frozen=True)
class Split:
    """The parts of a check that were typed in one option, before any is looked up."""

    skill: str
    difficulty: str | None
    modifier: int
    switches: tuple[str, ...] = ()
    first_skill: str = ""  # where two are added together, the one before `skill`


class CheckParts(NamedTuple):
    """A check's skill, with all that was typed about it in any option."""

    trait: Trait
    difficulties: list[str]  # each that was typed
    modifier: int
    switches: tuple[str, ...]


def split(game: Game[Any], typed: str, traits: Sequence[Trait]) -> Split:
    """Split the skill option into its parts, since people type a whole check there."""
    text = _within_limit(typed)
    if game.takes_numbers:  # "difficulty:-2" is a difficulty, and no modifier
        text = re.sub(r"(?i)\bdifficulty:(?= ?[-−+]\d)", " vs ", text)
    text, modifier = _without_modifiers(game, re.sub(r"(?i)\bdifficulty:", " ", text), traits)
    text, switches = without_switches(game, text, traits)
    if game.pairs_traits and (pair := _as_pair(game, text, traits)):
        first, before = _skill_and_difficulty(game, pair[0], traits)
        second, after = _skill_and_difficulty(game, pair[1], traits)
        return Split(second, " ".join(filter(None, (before, after))) or None, modifier, switches, first)
    return Split(*_skill_and_difficulty(game, text, traits), modifier, switches)


def _skill_and_difficulty(game: Game[Any], text: str, traits: Sequence[Trait]) -> tuple[str, str | None]:
    """Split typed text into its likeliest skill and its difficulty, if it has one."""
    if not text or matches(text, traits):
        return text, None
    # Take the reading with the likeliest skill, even a mistyped one, so that a difficulty is never dropped unread.
    readings = _readings(game, text, traits)
    skill, difficulty = max(readings, key=lambda pair: max(closeness(pair[0], trait) for trait in traits))
    if difficulty and not search(skill, traits) and not _could_be_a_difficulty(game, difficulty):
        return text, None  # such as "first aid", which is all one unknown skill
    return skill, difficulty


def _could_be_a_difficulty(game: Game[Any], text: str) -> bool:
    """Return whether text has a number in it, or a word that is like a difficulty's name."""
    return bool(re.search(r"\d", text)) or any(search(word, game.checks.difficulties()) for word in text.split())


def _as_pair(game: Game[Any], text: str, traits: Sequence[Trait]) -> tuple[str, str] | None:
    """Cut text that names two traits into the part with each, or return None if it names only one."""
    if matches(text, traits):
        return None
    levels = game.checks.difficulties()
    words = re.sub("[+＋&,]", r" \g<0> ", text).split()
    phrases = []
    while words:
        phrases.append(_leading_name(words, (*traits, *levels)))
        words = words[len(phrases[-1].split()) :]
    names = [
        index
        for index, phrase in enumerate(phrases)
        if exact(phrase, traits) or (phrase.casefold() not in _JOINERS and _starts_only_a_trait(phrase, traits, levels))
    ]
    joiners = [
        index for index, phrase in enumerate(phrases) if index and index not in names and key(phrase) in _JOINERS
    ]
    if len(joiners) > 1 or sum(bool(exact(phrases[index], traits)) for index in names) > 2:
        raise Refusal(f"A check in {game.name} adds at most two traits together.")
    if joiners:
        halves = phrases[: joiners[0]], phrases[joiners[0] + 1 :]
    elif len(names) > 1 and not matches(" ".join(phrases[names[0] : names[1] + 1]), traits):
        halves = phrases[: names[1]], phrases[names[1] :]
    else:
        return None
    first, second = (" ".join(half).replace(" ,", ",").strip(", ") for half in halves)
    return first, second


def _starts_only_a_trait(word: str, traits: Sequence[Trait], levels: Sequence[Named]) -> bool:
    """Return whether a word starts a trait's name, and could not be part of a difficulty instead."""
    is_about_difficulty = matches(word, levels) or _AGAINST.fullmatch(word) or word.casefold() in ("at", "with")
    return bool(matches(word, traits)) and not is_about_difficulty


def _readings(game: Game[Any], text: str, traits: Sequence[Trait]) -> list[tuple[str, str | None]]:
    """Return each way of reading the text as a skill and a difficulty, in either order."""
    words = text.split()
    cuts = [(" ".join(words[:cut]).rstrip(","), " ".join(words[cut:])) for cut in range(1, len(words))]
    readings = [(text, None), *reversed(cuts[-_MOST_DIFFICULTY_WORDS:])]
    if cuts and _is_difficulty_word(game, first_word := cuts[0][0]):
        if not matches(first_word, traits):  # or the "very" of "very easy" would pass for a piece of Recovery
            readings = [(skill, difficulty) for skill, difficulty in readings if skill != first_word]
        readings += [(skill, difficulty) for difficulty, skill in cuts[:_MOST_DIFFICULTY_WORDS]]
    return readings


def _within_limit(text: str) -> str:
    """Return the text of a check unchanged, or refuse it if it is too long."""
    if len(text) > limits.NOTE_LENGTH:
        raise Refusal(f"A check can have at most {limits.NOTE_LENGTH} characters, and that has {len(text):,}.")
    return text


def _without_modifiers(game: Game[Any], text: str, traits: Sequence[Trait]) -> tuple[str, int]:
    """Return the text without its modifiers, and their sum. A number in a skill or a difficulty stays."""
    total = 0
    for found in reversed(list(_SIGNED.finditer(text))):
        before, after, is_plus = text[: found.start()], text[found.end() :], found[1] in "+＋"
        if any(trait.name.casefold().startswith(text[: found.end()].casefold()) for trait in traits):
            continue
        if game.takes_numbers and (_AGAINST.search(before) or not (traits or before or after)):
            continue
        if not is_plus and found.start(1) == found.start():
            last_word = "".join(re.findall(r"([^\W\d_]+)[ (,:]*$", before))
            if len(last_word) > 2 and any(
                level.takes_number for level in matches(last_word, game.checks.difficulties())
            ):
                continue
            if before[-1:].isalpha() and matches(text[: found.end()], traits):
                continue
            is_dash = before[-1:].isalpha() or found[0][1] == " "
            if is_dash and any(found[2] in level.keys for level in game.checks.difficulties()):
                choices = {f"Difficulty {found[2]}": "", f"Modifier −{found[2]}": "-"}
                raise Unclear(
                    f"Is {quoted(found[0])} a difficulty or a modifier?",
                    {label: f"{before} {sign}{found[2]}{after} {total:+}" for label, sign in choices.items()},
                )
        total += int(found[2]) * (1 if is_plus else -1)
        text = re.sub(r"(?i) (at|with) +$", " ", before) + f" {after}"
    return " ".join(re.sub(r"\( +\)", "", text).split()).strip(", "), total


def without_switches(game: Game[Any], text: str, traits: Sequence[Trait] = ()) -> tuple[str, tuple[str, ...]]:
    """Return the text without its switches, and their names. A word of a skill or a difficulty is no switch."""
    if not game.switches:
        return text, ()
    other_names = (*traits, *game.checks.difficulties())
    words = text.replace(",", " , ").split()
    kept: list[str] = []
    switches = []
    while words:
        phrase = _leading_name(words, (*other_names, *game.switches))
        may_be_shortened = (
            len(phrase) > 2
            and (kept or not traits)
            and not matches(" ".join((*kept, phrase)), other_names)
            and not matches(phrase, other_names)
        )
        switch = exact(phrase, game.switches)
        if switch is None and may_be_shortened and len(candidates := matches(phrase, game.switches)) == 1:
            switch = candidates[0]
        if switch:
            switches.append(switch.name)
            while kept and kept[-1].casefold() in (",", "with", "and", "at", "+"):
                kept.pop()
        else:
            kept.append(phrase)
        words = words[len(phrase.split()) :]
    return " ".join(kept).replace(" ,", ",").strip(", "), _once_each(switches)


def _leading_name(words: Sequence[str], names: Sequence[Named]) -> str:
    """Return the longest run of leading words that is one of these names, or else the first word."""
    for end in range(min(len(words), _MOST_WORDS_IN_A_NAME), 0, -1):
        if exact(phrase := " ".join(words[:end]), names):
            return phrase
    return words[0]


def _once_each(switches: Sequence[str]) -> tuple[str, ...]:
    """Return the switches, refusing any that is repeated: a switch is on or off, so a second would be lost."""
    for name in switches:
        if switches.count(name) > 1:
            raise Refusal(f"That has {name} twice, and a switch counts only once. For more, add a modifier.")
    return tuple(switches)


def _require_checkable(game: Game[Any], traits: Sequence[Trait], typed: str) -> None:
    """Refuse the whole name of a number that is not rolled, which would else be read as the start of a skill's."""
    if not exact(typed, traits) and (number := exact(typed, game.blank.named_numbers())):
        raise Refusal(
            f"{number.name} is on the sheet, but {game.name} has no check for it. Pick a skill from the list."
        )


def read_switches(game: Game[Any], typed: str) -> tuple[str, ...]:
    """Parse a list of switches, refusing anything else in it."""
    rest, switches = without_switches(game, _within_limit(typed))
    if rest:
        known = f"It has {listed(switch.name for switch in game.switches)}." if game.switches else "It has none."
        raise Refusal(f"{quoted(rest)} is not a switch in {game.name}. {known}")
    return switches


def _is_difficulty_word(game: Game[Any], word: str) -> bool:
    return any(key(word) in (*level.keys, *map(key, level.name.split())) for level in game.checks.difficulties())


def find_trait(typed: str, traits: Sequence[Trait]) -> Trait:
    """Return the skill or attribute that a name means, under the alias that was typed."""
    return pick(typed, traits, "skill").as_typed(typed)


def find_traits(game: Game[Any], typed: str, traits: Sequence[Trait]) -> Trait:
    """Return the trait that a name means or, in a game that adds two together, the pair that it names."""
    pair = _as_pair(game, typed, traits) if game.pairs_traits else None
    if pair and pair[1]:
        return _find_pair(*pair, traits)
    return find_trait(pair[0] if pair else typed, traits)


def _find_pair(first: str, second: str, traits: Sequence[Trait]) -> Trait:
    """Look up two traits. The answer to a question about one keeps the other."""
    found = []
    for typed, before, after in ((first, "", f" + {second}"), (second, f"{first} + ", "")):
        try:
            found.append(find_trait(typed, traits))
        except Unclear as unclear:
            unclear.choices = {label: f"{before}{name}{after}" for label, name in unclear.choices.items()}
            raise
    return found[0].paired_with(found[1])


def read_parts(
    game: Game[Any], traits: Sequence[Trait], skill: str, difficulty: str | None, modifier: int
) -> CheckParts:
    """Gather a check's parts from its options, and look up its skill."""
    if looks_like_dice(skill):
        raise Refusal("That is dice, not a skill.", Remedy.ROLL_DICE)
    if game.actions and (action := exact(skill, game.actions.listed)) and not matches(skill, traits):
        raise Refusal(f"{action.name} is an action in {game.name}, and not a skill.", Remedy.PERFORM)
    with reading("skill"):
        parts = split(game, skill, traits)
    with reading("difficulty"):
        given, more = _without_modifiers(game, _within_limit(difficulty or ""), ())
    given, also = without_switches(game, given)
    switches = _once_each((*parts.switches, *also))
    if parts.first_skill and not parts.skill:
        raise Refusal(f"Name a second trait to add to {quoted(parts.first_skill)}, or leave out the plus.")
    for typed in filter(None, (parts.first_skill, parts.skill)):
        _require_checkable(game, traits, typed)
    total = within(modifier + parts.modifier + more, "A modifier", -limits.MODIFIER, limits.MODIFIER)
    try:
        with reading("skill", difficulty=given or None, modifier=total):
            if parts.first_skill:
                trait = _find_pair(parts.first_skill, parts.skill, traits)
            else:
                trait = find_trait(parts.skill, traits)
    except Unclear as unclear:
        unclear.choices = {
            label: " ".join((name, parts.difficulty or "", *switches)) for label, name in unclear.choices.items()
        }
        raise
    return CheckParts(trait, [text for text in (parts.difficulty, given) if text], total, switches)


def read_check(
    game: Game[Any], traits: Sequence[Trait], skill: str, difficulty: str | None = None, modifier: int = 0
) -> Plan:
    """Parse a check's options into a plan. Plans that need only the game's own skills are cached."""
    if traits is not game.checks.traits(None):
        return _read_check(game, traits, skill, difficulty, modifier)
    if (plan := game.plans_read.get(typed := (skill, difficulty, modifier))) is None:
        plan = _read_check(game, traits, *typed)
        if len(game.plans_read) >= _MOST_REMEMBERED:
            game.plans_read.clear()
        if len(skill) + len(difficulty or "") < limits.NAME_LENGTH:
            game.plans_read[typed] = plan
    return plan


def _read_check(game: Game[Any], traits: Sequence[Trait], skill: str, difficulty: str | None, modifier: int) -> Plan:
    """Parse a check's options into a plan, with no cache. Ask if they name two difficulties."""
    trait, typed, modifier, switches = read_parts(game, traits, skill, difficulty, modifier)
    with reading("difficulty", skill=" ".join((trait.title, *switches)), modifier=modifier):
        given = list(dict.fromkeys(game.checks.difficulty(text or None, trait) for text in typed or [""]))
        if len(given) > 1:
            raise Unclear(
                "That names two difficulties. Which do you mean?", {str(level): str(level) for level in given}
            )
    return Plan(trait, given[0], typed_modifier(modifier)).switching(switches)
