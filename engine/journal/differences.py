"""What a change did, in words."""

from engine.characters.character import Character, Status
from engine.journal.actions import Change
from engine.text.wording import labelled

_STATUS = {Status.IN_PLAY: "back in play", Status.RETIRED: "retired", Status.DELETED: "deleted"}


def differences(change: Change) -> list[str]:
    before, after = change.before, change.after
    if before is None:
        return ["joined the table"]
    found = []
    if before.name != after.name:
        found.append(f"renamed from {before.name}")
    if before.status != after.status:
        found.append(_STATUS[after.status])
    if before.owner_id != after.owner_id:
        found.append("now an NPC" if after.is_npc else f"now played by {after.owner_name}")
    if before.table_id != after.table_id:
        found.append("moved to this table")
    return found + _sheet_differences(before, after)


def _sheet_differences(before: Character, after: Character) -> list[str]:
    """Compares what the two sheets show, so that no game needs a second list of what can change."""
    old, new = _shown(before), _shown(after)
    found = []
    for place in {**new, **old}:
        label, was, now = place[1], old.get(place), new.get(place, "none")
        if was != now:
            found.append(labelled(label, f"{was} → {now}") if was else f"{label}: {now}")
    return found


def _shown(character: Character) -> dict[tuple[str, str], str]:
    shown = {}
    for section in character.game.display.sections(character.sheet):
        if section.value:
            shown["", section.title] = section.value
        shown.update({(section.title, label): value for label, value in section.rows})
    return shown
