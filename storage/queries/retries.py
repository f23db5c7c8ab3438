"""Refused commands and forms, kept so that one tap can try them again."""

from sqlalchemy import delete, insert, select

from engine.errors import Refusal
from engine.frozen import Frozen
from storage.actor import Queries
from storage.schema import retries

Options = dict[str, str | int | bool | None]


class Retry(Frozen):
    """A command with each way of putting it right, or what was typed into a form."""

    command: str = ""
    choices: tuple[Options, ...] = ()
    typed: tuple[str, ...] = ()


class Retries(Queries):
    async def add(self, retry: Retry) -> int:
        """Keeps this in place of the user's last one, so that they cannot pile up."""
        mine = {"table_id": self._table_id, "user_id": self._actor.user_id}
        await self._execute(delete(retries).filter_by(**mine))
        row = {**mine, "retry": retry.model_dump_json(), "at": self._actor.at}
        return await self._add(insert(retries).values(row))

    async def get(self, retry_id: int) -> Retry:
        mine = select(retries.c.retry).filter_by(id=retry_id, table_id=self._table_id, user_id=self._actor.user_id)
        if document := (await self._execute(mine)).scalar():
            return Retry.model_validate_json(document)
        raise Refusal("That choice has been made, or is out of date. Send the command again.")

    async def take(self, retry_id: int) -> Retry:
        """Once only, however often its button is tapped."""
        retry = await self.get(retry_id)
        await self._execute(delete(retries).where(retries.c.id == retry_id))
        return retry
