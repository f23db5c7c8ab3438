"""Each channel's story, in enough detail for a GM to tell it from the others and choose which one to continue."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Story:
    """What was posted in one channel and its public threads."""

    channel_id: int
    entries: int
    entries_by_players: int
    player_ids: tuple[int, ...]
    first_at: int
    last_at: int

    def plus(self, other: "Story") -> "Story":
        """Return this story with another's counts, players and span of time added to it."""
        return Story(
            self.channel_id,
            self.entries + other.entries,
            self.entries_by_players + other.entries_by_players,
            tuple(dict.fromkeys(self.player_ids + other.player_ids)),
            min(self.first_at, other.first_at),
            max(self.last_at, other.last_at),
        )


def whole_stories(parts: Iterable[Story], earlier_channels: Mapping[int, Sequence[int]]) -> list[Story]:
    """Add up the parts of each story under the latest channel to continue it. The most played comes first."""
    found: dict[int, Story] = {}
    for part in parts:
        later = [channel_id for channel_id, earlier in earlier_channels.items() if part.channel_id in earlier]
        for channel_id in (part.channel_id, *later):
            so_far = found.get(channel_id, Story(channel_id, 0, 0, (), part.first_at, part.last_at))
            found[channel_id] = so_far.plus(part)
    for channel_id, earlier in reversed(list(earlier_channels.items())):  # the latest first, as two may name each other
        for old_id in earlier if channel_id in found else ():
            found.pop(old_id, None)
    return sorted(found.values(), key=lambda story: (-story.entries_by_players, -story.entries, story.channel_id))


def is_side_channel(plays: Mapping[int, int], channel_id: int) -> bool:
    """Return whether players have never played in a channel, or more in another. `plays` counts their entries."""
    here = plays.get(channel_id, 0)
    return here == 0 or here < max(plays.values())
