"""Format 1's rolls, as later formats hold them. A migration uses this, so it trades in plain JSON and never changes."""

import re
from typing import Any

Document = dict[str, Any]

_SHIFTS = {
    "Very Easy": 40, "Somewhat Easy": 20, "Moderate": 0, "Somewhat Difficult": -20,
    "Very Difficult": -40, "Insane": -60,
}  # fmt: skip
_DICE = [
    "Very Low", "Low", "Average", "Above Average", "High",
    "Very High", "Extreme", "Superhuman", "Superhuman 9", "Superhuman 10",
]  # fmt: skip


def difficulty(label: str) -> Document:
    """Convert a difficulty's label in a format 1 file to the name and value that later formats hold."""
    name, _, amount = label.partition(" −")
    if amount:
        return {"name": name, "value": -int(amount), "numbered": True}
    return {"name": name, "value": _DICE.index(name) + 1 if name in _DICE else _SHIFTS.get(name)}


def roll(old: Document) -> Document:
    """Convert a roll's JSON from format 1 to the form that later formats hold."""
    new = {name: value for name, value in old.items() if name not in ("difficulty", "success", "terms")}
    if old["what"] == "A new set of attributes" and "total" not in old:
        del new["what"]
    elif not old.get("game"):
        new["what"] = _notation(old["what"])
    if old.get("difficulty"):
        new["difficulty"] = difficulty(old["difficulty"])
    if old.get("success") is not None:
        new["outcome"] = {"name": "Success" if old["success"] else "Failure", "success": old["success"]}
    terms = dict(old.get("terms", {}))
    # A d100 fight's terms are skills, and a write-in may be called "modifier".
    is_fight_roll = old.get("game") == "anime" and "success" not in old
    if amount := terms.pop("(modifier)" if is_fight_roll else "modifier", 0):
        new["modifiers"] = [{"amount": amount}]
    if amount := terms.pop("(shield)", 0):
        new["modifiers"] = [{"amount": amount, "name": "Shield"}]
    return new | {"terms": terms} if terms else new


def _notation(old: str) -> str:
    """Return a format 1 roll's dice, spelled so that they still mean what they did."""
    new = re.sub(r"d66(?!\d)", "d(66)", re.sub(r"!(?=[kd])", "!!", old))
    found = re.fullmatch(r"((\d+)d\(?(\d+)\)?[!\w]*)( [<≤>≥=] (\d+))", new)
    could_count = found and int(found[2]) > 1 and int(found[5]) <= int(found[3])
    return f"({found[1]}){found[4]}" if found and could_count else new
