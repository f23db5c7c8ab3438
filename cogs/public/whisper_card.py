"""The card that tells a channel that someone has a whisper to read."""

from cogs.ui.addresses import READ_WHISPER
from cogs.ui.cards import Button, Card, Style, notice
from engine.text.wording import listed
from engine.views.models import WhisperView


def whisper_card(whisper: WhisperView | None) -> Card:
    """Return the card. None stands for a whisper that has been undone or erased."""
    if whisper is None:
        return notice("That whisper has been withdrawn.")
    readers = listed(whisper.recipients) if whisper.recipients else "the GM"
    read = Button("Read", READ_WHISPER(whisper.id), Style.primary)
    return notice(f"{whisper.sender} has something for {readers} to read.", read)
