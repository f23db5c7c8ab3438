"""PDFs and charts. Text reaches the templates as JSON data, so it is never read as markup."""

import json
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Literal

from cogs.ui.queues import OneAtATime
from engine.characters import about, bag, effects
from engine.characters.character import Character
from engine.dice.luck import Histogram
from engine.rules.screens import Section

MOST_WAITING = 20
_MOST_SECONDS = 60

in_turn = OneAtATime(MOST_WAITING, "I have too many pages to draw just now. Try again in a minute.")


@dataclass(frozen=True)
class Printed:
    data: bytes
    missing: tuple[str, ...]  # the characters that no font has, which came out as boxes or blanks

    @property
    def gaps(self) -> list[str]:
        words = f"This bot's host has no font for these, so they print as boxes: {' '.join(self.missing)}"
        return [words] if self.missing else []


async def sheet_pdf(character: Character, footer: str) -> Printed:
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
    return await in_turn(_typeset, "sheet.typ", data, "pdf")


async def luck_chart(kinds: Sequence[Histogram]) -> bytes:
    return (await in_turn(_typeset, "luck.typ", [asdict(kind) for kind in kinds], "png")).data


async def recap_pdf(recap: object) -> Printed:
    return await in_turn(_typeset, "recap.typ", recap, "pdf")


def _typeset(template: str, data: object, kind: Literal["pdf", "png"]) -> Printed:
    missing, _, page = subprocess.check_output(
        [sys.executable, Path(__file__).with_name("typeset.py"), template, kind],
        input=json.dumps(data).encode(),
        timeout=_MOST_SECONDS,
        start_new_session=True,  # Ctrl-C stops the bot, which lets this page finish
    ).partition(b"\n")
    return Printed(page, tuple(json.loads(missing)))
