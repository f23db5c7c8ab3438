"""Filling a database through the bot's own storage."""

import itertools
import json
import random
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

from sqlalchemy import insert, make_url, select

from benchmarks.players import SHEET
from engine.actors import Actor
from engine.characters import creation
from engine.characters.character import Character, Origin, Status
from engine.checks import rolling
from engine.checks.reading import read_check
from engine.files import character_file
from engine.games.custom import load_game
from engine.games.custom.formulas import middle_face
from engine.journal.actions import Action, Change, Kind, Visibility, changing_settings
from engine.rules.game import Game
from engine.rules.sheets import Draft
from engine.text.json_files import read_json
from storage.commits import Commit, commit_together
from storage.database import Database
from storage.ids import new_id
from storage.maintenance.upgrading import upgrade
from storage.queries import journal
from storage.schema import characters
from storage.store import Store, TableLookup

_load_game = lru_cache(maxsize=1)(load_game)


def suggested_sheet(game: Game[Any]) -> Any:
    """Return the sheet that a game suggests for a new character whose dice all fall in the middle."""
    draft, _ = creation.with_dice(game, Draft(game=game.id, method=game.creation.methods()[0].id), middle_face)
    return game.creation.finish(draft.but(answers=game.creation.suggest(draft))).with_starting_values(middle_face)


async def seed(
    address: str,
    players: Sequence[tuple[int, int]],
    rolls_each: int = 0,
    game_file: Callable[[int], str] | None = None,
    first_id: int = 1,
) -> None:
    """Give each (server, user) a character, and rolls that are interleaved as after months of play.

    `game_file` gives the text of each server's game, if that is not the built-in one.
    """
    store, ids, faces = Store(Database(address)), itertools.count(first_id), random.Random(0)
    await upgrade(store.database)
    seats = []

    def dice(sides: int) -> int:
        return faces.randint(1, sides)

    for guild, users in itertools.groupby(sorted(players), key=lambda player: player[0]):
        lookup = TableLookup(guild, guild)
        table = (await store.find_table(lookup)).table
        if game_file:
            game = _load_game(text := game_file(guild))
            async with store.write(Actor(next(ids), guild, "GM", guild, 0, table, is_gm=True), dice, next(ids)) as work:
                work.keep_game_files({game.digest: text})
                await work.record(changing_settings(Kind.GAME, table, table.settings.with_game(game)))
            table = (await store.find_table(lookup)).table
            sheet = suggested_sheet(game)
        else:
            imported = character_file.read(read_json(json.dumps(SHEET).encode()), table.settings.games)
            game, sheet = imported.game, imported.sheet.with_starting_values(lambda sides: sides)
        blank = Character(
            table_id=table.id,
            owner_id=0,
            name="Mika",
            game=game,
            sheet=sheet,
            origin=Origin.IMPORTED,
            active=True,
        )
        async with store.write(Actor(next(ids), guild, "GM", guild, 0, table, is_gm=True), dice, next(ids)) as work:
            arrivals = [Change(None, blank.but(owner_id=user, name=f"Mika {user - guild}")) for _, user in users]
            seats += [
                (table, made.after)
                for made in (await work.record(Action(Kind.TABLE, Visibility.HIDDEN, changes=arrivals))).changes
            ]
    for _ in range(rolls_each):
        commit = Commit()
        for table, character in seats:
            rolled = rolling.roll(character, read_check(character.game, character.traits, "touchy stuff"), dice)
            actor = Actor(next(ids), character.owner_id or 0, "Player", table.guild_id, 0, table, is_gm=False)
            journal.add_action(commit, actor, Action(Kind.CHECK, Visibility.PUBLIC, [rolled], id=actor.interaction_id))
        await commit_together(store.database, [commit])
    await store.database.close()


async def new_database(server: str, name: str) -> str:
    """Create a database on this PostgreSQL server, and return its address."""
    database = Database(server)
    async with database.read() as connection:
        await connection.exec_driver_sql(f"CREATE DATABASE {name}")
    await database.close()
    return make_url(server).set(database=name).render_as_string(hide_password=False)


async def seed_deleted(address: str, user: int, total: int) -> None:
    """Add deleted copies of a user's one character."""
    database = Database(address)
    async with database.maintenance_transaction() as connection:
        row = (await connection.execute(select(characters).where(characters.c.owner_id == user))).mappings().one()
        deleted = {**row, "status": Status.DELETED, "active": False}
        await connection.execute(insert(characters), [deleted | {"id": new_id()} for _ in range(total)])
    await database.close()
