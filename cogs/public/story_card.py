"""The card that tells a session's story in short, as it ends or as the next begins."""

from cogs.public.publishing import publish
from cogs.ui.addresses import Address
from cogs.ui.cards import Button, Card, PublicCard, Style
from cogs.ui.moments import Moment, Weight
from cogs.ui.recap import Recap, tally
from cogs.ui.text import bold, joined, marked, when
from engine.journal.sessions import Session

SAVE_STORY = Address[int, int]("session.recap")

_ON_A_CARD = 10


def session_ended(recap: Recap) -> PublicCard:
    """Draw the story of the session that has just ended."""
    title = f"{recap.session.name} · The story"
    return publish(_card(title, recap, []) if recap.moments else Card(title, ["Nothing happened."]))


def session_begun(session: Session, previous: Recap | None) -> PublicCard:
    """Draw the start of a session, with the story of the one before."""
    title = f"{session.name} begins"
    if not (previous and previous.moments):
        return publish(Card(title, ["/note adds a line to the story, and /session end tells it."]))
    return publish(_card(title, previous, [marked("**Previously · {}**", previous.session.name)]))


def _card(title: str, recap: Recap, heading: list[str]) -> Card:
    """Return the card that sums up a session's recap, with a button that saves all of it."""
    counts = tally(recap)
    footer = f"The recap has all of it: {counts}." if counts else "The recap has all of it."
    save = Button("Save recap", SAVE_STORY(recap.session.started_at, recap.session.place), Style.primary)
    return Card(title, [*heading, *_summary_lines(recap)], [[save]], footer=footer)


def _highlights(recap: Recap) -> list[Moment]:
    """Return the moments for a card, in order: notes and key moments, or else the latest rolls, or else anything."""
    moments = [moment for moment in recap.moments if moment.weight in (Weight.NOTE, Weight.KEY)]
    moments = moments or [moment for moment in recap.moments if moment.dice or moment.is_blow or moment.amends_blow]
    moments = moments or [moment for moment in recap.moments if moment.weight is Weight.PLAIN]
    notes_last = sorted(range(len(moments)), key=lambda index: moments[index].weight is Weight.NOTE)
    return [moments[index] for index in sorted(notes_last[-_ON_A_CARD:])]


def _moment_line(moment: Moment) -> str:
    """Return one event of a recap as a line of a card, starting with its time."""
    if moment.weight is Weight.NOTE:
        text = marked("*{}*", moment.rest)
    else:
        text = joined([bold(moment.lead), moment.rest, moment.purpose and f"“{moment.purpose}”"])
    return joined([when(moment.at, "t"), text], " ")


def _summary_lines(recap: Recap) -> list[str]:
    """Return a recap in short: who played, the highlights, the loot and the gains."""
    lines: list[str] = [recap.people] if recap.people else []
    lines += map(_moment_line, _highlights(recap))
    for title, items in (("Loot", recap.loot), ("Gains", recap.gains)):
        if items:
            lines += [bold(title), *items[:_ON_A_CARD]]
        if len(items) > _ON_A_CARD:
            lines.append(f"and {len(items) - _ON_A_CARD} more")
    return lines
