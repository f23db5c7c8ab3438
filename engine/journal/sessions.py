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
    """A journal line where a session may start or end: a GM's mark, a channel's first line, or one after a gap."""

    point: Point
    mark: Marked | None = None
    name: str = ""


@dataclass(frozen=True, kw_only=True)
class Session(Named):
    """One session of play in a channel, and where it lies in the journal."""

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
    """Return the sessions that these edges divide a story into, oldest first."""
    groups = _grouped_by_session(edges)
    ends = [*(group[0].point for group in groups[1:]), _FOR_EVER]
    sessions: list[Session] = []
    marked_count, name_uses = 0, Counter[str]()
    for group, end in zip(groups, ends, strict=False):
        marks = [edge.mark for edge in group if edge.mark]
        marked_count += bool(marks)
        name = _session_name(group, marked_count)
        name_uses[key(name)] += 1
        uses = name_uses[key(name)]
        session = Session(
            f"{name} ({uses})" if uses > 1 else name,
            place=len(sessions) + 1,
            start=group[0].point,
            end=end,
            latest_at=group[-1].point.at,
            is_marked=bool(marks),
            has_ended=any(mark.ends for mark in marks),
        )
        sessions.append(session)
    return sessions


def _grouped_by_session(edges: Iterable[Edge]) -> list[list[Edge]]:
    """Group the edges. A session that a GM started runs through any gap, and keeps what follows its end that day."""
    groups: list[list[Edge]] = []
    is_open = False
    for edge in edges:
        starts_one = not edge.mark.ends if edge.mark else not is_open
        if starts_one or not groups:
            groups.append([])
        groups[-1].append(edge)
        if edge.mark:
            is_open = not edge.mark.ends
    return groups


def _session_name(group: list[Edge], number: int) -> str:
    """Return the last name that a GM gave a session, or else its number if its start was marked, or else its date."""
    if names := [edge.name for edge in group if edge.mark and edge.name]:
        return names[-1]
    if group[0].mark:
        return f"Session {number}"
    return f"{datetime.fromtimestamp(group[0].point.at, UTC):%d %B %Y}".lstrip("0")


def whole_campaign(sessions: list[Session]) -> Session:
    """Return one session that spans all of these."""
    return replace(
        sessions[0],
        name="The whole campaign",
        aliases=("whole campaign", "campaign", "all"),
        place=0,
        end=_FOR_EVER,
    )


def previous(sessions: list[Session], now: int) -> Session | None:
    """Return the session to recap as another starts. A few rolls while people were arriving don't count as one."""
    is_warming_up = len(sessions) > 1 and not sessions[-1].is_marked and now - sessions[-1].latest_at < GAP
    if is_warming_up:
        return sessions[-2]
    return sessions[-1] if sessions else None
