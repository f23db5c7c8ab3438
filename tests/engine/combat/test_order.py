import pytest

from engine.combat.order import Fighter, Order
from engine.errors import Refusal


def order_of(*initiatives):
    order = Order()
    for character_id, initiative in enumerate(initiatives, 1):
        order = order.with_fighter(Fighter(character_id=character_id, initiative=initiative, tiebreak=character_id))
    return order


def place(order):
    return order.round, order.turn


def test_high_goes_first_and_the_tiebreak_settles_ties():
    assert order_of(10, 50, 50).ids == [3, 2, 1]


def test_next_and_back_cross_rounds():
    third = order_of(20, 10).next().next().next()
    assert (place(third), place(third.back())) == ((2, 1), (1, 2))
    with pytest.raises(Refusal):
        third.back().back().back().back()


def test_a_late_arrival_does_not_move_the_turn():
    order = order_of(20, 10).next().with_fighter(Fighter(character_id=9, initiative=99, tiebreak=0))
    assert (order.ids, place(order)) == ([9, 1, 2], (1, 1))


def test_those_who_are_down_are_passed_over_unless_all_are():
    first = order_of(30, 20, 10).next()
    assert (first.next([2]).turn, first.next([1, 2, 3]).turn) == (3, 2)


def test_removing_whoever_has_the_turn_passes_it_on():
    last = order_of(20, 10).next().next()
    assert (place(last.without([2])), place(last.without([1]))) == ((2, 1), (1, 2))


def test_a_band_that_leaves_passes_the_turn_to_someone_who_stays_even_if_they_are_down():
    first = order_of(40, 30, 20, 10).next()
    assert (place(first.without([1, 2], down=[3])), place(first.without([1, 2], down=[3, 4]))) == ((1, 4), (1, 3))


def test_those_who_are_readmitted_never_overfill_a_fight():
    order = order_of(*range(50)).without([1, 2], action_id=7)
    order = order.with_fighter(Fighter(character_id=99, initiative=0, tiebreak=0)).readmitting(7)
    assert (len(order.ids), len(order.left)) == (50, 1)


def test_a_fight_that_empties_can_go_on():
    emptied = order_of(20).next().without([1])
    with pytest.raises(Refusal, match="Nobody"):
        emptied.next()
    assert emptied.with_fighter(emptied.earlier(1)).next().turn == 1


def test_a_fight_has_a_cap():
    with pytest.raises(Refusal, match="room for 50"):
        order_of(*range(51))
