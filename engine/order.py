"""The order of a fight. The turn is kept by character, so that comings and goings never shift it."""

from collections.abc import Collection

from engine import limits
from engine.errors import Refusal
from engine.values import Value


class Fighter(Value):
    character_id: int
    initiative: int
    tiebreak: int


class Order(Value):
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
            raise Refusal(f"A fight has room for {limits.FIGHTERS}. A GM can make some with /fight remove.")
        ranked = sorted((*self.fighters, fighter), key=lambda each: (-each.initiative, -each.tiebreak))
        return self.but(fighters=tuple(ranked), left=tuple(each for each in self.left if each != fighter))

    def without(self, character_id: int, down: Collection[int] = ()) -> "Order":
        order = self
        if self.turn == character_id:
            others = set(self.ids) - {character_id}
            skipped = {*down, character_id} if others - set(down) else ()
            order = self.next(skipped) if others else self.but(turn=None, revision=self.revision + 1)
        leaving = tuple(each for each in self.fighters if each.character_id == character_id)
        return order.but(
            fighters=tuple(each for each in self.fighters if each not in leaving), left=self.left + leaving
        )

    def earlier(self, character_id: int) -> Fighter | None:
        return next((each for each in self.left if each.character_id == character_id), None)

    def next(self, down: Collection[int] = ()) -> "Order":
        if not self.fighters:
            raise Refusal("Nobody is in this fight yet. Tap Join, or add someone with /fight add.")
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
