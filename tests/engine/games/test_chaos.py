"""The d6 game's worked values."""

from itertools import product

import pytest

from engine.errors import Refusal, Unclear
from engine.games.chaos import checks, editing, fights, training
from engine.games.chaos.gear import gear
from engine.rules.fighting import Side, Strike
from engine.rules.sheets import Draft
from engine.text import durations
from engine.text.names import exact
from engine.text.wording import percent
from tests.samples import GAMES, ORRIN, Dice, character, check, like

GAME = GAMES["chaos"]
creation, rules = GAME.creation, GAME.blank.rules
orrin = character(ORRIN)


def sheet(attributes=None, **fields):
    return character(like(ORRIN, attributes, **fields)).sheet


def dice_in(of, name):
    return of.dice(exact(name, of.traits))


def train(of, name, time):
    return training.train(of, exact(name, of.traits), durations.read(time))


@pytest.mark.parametrize(
    ("dice", "percents"),
    [(3, [77.8, 45.4, 19.2, 6.1, 1.5]), (4, [93.9, 74.3, 46.0, 22.0, 8.3]), (5, [98.8, 90.9, 71.8, 46.4, 24.2])],
)
def test_the_table_of_chances(dice, percents):
    assert [round(100 * checks.odds(dice, against), 1) for against in range(2, 7)] == percents


@pytest.mark.parametrize(("dice", "against"), [(1, 1), (2, 1), (3, 1), (1, 3), (2, 2), (3, 2)])
def test_the_odds_agree_with_playing_out_every_throw(dice, against):
    subject = character(like(ORRIN, {"mind": dice}))
    rolls = [
        check(subject, "mind", str(against), 0, Dice(*faces)).roll
        for faces in product(range(1, 7), repeat=dice + against)
    ]
    assert rolls[0].chance == pytest.approx(sum(roll.success for roll in rolls) / len(rolls))


def test_only_certainty_reads_as_0_or_100():
    assert [percent(checks.odds(*pools)) for pools in ((30, 1), (2, 10), (1, 6))] == [">99%", "<1%", "0%"]


def test_the_example_line():
    roll = check(orrin, "stealth 4", None, 0, Dice(6, 5, 4, 2, 5, 4, 2, 1)).roll
    assert (str(roll.difficulty), roll.success, percent(roll.chance)) == ("Above Average", True, "46%")
    assert GAME.checks.describe_roll(roll) == "Rolled 17 (6, 5, 4, 2) against 12 (5, 4, 2, 1)"


@pytest.mark.parametrize(
    ("difficulty", "faces", "success", "critical"),
    [
        ("1", (1, 1, 1, 1), False, "Fumble"),
        ("4", (6, 6, 6, 5, 5, 4, 4), False, "Fluke"),
        ("1", (6, 6, 6, 6), True, "Fluke"),
        ("1", (2, 2, 2, 6), False, ""),
    ],
)
def test_criticals_and_ties(difficulty, faces, success, critical):
    roll = check(orrin, "strength", difficulty, 0, Dice(*faces)).roll
    assert (roll.success, roll.critical) == (success, critical)


@pytest.mark.parametrize(
    ("typed", "world"),
    [
        (None, 3),
        ("very low", 1),
        ("LOW", 2),
        ("average", 3),
        ("above-average", 4),
        ("high", 5),
        ("very high", 6),
        ("extreme", 7),
        ("superhuman", 8),
        ("super", 8),
        ("9", 9),
        ("superhuman 10", 10),
        ("1", 1),
        ("High", 5),
    ],
)
def test_difficulties(typed, world):
    assert len(check(orrin, "mind", typed, 0, Dice()).roll.throws[1].faces) == world


@pytest.mark.parametrize("typed", ["0", "11", "very", "moderate", "very difficult", "insane 90"])
def test_other_difficulties_get_this_games_list(typed):
    with pytest.raises(Refusal, match="1 to 10, or Very Low"):
        check(orrin, f"stealth {typed}", None, 0, Dice())


@pytest.mark.parametrize(("modifier", "dice"), [(2, 6), (-3, 1), (-9, 1)])
def test_a_modifier_changes_the_pool_but_never_below_one_die(modifier, dice):
    assert len(check(orrin, "stealth", None, modifier, Dice()).roll.throws[0].faces) == dice


def test_each_skill_starts_as_the_mean_of_its_attributes_rounded_up():
    made = sheet({"awareness": 1, "mind": 10, "endurance": 2, "strength": 7, "agility": 4, "dexterity": 8})
    assert {skill.name: made.dice(skill) for skill in made.skills} == {
        "REACC": 3, "Strike": 6, "Throw": 6, "Aim": 5, "Evade": 3, "Stealth": 7, "Power": 6, "Climb": 7, "Ride": 3,
        "Swim": 6, "Art": 5, "Dancing": 3, "Pick Lock": 5,
    }  # fmt: skip


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("reaction", "REACC"),
        ("initiative", "REACC"),
        ("parry", "Strike"),
        ("catch", "Aim"),
        ("dodge", "Evade"),
        ("faith", "Power"),
        ("craft", "Art"),
    ],
)
def test_other_names(typed, name):
    rolled = check(orrin, typed, None, 0, Dice())
    assert (rolled.skill, rolled.roll.what.lower()) == (name, typed)


def draft(method, *faces):
    return Draft(game="chaos", method=method, dice={method: creation.roll(method, Dice(*faces))})


@pytest.mark.parametrize(
    ("faces", "total"), [((3, 3, 3, 3, 3, 3), 18), ((3, 3, 3, 3, 3, 2, 1), 18), ((1,) * 7, 7), ((6,) * 6, 36)]
)
def test_a_pool_under_18_gets_one_more_die_once_and_is_spent_exactly(faces, total):
    pool = draft("pool", *faces)
    with pytest.raises(Refusal, match="left to place"):
        creation.finish(pool)
    assert sum(creation.finish(pool.but(answers=creation.suggest(pool))).attributes.values()) == total


@pytest.mark.parametrize(
    ("values", "cause"), [(["8", "1", "1"], "1 to 7"), (["0", "1", "1"], "1 to 7"), (["7", "7", "2"], "1 die more")]
)
def test_a_pool_refuses(values, cause):
    with pytest.raises(Refusal, match=cause):
        creation.answer(draft("pool", *[3] * 6), "first", values)


def test_rolled_attributes_are_2d6_halved_and_rounded_up():
    assert list(creation.finish(draft("rolled", 1, 1, 1, 2, 3, 4, 6, 6, 5, 6, 2, 2)).attributes.values()) == [
        1,
        2,
        4,
        6,
        6,
        2,
    ]


def test_training_is_a_running_total_that_banks_part_months():
    trained, gained = orrin.sheet, []
    for time in ("3 weeks", "9 days", "1 month", "1 month", "8 months", "5 years"):
        trained = train(trained, "swim", time)
        gained.append(dice_in(trained, "swim") - 3)
    assert gained == [0, 1, 1, 2, 2, 3]
    assert dice_in(trained, "strike") == 3, "skills with the same formula grow separately"
    with pytest.raises(Refusal, match="all 12 months"):
        train(trained, "swim", "1 day")


@pytest.mark.parametrize(("strength", "strike"), [(4, 3), (5, 4), (6, 4), (7, 5), (2, 3), (1, 2)])
def test_skills_follow_attributes_at_one_for_every_two(strength, strike):
    assert dice_in(editing.correct(orrin.sheet, "Strength", strength, "change"), "strike") == strike


def test_correcting_a_start_works_the_mean_out_again_and_set_asks_which_is_meant():
    assert dice_in(editing.correct(orrin.sheet, "Strength", 4, "correction"), "strike") == 4
    with pytest.raises(Unclear):
        editing.correct(orrin.sheet, "Strength", 4, None)


def test_a_skill_invented_later_starts_from_creation_and_gets_the_same_gains():
    grown = editing.add_skill(train(orrin.sheet, "strength", "1 year"), "Smithing", "str + dexterity and mind")
    assert (dice_in(grown, "strength"), dice_in(grown, "smithing")) == (6, 4 + 1)


@pytest.mark.parametrize(
    ("name", "basis"),
    [
        ("Smithing", "mind"),
        ("Smithing", "mind, mind"),
        ("Smithing", None),
        ("Smithing", "mind, wits"),
        ("Dodge", "mind, agility"),
    ],
)
def test_invented_skills_that_are_refused(name, basis):
    with pytest.raises(Refusal):
        editing.add_skill(orrin.sheet, name, basis)


def test_nothing_passes_ten():
    strong = train(sheet({"strength": 9, "agility": 10}), "strength", "1 year")
    assert (dice_in(strong, "strength"), dice_in(strong, "strike"), training.can_raise(strong, "Strike")) == (
        10,
        10,
        False,
    )
    assert dice_in(editing.correct(strong, "Strength", 9, "change"), "strength") == 9


@pytest.mark.parametrize(("injury", "lost"), [(15, 0), (16, 1), (24, 1), (25, 2), (40, 2), (41, 3)])
def test_injury_takes_dice_from_pools_but_not_from_the_sheet(injury, lost):
    hurt = character(like(ORRIN, injury=injury))
    assert len(check(hurt, "dexterity", None, 0, Dice()).roll.throws[0].faces) == 5 - lost
    assert (dice_in(hurt.sheet, "dexterity"), hurt.sheet.is_down) == (5, lost == 3)


@pytest.mark.parametrize(("dice", "falls_at"), [(3, 41), (4, 42), (7, 45), (10, 48)])
def test_past_41_each_point_takes_a_die_so_that_the_strong_can_fall(dice, falls_at):
    everything = dict.fromkeys(ORRIN["attributes"], dice)
    assert [sheet(everything, injury=injury).is_down for injury in (falls_at - 1, falls_at, 100_000)] == [
        False,
        True,
        True,
    ]


def attack(attacker, target, defence, *faces, is_counter=False):
    dice = Dice(*faces)
    exchange = fights.resolve(
        fights.declare(attacker, Strike(weapon=gear.in_hand(attacker), is_counter=is_counter)),
        attacker,
        target,
        defence,
        dice,
    )
    assert dice.thrown == len(faces)
    return exchange


@pytest.mark.parametrize(("parry", "offered"), [((5, 5, 4), False), ((5, 5, 5), True), ((3, 2, 2), False)])
def test_a_parry_of_more_than_double_offers_a_counterstrike(parry, offered):
    exchange = attack(sheet(), sheet(), "Parry", 3, 2, 2, *parry)
    assert (exchange.verdict, exchange.offers_counter) == ("parried", offered)


def test_a_counterstrike_meets_half_an_evade_rounded_up():
    nimble = sheet({"awareness": 5, "agility": 5})
    exchange = attack(sheet(), nimble, "Evade", 1, 1, 2, 6, 6, 5, is_counter=True)
    assert (len(exchange.rolls[1][1].throws[0].faces), exchange.offers_counter) == (3, False)


@pytest.mark.parametrize(
    ("weapon", "is_counter", "defences"),
    [
        (1, False, ("Parry", "Evade", "Take it")),
        (4, False, ("Evade", "Take it")),
        (7, False, ("Evade", "Take it")),
        (1, True, ("Evade",)),
    ],
)
def test_only_a_strike_can_be_parried(weapon, is_counter, defences):
    assert fights.defences(Strike(weapon=rules.weapons[weapon], is_counter=is_counter)) == defences


def test_a_hit_adds_injury_so_far_and_endurance_takes_some_off():
    exchange = attack(sheet(weapon="medium melee weapon"), sheet(injury=16), "Take it", 2, 2, 2, 3, 3, 3, 3, 6, 4)
    assert exchange.sheets[Side.TARGET].injury == 16 + (12 + 16 - 10)
    assert attack(sheet(), sheet(), "Take it", 2, 2, 2, 1, 2, 6, 6, 5).sheets[Side.TARGET].injury == 0


def test_a_fumbled_attack_misses_even_someone_who_takes_it():
    assert attack(sheet(), sheet(), "Take it", 1, 1, 1).verdict == "miss"


@pytest.mark.parametrize(("dice", "noted"), [(6, True), (5, False)])
def test_twice_the_reacc_is_noted(dice, noted):
    exchange = attack(sheet(), sheet({"awareness": dice, "agility": dice}), "Take it", 1, 1, 1)
    assert (
        any(
            "two turns" in fights.describe_step(happening, False) and happening.side is Side.TARGET
            for happening in exchange.happenings
        )
        == noted
    )


def test_weapons_and_order():
    assert [weapon.damage for weapon in rules.weapons] == [2, *[3, 4, 5] * 3]
    roll, tiebreak = fights.initiative(sheet(), Dice(1, 2, 6))
    assert (roll.total, tiebreak) == (9, 3)
