"""d100 fights, where rolls are opposed and high wins."""

from collections.abc import Sequence

from engine.dice.rolls import Dice, Roll, throw
from engine.games.anime import book, gear
from engine.games.anime.sheet import AnimeSheet, Worn
from engine.rules.fighting import UNARMED, Attack, Exchange, Health, HealthState, Side, Weapon
from engine.text.wording import plus

PARRY, DODGE, ENTANGLE, COUNTERSTRIKE, NO_DEFENCE = "Parry", "Dodge", "Entangle", "Counterstrike", "No defence"
_WON = {PARRY: "Parried", DODGE: "Dodged", ENTANGLE: "Entangled"}


def npc(blank: AnimeSheet, strength: int) -> AnimeSheet:
    skills = dict.fromkeys(blank.rules.skills, book.NPCS["skill"][strength])
    return blank.but(
        attributes=dict.fromkeys(book.SHARES, book.NPCS["attribute"][strength]),
        skills={**skills, "Hit Points": book.NPCS["hit-points"][strength]},
    )


def health(sheet: AnimeSheet) -> Health:
    state = HealthState.DOWN if not sheet.hp else HealthState.HURT if sheet.wounds else HealthState.UNHURT
    return Health(state, f"HP {sheet.hp}/{sheet.max_hp}")


def _roll(what: str, terms: dict[str, int], dice: Dice) -> Roll:
    die = throw(dice, 1, 100)
    return Roll(game=book.GAME_ID, what=what, throws=(die,), terms=terms, total=die.total + sum(terms.values()))


def initiative(sheet: AnimeSheet, dice: Dice) -> tuple[Roll, int]:
    return _roll("Initiative", {"Wit": sheet.skill("Wit")}, dice), sheet.attributes["Agility"]


def declare(sheet: AnimeSheet, weapon: Weapon, modifier: int, is_counter: bool) -> Attack:
    return Attack(weapon=weapon, modifier=modifier)


def defences(attack: Attack, target: AnimeSheet) -> Sequence[str]:
    return (PARRY, DODGE, ENTANGLE, COUNTERSTRIKE, NO_DEFENCE) if target.hp else (NO_DEFENCE,)


def _with_weapon(sheet: AnimeSheet, weapon: Weapon) -> dict[str, int]:
    return {"Combat": sheet.skill("Combat"), weapon.skill: sheet.skill(weapon.skill)}


def _contest(
    exchange: Exchange[AnimeSheet], side: Side, what: str, terms: dict[str, int], dice: Dice
) -> tuple[int, int]:
    """One side's natural roll and total."""
    roll = _roll(what, terms, dice)
    natural = roll.throws[0].total
    total = natural + sum(terms.values())
    bonuses = "".join(f" {plus(amount)} {name}" for name, amount in terms.items() if amount)
    exchange.rolled(side, roll, f"{natural}{bonuses} = {total}" if bonuses else str(total))
    return natural, total


def resolve(attack: Attack, attacker: AnimeSheet, target: AnimeSheet, defence: str, dice: Dice) -> Exchange[AnimeSheet]:
    exchange = Exchange({Side.ATTACKER: attacker, Side.TARGET: target}, outcome="Hit")
    terms = {**_with_weapon(attacker, attack.weapon), "(modifier)": attack.modifier}
    natural, strike = _contest(exchange, Side.ATTACKER, "Strike", terms, dice)
    if defence == NO_DEFENCE:
        _hit(exchange, Side.ATTACKER, attack.weapon, natural, shielded=False)
        return exchange

    weapon = gear.in_hand(target)
    terms = {"Acrobatics": target.skill("Acrobatics")} if defence == DODGE else _with_weapon(target, weapon)
    if defence == PARRY:
        terms["(shield)"] = target.shield_bonus
    their_natural, answer = _contest(exchange, Side.TARGET, defence, terms, dice)
    if defence == COUNTERSTRIKE:
        exchange.tell_all(Side.TARGET, "spends their action on it")
    if strike > answer:
        _hit(exchange, Side.ATTACKER, attack.weapon, natural, shielded=defence == PARRY)
    elif defence != COUNTERSTRIKE:
        exchange.outcome = _WON[defence]
        if defence == ENTANGLE:
            exchange.tell_all(Side.ATTACKER, "has their weapon locked, until the GM says otherwise")
    elif answer > strike:
        exchange.outcome = "Countered"
        _hit(exchange, Side.TARGET, weapon, their_natural, shielded=False)
    else:
        exchange.outcome = "Tie: nobody is hit"
    return exchange


def _hit(exchange: Exchange[AnimeSheet], side: Side, weapon: Weapon, natural: int, shielded: bool) -> None:
    striker, victim = exchange.sheets[side], exchange.sheets[side.other]
    halves = next(halves for highest, halves in book.DAMAGE_HALVES.items() if natural <= highest)
    if not halves:
        exchange.outcome = "Botched"
        dropped = "" if weapon.name == UNARMED else f", and drops the {weapon.name}"
        if dropped and striker.weapon == weapon.name:
            dropped += ". /character equip picks it up"
            exchange.sheets[side] = striker.but(weapon=UNARMED)
        exchange.tell(side, f"does no damage on a natural {natural}{dropped}", f"does no damage{dropped}")
        return
    exchange.victim = side.other
    amount = (weapon.damage + striker.damage_bonus) * halves // 2
    sum_shown = f"({weapon.damage} {weapon.name} + {striker.damage_bonus}) × {halves / 2:g}"
    exchange.tell(side, f"Damage {sum_shown} = {amount}", f"Damage {amount}")
    if shielded and victim.shield and victim.shield.hp:
        shield, amount = _absorb(exchange, side.other, victim.shield, amount)
        exchange.sheets[side.other] = victim.but(shield=shield)
    elif victim.armour and victim.armour.hp and natural in victim.rules.armour[victim.armour.name].covers:
        armour, amount = _absorb(exchange, side.other, victim.armour, amount)
        exchange.sheets[side.other] = victim.but(armour=armour)
    if amount:
        _wound(exchange, side.other, amount, victim.toughness_bonus)


def _absorb(exchange: Exchange[AnimeSheet], side: Side, worn: Worn, amount: int) -> tuple[Worn, int]:
    """The gear after the blow, and the damage that it could not hold."""
    taken = min(worn.hp, amount)
    state = f"{worn.hp - taken} HP left" if taken < worn.hp else "destroyed"
    exchange.tell(side, f"{worn.name} takes {taken} ({state})", "")
    return worn.but(hp=worn.hp - taken), amount - taken


def _wound(exchange: Exchange[AnimeSheet], side: Side, amount: int, toughness: int) -> None:
    sheet, lost = exchange.sheets[side], max(0, amount - toughness)
    exchange.tell(side, f"loses {lost} HP" + (f" ({amount} − {toughness} Toughness)" if toughness else ""), "")
    if lost and sheet.hp:
        exchange.sheets[side] = sheet.but(wounds=min(sheet.max_hp, sheet.wounds + lost))
        if lost >= sheet.hp:
            exchange.tell_all(side, "falls unconscious")


def damage(sheet: AnimeSheet, amount: int, direct: bool, dice: Dice) -> Exchange[AnimeSheet]:
    exchange = Exchange({Side.TARGET: sheet})
    _wound(exchange, Side.TARGET, amount, 0 if direct else sheet.toughness_bonus)
    return exchange


def heal(sheet: AnimeSheet, amount: int) -> AnimeSheet:
    wounds = max(0, sheet.max_hp - sheet.hp - amount)
    return sheet.but(wounds=wounds, rested=sheet.rested if wounds else 0)


def rest(sheet: AnimeSheet, minutes: int) -> AnimeSheet:
    healed, hours = sheet.recovery
    periods, carried = divmod(sheet.rested + minutes, hours * 60)
    return heal(sheet.but(rested=carried), periods * healed)
