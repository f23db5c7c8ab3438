"""What a simulated server's tables hold, in a form that can be compared across an undo or an import."""

import json
import re

from pydantic_core import to_jsonable_python

from engine.characters.character import Status
from engine.combat.encounter import Encounter
from engine.draws.entities import EVERYONE, Deck, RandomTable
from storage import loading


async def read_tables(table):
    """Return the state of each of the server's tables, read afresh. The server's own is first."""
    guild_id, execute = table.guild.id, table.env.bot.store.database.execute
    rows = await table.rows(f"SELECT id FROM tables WHERE guild_id = {guild_id}")
    states = [await loading.read_table(execute, guild_id, row.id) for row in rows]
    return sorted(states, key=lambda state: state.table.home_channel_id or 0)


async def snapshot(table):
    """Return all that the journal can change at the server's tables, as JSON with names in place of ids."""
    execute, tables = table.env.bot.store.database.execute, {}
    _, table_ids = await loading.read_channels(execute, table.guild.id)
    for place, state in enumerate(await read_tables(table)):
        characters = await loading.read_characters(execute, state.table, list(state.characters))
        tables[f"table {place}"] = {
            "channels": sorted(channel for channel, table_id in table_ids.items() if table_id == state.table.id),
            "settings": state.table.journal_fields(),
            "random tables": await _random_tables(table, state),
            "party": state.party.journal_fields() | {"id": None},
            **{_label(character): character.journal_fields() | {"table": None} for character in characters},
            **_entities_by_kind(state),
        }
    names = {str(row.id): row.name for row in await table.rows("SELECT id, name FROM characters")}
    backend = table.env.backend
    names |= {str(discord_id): str(discord_id) for discord_id in (*backend.users, *backend.channels, table.gm_role.id)}
    text = json.dumps(to_jsonable_python(tables))
    return json.loads(re.sub(r'(?<!\w)"?(\d{15,})"?(?!\w)', lambda found: json.dumps(names.get(found[1], "id")), text))


def _entities_by_kind(state):
    """Return the live entities, each kind in an order that does not depend on ids."""
    kinds = {}
    for entity in state.entities.values():
        if entity.is_live and entity != state.party:
            kinds.setdefault(entity.KIND, []).append(
                to_jsonable_python(_without_the_deleted(state, entity).journal_fields())
            )

    def without_ids(fields):
        return sorted(re.sub(r"\d{15,}", "", json.dumps(fields)))

    return {kind: dict(enumerate(sorted(found, key=without_ids))) for kind, found in kinds.items()}


def _without_the_deleted(state, entity):
    """Return a fight less its deleted fighters, since one whom a handover swapped out has their successor's name."""
    if not isinstance(entity, Encounter):
        return entity
    kept = {character.id for character in state.characters.values() if character.status is not Status.DELETED}
    done, begun = (tuple(filter(kept.__contains__, ids)) for ids in (entity.turn.done, entity.turn.begun))
    fighters = {fighter_id: fighter for fighter_id, fighter in entity.fighters.items() if fighter_id in kept}
    return entity.but(fighters=fighters, turn=entity.turn.but(done=done, begun=begun))


def require_same(first, second, problem):
    """Fail with the places at which two JSON values differ."""
    differences = list(_differences(first, second, ""))
    assert not differences, "\n".join([problem, *differences[:8]])


def _differences(first, second, path):
    if isinstance(first, dict) and isinstance(second, dict):
        for key in first | second:
            yield from _differences(first.get(key), second.get(key), f"{path}/{key}")
    elif first != second:
        yield f"  {path}: {str(first)[:300]}  !=  {str(second)[:300]}"


async def _random_tables(table, state):
    """Return a table's random tables, and the cards that are out with whether everyone saw them, less any ids."""
    rows = await table.rows(f"SELECT kind, document FROM entities WHERE table_id = {state.table.id} AND live")
    tables = [RandomTable.model_validate_json(row.document) for row in rows if row.kind == RandomTable.KIND]
    decks = [Deck.model_validate_json(row.document) for row in rows if row.kind == Deck.KIND]
    return {
        "tables": {own.name: [own.players_may_draw, own.version and own.version.size] for own in tables},
        "out": {card: audience == EVERYONE for deck in decks for card, audience in deck.out.items()},
    }


def _label(character):
    """Return a name that tells a character from any namesake. An NPC can share its template's name."""
    return f"{character.name} of {'the bestiary' if character.is_template else character.owner_name}"
