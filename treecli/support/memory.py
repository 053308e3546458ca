"""Telling glibc's allocator what to keep. Elsewhere these do nothing."""

import ctypes
import sys

OWN_MAPPING = 1 << 22  # From this many bytes, an array goes back to the system as soon as it is freed.
_TRIM_THRESHOLD, _TOP_PAD, _MMAP_THRESHOLD = -1, -2, -3  # These are from malloc.h.


def reuse_buffers() -> None:
    """Make the whole process reuse freed memory.

    By default each chunk of a file is parsed in fresh pages, which is slow.
    """
    _call("mallopt", _MMAP_THRESHOLD, OWN_MAPPING)
    _call("mallopt", _TRIM_THRESHOLD, 16 * OWN_MAPPING)
    _call("mallopt", _TOP_PAD, OWN_MAPPING // 2)  # Each time that the heap grows, the other threads are held up.


def give_back() -> None:
    """What a thread has freed is kept for that thread, where the next stage of the work cannot use it."""
    _call("malloc_trim", 0)


def _call(name: str, *arguments: int) -> None:
    if sys.platform == "linux" and (function := getattr(ctypes.CDLL(None), name, None)):
        function(*arguments)
