"""What a change did to a character or the party, in words."""

from collections.abc import Sequence
from typing import Any

from engine.characters.character import Character, Status
from engine.characters.clocks import face
from engine.characters.effects import details
from engine.characters.parts import ASK_ME, BEST_DEFENCE, Clock, Counter, Effect
from engine.characters.party import PartyCounter, as_shown
from engine.journal.edits import ACTIVE, NAME, OWNER, STATUS, TABLE, Delta, Edit, delta_between
from engine.rules.fighting import Mark
from engine.rules.game import Game
from engine.rules.sheets import SheetValue, Unit
from engine.text.durations import describe
from engine.text.names import Named, exact
from engine.text.wording import dice_count, labelled, number, signed

_STATUS = {
    Status.IN_PLAY: "back in play",
    Status.RETIRED: "retired",
    Status.DEAD: "dead",
    Status.TEMPLATE: "kept as a template",
    Status.DELETED: "deleted",
}
_DEFENCES = {"": "none", ASK_ME: "asked each time", BEST_DEFENCE: "their best"}


def describe_change(delta: Delta, name: str = "") -> list[str]:
    """Return what a change did to a character or the party, in phrases that follow its name.

    `name` is that name, which is the old one again if a rename has been undone.
    """
    if delta.created:
        return ["joined the table"]
    phrases = []
    if edit := delta.edit(NAME):
        phrases.append(f"renamed to {edit.after}" if name == edit.before else f"renamed from {edit.before}")
    if edit := delta.edit(STATUS):
        phrases.append(_STATUS[edit.after])
    if edit := delta.edit(OWNER):
        phrases.append(f"now played by {edit.after['name']}" if edit.after else "now an NPC")
    if delta.edit(TABLE):
        phrases.append("moved to this table")
    readings = [(was, now) for was, now in delta.readings if not _stays_empty(was, now)] or delta.readings
    phrases += _describe_skill_rename(delta) or [moved(was, now) for was, now in readings]
    if not phrases and (edit := delta.edit(ACTIVE)):
        phrases.append("now active" if edit.after else "no longer active")
    phrases += dict.fromkeys(words for edit in delta.edits if (words := _stowed(edit, delta) or _part(edit)))
    return phrases


def _describe_skill_rename(delta: Delta) -> list[str]:
    """Return a phrase for a change that only renames one of a player's own skills, or no phrases for any other."""
    gone = [was for was, now in delta.readings if was and not now and was.unit is Unit.NONE]
    added = [now for was, now in delta.readings if now and not was and now.unit is Unit.NONE]
    is_rename = any(edit.path[:2] == ("parts", "former_skills") for edit in delta.edits)
    if is_rename and len(gone) == len(added) == 1 and all(None in pair for pair in delta.readings):
        return [f"{gone[0].name} becomes {added[0].name}"]
    return []


def _stays_empty(was: SheetValue | None, now: SheetValue | None) -> bool:
    """Return whether a counter only came into use or went out of it, with nothing in it, as in 0/0 → 0/3."""
    return bool(was and now and was.value == now.value == 0 and 0 in (was.most, now.most))


def moved(was: SheetValue | None, now: SheetValue | None) -> str:
    """Describe one number or item on a sheet, before and after."""
    if (reading := was or now) and reading.unit is Unit.TICK:
        return f"{reading.name} {'ticked' if now else 'unticked'}"
    if was:
        return labelled(_label(was), f"{_value(was)} → {_value(now) if now else 'none'}")
    return f"{_label(now)}: {_value(now)}" if now else ""


def _stowed(edit: Edit, delta: Delta) -> str:
    """Describe gear that went into the bag or left it as it was swapped. Any other edit has no words here."""
    if edit.path[:2] != ("parts", "bag"):
        return ""
    name, gain = edit.path[-1], (edit.after or 0) - (edit.before or 0)
    swapped = {reading.item.casefold() for pair in delta.readings for reading in pair if reading}
    if abs(gain) != 1 or name.casefold() not in swapped:
        return ""
    return f"{name} goes into the bag" if gain > 0 else f"{name} leaves the bag"


def _part(edit: Edit) -> str:
    """Describe an edit to a part that no game owns, such as the bag. Any other edit has no words here."""
    name, before, after = edit.path[-1], edit.before, edit.after
    match edit.path[1] if edit.path[0] == "parts" else edit.path[0]:
        case "rolls":
            return f"saved {name} as {after}" if after else f"removed the saved roll {name}"
        case "effects" if not after and before.get("mark") == Mark.DOWN:
            return "back up"
        case "effects":
            about = details(Effect.model_validate(after)) if after else ""
            return f"{name} ({about})" if about else name if after else f"{name} ends"
        case "bag":
            return f"{name} {before or 0:,} → {after or 0:,}"
        case "counters" if edit.path[0] == "counters":
            return _describe_party_counter_change(
                *(PartyCounter.model_validate(value) if value else None for value in (before, after))
            )
        case "counters":
            was, now = (Counter.model_validate(value) if value else None for value in (before, after))
            return f"{name} {f'{was} → ' if was else ''}{now}" if now else f"no longer tracks {name}"
        case "clocks":
            return _clock(name, *(Clock.model_validate(value) if value else None for value in (before, after)))
        case "description" | "languages" | "notes" | "portrait":
            return f"{name} changed"
        case "away":
            return "away" if after else "back"
        case "help":
            return f"{signed(after)} on their next check" if after else "help ends"
        case "defence":
            return f"standing defence: {_DEFENCES.get(after, after)}"
        case "wounds":
            return f"damage {before} → {after}"
    return ""


def _describe_party_counter_change(before: PartyCounter | None, after: PartyCounter | None) -> str:
    if before is None or after is None:  # it came, or went, with a table's import
        return f"{after.name} {after}" if after else ""
    before, after = as_shown(before, after)
    return f"{after.name} {before} → {after}" if before.name == after.name else f"{before.name} becomes {after.name}"


def _clock(name: str, was: Clock | None, now: Clock | None) -> str:
    """Describe a change to a clock. If it has become secret, say nothing of how full it is."""
    if now is None:
        return f"the clock {name} is removed"
    return f"the clock {name} is hidden" if was and was.shown_in and not now.shown_in else f"{name} {face(now)}"


def _label(reading: SheetValue) -> str:
    """Return what to call a sheet's value in the log: its name, with "training" after it for time spent."""
    return f"{reading.name} training" if reading.unit is Unit.MINUTES else reading.name


def _value(reading: SheetValue) -> str:
    """Return a sheet's value as text in its own unit, such as a time, an item, dice or 3/5."""
    if reading.unit is Unit.MINUTES:
        return describe(reading.value)
    if reading.unit is Unit.ITEM:
        return reading.item
    if reading.unit is Unit.EXPERIENCE:
        return f"{reading.value:,}"
    amount = (
        dice_count(reading.value) if reading.unit is Unit.DICE else f"{number(reading.value)} {reading.unit}".strip()
    )
    amount += f"/{reading.most}" if reading.most else ""
    return f"{reading.item} ({amount})" if reading.item else amount


def _says_something(reading: SheetValue, named: Sequence[Named]) -> bool:
    """Return False for an empty tally that the game's file does not name, such as no damage taken."""
    return bool(reading.value or reading.item or exact(reading.name, named))


def changes_of_game(character: Character, game: Game[Any]) -> str:
    """Describe what would show differently on a sheet under a new version of its game."""
    after, phrases = character.replacing_game(game), []
    pairs, names = delta_between(character, after).readings, game.require_editing().correctable(after.sheet)
    named = (*names, *character.game.require_editing().correctable(character.sheet))
    pairs = tuple((was, now) for was, now in pairs if any(_says_something(one, named) for one in (was, now) if one))
    gained = {(now.name, now.unit): now for was, now in pairs if now and not was}
    renameable = [*names, *(field for field, _ in after.sheet.text_fields())]
    for was, now in ((was, now) for was, now in pairs if was):
        renamed = exact(was.name, renameable) if now is None else None
        if renamed and (successor := gained.pop((renamed.name, was.unit), None)):
            phrases.append(f"{was.name} {_value(was)} becomes {renamed.name} {_value(successor)}")
        else:
            phrases.append(moved(was, now) if now else f"{was.name} {_value(was)} goes out of sight")
    old, new = character.sheet.numbers(), after.sheet.numbers()
    told_elsewhere = (*names, *(Named(counter.name) for counter in after.sheet.party_counters()))
    derived = (name for name in new if name in old and old[name] != new[name] and not exact(name, told_elsewhere))
    phrases += [f"{name} {number(old[name])} → {number(new[name])}" for name in derived]
    if after.is_down != character.is_down:
        phrases.append("goes down" if after.is_down else "is no longer down")
    return ", ".join([*phrases, *dict.fromkeys(f"gains {name}" for name, _ in gained)])
