"""The card that tells a channel that someone has a whisper to read."""

from cogs.public.publishing import publish
from cogs.ui.addresses import READ_WHISPER
from cogs.ui.cards import Button, PublicCard, Style, notice
from engine.text.wording import listed
from engine.views.models import WhisperView


def whisper_card(whisper: WhisperView | None) -> PublicCard:
    """Return the public card that says whom a whisper is for or, for None, that it has been withdrawn."""
    if whisper is None:
        return publish(notice("That whisper has been withdrawn."))
    readers = listed(whisper.recipients) if whisper.recipients else "the GM"
    read = Button("Read", READ_WHISPER(whisper.id), Style.primary)
    return publish(notice(f"{whisper.sender} has something for {readers} to read.", read))
