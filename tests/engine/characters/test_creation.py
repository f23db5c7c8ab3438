import pytest

from engine.characters import creation
from engine.errors import Refusal, Unclear
from engine.games import games_under
from engine.rules.sheets import FREE_ENTRY, Draft
from tests.samples import GAMES, Dice

ANIME, CHAOS = GAMES["anime"], GAMES["chaos"]
SCORES = (41, 67, 50, 88, 1, 100, 23, 58)


def begin(game, *faces, method=None):
    dice = Dice(*faces)
    draft, _ = creation.with_dice(game, Draft(game=game.id, method=method or game.creation.methods()[0].id), dice)
    assert dice.thrown == len(faces)
    return draft


def answer(game, draft, key, *values):
    draft, refusal = creation.fill_form(game, draft, key, [str(value) for value in values])
    assert refusal is None
    return draft


def fields(game, draft, key):
    return {field.label: field.value for field in creation.form_of(game, draft, key).text_fields}


def rows(step):
    return {row for section in step.sections for row in section.rows}


def test_each_pool_is_one_prefilled_form_and_leftover_points_are_kept():
    draft = begin(ANIME, *SCORES, 30)
    assert "Only 1 HP" in ANIME.creation.steps(draft)[1].warning
    draft = answer(ANIME, draft, "Agility", 3, "", 0, 10)
    assert fields(ANIME, draft, "Agility") == {"Prowl": "3", "Combat": "0", "Acrobatics": "0", "Touchy Stuff": "10"}
    draft = answer(ANIME, draft, "Extra", "blade 12\nCooking 4\nhit points 11")
    assert ANIME.creation.steps(draft)[1].warning == ""
    sheet = ANIME.creation.finish(draft)
    assert (sheet.hp, sheet.max_hp, sheet.skill("Touchy Stuff"), sheet.skill("Cooking")) == (11, 11, 10, 4)
    assert (sheet.unspent("Agility"), sheet.unspent("Extra")) == (20, 3)


@pytest.mark.parametrize(("method", "faces"), [("assign", SCORES), ("drop-lowest", (1, *SCORES))])
def test_the_tables_method_lets_scores_be_swapped(method, faces):
    game = games_under({"anime": {"method": method}})["anime"]
    draft = answer(game, begin(game, *faces, 30), "swap", "Strength", "Charisma")
    attributes = game.creation.finish(creation.apply_suggestions(game, draft)).attributes
    assert (attributes["Strength"], attributes["Charisma"]) == (100, 41)


def test_a_pool_of_d6_updates_the_skills_as_it_is_placed():
    draft = begin(CHAOS, 3, 3, 3, 3, 2, 2, 4)
    assert CHAOS.creation.steps(draft)[0].sections[0].title == "14 dice left to place"
    draft = answer(CHAOS, draft, "first", 3, 5, 3)
    assert ("Stealth", "3") in rows(CHAOS.creation.steps(draft)[0])
    draft = answer(CHAOS, answer(CHAOS, draft, "add", "Agility", "Strength"), "add", "Agility")
    assert ("Stealth", "4") in rows(CHAOS.creation.steps(draft)[0])
    with pytest.raises(Refusal, match="3 dice left"):
        CHAOS.creation.finish(draft)
    draft = creation.apply_suggestions(CHAOS, answer(CHAOS, draft, "take", "Mind"))
    assert CHAOS.creation.finish(draft).attributes["Mind"] == 4


@pytest.mark.parametrize(
    ("game", "forms", "expected"),
    [
        (CHAOS, {"first": (10, 9, 8), "last": (1, 2, 3)}, {"Power": 10}),
        (ANIME, {"first": SCORES[:4], "last": SCORES[4:], "Agility": (90, 0, 0, 0)}, {"Charisma": 100, "Prowl": 90}),
    ],
)
def test_free_entry_rolls_nothing_and_leaves_no_points(game, forms, expected):
    draft = begin(game, method=FREE_ENTRY.id)
    for key, values in forms.items():
        draft = answer(game, draft, key, *values)
    sheet = game.creation.finish(draft)
    numbers = {trait.name: game.checks.number(sheet, trait) for trait in game.checks.traits(sheet)}
    assert {name: numbers[name] for name in expected} == expected
    assert not (game.points and game.points.pools(sheet))


def test_write_ins_that_look_misspelled_are_asked_about_in_turn_and_then_read_back():
    draft, typed = begin(ANIME, *SCORES, 30), "Read 2\nBlde 3\nArea 51 Lore 4"
    for label in ("Keep “Read”", "Blade", "Keep “Area 51 Lore”"):
        typed = creation.fill_form(ANIME, draft, "Extra", [typed])[1].choices[label]
    draft = answer(ANIME, draft, "Extra", typed)
    sheet = ANIME.creation.finish(draft)
    assert [sheet.skill(name) for name in ("Read", "Blade", "Area 51 Lore")] == [2, 3, 4]
    assert sheet.weapon == "Katana"
    resent = answer(ANIME, draft, "Extra", *fields(ANIME, draft, "Extra").values())
    assert ANIME.creation.steps(resent)[1].sections == ANIME.creation.steps(draft)[1].sections

    typed = ANIME.points.pools(sheet)[-1].text_fields[0].value.replace('Lore" 0', 'Lore" 1') + "\nGrowl 1"
    with pytest.raises(Unclear) as raised:
        ANIME.points.spend(sheet, "Extra", [typed])
    sheet = ANIME.points.spend(sheet, "Extra", [raised.value.choices["Keep “Growl”"]])
    assert (sheet.skill("Area 51 Lore"), sheet.skill("Growl")) == (5, 1)


def test_refused_typing_stays_unsettled_even_once_it_would_fit():
    draft = answer(CHAOS, begin(CHAOS, *[3] * 6), "first", 5, 5, 5)
    draft, refusal = creation.fill_form(CHAOS, draft, "last", ["2", "1", "1"])
    assert [str(form.refusal) for form in creation.unsettled_forms(CHAOS, draft)] == [str(refusal)]
    draft = answer(CHAOS, draft, "take", "Mind")
    assert [form.refusal for form in creation.unsettled_forms(CHAOS, draft)] == [None]
    assert creation.at_unsettled_form(CHAOS, answer(CHAOS, draft, "last", 2, 1, 1)) is None
