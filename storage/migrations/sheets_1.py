"""Format 1 kept two whole sheets for each change. This works out what changed, as format 2 keeps it.

It repeats a little of each game's rules as they stood, so that later changes to the engine can't alter it.
"""

import json
from collections.abc import Iterator
from difflib import SequenceMatcher
from math import ceil, trunc
from typing import Any

Document = dict[str, Any]

_KEYED = ("attributes", "skills", "points", "invented", "training", "criticals", "rulings")
_POOLS = ("Extra", "Strength", "Agility", "Stamina", "Logic", "Knowledge", "Charisma", "Luck", "Build")
_DAMAGE = {
    "Unarmed": 1, "Claw": 4, "Dagger": 3, "Sai": 4, "Wakizashi": 8, "Hand axe": 8, "Katana": 10, "Broadsword": 10,
    "Beam saber": 15, "Parasol": 7, "Staff": 7, "Spear": 9, "Battle axe": 12, "Scythe": 13, "Chain": 4, "Whip": 5,
    "Nunchuck": 7, "Sickle": 8, "Electric whip": 10, "Boomerang": 3, "Shuriken": 5, "Bow": 10, "Gun": 11,
    "Machine gun": 13, "Laser gun": 25,
}  # fmt: skip
_GUARDS = {
    "Plastic": (10, 20), "Light": (20, 40), "Heavy": (30, 60), "Precious": (40, 70), "Space": (500, 1000),
    "Small": (10, 10), "Medium": (20, 20), "Large": (40, 40),
}  # fmt: skip
_DICE = {"Unarmed": 2, "Light": 3, "Medium": 4, "Heavy": 5}
_AWARENESS_AND_AGILITY, _AWARENESS_AND_DEXTERITY = ("Awareness", "Agility"), ("Awareness", "Dexterity")
_SKILLS = {
    "REACC": _AWARENESS_AND_AGILITY, "Strike": ("Strength", "Agility"), "Throw": ("Agility", "Dexterity"),
    "Aim": _AWARENESS_AND_DEXTERITY, "Evade": _AWARENESS_AND_AGILITY, "Stealth": ("Mind", "Agility"),
    "Power": ("Mind", "Awareness"), "Climb": ("Mind", "Agility"), "Ride": _AWARENESS_AND_AGILITY,
    "Swim": ("Strength", "Agility"), "Art": _AWARENESS_AND_DEXTERITY, "Dancing": _AWARENESS_AND_AGILITY,
    "Pick Lock": _AWARENESS_AND_DEXTERITY,
}  # fmt: skip
_MONTH = 30 * 24 * 60


def sheet(text: str) -> Document:
    """Convert a format 1 sheet. There, awards that were too old to list were merged into one with a note."""
    found: Document = json.loads(text)
    if "awards" in found:
        awards, found["earlier_awards"] = found["awards"], 0
        if len(awards) == 200 and awards[0]["note"] == "earlier awards":
            found["earlier_awards"] = awards.pop(0)["points"]
    return found


def delta(before: Document | None, after: Document, scale: float) -> Document:
    if before is None:
        return {"created": True}
    old, new = sheet(before["sheet"]), sheet(after["sheet"])
    was, now = _identity(before), _identity(after)
    edits = [{"path": [name], "before": was[name], "after": now[name]} for name in was if was[name] != now[name]]
    if after["game"] == "anime":
        shown = _d100_readings(old, scale, new), _d100_readings(new, scale, old)
    else:
        shown = _d6_readings(old), _d6_readings(new)
    was, now = ({(piece["name"], piece.get("unit"), "item" in piece): piece for piece in side} for side in shown)
    readings = [(was.get(reading), now.get(reading)) for reading in now | was if was.get(reading) != now.get(reading)]
    return {"edits": [*edits, *_edits(old, new)], "readings": readings, "was_active": before["active"]}


def _identity(row: Document) -> dict[Any, Any]:
    owner = {"id": row["owner_id"], "name": row["owner_name"]} if row["owner_id"] else None
    return {"name": row["name"], "status": row["status"], "owner": owner, "table": row["table_id"]}


def _edits(old: Document, new: Document) -> Iterator[Document]:
    for name in (name for name in old if old[name] != new[name]):
        was, now, path = old[name], new[name], ["sheet", name]
        if name in _KEYED:
            keys = (key for key in was | now if was.get(key) != now.get(key))
            yield from ({"path": [*path, key], "before": was.get(key), "after": now.get(key)} for key in keys)
        elif isinstance(was, list):
            runs = SequenceMatcher(None, list(map(json.dumps, was)), list(map(json.dumps, now)), autojunk=False)
            for tag, start, end, at, new_end in runs.get_opcodes():
                if tag != "equal":
                    yield {"path": path, "before": was[start:end], "after": now[at:new_end], "at": at}
        else:
            yield {"path": path, "before": was, "after": now}


def _weapon(of: Document, listed: int | None, unit: str) -> Document:
    made = {weapon["name"]: weapon["damage"] for weapon in of["made_weapons"]}
    return {"name": "Weapon", "item": of["weapon"], "value": made.get(of["weapon"], listed), "unit": unit}


def _d100_readings(of: Document, scale: float, other: Document) -> Iterator[Document]:
    most = max(1, int(max(1, of["skills"].get("Hit Points", 0)) * scale))
    yield {"name": "HP", "value": max(0, most - of["wounds"]), "most": most}
    yield _weapon(of, _DAMAGE.get(of["weapon"]), "damage")
    for slot in ("armour", "shield"):
        if worn := of[slot]:
            whole = _GUARDS[worn["name"].split()[0]]["quarter" not in worn["name"]]
            yield {"name": slot.title(), "item": worn["name"], "value": worn["hp"], "most": whole}
    # A book skill at 0 was left out, and only a write-in was ever there at 0.
    numbers = of["attributes"] | {name: 0 for name, value in other["skills"].items() if value} | of["skills"]
    numbers |= {f"{pool} points": max(0, of["points"].get(pool, 0)) for pool in _POOLS}
    yield from ({"name": name, "value": value} for name, value in numbers.items())


def _d6_readings(of: Document) -> Iterator[Document]:
    def dice(name: str, start: int) -> int:
        trained = sum(of["training"].get(name, 0) >= months * _MONTH for months in (1, 3, 12))
        return min(10, max(1, start + trained + int(of["criticals"].get(name, 0) + of["rulings"].get(name, 0))))

    yield {"name": "Injury", "value": of["injury"]}
    yield _weapon(of, _DICE.get(of["weapon"].split()[0]), "dice")
    began, now = of["attributes"], {name: dice(name, start) for name, start in of["attributes"].items()}
    yield from ({"name": name, "value": value} for name, value in now.items())
    for name, basis in (_SKILLS | of["invented"]).items():
        mean = ceil(sum(began[attribute] for attribute in basis) / len(basis))
        yield {
            "name": name,
            "value": dice(name, mean + sum(trunc((now[attribute] - began[attribute]) / 2) for attribute in basis)),
        }
    yield from ({"name": name, "value": minutes, "unit": "minutes"} for name, minutes in of["training"].items())
