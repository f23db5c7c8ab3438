"""Implements the `Fights` protocol for the d6 game: pool against pool, and then damage against Endurance."""

from collections.abc import Sequence

from engine import limits
from engine.dice.rolls import Dice, Roll, throw
from engine.games.chaos import book
from engine.games.chaos.checks import beats, pool_note, pool_size, pool_terms, roll_pool
from engine.games.chaos.sheet import ChaosSheet
from engine.rules.fighting import (
    DEFENCE,
    Effects,
    Exchange,
    ExchangeStep,
    Health,
    Mark,
    Side,
    Strike,
    Verdict,
    no_effects,
)
from engine.rules.sheets import SheetValue
from engine.text.durations import DAY
from engine.text.wording import dice_count

PARRY, EVADE, TAKE_IT = "Parry", "Evade", "Take it"
_STRIKE, _REACC = book.TRAITS["Strike"], book.TRAITS["REACC"]
_ENDURANCE = "Endurance"
_FIXED_WORDS = {
    "quick": "is quick enough for two turns against this opponent",
    "down": "is down. The rules say death; the GM has the last word",
}


def npc(blank: ChaosSheet, strength: int) -> ChaosSheet:
    """Return a ready-made NPC's sheet. `strength` is an index into `fighting.STRENGTHS`."""
    dice = book.NPC_DICE[strength]
    return blank.but(attributes={attribute.name: dice for attribute in book.ATTRIBUTES})


def is_down(sheet: ChaosSheet) -> bool:
    """Return whether Injury has put the character out of action."""
    return sheet.is_down


def health(sheet: ChaosSheet) -> Health:
    """Return how hurt the character is, as Injury and the dice that it takes away."""
    lost = f" (−{dice_count(sheet.dice_lost)})" if sheet.dice_lost and not sheet.is_down else ""
    return Health(sheet.injury > 0, f"Injury {sheet.injury}{lost}", SheetValue(name="Injury", value=sheet.injury))


def initiative(sheet: ChaosSheet, dice: Dice, effects: Effects = no_effects) -> tuple[Roll, int]:
    """Roll the REACC pool for turn order, and return the roll with the REACC dice that break a tie."""
    roll = roll_pool(_REACC.name, pool_terms(sheet, _REACC), effects(Side.ATTACKER, [_REACC.name]), dice)
    return roll, sheet.dice(_REACC)


def declare(sheet: ChaosSheet, strike: Strike) -> Strike:
    """Return an attack as it will be played, or refuse a large modifier. A ranged counterattack is made unarmed."""
    pool_size({}, strike.modifiers)  # refuses a modifier that could not be rolled later
    is_possible = not strike.is_counter or strike.weapon.skill == _STRIKE.name
    return strike if is_possible else strike.but(weapon=sheet.rules.weapons[0])


def defences(strike: Strike | None) -> Sequence[str]:
    """Return the defences against an attack. Only Strike can be parried, and a counterattack must be evaded."""
    if strike and strike.is_counter:
        return (EVADE,)
    return (EVADE, TAKE_IT) if strike and strike.weapon.skill != _STRIKE.name else (PARRY, EVADE, TAKE_IT)


def best_defence(strike: Strike, target: ChaosSheet) -> str:
    """Return Parry if it is allowed and the target is at least as good at it, and otherwise Evade."""
    return PARRY if PARRY in defences(strike) and target.dice(_STRIKE) >= target.dice(book.TRAITS[EVADE]) else EVADE


def resolve(
    strike: Strike, attacker: ChaosSheet, target: ChaosSheet, defence: str, dice: Dice, effects: Effects = no_effects
) -> Exchange[ChaosSheet]:
    """Roll an attack against a defence, and any damage against Endurance, and return what happened."""
    exchange = Exchange({Side.ATTACKER: attacker, Side.TARGET: target}, effects=effects)
    skill = book.TRAITS[strike.weapon.skill]
    blow = roll_pool(
        skill.name, pool_terms(attacker, skill), strike.modifiers + effects(Side.ATTACKER, [skill.name]), dice
    )
    strike_total, defence_total = exchange.rolled(Side.ATTACKER, blow), 0
    if defence != TAKE_IT:
        skill = _STRIKE if defence == PARRY else book.TRAITS[EVADE]
        terms = pool_terms(target, skill)
        if strike.is_counter:
            terms["halved"] = -(pool_size(terms) // 2)
        defence_total = exchange.rolled(
            Side.TARGET, roll_pool(defence, terms, effects(Side.TARGET, [skill.name, DEFENCE]), dice)
        )

    if beats(blow, defence_total):
        exchange.victim = Side.TARGET
        harm = throw(dice, strike.weapon.damage, 6)
        exchange.rolled(Side.ATTACKER, Roll(game=book.GAME_ID, what="Damage", throws=(harm,), total=harm.total))
        exchange.dealt = harm.total
        _endure(exchange, harm.total, dice)
    else:
        if defence_total < strike_total:  # a Fumble
            exchange.verdict = Verdict.MISS
        else:
            exchange.verdict = Verdict.PARRIED if defence == PARRY else Verdict.EVADED
        exchange.offers_counter = defence == PARRY and defence_total > 2 * strike_total
    for side, sheet in exchange.sheets.items():
        if sheet.dice(_REACC) >= 2 * exchange.sheets[side.other].dice(_REACC) and not strike.is_counter:
            exchange.mark(side, Mark.QUICK)
    return exchange


def _endure(exchange: Exchange[ChaosSheet], amount: int, dice: Dice) -> None:
    """Roll the target's Endurance against this damage and their Injury, and injure them by the shortfall."""
    victim = exchange.sheets[Side.TARGET]
    terms = pool_terms(victim, book.TRAITS[_ENDURANCE])
    modifiers = exchange.effects(Side.TARGET, [_ENDURANCE])
    endured = exchange.rolled(Side.TARGET, roll_pool(_ENDURANCE, terms, modifiers, dice).but(telling=True))
    _injure(exchange, max(0, amount + victim.injury - endured), dealt=amount, so_far=victim.injury, endured=endured)


def _injure(exchange: Exchange[ChaosSheet], taken: int, **working: int) -> None:
    """Add to the target's Injury. `working` holds the numbers that it came from."""
    before = exchange.sheets[Side.TARGET]
    after = exchange.sheets[Side.TARGET] = before.but(injury=min(limits.LARGEST_NUMBER, before.injury + taken))
    exchange.note(Side.TARGET, "injury", "", taken=taken, **working)
    if after.is_down and not before.is_down:
        exchange.note(Side.TARGET, "down")


def describe_step(happening: ExchangeStep, redacted: bool) -> str:
    """Describe one step of an attack or an injury. If `redacted`, leave out the sheet's own numbers."""
    numbers = happening.numbers
    if roll := happening.roll:
        if redacted and roll.telling:
            return ""
        critical = f" · {roll.critical}" if roll.critical else ""
        return f"{roll.what} {roll.total}" if redacted else f"{roll.what} {roll.throws[0]}{pool_note(roll)}{critical}"
    if happening.kind != "injury":
        return _FIXED_WORDS[happening.kind]
    so_far = f" + {numbers['so_far']} Injury" if numbers.get("so_far") else ""
    working = f" ({numbers['dealt']}{so_far} − {numbers['endured']})" if "dealt" in numbers else ""
    return "" if redacted else f"takes {numbers['taken'] or 'no'} Injury{working}"


def damage(
    sheet: ChaosSheet, amount: int, direct: bool, dice: Dice, effects: Effects = no_effects
) -> Exchange[ChaosSheet]:
    """Apply damage from no attack, and return what happened. Unless it is direct, Endurance is rolled against it."""
    exchange = Exchange({Side.TARGET: sheet}, effects=effects)
    if direct:
        _injure(exchange, amount)
    else:
        _endure(exchange, amount, dice)
    return exchange


def heal(sheet: ChaosSheet, amount: int) -> ChaosSheet:
    """Return the sheet with its Injury lowered by this amount."""
    injury = max(0, sheet.injury - amount)
    return sheet.but(injury=injury, rested=sheet.rested if injury else 0)


def rest(sheet: ChaosSheet, minutes: int) -> ChaosSheet:
    """Return the sheet with 1 Injury healed for each full day of rest. Minutes left over carry forward."""
    days, carried = divmod(sheet.rested + minutes, DAY)
    return heal(sheet.but(rested=carried), days)
