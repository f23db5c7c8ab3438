"""Planted leaks, which mypy or import-linter must refuse."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parent.parent
PREAMBLE = """
from cogs.public import check_card, journal_cards, notices, report_card
from cogs.ui.cards import Card, PublicCard, notice
from cogs.ui.context import Context
from engine.characters.character import Character
from engine.views.models import CheckView
from engine.views.reports import Report
from storage.work import Work

async def command(ctx: Context, work: Work, npc: Character, report: Report, gms_view: CheckView) -> None:
"""
SAFE = [
    "await ctx.reply.private(notice(npc.name))",
    "await ctx.reply.public(notices.out_of_retirement(npc.public_name))",
    "await ctx.reply.public(report_card.draw(report.public, 'Effect'))",
    "await ctx.reply.public(journal_cards.action(await work.channel_history.of_actions([1])))",
]
LEAKS = [
    "await ctx.reply.public(notice(npc.name))",
    "await ctx.reply.public(PublicCard())",
    "await ctx.reply.public(notices.out_of_retirement(npc.name))",
    "await ctx.reply.public(notices.fixed(f'{npc.name} is down.'))",
    "await ctx.reply.public(report_card.draw(report.private, 'Effect'))",
    "await ctx.reply.public(report_card.draw(report.public, npc.name))",
    "await ctx.reply.public(journal_cards.action(await work.history.of_actions([1])))",
    "await ctx.reply.public(check_card.draw(gms_view))",
]


def test_mypy_refuses_a_secret_in_a_public_card(tmp_path):
    source = PREAMBLE + "".join(f"    {line}\n" for line in (*SAFE, *LEAKS))
    (tmp_path / "planted.py").write_text(source)
    command = [sys.executable, "-m", "mypy", str(tmp_path / "planted.py")]
    output = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False).stdout
    lines = source.splitlines()
    assert [line.strip() for number, line in enumerate(lines, 1) if f"planted.py:{number}: error" in output] == LEAKS


@pytest.mark.parametrize(
    ("module", "planted", "contract"),
    [
        ("cogs/public/turn_card.py", "from engine.characters.character import Character", "only public views"),
        ("cogs/combat/npcs.py", "from cogs.public.publishing import publish", "makes a card for the channel"),
    ],
)
def test_import_linter_refuses_a_way_round_the_types(tmp_path, module, planted, contract):
    for package in ("cogs", "engine", "storage"):
        shutil.copytree(ROOT / package, tmp_path / package, ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    with (tmp_path / module).open("a", encoding="utf-8") as file:
        file.write(f"{planted}\n")
    command = [sys.executable, "-c", "from importlinter.cli import lint_imports_command as run; run()"]
    output = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8", check=False).stdout
    assert f"{contract} BROKEN" in output
    assert "1 broken" in output
