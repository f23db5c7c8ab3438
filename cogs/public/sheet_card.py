"""The cards that show a player's character to the channel."""

from datetime import datetime

from cogs.public.publishing import publish
from cogs.ui.addresses import Address
from cogs.ui.cards import LAYOUT_WIDTH, Block, Button, Card, File, PublicCard, Tone, section_lines
from cogs.ui.sheet_lines import condition_lines, story_lines
from cogs.ui.text import marked, when
from engine.views.models import IntroductionView, PublicSheetView

REFRESH = Address[int]("sheet.refresh")


def introduction(character: IntroductionView) -> PublicCard:
    """Draw a character who has just joined the table."""
    lines = [*section_lines(character.sections), *character.remarks]
    return publish(Card(f"{character.name} joins the table", lines, tone=Tone.GOOD, footer=character.provenance))


def draw(sheet: PublicSheetView, now: datetime) -> PublicCard:
    """Draw a sheet as one dated page. It is not redrawn unasked, which would show changes that were made in private."""
    portrait = File("portrait.jpg", sheet.portrait) if sheet.portrait else None
    blocks = [
        Block(condition_lines(sheet.condition), portrait),
        Block(section_lines(sheet.sections, LAYOUT_WIDTH)),
        Block(story_lines(sheet.story)),
        Block([marked("*As of {}*", when(now, "f"))]),
    ]
    refresh = Button("Refresh", REFRESH(sheet.id))
    return publish(Card(sheet.name, rows=[[refresh]], footer=sheet.provenance, blocks=blocks))
