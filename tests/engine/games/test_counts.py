"""Counts on a sheet: overkill, which values are counts, and their ranges."""

import pytest

from engine.errors import Refusal
from engine.games import starters
from engine.games.anime.sheet import WornItem
from engine.games.custom import load_game
from engine.rules.fighting import Side, no_effects
from engine.rules.plans import Plan
from engine.text.durations import DAY
from tests.samples import GAMES, Dice, edited

FILE = """
format = 1
id = "tiny"
name = "Tiny"
[attributes]
Arm = { max = 5 }
[skills]
Sword = { max = 4 }
[counters]
Health = { max = 17, health = true }
Oil = { max = 3 }
[roll]
total = "1d6 + value"
[[outcomes]]
name = "Done"
success = true
[fight]
recovery = 5
"""
ANIME, CHAOS, TINY = GAMES["anime"], GAMES["chaos"], load_game(FILE)
D100 = ANIME.fights.npc(ANIME.blank, 1).with_skills({"Hit Points": 17, "Recovery": 20})
D6 = CHAOS.fights.npc(CHAOS.blank, 1)
CUSTOM = TINY.blank.with_starting_values(Dice())
WITH_HP = [(ANIME, D100), (TINY, CUSTOM)]


def hurt(game, sheet, *amounts):
    for amount in amounts:
        sheet = game.fights.damage(sheet, amount, True, Dice(), no_effects).sheets[Side.TARGET]
    return sheet


def health(game, sheet):
    return game.fights.health(sheet).reading.value


def test_damage_is_stored_in_full():
    assert hurt(ANIME, D100, 7, 15).wounds == 22
    assert hurt(ANIME, D100, 7, 15, 3).wounds == 25
    assert hurt(TINY, CUSTOM, 7, 15).values["health"] == -5
    assert hurt(TINY, CUSTOM, 7, 15, 0, 3).values["health"] == -8
    assert hurt(CHAOS, D6, 50, 15).injury == 65


@pytest.mark.parametrize(("game", "sheet"), WITH_HP)
def test_overkill_shows_as_0_and_healing_starts_from_there(game, sheet):
    down = hurt(game, sheet, 7, 15)
    assert (health(game, down), game.fights.is_down(down)) == (0, True)
    assert health(game, game.fights.heal(down, 5)) == 5
    assert health(game, game.fights.rest(down, 60 if game is ANIME else DAY)) == 5
    assert game.fights.rest(down, 10) == down.but(rested=10)
    down.check_counts()


@pytest.mark.parametrize(("game", "sheet"), WITH_HP)
def test_a_file_carries_overkill(game, sheet):
    down = hurt(game, sheet, 7, 15)
    assert game.round_trip(down) == down


def test_buying_hit_points_while_down_keeps_the_overkill():
    down = hurt(ANIME, D100, 22).but(points={"Extra": 3})
    bought = ANIME.points.spend(down, "Extra", ["Hit Points 3"])
    assert (bought.max_hp, bought.wounds) == (20, 25)


@pytest.mark.parametrize(
    ("sheet", "path", "field"),
    [
        (D100, ("wounds",), ""),
        (D100, ("xp",), ""),
        (D100, ("points", "Extra"), ""),
        (D100, ("skills", "Blade"), ""),
        (D100, ("armour",), "hp"),
        (D100, ("shield",), "hp"),
        (D100, ("rested",), None),
        (D100, ("attributes", "Luck"), None),
        (D6, ("injury",), ""),
        (D6, ("training", "Aim"), ""),
        (D6, ("criticals", "Aim"), ""),
        (D6, ("invented", "Forgery"), None),
        (CUSTOM, ("values", "health"), ""),
        (CUSTOM, ("values", "sword"), ""),
        (CUSTOM, ("points",), ""),
        (CUSTOM, ("values", "arm"), None),
        (CUSTOM, ("values", "gone"), None),
        (CUSTOM, ("tops", "health"), None),
    ],
)
def test_which_values_are_counts(sheet, path, field):
    assert sheet.count_field(path) == field


def test_a_path_follows_a_value_that_a_file_renames():
    renamed = load_game(edited(FILE, "Sword = { max = 4 }", 'Blade = { max = 4, aliases = ["Sword"] }'))
    sheet = renamed.load(CUSTOM.model_dump_json())
    assert sheet.current_path(("values", "blade")) == ("values", "sword")
    assert sheet.with_current_names().current_path(("values", "sword")) == ("values", "blade")
    assert sheet.current_path(("wounds",)) == ("wounds",)


@pytest.mark.parametrize(
    ("sheet", "message"),
    [
        (D100.but(xp=-1), "XP would go below 0"),
        (D100.but(wounds=-1), "Damage taken would go below 0"),
        (D100.but(skills={"Blade": -2}), "Blade would go below 0"),
        (D100.but(shield=WornItem(name="Small shield", hp=11)), "Small shield HP would go above 10"),
        (D6.but(injury=-1), "Injury would go below 0"),
        (D6.but(criticals={"Aim": -1}), "Aim would go below 0"),
        (CUSTOM.with_values({"Oil": -1}), "Oil would go below 0"),
        (CUSTOM.with_values({"Health": 18}), "Health would go above 17"),
        (CUSTOM.with_values({"Sword": 5}), "Sword would go above 4"),
    ],
)
def test_a_count_out_of_range_is_refused_unless_it_was_so_before(sheet, message):
    with pytest.raises(Refusal, match=message):
        sheet.check_counts()
    sheet.check_counts(before=sheet)


def test_normalising_drops_zeros_but_keeps_a_write_in_and_a_negative_pool():
    sheet = D100.but(skills={"Blade": 0, "Cooking": 0}, points={"Extra": 0, "Luck": -3}).normalised()
    assert (sheet.skills, sheet.points) == ({"Cooking": 0}, {"Luck": -3})
    sheet.check_counts()
    assert D6.but(training={"Aim": 0}, criticals={"Aim": 0}).normalised() == D6


def test_a_ladder_check_leads_with_its_total_and_not_its_margin():
    ladder = next(game for game in starters() if game.id == "ladder")
    sheet, bold = ladder.blank.with_values({"Bold": 2}), ladder.checks.traits(None)[0]
    roll = ladder.checks.roll(sheet, Plan(bold, ladder.checks.difficulty("daunting", bold)), Dice(3, 2, 2, 2))
    assert ladder.checks.describe_roll(roll).startswith("Rolled 3 · ")
    assert roll.outcome.name == "Failure"
