"""The order of a fight. The turn is kept by character, so that comings and goings never shift it."""

from collections.abc import Collection
from functools import reduce

from engine import limits
from engine.errors import Refusal, Remedy
from engine.frozen import Frozen


class Fighter(Frozen):
    character_id: int
    initiative: int
    tiebreak: int
    left_by: int | None = None  # the action that took them out, so that undoing it brings them back


class Order(Frozen):
    fighters: tuple[Fighter, ...] = ()
    left: tuple[Fighter, ...] = ()  # initiative is rolled once a fight, so it waits here for their return
    turn: int | None = None  # None until the first turn
    round: int = 0
    revision: int = 0  # counts moves of the turn, so that a stale Next or Back does nothing

    @property
    def ids(self) -> list[int]:
        return [fighter.character_id for fighter in self.fighters]

    def with_fighter(self, fighter: Fighter) -> "Order":
        if len(self.fighters) >= limits.FIGHTERS:
            raise Refusal(f"A fight has room for {limits.FIGHTERS}.", Remedy.REMOVE_FIGHTERS)
        joining = fighter.but(left_by=None)
        ranked = sorted((*self.fighters, joining), key=lambda each: (-each.initiative, -each.tiebreak))
        return self.but(fighters=tuple(ranked), left=tuple(each for each in self.left if each != fighter))

    def without(self, ids: Collection[int], down: Collection[int] = (), action_id: int | None = None) -> "Order":
        staying = tuple(each for each in self.fighters if each.character_id not in ids)
        leaving = tuple(each.but(left_by=action_id) for each in self.fighters if each not in staying)
        order = self
        if self.turn in ids:
            any_stands = any(each.character_id not in down for each in staying)
            skipped = {*ids, *down} if any_stands else ids
            order = self.next(skipped) if staying else self.but(turn=None, revision=self.revision + 1)
        return order.but(fighters=staying, left=self.left + leaving)

    def readmitting(self, action_id: int) -> "Order":
        """With those that the action took out, as far as there is room. The turn stays where it is."""
        returning = [each for each in self.left if each.left_by == action_id]
        return reduce(Order.with_fighter, returning[: limits.FIGHTERS - len(self.fighters)], self)

    def earlier(self, character_id: int) -> Fighter | None:
        return next((each for each in self.left if each.character_id == character_id), None)

    def next(self, down: Collection[int] = ()) -> "Order":
        if not self.fighters:
            raise Refusal("Nobody is in this fight yet.", Remedy.ADD_FIGHTERS)
        return self._move(1, down)

    def back(self, down: Collection[int] = ()) -> "Order":
        if self.turn is None or (earlier := self._move(-1, down)).round < 1:
            raise Refusal("There is no earlier turn to go back to.")
        return earlier

    def _move(self, step: int, down: Collection[int]) -> "Order":
        ids = self.ids
        standing = set(ids) - set(down) or set(ids)
        place = ids.index(self.turn) if self.turn is not None else len(ids) - 1
        rounds = self.round
        while True:
            wrapped, place = divmod(place + step, len(ids))
            rounds += wrapped
            if ids[place] in standing:
                return self.but(turn=ids[place], round=rounds, revision=self.revision + 1)
