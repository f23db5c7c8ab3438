"""Runs the bot on Linux without what Windows lacks. It is no substitute for a run on Windows."""

import asyncio
import os
import sys
import tempfile
import warnings
from pathlib import Path
from types import SimpleNamespace


def refuse_to_move_open_files(event, arguments):
    if event in ("os.remove", "os.rename"):
        open_files = {os.path.realpath(link) for link in Path("/proc/self/fd").iterdir()}
        path = os.path.realpath(arguments[0])
        if path in open_files and "tablehand" in Path(path).name and not path.endswith("-lock"):
            raise PermissionError(f"{path} is being used by another process")


def main():
    sys.modules.update(uvloop=None, resource=None)  # importing either now fails
    del os.fork
    asyncio.SelectorEventLoop.add_signal_handler = None
    tempfile.TemporaryFile = tempfile.NamedTemporaryFile  # a wrapper, and not a true file object
    sys.addaudithook(refuse_to_move_open_files)
    warnings.filterwarnings("ignore", category=EncodingWarning)
    warnings.filterwarnings("error", category=EncodingWarning, module="bot|settings|cogs|engine|storage")

    import bot

    bot.sys = SimpleNamespace(**vars(sys) | {"platform": "win32"})
    bot.main()
