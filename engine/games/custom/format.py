"""What a game file may hold. docs/game-files.md describes it."""

import re
from typing import Annotated, Any, ClassVar, get_args

from pydantic import AfterValidator, BeforeValidator, Field, ValidationError, model_validator

from engine import limits
from engine.errors import Refusal
from engine.frozen import FrozenModel
from engine.text.names import Named, did_you_mean, key
from engine.text.parsing import one_line, read_name, read_number
from engine.text.wording import clipped, quoted

FORMAT = 1
ID = "[a-z0-9][a-z0-9-]{0,31}"
MOST_THINGS, MOST_OUTCOMES, MOST_LINES = 300, 20, 30
_SPELLINGS = {"armor": "armour", "defense": "defence", "alias": "aliases", "outcome": "outcomes"}


def _checked(check: Any) -> BeforeValidator:
    def validate(value: object) -> object:
        try:
            if isinstance(value, dict | list):
                raise Refusal("this takes one value, with no brackets around it.")
            return check(str(value))
        except Refusal as refusal:
            raise ValueError(str(refusal)) from None

    return BeforeValidator(validate)


def _id(typed: str) -> str:
    if not re.fullmatch(ID, made := re.sub(r"[\s_]+", "-", typed.strip().lower())):
        raise ValueError('this must be up to 32 plain letters, digits and hyphens, such as "harbour".')
    return made


Number = Annotated[int, _checked(lambda typed: read_number(typed, "This", -limits.LARGEST_NUMBER))]
Name = Annotated[str, _checked(lambda typed: read_name(typed, "A name", limits.SKILL_NAME_LENGTH))]
Text = Annotated[str, _checked(one_line), Field(max_length=1000)]
Formula = Annotated[str, _checked(str.strip)]
Aliases = Annotated[
    tuple[Name, ...], BeforeValidator(lambda value: [value] if isinstance(value, str) else value), Field(max_length=10)
]


class _Table(FrozenModel):
    """Its keys match as names do. One with a `SHORT` key may be written as that key's value alone."""

    SHORT: ClassVar[str] = ""

    @model_validator(mode="before")
    @classmethod
    def _by_proper_keys(cls, value: object) -> object:
        if not isinstance(value, dict):
            if cls.SHORT and not isinstance(value, list) and (cls.SHORT != "about" or isinstance(value, str)):
                return {cls.SHORT: value}
            raise ValueError(f"this must be in curly brackets or under a heading. It takes {_keys(cls)}.")
        known, proper = {key(name): name for name in cls.model_fields}, {}
        for typed, each in value.items():
            name = known.get(_SPELLINGS.get(key(typed), key(typed)))
            if name is None:
                hint = did_you_mean(typed, list(map(Named, cls.model_fields))) or _elsewhere(typed, cls)
                raise ValueError(f"I don't know {quoted(typed)}.{hint}")
            if name in proper:
                raise ValueError(f"{name} is given twice.")
            proper[name] = each
        return proper


def _keys(table: type[_Table]) -> str:
    return ", ".join(table.model_fields)


def _elsewhere(typed: str, table: type[_Table]) -> str:
    for heading, field in GameFile.model_fields.items():
        for home in (field.annotation, *get_args(field.annotation)):
            if table is GameFile and key(typed) in map(key, getattr(home, "model_fields", ())):
                return f" It goes under [{heading}]."
    return f" Here you can have {_keys(table)}."


class Thing(_Table):
    SHORT = "about"
    about: Text = ""
    aliases: Aliases = ()


class Attribute(Thing):
    min: Number = 0
    max: Number = 100
    roll: Formula | None = None


class Skill(Thing):
    attribute: Name | None = None
    start: Formula = "0"
    min: Number | None = None
    max: Number = limits.LARGEST_NUMBER


class Line(Thing):
    SHORT = "formula"
    formula: Formula


class Derived(Line):
    check: bool = False


class Counter(Thing):
    SHORT = "max"
    max: Formula | None = None
    start: Formula | None = None
    check: bool = False
    health: bool = False


class Creation(_Table):
    roll: Formula | None = None
    assign: bool = False
    array: tuple[Number, ...] | None = None
    points: Number | None = None
    skill_points: Formula = "0"


class Difficulty(Thing):
    SHORT = "value"
    value: Number


class Check(_Table):
    default: Text | None = None
    opposed: Formula | None = None
    help: Annotated[Number, Field(ge=0, le=20)] | None = None


class Outcome(Thing):
    SHORT = ""
    name: Name
    when: Formula | None = None
    success: bool = False
    text: Text = ""


class Fight(_Table):
    initiative: Formula = "1d20"
    defence: Formula | None = None
    armour: Formula | None = None
    recovery: Formula | None = None


class Weapon(Thing):
    SHORT = "damage"
    damage: Formula
    skill: Name | None = None


def _known_format(found: int) -> int:
    if found != FORMAT:
        raise ValueError(f"this bot reads format {FORMAT}. Write format = {FORMAT}, or ask its host to upgrade it.")
    return found


class GameFile(_Table):
    format: Annotated[Number, AfterValidator(_known_format)]
    id: Annotated[str, _checked(_id)]
    name: Name
    about: Text = ""
    credit: Text = ""
    aliases: Aliases = ()
    attributes: Annotated[dict[Name, Attribute], Field(min_length=1)]
    skills: dict[Name, Skill] = {}
    derived: dict[Name, Derived] = {}
    counters: dict[Name, Counter] = {}
    creation: Creation = Creation()
    difficulties: dict[Name, Difficulty] = {}
    check: Check = Check()
    switches: dict[Name, Thing] = {}
    roll: Annotated[dict[Name, Line], Field(min_length=1, max_length=MOST_LINES)]
    outcomes: Annotated[list[Outcome], Field(min_length=1, max_length=MOST_OUTCOMES)]
    rolls: dict[Name, Line] = {}
    fight: Fight = Fight()
    weapons: dict[Name, Weapon] = {}
    npcs: dict[Name, dict[str, Any]] = {}


_PROBLEMS = {
    "missing": "this is missing.",
    "too_short": "this needs at least one entry.",
    "too_long": "this can have at most {max_length:,} entries or letters.",
    "string_too_long": "this can have at most {max_length:,} characters.",
    "bool_parsing": "this must be true or false.",
    "bool_type": "this must be true or false.",
    "dict_type": "this must be a [heading], or in curly brackets, with name = value for each.",
    "list_type": "each of these starts with [[outcomes]], in double brackets.",
    "tuple_type": "this must be a list in square brackets, with commas between.",
}


def read_format(document: dict[str, Any]) -> GameFile:
    tables = {name: each for name, each in document.items() if isinstance(each, dict)}
    unnamed = ("creation", "check", "fight", "roll")
    if (things := sum(len(each) for name, each in tables.items() if key(name) not in unnamed)) > MOST_THINGS:
        raise Refusal(f"A game can name at most {MOST_THINGS} things, and this one has {things:,}.")
    for heading, table in tables.items():
        spellings = {key(name): name for name in table}
        for twice in (name for name in table if spellings[key(name)] != name):
            raise Refusal(f"{clipped(heading, 40)}: {quoted(twice)} is given twice.")
    try:
        return GameFile.model_validate(document)
    except ValidationError as error:
        first = error.errors()[0]
        steps = (
            str(each + 1) if isinstance(each, int) else clipped(each, 40) for each in first["loc"] if each != "[key]"
        )
        problem = _PROBLEMS.get(first["type"], "").format(**first.get("ctx", {}))
        problem = problem or first["msg"].removeprefix("Value error, ").replace("Input should", "this must")
        raise Refusal(f"{', '.join(steps) or 'At the top of the file'}: {problem}") from None
