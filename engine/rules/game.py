"""The `Game` object, and the protocols for its parts. A module or an object can satisfy each protocol."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Generic, Protocol, TypeVar

from engine.dice.rolls import Dice, Difficulty, Modifier, Outcome, Roll, Throw
from engine.dice.tree import Node
from engine.errors import Refusal, Remedy
from engine.random_tables.rows import FixedTable
from engine.rules.consequences import ActionRules, ConsequenceRules
from engine.rules.fighting import Effects, Exchange, ExchangeStep, Health, Strike, Weapon
from engine.rules.house import HouseRuleEditor
from engine.rules.plans import Level, Plan
from engine.rules.screens import Form, Section, Step, Topic
from engine.rules.sheets import Answers, Draft, Option, Setting, Sheet, SheetValue, Trait
from engine.text.names import Named

S = TypeVar("S", bound=Sheet)
S_in = TypeVar("S_in", bound=Sheet, contravariant=True)
S_out = TypeVar("S_out", bound=Sheet, covariant=True)
Part = TypeVar("Part")

FormerNames = tuple[tuple[str, ...], ...]
"""For each entry of a game file that was renamed or has gone: its part of the file, its latest name, and its others."""


class Creation(Protocol[S_out]):
    """How a game makes a character: it rolls all the dice first, and then asks for choices step by step."""

    def methods(self) -> Sequence[Option]:
        """Return the ways of making a character at this table, with the default first."""

    def roll(self, method: str, dice: Dice) -> tuple[Throw, ...]:
        """Roll every die that this method of making a character needs."""

    def steps(self, draft: Draft) -> Sequence[Step]:
        """Return the screens to show for a draft, given its answers so far."""

    def answer(self, draft: Draft, key: str, values: Sequence[str]) -> Answers:
        """Return the draft's answers once the form or menu with this key is filled in with these values."""

    def suggest(self, draft: Draft) -> Answers:
        """Return the draft's answers, with a sensible choice for everything that is left."""

    def finish(self, draft: Draft) -> S_out:
        """Return the finished sheet, or refuse if something must still be chosen."""


class Checks(Protocol[S_in]):
    """How a game rolls and judges a check."""

    def traits(self, sheet: S_in | None) -> Sequence[Trait]:
        """Return what this sheet can check or, with no sheet, what any sheet can."""

    def number(self, sheet: S_in, trait: Trait) -> int:
        """Return a trait's number as it stands on the sheet."""

    def value(self, sheet: S_in, trait: Trait) -> str:
        """Describe a trait as it would be rolled now, such as "3 dice"."""

    def difficulties(self) -> Sequence[Level]:
        """Return the named difficulties that a player can pick."""

    def difficulty(self, typed: str | None, trait: Trait | None) -> Difficulty:
        """Parse a typed difficulty, or return the default if none was typed."""

    def require_usable(self, modifiers: Sequence[Modifier]) -> None:
        """Refuse modifiers that no check could be rolled with."""

    def chance(self, sheet: S_in, plan: Plan) -> float | None:
        """Return the chance of success at once, or None if it has not been computed or cannot be."""

    def roll(self, sheet: S_in, plan: Plan, dice: Dice) -> Roll:
        """Roll a check. The result holds its outcome and every number that it was judged by."""

    def oppose(self, sheet: S_in, plan: Plan, rival: S_in, rival_plan: Plan, dice: Dice) -> tuple[Roll, Roll]:
        """Roll an opposed check, and return the acting side's roll and the rival's."""

    def describe_roll(self, roll: Roll) -> str:
        """Write out a roll's arithmetic on one line. A redacted roll has totals but no dice."""


class SlowOdds(Protocol[S_in]):
    """Computes odds ahead of time, for a game in which they may take long."""

    def odds_job(self, sides: Sequence[tuple[S_in, Plan]]) -> Callable[[], None] | None:
        """Return a function that computes and caches the odds of one check or an opposed pair, or None if cached."""

    def outcomes(self, sheet: S_in, plan: Plan) -> Sequence[tuple[Outcome, float]]:
        """Return each outcome with its cached chance, or nothing if the odds have not been computed."""


class Display(Protocol[S_in]):
    """How a game shows a sheet."""

    def sections(self, sheet: S_in) -> Sequence[Section]:
        """Return the whole sheet, as sections to draw."""

    def readings(self, sheet: S_in) -> Sequence[SheetValue]:
        """Return every value that the log should mention if it changes."""

    def introduction(self, sheet: S_in) -> Sequence[Section]:
        """Return what the table is shown of a new character."""

    def gains(self, sheet: S_in) -> Sequence[Section]:
        """Return sections that say where each gain since creation came from."""

    def chart(self, sheet: S_in) -> Sequence[Sequence[str]]:
        """Return the rows of a printed sheet's difficulty chart, with the headings first."""

    def remarks(self, sheet: S_in) -> Mapping[str, Sequence[str]]:
        """Return what a GM would want to know about an imported sheet, under headings."""


class Editing(Protocol[S]):
    """How a GM corrects a sheet, and how a player manages skills of their own."""

    def correctable(self, sheet: S) -> Sequence[Named]:
        """Return the numbers that a GM can set."""

    def meanings(self) -> Sequence[Named]:
        """Return the reasons that a GM can give for setting a number, such as a typo, if the game tells any apart."""

    def correct(self, sheet: S, name: str, value: int, meaning: str | None) -> S:
        """Return the sheet with the named number set to this value."""

    def template_numbers(self, sheet: S) -> Sequence[Named]:
        """Return the numbers that a row of a bestiary can give."""

    def with_template_numbers(self, sheet: S, numbers: Mapping[str, int]) -> S:
        """Return an unhurt sheet that starts with these of its `template_numbers`."""

    def own_skills(self, sheet: S) -> Sequence[Named]:
        """Return the skills that the player added."""

    def add_skill(self, sheet: S, name: str, attributes: str | None) -> S:
        """Return the sheet with a new skill of the player's own, which may rest on these attributes."""

    def rename_skill(self, sheet: S, name: str, typed: str) -> S:
        """Return the sheet with one of its own skills renamed to what was typed."""

    def remove_skill(self, sheet: S, name: str, by_gm: bool) -> S:
        """Return the sheet without one of its own skills."""


class Points(Protocol[S]):
    """How a game awards and spends skill points."""

    def pools(self, sheet: S) -> Sequence[Form]:
        """Return a form for spending each pool of skill points that has any left."""

    def spend(self, sheet: S, key: str, values: Sequence[str]) -> S:
        """Return the sheet with points spent as typed into the form with this key."""

    def award(self, sheet: S, points: int, note: str) -> S:
        """Return the sheet with skill points added. A negative number takes back unspent points."""

    def unspent_awards(self, sheet: S) -> int:
        """Return the points left in the pool that awards go into."""


class Training(Protocol[S]):
    """How characters improve by training and by criticals."""

    def train(self, sheet: S, trait: Trait, minutes: int) -> S:
        """Return the sheet with this much more time spent training a trait."""

    def can_raise(self, sheet: S, skill: str) -> bool:
        """Return whether a critical can still raise this skill."""

    def raise_skill(self, sheet: S, skill: str) -> S:
        """Return the sheet with this skill raised for a critical."""


class Experience(Protocol[S]):
    """How XP is earned, and spent to turn a failed check into a success."""

    EARNED: int  # by a lucky roll

    def held(self, sheet: S) -> int:
        """Return the XP that the character has left to spend."""

    def add(self, sheet: S, xp: int) -> S:
        """Return the sheet with this XP added. A negative amount takes it away, down to 0."""

    def earns(self, sheet: S, roll: Roll) -> str:
        """Return why this roll earns XP, such as "natural 1", or "" if it does not."""


@dataclass(frozen=True)
class Helping(Generic[S]):
    """How one character helps with another's next check."""

    most: int  # helpers at once
    on_success: int = 0  # what a helper's own check adds, if it succeeds
    lends: Callable[[S, Plan], int] | None = None  # or else what a helper adds with no roll


class Gear(Protocol[S]):
    """The weapons, armour and shields that a character can use."""

    def items(self, sheet: S) -> Sequence[Named]:
        """Return everything that can be equipped, as choices to pick from."""

    def weapons(self, sheet: S) -> Sequence[Weapon]:
        """Return every weapon that the sheet can attack with."""

    def in_hand(self, sheet: S) -> Weapon:
        """Return the weapon that is equipped, or refuse if there is none."""

    def attacks(self, sheet: S) -> Sequence[Weapon]:
        """Return the weapons that an attack uses unless one is named: the one in hand, or all of an NPC's own."""

    def require_available(self, sheet: S, typed: str) -> None:
        """Refuse the name of a weapon that the game has, but that this sheet may not use now."""

    def weapon_skills(self, sheet: S) -> Sequence[Named]:
        """Return the skills that a made-up weapon can use."""

    def in_use(self, sheet: S, damaged_too: bool = False) -> Sequence[str]:
        """Return the names of the equipped items that would be worth keeping if they were put away.

        With `damaged_too`, also return those that are damaged but still work.
        """

    def equip(self, sheet: S, item: str, by_gm: bool) -> S:
        """Return the sheet with this item equipped."""

    def add_made_up_weapon(self, sheet: S, name: str, skill: str, damage: Node) -> S:
        """Return the sheet holding a made-up weapon."""


class Fights(Protocol[S]):
    """A game's rules for attacks, damage and healing."""

    def npc(self, blank: S, strength: int) -> S:
        """Return a ready-made NPC's sheet. `strength` is an index into `fighting.STRENGTHS`."""

    def is_down(self, sheet: S) -> bool:
        """Return whether the character is out of action. Every check asks this, so it must be quick."""

    def health(self, sheet: S) -> Health:
        """Return how hurt the character is."""

    def initiative(self, sheet: S, dice: Dice, effects: Effects) -> tuple[Roll, int]:
        """Roll for turn order, and return the roll and the number that breaks a tie."""

    def declare(self, sheet: S, strike: Strike) -> Strike:
        """Return an attack as the game will play it, or refuse it. No dice are rolled yet."""

    def defences(self, strike: Strike | None) -> Sequence[str]:
        """Return the defences against this attack or, with none, all of them, ending with making no defence."""

    def best_defence(self, strike: Strike, target: S) -> str:
        """Return the defence with which the target is most likely to avoid this attack."""

    def resolve(
        self, strike: Strike, attacker: S, target: S, defence: str, dice: Dice, effects: Effects
    ) -> Exchange[S]:
        """Roll an attack against a defence, and return what happened, with both sheets as it leaves them."""

    def damage(self, sheet: S, amount: int, direct: bool, dice: Dice, effects: Effects) -> Exchange[S]:
        """Apply damage that comes from no attack. Direct damage is not lessened by armour or toughness."""

    def describe_step(self, happening: ExchangeStep, redacted: bool) -> str:
        """Describe one step of an exchange, in words to follow a name.

        If `redacted`, the words give away none of that sheet's numbers, and may be empty.
        """

    def heal(self, sheet: S, amount: int) -> S:
        """Return the sheet healed by this amount."""

    def rest(self, sheet: S, minutes: int) -> S:
        """Return the sheet after resting for this long."""


class Files(Protocol[S]):
    """How a game's sheet is written to a character file and read back."""

    def write(self, sheet: S) -> dict[str, object]:
        """Return the sheet's fields, as JSON values."""

    def read(self, blank: S, document: Mapping[str, object]) -> S:
        """Return the sheet that these fields describe, or refuse with the mistakes in them."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Game(Option, Generic[S]):
    """A game as one table plays it, with that table's house rules. Parts that the game lacks are None."""

    blank: S  # an empty sheet, which carries those rules to each that is made from it
    creation: Creation[S]
    checks: Checks[S]
    display: Display[S]
    slow_odds: SlowOdds[S] | None = None
    editing: Editing[S] | None = None
    counters: Callable[[S], Sequence[SheetValue]] | None = None  # which `editing` moves
    points: Points[S] | None = None
    training: Training[S] | None = None
    experience: Experience[S] | None = None
    consequences: ConsequenceRules[S] | None = None
    actions: ActionRules[S] | None = None
    helping: Helping[S] | None = None
    gear: Gear[S] | None = None
    fights: Fights[S] | None = None
    # What comes of a strike by one sheet at another, once a follow-up has changed its `Exchange.check`.
    resolve_again: Callable[[Strike, Roll, S, S, Dice], Exchange[S]] | None = None
    files: Files[S] | None = None
    house_rule_editor: HouseRuleEditor | None = None
    settings: tuple[Setting, ...] = ()
    topics: Callable[[], Sequence[Topic]] = tuple  # written when they are asked for
    defences_costing_an_action: tuple[str, ...] = ()
    about_defences: str = ""  # what someone who must pick one should know
    switches: tuple[Named, ...] = ()
    allows_switch: Callable[[S, str], bool] | None = None  # if any switch is not always allowed
    has_follow_ups: bool = False  # of its own, which any roll may offer, rather than only spending XP
    takes_numbers: bool = False  # any number is a difficulty
    pairs_traits: bool = False  # a check may add two traits together
    listed_number: Callable[[S, Trait], str] | None = None  # a trait's number on a sheet, if that is not the plain one
    rerolls_initiative: bool = False  # at the start of each round
    rolls: Mapping[str, str] = field(default_factory=dict)  # saved rolls that every character has
    templates: Mapping[str, S] = field(default_factory=dict)
    random_tables: tuple[FixedTable, ...] = ()
    digest: str = ""  # of its file, if it is from one
    former_names: FormerNames = ()  # from the versions of that file that its table has had
    weight: int = 0  # about how many bytes it holds that no other game shares
    plans_read: dict[object, Plan] = field(default_factory=dict)  # a few, by what was typed

    @property
    def identity(self) -> tuple[str, FormerNames]:
        """What tables must have in common to share one copy of a game from a file."""
        return self.digest, self.former_names

    def load(self, document: str) -> S:
        """Return the sheet that this stored JSON holds."""
        return self.blank.from_json(document)

    def round_trip(self, sheet: S) -> S:
        """Return the sheet after writing it to a character file and reading it back.

        This refuses a sheet that no file could hold, such as one whose weapon needs a skill that it has lost.
        """
        return self.files.read(self.blank, self.files.write(sheet)) if self.files else sheet

    def plans(self, trait: Trait) -> list[Plan]:
        """Return a planned check of this trait at each difficulty."""
        default = self.checks.difficulty(None, trait)
        levels = self.checks.difficulties()
        if not default or not levels:
            return [Plan(trait, default)]
        return [Plan(trait, self.checks.difficulty(level.name, trait)) for level in levels]

    def need(self, part: Part | None, lacking: str, remedy: Remedy | None = None) -> Part:
        """Return a part of the game, or refuse by saying that the game lacks it."""
        if part is None:
            raise Refusal(f"{self.name} has no {lacking}.", remedy)
        return part

    def require_editing(self) -> Editing[S]:
        """Return the game's rules for changing a sheet, or refuse if it has none."""
        return self.need(self.editing, "rules for changing a sheet")

    def require_points(self) -> Points[S]:
        """Return the game's rules for skill points, or refuse if it has none."""
        return self.need(self.points, "skill points", Remedy.READ_ABOUT_GROWTH)

    def require_training(self) -> Training[S]:
        """Return the game's rules for training, or refuse if it has none."""
        return self.need(self.training, "training", Remedy.READ_ABOUT_GROWTH)

    def require_experience(self) -> Experience[S]:
        """Return the game's rules for XP, or refuse if it has none."""
        return self.need(self.experience, "XP", Remedy.READ_ABOUT_GROWTH)

    def require_house_rule_editor(self) -> HouseRuleEditor:
        """Return what checks and describes the game's house rules, or refuse if it takes none."""
        if not self.digest:
            return self.need(self.house_rule_editor, "house rules")
        return self.need(
            self.house_rule_editor, "house rules: its file is the place to change it", Remedy.EDIT_GAME_FILE
        )

    def require_gear(self) -> Gear[S]:
        """Return the game's rules for weapons and armour, or refuse if it has none."""
        return self.need(self.gear, "weapons")

    def require_fights(self) -> Fights[S]:
        """Return the game's rules for fights, or refuse if it has none."""
        return self.need(self.fights, "rules for fights")

    def require_files(self) -> Files[S]:
        """Return the game's reader and writer of character files, or refuse if it has none."""
        return self.need(self.files, "character files")


def weapon_items(gear: Gear[S], sheet: S) -> list[Named]:
    """Return the weapons among a sheet's items, as choices to pick from."""
    names = {weapon.name for weapon in gear.weapons(sheet)}
    return [item for item in gear.items(sheet) if item.name in names]
