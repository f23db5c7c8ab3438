"""The entries of a recap, each made from the public lines of one action."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from enum import StrEnum

from cogs.ui import results
from cogs.ui.entries import EARLIER_STANDS, lead, summary
from engine.characters import bag
from engine.journal.actions import Kind
from engine.journal.change_text import describe_change
from engine.journal.edits import merged
from engine.journal.events import Amended, Fell, Helped, Struck, Targeted
from engine.journal.lines import Line
from engine.rules.fighting import Side
from engine.text.wording import listed
from engine.views.rolls import opposed_outcome


class Weight(StrEnum):
    """How prominently a moment is shown."""

    PLAIN = "plain"
    KEY = "key"  # worth a place on a card
    NOTE = "note"
    HEADING = "heading"


@dataclass(frozen=True, slots=True)
class Moment:
    """One event in a session's recap, such as a roll, a note or the end of a fight."""

    at: datetime
    lead: str
    rest: str = ""
    purpose: str = ""
    dice: Sequence[str] = ()
    weight: Weight = Weight.PLAIN
    is_blow: bool = False
    amends_blow: bool = False  # it tells how a follow-up changed an earlier one
    ends_fight: bool = False
    outcome_of: int | None = None  # the roll whose outcome it tells, which a follow-up may replace


def items_moved(line: Line) -> Counter[str]:
    """Return by how much a log line changed the count of each item in a bag. A loss is negative."""
    edits = (edit for edit in (line.delta.edits if line.delta else ()) if "bag" in edit.path[:2])
    return Counter({edit.path[-1]: (edit.after or 0) - (edit.before or 0) for edit in edits})


def consequence_moments(lines: Iterable[Line], roll_id: int | None = None) -> list[Moment]:
    """Return the moments for what one action did, with each holder's changes as one. `roll_id` is their cause."""
    told: dict[object, Line] = {}
    for line in lines:
        if isinstance(line.event, Targeted | Fell) and line.event != Targeted():
            told[line.id] = line
        elif line.is_change_to_a_holder and line.delta:
            earlier = told.get(line.entity)
            deltas = [earlier.delta, line.delta] if earlier and earlier.delta else [line.delta]
            told[line.entity] = replace(line, delta=merged(deltas))
    moments = []
    for line in told.values():
        if line.event:
            moments.append(replace(plain_moment(line), outcome_of=roll_id))
        elif line.delta and describe_change(line.delta):
            moments.append(plain_moment(line))
    return moments


def blow_moments(lines: Sequence[Line]) -> list[Moment]:
    """Return the moments for one action's blows, and for what they cost or earned their attackers."""
    follow_ups = [line.event.name for line in lines if isinstance(line.event, Amended)]
    blows = [line for line in lines if isinstance(line.event, Struck)]
    moments = [
        replace(
            moment, rest=" · ".join([*follow_ups, moment.rest]), is_blow=not follow_ups, amends_blow=bool(follow_ups)
        )
        for moment in map(plain_moment, blows)
    ]
    # A blow's own line tells what happened to its victim.
    victim_ids = {line.character_id for line in blows}
    for line in blows:
        if isinstance(line.event, Struck) and line.event.victim is Side.ATTACKER:
            victim_ids.add(line.other_id)
    # As a check's, a change reads "from a roll" and not "attacked".
    changes = [replace(line, kind=Kind.CHECK) for line in lines if line.delta and line.character_id not in victim_ids]
    return [*moments, *consequence_moments(changes)]


def plain_moment(line: Line) -> Moment:
    """Return the recap's moment for a log line that needs no special treatment, worded from its summary."""
    parts = summary(line)[: -1 if line.note else None]
    if line.kind is Kind.BAG:
        moved = items_moved(line)
        parts = [
            f"{verb} {', '.join(bag.in_words(items))}"
            for verb, items in (("gains", +moved), ("parts with", -moved))
            if items
        ]
    is_key = line.kind in (Kind.RETIRE, Kind.RETURN) or any(
        edit.path[0] == "clocks" and edit.after and edit.after["filled"] == edit.after["size"]
        for edit in (line.delta.edits if line.delta else ())
    )
    subject, parts = (parts[0], parts[1:]) if line.kind is Kind.CLOCK else (lead(line), parts)
    return Moment(line.at, subject, " · ".join(parts), line.note, weight=Weight.KEY if is_key else Weight.PLAIN)


def roll_moments(lines: Sequence[Line]) -> list[Moment]:
    """Return a recap's moments for one action's rolls: one for each, or a single one for an opposed check."""
    first, shown = lines[0], results.from_journal(lines)
    helping = [f"to help {line.other_name}" for line in lines if isinstance(line.event, Helped)]
    targets = [line.name for line in lines if isinstance(line.event, Targeted) and first.kind is not Kind.FOLLOW_UP]
    aims = [*helping, f"on {listed(targets)}" if targets else ""]
    is_npcs_answer = first.ask_id and first.is_npc  # a group's would fill a session's card
    weight = Weight.KEY if first.note and first.kind is Kind.CHECK and not is_npcs_answer else Weight.PLAIN
    moments = []
    for sides in [shown] if shown[0].roll.opposed else ([rolled] for rolled in shown):
        rivals = [f"{rival.name}: {results.outcome(rival.roll)}" for rival in sides[1:] if len(sides) > 2]
        roll = sides[0].roll
        result = EARLIER_STANDS if roll.discarded else opposed_outcome([side.roll for side in sides])
        parts = [*aims, roll.follow_up, result, "revealed later" if first.revealed else ""]
        rest = " · ".join(filter(None, parts))
        dice = list(filter(None, [results.working(replace(sides[0], roll=roll.discarded or roll)), *rivals]))
        moments.append(Moment(first.at, results.heading(sides), rest, first.note, dice, weight))
    return moments
