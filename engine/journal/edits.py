"""What a change did to a character, part by part, so that one part can be taken back while another stands."""

import json
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import Any

from engine.characters.character import Character, Status
from engine.characters.parts import Parts
from engine.frozen import FrozenModel
from engine.rules.sheets import Reading

NAME, STATUS, OWNER, TABLE = ("name",), ("status",), ("owner",), ("table",)
_TURNS_MOVE = (("parts", "effects"), ("parts", "help"), ("parts", "away"))


class Edit(FrozenModel):
    """None stands for nothing there. With `at`, the two are runs of a list, and the new one starts at that place."""

    path: tuple[str, ...]
    before: Any = None
    after: Any = None
    at: int | None = None


class Delta(FrozenModel):
    """A change as the journal keeps it."""

    created: bool = False
    edits: tuple[Edit, ...] = ()
    readings: tuple[tuple[Reading | None, Reading | None], ...] = ()  # what showed before and after
    was_active: bool = False

    def edit(self, path: tuple[str, ...]) -> Edit | None:
        return next((each for each in self.edits if each.path == path), None)

    def is_built_on_by(self, later: "Delta") -> bool:
        """Handing over an NPC rests on all before it, or an undo would give its player what was secret."""
        if (handover := later.edit(OWNER)) and handover.before is None:
            return True
        return not {each.path for each in self.edits}.isdisjoint(each.path for each in later.edits)


def delta_between(before: Character | None, after: Character) -> Delta:
    if before is None:
        return Delta(created=True)
    old, new = _identity(before), _identity(after)
    edits = [Edit(path=(name,), before=old[name], after=new[name]) for name in old if old[name] != new[name]]
    edits += [*_edits("sheet", before.sheet, after.sheet), *_edits("parts", before.parts, after.parts)]
    was, now = _readings(before), _readings(after)
    moved = tuple((was.get(each), now.get(each)) for each in now | was if was.get(each) != now.get(each))
    return Delta(edits=tuple(edits), readings=moved, was_active=before.active)


def _identity(character: Character) -> dict[str, Any]:
    owner = {"id": character.owner_id, "name": character.owner_name} if character.owner_id else None
    return {"name": character.name, "status": character.status.value, "owner": owner, "table": character.table_id}


def _readings(character: Character) -> dict[tuple[object, ...], Reading]:
    if character.status is Status.SHARED:
        return {}
    return {(each.name, each.unit, bool(each.item)): each for each in character.game.display.readings(character.sheet)}


def _edits(part: str, before: FrozenModel, after: FrozenModel) -> Iterator[Edit]:
    changed = {name for name, value in before if value != getattr(after, name)} - {"kept"}  # which follows the rest
    old, new = (each.model_dump(mode="json", include=changed) for each in (before, after))
    for name in old:
        was, now, path = old[name], new[name], (part, name)
        if isinstance(getattr(before, name), dict):
            keys = (key for key in was | now if was.get(key) != now.get(key))
            yield from (Edit(path=(*path, key), before=was.get(key), after=now.get(key)) for key in keys)
        elif isinstance(was, list):
            runs = SequenceMatcher(None, list(map(json.dumps, was)), list(map(json.dumps, now)), autojunk=False)
            for tag, start, end, at, new_end in runs.get_opcodes():
                if tag != "equal":
                    yield Edit(path=path, before=was[start:end], after=now[at:new_end], at=at)
        else:
            yield Edit(path=path, before=was, after=now)


def without(character: Character, edits: Sequence[Edit], surely: bool = False) -> Character:
    """As it would be had these not been made.

    Turns may have moved things since. A number then goes back by as much as it moved. Anything else stays as it is,
    unless it is to go back `surely`.
    """
    state: Any = _identity(character) | {
        part: getattr(character, part).model_dump(mode="json") for part in ("sheet", "parts")
    }
    for edit in reversed(edits):
        *parents, last = edit.path
        holder = state
        for name in parents:
            holder = holder[name]
        run = slice(edit.at, edit.at + len(edit.after)) if edit.at is not None else None
        has_moved = (holder[last][run] if run else holder.get(last)) != edit.after
        if has_moved and all(type(each) is int for each in (edit.before, edit.after, holder.get(last))):
            holder[last] = max(0, holder[last] + edit.before - edit.after)
        elif has_moved and not surely:
            continue
        elif has_moved and edit.path[:2] not in _TURNS_MOVE:
            raise ValueError("it has changed since")
        elif run:
            holder[last][run] = edit.before
        elif edit.before is None:
            holder.pop(last, None)
        else:
            holder[last] = edit.before
    owner = state.get("owner") or {"id": None, "name": ""}
    return character.but(
        name=state["name"],
        status=Status(state["status"]),
        owner_id=owner["id"],
        owner_name=owner["name"],
        table_id=state["table"],
        sheet=character.game.load(json.dumps(state["sheet"])),
        parts=Parts.model_validate(state["parts"]),
    )
