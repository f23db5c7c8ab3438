"""Refused commands and forms, kept so that one tap can try them again."""

from sqlalchemy import delete, insert, select
from sqlalchemy.exc import IntegrityError

from engine.actors import Actor, Caller
from engine.errors import Refusal
from engine.frozen import FrozenModel
from storage.commits import refusal_for
from storage.database import Database
from storage.ids import new_id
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
    """Stores refused commands, so that a question's button can run one again. Each write commits by itself."""

    def __init__(self, database: Database, caller: Caller) -> None:
        self._database, self._at = database, caller.at
        self._mine = {"table_id": caller.table.id if isinstance(caller, Actor) else None, "user_id": caller.user_id}

    async def add(self, retry: Retry) -> int:
        """Store a retry, and return its id. Only the user's latest few are kept, so that they cannot pile up."""
        older = select(retries.c.id).filter_by(**self._mine).order_by(*NEWEST_FIRST).offset(_MOST_KEPT - 1)
        retry_id = new_id()
        row = {**self._mine, "id": retry_id, "retry": retry.model_dump_json(), "at": self._at}
        try:
            async with self._database.write() as connection:
                await connection.execute(delete(retries).where(retries.c.id.in_(older)))
                await connection.execute(insert(retries).values(row))
        except IntegrityError as error:
            raise refusal_for(error) from None
        return retry_id

    async def get(self, retry_id: int) -> Retry:
        query = select(retries.c.retry).filter_by(id=retry_id, **self._mine)
        return _retry_from((await self._database.execute(query)).scalar())

    async def take(self, retry_id: int) -> Retry:
        """Return a retry and delete it, so that it runs once however often its button is tapped."""
        taking = delete(retries).filter_by(id=retry_id, **self._mine).returning(retries.c.retry)
        async with self._database.write() as connection:
            return _retry_from((await connection.execute(taking)).scalar())

    async def discard(self, retry_id: int) -> None:
        """Delete a retry, if it is still there."""
        async with self._database.write() as connection:
            await connection.execute(delete(retries).filter_by(id=retry_id, **self._mine))


def _retry_from(document: str | None) -> Retry:
    """Parse a stored command that is to be tried again, or refuse if it is gone."""
    if document is None:
        raise Refusal(_SPENT)
    return Retry.model_validate_json(document)
