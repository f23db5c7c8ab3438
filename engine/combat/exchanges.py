"""Rolling an attack's blows against their targets' defences."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from engine.characters import effects, equipping
from engine.characters.character import Character
from engine.checks.ledger import Ledger
from engine.checks.secrecy import without_leaks
from engine.combat import defences
from engine.combat.attack import Attack, Blow, Result
from engine.combat.encounter import fighter_ids
from engine.combat.harm import harm_between, tallied
from engine.dice.rolls import Dice, Roll
from engine.errors import Refusal
from engine.journal.actions import Action, Change, ChangeMode, Happened, Kind, Rolled, Visibility
from engine.journal.events import Harm, Struck
from engine.journal.state import Scene
from engine.rules.consequences import Move
from engine.rules.fighting import Exchange, Mark, Side, Verdict
from engine.rules.sheets import Sheet
from engine.text.wording import listed


def resolve(scene: Scene, attack: Attack, tapped: Mapping[int, str]) -> Action | None:
    """Settle each waiting blow that a standing or a tapped defence answers. Returns None if there is no such blow.

    `tapped` holds the key of the defence that each target has chosen, by the target's id.
    """
    before = scene.characters(attack.character_ids)
    ledger = Ledger(scene, before)
    fighting = fighter_ids(scene.state)
    have_spent_action: set[int] = set()
    results: dict[int, Result] = {}
    rolls: list[Rolled] = []
    events: list[Happened] = []
    for index, blow in attack.waiting.items():
        sides = {side: ledger[blow.side(side).id] for side in Side}
        attacker, target = sides[Side.ATTACKER], sides[Side.TARGET]
        if attacker.is_down and not before[attacker.id].is_down:
            continue  # it is called off, as the blow of anyone who falls is
        defence = defences.choose(blow, target, tapped.get(target.id), target.id in have_spent_action)
        if defence is None:
            continue
        if defence in target.game.defences_costing_an_action:
            have_spent_action.add(target.id)
        try:
            exchange, after = _exchange(blow, sides, defence, fighting, scene.dice)
        except Refusal:
            if not (results and blow.strike.switches):
                raise
            # Dice have fallen for an earlier blow, and a refusal now would let them be thrown again.
            plain_blow = blow.but(strike=blow.strike.but(switches=()))
            exchange, after = _exchange(plain_blow, sides, defence, fighting, scene.dice)
            exchange.note(Side.ATTACKER, "no switches", listed(blow.strike.switches))
        for character in after.values():
            ledger.put(character)
        if check := exchange.check:
            check = without_leaks(check, attacker, against_npc=target.is_npc)
            ledger.count_check(attacker.id, check)
            paid = ledger.pay(attacker.id, check.consequences.cost if check.consequences else {})
            _note_moves(exchange, check, [*paid, *ledger.apply_own(attacker.id, check, index)])
        rolls += [Rolled.by(sides[side], roll) for side, roll in exchange.rolls]
        events.append(Happened(_event(blow, defence, exchange, sides, after), target, attacker))
        results[index] = _result(exchange, after, scene.action_id)
    if not results:
        return None
    rolled = attack.but(results=attack.results | results)
    is_new = scene.state.get(Attack, attack.id) is None
    changes: list[Change[Any]] = [
        Change(None if is_new else attack, rolled, ChangeMode.PERMANENT),
        Change(rolled, rolled.but(applied=attack.applied | dict.fromkeys(results, True))),
        *ledger.changes,
    ]
    return Action(Kind.EXCHANGE, Visibility.PUBLIC, rolls, changes, events=[*events, *ledger.events])


def resolve_again(ledger: Ledger, attack: Attack, index: int, check: Roll, moves: Sequence[Move]) -> list[Rolled]:
    """Settle a blow again, now that a follow-up has changed its check and made these moves. Return its rolls."""
    blow = attack.blows[index]
    sides = {side: ledger[blow.side(side).id] for side in Side}
    attacker, target = sides[Side.ATTACKER], sides[Side.TARGET]
    resolve_blow = attacker.game.need(attacker.game.resolve_again, "follow-ups for attacks")
    exchange = resolve_blow(blow.strike, check, attacker.sheet, _sheet_to_strike(attacker, target), ledger.scene.dice)
    after = _sides_after(exchange, sides, ())
    for character in after.values():
        ledger.put(character)
    _note_moves(exchange, check, _net(moves))
    ledger.events.append(Happened(_event(blow, "", exchange, sides, after), target, attacker))
    result = _result(exchange, after, ledger.scene.action_id)
    result = result.but(happenings=(*attack.result_of(index).happenings, *result.happenings))
    ledger.changes.append(Change(attack, attack.but(followed_up=attack.followed_up | {index: result})))
    return [Rolled.by(sides[side], roll) for side, roll in exchange.rolls]


def _net(moves: Sequence[Move]) -> list[Move]:
    """Return one move for each number, so that what is taken back and then applied again is not told twice."""
    net: dict[str, Move] = {}
    for move in moves:
        net[move.name] = move._replace(before=net.get(move.name, move).before)
    return list(net.values())


def _note_moves(exchange: Exchange[Sheet], check: Roll, moves: Sequence[Move]) -> None:
    """Record as steps what an attacker's check did to their own sheet."""
    for move in moves:
        if move.before != move.after:
            exchange.note(Side.ATTACKER, "moved", move.name, before=move.before, after=move.after)
        if move.stopped:
            exchange.note(Side.ATTACKER, "stopped", move.name)
    if check.consequences is None:
        return
    for name in check.consequences.left_out:
        exchange.note(Side.ATTACKER, "left out", name)
    for amounts in (*check.consequences.own, check.consequences.outcome):
        for name, is_ticked in amounts.ticks.items():
            exchange.note(Side.ATTACKER, "ticked" if is_ticked else "unticked", name)
        if amounts.effect:
            exchange.note(Side.ATTACKER, "effect", amounts.effect.name)


def _event(
    blow: Blow, defence: str, exchange: Exchange[Sheet], before: dict[Side, Character], after: dict[Side, Character]
) -> Struck:
    """Return the journal event that records how one blow came out, and the harm that it did."""
    victim = exchange.victim
    return Struck(
        weapon=blow.strike.weapon.name,
        defence=defence if defences.has_a_choice(before[Side.TARGET]) else "",
        outcome=exchange.outcome or None,
        verdict=exchange.verdict,
        victim=victim,
        harm=Harm() if victim is None else harm_between(before[victim], after[victim]),
        is_counter=blow.strike.is_counter,
    )


def _result(exchange: Exchange[Sheet], after: dict[Side, Character], action_id: int) -> Result:
    """Return what an attack stores of one resolved blow: its verdict, its victim's health and its steps."""
    return Result(
        verdict=exchange.verdict,
        victim=exchange.victim,
        health="" if exchange.victim is None else after[exchange.victim].health(in_public=True),
        happenings=tuple(exchange.happenings),
        offers_counter=exchange.offers_counter,
        action_id=action_id,
        check=exchange.check if exchange.check and exchange.check.state and exchange.verdict is Verdict.MISS else None,
    )


def _exchange(
    blow: Blow, sides: dict[Side, Character], defence: str, fighting: Collection[int], dice: Dice
) -> tuple[Exchange[Sheet], dict[Side, Character]]:
    """Roll one blow by its game's rules. Returns what happened, and both sides as it leaves them."""
    attacker, target = sides[Side.ATTACKER], sides[Side.TARGET]
    fights = attacker.game.require_fights()
    target_sheet = _sheet_to_strike(attacker, target)
    if target.parts.is_stand_in:
        defence = fights.defences(None)[-1]
    exchange = fights.resolve(
        blow.strike, attacker.sheet, target_sheet, defence, dice, lambda side, traits: sides[side].modifiers(traits)
    )
    return exchange, _sides_after(exchange, sides, fighting)


def _sheet_to_strike(attacker: Character, target: Character) -> Sheet:
    """Return the target's sheet. One who has none fits any game, so the rules are handed a blank one."""
    if not target.parts.is_stand_in:
        return target.sheet
    blank: Sheet = attacker.game.require_fights().npc(attacker.game.blank, 0)
    return blank


def _sides_after(
    exchange: Exchange[Sheet], sides: dict[Side, Character], fighting: Collection[int]
) -> dict[Side, Character]:
    """Return both sides as an exchange leaves them."""
    target = sides[Side.TARGET]
    after = {side: character.but(sheet=exchange.sheets[side]) for side, character in sides.items()}
    after[Side.TARGET] = effects.with_new_effects(after[Side.TARGET], exchange.new_effects)
    if target.parts.is_stand_in:
        attackers_steps = (step for step in exchange.happenings if step.side is Side.ATTACKER)
        exchange.happenings = [step for step in attackers_steps if step.kind != Mark.QUICK]
        exchange.marks = [(side, mark, weapon) for side, mark, weapon in exchange.marks if mark is Mark.DROPPED]
        after[Side.TARGET] = tallied(target, exchange.dealt)
    for side, mark, weapon in exchange.marks:
        if mark is Mark.DROPPED:
            after[side] = equipping.after_dropping(sides[side], after[side], weapon)
        elif sides[side].id in fighting:  # outside a fight no turn would end the others
            after[side] = effects.marked(after[side], mark, weapon)
    return after
