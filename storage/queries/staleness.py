"""Which cards an action makes untrue, besides a fight's and an attack's."""

from collections.abc import Sequence

from sqlalchemy import Select, func, select

from engine.characters.character import Character
from engine.journal.actions import Action, Change, Kind
from storage.actor import Queries
from storage.post_commit import SubjectKind
from storage.schema import actions, answers, asks, lines

_MOST_ASKS, _MOST_STORIES = 5, 3


class Staleness(Queries):
    async def _each(self, kind: SubjectKind, ids: Select[int]) -> None:
        for subject_id in (await self._execute(ids)).scalars():
            self._outdates(kind, subject_id)

    async def follow(self, action: Action) -> None:
        await self.changed(action.changes)
        if not action.undoes:
            return
        for action_id in action.undoes:
            self._outdates(SubjectKind.ACTION, action_id)
        answered = answers.c.character_id.in_([each.after.id for each in action.changes])  # it may have hurt them
        await self._each(
            SubjectKind.ASK, select(func.max(answers.c.ask_id)).where(answered).group_by(answers.c.character_id)
        )
        undone = lines.alias()
        first = select(func.min(undone.c.id)).where(undone.c.action_id.in_(action.undoes)).scalar_subquery()
        marks = select(actions.c.id).join(lines).where(lines.c.table_id == self._table_id, lines.c.id >= first)
        await self._each(
            SubjectKind.STORY, marks.where(actions.c.kind == Kind.SESSION).order_by(lines.c.id).limit(_MOST_STORIES)
        )

    async def changed(self, changes: Sequence[Change]) -> None:
        for was, now in ((each.before, each.after) for each in changes if each.before):
            for clock in set(was.parts.clocks.values()) ^ set(now.parts.clocks.values()):
                self._outdates(SubjectKind.CLOCK, clock.id)
            if (was.xp, was.status) != (now.xp, now.status):
                await self.check(now.parts.amendable)
        if any(_as_asked(each.before) != _as_asked(each.after) for each in changes):
            await self.open_asks()

    async def open_asks(self) -> None:
        still_open = select(asks.c.id).where(asks.c.table_id == self._table_id, ~asks.c.closed)
        await self._each(SubjectKind.ASK, still_open.order_by(asks.c.id.desc()).limit(_MOST_ASKS))

    async def check(self, action_id: int | None) -> None:
        if action_id:
            ask_id = await self._connection.scalar(select(answers.c.ask_id).where(answers.c.action_id == action_id))
            self._outdates(*((SubjectKind.ASK, ask_id) if ask_id else (SubjectKind.CHECK, action_id)))


def _as_asked(who: Character | None) -> object:
    return (who.name, who.owner_id, who.status, who.is_present) if who and who.owner_id else None
