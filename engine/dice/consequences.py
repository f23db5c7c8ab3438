"""What a roll does to sheets, with every formula worked out, and what it keeps so that it can be followed up."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Annotated, NamedTuple

from pydantic import Field, InstanceOf

from engine import limits
from engine.dice.operations import Value
from engine.frozen import FrozenModel
from engine.text.wording import number, signed

_Name = Annotated[str, Field(max_length=limits.NAME_LENGTH)]
_Length = Annotated[int, Field(ge=1, le=limits.LARGEST_NUMBER)]
_Amount = Annotated[int, Field(ge=0, le=limits.LARGEST_AMOUNT)]


class NewEffect(FrozenModel):
    """An effect that is to be put on a character."""

    name: _Name
    modifier: int = Field(0, ge=-limits.MODIFIER, le=limits.MODIFIER)
    on: _Name = ""
    damage: str = ""
    rounds: _Length | None = None
    checks: _Length | None = None


class Amounts(FrozenModel):
    """The changes that a roll is to make to one character: numbers to move, set or refill, ticks and an effect."""

    change: dict[str, int] = {}
    set: dict[str, int] = {}
    refill: tuple[str, ...] = ()
    ticks: dict[str, bool] = {}  # skills to tick or untick
    effect: NewEffect | None = None
    follows_roll: bool = False  # a switch's or an action's, from the roll's lines, so replaced as an outcome's are

    def __bool__(self) -> bool:
        return self.changes_sheet or self.effect is not None

    @property
    def changes_sheet(self) -> bool:
        return bool(self.change or self.set or self.refill or self.ticks)

    def without(self, names: Collection[str]) -> "Amounts":
        """Return these amounts, less those for the named numbers and effect."""
        return self.but(
            change={name: amount for name, amount in self.change.items() if name not in names},
            set={name: value for name, value in self.set.items() if name not in names},
            effect=None if self.effect and self.effect.name in names else self.effect,
        )

    def without_setting(self, names: Collection[str]) -> "Amounts":
        """Return these amounts, less any that set one of the named numbers to a value."""
        return self.but(set={name: value for name, value in self.set.items() if name not in names})


NO_AMOUNTS = Amounts()
"""A changed copy of this is quicker to make than a new one, whose defaults pydantic copies."""


def paying(cost: Mapping[str, int]) -> Amounts:
    """Return the amounts that take a cost off a sheet."""
    return NO_AMOUNTS.but(change={name: -amount for name, amount in cost.items()})


class Save(FrozenModel):
    """The saving throw that lets an action's target escape its consequences."""

    trait: str
    difficulty: str | None = None  # as someone would type it
    rests_on_sheet: bool = False  # its difficulty comes from the numbers of whoever acts
    half: bool = False  # a target who passes still takes half of the damage


class TargetAmounts(FrozenModel):
    """What is to be done to each target of an action."""

    damage: _Amount | None = None
    heal: _Amount | None = None
    amounts: Amounts = Amounts()
    save: Save | None = None


class Copies(FrozenModel):
    """The names of the consequences that would show an NPC's number, if it is an NPC who rolls or is rolled against."""

    in_cost: tuple[str, ...] = ()  # party counters that are paid by the roller's numbers, with no dice
    to_party: tuple[str, ...] = ()  # party counters that are otherwise moved by them
    to_targets: tuple[str, ...] = ()  # whatever any outcome's targets get from them
    to_party_by_targets: tuple[str, ...] = ()  # the party counters among those
    of_difficulty: tuple[str, ...] = ()  # whatever the roller gets from a secret difficulty


class Consequences(FrozenModel):
    """All that follows from one roll, in the order in which it is applied."""

    cost: dict[str, int] = {}
    own: tuple[Amounts, ...] = ()  # of its switches, its action or its follow-up
    targets: TargetAmounts | None = None
    outcome: Amounts = Amounts()
    outcome_targets: TargetAmounts | None = None
    replaces_outcome: bool = False  # a follow-up changed the outcome or its numbers, so the earlier ones are taken back
    copies: Copies | None = None  # until `without_leaks` has dealt with them
    left_out: tuple[str, ...] = ()  # the names of those that it took out
    set_from: dict[str, int] = {}  # on a secret roll, what each number that it has yet to set was when it was rolled

    def __bool__(self) -> bool:
        return any(self.__dict__.values())

    def without_setting(self, names: Collection[str]) -> "Consequences":
        """Return these consequences, with none of the roller's named numbers set."""
        own = tuple(amounts.without_setting(names) for amounts in self.own)
        return self.but(own=own, outcome=self.outcome.without_setting(names))

    @property
    def has_save(self) -> bool:
        return any(part and part.save for part in (self.targets, self.outcome_targets))

    @property
    def target_parts(self) -> list[tuple[TargetAmounts, int | None]]:
        """What it does to its targets, each with its `Change.outcome_of`."""
        follows_roll = self.targets and self.targets.amounts.follows_roll
        parts = (self.targets, 0 if follows_roll else None), (self.outcome_targets, 0)
        return [(part, outcome_of) for part, outcome_of in parts if part]


def describe_own_amounts(consequences: Consequences) -> list[str]:
    """Return phrases for what a roll is to do to whoever made it, such as "Oil −1"."""
    phrases = []
    for amounts in (paying(consequences.cost), *consequences.own, consequences.outcome):
        phrases += [f"{name} {signed(amount)}" for name, amount in amounts.change.items() if amount]
        phrases += [f"{name} becomes {number(value)}" for name, value in amounts.set.items()]
        phrases += [f"{name} is refilled" for name in amounts.refill]
        phrases += [f"{name} is {'ticked' if is_ticked else 'unticked'}" for name, is_ticked in amounts.ticks.items()]
        phrases += [amounts.effect.name] if amounts.effect else []
    return phrases


def describe_left_out(name: str) -> str:
    """Say that a consequence was not applied."""
    return f"{name} is left alone, as it would show an NPC’s number"


class Addition(FrozenModel):
    """An amount that a follow-up has added to one line of a roll."""

    line: str
    amount: int
    follow_up: str


RecordedDice = dict[str, tuple[tuple[int, ...], ...]]
"""For each pool, the random numbers behind each of its dice, with those of the die's rerolls and bursts."""


class FallenDie(NamedTuple):
    """A die's value, and where it is in `RecordedDice`."""

    value: int
    formula: str  # the name of the formula that its pool is in
    pool: str
    position: int
    offset: int  # above 0 for a die that a burst added


@dataclass(frozen=True, slots=True)
class LineValues:
    """What a roll's lines came to. These follow from the rest of its state, so a comparison ignores them."""

    by_name: Mapping[str, Value] = field(default_factory=dict, compare=False)
    fallen: Sequence[FallenDie] = field(default=(), compare=False)


class RollState(FrozenModel):
    """All that is needed to work a roll out again, whatever has happened to the sheet since."""

    digest: str  # of the game file that it was rolled by
    numbers: dict[str, int]
    labels: dict[str, str] = {}  # what a card calls the names that a check provides
    checked: dict[str, tuple[str, ...]] = {}  # the stats that `skill` and `attribute` stand for
    secret: tuple[str, ...] = ()  # the names that would give away someone else's numbers
    dice: RecordedDice = {}
    additions: tuple[Addition, ...] = ()
    outcome_index: int = 0
    lines: InstanceOf[LineValues] = Field(default=LineValues(), exclude=True)  # empty once it has been stored
