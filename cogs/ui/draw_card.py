"""The card that shows a draw from a random table or a deck."""

from cogs.ui.addresses import DRAW_AGAIN, REVEAL, SHUFFLE, UNDO
from cogs.ui.cards import Button, Card, Style, Tone
from cogs.ui.text import bold, joined, marked
from engine.text.wording import count, number
from engine.views.models import DrawView

_LONGEST_IN_BOLD = 100


def draw_card(draw: DrawView) -> Card:
    """Return the card of a draw from a random table or a deck: each result, with the dice that gave it below."""
    lines: list[str] = []
    for row in draw.rows:
        lines.append(bold(row.text) if len(row.text) <= _LONGEST_IN_BOLD else row.text)
        if row.rolls:
            lines.append(marked("*{}*", joined(f"{notation} → {number(total)}" for notation, total in row.rolls)))
    facts = [f"Drawn by {draw.drawn_by}{', from a file' if draw.is_imported else ''}"]
    if draw.left is not None:
        facts.append(f"{count(draw.left, 'card')} left")
    label = "Draw again (GM)" if draw.is_for_gms and not draw.is_secret else "Draw again"
    buttons = [Button(label, DRAW_AGAIN(draw.token, len(draw.rows), int(draw.is_secret)), Style.primary)]
    if draw.is_deck:
        buttons.append(Button("Shuffle (GM)", SHUFFLE(draw.token, int(draw.is_secret))))
    if draw.is_secret:
        buttons += [Button("Reveal", REVEAL(draw.id)), Button("Undo", UNDO(draw.id))]
        facts.append("Secret: only GMs can read this")
    elif draw.was_secret:
        facts.append("Revealed")
    return Card(draw.name, lines, [buttons], Tone.SECRET if draw.is_secret else Tone.PLAIN, " · ".join(facts))
