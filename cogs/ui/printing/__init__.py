"""PDFs and charts. Text reaches the templates as JSON data, so it is never read as markup."""

import asyncio
import json
import subprocess
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Literal

from engine.characters.character import Character
from engine.dice.luck import Faces
from engine.errors import Refusal

MOST_WAITING = 20
_MOST_SECONDS = 60
_PLACES = asyncio.Semaphore(MOST_WAITING)
# One at a time, so that a rush of them can't take the cores that answer everyone else.
_PRINTER = ThreadPoolExecutor(max_workers=1, thread_name_prefix="printer")


@dataclass(frozen=True)
class Printed:
    data: bytes
    missing: tuple[str, ...]  # the characters that no font has, which came out as boxes or blanks


async def sheet_pdf(character: Character, footer: str) -> Printed:
    display = character.game.display
    data = {
        "name": character.name,
        "footer": footer,
        "sections": [asdict(section) for section in display.sections(character.sheet)],
        "chart": display.chart(character.sheet),
    }
    return await _render("sheet.typ", data, "pdf")


async def luck_chart(kinds: Sequence[Faces]) -> bytes:
    return (await _render("luck.typ", [asdict(kind) for kind in kinds], "png")).data


async def _render(template: str, data: object, kind: Literal["pdf", "png"]) -> Printed:
    if _PLACES.locked():
        raise Refusal("I have too many pages to draw just now. Try again in a minute.")
    async with _PLACES:
        return await asyncio.get_running_loop().run_in_executor(_PRINTER, _typeset, template, data, kind)


def _typeset(template: str, data: object, kind: str) -> Printed:
    missing, _, page = subprocess.check_output(
        [sys.executable, Path(__file__).with_name("typeset.py"), template, kind],
        input=json.dumps(data).encode(),
        timeout=_MOST_SECONDS,
        start_new_session=True,  # Ctrl-C stops the bot, which lets this page finish
    ).partition(b"\n")
    return Printed(page, tuple(json.loads(missing)))
