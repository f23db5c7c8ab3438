"""What a GM should see of a file before they play it: how it was understood, and what it would change."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice, product

from engine.dice.rolls import Difficulty, typed_modifier
from engine.dice.tree import is_comparison, names_in
from engine.errors import Refusal
from engine.games.custom.checks import Checks
from engine.games.custom.creation import Creation
from engine.games.custom.formulas import DIFFICULTY, MODIFIER, middle_face
from engine.games.custom.rulebook import Rulebook
from engine.games.custom.sheet import CustomSheet, stored
from engine.games.custom.traits import ATTRIBUTES, DERIVED, KINDS, SKILLS
from engine.rules.game import Game
from engine.rules.plans import Plan
from engine.text.names import key
from engine.text.wording import fine_percent, listed, number, percent

_MOST_TRIALS, _MOST_ROWS, _MOST_NAMES = 60, 6, 12


@dataclass
class Review:
    """`trials` works a step at a time, so that other tables get their turns. `parts` then has the findings."""

    game: Game[CustomSheet]
    odds: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    subject: str = ""

    def trials(self) -> Iterator[None]:
        book: Rulebook = self.game.blank.rules
        checks, sample = Checks(book), Creation(self.game.blank, book.making).typical()
        yield
        numbers = sample.numbers()
        best = (each for kind in (SKILLS, ATTRIBUTES) for each in book.stats.of_kind(kind))
        trait = max(
            best, key=lambda each: (each.kind == SKILLS, sum(numbers[n] for n in {each.name, *each.trait.basis}))
        ).trait
        self.subject = " on ".join(
            f"{name} {number(numbers.get(name, 0))}" for name in dict.fromkeys((trait.name, *trait.basis))
        )
        unseen, failures, tried = [each.outcome for each in book.outcome_rules], list[Refusal](), 0
        shown = self.game.plans(trait)[:_MOST_ROWS]
        for place, (sheet, plan) in enumerate(islice(_cases(self.game, sample, shown), _MOST_TRIALS)):
            if place >= len(shown) and not unseen:
                break
            tried += 1
            try:
                checks.roll(sheet, plan, middle_face)
                if work_out := checks.odds_job([(sheet, plan)]):
                    work_out()
            except Refusal as refusal:
                failures.append(refusal)
                continue
            outcomes = checks.outcomes(sheet, plan)
            unseen = [each for each in unseen if dict(outcomes).get(each, 0) <= 1e-12 and outcomes]
            if place < len(shown):
                self.odds.append(f"{plan.difficulty or 'Any check'}: {_odds_in_words(checks, sheet, plan)}")
            yield
        if len(failures) == tried:
            raise Refusal(f"roll: no check that I tried could be rolled. {failures[0]}")
        self.doubts += [f"{each.name} can never happen, at any value or difficulty that I tried." for each in unseen]
        self.doubts += [f"Some checks can't be rolled. {each}" for each in failures[:1]]
        self.doubts += _doubts(self.game)

    @property
    def parts(self) -> dict[str, list[str]]:
        book: Rulebook = self.game.blank.rules
        file = book.file
        named = {
            kind: list(getattr(file, kind)) for kind in (*KINDS, "difficulties", "switches", "rolls", "weapons", "npcs")
        }
        lists = (
            f"{kind.capitalize().replace('Npcs', 'NPCs')}: {', '.join(names[:_MOST_NAMES])}"
            + (f" and {len(names) - _MOST_NAMES} more" if names[_MOST_NAMES:] else "")
            for kind, names in named.items()
            if names
        )
        outcome_rules = (
            f"{each.outcome.name}{' (a success)' * (each.outcome.success and 'success' not in key(each.outcome.name))} "
            + ("otherwise" if each.when is None else f"if {each.when}")
            for each in book.outcome_rules
        )
        usual = [f"With no difficulty given: {book.default or 0}"] if DIFFICULTY in book.uses else []
        return {
            "As I understood it": [*lists, f"Making a character: {book.making.methods[0].about}"],
            "A check": [*(f"{name} = {node}" for name, node in book.lines), *outcome_rules, *usual],
            "A fight": [f"{name.capitalize()}: {node}" for name, node in book.fight.items() if node is not None],
            f"Odds for {self.subject}": self.odds,
            "Worth a look": self.doubts,
        }


def _odds_in_words(checks: Checks, sheet: CustomSheet, plan: Plan) -> str:
    if (chance := checks.chance(sheet, plan)) is None:
        return "too large for exact odds, so cards give no chance"
    outcomes = checks.outcomes(sheet, plan)
    shares = ", ".join(f"{each.name}: {fine_percent(share)}" for each, share in outcomes)
    return f"{percent(chance)} ({shares})" if len(outcomes) > 2 else percent(chance)


def _cases(game: Game[CustomSheet], sample: CustomSheet, shown: list[Plan]) -> Iterator[tuple[CustomSheet, Plan]]:
    """The sample's, and then the ends of every range."""
    book: Rulebook = sample.rules
    yield from ((sample, each) for each in shown)
    stats, usual = [each for each in book.stats.listed if each.kind != DERIVED], sample.numbers()
    least = sample.with_values({each.name: max(each.low, min(0, usual[each.name])) for each in stats})
    most = sample.with_values({each.name: min(each.high, max(10, 2 * usual[each.name])) for each in stats})
    traits = {(book.stats[each.name].kind, bool(each.basis)): each for each in (*book.traits, shown[0].trait)}.values()
    shifts = [*book.shifts.values(), book.default.value or 0]
    levels = [Difficulty(name="", value=each) for each in dict.fromkeys((min(shifts), max(shifts)))]
    switches = [(), *((each.name,) for each in book.switches if each.name in book.uses)]
    modifiers = (0, 10, -10) if MODIFIER in book.uses else (0,)
    for modifier, trait, on, sheet, level in product(modifiers, traits, switches, (most, least, sample), levels):
        yield sheet, Plan(trait, level, typed_modifier(modifier)).switching(on)


def _doubts(game: Game[CustomSheet]) -> Iterator[str]:
    book: Rulebook = game.blank.rules
    in_damage = {name for each in book.weapons.values() for name in names_in(each.damage)}
    if not book.least_success:
        yield "No outcome has success = true, so every check fails."
    for switch in (each for each in book.switches if each.name not in book.uses | in_damage):
        yield f"No formula uses {switch.name}, so a check with it is refused."
    if DIFFICULTY not in book.uses and (book.levels or book.fight["defence"] is not None):
        yield "No formula uses difficulty, so a check with one is refused, and defence does nothing."
    if MODIFIER not in book.uses:
        yield "No formula uses modifier, so modifiers, help and cover are refused."
    if not book.uses & {"value", "skill", "attribute"}:
        yield "No formula uses value, skill or attribute, so every skill rolls alike."
    if is_comparison(book.fight["defence"] or 0):
        yield "defence is a comparison, so an attack's difficulty is only ever 0 or 1."
    if any("{" in each.outcome.text for each in book.outcome_rules):
        yield "An outcome's text is shown as it is written: no number goes into its curly brackets."
    for name, sheet in list(game.templates.items())[:_MOST_NAMES]:
        if left := [each for each in book.stats.of_kind(ATTRIBUTES) if each.low and stored(sheet.values, each) is None]:
            yield f"{name} leaves out {listed(each.name for each in left[:_MOST_NAMES])}, and so has the least."
    if book.weapons and not book.stats.health:
        yield "No counter has health = true, so damage is tallied and puts nobody down."


def makes_characters_alike(old: Game[CustomSheet], new: Game[CustomSheet]) -> bool:
    """Whether a draft's dice and answers still hold."""

    def terms(book: Rulebook) -> object:
        ranges = {name: (each.min, each.max, each.roll) for name, each in book.file.attributes.items()}
        return list(ranges.items()), book.file.creation

    return terms(old.blank.rules) == terms(new.blank.rules)
