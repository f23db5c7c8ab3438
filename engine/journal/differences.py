"""What a change did, in words."""

from engine.characters.character import Status
from engine.journal.edits import NAME, OWNER, STATUS, TABLE, Delta
from engine.rules.sheets import Reading, Unit
from engine.text.durations import describe
from engine.text.wording import dice_count, labelled, number

_STATUS = {Status.IN_PLAY: "back in play", Status.RETIRED: "retired", Status.DELETED: "deleted"}


def differences(delta: Delta) -> list[str]:
    found = ["joined the table"] if delta.created else []
    if edit := delta.edit(NAME):
        found.append(f"renamed from {edit.before}")
    if edit := delta.edit(STATUS):
        found.append(_STATUS[edit.after])
    if edit := delta.edit(OWNER):
        found.append(f"now played by {edit.after['name']}" if edit.after else "now an NPC")
    if delta.edit(TABLE):
        found.append("moved to this table")
    for edit in delta.edits:
        if edit.path[:2] == ("parts", "rolls"):
            found.append(
                f"saved {edit.path[2]} as {edit.after}" if edit.after else f"removed the saved roll {edit.path[2]}"
            )
    for was, now in delta.readings:
        if was:
            found.append(labelled(_label(was), f"{_value(was)} → {_value(now) if now else 'none'}"))
        elif now:
            found.append(f"{_label(now)}: {_value(now)}")
    return found


def _label(reading: Reading) -> str:
    return f"{reading.name} training" if reading.unit is Unit.MINUTES else reading.name


def _value(reading: Reading) -> str:
    if reading.unit is Unit.MINUTES:
        return describe(reading.value)
    amount = (
        dice_count(reading.value) if reading.unit is Unit.DICE else f"{number(reading.value)} {reading.unit}".strip()
    )
    amount += "" if reading.most is None else f"/{reading.most}"
    return f"{reading.item} ({amount})" if reading.item else amount
