import asyncio
import io
import os
from pathlib import Path

import pytest
from pypdf import PdfReader

from cogs.ui import printing
from cogs.ui.queues import Requester
from engine.errors import Refusal
from tests.samples import MIKA, character, like

ALEX = Requester(server_id=1, table_id=1, user_id=1)
STATM = Path("/proc/self/statm")


@pytest.fixture
def no_system_fonts(tmp_path, monkeypatch):
    (tmp_path / "fonts.conf").write_text(f"<fontconfig><dir>{tmp_path}</dir></fontconfig>")
    monkeypatch.setenv("FONTCONFIG_FILE", str(tmp_path / "fonts.conf"))


@pytest.mark.parametrize("name", ["김민준", "さくら・ミカ桜", "张伟们", "龍鳳臺"])
async def test_japanese_chinese_and_korean_print_with_no_system_fonts(no_system_fonts, name):
    printed = await printing.sheet_pdf(ALEX, character(like(MIKA, name=name)), "Played by Zoë")
    [page] = PdfReader(io.BytesIO(printed.data)).pages
    assert any("NotoSansCJK" in font["/BaseFont"] for font in page["/Resources"]["/Font"].values())
    assert name in page.extract_text()
    assert printed.missing == ()


async def test_each_character_that_no_font_has_is_reported_once_wherever_it_is(no_system_fonts):
    # No font has these, on any host: they are unassigned.
    sheet = like(MIKA, name='김\u0378 "Ж" \u0378\u0379', skills={"Lore x\u0380": 1})
    printed = await printing.sheet_pdf(ALEX, character(sheet), "Played by \u0381\u0301")
    assert printed.missing == ("\u0378", "\u0379", "\u0381\u0301", "\u0380")
    assert len(PdfReader(io.BytesIO(printed.data)).pages) == 1


async def test_marks_that_are_meant_to_be_unseen_are_no_gap(no_system_fonts):
    printed = await printing.sheet_pdf(ALEX, character(like(MIKA, name="Mi\u200dk\u00ada\ufeff ♥\ufe0f")), "")
    assert printed.missing == ()


def megabytes_in_use():
    return int(STATM.read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 2**20


@pytest.mark.skipif(not STATM.exists(), reason="reads the memory in use from /proc")
async def test_memory_stays_level():
    used = []
    for _ in range(5):
        await printing.sheet_pdf(ALEX, character(MIKA), "")
        used.append(megabytes_in_use())
    assert used[-1] - used[0] < 20


async def test_one_players_rush_is_cut_short_and_another_server_does_not_wait_for_it():
    rush = [asyncio.create_task(printing.sheet_pdf(ALEX, character(MIKA), "")) for _ in range(3)]
    await asyncio.sleep(0)
    for one_more in (printing.sheet_pdf(ALEX, character(MIKA), ""), printing.luck_chart(ALEX, [])):
        with pytest.raises(Refusal, match="Try again"):
            await one_more
    assert not any(job.done() for job in rush), "the refusal does not wait its turn"
    assert (await printing.luck_chart(Requester(2, 2, 2), [])).startswith(b"\x89PNG")
    assert [job.done() for job in rush] == [True, False, False]
    assert [printed.data[:4] for printed in await asyncio.gather(*rush)] == [b"%PDF"] * 3
