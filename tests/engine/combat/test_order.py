"""Who goes when."""

import pytest

from engine.characters.character import Status
from engine.combat import fights, harm
from engine.combat.fights import Ruling
from engine.errors import Refusal
from engine.journal.actions import deleting
from tests.engine.playing import Tabletop
from tests.samples import FIGHTER, like


def table_of(*names, **options):
    """Those whose names end in a number are NPCs."""
    table = Tabletop(**options)
    for place, name in enumerate(names, 1):
        table.add(like(FIGHTER, name=name), owner_id=None if name[-1].isdigit() else place)
    return table


@pytest.fixture
def table():
    """Ann has the turn, and then come Bo, two rats and Cy."""
    table = table_of("Ann", "Bo", "Cy", "Di", "Rat 1", "Rat 2", "Rat 3")
    table.fight(Ann=40, Bo=30, Rat_1=20, Rat_2=20, Cy=10)
    table.next()
    return table


def knock_out(table, *names):
    return table.record(harm.damaging([(table[name], 99) for name in names], True, table.dice)[0])


def rule(table, *names, **ruling):
    return table.record(fights.rule(table.scene, table.encounter, [table[name] for name in names], Ruling(**ruling)))


def remove(table, *names):
    return table.record(fights.remove(table.scene, [table[name] for name in names]))


def test_high_goes_first_and_the_tiebreak_settles_ties():
    table = table_of("Ann", "Bo")
    table.add(like(FIGHTER, {"agility": 90}, name="Cy"), owner_id=3)
    table.record(lambda scene: fights.start(scene, [table["Ann"], table["Bo"], table["Cy"]]), 10, 50, 50)
    assert [fighter.name for fighter in table.order.listed] == ["Cy", "Bo", "Ann"]


def test_a_group_rolls_once_and_acts_together():
    table = table_of("Ann", "Rat 1", "Rat 2")
    table.record(lambda scene: fights.start(scene, [table["Rat 1"], table["Ann"], table["Rat 2"]]), 80, 20)
    assert table.next(3) == [(1, "Rat 1, Rat 2"), (1, "Ann"), (2, "Rat 1, Rat 2")]


def test_a_players_character_acts_alone_though_a_stored_fight_has_it_in_a_group(table):
    table.change("Rat 2", lambda rat: rat.but(owner_id=7, owner_name="Sam"))
    assert table.next(3) == [(1, "Bo"), (1, "Rat 2"), (1, "Rat 1")]


def test_next_and_back_cross_rounds(table):
    assert table.next(4) == [(1, "Bo"), (1, "Rat 1, Rat 2"), (1, "Cy"), (2, "Ann")]
    table.back()
    assert table.turn == (1, "Cy")
    for _ in range(4):
        table.back()
    assert (table.turn, table.encounter.turn.action_id) == ((0, ""), None)


@pytest.mark.parametrize(
    ("initiative", "expected"),
    [(99, ["Bo", "Rat 1, Rat 2", "Cy", "Di", "Ann"]), (25, ["Bo", "Di", "Rat 1, Rat 2", "Cy", "Ann"])],
)
def test_a_late_arrival_does_not_move_the_turn_and_waits_if_their_place_has_passed(table, initiative, expected):
    table.join("Di", initiative)
    assert table.turn == (1, "Ann")
    assert [names for _, names in table.next(5)] == expected


@pytest.mark.parametrize(
    ("name", "initiative", "expected"),
    [
        ("Ann", 1, [(1, "Bo"), (1, "Rat 1, Rat 2"), (1, "Cy"), (2, "Bo")]),
        ("Cy", 99, [(1, "Cy"), (1, "Bo"), (1, "Rat 1, Rat 2"), (2, "Cy")]),
        ("Rat 2", 5, [(1, "Bo"), (1, "Rat 1"), (1, "Cy"), (1, "Rat 2")]),
    ],
)
def test_a_new_initiative_gives_nobody_more_or_less_than_one_turn_a_round(table, name, initiative, expected):
    rule(table, name, initiative=initiative)
    assert table.next(4) == expected


def test_those_who_are_down_are_passed_over_unless_all_are(table):
    knock_out(table, "Bo")
    assert table.next() == [(1, "Rat 1, Rat 2")]
    knock_out(table, "Ann", "Cy", "Rat 1", "Rat 2")
    assert table.next(2) == [(1, "Cy"), (2, "Ann")]


def test_someone_who_gets_up_after_their_place_has_passed_waits_for_the_next_round(table):
    blow = knock_out(table, "Bo")
    table.next()
    table.undo(blow)
    assert table.next(3) == [(1, "Cy"), (2, "Ann"), (2, "Bo")]


def test_the_surprised_miss_round_one_only(table):
    rule(table, "Bo", surprised=True)
    assert table.next(4) == [(1, "Rat 1, Rat 2"), (1, "Cy"), (2, "Ann"), (2, "Bo")]
    with pytest.raises(Refusal, match="that is over"):
        rule(table, "Cy", surprised=True)


@pytest.mark.parametrize(("leaving", "turn"), [(["Ann"], "Bo"), (["Bo"], "Ann"), (["Ann", "Bo"], "Rat 1, Rat 2")])
def test_removing_whoever_has_the_turn_passes_it_on(table, leaving, turn):
    remove(table, *leaving)
    assert table.turn == (1, turn)


def test_a_group_keeps_the_turn_while_any_of_it_is_left(table):
    table.next(2)
    table.record(deleting([table["Rat 1"]]))
    assert table.turn == (1, "Rat 2")
    table.record(deleting([table["Rat 2"]]))
    assert table.turn == (1, "Cy")


def test_the_turn_passes_to_someone_who_stays_even_if_they_are_down(table):
    knock_out(table, "Cy")
    remove(table, "Ann", "Bo", "Rat 1", "Rat 2")
    assert table.turn == (1, "Cy")


def test_undoing_a_removal_or_a_deletion_brings_a_fighter_back_and_leaves_the_turn(table):
    removal, deletion = remove(table, "Cy"), table.record(deleting([table["Bo"]]))
    table.next()
    table.undo(removal)
    table.undo(deletion)
    assert (table.turn, table.next(3)) == ((1, "Rat 1, Rat 2"), [(1, "Cy"), (2, "Ann"), (2, "Bo")])


def test_someone_who_comes_back_keeps_their_initiative(table):
    remove(table, "Cy")
    joined = table.join("Cy", None)
    assert (joined.rolls, table.order.listed[-1].name) == ([], "Cy")


def test_a_fight_that_empties_can_go_on(table):
    remove(table, "Ann", "Bo", "Cy", "Rat 1", "Rat 2")
    with pytest.raises(Refusal, match="Nobody"):
        table.next()
    table.join("Di", 5)
    assert table.turn == (1, "Di")


def test_a_fight_has_a_cap_which_an_undo_cannot_pass():
    table = table_of(*(f"Rat {number}" for number in range(1, 53)))
    table.fight(**{f"Rat_{number}": 1 for number in range(1, 51)})
    with pytest.raises(Refusal, match="room for 50"):
        table.join("Rat 51", 1)
    removal = remove(table, "Rat 1")
    table.join("Rat 51", 1)
    with pytest.raises(Refusal, match="room for 50"):
        table.undo(removal)


def test_what_a_fight_put_on_someone_ends_as_they_leave_it_and_returns_with_an_undo(table):
    rule(table, "Ann", "Bo", cover=20)
    remove(table, "Bo")
    assert (list(table["Ann"].parts.effects), table["Bo"].parts.effects) == (["Cover"], {})
    ending = table.record(fights.end(table.scene, table.encounter))
    assert (table.encounter, table["Ann"].parts.effects) == (None, {})
    table.undo(ending)
    assert (table.turn, list(table["Ann"].parts.effects)) == ((1, "Ann"), ["Cover"])


def test_an_ended_fight_cannot_come_back_over_a_new_one(table):
    ending = table.record(fights.end(table.scene, table.encounter))
    table.fight(Di=1)
    with pytest.raises(Refusal, match="another fight"):
        table.undo(ending)


def test_someone_with_no_sheet_goes_with_the_fight(table):
    table.add(like(FIGHTER, name="Door"))
    table.join("Door", 1)
    table.change("Door", lambda door: door.with_parts(is_stand_in=True))
    table.record(fights.end(table.scene, table.encounter))
    assert table["Door"].status is Status.DELETED


@pytest.mark.parametrize(("in_private_thread", "unpinged"), [(True, 1), (False, 0)])
def test_in_a_private_thread_those_whom_nobody_named_are_not_pinged(in_private_thread, unpinged):
    table = table_of("Ann", "Bo", in_private_thread=in_private_thread)
    table.record(fights.start(table.scene, [table["Ann"], table["Bo"]], unnamed=[table["Bo"].id]))
    assert table.encounter.unpinged == [table["Bo"].id] * unpinged
