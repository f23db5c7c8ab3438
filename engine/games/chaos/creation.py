"""Making a d6 character: from a pool of dice, by rolling, or by free entry."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil

from engine.dice.rolls import Dice, Throw, throw
from engine.errors import Refusal
from engine.games.chaos import book, display
from engine.games.chaos.sheet import ChaosSheet
from engine.games.common import add_amounts
from engine.games.creation_forms import NumberField, halves, number_form, read_number_form, step_menu
from engine.rules.screens import Section, SelectField, Step
from engine.rules.sheets import FREE_ENTRY, Answers, Draft, Option
from engine.text.names import Named
from engine.text.parsing import within
from engine.text.wording import dice_count

POOL = Option("Pool", "Roll 6d6 and share the total among the attributes", id="pool")
ROLLED = Option("Rolled", "Roll 2d6, halved, for each attribute in order", id="rolled")
_SCORES, _ADD, _TAKE = "scores", "add", "take"
_ATTRIBUTES = [attribute.name for attribute in book.ATTRIBUTES]
_ATTRIBUTES_BY_FORM = halves(_ATTRIBUTES)
_HUMAN_MOST = 7
_LOW_POOL = 18


def _attribute_scores(draft: Draft) -> dict[str, int]:
    if draft.method == ROLLED.id:
        return {name: ceil(pair.total / 2) for name, pair in zip(_ATTRIBUTES, draft.throws, strict=True)}
    return draft.answers.get(_SCORES, dict.fromkeys(_ATTRIBUTES, 1))


def _dice_left(draft: Draft, scores: dict[str, int]) -> int:
    """Return how much of the pool these scores leave unplaced. Other methods have no pool."""
    if draft.method != POOL.id:
        return 0
    return sum(rolled.total for rolled in draft.throws) - sum(scores.values())


def _highest_score(draft: Draft) -> int:
    """Return the most dice that an attribute can start with under the draft's method of creation."""
    return _HUMAN_MOST if draft.method == POOL.id else book.MOST_AT_START


def _attribute_fields(draft: Draft, form_key: str) -> list[NumberField]:
    """Return a number field for each attribute on the creation form with this key."""
    names = _ATTRIBUTES_BY_FORM[form_key]
    return [NumberField(name, 1, _highest_score(draft), book.TRAITS[name].about) for name in names]


def _pool_menus(scores: dict[str, int], dice_left: int) -> tuple[SelectField, ...]:
    """Return the menus that add a die to attributes or take one away while a character is made."""
    options = [Named(attribute.name, attribute.about) for attribute in book.ATTRIBUTES]
    can_rise = [option for option in options if scores[option.name] < _HUMAN_MOST]
    can_fall = [option for option in options if scores[option.name] > 1]
    return (
        *step_menu(_ADD, "Add a die to…", can_rise, dice_left),
        *step_menu(_TAKE, "Take a die from…", can_fall, len(can_fall)),
    )


@dataclass(frozen=True)
class Creation:
    """Implements the `Creation` protocol for the d6 game, in a single step."""

    blank: ChaosSheet

    def methods(self) -> Sequence[Option]:
        """Return the ways of making a character: from a pool of dice, by rolling, or by free entry."""
        return POOL, ROLLED, FREE_ENTRY

    def roll(self, method: str, dice: Dice) -> tuple[Throw, ...]:
        """Roll a new character's dice: 2d6 for each attribute, or a pool of 6d6 with one more if that is low."""
        if method == ROLLED.id:
            return tuple(throw(dice, 2, 6) for _ in _ATTRIBUTES)
        if method == POOL.id:
            pool = throw(dice, 6, 6)
            return (pool, throw(dice, 1, 6)) if pool.total < _LOW_POOL else (pool,)
        return ()

    def steps(self, draft: Draft) -> Sequence[Step]:
        """Return the one screen of character creation, on which attributes are shown or placed."""
        scores = _attribute_scores(draft)
        sections = display.dice_sections(self.blank.but(attributes=scores))
        if draft.method == ROLLED.id:
            pairs = ", ".join(f"{pair.faces[0]}+{pair.faces[1]}" for pair in draft.throws)
            return [Step("Attributes", f"Each attribute is 2d6, halved and rounded up: {pairs}.", sections)]
        title = f"Attributes, 1 to {_highest_score(draft)} dice each"
        forms = tuple(
            number_form(form_key, f"Set {', '.join(names)}", title, _attribute_fields(draft, form_key), scores)
            for form_key, names in _ATTRIBUTES_BY_FORM.items()
        )
        if draft.method == FREE_ENTRY.id:
            prompt = "Type in each attribute, from 1 to 10 dice, or to 20 if it is not human."
            return [Step("Attributes", prompt, sections, forms)]
        pool, *extra = draft.throws
        bonus = f", and being under {_LOW_POOL} earns one more die, a {extra[0].total}" if extra else ""
        prompt = f"Your pool is {pool}{bonus}. Place all of it, 1 to {_HUMAN_MOST} dice in each attribute."
        dice_left = _dice_left(draft, scores)
        sections = (Section(f"{dice_count(dice_left)} left to place"), *sections)
        return [Step("Attributes", prompt, sections, forms, _pool_menus(scores, dice_left))]

    def answer(self, draft: Draft, key: str, values: Sequence[str]) -> Answers:
        """Return the draft's answers with attributes typed in or moved by a die, or refuse to overspend the pool."""
        if key in _ATTRIBUTES_BY_FORM:
            scores = _attribute_scores(draft) | read_number_form(_attribute_fields(draft, key), values)
        else:
            scores = add_amounts(_attribute_scores(draft), dict.fromkeys(values, 1 if key == _ADD else -1))
            for name, score in scores.items():
                within(score, name, 1, _highest_score(draft))
        excess = -_dice_left(draft, scores)
        if excess > 0:
            raise Refusal(f"That is {dice_count(excess)} more than your pool holds. Lower something first.")
        return {_SCORES: scores}

    def suggest(self, draft: Draft) -> Answers:
        """Return the draft's answers with the rest of its pool spread evenly, or 3 dice each in blank free entry."""
        if draft.method != POOL.id:
            return draft.answers or {
                _SCORES: _attribute_scores(draft) if draft.throws else dict.fromkeys(_ATTRIBUTES, 3)
            }
        scores = dict(_attribute_scores(draft))
        for _ in range(_dice_left(draft, scores)):
            lowest = min(book.BEST_FIRST, key=lambda name: scores[name])
            scores[lowest] += 1
        return {_SCORES: scores}

    def finish(self, draft: Draft) -> ChaosSheet:
        """Return the finished sheet, or refuse if dice are left to place."""
        if dice_left := _dice_left(draft, _attribute_scores(draft)):
            raise Refusal(f"You have {dice_count(dice_left)} left to place. Suggest will place them for you.")
        return self.blank.but(attributes=_attribute_scores(draft))
