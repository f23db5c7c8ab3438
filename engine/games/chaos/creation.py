"""Making a d6 character: from a pool of dice, by rolling, or by free entry."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil

from engine.dice.rolls import Dice, Throw, throw
from engine.errors import Refusal
from engine.games.chaos import book, display
from engine.games.chaos.sheet import ChaosSheet
from engine.games.common import added
from engine.rules.screens import Form, Section, SelectField, Step, TextField
from engine.rules.sheets import FREE_ENTRY, Answers, Draft, Option
from engine.text.names import Named
from engine.text.parsing import read_number, within
from engine.text.wording import dice_count

POOL = Option("Pool", "Roll 6d6 and share the total among the attributes", id="pool")
ROLLED = Option("Rolled", "Roll 2d6, halved, for each attribute in order", id="rolled")
_SCORES, _ADD, _TAKE = "scores", "add", "take"
_NAMES = [attribute.name for attribute in book.ATTRIBUTES]
_HALVES = {"first": _NAMES[:3], "last": _NAMES[3:]}
_HUMAN_MOST = 7
_LOW_POOL = 18


def _scores(draft: Draft) -> dict[str, int]:
    if draft.method == ROLLED.id:
        return {name: ceil(pair.total / 2) for name, pair in zip(_NAMES, draft.throws, strict=True)}
    return draft.answers.get(_SCORES, dict.fromkeys(_NAMES, 1))


def _left(draft: Draft, scores: dict[str, int]) -> int:
    return sum(each.total for each in draft.throws) - sum(scores.values()) if draft.method == POOL.id else 0


def _highest(draft: Draft) -> int:
    return _HUMAN_MOST if draft.method == POOL.id else book.MOST_AT_START


@dataclass(frozen=True)
class Creation:
    blank: ChaosSheet

    def methods(self) -> Sequence[Option]:
        return POOL, ROLLED, FREE_ENTRY

    def roll(self, method: str, dice: Dice) -> tuple[Throw, ...]:
        if method == ROLLED.id:
            return tuple(throw(dice, 2, 6) for _ in _NAMES)
        if method == POOL.id:
            pool = throw(dice, 6, 6)
            return (pool, throw(dice, 1, 6)) if pool.total < _LOW_POOL else (pool,)
        return ()

    def steps(self, draft: Draft) -> Sequence[Step]:
        scores = _scores(draft)
        sections = display.dice_sections(self.blank.but(attributes=scores))
        if draft.method == ROLLED.id:
            pairs = ", ".join(f"{pair.faces[0]}+{pair.faces[1]}" for pair in draft.throws)
            return [Step("Attributes", f"Each attribute is 2d6, halved and rounded up: {pairs}.", sections)]
        hints = {attribute.name: attribute.about for attribute in book.ATTRIBUTES}
        title = f"Attributes, 1 to {_highest(draft)} dice each"
        forms = tuple(
            Form(
                half, ", ".join(names), title, tuple(TextField(name, str(scores[name]), hints[name]) for name in names)
            )
            for half, names in _HALVES.items()
        )
        if draft.method == FREE_ENTRY.id:
            prompt = "Type in each attribute, from 1 to 10 dice, or to 20 if it is not human."
            return [Step("Attributes", prompt, sections, forms)]
        left, (pool, *extra) = _left(draft, scores), draft.throws
        more = f", and being under {_LOW_POOL} earns {extra[0].total} more" if extra else ""
        prompt = f"Your pool is {pool}{more}. Place all of it, 1 to {_HUMAN_MOST} dice in each attribute."
        can_add = tuple(Named(name, hints[name]) for name in _NAMES if left and scores[name] < _HUMAN_MOST)
        can_take = tuple(Named(name, hints[name]) for name in _NAMES if scores[name] > 1)
        picks = (
            SelectField(_ADD, "Add a die to…", can_add, most=min(left, len(can_add))),
            SelectField(_TAKE, "Take a die from…", can_take, most=len(can_take)),
        )
        sections = (Section(f"{dice_count(left)} left to place"), *sections)
        return [Step("Attributes", prompt, sections, forms, tuple(pick for pick in picks if pick.options))]

    def answer(self, draft: Draft, key: str, values: Sequence[str]) -> Answers:
        if key in _HALVES:
            pairs = zip(_HALVES[key], values, strict=True)
            scores = _scores(draft) | {name: read_number(typed, name, 1, _highest(draft)) for name, typed in pairs}
        else:
            scores = added(_scores(draft), dict.fromkeys(values, 1 if key == _ADD else -1))
            for name, score in scores.items():
                within(score, name, 1, _highest(draft))
        if (over := -_left(draft, scores)) > 0:
            raise Refusal(f"That is {dice_count(over)} more than your pool holds. Lower something first.")
        return {_SCORES: scores}

    def suggest(self, draft: Draft) -> Answers:
        if draft.method != POOL.id:
            return draft.answers or {_SCORES: _scores(draft) if draft.throws else dict.fromkeys(_NAMES, 3)}
        scores = dict(_scores(draft))
        for _ in range(_left(draft, scores)):
            scores[min(book.BEST_FIRST, key=lambda name: scores[name])] += 1
        return {_SCORES: scores}

    def finish(self, draft: Draft) -> ChaosSheet:
        if left := _left(draft, _scores(draft)):
            raise Refusal(f"You have {dice_count(left)} left to place. Suggest will place them for you.")
        return self.blank.but(attributes=_scores(draft))
