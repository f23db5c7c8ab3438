"""The base of every value that is stored."""

from typing import Self

from pydantic import BaseModel, ConfigDict


class Frozen(BaseModel):
    # A validation error may be logged, so it must not quote a secret roll.
    model_config = ConfigDict(frozen=True, extra="forbid", hide_input_in_errors=True)

    def but(self, **changes: object) -> Self:
        return self.model_copy(update=changes)
