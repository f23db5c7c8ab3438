"""A report on a game file for its GM: how it was understood, its odds, and what looks like a mistake."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice, product

from engine.dice.rolls import Difficulty, typed_modifier
from engine.dice.tree import Operation, is_comparison, names_in
from engine.errors import Refusal
from engine.games.custom.checks import Checks
from engine.games.custom.creation import Creation
from engine.games.custom.formulas import DIFFICULTY, MODIFIER, middle_face
from engine.games.custom.roll_rules import RollRules
from engine.games.custom.rule_text import of_consequences
from engine.games.custom.rulebook import Rulebook
from engine.games.custom.sheet import CustomSheet, stored_value
from engine.games.custom.stats import ATTRIBUTES, KINDS, PARTY, SKILLS, Stat
from engine.rules.game import Game
from engine.rules.plans import Plan
from engine.rules.sheets import Trait
from engine.text.names import Named, did_you_mean, exact, key
from engine.text.wording import fine_percent, listed, number, percent, quoted

_MOST_TRIALS, _MOST_ROWS, _MOST_NAMES = 60, 6, 12
_MOST_PLAIN_LINES = 3
_TITLES = {"npcs": "NPCs", "after": "Follow-ups", "random_tables": "Random tables"}
_HEADINGS = (
    *KINDS,
    "fields",
    "difficulties",
    "switches",
    "after",
    "actions",
    "rolls",
    "weapons",
    "npcs",
    "random_tables",
)


@dataclass
class Review:
    """The report on one game. Run `trials` to its end, and then read `parts`."""

    game: Game[CustomSheet]
    odds: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    subject: str = ""

    def trials(self) -> Iterator[None]:
        """Try checks on a typical character, yielding after each so that other tables get their turns."""
        book: Rulebook = self.game.blank.rules
        checks, sample = Checks(book), Creation(self.game.blank, book.creation_rules).typical()
        yield
        trait = _best_trait(sample)
        numbers = sample.numbers()
        names = dict.fromkeys((trait.name, *trait.basis))
        self.subject = " on ".join(f"{name} {number(numbers.get(name, 0))}" for name in names)
        # No first roll reaches an outcome that waits for a follow-up, an attack or a tick.
        later = {*book.play.follow_ups, *book.play.check_words}
        unseen = [rule.outcome for rule in book.check.outcome_rules if later.isdisjoint(names_in(rule.when or 0))]
        failures: list[Refusal] = []
        tried = 0
        shown = self.game.plans(trait)[:_MOST_ROWS]
        for place, (sheet, plan) in enumerate(islice(_cases(self.game, sample, shown), _MOST_TRIALS)):
            if place >= len(shown) and not unseen:
                break
            tried += 1
            try:
                if not any(book.play.switches[name] for name in plan.difficulty.switches):  # it may not be allowed
                    checks.roll(sheet, plan, middle_face)
                if work_out := checks.odds_job([(sheet, plan)]):
                    work_out()
            except Refusal as refusal:
                failures.append(refusal)
                continue
            outcomes = checks.outcomes(sheet, plan)
            # Without exact odds, nothing can be called impossible.
            unseen = [outcome for outcome in unseen if outcomes and dict(outcomes).get(outcome, 0) <= 1e-12]
            if place < len(shown):
                self.odds.append(f"{plan.difficulty or 'Any check'}: {_odds_in_words(checks, sheet, plan)}")
            yield
        if len(failures) == tried:
            raise Refusal(f"roll: no check that I tried could be rolled. {failures[0]}")
        self.doubts += [
            f"{outcome.name} can never happen, at any value or difficulty that I tried." for outcome in unseen
        ]
        self.doubts += [f"Some checks can't be rolled. {failure}" for failure in failures[:1]]
        self.doubts += _warnings(self.game)

    @property
    def parts(self) -> dict[str, list[str]]:
        """The report, as lines under headings."""
        book: Rulebook = self.game.blank.rules
        check = [f"{name} = {formula}" for name, formula in book.check.lines]
        for rule in book.check.outcome_rules:
            needs_saying = rule.outcome.success and "success" not in key(rule.outcome.name)
            check.append(f"{rule.outcome.name}{' (a success)' if needs_saying else ''} {rule.condition_in_words}")
        if DIFFICULTY in book.check.uses:
            check.append(f"With no difficulty given: {book.default or 0}")
        fight = [f"{name.capitalize()}: {formula}" for name, formula in book.fight.items() if formula is not None]
        if book.hit:
            fight.append(f"Hit: {'; '.join(of_consequences(book.hit))}")
        return {
            "As I understood it": [*_list_names(book), f"Making a character: {book.creation_rules.methods[0].about}"],
            "A check": check,
            "A fight": fight,
            f"Odds for {self.subject}": self.odds,
            "Worth a look": self.doubts,
        }


def _best_trait(sheet: CustomSheet) -> Trait:
    """Return the sheet's best skill, counting its attribute, or its best attribute in a game with no skills."""
    numbers = sheet.numbers()

    def rating(stat: Stat) -> int:
        return sum(numbers[name] for name in {stat.name, *stat.trait.basis})

    return max(sheet.stats.of_kind(SKILLS) or sheet.stats.of_kind(ATTRIBUTES), key=rating).trait


def _list_names(book: Rulebook) -> Iterator[str]:
    """Yield a line for each heading of the file, with the first names under it."""
    for heading in _HEADINGS:
        if names := list(getattr(book.file, heading)):
            title = _TITLES.get(heading, heading.capitalize())
            more = f" and {len(names) - _MOST_NAMES} more" if len(names) > _MOST_NAMES else ""
            yield f"{title}: {', '.join(names[:_MOST_NAMES])}{more}"


def _odds_in_words(checks: Checks, sheet: CustomSheet, plan: Plan) -> str:
    """Write a check's cached chance of success, with each outcome's if there are more than two."""
    if (chance := checks.chance(sheet, plan)) is None:
        return "too large for exact odds, so cards give no chance"
    outcomes = checks.outcomes(sheet, plan)
    shares = ", ".join(f"{outcome.name}: {fine_percent(share)}" for outcome, share in outcomes)
    return f"{percent(chance)} ({shares})" if len(outcomes) > 2 else percent(chance)


def _cases(game: Game[CustomSheet], sample: CustomSheet, shown: list[Plan]) -> Iterator[tuple[CustomSheet, Plan]]:
    """Yield the checks to try: those that are shown, and then the ends of every range."""
    book: Rulebook = sample.rules
    for plan in shown:
        yield sample, plan
    stats = [stat for stat in book.stats.listed if stat.is_on_sheet or stat.kind == PARTY]
    usual = sample.numbers()
    weakest = sample.with_values({stat.name: max(stat.low, min(0, usual[stat.name])) for stat in stats})
    strongest = sample.with_values({stat.name: min(stat.high, max(10, 2 * usual[stat.name])) for stat in stats})
    one_of_each_kind = {
        (book.stats[trait.name].kind, bool(trait.basis)): trait for trait in (*book.traits, shown[0].trait)
    }
    values = [*book.difficulty_values.values(), book.default.value or 0]
    difficulties = [Difficulty(name="", value=value) for value in dict.fromkeys((min(values), max(values)))]
    switch_sets = [(), *((switch.name,) for switch in book.switches if switch.name in book.check.uses)]
    modifiers = (0, 10, -10) if MODIFIER in book.check.uses else (0,)
    for modifier, trait, switches, sheet, difficulty in product(
        modifiers, one_of_each_kind.values(), switch_sets, (strongest, weakest, sample), difficulties
    ):
        yield sheet, Plan(trait, difficulty, typed_modifier(modifier)).switching(switches)


def _warnings(game: Game[CustomSheet]) -> Iterator[str]:
    """Yield a warning for each thing that is allowed but is probably a mistake."""
    book: Rulebook = game.blank.rules
    weapons = [*book.weapons.values(), *(weapon for npc in book.npc_attacks for weapon in npc.weapons.values())]
    in_damage = {name for weapon in weapons for name in names_in(weapon.damage)}
    rolls = [book.check, *(action.rules for action in book.play.actions.values())]
    in_rolls = {name for rules in rolls for name in rules.all_uses}
    in_rolls.update(name for follow_up in book.play.follow_ups.values() for name in follow_up.uses)
    if not book.check.weakest_success:
        yield "No outcome has success = true, so every check fails."
    for switch in book.switches:
        rule = book.play.switches[switch.name]
        if switch.name not in in_rolls | in_damage and not (rule.cost or rule.consequences):
            yield f"No formula uses {switch.name}, so a check with it is refused."
    if DIFFICULTY not in book.check.uses and (book.levels or book.fight["defence"] is not None):
        yield "No formula uses difficulty, so a check with one is refused, and defence does nothing."
    if MODIFIER not in book.check.uses:
        yield "No formula uses modifier, so modifiers, help and cover are refused."
    if not book.check.uses & {"value", "skill", "attribute"}:
        yield "No formula uses value, skill or attribute, so every skill rolls alike."
    if is_comparison(book.fight["defence"] or 0):
        yield "defence is a comparison, so an attack's difficulty is only ever 0 or 1."
    texts = [text for rules in rolls for text in (rules.show, *(rule.text for rule in rules.outcome_rules))]
    for braces in list(dict.fromkeys(braces for text in texts for braces in text.braces_as_written))[:_MOST_NAMES]:
        yield _why_shown_as_written(braces, book)
    if not book.check.show and _has_long_working(book.check):
        yield "Cards will show the check's formulas. To put it in your own words, add show under [check]."
    if book.hit is not None and book.has_name("damage"):
        yield "The file has its own name damage, so hit can't tell how much was dealt. Give that another name."
    offered = {rule.name for rules in rolls for rule in rules.follow_ups}
    for name in (name for name in book.play.follow_ups if name not in offered):
        yield f"No roll has all the lines that {name} uses, or lists it under after, so it is never offered."
    for name, sheet in list(game.templates.items())[:_MOST_NAMES]:
        attributes = book.stats.of_kind(ATTRIBUTES)
        if left_out := [stat.name for stat in attributes if stat.low and stored_value(sheet.values, stat) is None]:
            yield f"{name} leaves out {listed(left_out[:_MOST_NAMES])}, and so has the least."
    if book.weapons and not book.stats.health and book.fight["down"] is None:
        yield "No counter has health = true, so damage is tallied and puts nobody down."


def _why_shown_as_written(braces: str, book: Rulebook) -> str:
    """Say why some curly brackets in a card's text are no formula, with the nearest name if one is misspelt."""
    typed, start = braces[1:-1].strip(), f"{quoted(braces)} is shown as it is written, since"
    if key(typed) in map(key, book.file.random_tables):
        return f"{start} a card can't draw from a table, so draw from it separately."
    names = [Named(name.replace(" ", "_")) for name in sorted({*book.play.known_after_dice, *book.play.line_names})]
    hint = did_you_mean(typed, names) if typed.isidentifier() and not exact(typed, names) else ""
    return f"{start} it has dice, or a name that can't be used there.{hint}"


def _has_long_working(check: RollRules) -> bool:
    """Return whether a card with no `show` would have many lines, or a formula for what was needed."""
    needed = check.weakest_success.when if check.weakest_success else None
    is_compound = isinstance(needed, Operation) and needed.symbol in ("and", "or")
    return is_compound or len(check.lines) - len(check.inlined_in) > _MOST_PLAIN_LINES


def has_same_creation_rules(old: Game[CustomSheet], new: Game[CustomSheet]) -> bool:
    """Return whether a draft's dice and answers under the old game still hold under the new one."""

    def terms(book: Rulebook) -> object:
        ranges = {name: (entry.min, entry.max, entry.roll) for name, entry in book.file.attributes.items()}
        return list(ranges.items()), book.file.creation.but(own_skills=False).model_dump()

    return terms(old.blank.rules) == terms(new.blank.rules)
