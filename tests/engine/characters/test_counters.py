import pytest

from engine.characters import counters
from engine.errors import Refusal
from tests.samples import MIKA, ORRIN, character, like


@pytest.mark.parametrize("name", ["XP", "exp", "Experience", "skill points"])
def test_what_the_sheet_already_counts_gets_no_second_counter(name):
    with pytest.raises(Refusal, match="already on the sheet"):
        counters.tracking(character(MIKA), name, 5, None)


@pytest.mark.parametrize(("sample", "now"), [(ORRIN, 5), (like(MIKA, counters={"XP": {"now": 2}}), 7)])
def test_an_xp_counter_works_in_a_game_without_xp_and_where_one_was_already_made(sample, now):
    assert counters.tracking(character(sample), "XP", 5, None).parts.counters["XP"].now == now
