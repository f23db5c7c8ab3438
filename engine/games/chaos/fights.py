"""d6 fights: pool against pool, then damage against Endurance."""

from collections.abc import Sequence

from engine import limits
from engine.dice.rolls import Dice, Roll, throw, typed_modifier
from engine.games.chaos import book
from engine.games.chaos.checks import beats, pool_note, pool_size, pool_terms, roll_pool
from engine.games.chaos.sheet import ChaosSheet
from engine.rules.fighting import Attack, Exchange, Health, HealthState, Side, Weapon
from engine.text.wording import dice_count

PARRY, EVADE, TAKE_IT = "Parry", "Evade", "Take it"
_STRIKE, _REACC = book.TRAITS["Strike"], book.TRAITS["REACC"]


def npc(blank: ChaosSheet, strength: int) -> ChaosSheet:
    dice = book.NPC_DICE[strength]
    return blank.but(attributes={attribute.name: dice for attribute in book.ATTRIBUTES})


def health(sheet: ChaosSheet) -> Health:
    state = HealthState.DOWN if sheet.is_down else HealthState.HURT if sheet.injury else HealthState.UNHURT
    return Health(state, f"Injury {sheet.injury}" + (f" (−{dice_count(sheet.dice_lost)})" if sheet.dice_lost else ""))


def initiative(sheet: ChaosSheet, dice: Dice) -> tuple[Roll, int]:
    return roll_pool(_REACC.name, pool_terms(sheet, _REACC), (), dice), sheet.dice(_REACC)


def declare(sheet: ChaosSheet, weapon: Weapon, modifier: int, is_counter: bool) -> Attack:
    pool_size({}, typed_modifier(modifier))  # refuses a modifier that could not be rolled later
    if is_counter and weapon.skill != _STRIKE.name:
        weapon = sheet.rules.weapons[0]
    return Attack(weapon=weapon, modifier=modifier, is_counter=is_counter)


def defences(attack: Attack, target: ChaosSheet) -> Sequence[str]:
    if attack.is_counter:
        return (EVADE,)
    return (PARRY, EVADE, TAKE_IT) if attack.weapon.skill == _STRIKE.name else (EVADE, TAKE_IT)


def _show(exchange: Exchange[ChaosSheet], side: Side, label: str, roll: Roll) -> int:
    exchange.rolls.append((side, roll))
    critical = f" · {roll.critical}" if roll.critical else ""
    exchange.tell(side, f"{label} {roll.throws[0]}{pool_note(roll)}{critical}", f"{label} {roll.total}")
    return roll.throws[0].total


def resolve(attack: Attack, attacker: ChaosSheet, target: ChaosSheet, defence: str, dice: Dice) -> Exchange[ChaosSheet]:
    exchange = Exchange({Side.ATTACKER: attacker, Side.TARGET: target})
    skill = book.TRAITS[attack.weapon.skill]
    strike = roll_pool(skill.name, pool_terms(attacker, skill), typed_modifier(attack.modifier), dice)
    struck = _show(exchange, Side.ATTACKER, skill.name, strike)
    answer = 0
    if defence != TAKE_IT:
        skill = _STRIKE if defence == PARRY else book.TRAITS[EVADE]
        terms = pool_terms(target, skill)
        if attack.is_counter:
            terms["halved"] = -(pool_size(terms) // 2)
        answer = _show(exchange, Side.TARGET, defence, roll_pool(skill.name, terms, (), dice))

    if beats(strike, answer):
        exchange.outcome, exchange.victim = "Hit", Side.TARGET
        blow = throw(dice, attack.weapon.damage, 6)
        roll = Roll(game=book.GAME_ID, what="Damage", throws=(blow,), total=blow.total)
        exchange.rolled(Side.ATTACKER, roll, str(blow))
        _endure(exchange, blow.total, dice)
    else:
        exchange.outcome = "Miss" if answer < struck else "Parried" if defence == PARRY else "Evaded"
        exchange.offers_counter = defence == PARRY and answer > 2 * struck
    for side, sheet in exchange.sheets.items():
        if sheet.dice(_REACC) >= 2 * exchange.sheets[side.other].dice(_REACC) and not attack.is_counter:
            exchange.tell_all(side, "is quick enough for two turns against this opponent")
    return exchange


def _endure(exchange: Exchange[ChaosSheet], amount: int, dice: Dice) -> None:
    victim = exchange.sheets[Side.TARGET]
    roll = roll_pool("Endurance", pool_terms(victim, book.TRAITS["Endurance"]), (), dice)
    endured = _show(exchange, Side.TARGET, roll.what, roll)
    short = max(0, amount + victim.injury - endured)
    so_far = f" + {victim.injury} Injury" if victim.injury else ""
    _injure(exchange, short, f" ({amount}{so_far} − {endured})")


def _injure(exchange: Exchange[ChaosSheet], amount: int, working: str) -> None:
    before = exchange.sheets[Side.TARGET]
    after = exchange.sheets[Side.TARGET] = before.but(injury=min(limits.LARGEST_NUMBER, before.injury + amount))
    exchange.tell(Side.TARGET, f"takes {amount or 'no'} Injury{working}", "")
    if after.is_down and not before.is_down:
        exchange.tell_all(Side.TARGET, "is down. The rules say death; the GM has the last word")


def damage(sheet: ChaosSheet, amount: int, direct: bool, dice: Dice) -> Exchange[ChaosSheet]:
    exchange = Exchange({Side.TARGET: sheet})
    if direct:
        _injure(exchange, amount, "")
    else:
        _endure(exchange, amount, dice)
    return exchange


def heal(sheet: ChaosSheet, amount: int) -> ChaosSheet:
    return sheet.but(injury=max(0, sheet.injury - amount))


def rest(sheet: ChaosSheet, minutes: int) -> ChaosSheet:
    """Time alone heals nothing here: the GM heals Injury by number."""
    return sheet
