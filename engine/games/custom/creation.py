"""Making a character in a custom game: any class, the attributes, and then the skills."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import ceil
from typing import TypeVar

from engine import limits
from engine.dice.rolling import Roller
from engine.dice.rolls import Dice, Throw
from engine.dice.tree import names_in
from engine.errors import Refusal
from engine.games.creation_forms import SWAP, read_swap, step_menu, swap_menu
from engine.games.custom import class_step, display, forms
from engine.games.custom.creation_rules import CreationRules
from engine.games.custom.evaluation import Evaluator
from engine.games.custom.formulas import middle_face
from engine.games.custom.sheet import CustomSheet
from engine.games.custom.stats import ATTRIBUTES, CLASSES, SKILLS, Stat
from engine.rules.screens import Form, Section, SelectField, Step
from engine.rules.sheets import FREE_ENTRY, Answers, Draft, Option
from engine.text.names import Named
from engine.text.wording import count, listed, number

T = TypeVar("T")

_ADD = "add"
_MOST_IN_A_MENU, _MOST_BY_TAPS = 25, 12


def distribute(points: int, values: Mapping[str, int], stats: Sequence[Stat]) -> dict[str, int]:
    """Return the values with points added to these stats as evenly as their maximums allow, the first ones first."""
    values = dict(values)
    while points > 0:
        with_room = [stat for stat in stats if values[stat.name] < stat.high]
        if not with_room:
            break
        share = max(1, points // len(with_room))
        for stat in with_room:
            given = min(share, points, stat.high - values[stat.name])
            values[stat.name] += given
            points -= given
    return values


def distribute_favouring(points: int, values: Mapping[str, int], best_first: Sequence[Stat]) -> dict[str, int]:
    """Return the values with a third of the points added to the first third of the stats, and the rest to all."""
    favoured = distribute(points // 3, values, best_first[: ceil(len(best_first) / 3)])
    spent = sum(favoured.values()) - sum(values.values())
    return distribute(points - spent, favoured, best_first)


def _rotated(items: list[T], steps: int) -> list[T]:
    if not items:
        return []
    start = steps % len(items)
    return items[start:] + items[:start]


@dataclass(frozen=True)
class Creation:
    """Implements the `Creation` protocol for a custom game."""

    blank: CustomSheet
    creation_rules: CreationRules

    def methods(self) -> Sequence[Option]:
        """Return the ways of making a character: the file's own if it has one, and then free entry."""
        return self.creation_rules.methods

    def roll(self, method: str, dice: Dice) -> tuple[Throw, ...]:
        """Roll the dice for a new character's attributes. Free entry rolls nothing."""
        return () if method == FREE_ENTRY.id else tuple(self._roll_attributes(dice)[1])

    def _roll_attributes(self, dice: Dice) -> tuple[dict[str, int], list[Throw]]:
        """Roll the attributes that have dice, and return their scores and the throws."""
        roller, stats = Roller(dice, {}), self.blank.stats
        scores = {name: stats[name].clamp(roller.value(roll).total) for name, roll in self.creation_rules.rolls.items()}
        return scores, roller.throws

    def _initial_scores(self, draft: Draft) -> dict[str, int]:
        """Return the attributes as they are before the player makes any choice."""
        stats = self.blank.stats
        attributes = stats.of_kind(ATTRIBUTES)
        if draft.method == FREE_ENTRY.id:
            return {stat.name: stat.clamp(0) for stat in attributes}
        # Each draft at a table starts with the array in another order, if the ranges allow that.
        array = self.creation_rules.array or {}
        rotated = dict(zip(_rotated(list(array), draft.place), array.values(), strict=True))
        if all(stats[name].low <= score <= stats[name].high for name, score in rotated.items()):
            array = rotated
        faces = [face for rolled in reversed(draft.throws) for face in reversed(rolled.faces)]
        rolled_scores, _ = self._roll_attributes(lambda _: faces.pop())  # the draft's dice, played again
        return {stat.name: stat.low for stat in attributes} | array | rolled_scores

    def _scores(self, draft: Draft) -> dict[str, int]:
        """Return the draft's attribute scores: the initial ones, overridden by the player's choices."""
        return self._initial_scores(draft) | draft.answers.get(ATTRIBUTES, {})

    def _with_attributes(self, draft: Draft) -> CustomSheet:
        """Return the sheet with the draft's class and attributes. In free entry those are typed as they end up."""
        scores = self._scores(draft)
        sheet = class_step.with_chosen_class(self.blank, draft).with_values(scores)
        return sheet if draft.method == FREE_ENTRY.id else sheet.with_class_applied(scores, middle_face)

    def _skill_starts(self, draft: Draft) -> dict[str, int]:
        """Return each skill's value before any points are spent on it."""
        names = [stat.name for stat in self.blank.stats.of_kind(SKILLS)]
        numbers = self._with_attributes(draft).with_class_applied(names, middle_face).numbers(names)
        return {name: numbers[name] for name in names}

    def _skills(self, draft: Draft) -> dict[str, int]:
        """Return each skill's value. A draft keeps only the points spent, so that skills follow the attributes."""
        bought, stats = draft.answers.get(SKILLS, {}), self.blank.stats
        if draft.method == FREE_ENTRY.id:
            return {name: bought.get(name, start) for name, start in self._skill_starts(draft).items()}
        return {
            name: min(stats[name].high, start + bought.get(name, 0))
            for name, start in self._skill_starts(draft).items()
        }

    def _points_left(self, draft: Draft, kind: str) -> int:
        """Return the points left to spend on attributes or on skills, which is below 0 if too many are spent."""
        if draft.method == FREE_ENTRY.id or (kind == ATTRIBUTES and self.creation_rules.given.points is None):
            return 0
        scores = self._scores(draft)
        if kind == ATTRIBUTES:
            return (self.creation_rules.given.points or 0) - sum(
                scores[stat.name] - stat.low for stat in self.creation_rules.placed
            )
        formula = self.creation_rules.skill_points
        evaluator = Evaluator(self._with_attributes(draft).numbers(names_in(formula)), middle_face)
        budget = max(0, min(limits.LARGEST_NUMBER, evaluator.value(formula).total))
        return budget - sum(self._skills(draft).values()) + sum(self._skill_starts(draft).values())

    def _sheet(self, draft: Draft) -> CustomSheet:
        """Build the sheet that the draft's class, attributes and skills make so far."""
        return self._with_attributes(draft).with_values(self._skills(draft))

    def _editable_stats(self, draft: Draft, kind: str) -> list[Stat]:
        """Return the attributes or skills that the player can change."""
        creation_rules, stats = self.creation_rules, self.blank.stats
        if draft.method == FREE_ENTRY.id:
            return stats.of_kind(kind)
        if kind == SKILLS:
            return stats.of_kind(SKILLS) if creation_rules.skill_points != 0 else []
        return creation_rules.placed if creation_rules.given.assign or creation_rules.given.roll is None else []

    def _is_swapped(self, draft: Draft, kind: str) -> bool:
        """Return whether these numbers can only be swapped, and not raised or lowered."""
        return kind == ATTRIBUTES and draft.method != FREE_ENTRY.id and self.creation_rules.given.points is None

    def steps(self, draft: Draft) -> Sequence[Step]:
        """Return the screens of character creation: any class, the attributes, and any skills to set."""
        steps = [self._step(draft, ATTRIBUTES)]
        if self.blank.stats.of_kind(CLASSES):
            steps.insert(0, class_step.step(class_step.with_chosen_class(self.blank, draft)))
        if self._editable_stats(draft, SKILLS):
            steps.append(self._step(draft, SKILLS))
        return steps

    def _step(self, draft: Draft, kind: str) -> Step:
        """Return the creation screen for the attributes or for the skills, according to `kind`."""
        if draft.method == FREE_ENTRY.id:
            prompt = f"Type in the {kind}."
        elif kind == ATTRIBUTES:
            prompt = f"{self.creation_rules.methods[0].about}."
        else:
            prompt = "Points that you leave are kept."
        sheet, left = self._sheet(draft), self._points_left(draft, kind)
        sections = [display.stats_section(sheet, kind), *display.draft_summary(sheet)]
        if left:
            sections.insert(0, Section(f"{count(abs(left), 'point')} {'left' if left > 0 else 'too many'}"))
        numbers = sheet.numbers() | self._scores(draft)  # a player places attributes before the class changes them
        return Step(kind.capitalize(), prompt, tuple(sections), *self._inputs(draft, kind, numbers, left))

    def _inputs(
        self, draft: Draft, kind: str, numbers: Mapping[str, int], left: int
    ) -> tuple[tuple[Form, ...], tuple[SelectField, ...]]:
        """Return a step's forms, and any menu that saves typing."""
        stats = self._editable_stats(draft, kind)
        number_forms = forms.number_forms(kind, stats, numbers)
        if len(stats) > _MOST_IN_A_MENU:
            return number_forms, ()
        options = {
            stat: Named(stat.name, f"{number(numbers[stat.name])} · {stat.trait.about}".strip(" ·")) for stat in stats
        }
        if self._is_swapped(draft, kind):
            return (), (swap_menu(options.values()),) if len(stats) > 1 else ()
        if 0 < left <= _MOST_BY_TAPS:
            can_rise = [options[stat] for stat in stats if numbers[stat.name] < stat.high]
            return number_forms, step_menu(f"{_ADD}.{kind}", "Add a point to…", can_rise, left)
        return number_forms, ()

    def answer(self, draft: Draft, key: str, values: Sequence[str]) -> Answers:
        """Return the draft's answers after a form or menu is submitted, or refuse numbers that break the rules."""
        if key.startswith(CLASSES):
            return class_step.answer(self.blank, draft, values)
        kind = SKILLS if SKILLS in key else ATTRIBUTES
        stats = self._editable_stats(draft, kind)
        current = self._scores(draft) if kind == ATTRIBUTES else self._skills(draft)
        if key == SWAP:
            chosen = read_swap(current, values)
        elif key.startswith(_ADD):
            chosen = {name: current[name] + 1 for name in values if name in current}
        else:
            chosen = forms.read_numbers(key, stats, values)
        is_bought = kind == SKILLS and draft.method != FREE_ENTRY.id
        starts = self._skill_starts(draft) if is_bought else {}
        for stat in stats:
            if stat.name in chosen:
                forms.require_within(stat, chosen[stat.name], starts.get(stat.name))
        if self._is_swapped(draft, kind) and sorted((current | chosen).values()) != sorted(current.values()):
            raise Refusal(f"Use each of these once: {listed(number(current[stat.name]) for stat in stats)}.")
        given = {name: value - starts.get(name, 0) for name, value in chosen.items()}
        answered = draft.but(answers=draft.answers | {kind: draft.answers.get(kind, {}) | given})
        excess = -self._points_left(answered, kind)
        if excess > max(0, -self._points_left(draft, kind)):
            raise Refusal(f"That is {count(excess, 'point')} more than you have. Lower something first.")
        return answered.answers

    def suggest(self, draft: Draft) -> Answers:
        """Return the draft's answers with any class picked and, except in free entry, its points spent."""
        draft = draft.but(answers=class_step.suggest(self.blank, draft))
        if draft.method == FREE_ENTRY.id:
            return draft.answers
        scores = self._suggested_scores(draft)
        draft = draft.but(answers=draft.answers | {ATTRIBUTES: scores})
        if self._points_left(draft, SKILLS) < 0:
            draft = draft.but(answers=draft.answers | {SKILLS: {}})
        best_first = sorted(
            _rotated(self.blank.stats.of_kind(SKILLS), draft.place),
            key=lambda skill: -sum(scores[attribute] for attribute in skill.trait.basis),
        )
        skills = distribute_favouring(self._points_left(draft, SKILLS), self._skills(draft), best_first)
        starts = self._skill_starts(draft)
        return draft.answers | {SKILLS: {name: skills[name] - start for name, start in starts.items()}}

    def _suggested_scores(self, draft: Draft) -> dict[str, int]:
        """Return the attributes with any points placed. Untouched ones are swapped to suit a class."""
        sheet, scores = class_step.with_chosen_class(self.blank, draft), self._scores(draft)
        placed = _rotated(self.creation_rules.placed, draft.place)
        best_first = class_step.favoured_first(sheet, placed)
        may_swap = self._is_swapped(draft, ATTRIBUTES) and self._editable_stats(draft, ATTRIBUTES)
        if sheet.chosen_class and may_swap and ATTRIBUTES not in draft.answers:
            swapped = dict(zip(best_first, sorted((scores[stat.name] for stat in placed), reverse=True), strict=True))
            if all(stat.low <= score <= stat.high for stat, score in swapped.items()):
                scores |= {stat.name: score for stat, score in swapped.items()}
        return distribute_favouring(self._points_left(draft, ATTRIBUTES), scores, best_first)

    def finish(self, draft: Draft) -> CustomSheet:
        """Return the finished sheet, or refuse if it lacks a class, has attribute points left, or overspends."""
        if self.blank.stats.of_kind(CLASSES) and not class_step.with_chosen_class(self.blank, draft).chosen_class:
            raise Refusal("You have no class yet. Tap Back to pick one, or Suggest.")
        if left := self._points_left(draft, ATTRIBUTES):
            raise Refusal(f"You have {count(left, 'point')} left for attributes. Suggest will place them for you.")
        if (left := self._points_left(draft, SKILLS)) < 0:
            raise Refusal(f"Your skills have {count(-left, 'point')} too many. Lower something, or tap Suggest.")
        return self._sheet(draft).but(points=left)

    def typical(self) -> CustomSheet:
        """Return the sheet that Suggest makes of middling dice or, with no method, one with middling attributes."""
        method = self.methods()[0].id
        halfway = {stat.name: (stat.low + stat.high) // 2 for stat in self.blank.stats.of_kind(ATTRIBUTES)}
        if method == FREE_ENTRY.id:
            return self.blank.with_values(halfway)
        draft = Draft(game="", method=method, dice={method: self.roll(method, middle_face)})
        return self.finish(draft.but(answers=self.suggest(draft)))
