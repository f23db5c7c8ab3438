"""Making a character as a file says: the attributes, and then the skills."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import ceil
from typing import TypeVar

from engine.dice.rolling import Roller
from engine.dice.rolls import Dice, Throw
from engine.errors import Refusal
from engine.games.creation_forms import SWAP, read_swap, step_menu, swap_menu
from engine.games.custom import display, forms
from engine.games.custom.formulas import middle_face
from engine.games.custom.making import Making
from engine.games.custom.sheet import CustomSheet
from engine.games.custom.traits import ATTRIBUTES, SKILLS, Stat
from engine.games.custom.working import Working
from engine.rules.screens import Form, Section, SelectField, Step
from engine.rules.sheets import FREE_ENTRY, Answers, Draft, Option
from engine.text.names import Named
from engine.text.wording import count, listed, number

T = TypeVar("T")

_ADD = "add"
_MOST_IN_A_MENU, _MOST_BY_TAPS = 25, 12


def shared_out(points: int, values: Mapping[str, int], stats: Sequence[Stat]) -> dict[str, int]:
    """As evenly as their tops allow, with the odd ones for the first."""
    values = dict(values)
    while points > 0 and (open_ones := [each for each in stats if values[each.name] < each.high]):
        share = max(1, points // len(open_ones))
        for stat in open_ones:
            given = min(share, points, stat.high - values[stat.name])
            values[stat.name], points = values[stat.name] + given, points - given
    return values


def favouring(points: int, values: Mapping[str, int], best_first: Sequence[Stat]) -> dict[str, int]:
    """A third of them go to the first third, and the rest all round."""
    favoured = shared_out(points // 3, values, best_first[: ceil(len(best_first) / 3)])
    return shared_out(points - sum(favoured.values()) + sum(values.values()), favoured, best_first)


def _turned(those: list[T], by: int) -> list[T]:
    return those[by % len(those) :] + those[: by % len(those)] if those else []


@dataclass(frozen=True)
class Creation:
    blank: CustomSheet
    making: Making

    def methods(self) -> Sequence[Option]:
        return self.making.methods

    def roll(self, method: str, dice: Dice) -> tuple[Throw, ...]:
        return () if method == FREE_ENTRY.id else tuple(self._rolled(dice)[1])

    def _rolled(self, dice: Dice) -> tuple[dict[str, int], list[Throw]]:
        roller, stats = Roller(dice, {}), self.blank.stats
        totals = {name: roller.value(node).total for name, node in self.making.rolls.items()}
        return {name: max(stats[name].low, min(stats[name].high, each)) for name, each in totals.items()}, roller.throws

    def _dealt(self, draft: Draft) -> dict[str, int]:
        """The attributes before any choice."""
        least = {each.name: each.low for each in self.blank.stats.of_kind(ATTRIBUTES)}
        if draft.method == FREE_ENTRY.id:
            return {name: max(low, min(0, self.blank.stats[name].high)) for name, low in least.items()}
        faces = [face for each in reversed(draft.throws) for face in reversed(each.faces)]
        array = self.making.array or {}
        turned = dict(zip(_turned(list(array), draft.place), array.values(), strict=True))
        fits = all(self.blank.stats[name].low <= each <= self.blank.stats[name].high for name, each in turned.items())
        return least | (turned if fits else array) | self._rolled(lambda _: faces.pop())[0]

    def _scores(self, draft: Draft) -> dict[str, int]:
        return self._dealt(draft) | draft.answers.get(ATTRIBUTES, {})

    def _starts(self, draft: Draft) -> dict[str, int]:
        numbers = self.blank.with_values(self._scores(draft)).numbers()
        return {each.name: numbers[each.name] for each in self.blank.stats.of_kind(SKILLS)}

    def _skills(self, draft: Draft) -> dict[str, int]:
        """What was put on each is kept, so that they follow the attributes until the end."""
        bought, stats = draft.answers.get(SKILLS, {}), self.blank.stats
        if draft.method == FREE_ENTRY.id:
            return {name: bought.get(name, start) for name, start in self._starts(draft).items()}
        return {name: min(stats[name].high, start + bought.get(name, 0)) for name, start in self._starts(draft).items()}

    def _left(self, draft: Draft, kind: str) -> int:
        if draft.method == FREE_ENTRY.id or (kind == ATTRIBUTES and self.making.given.points is None):
            return 0
        scores = self._scores(draft)
        if kind == ATTRIBUTES:
            return (self.making.given.points or 0) - sum(scores[each.name] - each.low for each in self.making.placed)
        budget = max(0, min(1_000_000, Working(scores, middle_face).value(self.making.skill_points).total))
        return budget - sum(self._skills(draft).values()) + sum(self._starts(draft).values())

    def _sheet(self, draft: Draft) -> CustomSheet:
        return self.blank.with_values(self._scores(draft) | self._skills(draft))

    def _choosable(self, draft: Draft, kind: str) -> list[Stat]:
        making, stats, is_free = self.making, self.blank.stats, draft.method == FREE_ENTRY.id
        if kind == SKILLS:
            return stats.of_kind(SKILLS) if is_free or making.skill_points != 0 else []
        can_place = making.given.assign or making.given.roll is None
        return stats.of_kind(ATTRIBUTES) if is_free else making.placed if can_place else []

    def _is_swapped(self, draft: Draft, kind: str) -> bool:
        return kind == ATTRIBUTES and draft.method != FREE_ENTRY.id and self.making.given.points is None

    def steps(self, draft: Draft) -> Sequence[Step]:
        return [
            self._step(draft, kind) for kind in (ATTRIBUTES, SKILLS) if kind != SKILLS or self._choosable(draft, kind)
        ]

    def _step(self, draft: Draft, kind: str) -> Step:
        if draft.method == FREE_ENTRY.id:
            prompt = f"Type in the {kind}."
        elif kind == ATTRIBUTES:
            prompt = f"{self.making.methods[0].about}."
        else:
            prompt = "Points that you leave are kept."
        sheet, left = self._sheet(draft), self._left(draft, kind)
        sections = [display.numbers_of(sheet, kind), *display.so_far(sheet)]
        if left:
            sections.insert(0, Section(f"{count(abs(left), 'point')} {'left' if left > 0 else 'too many'}"))
        return Step(kind.capitalize(), prompt, tuple(sections), *self._inputs(draft, kind, sheet.numbers(), left))

    def _inputs(
        self, draft: Draft, kind: str, numbers: Mapping[str, int], left: int
    ) -> tuple[tuple[Form, ...], tuple[SelectField, ...]]:
        """Return a step's forms, and any menu that saves typing."""
        stats = self._choosable(draft, kind)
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
        kind = SKILLS if SKILLS in key else ATTRIBUTES
        stats, now = self._choosable(draft, kind), self._scores(draft) if kind == ATTRIBUTES else self._skills(draft)
        if key == SWAP:
            chosen = read_swap(now, values)
        elif key.startswith(_ADD):
            chosen = {name: now[name] + 1 for name in values if name in now}
        else:
            chosen = forms.read_numbers(key, stats, values)
        is_bought = kind == SKILLS and draft.method != FREE_ENTRY.id
        starts = self._starts(draft) if is_bought else {}
        for stat in (each for each in stats if each.name in chosen):
            forms.require_within(stat, chosen[stat.name], starts.get(stat.name))
        if self._is_swapped(draft, kind) and sorted((now | chosen).values()) != sorted(now.values()):
            raise Refusal(f"Use each of these once: {listed(number(now[each.name]) for each in stats)}.")
        given = {name: value - starts.get(name, 0) for name, value in chosen.items()}
        after = draft.but(answers=draft.answers | {kind: draft.answers.get(kind, {}) | given})
        if (over := -self._left(after, kind)) > max(0, -self._left(draft, kind)):
            raise Refusal(f"That is {count(over, 'point')} more than you have. Lower something first.")
        return after.answers

    def suggest(self, draft: Draft) -> Answers:
        if draft.method == FREE_ENTRY.id:
            return draft.answers
        scores = favouring(self._left(draft, ATTRIBUTES), self._scores(draft), _turned(self.making.placed, draft.place))
        draft = draft.but(answers=draft.answers | {ATTRIBUTES: scores})
        draft = draft.but(answers={ATTRIBUTES: scores}) if self._left(draft, SKILLS) < 0 else draft
        best_first = sorted(
            _turned(self.blank.stats.of_kind(SKILLS), draft.place),
            key=lambda each: -sum(map(scores.__getitem__, each.trait.basis)),
        )
        skills, starts = favouring(self._left(draft, SKILLS), self._skills(draft), best_first), self._starts(draft)
        return draft.answers | {SKILLS: {name: skills[name] - start for name, start in starts.items()}}

    def finish(self, draft: Draft) -> CustomSheet:
        if left := self._left(draft, ATTRIBUTES):
            raise Refusal(f"You have {count(left, 'point')} left for attributes. Suggest will place them for you.")
        if (left := self._left(draft, SKILLS)) < 0:
            raise Refusal(f"Your skills have {count(-left, 'point')} too many. Lower something, or tap Suggest.")
        return self._sheet(draft).but(points=left)

    def typical(self) -> CustomSheet:
        """What Suggest makes of middling dice. With no method to follow, each attribute is halfway up."""
        method = self.methods()[0].id
        halfway = {each.name: (each.low + each.high) // 2 for each in self.blank.stats.of_kind(ATTRIBUTES)}
        if method == FREE_ENTRY.id:
            return self.blank.with_values(halfway)
        draft = Draft(game="", method=method, dice={method: self.roll(method, middle_face)})
        return self.finish(draft.but(answers=self.suggest(draft)))
