"""PDFs and charts. Text reaches the templates as JSON data, so it is never read as markup."""

import json
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Literal

from cogs.ui.queues import Requester, WorkerQueue
from engine.characters import about, bag, effects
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
    data: bytes
    missing: tuple[str, ...]  # the characters that no font has, which came out as boxes or blanks

    @property
    def gaps(self) -> list[str]:
        words = f"This bot's host has no font for these, so they print as boxes: {' '.join(self.missing)}"
        return [words] if self.missing else []


async def sheet_pdf(requester: Requester, character: Character, footer: str) -> Printed:
    display, parts = character.game.display, character.parts
    counters = Section("Counters", tuple((name, str(each)) for name, each in parts.counters.items()))
    house_rule_editor = character.game.house_rule_editor
    rules = character.sheet.rules.house.rules if house_rule_editor else ()
    story = [(name.capitalize(), getattr(parts, name)) for name in about.TEXTS]
    story.append(
        ("House rules", [f"{each.name}: {house_rule_editor.in_words(each)}" for each in rules if house_rule_editor])
    )
    data = {
        "name": character.name,
        "footer": footer,
        "sections": [asdict(section) for section in (*display.sections(character.sheet), counters)],
        "effects": effects.in_words(character, in_public=False),
        "portrait": list(about.picture(character)),
        "story": [each for each in story if each[1]],
        "bag": bag.in_words(parts.bag),
        "chart": display.chart(character.sheet),
    }
    return await QUEUE.run(requester, _typeset, "sheet.typ", data, "pdf")


async def luck_chart(requester: Requester, kinds: Sequence[Histogram]) -> bytes:
    return (await QUEUE.run(requester, _typeset, "luck.typ", [asdict(kind) for kind in kinds], "png")).data


async def recap_pdf(requester: Requester, recap: object) -> Printed:
    return await QUEUE.run(requester, _typeset, "recap.typ", recap, "pdf")


def _typeset(template: str, data: object, kind: Literal["pdf", "png"]) -> Printed:
    missing, _, page = subprocess.check_output(
        [sys.executable, Path(__file__).with_name("typeset.py"), template, kind],
        input=json.dumps(data).encode(),
        timeout=_TIMEOUT_SECONDS,
        # Both keep Ctrl-C from the child, so that its page is finished while the bot stops.
        start_new_session=True,
        creationflags=_NEW_PROCESS_GROUP,
    ).partition(b"\n")
    return Printed(page, tuple(json.loads(missing)))
