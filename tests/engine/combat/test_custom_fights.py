"""A game file's `hit`, `down` and `each_round`, a weapon's `when`, and an NPC's own attacks."""

import pytest

from engine.characters import equipping
from engine.characters.parts import Effect
from engine.combat import attacks, harm, npcs
from engine.combat.attacks import AttackOptions
from engine.combat.turns import pass_turn
from engine.errors import Refusal
from engine.games.custom import load_game
from engine.journal.actions import Action, Change, Kind, Visibility, changing_settings
from tests.engine.playing import Tabletop
from tests.samples import IDA, WATCH, character, edited

HIT = 'hit = { change = { Guard = "-min(guard, damage)", Health = "-max(0, damage - guard)" } }'
WOUNDS = (
    *(
        'Health = { max = "4 + arm", health = true }',
        "Shaken = { max = 1, start = 0 }\nWounds = { max = 4, start = 0 }",
    ),
    *(HIT, 'down = "wounds > 3"\nhit = { set = { Shaken = 1 }, change = { Wounds = "max(shaken, damage / 4)" } }'),
    *("health = 9\n", ""),
)


def table_with(*changes):
    table, game = Tabletop(), load_game(edited(WATCH, *changes))
    table.record(changing_settings(Kind.GAME, table.state.table, table.state.table.settings.with_game(game)))
    ida = character(IDA, table.state.table.settings.games, active=True)
    [wight] = npcs.templates_of(1, game)
    created = [Change(None, made.with_starting_values(table.dice)) for made in (ida, wight)]
    table.record(Action(Kind.CREATE, Visibility.PUBLIC, changes=created))
    return table


def numbers(table, *names):
    return [table["Ida"].numbers[name] for name in names]


def set_numbers(table, name, **values):
    table.change(name, lambda changed: changed.but(sheet=changed.sheet.with_values(values)), Kind.TRACK)


def damage(table, amount, *faces):
    return table.record(lambda scene: harm.damaging([(table["Ida"], amount)], False, scene.dice)[0], *faces)


def strike(table, attacker, target, *faces, **options):
    def declare(scene):
        return attacks.attack(scene, [table[attacker]], [table[target]], AttackOptions(**options))

    return attacks.declared_in(table.record(declare, *faces))


def test_a_guard_takes_damage_first_and_an_undo_gives_both_back():
    table = table_with()
    set_numbers(table, "Ida", Guard=2)
    hit = damage(table, 3)
    assert numbers(table, "Guard", "Health") == [0, 4]
    table.undo(hit)
    assert numbers(table, "Guard", "Health") == [2, 5]


def test_one_hit_of_several_is_undone_by_its_amount_even_past_0():
    table = table_with()
    first = damage(table, 3)
    damage(table, 4)
    table.undo(first)
    assert numbers(table, "Health") == [1]


def test_a_hit_is_redone_and_a_heal_undone_though_that_takes_health_further_below_0():
    table = table_with(f"{HIT}\n", "")
    first = table.record(harm.damaging([(table["Ida"], 3)], True, table.dice)[0])
    heal = table.change("Ida", lambda ida: harm.healed(ida, 2), Kind.HEAL)
    table.record(harm.damaging([(table["Ida"], 4)], True, table.dice)[0])
    table.undo(heal)
    assert table["Ida"].sheet.values["health"] == 5 - 3 - 4
    table.undo(first)
    assert numbers(table, "Health") == [1]
    table.redo(first)
    assert table["Ida"].sheet.values["health"] == 5 - 3 - 4


def test_a_hit_comes_after_armour_and_only_if_something_gets_through():
    table = table_with(HIT, 'armour = 2\nhit = { change = { XP = "damage + 1d4" }, effect = { name = "Sore" } }')
    damage(table, 2)
    assert (numbers(table, "XP"), table["Ida"].parts.effects) == ([0], {})
    damage(table, 5, 4)
    assert (numbers(table, "XP", "Health"), list(table["Ida"].parts.effects)) == ([7, 5], ["Sore"])


def test_a_hit_can_move_the_partys_counter():
    table = table_with(HIT, 'hit = { change = { Renown = "-1" } }')
    hit = damage(table, 1)
    assert table["Wight"].numbers["Renown"] == table.state.party.counters["renown"].now == 1
    table.undo(hit)
    assert numbers(table, "Renown") == [2]


def test_a_number_called_damage_wins_over_the_word():
    table = table_with("[counters]", '[derived]\nDamage = "2"\n[counters]')
    damage(table, 4)
    assert numbers(table, "Health") == [3]


def test_an_effects_damage_is_a_hit_and_back_takes_it_back():
    table = table_with()
    set_numbers(table, "Ida", Guard=1)
    table.change("Ida", lambda ida: ida.with_parts(effects={"Burning": Effect(damage="2")}))
    table.fight(Wight=9, Ida=1)
    table.next(2)
    assert numbers(table, "Guard", "Health") == [0, 4]
    table.back()
    assert numbers(table, "Guard", "Health") == [1, 5]


def test_with_no_health_the_counters_that_a_hit_moves_stand_for_it():
    table = table_with(*WOUNDS)
    seen = []
    for amount in (1, 1, 12):
        damage(table, amount)
        seen.append(table["Ida"].health(in_public=True))
    assert seen == ["Shaken 1/1, Wounds 0/4", "Shaken 1/1, Wounds 1/4", "Shaken 1/1, Wounds 4/4, down"]
    assert harm.back_up(table["Ida"]).health(in_public=True) == "Shaken 0/1, Wounds 3/4"
    assert not npcs.copy_of(table["Ida"]).is_hurt


def test_down_stands_in_place_of_0_health():
    table = table_with("defence = 1", 'defence = 1\ndown = "strain = 6"')
    damage(table, 9)
    assert not table["Ida"].is_down
    set_numbers(table, "Ida", Strain=6)
    assert table["Ida"].is_down
    with pytest.raises(Refusal, match="Healing would not"):
        harm.back_up(table["Ida"])


def test_initiative_is_rolled_each_round_and_only_once_for_it():
    table = table_with()
    table.fight(Wight=9, Ida=1)
    assert table.next(2) == [(1, "Wight"), (1, "Ida")]
    new_round = table.record(lambda scene: pass_turn(scene, table.encounter), 1, 6)
    thrown = table.dice.thrown
    assert (table.turn, [rolled.roll.total for rolled in new_round.rolls]) == ((2, "Ida"), [2, 8])
    table.back()
    assert (table.turn, [fighter.name for fighter in table.order.listed]) == ((1, "Ida"), ["Wight", "Ida"])
    table.redo(new_round)
    assert table.turn == (2, "Ida")
    table.back()
    assert table.next(2) == [(2, "Ida"), (2, "Wight")]
    assert table.dice.thrown == thrown


def test_a_weapon_is_offered_and_allowed_only_while_its_condition_holds():
    table = table_with()
    table.change("Ida", lambda ida: equipping.equip(ida, "flame", False, True))
    assert strike(table, "Ida", "Wight", 3).blows[0].strike.weapon.name == "Flame"
    set_numbers(table, "Ida", Oil=0)
    assert [item.name for item in table["Ida"].game.gear.items(table["Ida"].sheet)] == ["Sword"]
    for options in ({}, {"weapon": "flame"}):
        with pytest.raises(Refusal, match="only when oil > 0"):
            strike(table, "Ida", "Wight", **options)


def test_everyone_starts_with_the_first_weapon_that_they_may_use():
    table = table_with('skill = "Blades", damage = "1 + hits"', 'skill = "Arm + Blades", damage = 1, when = "warden"')
    assert table["Ida"].sheet.weapon == "Flame"


def test_an_npc_makes_all_of_its_attacks_unless_one_is_named():
    table = table_with()
    attack = strike(table, "Wight", "Ida", 6, 1, 1, 1, 1, 1, 1, modifier=1)
    assert [blow.strike.weapon.name for blow in attack.blows] == ["Grip", "Chill"]
    assert numbers(table, "Health") == [2]
    assert len(strike(table, "Wight", "Ida", 1, weapon="chill").blows) == 1


def test_an_npc_can_take_up_a_weapon_and_go_back_to_its_attacks():
    wight = equipping.equip(table_with()["Wight"], "sword", True, True)
    assert [weapon.name for weapon in attacks.weapons_of(wight, None)] == ["Sword"]
    wight = equipping.equip(wight, "all attacks", True, True)
    assert ([weapon.name for weapon in attacks.weapons_of(wight, None)], wight.bag) == (["Grip", "Chill"], {})


def test_a_game_whose_only_weapons_are_an_npcs():
    table = table_with(WATCH[WATCH.index("[weapons]") : WATCH.index("[npcs")], "")
    assert len(strike(table, "Wight", "Ida").blows) == 2
    assert not npcs.copy_of(table["Ida"]).is_hurt
    with pytest.raises(Refusal, match="no weapon"):
        strike(table, "Ida", "Wight")


def test_an_npc_of_a_class_starts_under_its_effect():
    table = table_with(
        "set = { Blades = 1 }",
        'effect = { name = "Drilled", modifier = "arm" }',
        "arm = 3",
        'arm = 3\nclass = "warden"',
    )
    [made] = npcs.making(table["Wight"], "Guard", 1, None, [], table.dice).changes
    assert made.after.parts.effects == {"Drilled": Effect(modifier=3)}


def test_an_attackers_roll_holds_no_dice_that_were_counted_from_the_targets_defence():
    table = table_with('"1 + hits"', '"(difficulty)d4"', "defence = 1", 'defence = "eye"')
    set_numbers(table, "Wight", Eye=1)
    attack = strike(table, "Ida", "Wight", 6, 3, weapon="sword")
    check, damage_roll = (step.roll for step in attack.results[0].happenings if step.roll)
    assert table["Wight"].numbers["Health"] == 9 - 3
    assert (len(check.throws), damage_roll.throws) == (1, ())
