"""What a channel may know of a whisper."""

from collections.abc import Sequence

from engine.journal.events import Whispered
from engine.journal.lines import Line
from engine.views.models import WhisperView


def whisper_view(lines: Sequence[Line]) -> WhisperView | None:
    """Return who sent the whisper with these lines, and to whom, or None if it has been undone or erased."""
    addressed = [line for line in lines if isinstance(line.event, Whispered)]
    if not addressed or addressed[0].undone:
        return None
    return WhisperView(
        id=addressed[0].action_id,
        sender=addressed[0].actor_name or "Someone",
        recipients=tuple(line.name for line in addressed if line.character_id),
    )
