"""Converting fights to encounters, with an action for each turn that Back can return from."""

import json
from itertools import pairwise, takewhile
from typing import Any

from engine.files.format_2 import Document
from storage.migrations.from_format_2.rows import action_id, add_lines, entity_row, insert, pages, select

_MOST_TURNS_BACK = 100
_TURNS_WITH_MESSAGES = 3
_BEFORE_THE_FIRST_TURN = {"character_id": None, "round": 0}

_LEFT = """
    SELECT status, (SELECT kind FROM actions WHERE id = :left_by) AS kind FROM characters WHERE id = :character_id
"""
_TICKS = """
    SELECT lines.id, at, character_id, event FROM lines JOIN actions ON actions.id = action_id
    WHERE action_id = :id AND kind = 'turn' AND NOT undone ORDER BY lines.id + 0
"""
_LINES = "SELECT lines.id, at FROM lines JOIN actions ON actions.id = action_id WHERE lines.table_id = :table_id"
_BEGINNINGS = (
    f"""{_LINES} AND channel_id = :channel_id AND event = '{{"kind"\\:"fought"}}' ORDER BY lines.id DESC LIMIT 1""",
    f"{_LINES} AND channel_id = :channel_id AND kind = 'initiative' ORDER BY lines.id DESC LIMIT 1",
    f"{_LINES} ORDER BY lines.id LIMIT 1",
)


def convert_fights() -> None:
    """Make an encounter of each fight. It keeps its id and its revision, which its buttons and cards hold."""
    for fights in pages("fights", "SELECT * FROM fights"):
        insert("entities", [_encounter(fight) for fight in fights])


def _encounter(fight: Any) -> Document:
    """Convert a format 2 fight to a format 3 encounter."""
    order = json.loads(fight.turn_order)
    fighters = _fighters(order)
    old_turns = _old_turns(order, fighters)
    turns = [_turn(old, order, fighters) for old in old_turns]
    _add_turn_actions(fight, old_turns, turns)
    shown = [(old["revision"], turn) for old, turn in zip(old_turns, turns, strict=True) if "revision" in old]
    fields = {
        "id": fight.id,
        "channel_id": fight.channel_id,
        "gm_id": fight.gm_id,
        "fighters": fighters,
        "turn": turns[-1],
        "revision": order["revision"],
        "past_turns": dict(shown[-_TURNS_WITH_MESSAGES:]),
    }
    return entity_row(fight.table_id, "encounter", fields, owner_id=fight.gm_id)


def _fighters(order: Document) -> dict[int, Document]:
    """Return the fighters by id. One who was deleted, retired or killed stays listed, so that an undo returns them."""
    listed = [(old, False) for old in order["fighters"]]
    for old in order.get("left", ()):
        for found in select(_LEFT, left_by=old.get("left_by"), character_id=old["character_id"]):
            listed.append((old, found.status == "in play" or found.kind in (None, "fight")))
    return {
        old["character_id"]: {
            "initiative": old["initiative"],
            "tiebreak": old["tiebreak"],
            "group": old.get("band", ""),
            "joined": joined,
            "surprised": old.get("surprised", False),
            "has_left": has_left,
        }
        for joined, (old, has_left) in enumerate(listed)
    }


def _old_turns(order: Document, fighters: dict[int, Document]) -> list[Document]:
    """Return the turns that Back went through, oldest first, and then the current one."""
    past = list(order.get("past", ()))
    current = {"character_id": order["turn"], "round": order["round"], "ticks": order.get("ticks")}
    if not order.get("begun", True) and past and past[-1]["character_id"]:
        # Its effects have not ticked yet. They will when the turn of the fighter who left passes.
        left = past.pop()
        current = current | {"character_id": left["character_id"], "ticks": left["ticks"], "next": order["turn"]}
    turns = [*(turn for turn in past if turn["character_id"] in fighters or turn["round"] == 0), current]
    while turns[0]["round"] > 0 and len(turns) <= _MOST_TURNS_BACK:
        turns.insert(0, _turn_before(turns[0], order, fighters))
    return turns


def _turn_before(turn: Document, order: Document, fighters: dict[int, Document]) -> Document:
    """Return the turn of the place before, for a turn that is older than the fight remembers."""
    for round_number in range(turn["round"], 0, -1):
        is_same_round = round_number == turn["round"]
        earlier = _done(turn, order, fighters) if is_same_round else _ranked(fighters)
        for character_id in reversed(earlier):
            fighter = fighters[character_id]
            if not (fighter["has_left"] or (fighter["surprised"] and round_number == 1)):
                return {"character_id": character_id, "round": round_number}
    return _BEFORE_THE_FIRST_TURN


def _ranked(fighters: dict[int, Document]) -> list[int]:
    """Return the fighters' ids in the order of their initiative."""

    def rank(character_id: int) -> tuple[int, int, str, int]:
        fighter = fighters[character_id]
        return -fighter["initiative"], -fighter["tiebreak"], fighter["group"], fighter["joined"]

    return sorted(fighters, key=rank)


def _done(turn: Document, order: Document, fighters: dict[int, Document]) -> list[int]:
    """Return those whose turns came before this one in its round.

    Format 2 kept the current round in the order of play, which differs from the ranking if an initiative has changed.
    """
    holder_id = turn.get("next") or turn["character_id"]
    if holder_id not in fighters:
        return []
    group = fighters[holder_id]["group"]

    def is_another_place(character_id: int) -> bool:
        return character_id != holder_id and not (group and fighters[character_id]["group"] == group)

    outranking = list(takewhile(is_another_place, _ranked(fighters)))
    present = [fighter["character_id"] for fighter in order["fighters"]]
    if turn["round"] != order["round"] or holder_id not in present:
        return outranking
    absent = [character_id for character_id in outranking if character_id not in present]
    return [*absent, *takewhile(is_another_place, present)]


def _turn(old: Document, order: Document, fighters: dict[int, Document]) -> Document:
    """Return a turn with every field, since an undo compares it with the stored one."""
    holder_id = old["character_id"]
    return {
        "character_id": holder_id,
        "round": old["round"],
        "done": _done(old, order, fighters),
        "begun": [holder_id] if holder_id else [],
        "action_id": None,
        "ticks": [],
    }


def _add_turn_actions(fight: Any, old_turns: list[Document], turns: list[Document]) -> None:
    """Journal each passing of the turn, in the action that holds its effects' damage if there is one.

    It fills in the action id of each of `turns`.
    """
    if turns[0]["round"]:  # an attack ends only a turn that has an id, though nothing goes back from this one
        turns[0]["action_id"] = action_id("turn", fight.id, -1)
    line_id, at = _beginning(fight)
    for index, (before, turn) in enumerate(pairwise(turns)):
        ticks_id = old_turns[index + 1].get("ticks")
        if lines := select(_TICKS, id=ticks_id):
            line_id, at = max(line_id, lines[-1].id), lines[-1].at
            turn["action_id"] = ticks_id
            turn["ticks"] = [_tick(line) for line in lines if line.event and line.character_id]
        else:
            turn["action_id"] = action_id("turn", fight.id, index)
            action = {"id": turn["action_id"], "table_id": fight.table_id, "channel_id": fight.channel_id, "at": at}
            action |= {"kind": "turn", "visibility": "public", "actor_name": "", "note": ""}
            insert("actions", [action | {"by_gm": False, "undone": False}])
        delta = {"edits": [{"path": ["turn"], "before": before, "after": turn}]}
        line = {"action_id": turn["action_id"], "table_id": fight.table_id, "after": line_id}
        add_lines([line | {"entity": "encounter", "entity_id": fight.id, "delta": delta}])


def _beginning(fight: Any) -> tuple[int, int]:
    """Return the id and the time of the line that best marks the start of the fight."""
    for query in _BEGINNINGS:
        for line in select(query, table_id=fight.table_id, channel_id=fight.channel_id):
            return line.id, line.at
    return 0, 0


def _tick(line: Any) -> Document:
    """Return what an effect did as a turn began, from its line in a format 2 journal."""
    event = json.loads(line.event)
    if event["kind"] == "hurt":
        readings = event["harm"].get("health")
        health = readings and [{"most": None} | reading for reading in readings]
        event["harm"] = event["harm"] | {"health": health}
    return {"character_id": line.character_id, "event": event}
