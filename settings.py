"""The host's settings, from the environment or a .env file."""

import os
import re
from collections.abc import Mapping
from difflib import get_close_matches
from io import StringIO
from pathlib import Path
from typing import Annotated, Self

from dotenv.parser import Binding, parse_stream
from pydantic import Field, SecretStr, ValidationError, field_validator, model_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict
from sqlalchemy import URL

from storage.addresses import read_url
from storage.errors import Unusable
from storage.maintenance.backup_schedule import DEFAULT_DAYS

_ENV_FILE = Path(".env")
_ENCODING = "utf-8-sig"  # Notepad may write a byte order mark
# How alike two names must be for one to be a misspelling. The environment is full of other programs' names.
_ALIKE_IN_FILE = 0.8
_ALIKE_IN_ENVIRONMENT = 0.9


class Settings(BaseSettings):
    """Every setting that a host can change. docs/hosting.md describes them."""

    model_config = SettingsConfigDict(
        env_file=_ENV_FILE,
        env_file_encoding=_ENCODING,
        env_ignore_empty=True,
        extra="ignore",
        hide_input_in_errors=True,
    )

    discord_token: SecretStr = SecretStr("")
    database_url: SecretStr = SecretStr("sqlite:///tablehand.db")
    backup_days: int = Field(default=DEFAULT_DAYS, ge=0, le=3650, description="a number from 0 to 3650, in digits")
    commands_per_minute: int = Field(default=120, ge=0, description="a whole number in digits, or 0 for no limit")
    shard_count: int | None = Field(default=None, ge=1, description="a whole number from 1 up, in digits")
    shard_ids: Annotated[list[int] | None, NoDecode] = Field(default=None, description="a list of numbers, such as 0,1")

    @property
    def token(self) -> str:
        """The Discord token, without the spaces or the "Bot " that may have been pasted with it."""
        return self.discord_token.get_secret_value().strip().removeprefix("Bot ")

    @field_validator("shard_ids", mode="before")
    @classmethod
    def _split_shard_ids(cls, value: object) -> object:
        if not isinstance(value, str):
            return value
        return value.strip("[]").replace(",", " ").split() or None

    @model_validator(mode="after")
    def _check_shard_ids(self) -> Self:
        ids = self.shard_ids or []
        has_repeats = len(set(ids)) < len(ids)
        is_in_range = set(ids) <= set(range(self.shard_count or 0))
        if has_repeats or not is_in_range:
            raise ValueError("SHARD_IDS needs SHARD_COUNT, and lists different numbers from 0 to one below it")
        return self


_NAMES = [name.upper() for name in Settings.model_fields]


def load_settings() -> Settings:
    """Read the settings, and raise Unusable for any mistake that would leave one at its default unnoticed.

    No message quotes a value, since it may be a token or a password.
    """
    try:
        text = _ENV_FILE.read_text(_ENCODING) if _ENV_FILE.is_file() else ""
    except UnicodeDecodeError:
        raise Unusable("I can't read .env. Save it as UTF-8.") from None
    lines = _parse_env_file(text)
    try:
        settings = Settings()
    except ValidationError as error:
        raise Unusable(_describe_errors(error)) from None

    unset = [name for name in _NAMES if name.lower() not in settings.model_fields_set]
    _check_for_lost_values(lines, unset)
    for number, line in lines.items():
        if line.key and line.value and (meant := _setting_meant_by(line.key, line.value, unset)):
            raise Unusable(
                f"Line {number} of .env sets a name that I don't know, and {meant} is not set. "
                f"Write it as {meant}=value, or put a # before it."
            )
    for name in os.environ.keys() - _NAMES:
        if os.environ[name] and (matches := get_close_matches(name, unset, cutoff=_ALIKE_IN_ENVIRONMENT)):
            raise Unusable(f"The environment sets {name}, which I don't know. Set {matches[0]} instead.")
    read_address(settings.database_url.get_secret_value(), "DATABASE_URL")
    return settings


def read_address(address: str, origin: str) -> URL:
    """Parse a database address. A refusal starts with `origin`, which says where the host wrote it."""
    try:
        return read_url(address)
    except Unusable as error:
        lacks_a_slash = re.match(r"sqlite:/{0,2}[^/]", address)
        advice = "A SQLite address has three slashes, as in sqlite:///tablehand.db" if lacks_a_slash else error
        raise Unusable(f"{origin} is not right. {advice}") from None


def _parse_env_file(text: str) -> dict[int, Binding]:
    """Return the file's assignments by line number, and refuse any line that python-dotenv would skip."""
    lines = {}
    for line in parse_stream(StringIO(text)):
        source = line.original.string
        leading_space = source.removesuffix(source.lstrip())
        number = line.original.line + leading_space.count("\n")
        if _is_malformed(line):
            raise Unusable(f"I can't read line {number} of .env. Write it as NAME=value, and close any quote.")
        if line.key:
            lines[number] = line
    return lines


def _is_malformed(line: Binding) -> bool:
    """Return whether a line of a .env file is neither blank, a comment nor a well-formed NAME=value."""
    if line.key is None:  # a comment, a blank line, or text that could not be parsed
        return line.error
    is_name = re.fullmatch(r"[\w.-]+", line.key)  # a bare address with an = in it parses as an assignment
    return not is_name or line.value is None or _runs_over_a_setting(line)


def _runs_over_a_setting(line: Binding) -> bool:
    """Return whether an unclosed quote was closed by one on a later line, and took a setting with it."""
    if "\n" not in (line.value or ""):
        return False
    return any(name in line.original.string.upper() for name in _NAMES)


def _check_for_lost_values(lines: Mapping[int, Binding], unset: list[str]) -> None:
    """Refuse a value that a later empty line wiped out, or whose ${VARIABLE} came to nothing."""
    for number, line in lines.items():
        name = (line.key or "").upper()
        if name in unset and line.value:
            raise Unusable(
                f"Line {number} of .env sets {name}, but it ends up empty. "
                "Remove any later line for it, and check any ${VARIABLE} in it."
            )


def _setting_meant_by(name: str, value: str, unset: list[str]) -> str | None:
    """Return the unset setting that an unknown name seems to stand for. Other programs may share the file."""
    name = name.upper()
    if name in _NAMES:
        return None
    if "DATABASE_URL" in unset and re.match(r"(postgres|sqlite)\S*://", value):
        return "DATABASE_URL"
    contained = [setting for setting in unset if setting in name]
    matches = contained or get_close_matches(name, unset, cutoff=_ALIKE_IN_FILE)
    return matches[0] if matches else None


def _describe_errors(error: ValidationError) -> str:
    """Return a line for each invalid setting that says what it must be, without quoting its value."""
    lines = []
    for problem in error.errors():
        if problem["loc"]:
            name = str(problem["loc"][0])
            lines.append(f"{name.upper()} must be {Settings.model_fields[name].description}.")
        else:
            lines.append(problem["msg"].removeprefix("Value error, "))
    return "\n".join(dict.fromkeys(lines))
