"""Refused commands and forms, kept so that one tap can try them again."""

from sqlalchemy import delete, insert, select
from sqlalchemy.ext.asyncio import AsyncConnection

from engine.errors import Refusal
from engine.frozen import FrozenModel
from storage.actor import Actor, Caller, new_id
from storage.schema import retries

Options = dict[str, str | int | bool | None]

_MOST_KEPT = 5
NEWEST_FIRST = retries.c.at.desc(), retries.c.retry  # ids are random, so they can't settle a tie
_SPENT = "That choice has been made, or is out of date. Send the command again."


class Retry(FrozenModel):
    """A command with each way of putting it right, or what was typed into a form."""

    command: str = ""
    choices: tuple[Options, ...] = ()
    typed: tuple[str, ...] = ()


class Retries:
    """These need no table, since dice can be asked about anywhere."""

    def __init__(self, connection: AsyncConnection, caller: Caller) -> None:
        self._execute, self._at = connection.execute, caller.at
        self._mine = {"table_id": caller.table.id if isinstance(caller, Actor) else None, "user_id": caller.user_id}

    async def add(self, retry: Retry) -> int:
        """Only the user's latest few are kept, so that they cannot pile up."""
        older = select(retries.c.id).filter_by(**self._mine).order_by(*NEWEST_FIRST).offset(_MOST_KEPT - 1)
        await self._execute(delete(retries).where(retries.c.id.in_(older)))
        row = {**self._mine, "retry": retry.model_dump_json(), "at": self._at}
        await self._execute(insert(retries).values(**row, id=(retry_id := new_id())))
        return retry_id

    async def get(self, retry_id: int) -> Retry:
        mine = select(retries.c.retry).filter_by(id=retry_id, **self._mine)
        if document := (await self._execute(mine)).scalar():
            return Retry.model_validate_json(document)
        raise Refusal(_SPENT)

    async def take(self, retry_id: int) -> Retry:
        """Once only, however often its button is tapped."""
        retry = await self.get(retry_id)
        if not (await self._execute(delete(retries).where(retries.c.id == retry_id))).rowcount:
            raise Refusal(_SPENT)
        return retry
