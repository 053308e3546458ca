"""Dates, held as milliseconds since 1970. One with a time zone is taken in UTC; the local zone plays no part."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np
lazy import pandas as pd

from treecli.data.schema import Attribute
from treecli.kernels.arrays import Bytes, Floats, Ints
from treecli.support.errors import DataError
lazy from treecli.data.parsing.date_patterns import DatePattern

ORDERS = ("dmy", "mdy", "ymd")
ISO = re.compile(r"\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d{1,3})?)?)?", re.ASCII)

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DAY = r"\d\d?(?:st|nd|rd|th|\.)?"
_TIME = r"(?:(?:T|,? +)\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)? ?(?:[ap]m)? ?(?:Z|UTC|GMT|[-+]\d\d(?::?\d\d)?)?)?"
_DATE = (
    r"(?ai)(?:(?P<first>\d\d?)(?P<mark>[-/.])(?P<second>\d\d?)(?P=mark)(?:\d{4}|\d\d)|\d{4}(?P<iso>[-/.])\d\d?(?P=iso)\d\d?"
    rf"|(?:[a-z]{{3,9}},? )?(?:{_DAY}[- ]{_MONTH}[-, ]+\d\d(?:\d\d)?|{_MONTH} {_DAY},? \d{{4}})){_TIME}"
)


def looks_like_date(text: str) -> bool:
    return bool(re.fullmatch(_DATE, text))


def day_orders(texts: Sequence[str]) -> tuple[dict[str, int], int | None]:
    """Return the first text that proves each of "dmy" and "mdy", and the first whose day and month could be swapped."""
    proofs: dict[str, int] = {}
    unclear = None
    for index, text in enumerate(texts):
        if (found := re.fullmatch(_DATE, text)) and found["first"]:
            first, second = int(found["first"]), int(found["second"])
            if first > 12 >= second or (found["mark"] == "." and second <= 12):  # Nobody writes month.day.year.
                proofs.setdefault("dmy", index)
            elif second > 12 >= first:
                proofs.setdefault("mdy", index)
            elif first != second and unclear is None:
                unclear = index
    return proofs, unclear


def order_of(date_format: str) -> str | None:
    """Return what an attribute's order or Java pattern says about day and month."""
    return {"d": "dmy", "m": "mdy"}.get(date_format[:1].lower())


def read_dates(texts: Sequence[str], how: str | None) -> Floats:
    """Parse dates by `how`, which is one of ORDERS or a `strptime` format. A text that is no date gives NaN."""
    if how not in (None, *ORDERS):
        return _by_pandas(texts, format=how)
    if all(map(ISO.fullmatch, texts)):
        with suppress(ValueError):
            return np.array(texts, "datetime64[ms]").astype(np.float64)
    # With the year first, nothing can be swapped and pandas has a fast way.
    return _by_pandas([_year_first(text, how) for text in texts], format="mixed")


def read_iso_dates(text: Bytes, starts: Ints, ends: Ints, pattern: str) -> Floats | None:
    """Parse pieces of a text as dates, if the Java pattern is ISO's and all are spelled exactly so."""
    shape = np.frombuffer(re.sub("[yMdHmsS]", "0", pattern.replace("'", "")).encode(), np.uint8)
    if (
        re.fullmatch(r"yyyy-MM-dd(?:(?:'T'| )HH:mm(?::ss(?:\.SSS)?)?)?", pattern)
        and (ends - starts == len(shape)).all()
    ):
        pieces = text[starts[:, None] + np.arange(len(shape))]
        if (pieces - shape <= 9 * (shape == ord("0"))).all():
            with suppress(ValueError):
                dates = pieces.view(f"S{len(shape)}").ravel().astype("datetime64[ms]")
                # Java has no year 0.
                return None if (dates < np.datetime64("0001")).any() else dates.astype(np.float64)
    return None


def read_java_dates(texts: Sequence[str], attribute: Attribute, source: str) -> Floats:
    """Parse dates by the pattern that the file `source` declares for the attribute.

    A text that does not fit gives NaN.
    """
    pattern = attribute.date_format
    if all(map(str.isascii, texts)):
        lengths = np.array(list(map(len, texts)), np.int32)
        text, ends = np.frombuffer("".join(texts).encode(), np.uint8), np.cumsum(lengths, dtype=np.int32)
        if (values := read_iso_dates(text, ends - lengths, ends, pattern)) is not None:
            return values
    try:
        return DatePattern(pattern).read(texts)
    except ValueError as error:
        raise DataError(f"the date pattern of {attribute.name!r} is not supported: {error}", source) from None


def java_date_text(milliseconds: float, pattern: str) -> str:
    """Write a date in an ARFF header's pattern.

    One from elsewhere, or that the pattern cannot spell, gets ISO's spelling.
    """
    if pattern not in ("", *ORDERS) and "%" not in pattern:
        with suppress(ValueError, OverflowError):
            return DatePattern(pattern).text(milliseconds)
    return date_text(milliseconds)


def date_text(milliseconds: float) -> str:
    """Write a date in ISO's spelling, and only as exactly as it needs."""
    if not abs(milliseconds) < 1e17:
        return repr(milliseconds)
    text = str(np.datetime64(int(np.floor(milliseconds)), "ms"))
    return text.removesuffix(".000").removesuffix("T00:00:00")


def _year_first(text: str, order: str | None) -> str:
    found = re.fullmatch(_DATE, text)
    if not found and re.fullmatch(r"[1-7]\d{4}(?:\.\d+)?", text):  # This is a spreadsheet's count of days.
        return date_text(round((float(text) - 25569) * 86400) * 1000)
    if not found:
        return text if re.fullmatch(r"\d{8}|\d{4}-\d\d", text) else ""
    if not found["first"]:
        return text
    *parts, time = re.split(r"[-/.]|,? +|T", text + " ", maxsplit=3)
    day, month, year = (parts[(order or "dmy").index(letter)] for letter in "dmy")
    century = "" if len(year) > 2 else "19" if int(year) >= 69 else "20"
    return f"{century}{year:0>2}-{month:0>2}-{day:0>2} {time}".strip() if int(month) <= 12 else ""


def _by_pandas(texts: Sequence[str], **how: Any) -> Floats:
    dates = pd.to_datetime(np.array(texts, object), errors="coerce", utc=True, **how)
    return milliseconds(dates)


def milliseconds(dates: Any) -> Floats:
    """Convert a pandas DatetimeIndex to milliseconds since 1970."""
    return np.where(dates.isna(), np.nan, dates.as_unit("ms").asi8)
