"""The keys and types that a game file may hold, as pydantic models. docs/game-files.md describes them."""

import re
import sys
from collections.abc import Callable
from typing import Annotated, Any, ClassVar, Self, get_args

from pydantic import (
    AfterValidator,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    ValidationInfo,
    ValidatorFunctionWrapHandler,
    field_validator,
)

from engine import limits
from engine.errors import Refusal
from engine.games.custom.mistakes import StopReading, checking, report
from engine.games.custom.sharing import shared
from engine.text.file_errors import PROBLEMS, InvalidFile
from engine.text.file_models import FileModel, M, at_most, parsed_by, validate
from engine.text.names import Named, did_you_mean, key, search
from engine.text.parsing import one_line, read_name, read_number
from engine.text.wording import quoted

FORMAT = 1
ID = "[a-z0-9][a-z0-9-]{0,31}"
MOST_THINGS, MOST_OUTCOMES, MOST_LINES = 300, 20, 30
MOST_CLASSES, MOST_FIELDS, MOST_ATTACKS, MOST_TRAITS = 75, 20, 10, 25
MOST_ACTIONS, MOST_FOLLOW_UPS, MOST_TIMES, MOST_REROLLED_LINES, MOST_AMOUNTS = 200, 20, 10, 5, 40

_FORGIVING = "forgiving"  # the context in which a file that has mistakes is read again, for the sake of its formulas
_HARMLESS = "1"  # a name, a number and a formula


def _checked(parse: Callable[[str], object]) -> BeforeValidator:
    """Make the validator that passes a single value, as text, to `parse`, and refuses a list or a table."""

    def parse_value(value: object) -> object:
        if isinstance(value, dict | list):
            raise Refusal("this takes one value, with no brackets around it.")
        return parse(str(value))

    return parsed_by(parse_value)


def _written_as(example: str) -> BeforeValidator:
    """Make a validator that refuses anything but a table, and gives this example of one."""

    def require_table(value: object) -> object:
        if not isinstance(value, dict):
            raise Refusal(f"this takes name = value in curly brackets, such as {example}.")
        return value

    return parsed_by(require_table)


def _read_game_id(typed: str) -> str:
    """Return a game's id in lower case with hyphens, or raise ValueError if it is not a valid id."""
    if not re.fullmatch(ID, made := re.sub(r"[\s_]+", "-", typed.strip().lower())):
        raise ValueError('this must be up to 32 plain letters, digits and hyphens, such as "harbour".')
    return made


Number = Annotated[int, _checked(lambda typed: read_number(typed, "This", -limits.LARGEST_NUMBER))]
Name = Annotated[str, _checked(lambda typed: read_name(typed, "A name", limits.SKILL_NAME_LENGTH))]
Text = Annotated[str, _checked(one_line), Field(max_length=1000)]
Formula = Annotated[str, _checked(str.strip)]
Names = Annotated[tuple[Name, ...], BeforeValidator(lambda value: [value] if isinstance(value, str) else value)]
Amount = Annotated[Formula, BeforeValidator(lambda value: int(value) if isinstance(value, bool) else value)]
Amounts = Annotated[dict[Name, Amount], Field(max_length=MOST_AMOUNTS), _written_as("{ Luck = 1 }")]
Aliases = Annotated[Names, Field(max_length=10)]


class _TomlTable(FileModel):
    """A TOML table. One with a `SHORTHAND_KEY` key may be written as that key's value alone."""

    model_config = ConfigDict(alias_generator=None)

    SHORTHAND_KEY: ClassVar[str] = ""
    SYNONYMS: ClassVar[dict[str, str]] = {}  # likely guesses at its keys, which are refused with the right key
    ADVICE: ClassVar[dict[str, str]] = {}  # what to do in place of a key that it lacks
    SPELLINGS = {"armor": "armour", "defense": "defence", "alias": "aliases", "outcome": "outcomes"}
    PROBLEMS = {
        **PROBLEMS,
        "dict_type": "this must be a [heading], or in curly brackets, with name = value for each.",
        "list_type": "each of these starts with [[outcomes]], in double brackets.",
    }

    @classmethod
    def expand_shorthand(cls, value: object) -> dict[str, object]:
        """Return the table that a bare value stands for, or refuse it if this table has no such short form."""
        is_short = isinstance(value, str) if cls.SHORTHAND_KEY == "about" else not isinstance(value, list)
        if cls.SHORTHAND_KEY and is_short:
            return {cls.SHORTHAND_KEY: value}
        raise Refusal(f"this must be in curly brackets or under a heading. It takes {', '.join(cls.file_keys())}.")

    @classmethod
    def describe_unknown_key(cls, typed: str) -> str:
        """Return the message for an unknown key, with advice, the likely key, or the keys that are allowed."""
        if advice := cls.ADVICE.get(key(typed)):
            return advice
        hint = did_you_mean(cls.SYNONYMS.get(key(typed), typed), [Named(name) for name in cls.file_keys()])
        if not hint and cls is GameFile and (heading := _heading_that_takes(typed)):
            hint = f" It goes under [{heading}]."
        hint = hint or f" Here you can have {', '.join(cls.file_keys())}."
        return f"I don't know {quoted(typed)}.{hint}"

    @classmethod
    def meant_by(cls, typed: str) -> str | None:
        """Return the key that an unknown one was probably meant to be, or None."""
        if key(typed) in cls.ADVICE:
            return None
        nearest = search(cls.SYNONYMS.get(key(typed), typed), [Named(name) for name in cls.file_keys()])
        return next((near.name for near in nearest), None)

    @classmethod
    def prepare(cls, value: object, context: object) -> object:
        """Correct misspelled keys and fill in missing ones, when reading on past a file's mistakes."""
        if context != _FORGIVING:
            return value
        if not isinstance(value, dict):
            try:
                value = cls.expand_shorthand(value)
            except Refusal:
                value = {}
        spelt = {cls.SPELLINGS.get(key(typed), key(typed)): given for typed, given in value.items()}
        fields = {name: spelt[key(name)] for name in cls.file_keys() if key(name) in spelt}
        known = set(map(key, fields))
        for typed, given in spelt.items():
            if typed not in known and (meant := cls.meant_by(typed)):
                fields.setdefault(meant, given)
        return {name: _HARMLESS for name, field in cls.model_fields.items() if field.is_required()} | fields

    @field_validator("*", mode="wrap")
    @classmethod
    def _forgive(cls, value: object, validate_field: ValidatorFunctionWrapHandler, info: ValidationInfo) -> object:
        """Drop a table's wrong entries and replace any other wrong value, when reading on past a file's mistakes."""
        try:
            return validate_field(value)
        except ValidationError as error:
            if info.context != _FORGIVING:
                raise
            wrong = {details["loc"][0] for details in error.errors() if details["loc"]}
        if isinstance(value, dict) and (wrong or cls is GameFile):
            return validate_field({name: entry for name, entry in value.items() if name not in wrong})
        field = cls.model_fields[info.field_name or ""]
        return validate_field(_HARMLESS) if field.is_required() else field.default


def _heading_that_takes(typed: str) -> str | None:
    """Return the first heading under which this key belongs."""
    for heading, field in GameFile.model_fields.items():
        for table in (field.annotation, *get_args(field.annotation)):
            if key(typed) in map(key, getattr(table, "model_fields", ())):
                return heading
    return None


class NamedEntry(_TomlTable):
    """Anything in the file that has a name, and so can have a description and aliases."""

    SHORTHAND_KEY = "about"
    about: Text = ""
    aliases: Aliases = ()


class Effect(_TomlTable):
    """An effect that a consequence puts on someone."""

    name: Name
    modifier: Formula = "0"
    on: Name | None = None
    damage: Formula | None = None
    rounds: Formula | None = None
    checks: Formula | None = None


class Changes(_TomlTable):
    """What can be done to any sheet, whether of whoever acts or of a target."""

    change: Amounts = {}
    set: Amounts = {}
    effect: Effect | None = None


class Consequences(Changes):
    """What follows for a character from a switch, an outcome, an action, a follow-up, a class or a hit."""

    refill: Names = ()


class Target(Changes):
    """What an action does to each of its targets."""

    damage: Formula | None = None
    heal: Formula | None = None
    save: Text | None = None
    difficulty: Formula | None = None
    half: bool = False


class Choice(Consequences, NamedEntry):
    """Something that a player chooses to use: a switch, a follow-up or an action."""

    when: Formula | None = None
    cost: Amounts = {}


class Switch(Choice):
    """An option that a player can turn on for a roll, such as advantage, under a game file's [switches]."""


class FollowUp(Choice):
    """Something that a player can do after a roll, such as a reroll, under a game file's [after]."""

    reroll: Annotated[dict[Name, Amount], Field(max_length=MOST_REROLLED_LINES), _written_as("{ pool = 1 }")] = {}
    most: Formula | None = None
    add: Annotated[dict[Name, Amount], Field(max_length=MOST_AMOUNTS), _written_as("{ total = 2 }")] = {}
    keep_better: bool = False
    times: Annotated[Number, Field(ge=1, le=MOST_TIMES)] = 1


class Attribute(NamedEntry):
    """An attribute, such as Strength, as a game file's [attributes] defines it."""

    min: Number = 0
    max: Number = 100
    roll: Formula | None = None


class Skill(NamedEntry):
    """A skill, as a game file's [skills] defines it."""

    attribute: Name | None = None
    start: Formula = "0"
    min: Number | None = None
    max: Number = limits.LARGEST_NUMBER


class FormulaEntry(NamedEntry):
    """A named formula, under [roll] or [rolls]."""

    SHORTHAND_KEY = "formula"
    formula: Formula


class Derived(FormulaEntry):
    """A number that a formula works out from the sheet, under a game file's [derived]."""

    check: bool = False


class Counter(NamedEntry):
    """A number that rises and falls in play, such as HP, under a game file's [counters]."""

    SHORTHAND_KEY = "max"
    min: Annotated[Number, Field(le=0)] = 0
    max: Formula | None = None
    start: Formula | None = None
    check: bool = False
    health: bool = False


class PartyCounter(NamedEntry):
    """A counter that the whole party shares, under a game file's [party]."""

    SHORTHAND_KEY = "max"
    max: Formula | None = None
    start: Formula | None = None
    check: bool = False


class Class(NamedEntry, Consequences):
    """A character class and what it does to a new character, under a game file's [classes]."""


class Creation(_TomlTable):
    """A game file's [creation] table, which says how a new character gets attributes and skills."""

    roll: Formula | None = None
    assign: bool = False
    array: tuple[Number, ...] | None = None
    points: Number | None = None
    skill_points: Formula = "0"
    own_skills: bool = False


class Difficulty(NamedEntry):
    """A named difficulty and its number, under a game file's [difficulties]."""

    SHORTHAND_KEY = "value"
    value: Number


class Check(_TomlTable):
    """A game file's [check] table, which sets the default difficulty, opposed checks, helping and display."""

    default: Text | None = None
    opposed: Formula | None = None
    help: Annotated[Number, Field(ge=0, le=20)] | None = None
    traits: Annotated[Number, Field(ge=1, le=2)] = 1
    listed: Formula | None = None
    show: Text = ""


class Outcome(Consequences, NamedEntry):
    """One possible result of a roll, with its condition and consequences, under a game file's [[outcomes]]."""

    ADVICE = {"cost": "An outcome has no cost. To take something away, write change = { Luck = -1 }."}
    SHORTHAND_KEY = ""
    name: Name
    when: Formula | None = None
    success: bool = False
    tick: Amount | None = None
    text: Text = ""


class ActionOutcome(Outcome):
    """One of an action's own outcomes."""

    target: Target | None = None


def _validate_check_key(value: object) -> object:
    """Validate an action's `check` in a game file, and return it as a bool or a tuple of traits' names."""
    if isinstance(value, bool):
        return value
    names = [value] if isinstance(value, str) else value
    if not (isinstance(names, list) and 0 < len(names) <= MOST_TRAITS and all(isinstance(name, str) for name in names)):
        raise Refusal(f"this must be a trait's name in quotes, a list of up to {MOST_TRAITS}, or true for any trait.")
    return tuple(one_line(name) for name in names)


def _validate_while_down_key(value: object) -> object:
    """Validate an action's `while_down` in a game file, which must be a bool, "players" or "too"."""
    if isinstance(value, bool):
        return value
    if isinstance(value, str) and key(value) in ("players", "too"):
        return key(value)
    raise Refusal(
        'this must be true, or "players" if NPCs who are down are to lose their turns, '
        'or "too" if it is also for those who are not down.'
    )


class Action(Choice):
    """Something that a character can do, such as a spell or a rest, under a game file's [actions]."""

    SYNONYMS = {"text": "show", "skill": "check", "attribute": "check", "description": "about"}
    ADVICE = {
        "heal": 'This goes in target = { heal = "1d6" }. To heal whoever acts, use change or refill.',
        "damage": 'This goes in target = { damage = "1d6" }.',
        "save": "This goes in target = { … }, beside what happens to those who fail.",
    }
    check: Annotated[bool | tuple[str, ...], parsed_by(_validate_check_key)] = False
    difficulty: Formula | None = None
    roll: Annotated[dict[Name, FormulaEntry], Field(max_length=MOST_LINES), _written_as('{ die = "1d6" }')] = {}
    outcomes: Annotated[list[ActionOutcome], Field(max_length=MOST_OUTCOMES)] = []
    target: Target | None = None
    after: Annotated[Names, Field(max_length=MOST_FOLLOW_UPS)] | None = None
    while_down: Annotated[bool | str, parsed_by(_validate_while_down_key)] = False
    in_fight: bool = True
    show: Text = ""


class Fight(_TomlTable):
    """A game file's [fight] table, which has the formulas for initiative, defence, armour and being hurt."""

    initiative: Formula = "1d20"
    defence: Formula | None = None
    armour: Formula | None = None
    recovery: Formula | None = None
    hit: Consequences | None = None
    down: Formula | None = None
    each_round: bool = False


class Weapon(NamedEntry):
    """A weapon's damage, skill and condition of use, under a game file's [weapons] or an NPC's attacks."""

    ADVICE = {"cost": "A weapon has no cost. Write it under [actions], with a cost and a target's damage."}
    SHORTHAND_KEY = "damage"
    damage: Formula
    skill: Text | None = None
    when: Formula | None = None


class Attacks(_TomlTable):
    """An NPC's own attacks, which are the one key under [npcs] whose type does not depend on the rest of the file."""

    attacks: Annotated[dict[Name, Weapon], Field(max_length=MOST_ATTACKS)] = {}


class RandomTable(_TomlTable):
    """An entry under [random_tables]. It may be written as its list of rows alone."""

    SYNONYMS = {"dice": "roll", "die": "roll", "entries": "rows", "results": "rows"}
    rows: list[Any] | dict[str, Any]
    roll: Formula | None = None
    deck: bool = False
    players: bool = False

    @classmethod
    def expand_shorthand(cls, value: object) -> dict[str, object]:
        """Read a bare list as the table's rows."""
        return {"rows": value} if isinstance(value, list) else super().expand_shorthand(value)

    @field_validator("rows", mode="before")
    @classmethod
    def _require_rows(cls, rows: object) -> object:
        """Refuse rows that are neither a list nor a table of ranges."""
        if not isinstance(rows, list | dict):
            raise ValueError('this must be a list, such as ["rain", "fog"], or ranges, such as { "1-4" = "rain" }.')
        return rows


def _require_known_format(found: int) -> int:
    if found != FORMAT:
        raise ValueError(f"this bot reads format {FORMAT}. Write format = {FORMAT}, or ask its host to upgrade it.")
    return found


class GameFile(_TomlTable):
    """A whole game file."""

    SYNONYMS = {
        **dict.fromkeys(("stats", "abilities"), "attributes"),
        **dict.fromkeys(("tracks", "resources"), "counters"),
        **dict.fromkeys(("moves", "spells", "rests"), "actions"),
        **dict.fromkeys(("monsters", "enemies"), "npcs"),
        "playbooks": "classes",
        "followups": "after",
    }
    format: Annotated[Number, AfterValidator(_require_known_format)]
    id: Annotated[str, _checked(_read_game_id)]
    name: Name
    about: Text = ""
    credit: Text = ""
    aliases: Aliases = ()
    attributes: Annotated[dict[Name, Attribute], Field(min_length=1)]
    skills: dict[Name, Skill] = {}
    derived: dict[Name, Derived] = {}
    counters: dict[Name, Counter] = {}
    classes: Annotated[dict[Name, Class], Field(max_length=MOST_CLASSES)] = {}
    fields: Annotated[dict[Name, NamedEntry], Field(max_length=MOST_FIELDS)] = {}
    party: dict[Name, PartyCounter] = {}
    creation: Creation = Creation()
    difficulties: dict[Name, Difficulty] = {}
    check: Check = Check()
    switches: dict[Name, Switch] = {}
    roll: Annotated[dict[Name, FormulaEntry], Field(min_length=1, max_length=MOST_LINES)]
    outcomes: Annotated[list[Outcome], Field(min_length=1, max_length=MOST_OUTCOMES)]
    after: Annotated[dict[Name, FollowUp], Field(max_length=MOST_FOLLOW_UPS)] = {}
    actions: Annotated[dict[Name, Action], at_most(MOST_ACTIONS)] = {}
    rolls: dict[Name, FormulaEntry] = {}
    fight: Fight = Fight()
    weapons: dict[Name, Weapon] = {}
    npcs: dict[Name, dict[str, Any]] = {}
    random_tables: Annotated[dict[Name, RandomTable], Field(max_length=limits.RANDOM_TABLES)] = {}

    def with_shared_entries(self) -> Self:
        """Return the file with a starter's copy of each heading and entry that it has in common with one."""
        headings = {}
        for heading, value in self:
            if isinstance(value, dict):
                value = {sys.intern(name): shared(entry, heading, name) for name, entry in value.items()}
            elif isinstance(value, list):
                value = [shared(entry, heading) for entry in value]
            headings[heading] = shared(value, heading)
        return self.but(**headings)


def read_game_file(document: dict[str, Any]) -> GameFile:
    """Check a parsed game file's keys and types, and report all of their mistakes."""
    tables = {heading: table for heading, table in document.items() if isinstance(table, dict)}
    uncounted = ("creation", "check", "fight", "roll", "actions", "randomtables")
    things = sum(len(table) for heading, table in tables.items() if key(heading) not in uncounted)
    if things > MOST_THINGS:
        raise Refusal(f"A game can name at most {MOST_THINGS} things, and this one has {things:,}.")
    for heading, table in tables.items():
        _report_repeated_names(table, heading)
    return read_table(GameFile, document)


def _report_repeated_names(table: dict[str, Any], heading: str) -> None:
    """Report each name under a game file's heading that repeats an earlier one in another spelling."""
    first_spellings: dict[str, str] = {}
    for name in table:
        if first_spellings.setdefault(key(name), name) != name:
            report(f"{quoted(name)} is given twice.", heading, name)


def read_table(model: type[M], value: object) -> M:
    """Read part of a file as this model. Report its mistakes, and return it with harmless values in their place."""
    with checking():
        return validate(model, value)
    try:
        return validate(model, value, context=_FORGIVING)
    except InvalidFile:
        raise StopReading from None
