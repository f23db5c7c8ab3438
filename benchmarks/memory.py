"""The most memory that a process and its children have held at once. This needs Linux."""

import re
import threading
from contextlib import suppress
from pathlib import Path
from typing import Self

_EVERY = 0.005


def _megabytes(process: Path, field: str) -> float:
    return sum(int(size) / 1024 for size in re.findall(rf"{field}:\s*(\d+)", (process / "status").read_text()))


class Peak:
    """Every 5 ms it adds the process's resident memory to each child's high-water mark, so shared pages count twice.

    The process's own high-water mark covers what it does alone between two readings.
    """

    def __init__(self, pid: int) -> None:
        self.megabytes = 0.0
        self._process = Path(f"/proc/{pid}")
        self._done, self._watcher = threading.Event(), threading.Thread(target=self._watch)

    def __enter__(self) -> Self:
        (self._process / "clear_refs").write_text("5")  # resets the mark
        self._watcher.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._done.set()
        self._watcher.join()
        self.megabytes = max(self.megabytes, _megabytes(self._process, "VmHWM"))

    def _watch(self) -> None:
        command = (self._process / "cmdline").read_bytes()
        while not self._done.wait(_EVERY):
            with suppress(FileNotFoundError, ProcessLookupError):  # a thread or a child has just ended
                pids = [pid for task in self._process.glob("task/*/children") for pid in task.read_text().split()]
                # Until it has started its own program, a child is a view of its parent's memory.
                children = [
                    child for pid in pids if ((child := Path("/proc", pid)) / "cmdline").read_bytes() != command
                ]
                held = _megabytes(self._process, "VmRSS") + sum(_megabytes(child, "VmHWM") for child in children)
                self.megabytes = max(self.megabytes, held)
