"""The d100 game's worked values."""

import pytest

from engine.checks.reading import read_check
from engine.errors import Refusal, Unclear
from engine.games.anime import book, display, fights, points
from engine.games.anime.gear import gear
from engine.rules.fighting import Side, Strike
from engine.rules.house import NO_HOUSE
from engine.rules.sheets import Draft
from tests import samples
from tests.samples import GAMES, MIKA, Dice, character, like

GAME = GAMES["anime"]
checks, creation, rules = GAME.checks, GAME.creation, GAME.blank.rules
mika = character(MIKA)
ROWS = ["very easy", "somewhat easy", "moderate", "somewhat difficult", "very difficult", "insane"]


def check(skill, difficulty=None, face=50, modifier=0, subject=mika):
    return samples.check(subject, skill, difficulty, modifier, Dice(face)).roll


def sheet(weapon="unarmed", **skills):
    extra = {name: skills.pop(name) for name in ("armour", "shield", "wounds") if name in skills}
    return character(like(MIKA, skills=skills, weapon=weapon, **extra)).sheet


def shown(of):
    return {
        label: value
        for section in display.sections(of)
        for label, value in (*section.rows, (section.title, section.value))
    }


@pytest.mark.parametrize(("face", "passes"), [(75, True), (76, True), (77, False)])
def test_the_books_example(face, passes):
    roll = check("touchy stuff", face=face)
    assert (roll.total, roll.success) == (face - 10, passes)


@pytest.mark.parametrize(
    ("skill", "percents"), [("touchy stuff", [100, 96, 76, 56, 36, 16]), ("blade", [91, 71, 51, 31, 11, 0])]
)
def test_worked_chances(skill, percents):
    assert [round(100 * check(skill, row).chance) for row in ROWS] == percents


@pytest.mark.parametrize("skill", ["touchy stuff", "blade", "navigate", "charm", "agility"])
@pytest.mark.parametrize("difficulty", [*ROWS, "insane 90"])
@pytest.mark.parametrize("modifier", [0, 15, -200])
def test_the_stated_chance_is_the_share_of_all_faces_that_pass(skill, difficulty, modifier):
    rolls = [check(skill, difficulty, face, modifier) for face in range(1, 101)]
    assert {roll.chance for roll in rolls} == {sum(roll.success for roll in rolls) / 100}


@pytest.mark.parametrize(
    ("skill", "difficulty", "modifier", "line"),
    [
        ("touchy stuff", "very difficult", 0, "Rolled 5 − 10 skill = −5, needed below 27 (Agility 67 − 40)"),
        ("touchy stuff", "insane -90", 5, "Rolled 5 − 10 skill = −5, needed below −18 (Agility 67 − 90 + 5 modifier)"),
        ("blade", "difficult", 0, "Rolled 5 − 12 skill = −7, needed below 0 (Other Skill 40 − 40)"),
        ("blade", "insane", 0, "Rolled 5 − 12 skill = −7, needed below −20 (Other Skill 40 − 60)"),
        ("blade", "Insane −90", 0, "Rolled 5 − 12 skill = −7, needed below −90 (Other Skill 40 − 130)"),
        ("logic", None, 0, "Rolled 5 − 0 skill = 5, needed below 88 (Logic 88)"),
        ("decieve", "very easy", 0, "Rolled 5 − 0 skill = 5, needed below 140 (Charisma 100 + 40)"),
    ],
)
def test_the_working_can_be_checked_by_hand(skill, difficulty, modifier, line):
    assert checks.describe_roll(check(skill, difficulty, 5, modifier)) == line


def test_moronic_passes_with_no_die():
    dice = Dice()
    assert samples.check(mika, "navigate", "moronic", -500, dice).roll.success
    assert dice.thrown == 0


@pytest.mark.parametrize(
    ("skill", "typed", "span"),
    [
        ("prowl", "insane 59", "−60 to −150"),
        ("prowl", "insane 151", "−60 to −150"),
        ("blade", "insane -19", "−20 to −100"),
        ("blade", "insane 101", "−20 to −100"),
    ],
)
def test_insane_outside_its_column_names_the_range(skill, typed, span):
    with pytest.raises(Refusal, match=span):
        check(skill, typed)


@pytest.mark.parametrize(
    ("typed", "rows"),
    [("easy", ["Very Easy", "Somewhat Easy"]), ("difficult", ["Somewhat Difficult", "Very Difficult"])],
)
def test_a_word_that_fits_two_rows_asks_which(typed, rows):
    with pytest.raises(Unclear) as raised:
        check("prowl", typed)
    assert list(raised.value.choices) == rows


def test_opposed_checks_agree_with_every_pair_of_faces_and_the_starter_loses_ties():
    skill, rival_skill = (read_check(GAME, mika.traits, name) for name in ("touchy stuff -3", "blade"))
    pairs = {
        (a, b): checks.oppose(mika.sheet, skill, mika.sheet, rival_skill, Dice(a, b))
        for a in range(1, 101)
        for b in range(1, 101)
    }
    assert pairs[50, 28][0].total == pairs[50, 28][1].total == 24
    assert not pairs[50, 28][0].success
    assert pairs[49, 28][0].success
    assert {roll.chance for roll, _ in pairs.values()} == {sum(roll.success for roll, _ in pairs.values()) / 10_000}


def test_what_skills_give():
    values = shown(
        sheet(
            "katana",
            jump=6,
            damage=9,
            combat=7,
            acrobatics=5,
            blade=12,
            swim=3,
            run=9,
            recovery=9,
            toughness=5,
            hit_points=14,
            languages=11,
            wounds=4,
            shield="small shield",
        )
    )
    assert values | {
        "Jump height": "6 ft", "Damage dealt": "+2", "Strike": "+19", "Parry": "+39", "Dodge": "+5",
        "Held breath": "3 rounds", "Speed": "9 km/h", "Heals": "2 HP an hour", "Damage taken": "−1",
        "HP": "10/14", "Extra languages": "2",
    } == values  # fmt: skip
    assert (shown(sheet(recovery=3))["Heals"], shown(sheet())["HP"]) == ("1 HP every 2 hours", "1/1")


@pytest.mark.parametrize(("scale", "skill", "hp"), [("0.5", 7, 3), ("0.5", 1, 1), ("2", 0, 2), ("10", 7, 70)])
def test_power_scale(scale, skill, hp):
    assert sheet(hit_points=skill).but(rules=book.rules_under({"scale": scale}, NO_HOUSE)).max_hp == hp


def draft(method, *faces):
    return Draft(game="anime", method=method, dice={method: creation.roll(method, Dice(*faces))})


def test_each_attribute_gives_half_its_score_and_the_extra_die_gives_the_rest():
    made = creation.finish(draft("in-order", 41, 67, 50, 88, 1, 100, 23, 58, 30))
    assert made.attributes == mika.sheet.attributes
    assert made.points == {
        "Strength": 20,
        "Agility": 33,
        "Stamina": 25,
        "Logic": 44,
        "Charisma": 50,
        "Luck": 11,
        "Build": 29,
        "Extra": 30,
    }


def test_drop_lowest_drops_exactly_one():
    made = creation.finish(draft("drop-lowest", 5, 60, 5, 70, 80, 90, 20, 30, 40, 10))
    assert list(made.attributes.values()) == [60, 5, 70, 80, 90, 20, 30, 40]


def test_a_swap_scales_down_a_pool_that_can_no_longer_pay():
    placing = draft("assign", 80, 10, 50, 50, 50, 50, 50, 50, 1)
    placing = placing.but(answers=creation.answer(placing, "Strength", ["32", "8", "0", "0"]))
    made = creation.finish(placing.but(answers=creation.answer(placing, "swap", ["Strength", "Agility"])))
    assert (made.attributes["Strength"], made.skills, made.unspent("Agility")) == (10, {"Climb": 4, "Lift": 1}, 40)


def test_suggest_keeps_what_was_placed_and_spends_the_rest():
    placing = draft("in-order", 41, 67, 50, 88, 1, 100, 23, 2, 30)
    placing = placing.but(answers=creation.answer(placing, "Agility", ["0", "0", "0", "33"]))
    made = creation.finish(placing.but(answers=creation.suggest(placing)))
    assert (made.skill("Touchy Stuff"), made.points) == (33, {})
    assert made.max_hp > 10


@pytest.mark.parametrize(
    "typed",
    [
        "Blade 3\nCooking 2",
        "blade: 3, Cooking=2",
        "3 BLADE; 2 Cooking",
        "Blade +3\r\n\r\nCooking 2.0",
        "blade3\nCooking：２.",
        "Blade + 3, “Cooking” 2",
        *(f"blade 3{separator}Cooking 2" for separator in ("，", "、", "；", "/", " / ", ". ", ".")),
    ],
)
def test_extra_points_as_people_type_them(typed):
    spent = points.spend(points.award(mika.sheet, 6, ""), "Extra", [typed])
    assert (spent.skill("Blade"), spent.skill("Cooking"), spent.points) == (15, 2, {"Extra": 1})


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("Blade 7", "Take off 1"),
        ("Blde 1", "looks like Blade"),
        ("Agility 1", "an attribute"),
        ("Blade -1", "from 0"),
        ("Blade 1\nblade 2", "twice"),
        ("Blade", "can't read"),
        ("Blade 1 Guns 2", "can't read"),
        ("Blade 1.5", "whole number"),
        ("blade1dex2", "can't read"),
        ("Cooking x3", "can't read"),
        ("Cooking -> 3", "can't read"),
        ("1 blade 2 guns", "can't read"),
        ("Blade 1,000", "whole number"),
    ],
)
def test_extra_points_that_are_refused(typed, cause):
    with pytest.raises(Refusal, match=cause):
        points.spend(points.award(mika.sheet, 6, ""), "Extra", [typed])


@pytest.mark.parametrize(
    "name", ["C++", "C#", "Area 51 Lore", "a, b; c", "R2", "7", 'say "hi"', '"x"', "Read", "x: 1 +", "剣道"]
)
def test_every_prefilled_form_reads_back(name):
    writer = points.award(GAME.editing.add_skill(mika.sheet, name, None), 6, "")
    typed = points.pools(writer)[0].text_fields[0].value.removesuffix("0") + "2"
    assert points.spend(writer, "Extra", [typed]).skills == {**mika.sheet.skills, name: 2}


def test_plus_signs_belong_to_the_name():
    assert points.spend(points.award(mika.sheet, 6, ""), "Extra", ["C++ 2"]).skill("C++") == 2


def test_hp_in_a_list_of_skills_is_hit_points():
    assert points.spend(points.award(mika.sheet, 6, ""), "Extra", ["HP 6"]).max_hp == 6


def strike(attacker, target, defence, *faces):
    dice = Dice(*faces)
    exchange = fights.resolve(Strike(weapon=gear.in_hand(attacker)), attacker, target, defence, dice)
    assert dice.thrown == len(faces)
    return exchange.verdict.capitalize(), exchange.sheets[Side.ATTACKER], exchange.sheets[Side.TARGET]


def test_the_books_katana_cut():
    _, _, target = strike(sheet("katana", damage=9), sheet(toughness=5, hit_points=30), "No defence", 80)
    assert target.wounds == 17


@pytest.mark.parametrize(
    ("natural", "lost"),
    [(1, 0), (10, 0), (11, 5), (25, 5), (26, 11), (75, 11), (76, 16), (90, 16), (91, 22), (100, 22)],
)
def test_the_damage_chart(natural, lost):
    _, attacker, target = strike(sheet("gun"), sheet(hit_points=50), "No defence", natural)
    assert (target.wounds, attacker.weapon) == (lost, "Gun" if natural > 10 else "Unarmed")


@pytest.mark.parametrize(
    ("defence", "tying_face", "outcome"),
    [("Parry", 23, "Parried"), ("Entangle", 43, "Entangled"), ("Dodge", 51, "Dodged")],
)
def test_each_defence_adds_its_own_skills_and_wins_ties(defence, tying_face, outcome):
    attacker = sheet("katana", combat=4, blade=6, acrobatics=99)
    target = sheet("spear", combat=10, polearms=7, blade=99, acrobatics=9, hit_points=50, shield="small shield")
    assert strike(attacker, target, defence, 50, tying_face)[0] == outcome
    assert strike(attacker, target, defence, 50, tying_face - 1)[0] == "Hit"


@pytest.mark.parametrize(("counter_die", "wounds"), [(49, (0, 10)), (50, (0, 0)), (80, (13, 0))])
def test_the_higher_counterstrike_hits_and_a_tie_hits_nobody(counter_die, wounds):
    _, attacker, target = strike(
        sheet("katana", hit_points=50), sheet("spear", hit_points=50), "Counterstrike", 50, counter_die
    )
    assert (attacker.wounds, target.wounds) == wounds


@pytest.mark.parametrize(
    ("defence", "faces", "shield", "armour", "wounds"),
    [
        ("Parry", (70, 1), 0, 10, 14),
        ("Dodge", (70, 1), 10, 0, 14),
        ("Dodge", (71, 1), 10, 10, 24),
        ("Dodge", (40, 1), 10, 0, 14),
        ("Dodge", (39, 1), 10, 10, 24),
    ],
)
def test_a_shield_or_else_armour_takes_what_it_can_hold(defence, faces, shield, armour, wounds):
    target = sheet(hit_points=50, toughness=4, shield="small shield", armour="plastic quarter armour")
    _, _, target = strike(sheet("laser gun"), target, defence, *faces)
    assert (target.shield.hp, target.armour.hp, target.wounds) == (shield, armour, wounds)


def test_a_destroyed_shield_is_gone():
    target = sheet(hit_points=50, shield={"name": "large shield", "hp": 0})
    assert strike(sheet("katana"), target, "Parry", 50, 49)[2].wounds == 10


def test_toughness_never_heals_and_hp_stop_at_0():
    assert strike(sheet(), sheet(toughness=40, hit_points=9, wounds=3), "No defence", 50)[2].wounds == 3
    _, _, target = strike(sheet("katana"), sheet(hit_points=4), "No defence", 50)
    assert (target.hp, fights.heal(target, 1).hp) == (0, 1)


def test_initiative_is_wit_with_agility_for_ties():
    roll, tiebreak = fights.initiative(sheet(wit=7), Dice(40))
    assert (roll.total, tiebreak) == (47, 67)


def test_rest_carries_odd_hours_over():
    slow = fights.rest(sheet(hit_points=20, wounds=10), 3 * 60)
    assert (slow.hp, fights.rest(slow, 60).hp) == (11, 12)
    assert fights.rest(sheet(hit_points=20, wounds=10, recovery=8), 150).hp == 14
    assert fights.rest(sheet(hit_points=20), 60).rested == 0


def test_the_gear_tables():
    assert {weapon.name.lower(): weapon.damage for weapon in rules.weapons} == {
        "unarmed": 1, "claw": 4, "dagger": 3, "sai": 4, "wakizashi": 8, "hand axe": 8, "katana": 10, "broadsword": 10,
        "beam saber": 15, "parasol": 7, "staff": 7, "spear": 9, "battle axe": 12, "scythe": 13, "chain": 4, "whip": 5,
        "nunchuck": 7, "sickle": 8, "electric whip": 10, "boomerang": 3, "shuriken": 5, "bow": 10, "gun": 11,
        "machine gun": 13, "laser gun": 25,
    }  # fmt: skip
    assert [armour.hp for armour in rules.armour.values()] == [
        10,
        20,
        20,
        20,
        40,
        40,
        30,
        60,
        60,
        40,
        70,
        70,
        500,
        1000,
        1000,
    ]
    assert {(armour.covers[0], armour.covers[-1]) for armour in rules.armour.values()} == {(40, 70), (25, 75), (5, 95)}
    assert [(shield.hp, shield.parry) for shield in book.BOOK.shields.values()] == [(10, 20), (20, 30), (40, 40)]
    assert len(rules.skills) == 38


def test_correcting_an_attribute_moves_its_pool_and_cannot_mint_points():
    raised = GAME.editing.correct(mika.sheet, "Agility", 80, None)
    there_and_back = GAME.editing.correct(GAME.editing.correct(mika.sheet, "Agility", 10, None), "Agility", 67, None)
    assert (raised.unspent("Agility"), there_and_back) == (7, mika.sheet)
