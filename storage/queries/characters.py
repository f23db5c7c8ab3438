"""Finding characters: in the table's state where that has them, and otherwise in the database."""

from collections.abc import Collection, Iterable, Sequence
from typing import Protocol

from sqlalchemy import ColumnElement, select

from engine.actors import Actor
from engine.characters.capacity import Seated, require_room
from engine.characters.character import Character, Status
from engine.errors import Refusal, Remedy
from engine.journal.state import TableState
from storage.queries.base import Execute, on_server
from storage.rows import character_from
from storage.schema import characters

_NOT_PLAYABLE = (Status.DELETED, Status.TEMPLATE)


class _Work(Protocol):
    """The part of a command's unit of work that finding characters needs."""

    actor: Actor
    execute: Execute

    @property
    def state(self) -> TableState: ...

    async def load_characters(self, ids: Iterable[int]) -> None: ...


class Characters:
    """Finds the table's characters. Lists leave out inactive ones' sheets, which `in_full` then reads."""

    def __init__(self, work: _Work) -> None:
        self._work = work
        self._actor = work.actor

    def _with_status(self, *statuses: Status) -> list[Character]:
        """Return the table's characters that have any of these statuses, named as the actor's channel knows them."""
        state = self._work.state
        return [
            character.seen_from(*self._actor.here)
            for character in state.characters.values()
            if character.status in statuses and character.table_id == state.table.id
        ]

    def _playable(self) -> list[Character]:
        """Return the table's characters, including the retired and the dead, but no templates or deleted ones."""
        return self._with_status(Status.IN_PLAY, Status.RETIRED, Status.DEAD)

    async def readable(self, templates_too: bool = False) -> list[Character]:
        """Return the characters whose sheets the actor may read and act on: their own, or for a GM all."""
        found = [character for character in self._playable() if self._actor.may_act_for(character)]
        return [*found, *await self.templates()] if templates_too else found

    async def in_sight(self, retired_too: bool = False) -> list[Character]:
        """Return the characters that the actor may name as a rival or a target, even if their sheets are secret."""
        found = self._playable() if retired_too else self._with_status(Status.IN_PLAY)
        return [character for character in found if self._actor.is_gm or not character.is_unmet]

    async def of_game(self, game_id: str) -> list[Character]:
        """Return the characters and templates of one game."""
        found = (*self._playable(), *self._with_status(Status.TEMPLATE))
        return [character for character in found if character.game.id == game_id]

    async def templates(self) -> list[Character]:
        """Return the table's NPC templates if the actor is a GM, and otherwise none."""
        return self._with_status(Status.TEMPLATE) if self._actor.is_gm else []

    async def party(self) -> list[Character]:
        """Return each player's active character."""
        return [character for character in self._work.state.characters.values() if character.active]

    async def active(self) -> Character | None:
        """Return the actor's active character, or None."""
        return self._work.state.active_character(self._actor.user_id)

    async def by_ids(self, ids: Collection[int], deleted_too: bool = False) -> dict[int, Character]:
        """Return the table's characters with these ids, with their sheets. `deleted_too` takes in templates too."""
        await self._work.load_characters(ids)
        state = self._work.state
        found = [character for wanted in set(ids) if (character := state.characters.get(wanted))]
        return {
            character.id: character.seen_from(*self._actor.here)
            for character in sorted(found, key=lambda character: (character.place, character.id))
            if character.table_id == state.table.id and (deleted_too or character.status not in _NOT_PLAYABLE)
        }

    async def in_full(self, listed: Sequence[Character]) -> list[Character]:
        """Return the same characters with their sheets loaded, and refuse if one has left the table."""
        outlines = {character.id for character in listed if not character.has_sheet_loaded}
        read = await self.by_ids(outlines) if outlines else {}
        if len(read) < len(outlines):
            raise Refusal("That character has just left this table.", Remedy.LIST_CHARACTERS)
        return [read.get(character.id, character) for character in listed]

    async def permitted(self, character_id: int) -> Character:
        """Return a character that the actor may act on, which for a GM may be a template."""
        character = (await self.by_ids([character_id], deleted_too=True)).get(character_id)
        if character is None or character.status is Status.DELETED or not self._actor.may_act_for(character):
            raise Refusal("That character is gone from this table, or is not yours.", Remedy.LIST_CHARACTERS)
        return character

    async def permitted_to_check(self, character_id: int) -> Character:
        """Return a character that the actor may act on, able to try the skills that party members have added."""
        return (await self.permitted(character_id)).borrowing_from(await self.party())

    async def _elsewhere(self, *conditions: ColumnElement[bool]) -> list[Character]:
        """Return the matching characters at this server's other tables, less deleted ones and templates."""
        table = self._work.state.table
        query = select(characters).where(on_server(characters, table.guild_id), characters.c.table_id != table.id)
        query = query.where(characters.c.status.not_in(_NOT_PLAYABLE), *conditions).order_by(characters.c.place)
        return [character_from(row, table.settings) for row in (await self._work.execute(query)).mappings()]

    async def mine_on_server(self) -> list[Character]:
        """Return the actor's characters at all of this server's tables."""
        ids = [character.id for character in self._playable() if character.owner_id == self._actor.user_id]
        return [
            *(await self.by_ids(ids)).values(),
            *await self._elsewhere(characters.c.owner_id == self._actor.user_id),
        ]

    async def at_another_table(self, character_id: int) -> Character | None:
        """Return this character if it is at another of this server's tables."""
        return next(iter(await self._elsewhere(characters.c.id == character_id)), None)

    async def require_room(self, arrivals: Sequence[Character], leaving_ids: Collection[int] = ()) -> None:
        """Refuse characters whose names are taken, or that pass a cap, once those who are leaving have gone."""
        if not arrivals:
            return
        state, arriving = self._work.state, {character.id for character in arrivals}
        left_out = arriving.union(leaving_ids)
        others = [
            Seated(character.table_id, character.owner_id, character.name, character.status is Status.TEMPLATE)
            for character in state.characters.values()
            if character.status is not Status.DELETED and character.id not in left_out
        ]
        if owners := {character.owner_id for character in arrivals if character.owner_id}:
            query = select(*characters.c["id", "table_id", "owner_id", "name"]).where(
                on_server(characters, state.table.guild_id),
                characters.c.table_id != state.table.id,
                characters.c.owner_id.in_(owners),
                characters.c.status != Status.DELETED,
            )
            rows = await self._work.execute(query)
            others += [Seated(row.table_id, row.owner_id, row.name, False) for row in rows if row.id not in arriving]
        require_room(arrivals, others, self._actor.user_id)
