"""Attacks, their answers, and the turns that they end."""

import pytest

from engine.characters.parts import Effect
from engine.combat import attacks, fights, harm
from engine.combat.attack import Attack, awaited_attack
from engine.combat.attacks import AttackOptions
from engine.errors import Refusal
from engine.journal.actions import Kind, deleting
from engine.views.fights import attack_view
from tests.engine.playing import Tabletop
from tests.samples import MIKA, like

PLAIN = like(MIKA, skills={"hit points": 17}, weapon="staff")
"""It adds nothing to any roll, and hits for 7 on a natural 26 to 75."""


@pytest.fixture
def table():
    """Three bandits have the turn, and then come Mika and Ren."""
    table = Tabletop()
    table.add(PLAIN, owner_id=1)
    table.add(like(PLAIN, name="Ren"), owner_id=2)
    for number in (1, 2, 3):
        table.add(like(PLAIN, name=f"Bandit {number}"))
    table.fight(Bandit_1=30, Bandit_2=30, Bandit_3=30, Mika=20, Ren=10)
    table.next()
    return table


def strike(table, *names, dice=()):
    ids = [table[name].id for name in names]
    action = table.record(lambda scene: attacks.attack_on_turn(scene, table.encounter, ids, AttackOptions()), *dice)
    return action, attacks.declared_in(action).id


def answer(table, attack_id, name, defence, *dice):
    tapped = {table[name].id: defence}
    return table.record(lambda scene: attacks.answer(scene, scene.state.get(Attack, attack_id), tapped), *dice)


def view(table, attack_id):
    return attack_view(table.scene, table.state.get(Attack, attack_id))


def poison(table, name, damage):
    return table.change(name, lambda victim: victim.with_parts(effects={"Poison": Effect(damage=str(damage))}))


def test_a_turn_waits_for_the_last_answer(table):
    declared, attack_id = strike(table, "Mika", "Ren")
    assert (declared.kind, awaited_attack(table.state, table.encounter).id) == (Kind.DECLARE, attack_id)
    answer(table, attack_id, "Ren", "dodge", 30, 90)
    assert table.turn == (1, "Bandit 1, Bandit 2, Bandit 3")
    answer(table, attack_id, "Mika", "dodge", 30, 90, 50, 10)
    assert (table.turn, table["Mika"].sheet.hp) == ((1, "Mika"), 10)


def test_a_second_tap_on_a_turn_that_is_waiting_does_nothing(table):
    strike(table, "Mika")
    assert attacks.attack_on_turn(table.scene, table.encounter, [table["Ren"].id], AttackOptions()) is None


def test_one_action_buys_one_counterstrike(table):
    _, attack_id = strike(table, "Mika")
    exchange = answer(table, attack_id, "Mika", "counterstrike", 30, 50, 30, 50, 30, 50)
    assert [happened.event.defence for happened in exchange.events] == ["Counterstrike", "Parry", "Parry"]
    assert [table[f"Bandit {number}"].sheet.hp for number in (1, 2, 3)] == [10, 17, 17]


def test_a_counterstrike_is_not_offered_while_the_action_is_spent(table):
    def attack(name):
        action = table.record(lambda scene: attacks.attack(scene, [table[name]], [table["Ren"]], AttackOptions()))
        return attacks.declared_in(action).id

    answer(table, attack("Bandit 1"), "Ren", "counterstrike", 30, 50)
    assert view(table, attack("Bandit 2")).defences == ("Parry", "Dodge", "Entangle", "No defence")


@pytest.mark.parametrize("undo_first", [True, False])
def test_undoing_a_counterstrike_and_going_back_give_the_same_in_either_order(table, undo_first):
    _, attack_id = strike(table, "Mika")
    exchange = answer(table, attack_id, "Mika", "counterstrike", 30, 50, 30, 50, 30, 50)
    assert table.turn == (1, "Ren"), "Mika is passed over"
    for step in (lambda: table.undo(exchange), table.back)[:: 1 if undo_first else -1]:
        step()
    assert (table["Mika"].parts.effects, table.next()) == ({}, [(1, "Mika")])


def test_a_counterstrike_that_is_redone_after_going_back_costs_the_turn_again(table):
    _, attack_id = strike(table, "Mika")
    exchange = answer(table, attack_id, "Mika", "counterstrike", 30, 50, 30, 50, 30, 50)
    table.undo(exchange)
    table.back()
    table.redo(exchange)
    assert table.next() == [(1, "Ren")]


def test_a_card_shows_health_as_its_blow_left_it(table):
    poison(table, "Mika", 4)
    _, attack_id = strike(table, "Mika")
    answer(table, attack_id, "Mika", "dodge", 50, 10, 30, 90, 30, 90)
    assert (table["Mika"].sheet.hp, view(table, attack_id).blows[0].victim_health) == (6, "HP 10/17")


def test_undoing_a_hit_leaves_the_poison_that_overkilled(table):
    poison(table, "Mika", 15)
    _, attack_id = strike(table, "Mika")
    hit = answer(table, attack_id, "Mika", "dodge", 50, 10, 30, 90, 30, 90)
    assert table["Mika"].is_down
    table.undo(hit)
    assert (table["Mika"].sheet.hp, view(table, attack_id).blows[0].is_undone) == (2, True)
    assert not table.state.get(Attack, attack_id).waiting, "its dice are not unrolled"


def test_an_attack_that_comes_to_nothing_leaves_the_turn_open_on_a_new_message(table):
    _, attack_id = strike(table, "Mika")
    revision = table.encounter.revision
    table.record(deleting([table["Mika"]]))
    assert (table.state.get(Attack, attack_id).waiting, table.turn[0]) == ({}, 1)
    assert (table.encounter.revision, table.order.up[0].name) == (revision + 1, "Bandit 1")


def test_a_turn_is_spent_once_a_blow_has_landed(table):
    _, attack_id = strike(table, "Mika", "Ren")
    answer(table, attack_id, "Ren", "dodge", 30, 90)
    attack = table.state.get(Attack, attack_id)
    table.record(attacks.call_off(attack, attack.character_ids))
    assert table.turn == (1, "Mika")


def test_an_attacker_who_falls_strikes_no_more_until_that_is_undone(table):
    _, attack_id = strike(table, "Mika")
    fall = table.record(harm.damaging([(table["Bandit 2"], 99)], True, table.dice)[0])
    assert list(table.state.get(Attack, attack_id).waiting) == [0, 2]
    table.undo(fall)
    assert list(table.state.get(Attack, attack_id).waiting) == [0, 1, 2]


def test_an_attack_that_a_gm_made_for_someone_who_was_down_outlasts_a_redo_of_their_fall(table):
    fall = table.record(harm.damaging([(table["Bandit 2"], 99)], True, table.dice)[0])
    declared = table.record(attacks.attack(table.scene, [table["Bandit 2"]], [table["Mika"]], AttackOptions()))
    table.undo(fall)
    table.redo(fall)
    assert table.state.get(Attack, attacks.declared_in(declared).id).waiting


def test_an_attack_never_outlives_its_fight(table):
    _, attack_id = strike(table, "Mika")
    fall = table.record(harm.damaging([(table["Bandit 2"], 99)], True, table.dice)[0])
    table.record(fights.end(table.scene, table.encounter))
    table.undo(fall)
    assert table.state.get(Attack, attack_id).waiting == {}


def test_an_npcs_blow_shows_players_none_of_its_numbers(table):
    table.next()
    _, attack_id = strike(table, "Bandit 1", dice=(50, 10))
    [blow] = view(table, attack_id).blows
    assert (blow.victim_health, [step.text for step in blow.steps if step.name == "Bandit 1"]) == ("hurt", ["Parry 10"])


@pytest.mark.parametrize(("attacker", "shown"), [("Ren", 15), ("Bandit 1", 0)])
def test_only_a_players_attack_shows_its_modifier(table, attacker, shown):
    declared = table.record(attacks.attack(table.scene, [table[attacker]], [table["Mika"]], AttackOptions(modifier=15)))
    assert view(table, attacks.declared_in(declared).id).modifier == shown


def test_nobody_attacks_themselves(table):
    with pytest.raises(Refusal, match="itself"):
        attacks.attack(table.scene, [table["Mika"]], [table["Mika"]], AttackOptions())
