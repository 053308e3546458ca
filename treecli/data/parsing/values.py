"""Numbers, dates and times are all held as numbers. This is where they are told apart, to be written or read."""

from collections.abc import Callable

from treecli.data.parsing.dates import date_text, read_dates
from treecli.data.parsing.numbers import number_text, read_number
from treecli.data.parsing.times import read_time, time_text
from treecli.data.schema import Kind

WRITERS = {Kind.DATE: date_text, Kind.TIME: time_text}


def writer_of(kind: Kind) -> Callable[[float], str]:
    return WRITERS.get(kind, number_text)


def text_of(kind: Kind, value: float) -> str:
    return writer_of(kind)(value)


def value_of(kind: Kind, text: str) -> float:
    """Parse what `text_of` wrote or a user typed, or return NaN if it is no value of that kind."""
    if kind is Kind.DATE:
        return float(read_dates([text], None)[0])
    return read_time(text) if kind is Kind.TIME else read_number(text, ".")
