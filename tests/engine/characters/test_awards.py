import pytest

from engine.characters.awards import award, describe_awards
from engine.games import games_under
from engine.games.custom import load_game
from tests.samples import HARBOUR, MIKA, ODA, character


def holding(points, xp, **changes):
    return award(character(MIKA, **changes), points, xp).after


@pytest.mark.parametrize(
    ("held", "points", "xp", "title"),
    [
        ([(0, 0)], 1, 1000, "1 point awarded · 1,000 XP awarded"),
        ([(0, 17)], 0, -100, "17 XP taken back"),
        ([(3, 0)], -100, 5, "3 points taken back · 5 XP awarded"),
        ([(0, 17), (0, 200)], 0, -100, "Up to 100 XP taken back"),
        ([(9, 0), (20, 0)], -5, 0, "5 points taken back"),
    ],
)
def test_the_title_says_what_really_changed(held, points, xp, title):
    assert describe_awards([award(holding(*amounts), points, xp) for amounts in held], points, xp) == title


@pytest.mark.parametrize("npc_xp", [17, 200])
def test_a_public_title_says_nothing_of_an_npcs_xp(npc_xp):
    awards = [award(holder, 0, -100) for holder in (holding(0, 17), holding(0, npc_xp, owner_id=None))]
    assert describe_awards(awards, 0, -100) == "Up to 100 XP taken back"


def test_a_game_from_a_file_takes_back_what_its_xp_counter_and_points_hold():
    games = games_under({}) | {"harbour": load_game(HARBOUR.replace("Favours", "XP").replace("favours", "xp"))}
    oda = award(character(ODA | {"counters": {"xp": 3}}, games), 2, 0).after
    assert award(oda, -100, -100)[2:] == (-2, -3)
