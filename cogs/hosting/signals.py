"""Stopping cleanly when the host asks."""

import asyncio
import signal
import sys
from collections.abc import Callable


def on_stop_signal(callback: Callable[[], object]) -> None:
    """Call `callback` in the running event loop on Ctrl-C, SIGTERM, or Ctrl-Break on Windows."""
    loop = asyncio.get_running_loop()
    signals = [signal.SIGINT, signal.SIGTERM]
    if sys.platform == "win32":
        signals.append(signal.SIGBREAK)
    for number in signals:
        # Windows has no loop.add_signal_handler.
        signal.signal(number, lambda *_: loop.call_soon_threadsafe(callback))
