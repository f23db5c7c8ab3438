"""Who is acting, and where."""

from dataclasses import dataclass, replace

from engine.characters.character import Character
from engine.tables import Table


@dataclass(frozen=True, slots=True)
class Caller:
    """The user behind one command or tap."""

    interaction_id: int
    user_id: int
    name: str
    channel_id: int
    at: int  # seconds since 1970


@dataclass(frozen=True, slots=True)
class Actor(Caller):
    """The user behind a command, with the gaming table that they are at and whether they are its GM."""

    table: Table
    is_gm: bool
    parent_channel_id: int = 0  # a thread's parent, or else the channel itself
    in_private_thread: bool = False

    @property
    def here(self) -> tuple[int, ...]:
        """This channel, its parent, and those whose story they continue. A reader here knows what was shown in any."""
        here, earlier = (self.channel_id, self.parent_channel_id), self.table.settings.earlier_channels
        return (*here, *earlier.get(here[0], ()), *earlier.get(here[1], ())) if earlier else here

    @property
    def open_to(self) -> int | None:
        """In a public thread, the channel whose readers can read it too."""
        is_a_thread = self.parent_channel_id not in (0, self.channel_id)
        return self.parent_channel_id if is_a_thread and not self.in_private_thread else None

    @property
    def seen_in(self) -> tuple[int, ...]:
        """The channels whose readers can read what is posted here."""
        return tuple(filter(None, (self.channel_id, self.open_to)))

    def in_channel(self, channel_id: int, parent_channel_id: int = 0) -> "Actor":
        """Return the same user, acting in another of the table's channels."""
        if channel_id == self.channel_id:
            return self
        return replace(self, channel_id=channel_id, parent_channel_id=parent_channel_id, in_private_thread=False)

    def onlooker(self) -> "Actor":
        """Return someone with no rights and nothing of their own, in the same channel."""
        return replace(self, user_id=0, is_gm=False)

    def may_act_for(self, character: Character) -> bool:
        """Return whether this user is a GM or the character's owner."""
        return self.is_gm or character.owner_id == self.user_id
