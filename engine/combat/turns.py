"""Passing the turn, and what effects do as turns begin and end."""

from collections.abc import Callable, Sequence
from contextlib import suppress

from engine import limits
from engine.characters.character import Character
from engine.characters.effects import expired
from engine.combat.attacks import Cast
from engine.combat.harm import harm_between, hurt
from engine.combat.order import Order
from engine.dice.amounts import roll_amount, stored_amount
from engine.dice.rolls import Dice
from engine.errors import Refusal
from engine.journal.actions import Action, Change, Happened, Kind, Line, Rolled, Visibility
from engine.journal.edits import without
from engine.journal.events import Hurt, PassedOver
from engine.rules.fighting import Mark

Step = Callable[[Order, Cast, Dice], tuple[Order, Action]]


def acting(order: Order, cast: Cast) -> list[Character]:
    """Those whose turn it is, and who can use it."""
    surprised = {each.character_id for each in order.fighters if each.surprised and order.round == 1}
    up = (cast[each] for each in order.up if each not in surprised)
    return [each for each in up if not each.is_down and not _is_passed_over(each)]


def _is_passed_over(character: Character) -> bool:
    return any(each.mark is Mark.SPENT and each.rounds == 0 for each in character.parts.effects.values())


def targets(order: Order, cast: Cast) -> tuple[list[Character], list[Character]]:
    """Foes, and then anyone else who stands. Where all are on one side, all are foes."""
    others = [cast[each] for each in order.ids if each not in order.up and not cast[each].is_down]
    sides = {cast[each].is_npc for each in order.ids}
    foes = [each for each in others if len(sides) == 1 or each.is_npc != cast[order.up[0]].is_npc]
    return foes, [each for each in others if each not in foes]


def spread(order: Order, attackers: Sequence[Character], foes: Sequence[Character]) -> list[Character]:
    """As many foes as there are attackers, and not the same ones each round."""
    start = (order.round - 1) * len(attackers)
    return [foes[(start + n) % len(foes)] for n in range(min(len(attackers), len(foes)))]


class _Ticks:
    def __init__(self, cast: Cast, dice: Dice) -> None:
        self._cast, self.now, self._dice = cast, dict(cast), dice
        self._rolls, self._events = list[Rolled](), list[Happened]()

    @property
    def down(self) -> list[int]:
        return [each.id for each in self.now.values() if each.is_down]

    def end(self, order: Order) -> None:
        self.now |= {each: expired(self.now[each]) for each in order.up}

    def begin(self, order: Order) -> Order:
        """Goes on past those whom their effects leave unable to act."""
        for _ in range(len(order.fighters) + 1):
            for each in (each for each in order.up if not self.now[each].is_down):
                self._begin(self.now[each])
            if acting(order, self.now) or len(self.down) == len(self.now):
                break
            self.end(order)
            order = order.moved(1, self.down)
        return order.but(begun=True)

    def _begin(self, character: Character) -> None:
        for name, effect in character.parts.effects.items():
            with suppress(Refusal):  # dice that can't be rolled, as by dividing by zero, must not stop the fight
                if effect.damage and effect.rounds != 0 and not character.is_down:
                    amount, roll = roll_amount(stored_amount(effect.damage), self._dice, limits.LARGEST_COUNT)
                    before, character = character, hurt(character, amount, True, self._dice)[0]
                    self._rolls += [Rolled.by(character, roll, is_telling=True)] if roll else []
                    self._events.append(Happened(Hurt(effect=name, harm=harm_between(before, character)), character))
        counted = {
            name: each.but(rounds=each.rounds - 1) if each.rounds else each
            for name, each in character.parts.effects.items()
        }
        self.now[character.id] = character = character.with_parts(effects=counted)
        self._events += [Happened(PassedOver(), character)] if _is_passed_over(character) else []

    @property
    def action(self) -> Action:
        changes = [Change(self._cast[each], now) for each, now in self.now.items() if now != self._cast[each]]
        return Action(Kind.TURN, Visibility.PUBLIC, self._rolls, changes, events=self._events)


def advance(order: Order, cast: Cast, dice: Dice) -> tuple[Order, Action]:
    ticks = _Ticks(cast, dice)
    order = order if order.begun else ticks.begin(order)
    ticks.end(order)
    return ticks.begin(order.next(ticks.down)), ticks.action


def begin(order: Order, cast: Cast, dice: Dice) -> tuple[Order, Action]:
    """For a turn that came to them because someone left, or that is spent."""
    if order.is_spent:
        return advance(order, cast, dice)
    ticks = _Ticks(cast, dice)
    return ticks.begin(order), ticks.action


def untick(lines: Sequence[Line], cast: Cast) -> Action:
    """Takes back a turn's ticks. Harm that has come since is kept, as is an effect that has been changed since."""
    changes, felled = [], {line.character_id for line in lines if isinstance(line.event, Hurt) and line.event.harm.fell}
    for line in (line for line in lines if line.delta and not line.undone and line.character_id in cast):
        assert line.delta is not None
        before = cast[line.character_id or 0]
        after = without(before, line.delta.edits)
        was_hurt = (after.sheet, after.parts.wounds) != (before.sheet, before.parts.wounds)
        if was_hurt and before.is_down and line.character_id not in felled:  # that blow may have had more to give
            raise Refusal(f"{before.name} has been felled since this turn began. Undo that first, and then go back.")
        changes.append(Change(before, after))
    undone = [line.action_id for line in lines[:1] if not line.undone]
    return Action(Kind.UNDO, Visibility.PUBLIC, changes=changes, undoes=undone)
