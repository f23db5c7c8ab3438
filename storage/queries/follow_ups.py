"""Reading rolls with their follow-ups. Nothing here is redacted, so none of it may reach a card."""

from collections.abc import Collection, Sequence
from itertools import groupby

from sqlalchemy import BigInteger, bindparam, func, select

from engine.checks.asks import Ask
from engine.combat.attack import Attack
from engine.entities import EntityKind
from engine.journal.actions import Kind, Visibility
from engine.journal.events import Amended
from engine.journal.lines import Line
from engine.play.follow_ups import ChangeHistory, OpenRoll, RollRecord, open_roll
from storage.queries.reader import IS_ROLL
from storage.queries.reversals import Reversals
from storage.schema import actions, lines
from storage.work import Work

_IDS = bindparam("ids", expanding=True, type_=BigInteger)
# A hidden roll closes nothing, or its character's player would know of it. Nor does a roll that a turn makes.
_LATEST_ROLLS = (
    select(lines.c.character_id, func.max(lines.c.id).label("line_id"))
    .select_from(lines.join(actions))
    .where(lines.c.character_id.in_(_IDS), lines.c.id > bindparam("after", type_=BigInteger), IS_ROLL)
    .where(actions.c.visibility.in_((Visibility.PUBLIC, Visibility.BLIND)))
    .where(actions.c.kind.not_in((Kind.FOLLOW_UP, Kind.ACTION, Kind.TURN, Kind.FIGHT, Kind.INITIATIVE)))
    .group_by(lines.c.character_id)
)


class RollRecords(Reversals):
    """Reads rolls for one unit of work, and loads into its state what their follow-ups need."""

    def __init__(self, work: Work) -> None:
        super().__init__(work.execute, work.actor)
        self._work = work

    async def of_actions(self, action_ids: Collection[int]) -> list[RollRecord]:
        """Return the records of those of these actions that are at this table."""
        found = (
            [line for line in await self.lines_of(action_ids) if line.table_id == self._table_id] if action_ids else []
        )
        if not found:
            return []
        linked = await self.lines_linked_to(action_ids, Kind.FOLLOW_UP)
        followed = {line.action_id: line.about_action for line in linked if isinstance(line.event, Amended)}
        character_ids = {line.character_id for line in found if line.character_id}
        parameters = {"ids": list(character_ids), "after": found[0].id}
        latest_rolls = {row.character_id: row.line_id for row in await self._execute(_LATEST_ROLLS, parameters)}
        await self._work.load_characters([*character_ids, *(line.other_id or 0 for line in found)])
        records = []
        for action_id, group in groupby(found, lambda line: line.action_id):
            later = [line for line in linked if followed.get(line.action_id) == action_id]
            records.append(record := RollRecord(list(group), later, latest_rolls))
            if record.first.ask_id:
                await self._work.load(Ask, record.first.ask_id)
            if attack_id := record.entity_id(EntityKind.ATTACK):
                await self._work.load(Attack, attack_id)
        return records

    async def ask_damage(self, ask_id: int, character_id: int) -> list[Line]:
        """Return the lines of what an ask has done to one character, if that still stands."""
        after_answers = await self.damage_and_follow_ups(ask_id)
        found = [line for line in after_answers if line.kind is Kind.DAMAGE and not line.undone]
        action_ids = {line.action_id for line in found if line.character_id == character_id}
        return [line for line in found if line.action_id in action_ids]

    async def histories(self, changes: Sequence[Line]) -> list[ChangeHistory]:
        """Return each of these changes to a character, with the later changes to the same values."""
        found = []
        for line in changes:
            character = self._work.state.characters.get(line.character_id or 0)
            if character and line.delta:
                history = await self.history_of(character, line, {edit.path for edit in line.delta.edits})
                found.append(ChangeHistory(character.id, line.action_id, history))
        return found

    async def open_blows(self, attack: Attack) -> list[OpenRoll]:
        """Return the blows of an attack that missed and can be followed up."""
        missed = {
            index: attack.results[index].action_id or 0 for index in attack.applied if attack.result_of(index).check
        }
        records = {record.first.action_id: record for record in await self.of_actions(set(missed.values()))}
        found = (
            open_roll(self._work.scene, records[missed[index]], index) for index in missed if missed[index] in records
        )
        return [roll for roll in found if roll]

    async def open_answers(self, ask: Ask) -> dict[int, OpenRoll]:
        """Return the answers to an ask that can be followed up, by their actions' ids."""
        characters = self._work.scene.characters(ask.answered)
        candidates = [
            ask.answered[character.id]
            for character in characters.values()
            if character.game.has_follow_ups or character.parts.amendable == ask.answered[character.id]
        ]
        records = await self.of_actions(candidates) if not (ask.blind or ask.check.is_dice) else []
        found = {record.first.action_id: open_roll(self._work.scene, record) for record in records}
        return {action_id: roll for action_id, roll in found.items() if roll}
