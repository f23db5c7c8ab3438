"""The launcher's decisions. tests/process/test_installing.py runs it on a real clone."""

import ast
import signal
import subprocess
import sys
from pathlib import Path, PureWindowsPath
from types import ModuleType

import pytest

ROOT = Path(__file__).parent.parent
SOURCE = (ROOT / "run").read_text("utf-8")


@pytest.fixture
def launcher():
    module = ModuleType("run")
    module.__file__ = str(ROOT / "run")
    exec(SOURCE, vars(module))
    return module


@pytest.mark.parametrize(
    ("arguments", "extra", "rest"),
    [
        ([], "postgres", ["bot.py"]),
        (["backup", r"D:\My backups"], "postgres", ["bot.py", "backup", r"D:\My backups"]),
        (["demo", "--port", "80"], "demo", ["bot.py", "demo", "--port", "80"]),
        (["test", "-x"], "test", ["-m", "pytest", "--numprocesses", "auto", "--maxprocesses", "4", "-x"]),
    ],
)
def test_the_command_on_windows(launcher, arguments, extra, rest):
    launcher.IS_WINDOWS, launcher.VENV = True, PureWindowsPath(r"C:\My games\.venv")
    assert launcher.extra_and_command(arguments) == (extra, [r"C:\My games\.venv\Scripts\python.exe", *rest])


def test_dev_runs_any_command(launcher):
    assert launcher.extra_and_command(["dev", "ruff", "check"]) == ("dev", ["ruff", "check"])
    assert launcher.hand_over(["no-such-program-anywhere"]) == 127


def test_on_windows_it_waits_through_ctrl_c_and_passes_on_the_exit_status(launcher, monkeypatch):
    handled = []
    monkeypatch.setattr(signal, "signal", lambda number, _: handled.append(number))
    launcher.IS_WINDOWS = True
    assert launcher.hand_over([sys.executable, "-c", "raise SystemExit(78)"]) == 78
    assert signal.SIGINT in handled


def test_with_no_new_enough_python_it_says_so(launcher, tmp_path):
    launcher.VENV = tmp_path / ".venv"
    launcher.python_candidates = lambda: [["no-such-python"], [sys.executable, "-c", "raise SystemExit(1)"]]
    with pytest.raises(launcher.LaunchError, match=r"Python 3\.11 or newer"):
        launcher.create_venv()


def test_an_old_python_can_parse_it():
    assert ast.parse(SOURCE, feature_version=(3, 6)).body


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="needs a git checkout")
def test_scripts_keep_their_line_endings_where_git_would_convert_them(tmp_path):
    scripts = ["run", ".ci/run", ".ci/with-postgres"]
    checkout = ["git", "-c", "core.autocrlf=true", "checkout-index", f"--prefix={tmp_path.as_posix()}/", *scripts]
    subprocess.run(checkout, cwd=ROOT, check=True)
    assert [script for script in scripts if b"\r" in (tmp_path / script).read_bytes()] == []
