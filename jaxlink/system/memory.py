"""How a process that is jaxlink's own manages its memory. No result depends on it."""

import ctypes
import gc
import os
import platform

_M_TRIM_THRESHOLD, _M_MMAP_MAX, _M_ARENA_MAX = -1, -4, -8  # from glibc's malloc.h
_YOUNG_OBJECTS = 200_000


def keep_freed() -> None:
    """XLA allocates its scratch space anew on every call. By default glibc hands it back to the kernel each time, and
    faulting those pages in again takes as long as the arithmetic."""
    if platform.libc_ver()[0] == "glibc" and os.environ.get("JAXLINK_KEEP_MEMORY") != "0":
        for option, value in ((_M_TRIM_THRESHOLD, 2**30), (_M_MMAP_MAX, 0), (_M_ARENA_MAX, 1)):
            ctypes.CDLL(None).mallopt(option, value)


def collect_seldom() -> None:
    """Pages are many small objects without cycles. Python's collector would pass over them, and over all of JAX's
    modules, again and again."""
    gc.set_threshold(_YOUNG_OBJECTS)
