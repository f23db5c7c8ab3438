"""Attacks, from being declared to being answered."""

from collections.abc import Collection
from dataclasses import dataclass
from enum import StrEnum

from sqlalchemy import ColumnElement, insert, select, true, update

from engine.characters.character import Status
from engine.errors import Refusal
from engine.frozen import Frozen
from engine.rules.fighting import Attack, Beat
from storage.actor import Queries
from storage.schema import attacks, characters


class Stage(StrEnum):
    WAITING = "waiting"
    MAY_COUNTER = "may counter"
    OVER = "over"


class Result(Frozen):
    outcome: str
    beats: tuple[Beat, ...]


@dataclass(frozen=True)
class Declared:
    id: int
    attacker_id: int
    target_id: int
    attack: Attack
    stage: Stage = Stage.WAITING
    result: Result | None = None


def _waiting_on(character_id: int) -> ColumnElement[bool]:
    involved = (attacks.c.attacker_id == character_id) | (attacks.c.target_id == character_id)
    return involved & (attacks.c.stage == Stage.WAITING)


class Attacks(Queries):
    async def add(self, attacker_id: int, target_id: int, attack: Attack) -> Declared:
        row = {"table_id": self._table_id, "attacker_id": attacker_id, "target_id": target_id, "stage": Stage.WAITING}
        attack_id = await self._add(insert(attacks).values(**row, attack=attack.model_dump_json()))
        return Declared(attack_id, attacker_id, target_id, attack)

    async def get(self, attack_id: int) -> Declared:
        here = select(attacks).where(attacks.c.id == attack_id, attacks.c.table_id == self._table_id)
        row = (await self._execute(here)).first()
        if row is None:
            raise Refusal("That attack is off: someone in it is no longer at this table.")
        attack, result = Attack.model_validate_json(row.attack), row.result and Result.model_validate_json(row.result)
        return Declared(row.id, row.attacker_id, row.target_id, attack, Stage(row.stage), result)

    async def advance(self, attack_id: int, stage: Stage, result: Result | None) -> None:
        document = result and result.model_dump_json()
        await self._execute(update(attacks).where(attacks.c.id == attack_id).values(stage=stage, result=document))

    async def wait_on(self, character_id: int, as_attacker_too: bool) -> bool:
        """Whether the character is in an attack that can still be answered."""
        role = true() if as_attacker_too else attacks.c.target_id == character_id
        gone = select(characters.c.id).where(
            characters.c.id.in_((attacks.c.attacker_id, attacks.c.target_id)), characters.c.status == Status.DELETED
        )
        answerable = select(attacks.c.id).where(_waiting_on(character_id), role, ~gone.exists())
        return await self._connection.scalar(answerable) is not None

    async def lapse_counters(self, defender_ids: Collection[int]) -> None:
        """Ends the Counterstrikes that these characters were offered and have not taken."""
        offered = (attacks.c.target_id.in_(defender_ids), attacks.c.stage == Stage.MAY_COUNTER)
        await self._execute(update(attacks).where(*offered).values(stage=Stage.OVER))

    async def call_off(self, character_id: int) -> int:
        here = attacks.c.table_id == self._table_id
        return (
            await self._execute(update(attacks).where(here, _waiting_on(character_id)).values(stage=Stage.OVER))
        ).rowcount
