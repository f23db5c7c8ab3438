"""Two games of families that no starter covers: a scene in each, and the mistakes that their author might make."""

import json
import re
from pathlib import Path

import pytest

from engine.games.custom import load_game
from engine.games.custom.loading import RefusedGameFile
from engine.games.custom.review import Review
from tests.samples import edited
from tests.starters.sessions import Session, card
from tests.vigil import game_file

CHALLENGE_DICE = """\
format = 1
id = "vows"
name = "Cold Vows"
[attributes]
Edge = { min = 1, max = 3 }
Iron = { min = 1, max = 3 }
Heart = { min = 1, max = 3 }
[creation]
array = [3, 2, 1]
[counters]
Health = { max = 5, health = true }
Momentum = { min = -6, max = 10, start = 2 }
Progress = { max = 10, start = 0 }
[party]
Supply = { max = 5, check = true }
[switches]
Prepared = { about = "+1", cost = { Supply = 1 } }
[check]
show = "Score {score} against {challenge}"
[roll]
action = "1d6"
score = "min(10, action + value + modifier + prepared)"
challenge = "2d10"
beaten = "count(challenge < if(burn, momentum, score))"
[[outcomes]]
name = "Strong hit"
when = "beaten = 2"
success = true
change = { Momentum = 1 }
text = "{when highest(challenge) = lowest(challenge)}A match!"
[[outcomes]]
name = "Weak hit"
when = "beaten = 1"
success = true
[[outcomes]]
name = "Miss"
change = { Momentum = -1 }
[after.Burn]
when = "momentum > score"
set = { Momentum = 2 }
[actions."Fulfil a vow"]
roll = { challenge = "2d10", beaten = "count(challenge < progress)" }
set = { Progress = 0 }
outcomes = [{ name = "Done", when = "beaten >= 1", success = true }, { name = "Undone" }]
[actions."Endure harm"]
check = ["Iron", "Heart"]
change = { Health = "-amount" }
[actions.Camp]
cost = { Supply = 1 }
refill = ["Health"]
[weapons]
Axe = { skill = "Iron", damage = "1 + (beaten = 2)" }
[npcs]
Wolf = { health = 3, edge = 2, iron = 2, heart = 1 }
[random_tables]
Price = ["You are hurt", "You lose {1d3} supply"]
"""

ROLL_UNDER = """\
format = 1
id = "soot"
name = "Soot and Salt"
[attributes]
STR = { min = 0, max = 18, aliases = ["Strength"] }
DEX = { min = 0, max = 18 }
WIL = { min = 0, max = 18 }
[creation]
roll = "3d6"
[counters]
HP = { max = "1d6", health = true }
Armour = { max = 3, start = 1 }
Scars = { start = 0 }
Luck = { max = 2 }
Rations = { start = 3 }
[switches]
Advantage = "roll twice"
[check]
show = "Rolled {die} · needed {value + modifier} or less"
[roll]
die = "if(advantage, 2d20kl1, 1d20)"
[[outcomes]]
name = "Saved"
when = "die = 1 or (die <= value + modifier and die != 20)"
success = true
[[outcomes]]
name = "Failed"
[after."Tempt fate"]
when = "not success"
cost = { Luck = 1 }
reroll = { die = true }
[fight]
armour = "armour"
initiative = "1d20 <= dex"
hit = { change = { HP = "-damage", STR = "-max(0, damage - hp)", Scars = "damage = hp" } }
down = "str = 0"
[weapons]
Sword = { damage = "1d8" }
Hampered = "1d4"
[actions."Short rest"]
cost = { Rations = 1 }
refill = ["HP"]
[actions."Full rest"]
refill = ["HP", "Luck"]
[actions.Bomb]
target = { save = "DEX", damage = "1d12" }
[npcs.Hag]
hp = 4
str = 12
armour = 1
attacks = { Claws = { damage = "1d6" } }
[random_tables]
Scars = { roll = "1d6", rows = { 1 = "Lasting scar", "2-6" = "Rattled" } }
"""

IDA = {"game": "vows", "name": "Ida", "attributes": {"edge": 1, "iron": 3, "heart": 2}}


async def start(table, text, character):
    await table.gm.tap(await table.gm.use("game import", file=game_file(text)), "Make it")
    await table.alex.bring(character)
    return Session(table)


async def test_momentum_is_burned_in_place_of_the_score(table):
    session = await start(table, CHALLENGE_DICE, IDA | {"counters": {"momentum": 8}})
    miss = await session.check("iron prepared", 1, 6, 7)
    assert card(miss)[1:3] == ["Miss", "Score 5 against 6, 7 · 85% chance"]
    burned = await session.tap(miss, "Burn")
    assert card(burned)[1] == "Strong hit"
    assert "Momentum 7/10 → 3/10" in burned.text  # reset to 2, and then 1 for the strong hit
    assert "Supply 4/5 → 3/5" in (await session.do("camp")).text


async def test_a_counter_goes_as_low_as_its_min(table):
    session = await start(table, CHALLENGE_DICE, IDA | {"counters": {"momentum": -1}})
    miss = await session.check("edge", 1, 9, 9)
    assert "Momentum −1/10 → −2/10" in miss.text
    await table.gm.tap(miss, "Undo")
    assert "Momentum −1/10" in await table.alex.sheet()
    assert (await table.alex.use("track", name="Momentum", change=-6)).refused("can't go down by 6")
    await table.alex.use("track", name="Momentum", change=-4)
    assert "−6/10" in (await session.use(table.alex, "track", 6, name="Momentum", change="-1d6")).text
    await session.check("edge", 1, 9, 9)
    await table.restart()
    _, data = await (await table.alex.use("character export")).file()
    assert json.loads(data)["counters"]["Momentum"] == -6
    await table.gm.use("character set", character="Ida", trait="Momentum", value=-3)
    assert "Momentum −3/10" in await table.alex.sheet()
    assert "Momentum" in (await table.alex.use("log")).all_text


async def test_damage_scars_at_exactly_0_and_then_spills_into_an_attribute(table):
    ida = {"game": "soot", "name": "Ida", "attributes": {"str": 10, "dex": 12, "wil": 8}, "counters": {"hp": 4}}
    session = await start(table, ROLL_UNDER, ida)
    failed = await session.check("strength", 15)
    assert card(failed)[1:] == ["Failed", "Rolled 15 · needed 10 or less · 50% chance"]
    assert card(await session.tap(failed, "Tempt fate", 3))[1] == "Saved"
    await table.gm.use("npc add", name="Hag")
    assert "Scars 0 → 1" in (await session.use(table.gm, "attack", 5, target="Ida", character="Hag")).text
    assert "STR 10 → 7" in (await table.gm.use("damage", character="Ida", amount=4)).text
    assert "HP 0/4 → 4/4 · Rations 3 → 2" in (await session.do("short rest")).text


async def test_the_game_in_the_docs_plays_as_they_say(table):
    page = (Path(__file__).parents[2] / "docs" / "game-files.md").read_text("utf-8")
    game, additions, *_ = re.findall(r"```toml\n(.*?)```", page, re.DOTALL)
    pia = json.loads(re.search(r"```json\n(.*?)```", page, re.DOTALL)[1])
    session = await start(table, game + additions, pia)
    failed = await session.check("storm gale", 1, 2)
    assert card(failed)[1:] == ["Blown off course", "Rolled 6 · needed 10 · 58% chance"]
    assert card(await session.tap(failed, "Full throttle", 4, 3))[1] == "Made it"
    assert "Fuel 5/6 → 6/6" in (await session.do("Land")).text
    await session.meet("Pirate")
    attack = await session.use(table.alex, "attack", 3, 3, 2, target="Pirate")
    assert "Hit" in attack.text
    assert "needed" not in attack.text
    assert "3 pirates" in (await session.use(table.gm, "draw", 3, 2, name="Skies")).text


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("[attributes]", "[stats]", "Did you mean attributes?"),
        ("[actions.Bomb]", "[moves.Bomb]", "Did you mean actions?"),
        ("Scars = { roll", "Scars = { dice", "Did you mean roll?"),
        ("cost = { Luck = 1 }", "cost = 1", "such as { Luck = 1 }"),
        ("cost = { Luck = 1 }", "cost = { Luck = -1 }", "with no minus"),
        ("reroll = { die = true }", "reroll = true", "such as { pool = 1 }"),
        ("reroll = { die = true }", "add = 2", "such as { total = 2 }"),
        ('refill = ["HP"]', 'roll = "1d6"', 'such as { die = "1d6" }'),
        ('refill = ["HP"]', 'refill = ["STR"]', "STR is not a counter that has a max"),
        ('refill = ["HP"]', 'heal = "1d6"', "goes in target"),
        ('refill = ["HP"]', 'text = "You rest."', "Did you mean show?"),
        ('refill = ["HP"]', 'set = { HP = "hp_max" }', "can't read the max of HP"),
        ('refill = ["HP"]', 'set = { HP = "max_hp" }', "can't read the max of HP"),
        ("success = true", "cost = { Luck = 1 }", "An outcome has no cost"),
        ('Hampered = "1d4"', 'Bow = { damage = "1d4", cost = { Luck = 1 } }', "A weapon has no cost"),
        ("die = 1 or", "die = 1 ||", "Join conditions"),
        ("die = 1 or", "1 < die < 3 or", "two things at a time"),
        ("health = true", "health = true, min = -3", "Health stops at 0"),
        ("Luck = { max = 2 }", "Luck = { min = 1, max = 2 }", "less than or equal to 0"),
    ],
)
def test_a_likely_mistake_is_refused_on_its_line_with_what_to_write(old, new, words):
    with pytest.raises(RefusedGameFile) as refusal:
        load_game(edited(ROLL_UNDER, old, new))
    [mistake] = refusal.value.lines
    line = ROLL_UNDER[: ROLL_UNDER.index(old)].count("\n") + 1
    assert mistake.startswith(f"Line {line}, ")
    assert words in mistake


def reviewed(text):
    review = Review(load_game(text))
    list(review.trials())
    return review


def test_a_max_that_has_a_name_of_its_own_can_be_used():
    text = edited(ROLL_UNDER, "Luck = { max = 2 }", 'Luck = "luck_max"', "[fight]", "[derived]\nLuck_max = 3\n[fight]")
    assert "Luck" in [counter.name for counter in load_game(text).blank.counters() if counter.most == 3]


@pytest.mark.parametrize("text", [CHALLENGE_DICE, ROLL_UNDER], ids=["many lines", "long condition"])
def test_the_review_suggests_show_for_a_card_full_of_formulas(text):
    assert reviewed(text).doubts == []
    [doubt] = reviewed(edited(text, "show =", "# show =")).doubts
    assert "add show under [check]" in doubt


def test_the_review_covers_hits_and_random_tables():
    review = reviewed(edited(CHALLENGE_DICE, 'name = "Miss"', 'name = "Miss"\ntext = "{Price}"'))
    assert "can't draw from a table" in review.doubts[0]
    assert "Random tables: Price" in review.parts["As I understood it"]
    assert reviewed(ROLL_UNDER).parts["A fight"][-1].startswith("Hit: HP changes by −damage; ")
