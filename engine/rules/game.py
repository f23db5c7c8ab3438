"""What a game provides. Each part is a protocol that a plain module satisfies."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Generic, Protocol, TypeVar

from engine.dice.rolls import Dice, Difficulty, Modifier, Outcome, Roll, Throw
from engine.errors import Refusal, Remedy
from engine.rules.fighting import Effects, Exchange, Happening, Health, Strike, Weapon
from engine.rules.house import HouseRuleEditor
from engine.rules.plans import Level, Plan
from engine.rules.screens import Form, Section, Step, Topic
from engine.rules.sheets import Answers, Draft, Option, Reading, Setting, Sheet, Trait
from engine.text.names import Named

S = TypeVar("S", bound=Sheet)
S_in = TypeVar("S_in", bound=Sheet, contravariant=True)
S_out = TypeVar("S_out", bound=Sheet, covariant=True)
Part = TypeVar("Part")


class Creation(Protocol[S_out]):
    def methods(self) -> Sequence[Option]:
        """The ways of making a character at this table, default first."""

    def roll(self, method: str, dice: Dice) -> tuple[Throw, ...]:
        """Every die that the method needs."""

    def steps(self, draft: Draft) -> Sequence[Step]: ...

    def answer(self, draft: Draft, key: str, values: Sequence[str]) -> Answers:
        """The answers once the form or pick called `key` is filled in."""

    def suggest(self, draft: Draft) -> Answers:
        """The answers so far, with a sensible choice for all that is left."""

    def finish(self, draft: Draft) -> S_out: ...


class Checks(Protocol[S_in]):
    def traits(self, sheet: S_in | None) -> Sequence[Trait]:
        """What this sheet can check; without one, what any sheet can."""

    def number(self, sheet: S_in, trait: Trait) -> int:
        """As it stands on the sheet."""

    def value(self, sheet: S_in, trait: Trait) -> str:
        """As it would be rolled now, in words."""

    def difficulties(self) -> Sequence[Level]: ...

    def difficulty(self, typed: str | None, trait: Trait | None) -> Difficulty:
        """The one that is typed, or else the default."""

    def require_usable(self, modifiers: Sequence[Modifier]) -> None:
        """Refuses those that no check could be rolled with."""

    def chance(self, sheet: S_in, plan: Plan) -> float | None:
        """At once. None if it has not been reckoned, or can't be."""

    def roll(self, sheet: S_in, plan: Plan, dice: Dice) -> Roll:
        """With its outcome, and every number that it was judged by."""

    def oppose(self, sheet: S_in, plan: Plan, rival: S_in, rival_plan: Plan, dice: Dice) -> tuple[Roll, Roll]: ...

    def working(self, roll: Roll) -> str:
        """The line that anyone can check by hand. A veiled roll has totals but no dice."""


class SlowOdds(Protocol[S_in]):
    """For a game whose odds may take long."""

    def odds_job(self, sides: Sequence[tuple[S_in, Plan]]) -> Callable[[], None] | None:
        """The slow work, unless it is done, after which this check or opposed pair has its chance."""

    def outcomes(self, sheet: S_in, plan: Plan) -> Sequence[tuple[Outcome, float]]: ...


class Display(Protocol[S_in]):
    def sections(self, sheet: S_in) -> Sequence[Section]: ...

    def readings(self, sheet: S_in) -> Sequence[Reading]:
        """Whatever the log should mention if it changes."""

    def introduction(self, sheet: S_in) -> Sequence[Section]:
        """What the table is shown of a new character."""

    def gains(self, sheet: S_in) -> Sequence[Section]:
        """Where each gain since creation came from."""

    def chart(self, sheet: S_in) -> Sequence[Sequence[str]]:
        """The difficulty chart of a printed sheet, headings first."""

    def remarks(self, sheet: S_in) -> Mapping[str, Sequence[str]]:
        """What a GM would want to know of a sheet from elsewhere, under headings."""


class Editing(Protocol[S]):
    def correctable(self, sheet: S) -> Sequence[Named]: ...

    def meanings(self) -> Sequence[Named]:
        """The things that setting a number can mean, if there is more than one."""

    def correct(self, sheet: S, name: str, value: int, meaning: str | None) -> S: ...

    def own_skills(self, sheet: S) -> Sequence[Named]: ...

    def add_skill(self, sheet: S, name: str, attributes: str | None) -> S: ...

    def rename_skill(self, sheet: S, name: str, typed: str) -> S: ...

    def remove_skill(self, sheet: S, name: str, by_gm: bool) -> S: ...


class Points(Protocol[S]):
    def pools(self, sheet: S) -> Sequence[Form]:
        """A form for each pool that has points left."""

    def spend(self, sheet: S, key: str, values: Sequence[str]) -> S: ...

    def award(self, sheet: S, points: int, note: str) -> S:
        """Less than none takes back what is unspent."""

    def unspent_awards(self, sheet: S) -> int:
        """Return the points left in the pool that awards go into."""


class Training(Protocol[S]):
    def train(self, sheet: S, trait: Trait, minutes: int) -> S: ...

    def can_raise(self, sheet: S, skill: str) -> bool: ...

    def raise_skill(self, sheet: S, skill: str) -> S:
        """The gain from a critical."""


class Experience(Protocol[S]):
    EARNED: int  # by a lucky roll

    def held(self, sheet: S) -> int: ...

    def add(self, sheet: S, xp: int) -> S:
        """Less than none takes away what there is to take."""

    def earns(self, sheet: S, roll: Roll) -> str:
        """What is lucky about this roll, if anything is."""

    def cost(self, roll: Roll) -> int:
        """What would turn this failed check into a success."""

    def amend(self, roll: Roll, xp: int) -> Roll:
        """Either side of a check, once the side that started it has spent this."""


@dataclass(frozen=True)
class Helping(Generic[S]):
    most: int  # helpers at once
    on_success: int = 0  # what a helper's own check adds, if it succeeds
    lends: Callable[[S, Plan], int] | None = None  # or else what a helper adds with no roll


class Gear(Protocol[S]):
    def items(self, sheet: S) -> Sequence[Named]: ...

    def weapons(self, sheet: S) -> Sequence[Weapon]: ...

    def in_hand(self, sheet: S) -> Weapon: ...

    def weapon_skills(self, sheet: S) -> Sequence[Named]: ...

    def in_use(self, sheet: S) -> Sequence[str]:
        """The items that are held or worn, and would be worth keeping if they were put away."""

    def equip(self, sheet: S, item: str, by_gm: bool) -> S: ...

    def invent(self, sheet: S, name: str, skill: str, damage: int) -> S: ...


class Fights(Protocol[S]):
    def npc(self, blank: S, strength: int) -> S:
        """A ready sheet. `strength` is a position in `combat.STRENGTHS`."""

    def is_down(self, sheet: S) -> bool:
        """Every check asks this, so it is quick."""

    def health(self, sheet: S) -> Health: ...

    def initiative(self, sheet: S, dice: Dice, effects: Effects) -> tuple[Roll, int]:
        """The roll for order, and the number that breaks a tie."""

    def declare(self, sheet: S, strike: Strike) -> Strike:
        """As the game will have it, or else refused."""

    def defences(self, strike: Strike | None) -> Sequence[str]:
        """Those that can answer it, or all that there are. The last of all is to make none."""

    def best_defence(self, strike: Strike, target: S) -> str: ...

    def resolve(
        self, strike: Strike, attacker: S, target: S, defence: str, dice: Dice, effects: Effects
    ) -> Exchange[S]: ...

    def damage(self, sheet: S, amount: int, direct: bool, dice: Dice, effects: Effects) -> Exchange[S]: ...

    def tell(self, happening: Happening, veiled: bool) -> str:
        """Words to follow a name. Veiled ones give away nothing of that sheet, and may be none."""

    def heal(self, sheet: S, amount: int) -> S: ...

    def rest(self, sheet: S, minutes: int) -> S: ...


class Files(Protocol[S]):
    def write(self, sheet: S) -> dict[str, object]: ...

    def read(self, blank: S, document: Mapping[str, object]) -> S: ...


@dataclass(frozen=True, kw_only=True, eq=False)
class Game(Option, Generic[S]):
    """A game as one table plays it, house rules and all."""

    blank: S  # an empty sheet, which carries those rules to each that is made from it
    creation: Creation[S]
    checks: Checks[S]
    display: Display[S]
    slow_odds: SlowOdds[S] | None = None
    editing: Editing[S] | None = None
    counters: Callable[[S], Sequence[Reading]] | None = None  # which `editing` moves
    points: Points[S] | None = None
    training: Training[S] | None = None
    experience: Experience[S] | None = None
    helping: Helping[S] | None = None
    gear: Gear[S] | None = None
    fights: Fights[S] | None = None
    files: Files[S] | None = None
    house_rule_editor: HouseRuleEditor | None = None
    settings: tuple[Setting, ...] = ()
    topics: tuple[Topic, ...] = ()
    about_defences: str = ""  # what someone who must pick one should know
    switches: tuple[Named, ...] = ()
    takes_numbers: bool = False  # any number is a difficulty
    rolls: Mapping[str, str] = field(default_factory=dict)  # saved rolls that every character has
    templates: Mapping[str, S] = field(default_factory=dict)
    digest: str = ""  # of its file, if it is from one
    weight: int = 0  # about how many bytes it holds
    plans_read: dict[object, Plan] = field(default_factory=dict)  # a few, by what was typed

    def load(self, document: str) -> S:
        return self.blank.filled_from(document)

    def whole(self, sheet: S) -> S:
        """As a file would hold it. Refuses one that no file could, such as one whose weapon needs a lost skill."""
        return self.files.read(self.blank, self.files.write(sheet)) if self.files else sheet

    def plans(self, trait: Trait) -> list[Plan]:
        """One at each difficulty."""
        names = [each.name for each in self.checks.difficulties()]
        usual = self.checks.difficulty(None, trait)
        return [Plan(trait, self.checks.difficulty(each, trait)) for each in names if usual] or [Plan(trait, usual)]

    def need(self, part: Part | None, lacking: str, remedy: Remedy | None = None) -> Part:
        if part is None:
            raise Refusal(f"{self.name} has no {lacking}.", remedy)
        return part

    def need_editing(self) -> Editing[S]:
        return self.need(self.editing, "rules for changing a sheet")

    def need_points(self) -> Points[S]:
        return self.need(self.points, "skill points", Remedy.READ_ABOUT_GROWTH)

    def need_training(self) -> Training[S]:
        return self.need(self.training, "training", Remedy.READ_ABOUT_GROWTH)

    def need_experience(self) -> Experience[S]:
        return self.need(self.experience, "XP", Remedy.READ_ABOUT_GROWTH)

    def need_house_rule_editor(self) -> HouseRuleEditor:
        return self.need(
            self.house_rule_editor, "house rules: its file is the place to change it", Remedy.EDIT_GAME_FILE
        )

    def need_gear(self) -> Gear[S]:
        return self.need(self.gear, "weapons")

    def need_fights(self) -> Fights[S]:
        return self.need(self.fights, "rules for fights")

    def need_files(self) -> Files[S]:
        return self.need(self.files, "character files")


def weapon_items(gear: Gear[S], sheet: S) -> list[Named]:
    """The weapons among a sheet's items, as names to pick from."""
    names = {weapon.name for weapon in gear.weapons(sheet)}
    return [item for item in gear.items(sheet) if item.name in names]
