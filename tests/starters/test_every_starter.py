"""What holds for all the starters: how they are found, their odds for large pools, and what release 2.0.0 had."""

import json
from collections import Counter
from itertools import product
from math import comb
from pathlib import Path

import pytest

from engine.checks.reading import read_check
from engine.games import STARTERS, games_under, starter_texts, starters
from engine.games.custom import load_game
from tests.samples import HARBOUR, character, edited, game_file, with_odds

GAMES = games_under({}, {}, starters())
OLD_FILES = sorted((Path(__file__).parent / "2.0.0").glob("*.toml"))


@pytest.mark.parametrize(
    ("typed", "starter"),
    [
        ("D&D 5e", "d20"),
        ("dnd", "d20"),
        ("call of cthulhu", "percentile"),
        ("Apocalypse World", "2d6"),
        ("blades", "best-die"),
        ("Fate", "ladder"),
        ("Shadowrun", "successes"),
        ("year zero", "push"),
        ("Savage Worlds", "wild-die"),
        ("vampire", "hunger"),
    ],
)
def test_a_starter_is_found_by_a_game_that_it_plays_like(typed, starter):
    games = games_under({})
    assert games.find(typed, starters_too=True) == GAMES[starter]
    assert games.search(typed)[0] == GAMES[starter]


async def test_setup_suggests_and_takes_the_name_of_such_a_game(table):
    [suggestion, *_] = await table.gm.suggestions("setup", "game", "cthul")
    assert suggestion.startswith("Lamplight")
    assert "Game: Two Fists" in (await table.gm.use("setup", game="Savage Worlds")).text


def test_a_tables_own_game_wins_its_name_and_hides_no_starter():
    games = games_under({}, {}, [load_game(edited(HARBOUR, 'id = "harbour"', 'id = "fate"'))])
    assert games.find("fate", starters_too=True).id == "fate"
    assert games.find("ladder", starters_too=True).id == "ladder"


@pytest.mark.parametrize("starter", STARTERS)
async def test_a_starter_imports_with_nothing_to_look_at(table, starter):
    file = await (await table.gm.use("game export", game=starter)).file()
    review = (await table.gm.use("game import", file=file)).all_text
    assert "is ready" in review
    assert "Worth a look" not in review


def at_least(needed, dice, chance):
    return sum(comb(dice, hits) * chance**hits * (1 - chance) ** (dice - hits) for hits in range(needed, dice + 1))


def hunger_chances(plain, hungry, difficulty):
    """Return the chance of each outcome, by adding one die at a time."""
    ways = Counter({(0, 0, False, False): 1})
    for is_hungry in [False] * plain + [True] * hungry:
        before, ways = ways, Counter()
        for ((hits, tens, messy, bestial), count), face in product(before.items(), range(1, 11)):
            marks = messy or (is_hungry and face == 10), bestial or (is_hungry and face == 1)
            ways[(hits + (face >= 6), tens + (face == 10), *marks)] += count
    chances = [0] * 5
    for (hits, tens, messy, bestial), count in ways.items():
        if hits + tens // 2 * 2 < difficulty:
            outcome = 3 if bestial else 4
        elif tens < 2:
            outcome = 2
        else:
            outcome = 0 if messy else 1
        chances[outcome] += count / 10 ** (plain + hungry)
    return chances


def chances_of(starter, values, typed):
    """Return the chance of success that a card would show, and the chance of each outcome."""
    game = GAMES[starter]
    attributes = dict.fromkeys(game.blank.rules.file.attributes, 3)
    roller = character({"game": starter, "name": "Ida", "attributes": attributes, **values}, GAMES)
    plan = read_check(game, roller.traits, typed, None, 0)
    with_odds(roller, (roller, plan))
    return game.checks.chance(roller.sheet, plan), [chance for _, chance in game.slow_odds.outcomes(roller.sheet, plan)]


def test_fifteen_dice_in_best_die():
    chance, outcomes = chances_of("best-die", {}, "scrap +12")
    assert chance == pytest.approx(1 - 0.5**15, abs=1e-12)
    assert outcomes[0] == pytest.approx(at_least(2, 15, 1 / 6))


def test_fifteen_dice_in_successes():
    chance, _ = chances_of("successes", {"skills": {"hack": 6}}, "hack extreme +6")
    assert chance == pytest.approx(at_least(5, 15, 1 / 3))


def test_fifteen_dice_in_push():
    chance, outcomes = chances_of("push", {"skills": {"fight": 5}}, "fight desperate gear +5")
    assert (chance, outcomes[0]) == pytest.approx((at_least(3, 15, 1 / 6), at_least(4, 15, 1 / 6)))


@pytest.mark.parametrize("hunger", range(6))
def test_fifteen_dice_in_hunger(hunger):
    values = {"skills": {"brawl": 5}, "counters": {"hunger": hunger}}
    chance, outcomes = chances_of("hunger", values, "brawl extreme +7")
    expected = hunger_chances(15 - hunger, hunger, 6)
    assert outcomes == pytest.approx(expected)
    assert chance == pytest.approx(sum(expected[:3]))


@pytest.mark.parametrize("path", OLD_FILES, ids=lambda path: path.stem)
def test_a_starter_keeps_every_name_and_range_of_release_2(path):
    old, new = load_game(path.read_text("utf-8")).blank.rules, GAMES[path.stem].blank.rules
    assert new.file.name == old.file.name
    for stat in old.stats.listed:
        kept = new.stats[stat.name]
        assert (kept.kind, kept.low, kept.high) == (stat.kind, stat.low, stat.high)
        assert set(stat.trait.keys) <= set(kept.trait.keys)
    assert old.difficulty_values == new.difficulty_values
    for heading in ("switches", "roll", "rolls", "weapons", "npcs"):
        assert getattr(old.file, heading).keys() <= getattr(new.file, heading).keys()
    assert {outcome.name for outcome in old.file.outcomes} <= {outcome.name for outcome in new.file.outcomes}


@pytest.mark.parametrize("path", OLD_FILES, ids=lambda path: path.stem)
async def test_a_table_keeps_its_copy_from_release_2_and_its_characters_import_into_the_new_one(table, path):
    text = path.read_text("utf-8")
    assert text not in starter_texts().values()
    await table.gm.use("game import", file=game_file(text))
    await table.gm.use("setup", game=STARTERS[path.stem][0])
    assert (await (await table.gm.use("game export", game=path.stem)).file())[1] == text.encode()
    await table.alex.use("newchar", name="Ivo", quick=True)
    old = json.loads((await (await table.alex.use("character export")).file())[1])

    channel, gm = await table.other_table()
    await gm.use("setup", game=path.stem)
    await table.sam.at(channel).bring(old)
    new = json.loads((await (await table.sam.at(channel).use("character export")).file())[1])
    for heading in ("attributes", "skills", "counters"):
        assert old.get(heading, {}).items() <= new.get(heading, {}).items()
