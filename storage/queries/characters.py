"""The characters at a table. Their sheets change only through the journal."""

from collections.abc import Collection

from sqlalchemy import ColumnElement, func, insert, select, update

from engine import limits
from engine.characters.character import Character, Status
from engine.errors import Refusal
from engine.journal.actions import Change
from engine.text.names import key
from storage.actor import Queries
from storage.rows import character_from, character_row
from storage.schema import characters, tables

_EXISTS = characters.c.status != Status.DELETED
_IS_NPC = characters.c.owner_id.is_(None)


class Characters(Queries):
    async def _where(self, *conditions: ColumnElement[bool]) -> list[Character]:
        found = await self._execute(select(characters).where(*conditions).order_by(characters.c.id))
        here = self._actor.channel_id, self._actor.parent_channel_id
        return [character_from(row, self._actor.table.settings).seen_from(*here) for row in found.mappings()]

    async def _here(self, *conditions: ColumnElement[bool]) -> list[Character]:
        return await self._where(characters.c.table_id == self._table_id, *conditions)

    def _on_server(self) -> ColumnElement[bool]:
        return characters.c.table_id.in_(select(tables.c.id).where(tables.c.guild_id == self._actor.table.guild_id))

    async def readable(self) -> list[Character]:
        """Those whose sheets the actor may read and act on: their own, or for a GM all at the table."""
        if self._actor.is_gm:
            return await self._here(_EXISTS)
        return await self._here(_EXISTS, characters.c.owner_id == self._actor.user_id)

    async def in_sight(self, retired_too: bool = False) -> list[Character]:
        """Those that the actor may name as a rival or a target. Their sheets are not the actor's to read."""
        found = await self._here(_EXISTS if retired_too else characters.c.status == Status.IN_PLAY)
        return [each for each in found if self._actor.is_gm or not each.is_npc or each.known_as]

    async def party(self) -> list[Character]:
        return await self._here(characters.c.active)

    async def active(self) -> Character | None:
        return next(iter(await self._here(characters.c.active, characters.c.owner_id == self._actor.user_id)), None)

    async def mine_on_server(self) -> list[Character]:
        return await self._where(_EXISTS, characters.c.owner_id == self._actor.user_id, self._on_server())

    async def by_ids(self, ids: Collection[int], deleted_too: bool = False) -> dict[int, Character]:
        found = await self._here(characters.c.id.in_(ids), *(() if deleted_too else (_EXISTS,)))
        return {character.id: character for character in found}

    async def permitted(self, character_id: int) -> Character:
        """A character that the actor may act on."""
        character = (await self.by_ids([character_id])).get(character_id)
        if character is None or not self._actor.may_act_for(character):
            raise Refusal("That character is gone from this table, or is not yours. /character list shows yours.")
        return character

    async def arriving(self, character_id: int, owner_id: int) -> Character:
        """That player's character, at another of this server's tables."""
        theirs = (characters.c.id == character_id, characters.c.owner_id == owner_id)
        for character in await self._where(
            _EXISTS, *theirs, self._on_server(), characters.c.table_id != self._table_id
        ):
            return character
        raise Refusal("That character has already moved here, or is gone.")

    async def activate(self, character: Character) -> None:
        theirs = (characters.c.table_id == character.table_id) & (characters.c.owner_id == character.owner_id)
        await self._execute(update(characters).where(theirs).values(active=characters.c.id == character.id))

    async def introduce(self, character: Character) -> Character:
        """Notes that a GM is about to name this character in public, in this channel."""
        if not (character.is_npc and self._actor.is_gm):
            return character
        known = character.but(
            known_in={**character.known_in, self._actor.channel_id: character.name}, known_as=character.name
        )
        await self._execute(
            update(characters).where(characters.c.id == known.id).values(known_in=character_row(known)["known_in"])
        )
        return known

    async def require_room(self, name: str, owner_id: int | None, owner_name: str = "", character_id: int = 0) -> None:
        """Refuses a character at this table whose name is taken, or that passes a cap."""
        others = (_EXISTS, characters.c.id != character_id)
        here = characters.c.table_id == self._table_id
        peers = (characters.c.owner_id == owner_id, self._on_server()) if owner_id else (_IS_NPC, here)
        names = (await self._execute(select(characters.c.name).where(*others, *peers))).scalars().all()
        if key(name) in map(key, names):
            holder = "You have" if owner_id == self._actor.user_id else f"{owner_name} has"
            holder = f"{holder} a character on this server" if owner_id else "This table has an NPC"
            raise Refusal(f"{holder} called {name} already. Rename one of the two.")
        if not owner_id and len(names) >= limits.NPCS_PER_TABLE:
            raise Refusal(f"A table has room for {limits.NPCS_PER_TABLE} NPCs. /npc remove makes some.")
        if owner_id and len(names) >= limits.CHARACTERS_PER_PLAYER:
            raise Refusal(f"A player has room for {limits.CHARACTERS_PER_PLAYER} characters on a server. Delete one.")
        seated = (await self._execute(select(func.count()).where(*others, here))).scalar_one()
        if seated >= limits.CHARACTERS_PER_TABLE:
            raise Refusal(
                f"A table has room for {limits.CHARACTERS_PER_TABLE:,} characters. /setup here makes another."
            )

    async def apply(self, change: Change) -> Change:
        """For the journal alone. Returns the change with a new character's id in it."""
        before, after = change.before, change.after
        if after.status is not Status.DELETED and (before is None or _identity(before) != _identity(after)):
            await self.require_room(after.name, after.owner_id, after.owner_name, after.id)
        if before is None:
            after = after.but(id=await self._new_id(insert(characters).values(character_row(after))))
        else:
            await self._execute(update(characters).where(characters.c.id == after.id).values(character_row(after)))
        if after.active and (before is None or not before.active or _identity(before) != _identity(after)):
            await self.activate(after)
        return Change(before, after)


def _identity(character: Character) -> tuple[object, ...]:
    return character.name, character.owner_id, character.table_id, character.status is Status.DELETED
