"""Making the C allocator return freed memory to the operating system."""

import ctypes
import platform

# mallopt's parameters, from malloc.h
_M_TRIM_THRESHOLD = -1
_M_MMAP_THRESHOLD = -3


def limit_spare_memory() -> None:
    """Tell glibc to release large blocks as soon as they are freed.

    Otherwise, one large file or picture makes it keep up to 64 MB spare for each thread.
    """
    if platform.libc_ver()[0] == "glibc":
        libc = ctypes.CDLL(None)
        libc.mallopt(_M_MMAP_THRESHOLD, 2**20)
        libc.mallopt(_M_TRIM_THRESHOLD, 2**21)
