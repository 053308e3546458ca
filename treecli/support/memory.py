"""Keeping the process no larger than its work needs."""

import ctypes
import sys


def give_back() -> None:
    """glibc keeps what each thread has freed for that thread, where the next stage of the work cannot use it."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
