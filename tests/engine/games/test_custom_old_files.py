"""Game files that release 2.0.0 loads, and that use today's new words as names of their own."""

import re

import pytest

from engine.checks.reading import read_check
from engine.games.custom import load_game
from engine.rules.fighting import Side, Strike
from tests.samples import HARBOUR, ODA, Dice, character, edited, with_odds

NEW_WORDS = ["damage", "amount", "face", "success", "class", "attacks", "party", "fields", "hit", "down", "when"]


def played(text):
    """Return Oda's chance with a Brawl check, the Smuggler's numbers, and its health once Oda has hit it."""
    game = load_game(text)
    oda = character(
        ODA | {"attributes": dict(zip(game.blank.rules.file.attributes, (-1, 2, -1), strict=True))}, {"harbour": game}
    )
    plan = read_check(game, oda.traits, "brawl hard")
    with_odds(oda, (oda, plan))
    smuggler = game.templates["Smuggler"]
    strike = Strike(weapon=game.gear.weapons(oda.sheet)[-1])
    exchange = game.fights.resolve(strike, oda.sheet, smuggler, "Defend", Dice(6, 6))
    health = game.fights.health(exchange.sheets[Side.TARGET]).reading.value
    return game.checks.chance(oda.sheet, plan), sorted(smuggler.numbers().values()), health


@pytest.mark.parametrize("word", NEW_WORDS)
@pytest.mark.parametrize("name", ["muscle", "guard", "health", "edge", "total"])
def test_a_new_word_can_still_be_any_kind_of_name(name, word):
    renamed = re.sub(rf"(?i)\b{name}\b(?! = true)", word, HARBOUR)
    assert renamed != HARBOUR
    assert played(renamed) == played(HARBOUR)


@pytest.mark.parametrize("text", ["{x}", "{}", "a {", "{{b}}", "{total +}"])
def test_braces_that_hold_no_formula_stay_as_written(text):
    game = load_game(edited(HARBOUR, "The GM names a price.", text))
    oda = character(ODA, {"harbour": game})
    assert game.checks.roll(oda.sheet, read_check(game, oda.traits, "brawl"), Dice(2, 3)).outcome.text == text


@pytest.mark.parametrize("entry", ["about = { a = 1 }", "aliases = 3", 'aliases = [["x"]]'])
def test_an_npcs_description_and_aliases_may_hold_anything(entry):
    assert played(edited(HARBOUR, "nerve = 1,", f"{entry}, nerve = 1,")) == played(HARBOUR)
