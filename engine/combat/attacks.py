"""An attack is one or more blows. Each waits until its target answers, and a target answers once for all of theirs."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from engine import limits
from engine.characters import effects
from engine.characters.character import Character, require_able, require_in_play, require_same_game
from engine.characters.parts import ASK_ME, BEST_DEFENCE
from engine.checks.reading import read_switches
from engine.combat.harm import harm_between, tallied
from engine.dice.rolls import Dice, typed_modifier
from engine.errors import Refusal, Remedy
from engine.frozen import FrozenModel
from engine.journal.actions import Action, Change, Happened, Kind, Rolled, Visibility
from engine.journal.events import Harm, Struck
from engine.rules.fighting import Exchange, Happening, Mark, Side, Strike, Verdict, Weapon
from engine.rules.game import weapon_items
from engine.rules.sheets import Sheet
from engine.text.names import key, pick

Cast = Mapping[int, Character]
"""Those in an attack who are still at the table, by id."""


class Stage(StrEnum):
    WAITING = "waiting"
    MAY_COUNTER = "may counter"
    OVER = "over"
    CALLED_OFF = "called off"


class Result(FrozenModel):
    verdict: Verdict
    victim: Side | None = None
    happenings: tuple[Happening, ...]


@dataclass(frozen=True)
class Blow:
    attacker_id: int
    target_id: int
    strike: Strike
    stage: Stage = Stage.WAITING
    result: Result | None = None
    action_id: int | None = None  # the action that settled it
    undone: bool = False

    def side(self, side: Side) -> int:
        return self.attacker_id if side is Side.ATTACKER else self.target_id


@dataclass(frozen=True)
class Attack:
    id: int
    blows: tuple[Blow, ...]

    @property
    def ids(self) -> set[int]:
        return {each for blow in self.blows for each in (blow.attacker_id, blow.target_id)}

    def at(self, stage: Stage) -> list[Blow]:
        return [blow for blow in self.blows if blow.stage is stage]

    def moved(self, was: Stage, now: Stage, which: Callable[[Blow], bool]) -> "Attack":
        return replace(
            self, blows=tuple(replace(b, stage=now) if b.stage is was and which(b) else b for b in self.blows)
        )

    def called_off(self, ids: Collection[int], as_target_too: bool) -> "Attack":
        return self.moved(
            Stage.WAITING, Stage.CALLED_OFF, lambda b: b.attacker_id in ids or (as_target_too and b.target_id in ids)
        )

    def lapsed(self, defender_ids: Collection[int]) -> "Attack":
        """Without the Counterstrikes that these were offered and have not taken."""
        return self.moved(Stage.MAY_COUNTER, Stage.OVER, lambda blow: blow.target_id in defender_ids)


def weapon_of(character: Character, typed: str | None) -> Weapon:
    gear = character.game.need_gear()
    if typed is None:
        return gear.in_hand(character.sheet)
    name = pick(typed, weapon_items(gear, character.sheet), "weapon", option="weapon").name
    return next(weapon for weapon in gear.weapons(character.sheet) if weapon.name == name)


def declare(
    attacker: Character,
    target: Character,
    by_gm: bool,
    weapon: str | None = None,
    modifier: int = 0,
    is_counter: bool = False,
    switches: str = "",
) -> Blow:
    if attacker.id == target.id:
        raise Refusal("A character can't attack itself. Pick another target.")
    require_same_game(attacker, target, "fight each other")
    require_in_play(attacker)
    require_able(attacker, by_gm, "attack")
    held = weapon_of(attacker, weapon)
    if held.name in effects.dropped(attacker):
        raise Refusal(f"{attacker.name} has dropped the {held.name}, and must take it up again.", Remedy.EQUIP)
    strike = Strike(weapon=held, modifiers=typed_modifier(modifier), is_counter=is_counter)
    strike = strike.but(switches=read_switches(attacker.game, switches))
    return Blow(attacker.id, target.id, attacker.game.need_fights().declare(attacker.sheet, strike))


def paired(attackers: Sequence[Character], targets: Sequence[Character]) -> list[tuple[Character, Character]]:
    """Each attacker strikes at least once, and each target is struck at least once."""
    targets = [each for each in targets if all(each.id != other.id for other in attackers)] or targets
    if (blows := max(len(attackers), len(targets))) > limits.BLOWS:
        raise Refusal(f"One attack can have at most {limits.BLOWS} blows.")
    return [(attackers[n % len(attackers)], targets[n % len(targets)]) for n in range(blows)]


def defences(blow: Blow, target: Character) -> Sequence[str]:
    fights = target.game.need_fights()
    return fights.defences(None)[-1:] if target.is_down or target.parts.is_stand_in else fights.defences(blow.strike)


def has_a_choice(character: Character) -> bool:
    return len(character.game.need_fights().defences(None)) > 1


def standing_defence(blow: Blow, target: Character) -> str | None:
    """How the target answers without being asked, if they do."""
    offered, standing = defences(blow, target), target.parts.defence or (BEST_DEFENCE if target.is_npc else ASK_ME)
    if len(offered) == 1 or standing in offered:
        return standing if standing in offered else offered[0]
    return None if standing == ASK_ME else target.game.need_fights().best_defence(blow.strike, target.sheet)


def answer(
    attack: Attack, cast: Cast, chosen: Mapping[int, str], fighting: Collection[int], dice: Dice
) -> tuple[Attack, Action]:
    """Settles each blow that a standing defence answers, or the defence whose key its target has chosen."""
    now, rolls, events, blows = dict(cast), list[Rolled](), [], []
    for blow in attack.blows:
        attacker, target = now[blow.attacker_id], now[blow.target_id]
        if blow.stage is Stage.WAITING and attacker.is_down and not cast[attacker.id].is_down:
            blow = replace(blow, stage=Stage.CALLED_OFF)
        elif blow.stage is Stage.WAITING and (defence := _defence(blow, target, chosen.get(target.id))):
            exchange, sides = _exchange(blow, {Side.ATTACKER: attacker, Side.TARGET: target}, defence, fighting, dice)
            rolls += [Rolled.by(now[blow.side(side)], roll) for side, roll in exchange.rolls]
            victim = exchange.victim
            harm = Harm() if victim is None else harm_between(now[blow.side(victim)], sides[victim])
            struck = Struck(
                weapon=blow.strike.weapon.name,
                defence=defence if has_a_choice(target) else "",
                outcome=exchange.outcome or None,
                verdict=exchange.verdict,
                victim=exchange.victim,
                harm=harm,
            )
            events.append(Happened(struck, target, attacker))
            now |= {each.id: each for each in sides.values()}
            result = Result(verdict=exchange.verdict, victim=exchange.victim, happenings=tuple(exchange.happenings))
            blow = replace(blow, stage=Stage.MAY_COUNTER if exchange.offers_counter else Stage.OVER, result=result)
        blows.append(blow)
    action = Action(
        Kind.EXCHANGE, Visibility.PUBLIC, rolls, [Change(cast[each], now[each]) for each in cast], events=events
    )
    return replace(attack, blows=tuple(blows)).called_off(action.fallen, as_target_too=False), action


def _defence(blow: Blow, target: Character, chosen: str | None) -> str | None:
    offered = defences(blow, target)
    if chosen is None or len(offered) == 1:
        return standing_defence(blow, target)
    return next((each for each in offered if key(each) == chosen), None)


def _exchange(
    blow: Blow, sides: dict[Side, Character], defence: str, fighting: Collection[int], dice: Dice
) -> tuple[Exchange[Sheet], dict[Side, Character]]:
    """And the two sides as it leaves them."""
    attacker, target = sides[Side.ATTACKER], sides[Side.TARGET]
    fights, sheet = attacker.game.need_fights(), target.sheet
    if target.parts.is_stand_in:  # it fits any game, so a sheet of the attacker's stands in as a prop
        sheet, defence = fights.npc(attacker.game.blank, 0), fights.defences(None)[-1]
    exchange = fights.resolve(
        blow.strike, attacker.sheet, sheet, defence, dice, lambda side, of: sides[side].modifiers(of)
    )
    after = {side: each.but(sheet=exchange.sheets[side]) for side, each in sides.items()}
    if target.parts.is_stand_in:
        exchange.happenings = [
            each for each in exchange.happenings if each.side is Side.ATTACKER and each.kind != Mark.QUICK
        ]
        exchange.marks = [each for each in exchange.marks if each[1] is Mark.DROPPED]
        after[Side.TARGET] = tallied(target, exchange.dealt)
    for side, mark, weapon in exchange.marks:
        if weapon or sides[side].id in fighting:  # outside a fight no turn would end it
            after[side] = effects.marked(after[side], mark, weapon)
    return exchange, after
