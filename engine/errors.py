"""Errors in words fit for a player. Their text is plain: markup in it is escaped when it is shown."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from enum import StrEnum, auto


class Remedy(StrEnum):
    """A way forward that takes a command. Only cogs know what the commands are called."""

    NEW_CHARACTER = auto()
    PLAYERS_NEED_CHARACTERS = auto()
    LIST_CHARACTERS = auto()
    RETURN_FROM_RETIREMENT = auto()
    RAISE_THE_DEAD = auto()
    HURT_OR_HEAL = auto()
    AWARD = auto()
    EQUIP = auto()
    REMOVE_ROLL = auto()
    REMOVE_EFFECT = auto()
    ROLL_DICE = auto()
    START_FIGHT = auto()
    SHOW_FIGHT = auto()
    ADD_FIGHTERS = auto()
    REMOVE_FIGHTERS = auto()
    IMPORT_TABLE = auto()
    IMPORT_CHARACTER = auto()
    RENAME_OR_JOIN = auto()
    EDIT_GAME_FILE = auto()
    IMPORT_GAME = auto()
    REMOVE_GAME = auto()
    CHOOSE_GAME = auto()
    MAKE_CHECK = auto()
    LEAVE_FIGHT = auto()
    CORRECT_SHEET = auto()
    READ_LOG = auto()
    READ_ABOUT_GROWTH = auto()
    PICK_TO_REVEAL = auto()
    PERFORM = auto()
    CHOOSE_CHARACTER = auto()
    MOVE_FIGHT = auto()


class Refusal(Exception):
    """Raised to refuse a user's request, with nothing done. Its message names the cause."""

    def __init__(self, message: str, remedy: Remedy | None = None) -> None:
        super().__init__(message)
        self.remedy = remedy


class StaleRoll(Exception):
    """Raised when a sheet has changed since a roll was made from it. The roll is to be made again, with these faces."""

    def __init__(self, faces: Sequence[int]) -> None:
        super().__init__("a sheet changed between a roll and its commit")
        self.faces = faces


class Unclear(Refusal):
    """A refusal that one tap can settle. `choices` maps each label to the text to read instead."""

    def __init__(self, message: str, choices: Mapping[str, str], option: str = "") -> None:
        super().__init__(message)
        self.choices = choices
        self.option = option
        self.others: dict[str, str | int | None] = {}


@contextmanager
def reading(option: str, **others: str | int | None) -> Iterator[None]:
    """Mark any question raised in the block as being about this option.

    `others` are the options that are to be read again with the answer.
    """
    try:
        yield
    except Unclear as unclear:
        unclear.option, unclear.others = unclear.option or option, others | unclear.others
        raise


def explain(refusal: Refusal) -> str:
    """Return a refusal's message for places that have no buttons, with any choices spelled out."""
    if isinstance(refusal, Unclear) and not all(choice in str(refusal) for choice in refusal.choices):
        return f"{refusal} ({', '.join(refusal.choices)})"
    return str(refusal)
