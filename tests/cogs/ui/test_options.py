"""Nothing that is typed into an option is dropped or misread."""

import json

import pytest
from discord import AppCommandOptionType

from cogs.ui.options import TextOption
from tests.samples import GAME_FILES, MIKA, ORRIN, game_file, like

THIEF = {"game": "barrow", "name": "Pim", "attributes": {"str": 10, "dex": 10, "con": 10, "level": 1}}


@pytest.fixture
async def table(table):
    await table.alex.bring(MIKA)
    await table.sam.bring(like(ORRIN, name="Brann"))
    return table


@pytest.fixture
async def barrow(table):
    """With a skill whose name starts with that of a derived number."""
    changes = ("Sneak =", "Acrobatics =", "Goblin = { HP = 4,", "Goblin = { HP = 40,")
    await table.gm.use("game import", file=game_file(GAME_FILES["barrow"], *changes))
    await table.alex.bring(THIEF)
    await table.gm.use("npc add", name="Goblin", game="barrow")
    return table


@pytest.mark.parametrize(
    ("options", "is_hidden"),
    [
        ({"skill": "wit"}, False),
        ({"skill": "wit", "difficulty": "very easy", "note": "listens"}, False),
        ({"skill": "wit", "modifier": 5}, True),
        ({"skill": "wit +5"}, True),
        ({"skill": "wit", "difficulty": "very easy +5"}, True),
        ({"skill": "Wit · [6 · 55%]"}, True),
    ],
)
async def test_options_that_hold_an_npcs_numbers_are_not_shown(table, options, is_hidden):
    await table.gm.use("npc add", name="Ogre")
    await table.gm.use("check", skill="wit", character="Ogre")
    assert (await table.gm.use("check", character="Ogre", **options)).messages[0].ephemeral == is_hidden
    assert not (await table.gm.use("check", character="Mika", **options)).messages[0].ephemeral


async def test_an_effect_on_a_derived_number_changes_it_wherever_it_is_used(barrow):
    gm, alex = barrow.gm, barrow.alex
    added = await alex.use("effect add", name="Shield", on="AC", modifier=5)
    assert "Acrobatics" not in added.text
    assert "AC 17" in await alex.sheet()
    assert "17" in (await alex.use("dice", expression="1d1*0+ac")).text
    assert "Shield" not in (await alex.use("check", skill="acrobatics")).text
    health = await barrow.rows("SELECT sheet FROM characters WHERE name = 'Pim'")
    barrow.dice.load(19)  # with the goblin's −4, that would hit AC 12
    await gm.use("attack", character="Goblin", target="Pim")
    assert await barrow.rows("SELECT sheet FROM characters WHERE name = 'Pim'") == health
    assert "17" not in health[0].sheet
    await alex.tap(added, "Undo")
    assert "AC 12" in await alex.sheet()


async def test_an_effect_on_a_derived_number_counts_once_in_a_check_of_it(barrow):
    await barrow.alex.use("effect add", name="Blessed", on="Save", modifier=3)
    assert "5" in (await barrow.alex.use("dice", expression="1d1*0+save")).text
    barrow.dice.load(10)
    assert "Rolled 15" in (await barrow.alex.use("check", skill="save")).text


async def test_a_whole_name_is_never_read_as_the_start_of_a_skill(barrow):
    assert (await barrow.alex.use("check", skill="AC")).refused("AC is on the sheet, but")
    assert (await barrow.alex.use("effect add", name="Rich", on="gold", modifier=1)).refused("Gold is a counter")


async def test_a_repeat_is_refused_and_not_counted_once(barrow):
    assert (await barrow.gm.use("attack", character="Pim", target="Goblin, goblin")).refused("“Goblin” twice")
    assert (await barrow.gm.use("damage", character="Mika, mik", amount=1)).refused("twice")
    assert (await barrow.alex.use("check", skill="melee adv adv")).refused("adv twice")
    assert (await barrow.alex.use("check", skill="melee adv", difficulty="adv")).refused("adv twice")


@pytest.mark.parametrize(
    ("typed", "answer", "joins"),
    [
        ("Goblin", "Goblin Chief", "Goblin Chief joins"),
        ("goblin cheif", "Goblin Chief", "Goblin Chief joins"),
        ("Goblin", "A new fighter", "Goblin joins"),
        ("Wolf, Bear", "Add each", "Wolf and Bear join"),
        ("Wolf, Bear", "One fighter", "Wolf, Bear joins"),
        ("Wolf, Mika", "Add each", "Mika and Wolf join"),
    ],
)
async def test_a_fighter_is_not_invented_from_a_near_name_or_a_list(table, typed, answer, joins):
    await table.gm.use("npc add", name="Goblin Chief")
    await table.gm.use("fight start")
    seen = table.alex.sees()
    question = await table.gm.use("fight add", character=typed, initiative=12)
    assert table.alex.sees() == seen
    assert (await table.gm.tap(question, answer)).all_text == f"{joins} the fight."


async def test_numbered_fighters_need_no_question(table):
    await table.gm.use("fight start")
    for name in ("Wolf 1", "Wolf 2", "Wolf 3"):
        assert f"{name} joins" in (await table.gm.use("fight add", character=name, initiative=3)).all_text


async def test_a_kept_template_is_used_by_its_name(table):
    await table.gm.use("npc add", name="Tanuki", game="chaos", strength="boss")
    sheet = (await table.gm.use("sheet", character="Tanuki")).text
    await table.gm.use("npc keep", character="Tanuki")
    await table.gm.use("npc add", name="Tanuki")
    assert (await table.gm.use("sheet", character="Tanuki (NPC)")).text == sheet


@pytest.mark.parametrize(("typed", "time"), [("overnight", "8 hours"), ("a fortnight later", "14 days")])
async def test_time_in_words(table, typed, time):
    assert (await table.gm.use("downtime", time=typed)).text.startswith(f"Time passes · {time}")


async def test_a_questions_answer_is_parsed_as_if_it_had_been_typed(table):
    question = await table.gm.use("downtime", time="a while", character="Mika · [Alex]")
    await table.restart()
    assert (await table.gm.tap(question, "1 week")).text.startswith("Time passes · 7 days")


@pytest.mark.parametrize(
    ("whom", "answer"), [({}, "Very Difficult"), ({"character": "Brann"}, "High")], ids=["both games", "d6"]
)
async def test_an_unclear_difficulty_in_an_ask_is_one_tap_away(table, whom, answer):
    question = await table.gm.use("ask", skill="awareness difficult", **whom)
    assert f"Awareness · {answer}" in (await table.gm.tap(question, answer)).text


@pytest.mark.parametrize(("change", "faces", "left"), [("-1d6", [4], 1), ("-d6", [6], 0), ("-(1d4+1)", [2], 2)])
async def test_a_counter_moves_by_dice_and_stops_at_0(table, change, faces, left):
    await table.alex.use("track", name="Sanity", max=5)
    table.dice.load(*faces)
    text = (await table.alex.use("track", name="Sanity", change=change)).text
    assert f"→ {left}" in text
    assert f"({faces[0]})" in text
    assert "Sanity" in (await table.alex.use("log")).text


async def test_a_minus_before_a_sum_is_asked_about(table):
    await table.alex.use("track", name="Sanity", max=9)
    for answer, left in (("Take away all", 5), ("The sum", 3)):
        question = await table.alex.use("track", name="Sanity", change="-1d4+1")
        table.dice.load(3)
        assert f"→ {left}" in (await table.alex.tap(question, answer)).text


async def test_dice_for_a_weapon_in_a_built_in_game(table):
    gm = table.gm
    await gm.use("character equip", character="Brann", item="Maul", skill="strike", damage="4d6")
    question = await gm.use("character equip", character="Mika", item="Maul", skill="blade", damage="2d6+1")
    await gm.tap(question, "Use 8")
    for name, damage in (("Brann", 4), ("Mika", 8)):
        _, data = await (await gm.use("character export", character=name)).file()
        assert json.loads(data)["made-weapons"][0]["damage"] == damage
    assert "3 dice" in (await gm.use("house weapon", name="Oar", skill="strike", damage="3 dice", game="chaos")).text


async def test_a_made_up_weapon_rolls_its_dice_in_a_game_from_a_file(barrow):
    gm = barrow.gm
    await gm.use("character equip", character="Pim", item="Maul", skill="melee", damage="2d6+1")
    _, data = await (await gm.use("character export", character="Pim")).file()
    await barrow.alex.bring(json.loads(data) | {"name": "Twin"})
    barrow.dice.load(20, 3, 4)
    await gm.use("attack", character="Twin", target="Goblin")
    assert "32/40" in (await gm.use("sheet", character="Goblin")).text


async def test_a_skill_that_no_weapon_can_use_offers_those_that_one_can(table):
    question = await table.gm.use("house weapon", name="Brush", skill="Art", damage=3)
    assert question.refused("Art is not one")
    assert "used with Blade" in (await table.gm.tap(question, "Blade")).text


@pytest.mark.parametrize("command", ["sheet", "character use", "bag show", "effect remove"])
async def test_a_teammate_is_said_to_be_someone_elses(table, command):
    await table.alex.bring(like(MIKA, name="Brannoc"))
    name = {"name": "Dazed"} if command == "effect remove" else {}
    assert (await table.alex.use(command, character="Brann", **name)).refused("Brann is Sam’s character")


async def test_an_unmet_npc_is_refused_as_if_there_were_none(table):
    before = (await table.alex.use("sheet", character="Ogre")).text
    await table.gm.use("npc add", name="Ogre")
    assert (await table.alex.use("sheet", character="Ogre")).text == before
    await table.gm.use("fight start", character="Ogre")
    assert (await table.alex.use("sheet", character="Ogre")).refused("Ogre is an NPC")


async def test_all_text_is_parsed_by_a_type_and_an_undeclared_number_is_secret_for_npcs(table):
    for command in table.commands:
        for parameter in command._params.values():
            if parameter.type is AppCommandOptionType.string:
                assert isinstance(parameter._annotation, TextOption), (command.qualified_name, parameter.name)
    await table.gm.use("npc add", name="Ogre")
    await table.gm.use("check", skill="wit", character="Ogre")
    assert (await table.gm.use("award", xp=3, character="Ogre, Mika")).messages[0].ephemeral
    assert not (await table.gm.use("award", xp=3, character="Mika")).messages[0].ephemeral
