"""The one rule that decides who sees which lines of the journal, and what is veiled in them."""

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import ColumnElement, FromClause, Select, false, select, true

from engine.characters.character import Status
from engine.dice.rolls import Roll
from engine.games import Games
from engine.journal.actions import Kind, Line, Visibility
from engine.journal.edits import Delta
from engine.journal.events import EVENTS
from storage.queries.limbo import IN_SIGHT, is_kept, veiled
from storage.rows import known_in
from storage.schema import actions, answers, characters, lines, reveals

IS_ROLL, IS_CHANGE = lines.c.roll.is_not(None), lines.c.delta.is_not(None)
_OTHERS = characters.alias("others")
_REVEALS = select(reveals.c.channel_id).where(reveals.c.action_id == actions.c.id).correlate(actions)
# A GM's damage may fall on NPCs that nobody has met, and an effect's dice are an NPC's numbers.
_HARMS_IN_SECRET = (actions.c.kind == Kind.DAMAGE) | ((actions.c.kind == Kind.TURN) & IS_ROLL)
REVEALED_ANYWHERE = _REVEALS.exists()
_SHOWN = veiled(*actions.c, lines.c.owner_id)
_IS_OTHER = (_OTHERS.c.id == lines.c.other_id) & is_kept(_OTHERS)
JOURNAL = lines.join(actions).outerjoin(characters)
_JOURNAL = JOURNAL.outerjoin(_OTHERS, _IS_OTHER)


def is_npc(rows: FromClause) -> ColumnElement[bool]:
    return rows.c.owner_id.is_(None) & (rows.c.status != Status.SHARED)


@dataclass(frozen=True)
class Reader:
    """A GM reads everything. Anyone else reads what is public in their channel, and what is their own."""

    user_id: int | None
    channel_id: int | None
    is_gm: bool = False
    with_threads: bool = False  # those of the channel that were public at the time

    @property
    def revealed_here(self) -> ColumnElement[bool]:
        return _REVEALS.where(reveals.c.channel_id == (self.channel_id or 0)).exists()

    @property
    def is_blind(self) -> ColumnElement[bool]:
        return (actions.c.visibility == Visibility.BLIND) & ~self.revealed_here

    def veiled(self, roll: Roll, is_blind: bool) -> Roll:
        return roll if self.is_gm else roll.without_result() if is_blind else roll.in_public()

    def select(self) -> Select[*tuple[Any, ...]]:
        """Rows for `line`. They are not yet narrowed by `may_read`."""
        return (
            select(
                *_SHOWN,
                lines.c.id.label("line_id"),
                *lines.c["character_id", "roll", "delta", "event", "other_id"],
                _OTHERS.c.name.label("other_name"),
                _OTHERS.c.known_in.label("other_known_in"),
                is_npc(_OTHERS).label("other_is_npc"),
                *characters.c["name", "known_in"],
                is_npc(characters).label("is_npc"),
                select(answers.c.ask_id).where(answers.c.action_id == actions.c.id).limit(1).label("ask_id"),
                self.revealed_here.label("revealed_here"),
                self.is_blind.label("is_blind"),
                REVEALED_ANYWHERE.label("revealed_anywhere"),
            )
            .select_from(_JOURNAL)
            .where(IN_SIGHT)
        )

    def may_read(self) -> ColumnElement[bool]:
        if self.is_gm:
            return true()
        shown_here: ColumnElement[bool] = false()
        own: ColumnElement[bool] = false()
        if self.channel_id is not None:
            posted = actions.c.visibility.in_((Visibility.PUBLIC, Visibility.BLIND)) & ~actions.c.sealed
            in_thread = actions.c.parent_id == self.channel_id if self.with_threads else false()
            shown_here = (posted & ((actions.c.channel_id == self.channel_id) | in_thread)) | self.revealed_here
        if self.user_id is not None:
            mine = (actions.c.actor_id == self.user_id) | (IS_CHANGE & (lines.c.owner_id == self.user_id))
            own = mine & (actions.c.visibility != Visibility.HIDDEN) & ~actions.c.sealed
        not_an_npcs_sheet = (
            lines.c.owner_id.is_not(None)
            | lines.c.character_id.is_(None)
            | (characters.c.status == Status.SHARED)
            | ~(IS_CHANGE | _HARMS_IN_SECRET)
        )
        return (shown_here | own) & not_an_npcs_sheet

    def _name(self, name: str | None, public_names: str | None, of_an_npc: bool, row: Any) -> str:
        if of_an_npc and not self.is_gm:
            # As they were known where the reader saw this, since two channels may know one NPC as two people.
            names, here = known_in(public_names), self.channel_id or 0
            name = names.get(here if row.revealed_here else row.channel_id) or names.get(here)
        return name or "Someone"

    def line(self, row: Any, games: Games) -> Line:
        """A row that `may_read` let through, less what this reader may not see of it."""
        roll = Roll.model_validate_json(row.roll) if row.roll else None
        game = games[roll.game] if roll and roll.game else None
        if roll and game and game.experience and row.kind == Kind.CHECK and row.amount:
            roll = game.experience.amend(roll, row.amount)
        note = row.note
        if not self.is_gm:
            said_to_me = (
                row.channel_id == self.channel_id
                or (self.with_threads and row.parent_id == self.channel_id)
                or not roll
                or (self.user_id and row.actor_id == self.user_id)
            )
            if (row.visibility == Visibility.HIDDEN and (row.kind != Kind.NOTE or row.undone)) or not said_to_me:
                note = ""
        return Line(
            id=row.line_id,
            action_id=row.id,
            ask_id=row.ask_id,
            kind=Kind(row.kind),
            visibility=Visibility(row.visibility),
            at=datetime.fromtimestamp(row.at, UTC),
            channel_id=row.channel_id,
            actor_id=row.actor_id,
            by_gm=row.by_gm,
            note=note,
            amount=row.amount,
            revealed=bool(row.revealed_here),
            revealed_anywhere=bool(row.revealed_anywhere if self.is_gm else row.revealed_here),
            undone=row.undone,
            imported=row.import_id is not None,
            character_id=row.character_id,
            is_npc=bool(row.is_npc),
            name=self._name(row.name or row.actor_name, row.known_in, row.is_npc, row),
            actor_name=row.actor_name,
            other_id=row.other_id,
            other_name=self._name(row.other_name, row.other_known_in, row.other_is_npc, row),
            event=EVENTS.validate_json(row.event) if row.event else None,
            roll=roll and self.veiled(roll, row.is_blind),
            game=game,
            delta=Delta.model_validate_json(row.delta) if row.delta else None,
        )
