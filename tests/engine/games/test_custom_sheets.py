"""A game file's pairs of traits, listed numbers, classes, fields and own skills."""

import pytest

from engine.characters import fields, own_skills
from engine.characters.parts import Effect
from engine.checks.reading import read_check
from engine.errors import Refusal, Unclear
from engine.games import games_under
from engine.games.custom import load_game
from engine.rules.sheets import Draft
from tests.samples import HARBOUR, IDA, WATCH, Dice, character, edited, like, with_odds


def watch(*changes):
    return load_game(edited(WATCH, *changes))


def ida(*changes, document=IDA):
    return character(document, games_under({}, {}, [watch(*changes)])).with_starting_values(Dice())


def chance(player, typed):
    plan = player.planning(read_check(player.game, player.traits, typed))
    with_odds(player, (player, plan))
    return round(100 * player.game.checks.chance(player.sheet, plan))


@pytest.mark.parametrize(
    ("typed", "percent"),
    [("wards", 60), ("wards effort", 67), ("eye + wards", 52), ("wards hard", 20), ("arm + eye", 42)],
)
def test_worked_chances(typed, percent):
    assert chance(ida(), typed) == percent


@pytest.mark.parametrize(
    ("typed", "value", "skill", "attribute"),
    [("eye + wards", 4, 2, 2), ("arm + soul", 4, 0, 4), ("blades + wards", 2, 2, 4), ("eye + eye", 4, 0, 4)],
)
def test_a_pair_is_summed_and_a_skill_brings_its_attribute_only_if_none_is_named(typed, value, skill, attribute):
    player = ida("[roll]", '[roll]\nseen = "100 * value + 10 * skill + attribute"')
    roll = player.game.checks.roll(player.sheet, read_check(player.game, player.traits, typed), Dice())
    assert roll.steps[0].value == 100 * value + 10 * skill + attribute


@pytest.mark.parametrize(
    "typed",
    [
        "eye + wards hard effort +1",
        "Eye+Wards, Hard, Effort, +1",
        "hard eye and wards +1 with effort",
        "eye wards hard effort +1",
        "eye, wards, hard, effort +1",
        "ey ＋ war effort hard + 1",
        "eye & wards effort +1 hard",
    ],
)
def test_a_pair_as_people_type_it(typed):
    player = ida()
    plan = read_check(player.game, player.traits, typed)
    assert (plan.trait.name, str(plan.difficulty), plan.modifiers[0].amount) == ("Eye + Wards", "Hard, Effort", 1)


@pytest.mark.parametrize(
    ("typed", "words"), [("eye + wards + arm", "at most two"), ("eye wards arm", "at most two"), ("eye +", "second")]
)
def test_a_pair_is_two(typed, words):
    with pytest.raises(Refusal, match=words):
        chance(ida(), typed)


def test_a_name_with_a_joining_word_is_one_trait():
    player = ida("[skills]", '[skills]\n"Eye and Hand" = {}')
    names = [
        read_check(player.game, player.traits, typed).trait.name for typed in ("eye and hand 2", "arm+eye and hand")
    ]
    assert names == ["Eye and Hand", "Arm + Eye and Hand"]


def test_a_question_about_one_of_a_pair_keeps_the_rest():
    with pytest.raises(Unclear) as question:
        chance(ida(), "eye + wrads hard")
    assert question.value.choices["Wards"].strip() == "eye + Wards hard"


def test_an_effect_on_either_of_a_pair_counts():
    player = ida().with_parts(effects={"Keen": Effect(modifier=1, on="Eye")})
    assert (chance(player, "wards + eye"), chance(player, "wards")) == (60, 60)


@pytest.mark.parametrize(
    ("listed", "soul", "wards"), [("attribute + skill", "3", "2 (5)"), ("+attribute - 3 + skill", "3 (+0)", "+2")]
)
def test_the_listed_number_is_beside_the_trait(listed, soul, wards):
    player = ida('listed = "attribute + skill"', f'listed = "{listed}"')
    rows = {name: value for section in player.game.display.sections(player.sheet) for name, value in section.rows}
    assert (rows["Soul"], rows["Wards"]) == (soul, wards)


def made(game, answers=(), method="guided", dice=()):
    draft = Draft(game="watch", method=method, dice={method: ()})
    for key, values in answers:
        draft = draft.but(answers=game.creation.answer(draft, key, values))
    draft = draft.but(answers=game.creation.suggest(draft))
    return game.creation.finish(draft).with_starting_values(Dice(*dice))


def test_a_class_comes_first_and_points_go_on_top_of_what_it_sets():
    game = watch()
    draft = Draft(game="watch", method="guided", dice={"guided": ()})
    assert [step.title for step in game.creation.steps(draft)] == ["Class", "Attributes", "Skills"]
    with pytest.raises(Refusal, match="no class"):
        game.creation.finish(draft)
    numbers = made(
        game, [("classes.0", ["Lampwright"]), ("swap", ["Arm", "Soul"]), ("add.skills", ["Wards"])]
    ).numbers()
    names = ("Arm", "Eye", "Soul", "Wards", "Blades", "Health", "Oil", "Lampwright", "Warden")
    assert [numbers[name] for name in names] == [1, 2, 3, 2, 0, 5, 3, 1, 0]


def test_suggest_suits_the_attributes_to_the_class():
    assert made(watch(), [("classes.0", ["Lampwright"])]).numbers()["Soul"] == 3


def test_a_class_changes_each_number_once():
    game = watch("set = { Blades = 1 }", 'change = { Arm = 1, XP = "1d6 + arm" }')
    sheet = made(game, dice=[5])
    assert [sheet.numbers()[name] for name in ("Warden", "Arm", "Health", "XP")] == [1, 4, 8, 9]
    assert sheet.with_starting_values(Dice()) == sheet


def test_an_npc_of_a_class_takes_what_its_entry_leaves_out():
    game = watch("arm = 3", 'class = "lampwright"\nsoul = 2\noath = "Never sleep"')
    sheet = game.templates["Wight"].with_starting_values(Dice())
    assert [sheet.numbers()[name] for name in ("Wards", "Blades", "Oil")] == [1, 2, 2]
    assert sheet.text_fields()[0][1] == ("Never sleep",)


def test_a_gm_changes_the_class():
    player = ida()
    sheet = player.game.editing.correct(player.sheet, "Warden", 1, None)
    assert [sheet.numbers()[name] for name in ("Warden", "Lampwright", "Oil", "Wards")] == [1, 0, 0, 2]


def sworn():
    player = ida()
    player = fields.filled_in(player, fields.forms(player)[0].key, ["Keep the\r\n\r\n  light "])
    sheet = player.game.editing.add_skill(player.sheet, "Lockpicks", "eye")
    return player.but(sheet=player.game.editing.correct(sheet, "Lockpicks", 3, None))


def test_a_skill_of_ones_own_is_checked_renamed_and_tried_by_others():
    player = sworn()
    assert chance(player, "lockpicks") == chance(own_skills.rename_skill(player, "lock", "Keys", at=0), "keys") == 60
    assert chance(ida().borrowing_from([player]), "lockpicks") == 31
    assert own_skills.remove_skill(player, "lock", by_gm=True).sheet.points == 3
    with pytest.raises(Refusal, match="only a GM"):
        own_skills.remove_skill(player, "lock", by_gm=False)


@pytest.mark.parametrize("name", ["wards", "Oil", "Effort", "Hard", "hits", "2d6", "Eye + Arm", "Warden", "Renown"])
def test_a_skill_of_ones_own_takes_no_name_that_a_check_could_misread(name):
    with pytest.raises(Refusal, match="another name"):
        watch().editing.add_skill(ida().sheet, name, "eye")


def test_a_game_that_drops_them_keeps_class_fields_and_skills_through_a_file():
    player = sworn()
    bare = watch(
        *("Lampwright = {", "Scout = {", "lampwright * soul", "soul"),
        *("Oath = {", "Bond = {", "own_skills = true", ""),
    )
    without = player.under(bare)
    assert (without.sheet.chosen_class, fields.written(without), without.traits) == (None, [], bare.checks.traits(None))
    assert without.but(sheet=bare.round_trip(without.sheet)).under(player.game).sheet == player.sheet


def test_a_renamed_class_or_field_outlasts_its_alias():
    renames = ("Lampwright = {", 'Mage = { aliases = "Lampwright",', "lampwright *", "mage *")
    renames += ("Oath = {", 'Vow = { aliases = "Oath",')
    player = sworn().under(watch(*renames))
    player = player.under(watch(*renames, 'aliases = "Lampwright",', "", 'aliases = "Oath",', ""))
    assert (player.sheet.chosen_class.name, fields.written(player)) == ("Mage", [("Vow", ("Keep the", "light"))])


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ({"class": "Lampright"}, "class: .* Try Lampwright"),
        ({"fields": {"Oth": "x"}}, "fields.Oth: .* Try Oath"),
        ({"fields": {"Oath": "x" * 301}}, "at most 300"),
    ],
)
def test_a_mistake_in_a_character_file_is_named(given, words):
    with pytest.raises(Refusal, match=words):
        ida(document=like(IDA, **given))


def test_a_sheets_remembered_numbers_reach_no_copy_of_it():
    sheet = load_game(HARBOUR).blank.with_values({"Muscle": 1})
    sheet.numbers(["Muscle"])["Muscle"] = 9
    assert (sheet.numbers(["Muscle"]), sheet.with_values({"Muscle": 2}).numbers(["Muscle"])) == (
        {"Muscle": 1},
        {"Muscle": 2},
    )
    assert sheet == sheet.but()
