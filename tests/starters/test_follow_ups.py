"""Every starter's follow-ups, in every order, on seeded checks, opposed checks, attacks and actions."""

from dataclasses import replace
from random import Random

import pytest

from engine.checks.reading import read_check
from engine.dice.consequences import paying
from engine.games import STARTERS, games_under, starters
from engine.play.offers import offered
from tests.samples import character

GAMES = games_under({}, {}, starters())
ROLLS = 40
DEEPEST = 3
POSSIBLE = {"percentile": ("roll", range(1, 101)), "2d6": ("dice", range(2, 13)), "ladder": ("dice", range(-4, 5))}


class SeededDice:
    def __init__(self, seed):
        self.random, self.thrown = Random(seed), 0

    def __call__(self, sides):
        self.thrown += 1
        return self.random.randint(1, sides)


def roller(game, dice):
    """Return a character with random attributes, and a little of whatever a follow-up costs."""
    book = game.blank.rules
    attributes = {
        name: dice.random.randint(max(book.stats[name].low, min(1, book.stats[name].high)), book.stats[name].high)
        for name in book.file.attributes
    }
    made = character({"game": game.id, "name": "Ida", "attributes": attributes}, GAMES)
    costs = {name for rule in book.play.follow_ups.values() for name in rule.choice.cost}
    purse = {name: 60 if game.id == "percentile" else dice.random.randint(1, 3) for name in costs}
    return made.but(sheet=made.sheet.with_values(purse))


def first_roll(game, ida, kind, dice):
    plan = read_check(game, ida.traits, dice.random.choice(ida.traits).name, None, 0)
    if kind == "opposed":
        return game.checks.oppose(ida.sheet, plan, roller(game, dice).sheet, plan, dice)[0]
    if kind == "action":
        actions = [action for action in game.actions.available(ida.sheet, False) if action.has_check]
        if actions:
            action = dice.random.choice(actions)
            plan = game.actions.plan(ida.sheet, action.name, (*action.traits, plan.trait)[0], None, (), 1)
    return game.checks.roll(ida.sheet, replace(plan, is_attack=kind == "attack"), dice)


def follow_every_way(game, ida, roll, dice, depth=0):
    """Take each offer, and each that follows it. Return whether any of them wins, or throws dice and so may."""
    may_win = False
    for offer in offered(ida, roll, {}):
        assert not (roll.opposed and roll.success), offer
        thrown = dice.thrown
        [new] = game.consequences.follow_up(offer.name, [roll], ida.sheet, ida.sheet, dice)
        is_fixed = dice.thrown == thrown
        if game.id in POSSIBLE:
            line, values = POSSIBLE[game.id]
            assert game.consequences.replayed(new).evaluator.roller.held[line].total in values, (offer, new.shown)
        if is_fixed or game.blank.rules.play.follow_ups[offer.name].keep_better:
            assert new.success or not roll.success or new.outcome.name == "Critical failure", (offer, new.shown)
        cost = new.consequences.cost if new.consequences else {}
        assert cost or not is_fixed, (offer, new.shown)
        if is_fixed and roll.opposed:
            assert new.total >= roll.total, (offer, new.shown)
        paid = ida.but(sheet=game.consequences.apply(ida.sheet, paying(cost))[0])
        may_win_later = depth == DEEPEST or follow_every_way(game, paid, new, dice, depth + 1)
        helps = new.success or not is_fixed or may_win_later
        assert helps or not roll.opposed, (offer, new.shown)
        may_win |= helps
    return may_win


@pytest.mark.parametrize("kind", ["check", "opposed", "attack", "action"])
@pytest.mark.parametrize("starter", STARTERS)
def test_no_offer_is_useless_or_gives_an_impossible_roll(starter, kind):
    game = GAMES[starter]
    for seed in range(ROLLS if game.blank.rules.play.follow_ups else 1):
        dice = SeededDice(seed)
        ida = roller(game, dice)
        follow_every_way(game, ida, first_roll(game, ida, kind, dice), dice)
