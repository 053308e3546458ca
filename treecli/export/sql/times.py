"""Dates, times and durations as milliseconds.

The engines share no functions for them, and a session's time zone must play no part. So each is read from its text,
with trimming and arithmetic alone.
"""

from treecli.data.parsing.times import DAY, HOUR, MINUTE, SECOND
from treecli.data.schema import Attribute, Kind
from treecli.export.sql.expressions import case
from treecli.export.sql.stages import Stages

DIGITS = "0123456789"
DAYS_TO_1970 = 719_469  # They are counted from the last day of February in the year 0.
REST = 99  # This length takes all that is left of a text.


class TimeParser:
    """In the sets of characters to trim, the hyphen is last, since MySQL takes them as regular expressions."""

    KINDS = (Kind.DATE, Kind.TIME)

    def __init__(self, stages: Stages) -> None:
        self.stages, self.dialect = stages, stages.dialect
        self.ltrim, self.rtrim = self.dialect.ltrim.format, self.dialect.rtrim.format
        self.length, self.concat = self.dialect.length.format, self.dialect.concat.format
        self.parts: dict[str, str] = {}  # The parsed expressions need these columns from the stage before theirs.

    def parse(self, text: str, attribute: Attribute) -> str:
        is_date = attribute.kind is Kind.DATE
        valid, value = self._date(text) if is_date else self._time(text)
        failure = self.dialect.failure(f"{attribute.name} is not {'an ISO date' if is_date else 'a time'}: ", text)
        return case([(" AND ".join(valid), value), (f"{text} IS NOT NULL", failure)])

    def _date(self, text: str) -> tuple[list[str], str]:
        """Read 2024-03-01, perhaps with a time of day, and that perhaps with Z or an offset from UTC."""
        rest, month = _piece(text, 12), self._whole(_piece(text, 6, 2))
        after_clock = self.ltrim(rest, f"{DIGITS}:.")
        clock = self._part("clock", _piece(rest, 1, f"{self.length(rest)} - {self.length(after_clock)}"))
        zone = self._part("zone", f"REPLACE(TRIM({after_clock}), ':', '')")
        # Years are counted from March, so that a leap day is the last of its year.
        year = f"{self._whole(_piece(text, 1, 4))} - CASE WHEN {month} < 3 THEN 1 ELSE 0 END"
        is_iso = f"{text} LIKE '____-__-__%' AND {self.ltrim(_piece(text, 1, 10), f'{DIGITS}-')} = ''"
        year = self._part("year", case([(is_iso, year)]))
        month = self._part("month", case([(is_iso, self.dialect.remainder.format(f"({month} + 9)", 12))]))
        days = (
            f"{year} * 365 + {self._quotient(year, 4)} - {self._quotient(year, 100)} + {self._quotient(year, 400)}"
            f" + {self._quotient(f'(153 * {month} + 2)', 5)} + {self._whole(_piece(text, 9, 2))} - {DAYS_TO_1970}"
        )
        offset = f"({self._whole(_piece(zone, 2, 2))} * {HOUR} + {self._whole(_piece(zone, 4, 2))} * {MINUTE})"
        to_utc = case([(f"{zone} LIKE '+%'", f"-{offset}"), (f"{zone} LIKE '-%'", offset)], "0")
        is_offset = f"{self.rtrim(zone, DIGITS)} IN ('+', '-') AND {zone} LIKE '___%'"
        valid = [
            f"{year} IS NOT NULL",
            *self._is_in_calendar(text, year),
            f"({self.length(text)} = 10 OR {_piece(text, 11, 1)} IN ('t', ' ') AND {clock} LIKE '__:__%')",
            self._is_up_to(_piece(clock, 1, 2), 23),
            *self._is_past_the_hour(clock, 3),
            f"({zone} IN ('', 'z', 'utc', 'gmt') OR {is_offset} AND {_piece(zone, 2, 2)} <= '23')",
        ]
        hours = self._whole(_piece(clock, 1, 2))
        return valid, f"({days}) * {DAY} + {hours} * {HOUR} + {self._past_the_hour(clock, 3)} + {to_utc}"

    def _time(self, text: str) -> tuple[list[str], str]:
        """Read 20:30:15.5, 8:30 pm, -100:00 or 2 days, 3:00:00."""
        before_clock = self.rtrim(text, f"{DIGITS}:.,+ apm-")
        signed = _piece(text, f"{self.length(before_clock)} + 1")
        clock = self.rtrim(self.ltrim(signed, ",+ -"), ". apm")
        days = self._part("days", self.rtrim(before_clock, " days"))
        sign = self._part("sign", f"CASE WHEN {signed} LIKE '%-%' THEN -1 ELSE 1 END")
        rest = self._part("minutes", self.ltrim(clock, DIGITS))
        clock = self._part("clock", clock)
        hours = self._whole(_piece(clock, 1, f"{self.length(clock)} - {self.length(rest)}"))
        half = f"{self.dialect.remainder.format(hours, 12)} + CASE WHEN {text} LIKE '%p%' THEN 12 ELSE 0 END"
        valid = [
            f"{self.rtrim(days, DIGITS)} IN ('', '+', '-')",
            *self._is_past_the_hour(rest, 1),
            f"({text} NOT LIKE '%m%' OR {hours} <= 12)",
            f"({rest} LIKE ':__%' OR {text} LIKE '%_ day%' OR ({clock} <> '' AND {text} LIKE '%m%'))",
        ]
        hours = f"CASE WHEN {text} LIKE '%m%' THEN {half} ELSE {hours} END"
        whole_days = f"CAST(COALESCE(NULLIF({days}, ''), '0') AS {self.dialect.integer})"
        return valid, f"{whole_days} * {DAY} + {sign} * ({hours} * {HOUR} + {self._past_the_hour(rest, 1)})"

    def _is_in_calendar(self, text: str, year: str) -> list[str]:
        """Arithmetic alone would take 31 April for 1 May. A leap day's `year` is the one before the calendar's."""
        by_4, by_100, by_400 = (self.dialect.remainder.format(f"({year} + 1)", every) for every in (4, 100, 400))
        month_and_day = _piece(text, 6, 5)
        return [
            self.length(f"REPLACE({_piece(text, 1, 10)}, '-', '')") + " = 8",
            f"{_piece(text, 6, 2)} BETWEEN '01' AND '12' AND {_piece(text, 9, 2)} BETWEEN '01' AND '31'",
            f"{month_and_day} NOT IN ('02-30', '02-31', '04-31', '06-31', '09-31', '11-31')",
            f"({month_and_day} <> '02-29' OR {by_4} = 0 AND {by_100} <> 0 OR {by_400} = 0)",
        ]

    def _is_past_the_hour(self, text: str, start: int) -> list[str]:
        """From the start on, the text is empty or is like :30, :30:15 or :30:15.5."""
        forms = (f"{_piece(text, start)} LIKE '{form}'" for form in ("", ":__", ":__:__", ":__:__._%", ":__:__,_%"))
        return [
            f"({' OR '.join(forms)})",
            *(self._is_up_to(_piece(text, start + offset, 2), 59) for offset in (1, 4)),
            f"{self.ltrim(_piece(text, start + 7), DIGITS)} = ''",
        ]

    def _is_up_to(self, two_digits: str, most: int) -> str:
        """This compares texts, since a cast that failed would hide the query's own message."""
        return f"{self.ltrim(two_digits, DIGITS)} = '' AND {two_digits} <= '{most}'"

    def _past_the_hour(self, text: str, start: int) -> str:
        """Read :30:15.5 from the start on. Digits past the millisecond are dropped."""
        thousandths = _piece(self.concat(_piece(text, start + 7), "'000'"), 1, 3)
        minutes, seconds = (self._whole(_piece(text, start + offset, 2)) for offset in (1, 4))
        return f"{minutes} * {MINUTE} + {seconds} * {SECOND} + {self._whole(thousandths)}"

    def _part(self, word: str, expression: str) -> str:
        name = self.stages.fresh(word)
        self.parts[name] = expression
        return name

    def _whole(self, digits: str) -> str:
        """No digits at all are 0."""
        return "CAST({} AS {})".format(self.concat("'0'", digits), self.dialect.integer)

    def _quotient(self, dividend: str, divisor: int) -> str:
        """Some engines round a division of whole numbers down and some do not, so this one leaves no remainder."""
        return f"({dividend} - {self.dialect.remainder.format(dividend, divisor)}) / {divisor}"


def _piece(text: str, start: int | str, length: int | str = REST) -> str:
    return f"SUBSTRING({text}, {start}, {length})"
