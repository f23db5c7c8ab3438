"""Character creation: rolling a draft's dice, filling in its forms, and suggesting the rest."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from engine.dice.rolls import Dice, Roll
from engine.errors import Refusal
from engine.rules.game import Game
from engine.rules.screens import Form
from engine.rules.sheets import Draft


class Unsettled(NamedTuple):
    """A form whose typing was refused, and so is not yet part of the draft."""

    step: int
    form: Form
    refusal: Refusal | None  # None if a later change to the draft has made the typing acceptable


def unsettled_forms(game: Game[Any], draft: Draft) -> list[Unsettled]:
    """Return the forms whose typing would be lost if the draft were finished now."""
    if not draft.refused:
        return []
    return [
        Unsettled(index, form, fill_form(game, draft, form.key, draft.refused[form.key])[1])
        for index, step in enumerate(game.creation.steps(draft))
        for form in step.forms
        if form.key in draft.refused
    ]


def at_unsettled_form(game: Game[Any], draft: Draft) -> Draft | None:
    """Return the draft on the step of its first unsettled form, or None if it has none."""
    forms = unsettled_forms(game, draft)
    return draft.but(step=forms[0].step) if forms else None


def with_dice(game: Game[Any], draft: Draft, dice: Dice) -> tuple[Draft, list[Roll]]:
    """Roll the dice for the draft's method, unless it has them. Return the draft and any new roll to record."""
    if draft.method in draft.dice:
        return draft, []
    throws = game.creation.roll(draft.method, dice)
    rolls = [Roll(game=game.id, throws=throws)] if throws else []
    return draft.but(dice={**draft.dice, draft.method: throws}), rolls


def apply_suggestions(game: Game[Any], draft: Draft) -> Draft:
    """Fill in all that is left with the game's suggestions, and go to the last step."""
    draft = draft.but(answers=game.creation.suggest(draft), refused={})
    return draft.but(step=len(game.creation.steps(draft)) - 1)


def form_of(game: Game[Any], draft: Draft, key: str) -> Form | None:
    """Return the form with this key, or None if the draft has no such form now."""
    return next((form for step in game.creation.steps(draft) for form in step.forms if form.key == key), None)


def step_of(game: Game[Any], draft: Draft, key: str) -> int:
    """Return the index of the step that has the form with this key."""
    steps = game.creation.steps(draft)
    return next(index for index, step in enumerate(steps) if any(form.key == key for form in step.forms))


def fill_form(game: Game[Any], draft: Draft, key: str, values: Sequence[str]) -> tuple[Draft, Refusal | None]:
    """Apply a form's values to the draft. Return the draft, and the refusal if they are not accepted.

    Refused values are kept in the draft, to prefill the form when it is next opened.
    """
    try:
        return draft.with_refused_input(key, None).but(answers=game.creation.answer(draft, key, values)), None
    except Refusal as refusal:
        return draft.with_refused_input(key, values), refusal
