"""Implements the `Fights` protocol for the d100 game, in which combat rolls are opposed and the higher wins."""

from collections.abc import Sequence

from engine.dice.rolls import Dice, Modifier, Roll, modifier_total, throw
from engine.games.anime import book
from engine.games.anime.gear import gear
from engine.games.anime.sheet import MOST_WOUNDS, AnimeSheet, WornItem
from engine.rules.fighting import (
    DEFENCE,
    UNARMED,
    Effects,
    Exchange,
    ExchangeStep,
    Health,
    Mark,
    Side,
    Strike,
    Verdict,
    Weapon,
    no_effects,
)
from engine.rules.sheets import SheetValue
from engine.text.wording import number, plus

PARRY, DODGE, ENTANGLE, COUNTERSTRIKE, NO_DEFENCE = "Parry", "Dodge", "Entangle", "Counterstrike", "No defence"
_VERDICT_IF_DEFENDED = {PARRY: Verdict.PARRIED, DODGE: Verdict.DODGED, ENTANGLE: Verdict.ENTANGLED}
_FIXED_WORDS = {"spent": "spends their action on it", "locked": "has their weapon locked", "down": "falls unconscious"}


def npc(blank: AnimeSheet, strength: int) -> AnimeSheet:
    """Return a ready-made NPC's sheet. `strength` is an index into `fighting.STRENGTHS`."""
    skills = dict.fromkeys(blank.rules.skills, book.NPCS["skill"][strength])
    return blank.but(
        attributes=dict.fromkeys(book.SKILL_WEIGHTS, book.NPCS["attribute"][strength]),
        skills={**skills, "Hit Points": book.NPCS["hit-points"][strength]},
    )


def is_down(sheet: AnimeSheet) -> bool:
    """Return whether the character is at 0 HP."""
    return not sheet.hp


def health(sheet: AnimeSheet) -> Health:
    """Return how hurt the character is, as HP out of the maximum."""
    hp, most = sheet.hp, sheet.max_hp
    return Health(hp < most, f"HP {hp}/{most}", SheetValue(name="HP", value=hp, most=most))


def _combat_roll(what: str, terms: dict[str, int], modifiers: tuple[Modifier, ...], dice: Dice) -> Roll:
    """Roll 1d100, and add these skills and modifiers to it."""
    die = throw(dice, 1, 100)
    total = die.total + sum(terms.values()) + modifier_total(modifiers)
    return Roll(game=book.GAME_ID, what=what, throws=(die,), terms=terms, modifiers=modifiers, total=total)


def initiative(sheet: AnimeSheet, dice: Dice, effects: Effects = no_effects) -> tuple[Roll, int]:
    """Roll 1d100 + Wit for turn order, and return the roll with the Agility that breaks a tie."""
    roll = _combat_roll("Initiative", {"Wit": sheet.skill("Wit")}, effects(Side.ATTACKER, ["Wit"]), dice)
    return roll, sheet.attributes["Agility"]


def declare(sheet: AnimeSheet, strike: Strike) -> Strike:
    """Return a declared attack unchanged, since the d100 game neither refuses nor alters any."""
    return strike


def defences(strike: Strike | None) -> Sequence[str]:
    """Return the names of the defences that a target can pick, which are the same against every attack."""
    return PARRY, DODGE, ENTANGLE, COUNTERSTRIKE, NO_DEFENCE


def best_defence(strike: Strike, target: AnimeSheet) -> str:
    """Return Parry or Dodge, whichever the target has the higher bonus in."""
    parry = sum(_weapon_skill_bonuses(target, gear.in_hand(target)).values()) + target.shield_bonus
    return PARRY if parry >= target.skill("Acrobatics") else DODGE


def _weapon_skill_bonuses(sheet: AnimeSheet, weapon: Weapon) -> dict[str, int]:
    """Return the skills that add to a roll made with this weapon."""
    return {"Combat": sheet.skill("Combat"), weapon.skill: sheet.skill(weapon.skill)}


def resolve(
    strike: Strike, attacker: AnimeSheet, target: AnimeSheet, defence: str, dice: Dice, effects: Effects = no_effects
) -> Exchange[AnimeSheet]:
    """Roll an attack against a defence, and return what happened, with both sheets as it leaves them."""
    exchange = Exchange({Side.ATTACKER: attacker, Side.TARGET: target})
    terms = _weapon_skill_bonuses(attacker, strike.weapon)
    blow = _combat_roll("Strike", terms, strike.modifiers + effects(Side.ATTACKER, terms), dice)
    strike_total = exchange.rolled(Side.ATTACKER, blow)
    if defence == NO_DEFENCE:
        _hit(exchange, Side.ATTACKER, strike.weapon, blow, shielded=False)
        return exchange

    weapon = gear.in_hand(target)
    terms = {"Acrobatics": target.skill("Acrobatics")} if defence == DODGE else _weapon_skill_bonuses(target, weapon)
    shield = (Modifier(amount=target.shield_bonus, name="Shield"),) if defence == PARRY and target.shield_bonus else ()
    reply = _combat_roll(defence, terms, shield + effects(Side.TARGET, [*terms, DEFENCE]), dice)
    defence_total = exchange.rolled(Side.TARGET, reply)
    if defence == COUNTERSTRIKE:
        exchange.mark(Side.TARGET, Mark.SPENT)

    if strike_total > defence_total:
        _hit(exchange, Side.ATTACKER, strike.weapon, blow, shielded=defence == PARRY)
    elif defence != COUNTERSTRIKE:
        exchange.verdict = _VERDICT_IF_DEFENDED[defence]
        if defence == ENTANGLE:
            exchange.mark(Side.ATTACKER, Mark.LOCKED)
    elif defence_total > strike_total:
        exchange.verdict = Verdict.COUNTERED
        _hit(exchange, Side.TARGET, weapon, reply, shielded=False)
    else:
        exchange.verdict = Verdict.TIED
    return exchange


def _hit(exchange: Exchange[AnimeSheet], side: Side, weapon: Weapon, roll: Roll, shielded: bool) -> None:
    """Apply the damage of this side's successful strike, first to any shield or armour and then to HP."""
    striker, victim = exchange.sheets[side], exchange.sheets[side.other]
    natural = roll.throws[0].total
    halves = next(halves for highest, halves in book.DAMAGE_HALVES.items() if natural <= highest)
    if not halves:
        exchange.verdict = Verdict.BOTCHED
        if striker.weapon == weapon.name:
            exchange.sheets[side] = striker.but(weapon=UNARMED)
        if weapon.name != UNARMED:
            exchange.marks.append((side, Mark.DROPPED, weapon.name))
        exchange.note(side, "botch", "" if weapon.name == UNARMED else weapon.name, natural=natural)
        return

    exchange.victim = side.other
    amount = exchange.dealt = (weapon.damage + striker.damage_bonus) * halves // 2
    exchange.note(
        side, "damage", weapon.name, weapon=weapon.damage, bonus=striker.damage_bonus, halves=halves, dealt=amount
    )
    if shielded and victim.shield and victim.shield.hp:
        shield, amount = _absorb(exchange, side.other, victim.shield, amount)
        exchange.sheets[side.other] = victim.but(shield=shield)
    elif victim.armour and victim.armour.hp and natural in victim.rules.armour[victim.armour.name].covers:
        armour, amount = _absorb(exchange, side.other, victim.armour, amount)
        exchange.sheets[side.other] = victim.but(armour=armour)
    if amount:
        _wound(exchange, side.other, amount, victim.toughness_bonus)


def _absorb(exchange: Exchange[AnimeSheet], side: Side, worn: WornItem, amount: int) -> tuple[WornItem, int]:
    """Return the armour or shield after a blow, and the damage that it could not hold."""
    taken = min(worn.hp, amount)
    exchange.note(side, "absorbed", worn.name, taken=taken, left=worn.hp - taken)
    return worn.but(hp=worn.hp - taken), amount - taken


def _wound(exchange: Exchange[AnimeSheet], side: Side, amount: int, toughness: int) -> None:
    """Take damage, less Toughness, off this side's HP."""
    sheet = exchange.sheets[side]
    taken = max(0, amount - toughness)
    lost = min(sheet.hp, taken)
    exchange.note(side, "wound", dealt=amount, toughness=toughness, lost=lost)
    exchange.sheets[side] = sheet.but(wounds=min(MOST_WOUNDS, sheet.wounds + taken))
    if lost and lost == sheet.hp:
        exchange.note(side, "down")


def describe_step(happening: ExchangeStep, redacted: bool) -> str:
    """Describe one step of an attack or an injury. If `redacted`, leave out the sheet's own numbers."""
    name, numbers = happening.name, happening.numbers
    if happening.roll:
        return _describe_roll(happening.roll, redacted)
    match happening.kind:
        case "botch":
            natural = "" if redacted else f" on a natural {numbers['natural']}"
            return f"does no damage{natural}" + (f", and drops the {name}" if name else "")
        case "damage":
            working = f"({numbers['weapon']} {name} + {numbers['bonus']}) × {numbers['halves'] / 2:g} = "
            return f"Damage {'' if redacted else working}{numbers['dealt']}"
        case "absorbed":
            state = f"{numbers['left']} HP left" if numbers["left"] else "destroyed"
            return "" if redacted else f"{name} takes {numbers['taken']} ({state})"
        case "wound":
            return "" if redacted else _describe_wound(**numbers)
    return _FIXED_WORDS[happening.kind]


def _describe_roll(roll: Roll, redacted: bool) -> str:
    """Write a combat roll's name and total, with its die and bonuses unless it is `redacted`."""
    total = number(roll.total or 0)
    terms = [f"{plus(amount)} {skill}" for skill, amount in roll.terms.items() if amount]
    terms += map(str, roll.modifiers)
    if redacted or not terms:
        return f"{roll.what} {total}"
    return f"{roll.what} {roll.throws[0].total} {' '.join(terms)} = {total}"


def _describe_wound(dealt: int, toughness: int, lost: int) -> str:
    """Write how much HP a blow took, with what Toughness stopped."""
    working = f" ({dealt} − {toughness} Toughness)" if toughness else ""
    taken = dealt - toughness
    if taken <= lost:
        return f"loses {lost} HP{working}"
    if lost:
        return f"takes {taken}{working}, and loses their last {lost} HP"
    return f"takes {taken}{working}, with no HP left to lose"


def damage(
    sheet: AnimeSheet, amount: int, direct: bool, dice: Dice, effects: Effects = no_effects
) -> Exchange[AnimeSheet]:
    """Apply damage that comes from no attack, less Toughness unless it is direct, and return what happened."""
    exchange = Exchange({Side.TARGET: sheet})
    _wound(exchange, Side.TARGET, amount, 0 if direct else sheet.toughness_bonus)
    return exchange


def heal(sheet: AnimeSheet, amount: int) -> AnimeSheet:
    """Return the sheet with HP restored. Healing starts from 0 HP, however great the overkill."""
    wounds = max(0, sheet.max_hp - sheet.hp - amount) if amount else sheet.wounds
    return sheet.but(wounds=wounds, rested=sheet.rested if wounds else 0)


def rest(sheet: AnimeSheet, minutes: int) -> AnimeSheet:
    """Return the sheet healed by resting for this long. Minutes short of the next healing carry over."""
    healed, hours = sheet.recovery
    periods, carried = divmod(sheet.rested + minutes, hours * 60)
    return heal(sheet.but(rested=carried), periods * healed)
