"""Where one evening ends and the next begins."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import NamedTuple

from engine.journal.events import Marked
from engine.text.names import Named, key

GAP = 6 * 3600


class Point(NamedTuple):
    """Where a line falls in the story. It is never shown, since a gap in ids would count the secrets."""

    at: int
    line_id: int


_FOR_EVER = Point(2**62, 0)


class Edge(NamedTuple):
    """A line that a GM marked, or else one that is a channel's first or follows a gap."""

    point: Point
    mark: Marked | None = None
    name: str = ""


@dataclass(frozen=True, kw_only=True)
class Session(Named):
    place: int  # counts from 1
    start: Point
    end: Point  # the next one's start
    latest_at: int
    is_marked: bool  # at its start or its end
    has_ended: bool

    @property
    def started_at(self) -> int:
        return self.start.at


def split_into_sessions(edges: Iterable[Edge]) -> list[Session]:
    """One that a GM started runs through any gap. What follows its end that evening is still part of it."""
    groups: list[list[Edge]] = []
    is_open = False
    for edge in edges:
        if not groups or (not edge.mark.ends if edge.mark else not is_open):
            groups.append([])
        groups[-1].append(edge)
        is_open = not edge.mark.ends if edge.mark else is_open
    found, marked, uses = list[Session](), 0, Counter[str]()
    for group, end in zip(groups, [*(each[0].point for each in groups[1:]), _FOR_EVER], strict=False):
        start, marks = group[0].point, [each for each in group if each.mark]
        marked += bool(marks)
        name = next((each.name for each in reversed(marks) if each.name), "") or (
            f"Session {marked}" if group[0].mark else f"{datetime.fromtimestamp(start.at, UTC):%d %B %Y}".lstrip("0")
        )
        uses[key(name)] += 1
        found.append(
            Session(
                f"{name} ({n})" if (n := uses[key(name)]) > 1 else name,
                place=len(found) + 1,
                start=start,
                end=end,
                latest_at=group[-1].point.at,
                is_marked=bool(marks),
                has_ended=any(each.mark and each.mark.ends for each in marks),
            )
        )
    return found


def whole_campaign(found: list[Session]) -> Session:
    return replace(
        found[0],
        name="The whole campaign",
        aliases=("whole campaign", "campaign", "all"),
        place=0,
        end=_FOR_EVER,
    )


def previous(found: list[Session], now: int) -> Session | None:
    """The one to tell of as another starts. A few rolls while people were arriving are not it."""
    is_warming_up = len(found) > 1 and not found[-1].is_marked and now - found[-1].latest_at < GAP
    return found[-2] if is_warming_up else found[-1] if found else None
