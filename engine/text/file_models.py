"""The base model and the field types for reading, with pydantic, a file that a person may have typed."""

import json
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Annotated, Any, ClassVar, Self, TypeVar

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    ModelWrapValidatorHandler,
    ValidationError,
    ValidationInfo,
    model_validator,
)

from engine import limits
from engine.errors import Refusal
from engine.frozen import FrozenModel
from engine.text.file_errors import PROBLEMS, UNKNOWN_FIELD, InvalidFile, Mistakes, translate
from engine.text.json_files import MAYBE_THOUSANDS
from engine.text.names import N, Named, did_you_mean, exact, key, search
from engine.text.parsing import read_number
from engine.text.wording import quoted

M = TypeVar("M", bound=BaseModel)

_WITH_COMMAS = re.compile(r"[+−-]?[1-9][0-9]{0,2}(?:,[0-9]{3})+")


def hyphenated(name: str) -> str:
    """Return a field's name as JSON files spell it."""
    return name.replace("_", "-")


class FileModel(FrozenModel):
    """An object in a file. Its keys match as names do, null counts as left out, and unknown keys are refused."""

    model_config = ConfigDict(alias_generator=hyphenated)

    SPELLINGS: ClassVar[Mapping[str, str]] = {}  # other spellings of its keys
    PROBLEMS: ClassVar[Mapping[str, str]] = PROBLEMS

    @classmethod
    def file_keys(cls) -> list[str]:
        """Return the keys that it takes, as files spell them."""
        return [field.alias or name for name, field in cls.model_fields.items()]

    @classmethod
    def expand_shorthand(cls, value: object) -> dict[str, object]:
        """Return the object that a bare value stands for. By default, refuse it."""
        raise Refusal(cls.PROBLEMS["model_type"])

    @classmethod
    def describe_unknown_key(cls, typed: str) -> str:
        """Return what to tell someone who gave a key that it does not take."""
        hint = did_you_mean(typed, [Named(name) for name in cls.file_keys()])
        return f"I don't know {quoted(typed)}.{hint}" if hint else UNKNOWN_FIELD

    @classmethod
    def meant_by(cls, typed: str) -> str | None:
        """Return the known key that a mistyped one stands for, so that its value is still checked, or None."""
        return None

    @classmethod
    def prepare(cls, value: object, context: object) -> object:
        """Return the value to read, given the context that `validate` was called with."""
        return value

    @model_validator(mode="wrap")
    @classmethod
    def _match_keys(cls, value: object, validate_fields: ModelWrapValidatorHandler[Self], info: ValidationInfo) -> Self:
        """Validate an object whose keys may be loosely spelt, and raise all of its mistakes together."""
        value = cls.prepare(value, info.context)
        try:
            with Mistakes() as mistakes:
                given = value if isinstance(value, dict) else cls.expand_shorthand(value)
                try:
                    model = validate_fields(cls._with_proper_keys(given, mistakes))
                except ValidationError as error:
                    mistakes.extend(translate(error, cls.PROBLEMS))
        except Refusal as refusal:
            raise ValueError(refusal) from None  # pydantic then goes on to the rest of the file
        return model

    @classmethod
    def _with_proper_keys(cls, given: Mapping[str, object], mistakes: Mistakes) -> dict[str, object]:
        """Return an object's non-null values under their proper keys, and record unknown or repeated keys."""
        names = {key(name): name for name in cls.file_keys()}
        fields: dict[str, object] = {}
        misspelt: dict[str, object] = {}
        for typed, value in given.items():
            if value is None:
                continue
            name = names.get(cls.SPELLINGS.get(key(typed), key(typed)))
            if name is None:
                mistakes.add((typed,), cls.describe_unknown_key(typed))
                if meant := cls.meant_by(typed):
                    misspelt[meant] = value
            elif name in fields:
                mistakes.add((typed,), f"{name} is given twice.")
            else:
                fields[name] = value
        return misspelt | fields


def validate(model: type[M], value: object, context: object = None) -> M:
    """Read a value from a file as this model, or raise InvalidFile with all of its mistakes."""
    try:
        return model.model_validate(value, context=context)
    except ValidationError as error:
        raise InvalidFile(translate(error)) from None


def split_keys(document: Mapping[str, Any], names: Iterable[str]) -> tuple[dict[str, Any], dict[str, Any]]:
    """Split an object into the entries with these names, spelt as here, and the rest. Nulls are left out."""
    spellings = {key(name): name for name in names}
    given = {typed: value for typed, value in document.items() if value is not None}
    named = {spellings[key(typed)]: value for typed, value in given.items() if key(typed) in spellings}
    return named, {typed: value for typed, value in given.items() if key(typed) not in spellings}


def choose(typed: str, options: Sequence[N]) -> N:
    """Return the option with exactly this name. A file has nobody to ask, so a prefix will not do."""
    if found := exact(typed, options):
        return found
    hints = search(typed, options)[:3] or options[:20]
    advice = f"Try {', '.join(option.name for option in hints)}." if hints else "Remove it."
    raise Refusal(f"I don't know {quoted(typed)}. {advice}")


def choose_keys(section: str, typed_keys: Iterable[str], options: Sequence[N], mistakes: Mistakes) -> dict[str, N]:
    """Return the option that each key of a section names. A key that is unknown or repeated is a mistake."""
    chosen: dict[str, N] = {}
    for typed in typed_keys:
        with mistakes.at(section, typed):
            option = choose(typed, options)
            if any(option is earlier for earlier in chosen.values()):
                raise Refusal(f"{option.name} is given twice.")
            chosen[typed] = option
    return chosen


def parsed_by(parse: Callable[[Any], object]) -> BeforeValidator:
    """Make a field's validator from a function that returns the value or raises Refusal."""

    def validator(value: object) -> object:
        try:
            return parse(value)
        except Refusal as refusal:
            raise ValueError(refusal) from None

    return BeforeValidator(validator)


def read_text(value: object) -> str:
    """Read a value as text. A whole number needs no quotes."""
    if isinstance(value, bool) or not isinstance(value, str | int):
        raise Refusal(PROBLEMS["string_type"])
    return str(value)


def read_whole_number(value: object, low: int = 0, high: int = limits.LARGEST_NUMBER) -> int:
    """Read a value as a whole number in this range. It may be in quotes, and have commas between its thousands."""
    if isinstance(value, dict | list):
        raise Refusal("this must be a whole number.")
    typed = value.strip() if isinstance(value, str) else json.dumps(value)
    if MAYBE_THOUSANDS.fullmatch(typed):
        raise Refusal(
            f"the point in {quoted(typed)} could mark decimals or thousands. "
            f"Write a whole number with no point, such as {typed.replace('.', '')}."
        )
    if _WITH_COMMAS.fullmatch(typed):
        typed = typed.replace(",", "")
    return read_number(typed, "this", low, high)


def _read_flag(value: object) -> bool:
    """Read a value from a file as true or false, which may be in quotes."""
    word = key(str(value)) if isinstance(value, str | bool) else ""
    if word not in ("true", "false"):
        raise Refusal(PROBLEMS["bool_type"])
    return word == "true"


def between(low: int, high: int = limits.LARGEST_NUMBER) -> BeforeValidator:
    """Make the validator for a whole number in this range."""
    return parsed_by(lambda value: read_whole_number(value, low, high))


def text_parsed_by(parse: Callable[[str], object]) -> BeforeValidator:
    """Make the validator for text that this function reads."""
    return parsed_by(lambda value: parse(read_text(value)))


def at_most(most: int) -> BeforeValidator:
    """Make a validator that refuses a longer list or object before any of its entries is read."""

    def check(value: object) -> object:
        if isinstance(value, list | dict) and len(value) > most:
            raise Refusal(f"there is room for {most:,} of these, and this has {len(value):,}.")
        return value

    return parsed_by(check)


Text = Annotated[str, parsed_by(read_text)]
Flag = Annotated[bool, parsed_by(_read_flag)]
Natural = Annotated[int, between(0)]
Positive = Annotated[int, between(1)]
Signed = Annotated[int, between(-limits.LARGEST_NUMBER)]
