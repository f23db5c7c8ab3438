"""The base of everything that is stored as a document."""

from functools import lru_cache
from typing import Self

from pydantic import BaseModel, ConfigDict

_set = object.__setattr__


@lru_cache(maxsize=1024)
def _shared_set(fields: frozenset[str]) -> set[str]:
    """Return one set for all copies with these fields, since it can be as large as the rest of a model."""
    return set(fields)


class FrozenModel(BaseModel):
    """An immutable pydantic model. `but` returns a copy with some fields changed."""

    # A validation error may be logged, so it must not quote a secret roll.
    model_config = ConfigDict(frozen=True, extra="forbid", hide_input_in_errors=True)

    def but(self, **changes: object) -> Self:
        """Return a copy with these fields changed, without validating them."""
        values = self.__dict__ | changes
        if len(values) > len(self.__dict__):
            raise TypeError(f"{type(self).__name__} has no {changes.keys() - self.__dict__.keys()}")
        # As model_copy does, in a third of the time. A check makes several of these.
        copy = object.__new__(type(self))
        _set(copy, "__dict__", values)
        _set(copy, "__pydantic_fields_set__", _shared_set(frozenset((*self.__pydantic_fields_set__, *changes))))
        _set(copy, "__pydantic_extra__", None)
        _set(copy, "__pydantic_private__", None)
        return copy
