"""Giving memory back to the host."""

import ctypes
import platform

_TRIM_THRESHOLD, _MMAP_THRESHOLD = -1, -3


def return_large_blocks() -> None:
    """Left alone, glibc learns from one large file or picture to keep up to 64 MB spare for each thread."""
    if platform.libc_ver()[0] == "glibc":
        for option, size in ((_MMAP_THRESHOLD, 2**20), (_TRIM_THRESHOLD, 2**21)):
            ctypes.CDLL(None).mallopt(option, size)
