"""An attack is one or more blows. Each waits until its target answers, and a target answers once for all of theirs."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from engine.characters.character import Character, require_in_play, require_same_game
from engine.dice.rolls import Dice, typed_modifier
from engine.errors import Refusal, reading
from engine.frozen import Frozen
from engine.journal.actions import Action, Change, Kind, Rolled, Visibility
from engine.rules.fighting import Happening, Side, Strike, Verdict, Weapon
from engine.rules.game import weapon_items
from engine.text.names import key, pick

Cast = Mapping[int, Character]
"""Those in an attack who are still at the table, by id."""


class Stage(StrEnum):
    WAITING = "waiting"
    MAY_COUNTER = "may counter"
    OVER = "over"
    CALLED_OFF = "called off"


class Result(Frozen):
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
    with reading("weapon"):
        name = pick(typed, weapon_items(gear, character.sheet), "weapon").name
    return next(weapon for weapon in gear.weapons(character.sheet) if weapon.name == name)


def declare(
    attacker: Character,
    target: Character,
    by_gm: bool,
    weapon: str | None = None,
    modifier: int = 0,
    is_counter: bool = False,
) -> Blow:
    if attacker.id == target.id:
        raise Refusal("A character can't attack itself. Pick another target.")
    require_same_game(attacker, target, "fight each other")
    require_in_play(attacker)
    if attacker.is_down and not by_gm:
        raise Refusal(f"{attacker.name} is down, and can't attack until healed, unless a GM does it for them.")
    strike = Strike(weapon=weapon_of(attacker, weapon), modifiers=typed_modifier(modifier), is_counter=is_counter)
    return Blow(attacker.id, target.id, attacker.game.need_fights().declare(attacker.sheet, strike))


def defences(blow: Blow, target: Character) -> Sequence[str]:
    return target.game.need_fights().defences(blow.strike, target.sheet)


def answer(attack: Attack, cast: Cast, target_ids: Collection[int], chosen: str, dice: Dice) -> tuple[Attack, Action]:
    """Settles the waiting blows at these targets that the chosen defence can answer."""
    now, rolls, blows = dict(cast), [], []
    for blow in attack.blows:
        if blow.stage is Stage.WAITING and blow.target_id in target_ids:
            attacker, target = now[blow.attacker_id], now[blow.target_id]
            if defence := next((each for each in defences(blow, target) if key(each) == chosen), None):
                exchange = target.game.need_fights().resolve(blow.strike, attacker.sheet, target.sheet, defence, dice)
                rolls += [Rolled.by(now[blow.side(side)], roll) for side, roll in exchange.rolls]
                now |= {
                    blow.side(side): now[blow.side(side)].but(sheet=sheet) for side, sheet in exchange.sheets.items()
                }
                result = Result(verdict=exchange.verdict, victim=exchange.victim, happenings=tuple(exchange.happenings))
                blow = replace(blow, stage=Stage.MAY_COUNTER if exchange.offers_counter else Stage.OVER, result=result)
        blows.append(blow)
    changes = [Change(cast[each], now[each]) for each in cast]
    return replace(attack, blows=tuple(blows)), Action(Kind.ATTACK, Visibility.PUBLIC, rolls, changes)
