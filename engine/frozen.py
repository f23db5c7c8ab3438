"""The base of everything that is stored as a document."""

from typing import Self

from pydantic import BaseModel, ConfigDict


class Frozen(BaseModel):
    # A validation error may be logged, so it must not quote a secret roll.
    model_config = ConfigDict(frozen=True, extra="forbid", hide_input_in_errors=True)

    def but(self, **changes: object) -> Self:
        if not changes.keys() <= self.__dict__.keys():
            raise TypeError(f"{type(self).__name__} has no {changes.keys() - self.__dict__.keys()}")
        return self.model_copy(update=changes)
