"""Times of day and durations, both held as milliseconds: a time of day is the duration since midnight."""

import re
from collections.abc import Sequence

import numpy as np

from treecli.kernels.arrays import Floats

SECOND, MINUTE, HOUR, DAY = 1000, 60_000, 3_600_000, 86_400_000

TIME = (
    r" *(?:(?P<days>[-+]?\d{1,6}) days?,? \+?|(?P<sign>[-+]))?(?P<hours>\d{1,7})"
    r"(?::(?P<minutes>[0-5]\d)(?::(?P<seconds>[0-5]\d)(?:[.,](?P<fraction>\d+))?)?)?"
    r"(?:[ \u00a0\u202f]?(?P<half>[ap])\.?m\.?)? *"
)


def looks_like_time(text: str) -> bool:
    return not np.isnan(read_time(text))


def read_times(texts: Sequence[str]) -> Floats:
    """Return the milliseconds of each text, with NaN for what is no time."""
    return np.fromiter(map(read_time, texts), np.float64, len(texts))


def read_time(text: str) -> float:
    """Two parts are hours and minutes. Digits past the millisecond are dropped."""
    found = re.fullmatch(TIME, text, re.ASCII | re.IGNORECASE)
    if not found or not (found["minutes"] or found["half"]):
        return np.nan
    days, sign, hours, minutes, seconds, fraction, half = found.groups("")
    hour = int(hours)
    if half:
        if days or sign or hour > 12:
            return np.nan
        hour = hour % 12 + (12 if half in "pP" else 0)
    total = hour * HOUR + int(minutes or 0) * MINUTE + int(seconds or 0) * SECOND + int(fraction[:3].ljust(3, "0"))
    # Python and pandas sign the days alone, so that "-1 days +23:55:00" is five minutes below zero.
    return float(-total if sign == "-" else total + int(days or 0) * DAY)


def time_text(milliseconds: float) -> str:
    """Write a time as `08:30`, with seconds and their fraction only where it has them.

    A duration's hours may pass 24.
    """
    if not abs(milliseconds) < 1e17:
        return repr(float(milliseconds))
    whole = int(np.floor(milliseconds))
    hours, rest = divmod(abs(whole), HOUR)
    text = f"{'-' if whole < 0 else ''}{hours:02}:{rest // MINUTE:02}:{rest // SECOND % 60:02}.{rest % SECOND:03}"
    return text.removesuffix(".000").removesuffix(":00")
