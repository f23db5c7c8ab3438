"""A clock's card."""

from dataclasses import replace

from cogs.public.publishing import publish
from cogs.ui.addresses import Address
from cogs.ui.cards import Button, Card, PublicCard, Style, Tone, notice
from cogs.ui.text import bold
from engine.views.models import ClockView, PublicClock

TICK = Address[int, int]("clock.tick")
REMOVE = Address[int]("clock.remove")


def draw(clock: PublicClock | None) -> PublicCard:
    """Draw a clock that the channel sees. None stands for one that has been removed or hidden."""
    return publish(_card(clock))


def draw_secret(clock: ClockView) -> Card:
    """Draw a clock for a GM, where players can't see it."""
    footer = "Players here can't see it. /clock with secret:False shows them."
    return replace(_card(clock), tone=Tone.SECRET, footer=footer)


def _card(clock: ClockView | None) -> Card:
    """Return a progress clock's card with its GM buttons or, for None, a notice that it has been put away."""
    if clock is None:
        return notice("This clock has been put away.")
    is_full = clock.filled == clock.size
    buttons = [
        Button("− (GM)", TICK(clock.id, -1), disabled=not clock.filled),
        Button("+ (GM)", TICK(clock.id, 1), Style.primary, disabled=is_full),
        Button("Remove (GM)", REMOVE(clock.id)),
    ]
    lines = [clock.face, bold("Full")] if is_full else [clock.face]
    return Card(clock.name, lines, [buttons], Tone.BAD if is_full else Tone.PLAIN)
