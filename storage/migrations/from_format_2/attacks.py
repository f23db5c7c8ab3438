"""Converting blows to attacks."""

import json
from collections.abc import Sequence
from itertools import groupby
from typing import Any

from engine.files import format_2
from engine.files.format_2 import Document
from storage.migrations.from_format_2.rows import add_lines, entity_row, insert, pages, select

_OPEN_STAGES = ("waiting", "may counter")


def _side(name: str) -> str:
    """Return the SQL that selects the attacker's or the target's columns."""
    return ", ".join(f"{name}.{column} AS {name}_{column}" for column in ("name", "owner_id", "known_in"))


def _is_kept(name: str) -> str:
    """Return the condition that a blow's character is not being forgotten, whose name must not be kept."""
    return f"""NOT EXISTS (SELECT 1 FROM limbo WHERE user_id IS NOT NULL
        AND (limbo.id = {name}.table_id OR (user_id = {name}.owner_id AND {name}.status = 'deleted')))"""


_BLOWS = f"""
    SELECT blows.*, {_side("attacker")}, {_side("target")}, attacker.game,
        actions.undone, actions.channel_id, actions.parent_id,
        (SELECT max(id + 0) FROM lines WHERE lines.action_id = blows.action_id) AS last_line_id,
        (SELECT min(channel_id) FROM cards WHERE cards.table_id = blows.table_id AND subject_id = attack_id
            AND kind = 'attack' AND NOT private) AS card_channel_id
    FROM blows
    JOIN characters AS attacker ON attacker.id = attacker_id
    JOIN characters AS target ON target.id = target_id
    LEFT JOIN actions ON actions.id = blows.action_id
    WHERE attack_id BETWEEN :first AND :last AND {_is_kept("attacker")} AND {_is_kept("target")}
    ORDER BY attack_id, blows.place
"""
_FIGHTS = """
    SELECT fights.id, channel_id, turn_order, document FROM fights
    JOIN entities ON entities.table_id = fights.table_id AND kind = 'encounter' AND entities.id = fights.id
    WHERE fights.table_id = :table_id ORDER BY fights.id
"""


def convert_attacks() -> None:
    """Make an entity of each attack. The fights must have been converted first."""
    for page in pages("attacks", "SELECT attack_id AS id FROM blows"):
        entities, lines = [], []
        for _, rows in groupby(select(_BLOWS, first=page[0].id, last=page[-1].id), lambda blow: blow.attack_id):
            blows = list(rows)
            entities.append(_entity(blows))
            lines += _applying_lines(blows)
        insert("entities", entities)
        add_lines(lines)


def _entity(blows: Sequence[Any]) -> Document:
    """Return the format 3 entity row for one attack's blows."""
    first = blows[0]
    is_live = any(blow.stage in _OPEN_STAGES for blow in blows)
    channel_ids = [blow.channel_id for blow in blows] + [first.card_channel_id]
    links: Document = {}
    if is_live and (fight := _fight_of(blows, channel_ids)):
        channel_ids.append(fight.channel_id)
        links["encounter_id"] = fight.id
        if json.loads(fight.turn_order).get("waiting_on") == first.attack_id:
            links["turn_id"] = json.loads(fight.document)["turn"]["action_id"]
    links["seen_in"] = list(filter(None, channel_ids))[:1]
    channel_ids += [blow.parent_id for blow in blows]
    settled = {index: blow for index, blow in enumerate(blows) if blow.result}
    fields = {
        "id": first.attack_id,
        "game": first.game,
        "blows": [_blow(blow, list(filter(None, channel_ids))) for blow in blows],
        "results": {index: _result(blow) for index, blow in settled.items()},
        "applied": {index: True for index, blow in settled.items() if not blow.undone},
        "called_off": {index: True for index, blow in enumerate(blows) if not blow.result and blow.stage != "waiting"},
    }
    return entity_row(first.table_id, "attack", fields | links, is_live)


def _fight_of(blows: Sequence[Any], channel_ids: Sequence[int | None]) -> Any:
    """Return the fight that waits for this attack, or else the one in its channel that everyone in it is in."""
    fights = select(_FIGHTS, table_id=blows[0].table_id)
    for fight in fights:
        if json.loads(fight.turn_order).get("waiting_on") == blows[0].attack_id:
            return fight
    combatants = {character_id for blow in blows for character_id in (blow.attacker_id, blow.target_id)}
    for fight in fights:
        fighters = {fighter["character_id"] for fighter in json.loads(fight.turn_order)["fighters"]}
        if combatants <= fighters and (fight.channel_id in channel_ids or not any(channel_ids)):
            return fight
    return None


def _blow(blow: Any, channel_ids: Sequence[int]) -> Document:
    """Return a format 2 blow as a format 3 attack holds it."""
    sides = {side: _combatant(blow._asdict(), side, channel_ids) for side in ("attacker", "target")}
    return sides | {"strike": json.loads(blow.strike)}


def _combatant(blow: Document, side: str, channel_ids: Sequence[int]) -> Document:
    """Return one side of a blow, under the name that these channels knew."""
    is_npc = blow[f"{side}_owner_id"] is None
    known_in = json.loads(blow[f"{side}_known_in"] or "{}")
    name = format_2.public_name(blow[f"{side}_name"], is_npc, known_in, channel_ids)
    # Declaring an attack introduced an NPC, so one with a single public name had that name wherever the attack was.
    if name is None and len(set(known_in.values())) == 1:
        [name] = set(known_in.values())
    return {"id": blow[f"{side}_id"], "name": name or "Someone", "is_npc": is_npc}


def _result(blow: Any) -> Document:
    """Return what came of a format 2 blow, as a format 3 attack holds it."""
    result: Document = json.loads(blow.result)
    return result | {"offers_counter": blow.stage == "may counter", "action_id": blow.action_id}


def _applying_lines(blows: Sequence[Any]) -> list[Document]:
    """Return a line for each action that settled some of these blows, so that undoing it marks the attack's card."""
    lines: dict[int, Document] = {}
    for index, blow in enumerate(blows):
        if blow.result and blow.last_line_id:
            line = {"action_id": blow.action_id, "table_id": blow.table_id, "after": blow.last_line_id}
            line |= {"entity": "attack", "entity_id": blow.attack_id, "delta": {"edits": []}}
            edit = {"path": ["applied", str(index)], "after": True}
            lines.setdefault(blow.action_id, line)["delta"]["edits"].append(edit)
    return list(lines.values())
