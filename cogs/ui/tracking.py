"""What the board remembers of recent cards, so that a tap seldom has to ask the database."""

import time
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

from cogs.ui.gate import ExpiringCache
from cogs.ui.responder import Editor
from engine.actors import Actor
from storage.post_commit import Subject
from storage.queries.cards import Posted


class Audience(NamedTuple):
    """Whom a card is drawn for. It leaves out the actor's table, which would keep whole games in memory."""

    user_id: int
    is_gm: bool
    channel_id: int
    parent_channel_id: int
    in_private_thread: bool

    @classmethod
    def of(cls, viewer: Actor) -> "Audience":
        return cls(viewer.user_id, viewer.is_gm, viewer.channel_id, viewer.parent_channel_id, viewer.in_private_thread)

    def at_table_of(self, actor: Actor) -> Actor:
        """Return a copy of the actor with this audience's user, GM status and channel, keeping the actor's table."""
        return replace(actor, **self._asdict())


@dataclass
class TrackedCard:
    """A message that shows a subject."""

    table_id: int
    posted: Posted
    audience: Audience
    stored: Posted | None = None  # what the database holds for it, if that is known
    edit: Editor | None = None  # through the token of the latest interaction that sent or replaced it
    is_layout: bool = False
    unseen_by: int | None = None  # the user whose tap it has yet to show the result of
    offers_continue: bool = False  # the card that should follow it could not be posted


class RecentChanges:
    """Which interaction last changed each subject, and when. A card that is still being sent can miss a redraw."""

    def __init__(self) -> None:
        self._latest: ExpiringCache[Subject, tuple[int, float]] = ExpiringCache(seconds=60)

    def note(self, subjects: Iterable[Subject], interaction_id: int) -> None:
        """Record that this interaction has just changed these subjects."""
        for subject in subjects:
            self._latest.put(subject, (interaction_id, time.perf_counter()))

    def made_by_another(self, subject: Subject, interaction_id: int, since: float) -> bool:
        """Return whether a different interaction has changed a subject since this `time.perf_counter()`."""
        changed_by, changed_at = self._latest.get(subject) or (interaction_id, since)
        return changed_by != interaction_id and changed_at > since
