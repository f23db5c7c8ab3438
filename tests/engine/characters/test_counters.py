import pytest

from engine.characters import counters
from engine.errors import Refusal, Unclear
from tests.samples import MIKA, ORRIN, character, like


@pytest.mark.parametrize("name", ["XP", "exp", "Experience", "skill points"])
def test_what_the_sheet_already_counts_gets_no_second_counter(name):
    with pytest.raises(Refusal, match="already on the sheet"):
        counters.change_counter(character(MIKA), name, 5, None)


@pytest.mark.parametrize(("sample", "now"), [(ORRIN, 5), (like(MIKA, counters={"XP": {"now": 2}}), 7)])
def test_an_xp_counter_works_in_a_game_without_xp_and_where_one_was_already_made(sample, now):
    assert counters.change_counter(character(sample), "XP", 5, None).parts.counters["XP"].now == now


ARCHER = character(like(MIKA, counters={"Arrows": {"now": 17, "most": 20}, "Strain": {"now": 6, "most": 6}}))


@pytest.mark.parametrize(
    ("typed", "change", "most", "name", "shown"),
    [
        ("Bolts", 0, 20, "Bolts", "20/20"),
        ("Stress", 2, 6, "Stress", "2/6"),
        ("arrows", -3, None, "Arrows", "14/20"),
        ("arrows", 9, None, "Arrows", "20/20"),
        ("arrows", 9, 0, "Arrows", "26"),
        ("strain", -1, 3, "Strain", "2/3"),
    ],
)
def test_tracking(typed, change, most, name, shown):
    assert str(counters.change_counter(ARCHER, typed, change, most).parts.counters[name]) == shown


@pytest.mark.parametrize(
    ("typed", "change", "reason"), [("arrows", -18, "is at 17"), ("arows", -3, "or a new counter")]
)
def test_what_cannot_be_tracked(typed, change, reason):
    with pytest.raises(Refusal, match=reason):
        counters.change_counter(ARCHER, typed, change, None)


@pytest.mark.parametrize(("sample", "typed"), [(MIKA, "climb"), (MIKA, "Luck"), (ORRIN, "stealth")])
def test_a_counter_with_the_name_of_a_skill_or_attribute_is_made_only_once_that_is_confirmed(sample, typed):
    with pytest.raises(Unclear, match="a counter would not change it") as raised:
        counters.change_counter(character(sample), typed, 3, None)
    [confirmed] = raised.value.choices.values()
    made = counters.change_counter(character(sample), confirmed, 3, None)
    assert counters.change_counter(made, typed, -1, None).parts.counters[typed].now == 2
