"""Format 1 kept an attack's working as English. This reads the facts back out of it."""

import re
from typing import Any

Document = dict[str, Any]

_VERDICTS = {"Tie: nobody is hit": "tied"}
_PATTERNS = {
    "spent": r"spends their action on it",
    "locked": r"has their weapon locked.*",
    "down": r"falls unconscious|is down\..*",
    "quick": r"is quick enough.*",
    "botch": r"does no damage on a natural (?P<natural>\d+)"
    r"(?:, and drops the (?P<name>.+?)(?:\. /character equip picks it up)?)?",
    "damage": r"Damage \((?P<weapon>\d+) (?P<name>.+) \+ (?P<bonus>\d+)\) × (?P<halves>[\d.]+) = (?P<dealt>\d+)",
    "absorbed": r"(?P<name>.+ (?:armour|shield)) takes (?P<taken>\d+) \((?:(?P<left>\d+) HP left|destroyed)\)",
    "wound": r"loses (?P<lost>\d+) HP(?: \((?P<dealt>\d+) − (?P<toughness>\d+) Toughness\))?",
    "injury": r"takes (?:no|(?P<taken>\d+)) Injury "
    r"\((?P<dealt>\d+)(?: \+ (?P<so_far>\d+) Injury)? − (?P<endured>\d+)\)",
}
_POOL = re.compile(r"(\w+) (\d+) \(([\d, ]+)\)(?: · (\d+) di(?:e|ce)(.*?))?(?: · (Fluke|Fumble))?")
_D100 = re.compile(r"(\w+) (-?\d+)(?:(.*) = (-?\d+))?")
_TERM = re.compile(r" ([+−]) (\d+) (.+?)(?= [+−] \d+ |$)")


def strike(old: Document) -> Document:
    modifiers = [{"amount": old["modifier"]}] if old["modifier"] else []
    return {"weapon": old["weapon"], "modifiers": modifiers, "is_counter": old["is_counter"]}


def result(old: Document) -> Document:
    verdict = _VERDICTS.get(old["outcome"], old["outcome"].lower())
    happenings = [{"side": beat["side"], **_happening(beat["text"])} for beat in old["beats"]]
    return {"verdict": verdict, "victim": {"hit": 1, "countered": 0}.get(verdict), "happenings": happenings}


def _happening(text: str) -> Document:
    for kind, pattern in _PATTERNS.items():
        if found := re.fullmatch(pattern, text):
            parts = found.groupdict()
            name = parts.pop("name", None) or ""
            numbers = {part: int(float(value or 0) * (2 if part == "halves" else 1)) for part, value in parts.items()}
            if kind == "wound":
                numbers["dealt"] = numbers["dealt"] or numbers["lost"]
            return {"kind": kind, "name": name, "numbers": numbers}
    return {"kind": "roll", "roll": _roll(text)}


def _roll(text: str) -> Document:
    if pool := _POOL.fullmatch(text):
        faces = [int(face) for face in pool[3].split(", ")]
        roll = {"game": "chaos", "what": pool[1], "throws": [{"sides": 6, "faces": faces}], "total": int(pool[2])}
        terms = {"dice": int(pool[4] or len(faces)), **_terms(pool[5])}
        modifiers = [{"amount": amount}] if (amount := terms.pop("modifier", 0)) else []
        return roll | {"terms": terms, "modifiers": modifiers, "critical": pool[6] or ""}
    found = _D100.fullmatch(text)
    assert found is not None, "every line of working is one of these"
    terms = _terms(found[3])
    named = {"": terms.pop("(modifier)", 0), "Shield": terms.pop("(shield)", 0)}
    return {
        "game": "anime",
        "what": found[1],
        "throws": [{"sides": 100, "faces": [int(found[2])]}],
        "terms": terms,
        "modifiers": [{"name": name, "amount": amount} for name, amount in named.items() if amount],
        "total": int(found[4] or found[2]),
    }


def _terms(text: str | None) -> dict[str, int]:
    return {name: int(amount) * (1 if sign == "+" else -1) for sign, amount, name in _TERM.findall(text or "")}
