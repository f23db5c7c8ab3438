"""What an undo does to counts and to other values."""

from itertools import permutations

import pytest

from engine.characters import bag, effects
from engine.characters.parts import Clock, Counter, Effect
from engine.combat import harm
from engine.errors import Refusal
from engine.journal.actions import Action, Change, Kind, Visibility, changing_settings
from engine.journal.conflicts import Conflict
from engine.rules.house import Rule
from tests.engine.playing import Tabletop
from tests.samples import MIKA, like


@pytest.fixture
def table():
    table = Tabletop()
    table.add(like(MIKA, skills={"hit points": 17}, bag={"gold": 10}), owner_id=1)
    return table


def hit(table, amount):
    return table.record(harm.damaging([(table["Mika"], amount)], True, table.dice)[0])


def heal(table, amount):
    return table.change("Mika", lambda mika: harm.healed(mika, amount), Kind.HEAL)


def gold(table, amount):
    return table.change("Mika", lambda mika: mika.with_bag(bag.changed(mika.bag, "gold", amount)), Kind.BAG)


def arrows(table, now, most=10):
    return table.change("Mika", lambda mika: mika.with_parts(counters={"Arrows": Counter(now=now, most=most)}))


def rename(table, old, new):
    return table.change(old, lambda named: named.but(name=new), Kind.RENAME)


@pytest.mark.parametrize(("undone", "hp"), [(0, 11), (1, 10)])
def test_one_hit_of_several_is_undone_alone(table, undone, hp):
    hits = [hit(table, 7), hit(table, 6)]
    table.undo(hits[undone])
    assert table["Mika"].sheet.hp == hp


def test_overkill_is_remembered_until_healing_which_starts_from_0(table):
    first, _ = hit(table, 7), hit(table, 15)
    table.undo(first)
    assert table["Mika"].sheet.hp == 2
    table.redo(first)
    heal(table, 5)
    assert table["Mika"].sheet.hp == 5


@pytest.mark.parametrize("order", list(permutations(range(3))))
def test_independent_changes_are_undone_and_redone_in_any_order(table, order):
    start = table["Mika"]
    actions = [hit(table, 3), gold(table, -4), hit(table, 5)]
    end = table["Mika"]
    for index in order:
        table.undo(actions[index])
    assert table["Mika"] == start
    for index in order:
        table.redo(actions[index])
    assert table["Mika"] == end


def test_a_count_never_goes_below_0_and_the_conflict_names_what_took_it(table):
    found, spent = gold(table, 60), gold(table, -65)
    gold(table, 1)
    with pytest.raises(Conflict, match="-54 gold") as conflict:
        table.undo(found)
    assert conflict.value.action_ids == [spent.id]
    table.undo(found, spent)
    assert table["Mika"].bag == {"gold": 11}


def test_a_pile_that_was_used_up_comes_back_and_goes_again(table):
    spent = gold(table, -10)
    table.undo(spent)
    assert table["Mika"].bag == {"gold": 10}
    table.redo(spent)
    assert table["Mika"].bag == {}


def test_a_counter_moves_by_amounts_and_never_passes_its_top(table):
    made, first, _ = arrows(table, 10), arrows(table, 7), arrows(table, 5)
    table.undo(first)
    assert table["Mika"].parts.counters["Arrows"].now == 8
    table.redo(first)
    refilled = arrows(table, 10)
    with pytest.raises(Conflict, match="13/10") as conflict:
        table.undo(first)
    assert conflict.value.action_ids == [refilled.id]
    with pytest.raises(Conflict, match="same thing"):
        table.undo(made)


def test_a_number_that_a_gm_set_is_not_moved_by_undoing_what_came_before(table):
    wound = hit(table, 7)
    ruling = table.change("Mika", lambda mika: mika.but(sheet=mika.sheet.but(wounds=12)), Kind.SET)
    with pytest.raises(Conflict) as conflict:
        table.undo(wound)
    assert conflict.value.action_ids == [ruling.id]


def test_two_changes_to_one_value_go_back_newest_first_or_together(table):
    first, second = rename(table, "Mika", "Mi"), rename(table, "Mi", "M")
    with pytest.raises(Conflict):
        table.undo(first)
    table.undo(first, second)
    with pytest.raises(Refusal, match="changed since"):
        table.redo(second)
    table.redo(first, second)
    assert table["M"]


def test_turns_never_block_the_undo_of_an_effect_that_they_counted_down(table):
    table.fight(Mika=1)
    blessed = table.change("Mika", lambda mika: mika.with_parts(effects={"Bless": Effect(modifier=5, rounds=3)}))
    table.next(2)
    table.undo(blessed)
    assert table["Mika"].parts.effects == {}
    table.back()
    assert table["Mika"].parts.effects == {}
    table.redo(blessed)
    assert table["Mika"].parts.effects["Bless"].rounds == 2


def test_an_effect_that_was_removed_comes_back_as_the_standing_turns_left_it(table):
    table.fight(Mika=1)
    table.change("Mika", lambda mika: mika.with_parts(effects={"Bless": Effect(modifier=5, rounds=3)}))
    table.next(2)
    removed = table.change("Mika", lambda mika: effects.removing(mika, "Bless", by_gm=True))
    table.back()
    table.undo(removed)
    assert table["Mika"].parts.effects["Bless"].rounds == 2


def test_one_award_of_several_is_undone_alone(table):
    def award(points, note):
        return table.change("Mika", lambda mika: mika.but(sheet=mika.game.points.award(mika.sheet, points, note)))

    first, _ = award(3, "bridge"), award(4, "tower")
    table.undo(first)
    assert [(gain.points, gain.note) for gain in table["Mika"].sheet.awards] == [(4, "tower")]


def test_an_award_is_not_undone_once_its_points_are_spent(table):
    def set_points(points, kind):
        return table.change("Mika", lambda mika: mika.but(sheet=mika.sheet.but(points={"Extra": points})), kind)

    award, spending = set_points(3, Kind.AWARD), set_points(1, Kind.SPEND)
    with pytest.raises(Conflict, match="used since") as conflict:
        table.undo(award)
    assert conflict.value.action_ids == [spending.id]


def test_the_party_is_undone_like_any_other_entity(table):
    def change(**fields):
        party = table.state.party
        return table.record(Action(Kind.BAG, Visibility.PUBLIC, changes=[Change(party, party.but(**fields))]))

    loot, _ = change(bag={"gold": 300}), change(bag={"gold": 320})
    change(clocks={"Alarm": Clock(id=1, size=4)})
    tick, _ = (change(clocks={"Alarm": Clock(id=1, size=4, filled=filled)}) for filled in (2, 3))
    table.undo(loot, tick)
    assert (table.state.party.bag, table.state.party.clocks["Alarm"].filled) == ({"gold": 20}, 1)


def test_one_house_rule_is_undone_while_a_later_one_stands_unless_that_needs_it(table):
    def house(**rule):
        settings = table.state.table.settings.with_rule("anime", Rule(**rule))
        return table.record(changing_settings(Kind.HOUSE, table.state.table, settings))

    cooking, slings = house(kind="skill", name="Cooking"), house(kind="skill", name="Slings")
    house(kind="weapon", name="Sling", uses=("Slings",), amount=2)
    table.undo(cooking)
    assert [rule.name for rule in table.state.table.settings.added["anime"].rules] == ["Slings", "Sling"]
    with pytest.raises(Refusal):
        table.undo(slings)


def test_a_character_who_comes_back_displaces_nobody(table):
    deleted = table.change("Mika", lambda mika: mika.before_creation(), Kind.DELETE)
    table.add(like(MIKA, name="Aiko"), owner_id=1)
    table.undo(deleted)
    assert (table["Mika"].active, table["Aiko"].active) == (False, True)
    switch = table.change("Mika", lambda mika: mika.but(active=True), Kind.USE)
    assert (table["Mika"].active, table["Aiko"].active) == (True, False)
    table.undo(switch)
    assert (table["Mika"].active, table["Aiko"].active) == (False, True)


def test_what_was_done_to_an_npc_is_not_undone_once_a_player_has_it(table):
    table.add(like(MIKA, name="Spy", notes="a traitor"))
    cleared = table.change("Spy", lambda spy: spy.with_parts(notes=()), Kind.ABOUT)
    given = table.change("Spy", lambda spy: spy.but(owner_id=2, owner_name="Sam"), Kind.GIVE)
    with pytest.raises(Conflict) as conflict:
        table.undo(cleared)
    assert conflict.value.action_ids == [given.id]
