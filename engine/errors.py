"""Errors in words fit for a player. Their text is plain: markup in it is escaped when it is shown."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager


class Refusal(Exception):
    """Nothing was done. The message names the cause and the way forward."""


class Unclear(Refusal):
    """A refusal that one tap can settle. `choices` maps each label to the text to read instead."""

    def __init__(self, message: str, choices: Mapping[str, str]) -> None:
        super().__init__(message)
        self.choices = choices
        self.option = ""
        self.others: dict[str, str | int | None] = {}


@contextmanager
def reading(option: str, **others: str | int | None) -> Iterator[None]:
    """Marks anything unclear inside as being about this option. `others` are to be read again with the answer."""
    try:
        yield
    except Unclear as unclear:
        unclear.option, unclear.others = unclear.option or option, others | unclear.others
        raise


def explain(refusal: Refusal) -> str:
    """The message for places that have no buttons."""
    if isinstance(refusal, Unclear) and not all(choice in str(refusal) for choice in refusal.choices):
        return f"{refusal} ({', '.join(refusal.choices)})"
    return str(refusal)
