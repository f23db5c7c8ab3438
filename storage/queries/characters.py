"""The characters at a table. Their sheets change only through the journal."""

import json
from collections.abc import Collection, Iterable, Sequence
from typing import Any

from sqlalchemy import ColumnElement, Select, bindparam, case, func, insert, select, update

from engine.characters.capacity import Seated, require_room
from engine.characters.character import Character, Status, shared_by_the_party
from engine.errors import Refusal, Remedy
from engine.journal.actions import Change
from storage.actor import Queries, new_id
from storage.queries.staleness import Staleness
from storage.rows import UNREAD, character_from, character_row
from storage.schema import characters

_EXISTS = characters.c.status.not_in((Status.DELETED, Status.TEMPLATE, Status.SHARED))
_IS_NPC = characters.c.owner_id.is_(None)
_LISTED = select(
    *(
        case((_IS_NPC | characters.c.active, each)).label(each.name) if each.name in ("sheet", "parts") else each
        for each in characters.c
    )
)


class Characters(Queries):
    async def _where(self, *conditions: ColumnElement[bool]) -> list[Character]:
        return await self._found(select(characters).where(*conditions))

    async def _found(self, query: Select[*tuple[Any, ...]]) -> list[Character]:
        rows = (await self._execute(query.order_by(characters.c.place))).mappings()
        return [character_from(row, self._actor.table.settings).seen_from(*self._actor.here) for row in rows]

    async def _here(self, *conditions: ColumnElement[bool]) -> list[Character]:
        return await self._where(characters.c.table_id == self._table_id, *conditions)

    async def _listed(self, *conditions: ColumnElement[bool]) -> list[Character]:
        """Players' inactive characters can be a thousand, so they come as outlines, for `in_full`."""
        return await self._found(_LISTED.where(characters.c.table_id == self._table_id, *conditions))

    async def in_full(self, listed: Sequence[Character]) -> list[Character]:
        ids = [each.id for each in listed if each.sheet is UNREAD]
        read = await self.by_ids(ids) if ids else {}
        if len(read) < len(ids):
            raise Refusal("That character has just left this table.", Remedy.LIST_CHARACTERS)
        return [read.get(each.id, each) for each in listed]

    async def readable(self) -> list[Character]:
        """Those whose sheets the actor may read and act on: their own, or for a GM all at the table."""
        if self._actor.is_gm:
            return await self._listed(_EXISTS)
        return await self._listed(_EXISTS, characters.c.owner_id == self._actor.user_id)

    async def in_sight(self, retired_too: bool = False) -> list[Character]:
        """Those that the actor may name as a rival or a target. Their sheets are not the actor's to read."""
        found = await self._listed(_EXISTS if retired_too else characters.c.status == Status.IN_PLAY)
        return [each for each in found if self._actor.is_gm or not each.is_unmet]

    async def of_game(self, game_id: str) -> list[Character]:
        """Templates too."""
        return await self._listed(characters.c.game == game_id, _EXISTS | (characters.c.status == Status.TEMPLATE))

    async def templates(self) -> list[Character]:
        return await self._here(characters.c.status == Status.TEMPLATE) if self._actor.is_gm else []

    async def shared(self) -> Character:
        """What holds the party's bag and the clocks. It has no id until it is first changed."""
        found = await self._here(_IS_NPC, characters.c.status == Status.SHARED)
        return found[0] if found else shared_by_the_party(self._table_id, self._actor.table.settings.default_game)

    async def stored_shared(self) -> Character:
        """For a change to it."""
        if not (shared := await self.shared()).id:
            shared = shared.but(id=await self._add(insert(characters).values(character_row(shared))))
        return shared

    async def party(self) -> list[Character]:
        return await self._here(characters.c.active)

    async def active(self) -> Character | None:
        return next(iter(await self._here(characters.c.active, characters.c.owner_id == self._actor.user_id)), None)

    async def mine_on_server(self) -> list[Character]:
        return await self._where(_EXISTS, characters.c.owner_id == self._actor.user_id, self._on_server(characters))

    async def by_ids(self, ids: Collection[int], deleted_too: bool = False) -> dict[int, Character]:
        """`deleted_too` takes in templates and what the party shares as well."""
        found = await self._here(characters.c.id.in_(ids), *(() if deleted_too else (_EXISTS,)))
        return {character.id: character for character in found}

    async def permitted(self, character_id: int) -> Character:
        """A character that the actor may act on."""
        character = (await self.by_ids([character_id])).get(character_id)
        if character is None or not self._actor.may_act_for(character):
            raise Refusal("That character is gone from this table, or is not yours.", Remedy.LIST_CHARACTERS)
        return character

    async def permitted_to_check(self, character_id: int) -> Character:
        return (await self.permitted(character_id)).borrowing_from(await self.party())

    async def arriving(self, character_id: int, owner_id: int) -> Character:
        """That player's character, at another of this server's tables."""
        theirs = (characters.c.id == character_id, characters.c.owner_id == owner_id)
        elsewhere = self._on_server(characters), characters.c.table_id != self._table_id
        for character in await self._where(_EXISTS, *theirs, *elsewhere):
            return character
        raise Refusal("That character has already moved here, or is gone.")

    async def activate(self, character: Character) -> None:
        theirs = (characters.c.table_id == character.table_id) & (characters.c.owner_id == character.owner_id)
        await self._execute(update(characters).where(theirs).values(active=characters.c.id == character.id))
        await self._beside(Staleness).open_asks()

    async def introduce(self, character: Character) -> Character:
        """Notes that a GM is about to name this character in public, in this channel."""
        if not (character.is_npc and self._actor.is_gm):
            return character
        self._aftermath.introduced.add(character.id)
        known_in = {**character.known_in, self._actor.channel_id: character.name}
        await self._execute(update(characters).filter_by(id=character.id).values(known_in=json.dumps(known_in)))
        return character.but(known_in=known_in, known_as=character.name)

    async def introduce_unmet(self, those: Iterable[Character]) -> None:
        """For when no GM has typed their names, so that those who are known keep the names that they had."""
        for character in (each for each in those if each.is_unmet):
            await self.introduce(character)

    async def save_sheets(self, those: Sequence[Character]) -> None:
        """As they are, with what they keep of the house rules, or were given by a new version of their game."""
        rows = [{"row_id": each.id, "sheet": each.portable_sheet.model_dump_json()} for each in those]
        if rows:
            await self._execute(update(characters).where(characters.c.id == bindparam("row_id")), rows)

    async def require_room(self, arrivals: Sequence[Character]) -> None:
        """Refuses characters at this table whose names are taken, or that pass a cap."""
        columns = characters.c["id", "table_id", "owner_id", "name", "status"]
        here, owners = characters.c.table_id == self._table_id, {each.owner_id for each in arrivals if each.owner_id}
        rows = await self._execute(
            select(*columns).where(
                characters.c.status.not_in((Status.DELETED, Status.SHARED)),
                here | (self._on_server(characters) & characters.c.owner_id.in_(owners)),
            )
        )
        ids = {each.id for each in arrivals}
        others = [
            Seated(row.table_id, row.owner_id, row.name, row.status == Status.TEMPLATE)
            for row in rows
            if row.id not in ids
        ]
        require_room(arrivals, others, self._actor.user_id)

    async def last_place(self) -> int:
        last = select(func.max(characters.c.place)).where(self._on_server(characters))
        return await self._connection.scalar(last) or 0

    async def apply(self, changes: Sequence[Change]) -> list[Change]:
        """For the journal alone. Returns the changes with new characters' ids in them."""
        changes = [each if each.before else Change(None, each.after.but(id=new_id())) for each in changes]
        moved = [each.after for each in changes if not each.before or _identity(each.before) != _identity(each.after)]
        if arrivals := [each for each in moved if each.status is not Status.DELETED]:
            for each in (each for each in arrivals if each.game.id not in self._actor.table.settings.games):
                raise Refusal(f"{each.name} is of the game {each.game.id}, which this table lacks.", Remedy.IMPORT_GAME)
            await self.require_room(arrivals)
        if new := [each.after for each in changes if each.before is None]:
            last = await self.last_place()
            rows = [{"id": each.id, "place": last + n, **character_row(each)} for n, each in enumerate(new, 1)]
            await self._execute(insert(characters), rows)
        if rows := [{"row_id": each.after.id, **character_row(each.after)} for each in changes if each.before]:
            await self._execute(update(characters).where(characters.c.id == bindparam("row_id")), rows)
        # Each player has one active character at a table.
        if active := {each.after.owner_id: each.after.id for each in changes if _becomes_active(each)}:
            theirs = (characters.c.table_id == self._table_id, characters.c.owner_id.in_(active))
            await self._execute(update(characters).where(*theirs).values(active=characters.c.id.in_(active.values())))
        return changes


def _becomes_active(change: Change) -> bool:
    before, after = change.before, change.after
    return after.active and (before is None or not before.active or _identity(before) != _identity(after))


def _identity(character: Character) -> tuple[object, ...]:
    return character.name, character.owner_id, character.table_id, character.status
