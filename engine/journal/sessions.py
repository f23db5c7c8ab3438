"""Where one evening ends and the next begins."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import NamedTuple

from engine.journal.events import Marked
from engine.text.names import Named, key

GAP = 6 * 3600
_FOR_EVER = 2**62


class Edge(NamedTuple):
    """A line that is a channel's first or last, that follows a gap, or that a GM marked."""

    line_id: int
    at: int
    previous_at: int | None
    mark: Marked | None
    name: str


@dataclass(frozen=True, kw_only=True)
class Session(Named):
    place: int  # counts from 1
    first_line_id: int  # never shown, since a gap in ids would count the secrets
    last_line_id: int = _FOR_EVER
    started_at: int
    latest_at: int
    is_marked: bool = False
    has_ended: bool = False

    @property
    def is_open(self) -> bool:
        return self.is_marked and not self.has_ended


def parted(edges: Iterable[Edge]) -> list[Session]:
    """One that a GM started runs through any gap. What follows its end that evening is still part of it."""
    found: list[Session] = []
    for edge in edges:
        starts, after_gap = bool(edge.mark and not edge.mark.ends), edge.at - (edge.previous_at or edge.at) >= GAP
        if not found or starts or (after_gap and not edge.mark and not found[-1].is_open):
            found[-1:] = [replace(each, last_line_id=edge.line_id - 1) for each in found[-1:]]
            number = sum(each.is_marked or each.has_ended for each in found) + 1
            name = f"Session {number}" if edge.mark else f"{datetime.fromtimestamp(edge.at, UTC):%d %B %Y}".lstrip("0")
            found.append(
                Session(
                    name,
                    place=len(found) + 1,
                    first_line_id=edge.line_id,
                    started_at=edge.at,
                    latest_at=edge.at,
                    is_marked=starts,
                )
            )
        last = found[-1]
        name, ended = (edge.mark and edge.name) or last.name, last.has_ended or bool(edge.mark and edge.mark.ends)
        found[-1] = replace(last, name=name, latest_at=edge.at, has_ended=ended)
    uses = Counter[str]()
    for place, each in enumerate(found):
        uses[key(each.name)] += 1
        found[place] = replace(each, name=f"{each.name} ({n})") if (n := uses[key(each.name)]) > 1 else each
    return found


def whole_campaign(found: list[Session]) -> Session:
    return replace(
        found[0],
        name="The whole campaign",
        aliases=("whole campaign", "campaign", "all"),
        place=0,
        last_line_id=_FOR_EVER,
        is_marked=False,
    )


def previous(found: list[Session], now: int) -> Session | None:
    """The one to tell of as another starts. A few rolls while people were arriving are not it."""
    is_warming_up = (
        len(found) > 1 and not found[-1].is_marked and not found[-1].has_ended and now - found[-1].latest_at < GAP
    )
    return found[-2] if is_warming_up else found[-1] if found else None
