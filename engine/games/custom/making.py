"""What a file says about making a character."""

from engine.dice.odds import QUICK, odds_of
from engine.dice.rolling import Roller
from engine.dice.tree import Node
from engine.errors import Refusal
from engine.games.custom import format
from engine.games.custom.formulas import Formulas, at, middle_face
from engine.games.custom.traits import ATTRIBUTES, SKILLS, Stat, Stats
from engine.rules.sheets import FREE_ENTRY, Option
from engine.text.wording import count, listed, number

_MOST_RANGES_TRIED = 10


class Making:
    def __init__(self, file: format.GameFile, stats: Stats, formulas: Formulas) -> None:
        given = self.given = file.creation
        ways = [way for way in ("roll", "array", "points") if getattr(given, way) is not None]
        if len(ways) > 1:
            raise Refusal(f"creation: it has {listed(ways)}, and can have only one of them.")
        if given.assign and given.roll is None:
            raise Refusal("creation, assign: this places rolled results, so it needs a roll.")
        attributes = stats.of_kind(ATTRIBUTES)
        self.placed = [each for each in attributes if file.attributes[each.name].roll is None]
        """Those that have no roll of their own."""
        self.rolls: dict[str, Node] = {}
        for stat in attributes:
            own = file.attributes[stat.name].roll
            with at(*(("creation",) if own is None else (ATTRIBUTES, stat.name)), "roll"):
                if own is not None and self.placed and not ways:
                    raise Refusal(f"{self.placed[0].name} has no roll. Add one, or a roll or an array to [creation].")
                if (typed := given.roll if own is None else own) is not None:
                    self.rolls[stat.name] = formulas.read(typed, (), "only dice and numbers")
                    _require_fit(stat, self.rolls[stat.name], is_worth_trying=len(self.rolls) <= _MOST_RANGES_TRIED)
        with at("creation", "skill_points"):
            self.skill_points = formulas.read(given.skill_points, file.attributes, "attributes", dice=False)
            if self.skill_points != 0 and not stats.of_kind(SKILLS):
                raise Refusal("There is nothing to spend them on. Add [skills].")
        with at("creation", "array"):
            self.array = None if given.array is None else _fitted(list(given.array), self.placed)
        room = sum(each.high - each.low for each in self.placed)
        if not 0 <= (given.points or 0) <= room:
            raise Refusal(f"creation, points: the attributes have room for 0 to {room:,}, counted from each one's min.")
        is_guided = bool(ways or self.rolls)
        self.methods = [*([Option("Guided", self._in_words(), id="guided")] if is_guided else []), FREE_ENTRY]

    def _in_words(self) -> str:
        given = self.given
        if given.array is not None:
            return f"Place {listed(map(number, given.array))} among the attributes"
        if given.points is not None:
            return f"Share {count(given.points, 'point')} among the attributes, on top of each one's least"
        return f"Roll {given.roll or 'the dice'} for each attribute{', and place them freely' if given.assign else ''}"


def _require_fit(stat: Stat, roll: Node, is_worth_trying: bool) -> None:
    """One that can burst, or is too much work to try, is held to the range when it is rolled."""
    odds = odds_of(roll, {}, QUICK) if is_worth_trying else None
    for end in (Roller(middle_face, {}).value(roll).total, *(odds.ends if odds else ())):
        if end is not None and not stat.low <= end <= stat.high:
            span = f"{number(stat.low)} to {number(stat.high)}"
            raise Refusal(f"This can come to {number(end)}, and {stat.name} runs from {span}. Change its min or max.")


def _fitted(array: list[int], attributes: list[Stat]) -> dict[str, int]:
    """In the file's order, if the ranges allow that."""
    if len(array) != len(attributes):
        raise Refusal(f"This has {count(len(array), 'number')}, for {count(len(attributes), 'attribute')}.")
    if all(each.low <= value <= each.high for each, value in zip(attributes, array, strict=True)):
        return {each.name: value for each, value in zip(attributes, array, strict=True)}
    placed = {}
    for stat in sorted(attributes, key=lambda each: each.high):
        if not (fitting := [value for value in array if stat.low <= value <= stat.high]):
            span = f"{number(stat.low)} to {number(stat.high)}"
            raise Refusal(f"No number is left for {stat.name}, which runs from {span}. Change its min or max.")
        placed[stat.name] = array.pop(array.index(min(fitting)))
    return placed
