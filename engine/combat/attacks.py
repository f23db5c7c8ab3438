"""Declaring an attack, answering it, striking back, and calling it off."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import cycle, islice
from typing import NamedTuple

from engine import limits
from engine.characters import effects, equipping
from engine.characters.character import Character, require_able, require_in_play, require_same_game
from engine.checks.reading import read_switches
from engine.combat import exchanges
from engine.combat.attack import Attack, Blow, Combatant, awaited_attack
from engine.combat.encounter import Encounter, encounter_in
from engine.combat.order import Order
from engine.dice.rolls import typed_modifier
from engine.errors import Refusal, Remedy
from engine.journal.actions import Action, Change, ChangeMode, Kind, Visibility
from engine.journal.state import Scene
from engine.rules.fighting import Strike, Weapon
from engine.rules.game import weapon_items
from engine.text.names import pick


@dataclass(frozen=True)
class AttackOptions:
    """What an attacker can choose, besides the target."""

    weapon: str | None = None  # the one in hand, unless it is named
    modifier: int = 0
    switches: str = ""
    is_counter: bool = False


class _Pair(NamedTuple):
    """Who is to strike whom, and with what."""

    attacker: Character
    target: Character
    weapon: Weapon


def weapon_of(character: Character, typed: str | None) -> Weapon:
    """Return the named weapon, or else the one in hand."""
    gear = character.game.require_gear()
    if typed is None:
        return gear.in_hand(character.sheet)
    gear.require_available(character.sheet, typed)
    name = pick(typed, weapon_items(gear, character.sheet), "weapon", option="weapon").name
    return next(weapon for weapon in gear.weapons(character.sheet) if weapon.name == name)


def weapons_of(character: Character, typed: str | None) -> Sequence[Weapon]:
    """Return the named weapon, or else all that the character attacks with at once."""
    usual = character.game.require_gear().attacks(character.sheet) if typed is None else ()
    return usual or [weapon_of(character, typed)]


def attack(
    scene: Scene,
    attackers: Sequence[Character],
    targets: Sequence[Character],
    options: AttackOptions,
    named: Collection[int] = (),
) -> Action:
    """Attack without ending a turn. `named` are those whose present names a GM has typed in public."""
    return _declare(scene, _paired(attackers, targets, options.weapon), options, named)


def attack_on_turn(
    scene: Scene, encounter: Encounter, target_ids: Sequence[int] | None, options: AttackOptions
) -> Action | None:
    """Attack with those whose turn it is, which ends the turn. With no ids, the blows are spread among the foes.

    Returns None if that can no longer be done, as after a double tap.
    """
    order = Order.of(scene, encounter)
    if awaited_attack(scene.state, encounter) or not order.acting:
        return None
    if target_ids is None:
        targets = order.spread(sum(len(weapons_of(attacker, options.weapon)) for attacker in order.acting))
    else:
        foes, others = order.targets()
        targets = [target for target in (*foes, *others) if target.id in target_ids]
    if not targets or len(targets) < len(target_ids or ()):
        return None
    return _declare(scene, _paired(order.acting, targets, options.weapon), options, turn_id=encounter.turn.action_id)


def answer(scene: Scene, attack: Attack, tapped: Mapping[int, str]) -> Action:
    """Return the action that resolves an attack with the defence that each target tapped, keyed by their id."""
    if action := exchanges.resolve(scene, attack, tapped):
        return action
    raise Refusal("That defence can't answer this attack. Tap another.")


def counterstrike(scene: Scene, attack: Attack, defender_ids: Collection[int]) -> Action:
    """Take the Counterstrikes that these defenders were offered."""
    characters = scene.characters(attack.character_ids)
    blows = [blow for blow in attack.open_counters.values() if blow.target.id in defender_ids]
    sides = [(characters[blow.target.id], characters[blow.attacker.id]) for blow in blows]
    pairs = [_Pair(defender, attacker, weapon_of(defender, None)) for defender, attacker in sides]
    action = _declare(scene, pairs, AttackOptions(is_counter=True))
    taken = Change(attack, attack.closing_counters(defender_ids), ChangeMode.PERMANENT)
    return replace(action, changes=[*action.changes, taken])


def take_back(attack: Attack) -> Action:
    """Call off the attack that a turn waits for, so that the turn can be taken again. Refuse if any of it is rolled."""
    if attack.results:
        raise Refusal(
            "Part of this attack has been rolled, and rolls always stand, so its turn can't be taken again. "
            "Call off drops the rest of it, and Undo takes back a hit."
        )
    return call_off(attack, attack.character_ids)


def call_off(attack: Attack, attacker_ids: Collection[int]) -> Action:
    """Call off these attackers' blows that have not been answered."""
    after = attack.calling_off(lambda blow: blow.attacker.id in attacker_ids)
    return Action(Kind.CALL_OFF, Visibility.PUBLIC, changes=[Change(attack, after)])


def declared_in(action: Action) -> Attack:
    """Return the attack that this action declared."""
    return next(change.after for change in action.changes if isinstance(change.after, Attack))


def _paired(attackers: Sequence[Character], targets: Sequence[Character], typed_weapon: str | None) -> list[_Pair]:
    """Pair attackers with targets, so that each attacker strikes with each weapon and each target is struck."""
    attacker_ids = {attacker.id for attacker in attackers}
    targets = [target for target in targets if target.id not in attacker_ids] or targets
    for attacker in attackers:
        require_able(attacker, True, "attack")
    strikes = [(attacker, weapon) for attacker in attackers for weapon in weapons_of(attacker, typed_weapon)]
    blows = max(len(strikes), len(targets))
    if blows > limits.BLOWS:
        raise Refusal(f"One attack can have at most {limits.BLOWS} blows.")
    pairs = zip(islice(cycle(strikes), blows), cycle(targets))
    return [_Pair(attacker, target, weapon) for (attacker, weapon), target in pairs]


def _declare(
    scene: Scene,
    pairs: Sequence[_Pair],
    options: AttackOptions,
    named: Collection[int] = (),
    turn_id: int | None = None,
) -> Action:
    """Make the attack, and settle at once each blow whose target need not be asked."""
    characters = {character.id: character for pair in pairs for character in (pair.attacker, pair.target)}
    introduced = []
    if scene.actor.is_gm:  # a player only ever names an NPC as the channel knows it
        introduced = [
            character.id for character in characters.values() if character.may_be_introduced or character.id in named
        ]
    for character_id in introduced:
        characters[character_id] = characters[character_id].introduced_in(scene.actor.channel_id)
    # Among several blows, those that always hit go without the modifier and the switches.
    unrolled_options = (
        replace(options, modifier=0, switches="") if any(pair.weapon.skill for pair in pairs) else options
    )
    blows = tuple(
        _blow(
            scene, characters[attacker.id], characters[target.id], weapon, options if weapon.skill else unrolled_options
        )
        for attacker, target, weapon in pairs
    )
    encounter = encounter_in(scene.state, scene.actor.channel_id)
    is_in_the_fight = encounter is not None and characters.keys() <= set(encounter.character_ids)
    attack = Attack(
        id=scene.new_id(),
        game=pairs[0].attacker.game.id,
        blows=blows,
        seen_in=scene.actor.seen_in,
        encounter_id=encounter.id if encounter and is_in_the_fight else None,
        turn_id=turn_id,
    )
    action = exchanges.resolve(scene, attack, {})
    action = action or Action(Kind.DECLARE, Visibility.PUBLIC, changes=[Change(None, attack)])
    attacker_ids = () if options.is_counter else {pair.attacker.id for pair in pairs}
    given_up = [
        Change(earlier, earlier.closing_counters(attacker_ids), ChangeMode.AUTOMATIC)
        for earlier in scene.state.live(Attack)
    ]
    return replace(action, changes=[*action.changes, *given_up], introduces=introduced)


def _blow(scene: Scene, attacker: Character, target: Character, weapon: Weapon, options: AttackOptions) -> Blow:
    """Return one attacker's declared blow at one target, or refuse if they can't make it."""
    if attacker.id == target.id:
        raise Refusal("A character can't attack itself. Pick another target.")
    require_same_game(attacker, target, "fight each other")
    require_in_play(attacker)
    require_in_play(target)
    require_able(attacker, scene.actor.is_gm, "attack")
    if weapon.name in effects.dropped(attacker):
        raise Refusal(f"{attacker.name} has dropped the {weapon.name}, and must take it up again.", Remedy.EQUIP)
    if not (scene.actor.is_gm or scene.state.table.settings.players_may_enter):
        equipping.require_owned(attacker, weapon.name)
    strike = Strike(
        weapon=weapon,
        modifiers=typed_modifier(options.modifier),
        switches=read_switches(attacker.game, options.switches),
        is_counter=options.is_counter,
    )
    strike = attacker.game.require_fights().declare(attacker.sheet, strike)
    return Blow(
        attacker=Combatant.of(attacker), target=Combatant.of(target), strike=strike, made_while_down=attacker.is_down
    )
