"""A wheel and a git URL each install outside the checkout, and play. The git URL has only what is committed."""

import os
import subprocess
import sys

import pytest

from benchmarks.process import ROOT, running
from tests.process.conftest import ask

pytestmark = pytest.mark.install

PYTHONS = os.environ.get("TEST_PYTHONS", sys.executable).split(os.pathsep)


@pytest.fixture(params=[(python, source) for python in PYTHONS for source in ("wheel", "git")], ids="-".join)
def installed(request, tmp_path):
    python, source = request.param
    subprocess.run([python, "-m", "venv", tmp_path / "venv"], check=True)
    pip = [tmp_path / "venv/bin/pip", "--quiet"]
    wanted = f"git+{ROOT.as_uri()}"
    if source == "wheel":
        subprocess.run([*pip, "wheel", "--no-deps", "--wheel-dir", tmp_path, ROOT], check=True)
        [wanted] = tmp_path.glob("*.whl")
    subprocess.run([*pip, "install", "--constraint", ROOT / "constraints.txt", wanted], check=True)
    no_token = subprocess.run([tmp_path / "venv/bin/tablehand"], cwd=tmp_path, env={}, capture_output=True, text=True)
    assert "needs a Discord token" in no_token.stderr
    return str(tmp_path / "venv/bin/python")


async def test_an_installed_tablehand_plays(installed, discord, tmp_path):
    async with running(discord, tmp_path, python=installed) as bot:
        assert "joins the table" in (await ask(discord, "newchar", name="Orrin", game="chaos", quick=True)).text
        assert "Rolled" in (await ask(discord, "check", skill="stealth 4")).text
        assert "ready to print" in (await ask(discord, "character print")).text
    assert await bot.exit_status() == 0
    assert (tmp_path / "tablehand.db").exists()
