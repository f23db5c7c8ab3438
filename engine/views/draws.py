"""What a card may show of a draw."""

from collections.abc import Sequence

from engine.draws.catalog import name_hash
from engine.journal.actions import Visibility
from engine.journal.events import Drew
from engine.journal.lines import Line
from engine.views.models import DrawnRowView, DrawView


def draw_view(lines: Sequence[Line]) -> DrawView | None:
    """Return the draw in these lines, as their reader may see it, or None if they hold none that stands."""
    for line in lines:
        if isinstance(line.event, Drew) and not line.undone:
            was_secret = line.visibility is Visibility.HIDDEN
            return DrawView(
                id=line.action_id,
                name=line.event.name,
                token=name_hash(line.event.name),
                drawn_by=line.actor_name or "Someone",
                rows=tuple(DrawnRowView(row.text, row.rolls) for row in line.event.rows),
                is_deck=line.event.left is not None,
                is_for_gms=line.event.is_for_gms,
                # A secret draw's count takes in other secret draws.
                left=None if was_secret and not line.is_secret else line.event.left,
                is_secret=line.is_secret,
                was_secret=was_secret,
                is_imported=line.imported,
            )
    return None
