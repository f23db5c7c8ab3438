"""Each invariant of random play catches a fault that is planted for it."""

from dataclasses import replace
from unittest.mock import AsyncMock

import pytest

from cogs.combat import turns
from cogs.table import moving
from cogs.ui import report_lines
from engine import tables
from engine.characters import effects, equipping
from engine.checks import asks, ledger
from engine.checks.ledger import Ledger
from engine.combat import fights, handover, upkeep
from engine.combat.encounter import Encounter
from engine.combat.order import Order
from engine.erasure import Erasure
from engine.files import table_file
from engine.games.custom.attempt import Attempt
from engine.journal import change_text, expiry, party_counters, reversal, undo
from engine.journal.actions import Action, Change, ChangeMode, Kind, Visibility
from engine.journal.state import TableState
from engine.rules.fighting import Mark
from engine.transaction import Transaction
from storage import store
from storage.post_commit import PostCommitTasks
from storage.queries.history import History
from tests.random_play.play import COIN
from tests.random_play.runner import Runner, Scenario

pytestmark = pytest.mark.slow


def rule_that_adds(find_goods):
    """Return a patch that makes a consequence rule put goods in the party's bag after some actions."""

    def rule(scene, action):
        party = scene.state.party
        goods = find_goods(party.bag, action)
        return [Change(party, party.with_bag(party.bag | goods), ChangeMode.AUTOMATIC)] if goods else []

    return expiry, "back_from_away", rule


def crash_on_a_gift(bag, action):
    return bag["nothing"] if action.kind is Kind.GIFT else {}


def coin_for_a_gift(bag, action):
    return {COIN: bag.get(COIN, 0) + 1} if action.kind is Kind.GIFT else {}


def mark_of_the_first_undo(bag, action):
    is_first = action.kind is Kind.UNDO and "mark" not in bag
    return {"mark": 1 + action.events[0].about_action % 9973} if is_first else {}


def coins_for_a_secret(bag, action):
    return {COIN: 100} if action.kind is Kind.CLOCK and action.visibility is Visibility.HIDDEN else {}


def redo_nothing(holder, key, target, sign, move_count=reversal._move_count):
    return move_count(holder, key, target, min(sign, 0))


def all_in_public(transaction, action):
    return replace(action, visibility=Visibility.PUBLIC)


def forgetting_who_has_acted(*arguments, in_place_of=handover._in_place_of):
    encounter = in_place_of(*arguments)
    return encounter.but(turn=encounter.turn.but(done=()))


def from_the_value_shown(party, game, name, *arguments, move=party_counters.move):
    shown = {stored: counter.but(now=min(counter.now, 3)) for stored, counter in party.counters.items()}
    is_lowered = party_counters.counters_of(party, game)[0].most == 3
    return move(party.but(counters=shown) if is_lowered else party, game, name, *arguments)


async def ending_the_fight(ctx):
    async with ctx.write() as work:
        for encounter in work.state.live(Encounter):
            await work.record(
                Action(Kind.FIGHT, Visibility.PRIVATE, changes=[Change(encounter, encounter.but(removed=True))])
            )


def without_entities(state):
    return TableState(state.table, state.characters)


async def no_turn(work, encounter):
    return None


FAULTS = {
    "unexpected error": (rule_that_adds(crash_on_a_gift), ["give_money"]),
    "money is not conserved": (rule_that_adds(coin_for_a_gift), ["give_money"]),
    "Undo then Redo changed": ((reversal, "_move_count", redo_nothing), ["damage", "check_undo_then_redo"]),
    "a move and its undo": ((reversal, "_set", lambda *arguments: None), ["check_a_move_then_undo"]),
    "the order of two undos": (rule_that_adds(mark_of_the_first_undo), ["damage", "check_undo_in_either_order"]),
    "nobody is up": ((upkeep, "turn_to_pass", lambda *arguments: None), ["start_a_fight", "remove_a_fighter"]),
    "Next did nothing": ((turns, "_pass_turn", no_turn), ["start_a_fight", "check_that_the_fight_goes_on"]),
    "out of date": (
        (PostCommitTasks, "_note_character", lambda *arguments: None),
        ["start_a_fight", "damage", "check_that_cards_are_true"],
    ),
    "kind fight is out of date": (
        (PostCommitTasks, "_note_new_rules", lambda *arguments: None),
        ["check_that_cards_follow_the_rules"],
    ),
    "an undone reveal names": (
        (report_lines, "_quotation", lambda line, is_struck_out: line.name),
        ["check_that_an_undone_reveal_names_nobody"],
    ),
    "an export imported as": ((table_file, "write_party", lambda party: {}), ["check_export_then_import"]),
    "those of an earlier roll": (
        (Attempt, "follows_roll", lambda *_: False),
        ["check_that_consequences_follow_the_roll"],
    ),
    "damage of an earlier roll": (
        (undo, "has_outdated_damage", lambda lines: False),
        ["check_that_a_save_does_the_damage_of_the_roll_that_stands"],
    ),
    "ticked twice": (
        (Order, "turn", property(lambda order: order.encounter.turn.but(begun=()))),
        ["start_a_fight", "check_that_an_effect_ticks_once_a_round"],
    ),
    "not paid for once": ((Ledger, "pay_late", lambda *_: True), ["check_that_a_secret_action_is_paid_for_once"]),
    "that was set since": (
        (ledger, "_set_paths", lambda *_: frozenset()),
        ["check_that_an_undo_moves_no_counter_that_was_set_since"],
    ),
    "left its fight or its ask": (
        (tables, "_with_channels", lambda stories, *_: stories),
        ["check_that_a_story_brings_what_waits"],
    ),
    "left out someone who fell": (
        (fights, "_fallen", lambda *_: {}),
        ["start_a_fight", "check_that_the_story_names_the_fallen"],
    ),
    "changed who is yet to act": (
        (handover, "_in_place_of", forgetting_who_has_acted),
        ["start_a_fight", "check_that_an_undo_gives_nobody_a_second_turn"],
    ),
    "a former player": (
        (undo, "why_not_for_a_player", lambda *_: None),
        ["check_that_a_former_player_changes_nothing"],
    ),
    "past a lowered maximum": (
        (party_counters, "move", from_the_value_shown),
        ["check_that_a_value_outlasts_a_lowered_maximum"],
    ),
    "a change that changes nothing": ((change_text, "_value", lambda reading: "3"), ["award", "set_a_number"]),
    "a forgotten player's roll": (
        (Erasure, "_attack", lambda erasure, attack: attack),
        ["attack", "forget_a_player"],
    ),
    "while its channel was away": (
        (moving, "rename_table_left_behind", ending_the_fight),
        ["start_a_fight", "check_that_a_channel_comes_back_to_its_table"],
    ),
    "tells an undone ask": (
        (History, "undone_among", AsyncMock(return_value=set())),
        ["check_that_the_recap_tells_what_stands_once"],
    ),
    "doubled or lost": (
        (equipping, "after_dropping", lambda before, after, weapon: effects.marked(after, Mark.DROPPED, weapon)),
        ["check_that_a_botch_neither_makes_nor_loses_a_weapon"],
    ),
    "a handover": (
        (asks, "after_handover", lambda *_: []),
        ["check_that_a_handover_neither_costs_nor_gives_a_roll"],
    ),
    "the cache differs": ((store, "trimmed", without_entities), ["ask"]),
    "a player read a secret": ((Transaction, "_with_public_names", all_in_public), ["write_in_secret", "look_around"]),
    "tell two worlds apart": (rule_that_adds(coins_for_a_secret), ["write_in_secret", "take_from_the_party"]),
}


@pytest.mark.parametrize("problem", FAULTS)
async def test_a_planted_fault_is_caught(sqlite_template, monkeypatch, problem):
    patch, moves = FAULTS[problem]
    monkeypatch.setattr(*patch)
    runner = Runner(sqlite_template)
    needs_actions = any(words in problem for words in ("worlds", "earlier roll", "paid for", "set since", "lowered"))
    first_seed = 3 if needs_actions else 0
    if "kind fight" in problem:  # only this seed's game is replaced
        first_seed = 2
    for seed in range(first_seed, 24, 4):
        if failure := await runner.run(Scenario.from_seed(seed, 15, only=moves)):
            break
    assert failure
    assert problem in failure.kind


async def test_a_failure_is_shrunk_to_the_steps_that_matter(sqlite_template, monkeypatch):
    monkeypatch.setattr(*rule_that_adds(coin_for_a_gift))
    runner = Runner(sqlite_template)
    failure = await runner.run(Scenario.from_seed(0, 40, only=["give_money", "check", "damage", "add_an_effect"]))
    shrunk = await runner.shrink(failure)
    assert len(shrunk.scenario.steps) <= 2 < len(failure.scenario.steps)
    assert str(shrunk).startswith("FAILED seed 0 (d100, ")
    assert "give_money | " in str(shrunk).splitlines()[-1]
