"""Hurting and healing anyone, by their game's rules or, with no sheet, by a plain tally."""

from collections.abc import Sequence

from engine import limits
from engine.characters import effects
from engine.characters.character import Character, require_alive
from engine.checks.asks import Ask
from engine.checks.ledger import Ledger, Share
from engine.dice.consequences import TargetAmounts
from engine.dice.rolls import Dice, Roll
from engine.errors import Refusal
from engine.journal.actions import Action, Change, Happened, Kind, Rolled, visibility_for
from engine.journal.events import Harm, Hurt
from engine.journal.state import Scene
from engine.rules.fighting import ExchangeStep, Mark, Side


def tallied(character: Character, amount: int) -> Character:
    """Add damage to the tally of someone with no sheet, or with less than 0 heal it. Healing starts from 0 health."""
    parts = character.parts
    wounds = parts.wounds if amount >= 0 else min(parts.wounds, parts.hit_points or parts.wounds)
    return character.with_parts(wounds=max(0, min(limits.LARGEST_NUMBER, wounds + amount)))


def hurt(character: Character, amount: int, direct: bool, dice: Dice) -> tuple[Character, list[ExchangeStep]]:
    """Return the character after damage that comes from no attack, with the steps that worked it out."""
    if character.parts.is_stand_in or not amount:
        return tallied(character, amount), []
    exchange = character.game.require_fights().damage(
        character.sheet, amount, direct, dice, lambda _, traits: character.modifiers(traits)
    )
    after = character.but(sheet=exchange.sheets[Side.TARGET])
    return effects.with_new_effects(after, exchange.new_effects), exchange.happenings


def healed(character: Character, amount: int) -> Character:
    """Return the character healed by this amount, and no longer down by a GM's ruling."""
    require_alive(character)
    character = effects.unmarked(character, Mark.DOWN)
    if character.parts.is_stand_in:
        return tallied(character, -amount)
    return character.but(sheet=character.game.require_fights().heal(character.sheet, amount))


def back_up(character: Character) -> Character:
    """Return the character on their feet, with the least healing that it takes."""
    character, low, high = effects.unmarked(character, Mark.DOWN), 0, 10 * limits.LARGEST_NUMBER
    if character.is_down and healed(character, high).is_down:
        raise Refusal(
            f"Healing would not get {character.name} up in {character.game.name}. Change their sheet instead."
        )
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if healed(character, middle).is_down else (low, middle)
    return healed(character, low) if low else character


def harm_between(before: Character, after: Character) -> Harm:
    """Return what the log may say of an injury: a player's health before and after, and whether they fell."""
    old, new = (character.game.require_fights().health(character.sheet) for character in (before, after))
    fell = after.is_down and not before.is_down
    if after.is_npc:
        return Harm(fell=fell)
    return Harm(
        health=(old.reading, new.reading) if old.reading != new.reading else None,
        counters=tuple((was, now) for was, now in zip(old.counters, new.counters, strict=True) if was != now),
        fell=fell,
    )


def damaging(
    victims: Sequence[tuple[Character, int]], direct: bool, dice: Dice
) -> tuple[Action, list[list[ExchangeStep]]]:
    """Return the action that deals each victim their amount, and the steps that worked out each injury."""
    results = [(victim, *hurt(victim, amount, direct, dice)) for victim, amount in victims]
    action = Action(
        Kind.DAMAGE,
        visibility_for([victim for victim, _ in victims], announced=True),
        rolls=[Rolled.by(victim, step.roll) for victim, _, working in results for step in working if step.roll],
        changes=[Change(victim, after) for victim, after, _ in results],
        events=[Happened(Hurt(), victim) for victim, after, _ in results if after == victim],
        amount=max(amount for _, amount in victims),
    )
    return action, [working for _, _, working in results]


def afflict(
    ledger: Ledger, character_id: int, target: TargetAmounts, outcome_of: int | None, share: Share = Share.ALL
) -> None:
    """Do to one character all that an action does to its targets."""
    if target.damage and Share.OWN in share:
        after, _ = hurt(ledger[character_id], target.damage, False, ledger.scene.dice)
        ledger.put(after, outcome_of=outcome_of)
    if target.heal and Share.OWN in share:
        ledger.put(healed(ledger[character_id], target.heal), outcome_of=outcome_of)
    ledger.apply(character_id, target.amounts, outcome_of, share)


def settle_answer(ledger: Ledger, ask: Ask, character_id: int, roll: Roll) -> list[ExchangeStep]:
    """Do to a character whatever an ask does to one who made this roll, and return the damage's working."""
    before = ledger[character_id]
    after, working = hurt(before, ask.check.damage_for(roll), False, ledger.scene.dice)
    ledger.put(after, outcome_of=0)
    if ask.check.on_failure and not roll.success:
        afflict(ledger, character_id, ask.check.on_failure, 0)
    has_fallen = ledger[character_id].is_down and not before.is_down
    if before.is_npc and has_fallen != (character_id in ask.felled):
        others = {felled_id: True for felled_id in ask.felled if felled_id != character_id}
        ledger.changes.append(Change(ask, ask.but(felled=others | {character_id: True} if has_fallen else others)))
    return working


def damage_from_ask(scene: Scene, ask: Ask, answer: Rolled) -> Action | None:
    """Return what an ask does to whoever gave this answer, if it does anything."""
    amount = ask.check.damage_for(answer.roll)
    ledger = Ledger(scene)
    victim = ledger.get(answer.character.id) if answer.character else None
    if victim is None or not ask.check.falls_on(answer.roll):
        return None
    working = settle_answer(ledger, ask, victim.id, answer.roll)
    is_shrugged_off = amount and ledger[victim.id] == victim
    return Action(
        Kind.DAMAGE,
        visibility_for([victim], announced=True),
        rolls=[Rolled.by(victim, step.roll) for step in working if step.roll],
        changes=ledger.changes,
        events=[*([Happened(Hurt(), victim)] if is_shrugged_off else []), *ledger.events],
        amount=amount,
        cause_id=ask.action_id,
        ask_id=ask.id,
    )
