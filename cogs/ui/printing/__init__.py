"""PDFs and charts. Text reaches the templates as JSON data, so it is never read as markup."""

import json
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Literal

from cogs.ui.queues import Requester, WorkerQueue
from engine.characters import about, bag, effects, fields
from engine.characters.character import Character
from engine.dice.luck import Histogram
from engine.rules.screens import Section

_TIMEOUT_SECONDS = 60
_NEW_PROCESS_GROUP = getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0)  # only Windows has it

QUEUE = WorkerQueue(
    capacity=20,
    per_user=3,
    busy_message="I have too many pages to draw just now. Try again in a minute.",
    user_message="I am still drawing your earlier pages. Try again when they have come.",
)


@dataclass(frozen=True)
class Printed:
    """A typeset PDF or picture."""

    data: bytes
    missing: tuple[str, ...]  # the characters that no font has, which came out as boxes or blanks

    @property
    def gaps(self) -> list[str]:
        """A line for the reply that lists the missing characters, or no lines if there are none."""
        if not self.missing:
            return []
        return [f"This bot's host has no font for these, so they print as boxes: {' '.join(self.missing)}"]


async def sheet_pdf(requester: Requester, character: Character, footer: str) -> Printed:
    """Typeset a character's sheet, followed by their bag and story."""
    display, parts = character.game.display, character.parts
    counters = Section("Counters", tuple((name, str(counter)) for name, counter in parts.counters.items()))
    story: list[tuple[str, Sequence[str]]] = [*fields.written(character)]
    story += [(name.capitalize(), getattr(parts, name)) for name in about.TEXTS]
    story.append(("House rules", _house_rule_lines(character)))
    data = {
        "name": character.name,
        "footer": footer,
        "sections": [asdict(section) for section in (*display.sections(character.sheet), counters)],
        "effects": effects.in_words(character, in_public=False),
        "portrait": list(about.picture(character)),
        "story": [(heading, lines) for heading, lines in story if lines],
        "bag": bag.in_words(parts.bag),
        "chart": display.chart(character.sheet),
    }
    return await QUEUE.run(requester, _typeset, "sheet.typ", data, "pdf")


def _house_rule_lines(character: Character) -> list[str]:
    """Return a line that describes each house rule on the character's sheet."""
    editor = character.game.house_rule_editor
    if not editor:
        return []
    return [f"{rule.name}: {editor.in_words(rule)}" for rule in character.sheet.rules.house.rules]


async def luck_chart(requester: Requester, histograms: Sequence[Histogram]) -> bytes:
    """Draw a PNG that compares the faces seen with the faces expected, for each kind of die."""
    data = [asdict(histogram) for histogram in histograms]
    printed = await QUEUE.run(requester, _typeset, "luck.typ", data, "png")
    return printed.data


async def recap_pdf(requester: Requester, recap: object) -> Printed:
    """Typeset one volume of a session's recap, given as the JSON data that recap.typ reads."""
    return await QUEUE.run(requester, _typeset, "recap.typ", recap, "pdf")


def _typeset(template: str, data: object, file_format: Literal["pdf", "png"]) -> Printed:
    """Run typeset.py in a child process, and wait for its document."""
    output = subprocess.check_output(
        [sys.executable, Path(__file__).with_name("typeset.py"), template, file_format],
        input=json.dumps(data).encode(),
        timeout=_TIMEOUT_SECONDS,
        # Both keep Ctrl-C from the child, so that its document is finished while the bot stops.
        start_new_session=True,
        creationflags=_NEW_PROCESS_GROUP,
    )
    missing, _, document = output.partition(b"\n")
    return Printed(document, tuple(json.loads(missing)))
