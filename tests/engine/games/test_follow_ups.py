"""The rules of a game file's follow-ups, actions and card texts, with no table."""

import pytest

from engine.dice.rolls import Difficulty, Modifier, Redaction
from engine.errors import Refusal
from engine.games import games_under
from engine.games.custom import load_game
from engine.games.custom.review import Review
from engine.play.offers import offered
from engine.rules.plans import Plan
from tests.samples import Dice, character, edited
from tests.vigil import VIGIL

GAME = """
format = 1
id = "small"
name = "Small"
attributes = {{ Arm = {{ min = 2, max = 4 }} }}
skills = {{ Blades = {{ attribute = "Arm", max = 9 }} }}
counters = {{ Luck = {{ start = 5 }} }}
roll = {{ {roll} }}
outcomes = [{{ name = "Good", when = "total >= 8", success = true {good} }}, {{ name = "Bad" }}]
{more}
"""


def small(roll='total = "2d6"', more="", good=""):
    return load_game(GAME.format(roll=roll, more=more, good=good))


def first_roll(game, *faces, difficulty=0):
    sheet = game.blank.with_starting_values(Dice())
    plan = Plan(game.checks.traits(sheet)[1], Difficulty(name="", value=difficulty))
    return sheet, game.checks.roll(sheet, plan, Dice(*faces))


def followed(game, sheet, roll, *faces):
    dice = Dice(*faces)
    [roll] = game.consequences.follow_up("Again", [roll], sheet, sheet, dice)
    assert dice.thrown == len(faces)
    return roll


@pytest.mark.parametrize(
    ("lines", "keys", "first", "then", "total"),
    [
        ('total = "2d6"', "reroll = { total = 1 }", (1, 2), (5, 6), 11),
        ('total = "4d6"', 'reroll = { total = "face < 6" }\nmost = 2', (3, 1, 6, 2), (4, 5), 18),
        ('dice = "2d6", total = "dice + 1"', "reroll = { total = 1 }", (1, 2), (3, 3), 7),
        ('low = "1d6", total = "low + 1d8"', "reroll = { low = 1 }", (1, 5), (4,), 9),
        ('total = "1d6!"', "reroll = { total = 1 }", (6, 1), (2,), 2),
        ('total = "1d6!"', 'reroll = { total = "face < 6" }', (6, 1), (6, 3), 15),
        ('total = "1d6!!"', 'reroll = { total = "face = 7" }', (6, 1), (6, 6, 2), 14),
        ('total = "2d6ro1"', 'reroll = { total = "face = 2" }', (1, 2, 4), (1, 5), 9),
        ('total = "3d6kh1"', 'reroll = { total = "face < 3" }', (4, 1, 2), (6, 1), 6),
        ('total = "(2 + again)d6"', "", (1, 2), (6,), 9),
        ('size = "1d4", total = "(size)d6"', "reroll = { size = 1 }", (1, 5), (3, 2, 2), 9),
        ('total = "1d66"', "reroll = { total = 1 }", (1, 2), (3, 4), 34),
        ('total = "4dF"', 'reroll = { total = "face < 0" }', (1, 1, 2, 3), (3, 3), 3),
        ('total = "2d6"', 'add = { total = "1d4" }', (1, 2), (4,), 7),
        ('total = "2d6"', "reroll = { total = 1 }\nkeep_better = true", (4, 5), (1, 1), 9),
        ('total = "2d6"', "reroll = { total = 1 }\nkeep_better = true", (1, 2), (4, 4), 8),
    ],
)
def test_a_follow_up_throws_only_the_dice_that_it_must(lines, keys, first, then, total):
    game = small(lines, f"[after.Again]\n{keys}")
    sheet, roll = first_roll(game, *first)
    assert [offer.label for offer in game.consequences.follow_ups(sheet, roll, False, {})] == ["Again"]
    roll = followed(game, sheet, roll, *then)
    assert (roll.total, roll.success) == (total, total >= 8)
    assert not game.consequences.follow_ups(sheet, roll, False, {})


def test_additions_stand_and_the_cost_follows_the_roll():
    game = small(
        more='[after.Again]\ncost = { Luck = "again + 1" }\nreroll = { total = 1 }\nadd = { total = 2 }\ntimes = 3'
    )
    sheet, roll = first_roll(game, 1, 1)
    roll = followed(game, sheet, roll, 1, 2)
    assert [offer.label for offer in game.consequences.follow_ups(sheet, roll, False, {})] == ["Again (2 Luck)"]
    assert not game.consequences.follow_ups(sheet, roll, False, {"Again": 2})
    roll = followed(game, sheet, roll, 2, 2)
    assert game.checks.describe_roll(roll) == "Rolled 8 · 2d6 (2, 2) + 2 Again + 2 Again · needed at least 8"
    assert (roll.consequences.cost, roll.consequences.replaces_outcome) == ({"Luck": 2}, True)


def test_a_reroll_with_no_die_to_throw_is_not_offered():
    game = small(more='[after.Again]\nreroll = { total = "face < 3" }')
    sheet, roll = first_roll(game, 3, 4)
    assert not game.consequences.follow_ups(sheet, roll, False, {})


def test_the_keys_skill_and_attribute_mean_those_that_were_checked():
    _, roll = first_roll(small(good=', change = { skill = "1d4", attribute = 1 }'), 6, 6, 3)
    assert roll.consequences.outcome.change == {"Blades": 3, "Arm": 1}


@pytest.mark.parametrize(
    ("text", "shown", "for_an_npc"),
    [
        ("{dice} make {total}.", "6, 5 make 12.", ""),
        ("Well done. Luck is {luck}; { dice + 0 }!", "Well done. Luck is 6; 11!", "Well done."),
        ("{1d6} {nothing} {} {luck", "{1d6} {nothing} {} {luck", "{1d6} {nothing} {} {luck"),
        ("{luck / (arm - 2)}", "?", ""),
    ],
)
def test_a_text_has_its_formulas_worked_out_after_the_consequences(text, shown, for_an_npc):
    game = small('dice = "2d6", total = "dice + 1"', good=f', change = {{ Luck = 1 }}, text = "{text}"')
    _, roll = first_roll(game, 6, 5)
    assert (roll.outcome.text, roll.without_numbers().outcome.text) == (shown, for_an_npc)


@pytest.mark.parametrize(
    ("line", "start"),
    [("4dF + value - difficulty", "Margin 1 ·"), ("value + 13 - 4d3", "Margin 2 ·"), ("4d3 + value", "Rolled 11 ·")],
)
def test_a_margin_is_not_called_what_was_rolled(line, start):
    game = load_game(GAME.format(roll=f'margin = "{line}"', more="", good="").replace("total >= 8", "margin >= 0"))
    assert game.checks.describe_roll(first_roll(game, 3, 3, 3, 2, difficulty=2)[1]).startswith(start)


def test_a_files_own_name_beats_a_new_word():
    game = load_game(edited(VIGIL, "XP = { start = 0 }", "XP = { start = 0 }\nAmount = { start = 2 }"))
    assert not next(action for action in game.actions.listed if action.name == "Hold fast").takes_amount
    game = small('success = "2d6", total = "success"', '[after.Again]\nwhen = "success = 3"\nadd = { total = 1 }')
    sheet, roll = first_roll(game, 1, 2)
    assert game.consequences.follow_ups(sheet, roll, False, {})


@pytest.mark.parametrize(
    ("more", "words"),
    [
        ("[after.Luck]\nadd = { total = 1 }", "under \\[counters\\] already"),
        ("[after.Again]\nreroll = { totl = 1 }", "after, Again, reroll, totl: .*Did you mean total"),
        ("[after.Again]\nmost = 2", "limits a reroll"),
        ('[after.Again]\nwhen = "face = 1"', "face"),
        ('[actions.Go]\ncost = { Luck = "1d4" }', "before any die"),
        ('[actions.Go]\ncheck = "Blade"', "Did you mean Blades"),
        ('[actions.Go]\nchange = { Luck = "total" }', "total can't be used here"),
        ('[actions.Go]\nroll = { luck = "1d6" }', "under \\[counters\\] already"),
        ('[actions.Go]\ncheck = true\nroll = { total = "1d6" }', "under \\[roll\\] already"),
        ("[actions.Go]\ntarget = { heal = 1, half = true }", "half needs a damage"),
        ('[actions.Go]\ntarget = { damage = 1, save = "Arm", difficulty = 3 }', "uses difficulty"),
        ('[after.Again]\nadd = { total = 1 }\n[actions.Go]\nafter = ["Again"]', "does not roll"),
        ('[actions.Go]\n[actions.Run]\naliases = ["go"]', "Go has that name already"),
        ("[actions]\n" + "".join(f"A{number} = {{}}\n" for number in range(201)), "room for 200"),
    ],
)
def test_a_mistake_is_refused_where_it_is(more, words):
    with pytest.raises(Refusal, match=words):
        small(more=more)


def test_an_actions_own_line_can_be_followed_up():
    game = small(more='[after.Again]\nreroll = { die = 1 }\n[actions.Go]\nroll = { die = "1d6" }\nafter = "Again"')
    sheet, check = first_roll(game, 1, 1)
    roll = game.checks.roll(sheet, game.actions.plan(sheet, "Go", None, None, (), None), Dice(2))
    assert (followed(game, sheet, roll, 5).total, check.state) == (5, None)


def test_the_report_and_the_rules_cover_the_new_keys():
    game = load_game(edited(VIGIL, "{xp} XP", "{exp} XP"))
    review = Review(game)
    list(review.trials())
    assert "Follow-ups: Push, Pull rank" in review.parts["As I understood it"]
    assert [doubt for doubt in review.doubts if "Wight" not in doubt] == [
        "“{exp}” is shown as it is written, since it has dice, or a name that can't be used there. Did you mean XP?"
    ]
    assert "costs 2 Oil; on each target: damage 2d6, difficulty 1, Eye saves for half" in str(game.topics())


def test_a_discarded_roll_is_redacted_like_the_roll_that_stands():
    game = small(more="[after.Again]\nreroll = { total = 1 }\nkeep_better = true")
    roll = followed(game, *first_roll(game, 4, 5), 1, 2).but(veil=Redaction.NUMBERS)
    discarded = roll.in_public().discarded
    assert roll.discarded.throws[0].faces == (1, 2)
    assert (discarded.total, discarded.throws, discarded.steps) == (3, (), ())


@pytest.mark.parametrize(
    ("keys", "rivals_faces", "is_offered"),
    [
        ("add = { total = 2 }", (1, 1), False),
        ("reroll = { total = 1 }", (1, 1), False),
        ('change = { Luck = "1d4" }', (1, 1), True),
        ("reroll = { total = 1 }", (6, 6), True),
        ('add = { total = "1d8" }', (6, 6), True),
        ("add = { total = 2 }", (3, 4), True),
        ("add = { total = 2 }", (4, 4), False),
        ("add = { total = 2 }\ntimes = 3\ncost = { Luck = 2 }", (4, 5), True),
        ("add = { total = 2 }\ntimes = 3\ncost = { Luck = 2 }", (5, 5), False),
    ],
)
def test_an_opposed_check_offers_a_better_total_only_if_that_can_win_it(keys, rivals_faces, is_offered):
    game = small(more=f'check = {{ opposed = "total" }}\n[after.Again]\n{keys}')
    ida = character({"game": "small", "name": "Ida", "attributes": {"arm": 2}}, games_under({}, {}, [game]))
    plan = Plan(ida.traits[0], Difficulty(name="", value=0))
    roll, _ = game.checks.oppose(ida.sheet, plan, ida.sheet, plan, Dice(3, 3, *rivals_faces))
    assert bool(offered(ida, roll, {})) == is_offered


@pytest.mark.parametrize(("faces", "total"), [((1, 1), 6), ((4, 4), 8)])
def test_a_lost_opposed_check_keeps_the_higher_of_its_two_totals(faces, total):
    game = small(more='check = { opposed = "total" }\n[after.Again]\nreroll = { total = 1 }\nkeep_better = true')
    sheet = game.blank.with_starting_values(Dice())
    plan = Plan(game.checks.traits(sheet)[0], Difficulty(name="", value=0))
    roll, _ = game.checks.oppose(sheet, plan, sheet, plan, Dice(3, 3, 6, 6))
    assert followed(game, sheet, roll, *faces).total == total


def test_rolls_with_the_same_numbers_each_have_their_own_names_and_dice():
    game = small('size = "value + modifier", total = "(size)d6"')
    sheet = game.blank.with_starting_values(Dice())
    blades = game.checks.traits(sheet)[1]

    def working(modifier, *faces):
        plan = Plan(blades, Difficulty(name="", value=0), (modifier,))
        return game.checks.describe_roll(game.checks.roll(sheet, plan, Dice(*faces)))

    blessed, helped = Modifier(amount=1, name="Bless"), Modifier(amount=1, name="help")
    assert working(blessed, 5).startswith("Rolled 5 · size: 0 Blades + 1 Bless = 1 · total: 1d6 (5) = 5")
    assert working(blessed, 2).startswith("Rolled 2 · size: 0 Blades + 1 Bless = 1 · total: 1d6 (2) = 2")
    assert working(helped, 2).startswith("Rolled 2 · size: 0 Blades + 1 help = 1 · total: 1d6 (2) = 2")


def test_a_pool_of_no_dice_is_thrown_once_a_follow_up_gives_it_some():
    game = small('extra = "(again)d6", total = "1d6 + extra + extra"', "[after.Again]")
    sheet, roll = first_roll(game, 2)
    assert (roll.total, followed(game, sheet, roll, 3).total) == (2, 8)
