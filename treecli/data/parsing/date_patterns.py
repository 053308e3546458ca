"""The date patterns of ARFF headers, which are those of Java's SimpleDateFormat.

A text gets the date that Weka gives it, or none. Weka reads strictly, so that 31 February is no date, but it ignores
whatever follows a date. Years before 1583 are taken as written, where Java would count them in the Julian calendar.
"""

import re
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

import numpy as np

from treecli.data.parsing.times import DAY, HOUR, MINUTE, SECOND
from treecli.kernels.arrays import Floats, Longs, NDArray

_MONTHS = "January February March April May June July August September October November December"
_WEEKDAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday"
_NAMES = {"M": _MONTHS.split(), "E": _WEEKDAYS.split(), "a": ["AM", "PM"], "G": ["AD"]}
# In hours east of UTC. Names that stand for several zones, such as IST, are left out.
_ZONES = {"Z": 0, "UTC": 0, "GMT": 0, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3, "JST": 9}
_ZONES |= {"EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7}
_ZONE = rf"GMT[-+]\d\d?:\d\d|[-+]\d{{4}}|(?i:{'|'.join(list(_ZONES)[1:])})(?![-+A-Za-z])"
_ISO_ZONES = (r"Z|[-+]\d\d", r"Z|[-+]\d{4}", r"Z|[-+]\d\d:\d\d")
_RANGES = {"y": (1, 9999), "M": (1, 12), "d": (1, 31), "D": (1, 366), "E": (1, 7), "u": (1, 7), "a": (1, 2)}
_RANGES |= {"H": (0, 23), "k": (1, 24), "K": (0, 11), "h": (1, 12), "m": (0, 59), "s": (0, 59), "S": (0, 999)}
_RANGES |= {"G": (1, 1)} | dict.fromkeys("zZX", (-13 * HOUR, 14 * HOUR))


class Part(NamedTuple):
    """A run of one pattern letter, or else text that stands for itself."""

    letter: str
    text: str

    @property
    def is_named(self) -> bool:
        return self.letter in _NAMES and (self.letter != "M" or len(self.text) > 2)

    @property
    def is_digits(self) -> bool:
        return self.letter not in "zZX" and not self.is_named


class DatePattern:
    """Raises ValueError, with the reason, for a pattern that is not supported."""

    def __init__(self, pattern: str) -> None:
        if pattern.count("'") % 2:
            raise ValueError("a quote in it is not closed")
        self.parts = [
            Part(found[1].replace("L", "M"), found[0]) if found[1] else Part("", _literal(found[0]))
            for found in re.finditer(r"([A-Za-z])\1*|''|'(?:[^']|'')*'|[^A-Za-z']+", pattern)
        ]
        self.fields = [part for part in self.parts if part.letter]
        letters = "".join(field.letter for field in self.fields)
        if unknown := [letter for letter in letters if letter not in _RANGES]:
            raise ValueError(
                f"it has the letter {unknown[0]}" + (", and a year is written yyyy" if unknown[0] == "Y" else "")
            )
        rivals = (*letters, "HkKh", "zZX", "Eu", "Dd", "DM")
        if not letters or any(sum(map(letters.count, group)) > 1 for group in rivals):
            raise ValueError("it has no field, or one twice")
        for dependent, needed, name in ("Eu", "dD", "a weekday but no day"), ("a", "HkKh", "AM or PM but no hour"):
            if set(dependent) & set(letters) and not set(needed) & set(letters):
                raise ValueError(f"it has {name}")
        if "XXXX" in (field.text[:4] for field in self.fields):
            raise ValueError("it has more than three of the letter X")

    def read(self, texts: Sequence[str]) -> Floats:
        """Return milliseconds since 1970, with NaN for a text that does not fit."""
        following = [*self.parts, Part("", "")][1:]
        match = re.compile("".join(map(_expression, self.parts, following, strict=True)), re.ASCII).match
        rows = [found and found.groups() for found in map(match, texts)]
        values, matched = np.full(len(texts), np.nan), [row for row in rows if row]
        if matched:
            columns = dict(zip(self.fields, zip(*matched, strict=True), strict=True))
            numbers = {field.letter: _numbers(field, column) for field, column in columns.items()}
            for field, column in columns.items():
                if field.text in ("y", "yy"):
                    numbers["y"] = _with_century(numbers, np.array([len(year) == 2 for year in column]))
            moments, valid = _moments(numbers)
            for field, column in columns.items():
                if field.letter in "zZ":  # Before 1970 a zone's name may stand for another offset than today's.
                    valid &= (moments > -DAY) | ~np.array([bool(_ZONES.get(zone.upper())) for zone in column])
            values[[bool(row) for row in rows]] = np.where(valid, moments, np.nan)
        return values

    def text(self, milliseconds: float) -> str:
        """Write the moment in UTC, as Java does."""
        at = datetime(1970, 1, 1) + timedelta(milliseconds=milliseconds)
        numbers = {"y": at.year, "M": at.month, "d": at.day, "D": at.timetuple().tm_yday, "G": 1}
        numbers |= {"E": at.isoweekday(), "u": at.isoweekday(), "a": 1 + at.hour // 12}
        numbers |= {"H": at.hour, "k": at.hour or 24, "K": at.hour % 12, "h": at.hour % 12 or 12}
        numbers |= {"m": at.minute, "s": at.second, "S": at.microsecond // 1000}

        def spelled(part: Part) -> str:
            if part.is_named:
                return _NAMES[part.letter][numbers[part.letter] - 1][: 3 if len(part.text) < 4 else None]
            if part.is_digits:
                return str(at.year % 100 if part.text == "yy" else numbers[part.letter]).zfill(len(part.text))
            return {"z": "UTC", "Z": "+0000", "X": "Z"}.get(part.letter, part.text)

        return "".join(map(spelled, self.parts))


def _literal(text: str) -> str:
    return (text[1:-1] if text[0] == "'" and text != "''" else text).replace("''", "'")


def _expression(part: Part, following: Part) -> str:
    """Java never goes back to try a shorter match, hence the atomic groups."""
    if not part.letter:
        return re.escape(part.text)
    if part.is_named:
        names = [*_NAMES[part.letter], *(name[:3] for name in _NAMES[part.letter])]
        return rf"((?>(?i:{'|'.join(names)})))"
    if not part.is_digits:
        # After a blank that is not in the pattern, Java reads GMT and drops its offset.
        return rf"(?![ \t]+GMT[-+])[ \t]*+((?>{_ISO_ZONES[len(part.text) - 1] if part.letter == 'X' else _ZONE}))"
    if following.is_digits:  # Only here does the count of letters limit the count of digits.
        return rf"(\d{{{min(len(part.text), 9)}}})" + ("(?!)" if len(part.text) > 9 else "")
    return r"[ \t]*+(\d{1,9}+)(?!(?u:\d)|E-?(?u:\d))"  # Java would read on, even into an exponent.


def _numbers(field: Part, texts: Sequence[str]) -> Longs:
    def number(text: str) -> int:
        if field.is_named:
            return 1 + [name[:3].lower() for name in _NAMES[field.letter]].index(text[:3].lower())
        return int(text) if field.is_digits else _offset(text)

    known = {text: number(text) for text in set(texts)}
    return np.fromiter(map(known.__getitem__, texts), np.int64, len(texts))


def _offset(zone: str) -> int:
    if found := re.search(r"([-+])(\d\d?):?(\d\d)?", zone):
        hours, minutes = int(found[2]), int(found[3] or 0)
        # DAY is out of range, and so is refused later.
        return (hours * HOUR + minutes * MINUTE) * int(found[1] + "1") if minutes < 60 else DAY
    return _ZONES[zone.upper()] * HOUR


def _now() -> datetime:
    return datetime.now(UTC)


def _with_century(numbers: dict[str, Longs], two_digits: NDArray[np.bool]) -> Longs:
    """A year of two digits falls in the hundred years that began 80 years ago."""
    now = _now()
    first = now.year - 80
    start = datetime(first, now.month, 1, tzinfo=UTC) + (now - datetime(now.year, now.month, 1, tzinfo=UTC))
    years = first + (numbers["y"] - first) % 100
    years += 100 * (_moments(numbers | {"y": years})[0] < start.timestamp() * SECOND)
    return np.where(two_digits, years, numbers["y"])


def _moments(numbers: dict[str, Longs]) -> tuple[Longs, NDArray[np.bool]]:
    """Return the milliseconds that the fields add up to, and whether the fields are in range and consistent."""
    zeros = np.zeros_like(next(iter(numbers.values())))

    def field(letters: str, default: int) -> Longs:
        return next((numbers[letter] for letter in letters if letter in numbers), zeros + default)

    def first_day(months: Longs) -> Longs:
        return months.astype("datetime64[M]").astype("datetime64[D]").astype(np.int64)

    valid = np.all([(_RANGES[name][0] <= n) & (n <= _RANGES[name][1]) for name, n in numbers.items()], axis=0)
    months = (field("y", 1970) - 1970) * 12 + field("M", 1) - 1
    days = first_day(months) + field("dD", 1) - 1
    valid &= days < first_day(months + (12 if "D" in numbers else 1))
    if "E" in numbers or "u" in numbers:
        valid &= ((days + 3) % 7 + 1 == field("Eu", 0)) & (field("y", 1970) > 1582)  # 1 January 1970 was a Thursday.
    hours = field("Hk", 0) % 24
    if "h" in numbers or "K" in numbers:
        hours = field("hK", 0) % 12 + 12 * (field("a", 1) - 1)
    elif "a" in numbers:
        valid &= hours // 12 == numbers["a"] - 1
    time = hours * HOUR + field("m", 0) * MINUTE + field("s", 0) * SECOND + field("S", 0)
    return days * DAY + time - field("zZX", 0), valid
