"""PDFs and charts. Text reaches the templates as JSON data, so it is never read as markup."""

import asyncio
import json
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from importlib.resources import files
from typing import Literal

import typst

from engine.characters.character import Character
from engine.dice.luck import Faces

# One at a time, so that a rush of them can't take the cores that answer everyone else.
_PRINTER = ThreadPoolExecutor(max_workers=1, thread_name_prefix="printer")


async def sheet_pdf(character: Character, footer: str) -> bytes:
    display = character.game.display
    data = {
        "name": character.name,
        "footer": footer,
        "sections": [asdict(section) for section in display.sections(character.sheet)],
        "chart": display.chart(character.sheet),
    }
    return await _render("sheet.typ", data, "pdf")


async def luck_chart(kinds: Sequence[Faces]) -> bytes:
    return await _render("luck.typ", [asdict(kind) for kind in kinds], "png")


async def _render(template: str, data: object, kind: Literal["pdf", "png"]) -> bytes:
    def compile_template() -> bytes:
        rendered = typst.compile(
            files(__name__).joinpath(template).read_bytes(),
            format=kind,
            ppi=192,
            sys_inputs={"data": json.dumps(data)},
            ignore_system_fonts=kind == "png",  # only names need the host's fonts, and finding them is slow
        )
        assert isinstance(rendered, bytes), "each template makes one page"
        return rendered

    return await asyncio.get_running_loop().run_in_executor(_PRINTER, compile_template)
