"""Filling a database through the bot's own storage."""

import itertools
import json
import random
from collections.abc import Sequence

from benchmarks.players import SHEET
from engine.characters.character import Character, Origin
from engine.checks import rolling
from engine.files import character_file
from engine.games import games_under
from engine.journal.actions import Action, Change, Kind, Visibility
from engine.text.fields import read_json
from storage.actor import Actor
from storage.database import Database
from storage.maintenance.upgrading import upgrade
from storage.queries import journal
from storage.queries.tables import Whereabouts
from storage.store import Store


async def seed(address: str, players: Sequence[tuple[int, int]], rolls_each: int = 0) -> None:
    """Gives each (server, user) a character. Their rolls are interleaved, as they would be after months of play."""
    store, ids, faces = Store(Database(address)), itertools.count(1), random.Random(0)
    imported = character_file.read(read_json(json.dumps(SHEET).encode()), games_under({}))
    await upgrade(store.database)
    seats = []
    for guild, users in itertools.groupby(sorted(players), key=lambda player: player[0]):
        table, _ = await store.place(Whereabouts(guild, guild, 0))
        blank = Character(
            table_id=table.id,
            owner_id=0,
            name=imported.name,
            game=imported.game,
            sheet=imported.sheet,
            origin=Origin.IMPORTED,
            active=True,
        )
        async with store.write(Actor(next(ids), guild, "GM", guild, 0, table, is_gm=True)) as work:
            arrivals = [Change(None, blank.but(owner_id=user, name=f"Mika {user - guild}")) for _, user in users]
            seats += [
                (table, made.after)
                for made in (await work.record(Action(Kind.TABLE, Visibility.HIDDEN, changes=arrivals))).changes
            ]
    for _ in range(rolls_each):
        entries = []
        for table, who in seats:
            rolled = rolling.check(who, "touchy stuff", None, 0, lambda sides: faces.randint(1, sides))
            actor = Actor(next(ids), who.owner_id or 0, "Player", table.guild_id, 0, table, is_gm=False)
            entries.append((actor, Action(Kind.CHECK, Visibility.PUBLIC, [rolled])))
        async with store.database.write() as connection:
            await journal.append(connection, entries)
    await store.database.close()
