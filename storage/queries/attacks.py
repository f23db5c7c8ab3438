"""Attacks, from being declared to being answered."""

from collections.abc import Callable, Collection, Sequence
from itertools import groupby
from typing import Any

from sqlalchemy import ColumnElement, delete, insert, select

from engine.combat.attacks import Attack, Blow, Result, Stage
from engine.errors import Refusal
from engine.journal.actions import Action, Kind
from engine.rules.fighting import Strike
from storage.actor import Queries, new_id
from storage.post_commit import SubjectKind
from storage.queries.characters import Characters
from storage.queries.fights import Fight, Fights
from storage.schema import IS_RARE, actions, blows

_IS_OPEN = blows.c.stage.in_((Stage.WAITING, Stage.MAY_COUNTER))


def _blow_from(row: Any) -> Blow:
    strike, result = Strike.model_validate_json(row.strike), row.result and Result.model_validate_json(row.result)
    return Blow(row.attacker_id, row.target_id, strike, Stage(row.stage), result, row.action_id, bool(row.undone))


class Attacks(Queries):
    async def _where(self, *conditions: ColumnElement[bool]) -> list[Attack]:
        chosen = blows.c.attack_id.in_(select(blows.c.attack_id).where(*conditions))
        query = select(blows, actions.c.undone).outerjoin(actions, actions.c.id == blows.c.action_id).where(chosen)
        rows = await self._execute(query.order_by(blows.c.attack_id, blows.c.place))
        return [
            Attack(attack_id, tuple(map(_blow_from, its)))
            for attack_id, its in groupby(rows, lambda row: row.attack_id)
        ]

    async def find(self, attack_id: int) -> Attack | None:
        return next(iter(await self._where(blows.c.attack_id == attack_id, blows.c.table_id == self._table_id)), None)

    async def unanswered(self) -> list[Attack]:
        return await self._where(blows.c.table_id == self._table_id, _IS_OPEN)

    async def get(self, attack_id: int) -> Attack:
        if attack := await self.find(attack_id):
            return attack
        raise Refusal("That attack is off: someone in it is no longer at this table.")

    async def declare(self, declared: Sequence[Blow]) -> Attack:
        """Unmet NPCs in it are named to the channel, and attackers give up any Counterstrike that they were offered."""
        attack, characters = Attack(new_id(), tuple(declared)), self._beside(Characters)
        await characters.introduce_unmet((await characters.by_ids(attack.ids)).values())
        attackers = [blow.attacker_id for blow in declared if not blow.strike.is_counter]
        await self.revise(lambda earlier: earlier.lapsed(attackers))
        await self.save(attack)
        return attack

    async def save(self, attack: Attack, settled_by: int | None = None) -> None:
        rows = [
            {
                "attack_id": attack.id,
                "place": place,
                "table_id": self._table_id,
                "attacker_id": blow.attacker_id,
                "target_id": blow.target_id,
                "strike": blow.strike.model_dump_json(exclude_defaults=True),
                "stage": blow.stage,
                "result": blow.result and blow.result.model_dump_json(exclude_defaults=True),
                "action_id": blow.action_id or (settled_by if blow.result else None),
            }
            for place, blow in enumerate(attack.blows)
        ]
        await self._execute(delete(blows).where(blows.c.attack_id == attack.id))
        await self._execute(insert(blows), rows)
        self._outdates(SubjectKind.ATTACK, attack.id)
        if not attack.at(Stage.WAITING):
            await self._beside(Fights).release(attack.id, any(blow.result for blow in attack.blows))

    async def revise(self, revised: Callable[[Attack], Attack]) -> bool:
        """Applies this to each of the table's open attacks, and says whether any changed."""
        pairs = [(each, revised(each)) for each in await self.unanswered()]
        changed = [after for before, after in pairs if after != before]
        for attack in changed:
            await self.save(attack)
        return bool(changed)

    async def call_off(self, ids: Collection[int], other_fights: Sequence[Fight] = ()) -> bool:
        """Those of the other fights go on."""

        def revised(attack: Attack) -> Attack:
            is_theirs = any(attack.ids <= set(each.order.ids) for each in other_fights)
            return attack if is_theirs else attack.called_off(ids, as_target_too=True).lapsed(ids)

        return await self.revise(revised)

    async def follow(self, action: Action) -> None:
        """Calls off the attacks of those whom the action took out of play or put down."""
        if action.leaving:
            await self.call_off(action.leaving)
        if fallen := action.fallen:
            await self.revise(lambda attack: attack.called_off(fallen, as_target_too=False).lapsed(fallen))
        if action.undoes:
            await self.revise(lambda attack: attack.moved(Stage.MAY_COUNTER, Stage.OVER, lambda blow: blow.undone))
            for attack in await self._where(blows.c.action_id.in_(action.undoes)):
                self._outdates(SubjectKind.ATTACK, attack.id)

    async def gm_who_defends(self) -> list[int]:
        """The last to set a standing defence. It finds a GM who is one by role, and so is named nowhere."""
        theirs = actions.c.table_id == self._table_id, IS_RARE, actions.c.kind == Kind.DEFENCE, actions.c.by_gm
        latest = select(actions.c.actor_id).where(*theirs).order_by(actions.c.at.desc(), actions.c.id.desc()).limit(1)
        return list(filter(None, (await self._execute(latest)).scalars()))

    async def wait_on(self, character_id: int, as_attacker_too: bool) -> bool:
        """Whether the character is in an attack that can still be answered, at any table."""
        role = blows.c.target_id == character_id
        role |= (blows.c.attacker_id == character_id) if as_attacker_too else role
        waiting = select(blows.c.attack_id).where(role, blows.c.stage == Stage.WAITING)
        return await self._connection.scalar(waiting.limit(1)) is not None
