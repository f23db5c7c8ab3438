"""A wheel, a git URL and a fresh clone each install and play. The last two have only what is committed."""

import os
import subprocess
import sys

import pytest

from benchmarks.process import ROOT, running
from tests.process.conftest import ask

pytestmark = pytest.mark.install

PYTHONS = os.environ.get("TEST_PYTHONS", sys.executable).split(os.pathsep)


@pytest.fixture(params=[(python, source) for python in PYTHONS for source in ("wheel", "git")], ids="-".join)
def install(request, tmp_path):
    python, source = request.param
    subprocess.run([python, "-m", "venv", tmp_path / "venv"], check=True)
    programs = tmp_path / "venv" / ("Scripts" if os.name == "nt" else "bin")
    pip = [programs / "pip", "--quiet"]
    wanted = ROOT.as_uri().replace("file://", "git+file://localhost")  # after a name, older pips need a host
    if source == "wheel":
        subprocess.run([*pip, "wheel", "--no-deps", "--wheel-dir", tmp_path, ROOT], check=True)
        [wanted] = tmp_path.glob("*.whl")
        wanted = wanted.as_uri()

    def install(extras=""):
        requirement = f"tablehand{extras} @ {wanted}"
        subprocess.run([*pip, "install", "--constraint", ROOT / "constraints.txt", requirement], check=True)
        return programs

    return install


def refusal_of(*command, folder):
    return subprocess.run(command, cwd=folder, env={}, capture_output=True, text=True).stderr


async def test_an_installed_tablehand_plays(install, discord, tmp_path):
    programs = install()
    assert "needs a Discord token" in refusal_of(programs / "tablehand", folder=tmp_path)
    assert "The demo needs more packages" in refusal_of(programs / "tablehand", "demo", folder=tmp_path)
    async with running(discord, tmp_path, python=str(programs / "python")) as bot:
        assert "joins the table" in (await ask(discord, "newchar", name="Orrin", game="chaos", quick=True)).text
        assert "Rolled" in (await ask(discord, "check", skill="stealth 4")).text
        assert "ready to print" in (await ask(discord, "character print")).text
    assert await bot.exit_status() == 0
    assert (tmp_path / "tablehand.db").exists()


@pytest.mark.browser
def test_an_installed_demo_plays_in_both_its_channels(install, tmp_path):
    from tests.browsing import demo_on_a_phone

    with demo_on_a_phone((install("[demo]") / "tablehand", "demo"), tmp_path) as phone:
        phone.use("check", skill="touchy-stuff very-difficult")
        assert "36% chance" in phone.channel
        phone.open("long-winter")
        assert "Drawn by Alex" in phone.channel


def test_the_launcher_sets_up_a_clone_that_asked_for_windows_line_endings(tmp_path):
    clone = tmp_path / "Zoë's games"
    subprocess.run(["git", "clone", "--quiet", "--config", "core.autocrlf=true", ROOT, clone], check=True)
    (clone / ".env").write_bytes(b"DISCORD_TOKEN=\r\nBACKUP_DAYS=3\r\n")
    environment = {**os.environ, "DISCORD_TOKEN": ""}

    def run(*command):
        return subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, encoding="utf-8")

    first = run(clone / "run")
    assert (first.returncode, "Installing" in first.stderr, "needs a Discord token" in first.stderr) == (78, True, True)

    # An archive or an editor can still convert it, and then it is started as it is on Windows.
    (clone / "run").write_bytes((clone / "run").read_bytes().replace(b"\n", b"\r\n"))
    second = run(sys.executable, clone / "run", "--help")
    assert (second.returncode, second.stderr, "copy-to-postgres" in second.stdout) == (0, "", True)
