"""The order of a fight. The turn is kept by character, so that comings and goings never shift it."""

from collections.abc import Collection, Sequence
from functools import reduce

from engine import limits
from engine.errors import Refusal, Remedy
from engine.frozen import FrozenModel

_REMEMBERED_TURNS = 50


class Fighter(FrozenModel):
    character_id: int
    initiative: int
    tiebreak: int
    band: str = ""  # those of one band share a place
    surprised: bool = False
    left_by: int | None = None  # the action that took them out, so that undoing it brings them back

    def shares_place_with(self, other: "Fighter") -> bool:
        return self.character_id == other.character_id or bool(self.band and self.band == other.band)


def _rank(fighter: Fighter) -> tuple[int, int, str]:
    return -fighter.initiative, -fighter.tiebreak, fighter.band


class Turn(FrozenModel):
    """One that is over."""

    character_id: int | None
    round: int
    revision: int
    ticks: int | None


class Order(FrozenModel):
    fighters: tuple[Fighter, ...] = ()
    left: tuple[Fighter, ...] = ()  # initiative is rolled once a fight, so it waits here for their return
    turn: int | None = None  # None until the first turn
    round: int = 0
    revision: int = 0  # counts the turn's messages, so that a tap on an old one does nothing
    begun: bool = True  # the turn's effects have been seen to
    ticks: int | None = None  # the action that saw to them
    waiting_on: int | None = None  # the attack whose last defence will end the turn
    is_spent: bool = False  # blows have landed and the rest were called off, so the turn must pass
    past: tuple[Turn, ...] = ()

    @property
    def ids(self) -> list[int]:
        return [fighter.character_id for fighter in self.fighters]

    @property
    def up(self) -> list[int]:
        return self.place_of(self.turn)

    def place_of(self, character_id: int | None) -> list[int]:
        theirs = [each for each in self.fighters if each.character_id == character_id]
        return [each.character_id for each in self.fighters if theirs and each.shares_place_with(theirs[0])]

    def with_fighters(self, fighters: Sequence[Fighter]) -> "Order":
        """The same ones, changed. Until the round is over nobody crosses the turn, so each has one in it."""
        place = self.ids.index(self.up[-1]) + 1 if self.up else 0
        up = self.but(fighters=tuple(fighters)).up
        done = (each for each in fighters[:place] if each.character_id not in up)
        acting = (each for each in fighters if each.character_id in up)
        to_come = (each for each in fighters[place:] if each.character_id not in up)
        return self.but(fighters=(*sorted(done, key=_rank), *acting, *sorted(to_come, key=_rank)))

    def apart(self, character_id: int) -> "Order":
        """With this one out of its band."""
        band = [each for each in self.place_of(character_id) if each != character_id]
        order = self.but(turn=band[0]) if band and self.turn == character_id else self
        return order.with_fighters(
            [each.but(band="") if each.character_id == character_id else each for each in self.fighters]
        )

    def with_fighter(self, fighter: Fighter) -> "Order":
        if len(self.fighters) >= limits.FIGHTERS:
            raise Refusal(f"A fight has room for {limits.FIGHTERS}.", Remedy.REMOVE_FIGHTERS)
        joining = fighter.but(left_by=None)
        place = next((n for n, each in enumerate(self.fighters) if _rank(each) > _rank(fighter)), len(self.fighters))
        for n, other in enumerate(self.fighters):
            if other.shares_place_with(fighter):
                place, joining = n + 1, joining.but(initiative=other.initiative, tiebreak=other.tiebreak)
        order = self.but(fighters=(*self.fighters[:place], joining, *self.fighters[place:]))
        return order.but(left=tuple(each for each in self.left if each.character_id != fighter.character_id))

    def without(self, ids: Collection[int], down: Collection[int] = (), action_id: int | None = None) -> "Order":
        staying = tuple(each for each in self.fighters if each.character_id not in ids)
        leaving = tuple(each.but(left_by=action_id) for each in self.fighters if each not in staying)
        order = self
        if self.turn in ids and (others := [each for each in self.up if each not in ids]):
            order = self.but(turn=others[0])
        elif self.turn in ids:
            any_stands = any(each.character_id not in down for each in staying)
            order = self.next({*ids, *down} if any_stands else ids) if staying else self.reposted().but(turn=None)
        return order.but(fighters=staying, left=self.left + leaving)

    def readmitting(self, action_id: int) -> "Order":
        """With those that the action took out, as far as there is room. The turn stays where it is."""
        returning = [each for each in self.left if each.left_by == action_id]
        return reduce(Order.with_fighter, returning[: limits.FIGHTERS - len(self.fighters)], self)

    def earlier(self, character_id: int) -> Fighter | None:
        return next((each for each in self.left if each.character_id == character_id), None)

    def reposted(self) -> "Order":
        """The same turn, on a new message."""
        return self.but(revision=self.revision + 1, waiting_on=None, is_spent=False)

    def next(self, down: Collection[int] = ()) -> "Order":
        if not self.fighters:
            raise Refusal("Nobody is in this fight yet.", Remedy.ADD_FIGHTERS)
        over = Turn(character_id=self.turn, round=self.round, revision=self.revision, ticks=self.ticks)
        return self.moved(1, down).but(past=(*self.past, over)[-_REMEMBERED_TURNS:], begun=False, ticks=None)

    def back(self, down: Collection[int] = ()) -> "Order":
        """To the last turn whose fighter is still here, or past what is remembered, the place before."""
        past = tuple(each for each in self.past if each.character_id in self.ids or each.round == 0)
        last = past[-1] if past else None
        if last:
            earlier = self.reposted().but(turn=last.character_id, round=last.round)
        elif self.turn is None or (earlier := self.moved(-1, down)).round < 1:
            raise Refusal("There is no earlier turn to go back to.")
        return earlier.but(
            past=self.past[: self.past.index(last)] if last else (), begun=True, ticks=last.ticks if last else None
        )

    def moved(self, step: int, down: Collection[int]) -> "Order":
        ids, up = self.ids, self.up
        standing = set(ids) - set(down) or set(ids)
        place = ids.index(up[-1 if step > 0 else 0]) if up else len(ids) - 1
        rounds = self.round
        while True:
            wrapped, place = divmod(place + step, len(ids))
            rounds += wrapped
            fighters = tuple(sorted(self.fighters, key=_rank)) if rounds > self.round else self.fighters
            if (fighter := fighters[place]).character_id in standing and not (rounds == 1 and fighter.surprised):
                return self.reposted().but(turn=fighter.character_id, round=rounds, fighters=fighters)
