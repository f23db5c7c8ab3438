"""What a custom game's file says about making a character."""

from engine.dice.odds import QUICK, cached_odds
from engine.dice.rolling import Roller
from engine.dice.tree import Node
from engine.errors import Refusal
from engine.games.custom import file_schema
from engine.games.custom.formulas import Formulas, middle_face
from engine.games.custom.mistakes import checking, has_mistakes, report
from engine.games.custom.stats import ATTRIBUTES, CHOSEN_FIRST, SKILLS, Stat, Stats, chosen_first
from engine.rules.sheets import FREE_ENTRY, Option
from engine.text.wording import count, listed, number

_MOST_RANGES_TRIED = 10


class CreationRules:
    """A file's [creation], with its formulas parsed and checked against the attributes' ranges."""

    def __init__(self, file: file_schema.GameFile, stats: Stats, formulas: Formulas) -> None:
        given = self.given = file.creation
        ways = [way for way in ("roll", "array", "points") if getattr(given, way) is not None]
        if len(ways) > 1:
            report(f"it has {listed(ways)}, and can have only one of them.", "creation")
        if given.assign and given.roll is None and not has_mistakes(("creation", "roll")):
            report("this places rolled results, so it needs a roll.", "creation", "assign")
        # The attributes that have no roll of their own.
        self.placed = [stat for stat in stats.of_kind(ATTRIBUTES) if file.attributes[stat.name].roll is None]
        self.rolls = self._read_rolls(file, stats, formulas, has_a_way=bool(ways))
        with checking("creation", "skill_points"):
            self.skill_points = formulas.read(given.skill_points, chosen_first(file), CHOSEN_FIRST, dice=False)
            if self.skill_points != 0 and not stats.of_kind(SKILLS):
                raise Refusal("There is nothing to spend them on. Add [skills].")
        self.array: dict[str, int] | None = None
        has_ranges = not has_mistakes((ATTRIBUTES,))
        if given.array is not None and has_ranges:
            with checking("creation", "array"):
                self.array = _place_array(list(given.array), self.placed)
        room = sum(stat.high - stat.low for stat in self.placed)
        if has_ranges and not 0 <= (given.points or 0) <= room:
            report(f"the attributes have room for 0 to {room:,}, counted from each one's min.", "creation", "points")
        self.methods = [FREE_ENTRY]
        if ways or self.rolls:
            self.methods.insert(0, Option("Guided", self._in_words(), id="guided"))

    def _read_rolls(
        self, file: file_schema.GameFile, stats: Stats, formulas: Formulas, has_a_way: bool
    ) -> dict[str, Node]:
        """Parse the dice for each attribute that is rolled: its own, or else those under [creation]."""
        rolls = {}
        for stat in stats.of_kind(ATTRIBUTES):
            own_roll = file.attributes[stat.name].roll
            typed = self.given.roll if own_roll is None else own_roll
            if typed is None:
                continue
            place = ("creation",) if own_roll is None else (ATTRIBUTES, stat.name)
            with checking(*place, "roll"):
                if self.placed and not has_a_way:
                    raise Refusal(f"{self.placed[0].name} has no roll. Add one, or a roll or an array to [creation].")
                rolls[stat.name] = formulas.read(typed, (), "only dice and numbers")
                if not has_mistakes((ATTRIBUTES, stat.name), (*place, "roll")):
                    _require_fit(stat, rolls[stat.name], is_worth_trying=len(rolls) <= _MOST_RANGES_TRIED)
        return rolls

    def _in_words(self) -> str:
        """Describe how the file has a new character's attributes set: by an array, by points or by rolling."""
        given = self.given
        if given.array is not None:
            return f"Place {listed(map(number, given.array))} among the attributes"
        if given.points is not None:
            return f"Share {count(given.points, 'point')} among the attributes, on top of each one's least"
        return f"Roll {given.roll or 'the dice'} for each attribute{', and place them freely' if given.assign else ''}"


def _require_fit(stat: Stat, roll: Node, is_worth_trying: bool) -> None:
    """Refuse a roll that can fall outside the stat's range. One that explodes, or is not tried, is clamped later."""
    odds = cached_odds(roll, {}, QUICK) if is_worth_trying else None
    for end in (Roller(middle_face, {}).value(roll).total, *(odds.ends if odds else ())):
        if end is not None and not stat.low <= end <= stat.high:
            span = f"{number(stat.low)} to {number(stat.high)}"
            raise Refusal(f"This can come to {number(end)}, and {stat.name} runs from {span}. Change its min or max.")


def _place_array(array: list[int], attributes: list[Stat]) -> dict[str, int]:
    """Give each attribute a number from the array: in the file's order, if their ranges allow that."""
    if len(array) != len(attributes):
        raise Refusal(f"This has {count(len(array), 'number')}, for {count(len(attributes), 'attribute')}.")
    in_order = list(zip(attributes, array, strict=True))
    if all(stat.low <= value <= stat.high for stat, value in in_order):
        return {stat.name: value for stat, value in in_order}
    placed = {}
    for stat in sorted(attributes, key=lambda attribute: attribute.high):
        if not (fitting := [value for value in array if stat.low <= value <= stat.high]):
            span = f"{number(stat.low)} to {number(stat.high)}"
            raise Refusal(f"No number is left for {stat.name}, which runs from {span}. Change its min or max.")
        placed[stat.name] = array.pop(array.index(min(fitting)))
    return placed
