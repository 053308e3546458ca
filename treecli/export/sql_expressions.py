"""Names, values and conditions in the SQL that SQLite, DuckDB and PostgreSQL share."""

import math
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache

import numpy as np

from treecli.data.parsing.times import DAY, HOUR, MINUTE, SECOND
from treecli.data.schema import Attribute, Kind
from treecli.models.conditions import Bound, Condition
from treecli.models.cuts import Bins
from treecli.support.errors import DataError

DATE_PADDING = "0000-00-00 00:00:00.000"


def name(text: str) -> str:
    return '"' + _checked(text).replace('"', '""') + '"'


def literal(text: str) -> str:
    return "'" + _checked(text).replace("'", "''") + "'"


def number(value: float) -> str:
    """Spelled so that each engine reads the very same double."""
    text = repr(value + 0.0).removesuffix(".0")
    # SQLite can misread a decimal that lies almost half-way between two doubles.
    if "." in text or "e" in text:
        text = f"{value:.18e}" if abs(Fraction(text) - Fraction(value)) > 0.495 * math.ulp(value) else text
    # DuckDB takes a number without an exponent as a decimal, which it converts exactly only if it is short.
    return text + "e0" if len(text) > 12 and "e" not in text else text


@lru_cache(maxsize=1024)  # neighbouring rules have most of their shares in common
def real(value: float) -> str:
    """With an exponent, so that DuckDB works in doubles."""
    return repr(value) if "e" in repr(value) else f"{value!r}e0"


def double(value: float) -> str:
    return f"CAST({value!r} AS DOUBLE PRECISION)"


def source_value(column: str, attribute: Attribute, bins: Bins | None) -> str:
    """A column of the user's table as the conditions expect it, with NULL for all that counts as missing."""
    text = f"CAST({column} AS TEXT)"
    if attribute.is_nominal:
        if sorted(label.lower() for label in attribute.values) == ["false", "true"]:
            cases = " ".join(f"WHEN {literal(label.lower())} THEN {literal(label)}" for label in attribute.values)
            return f"CASE LOWER({text}) {cases} END"
        return f"CASE WHEN {text} IN ({', '.join(map(literal, attribute.values)) or 'NULL'}) THEN {text} END"
    value = f"CAST({column} AS DOUBLE PRECISION)"
    if attribute.kind is Kind.DATE:  # as text of one length, which sorts as time does
        value = f"SUBSTR(REPLACE({text}, 'T', ' ') || SUBSTR('{DATE_PADDING}', LENGTH({text}) + 1), 1, 23)"
    elif attribute.kind is Kind.TIME:
        value, text = _milliseconds(text)
    if bins:
        labels = list(map(literal, bins.labels()))
        tests = [_comparison(value, attribute, Bound(cut, cut, True), is_high=True) for cut in bins.cuts.tolist()]
        cases = "".join(f"WHEN {test} THEN {label} " for test, label in zip(tests, labels, strict=False))
        value = f"CASE {cases}ELSE {labels[-1]} END" if tests else labels[0]
    return f"CASE WHEN LOWER({text}) NOT IN ('', '?', 'nan') THEN {value} END"


def test(column: str, attribute: Attribute, condition: Condition) -> str:
    """NULL where the value is."""
    if condition.values is None:
        bounds = (condition.low, False), (condition.high, True)
        return " AND ".join(_comparison(column, attribute, bound, is_high) for bound, is_high in bounds if bound)
    labels = [literal(attribute.values[label]) for label in condition.values]
    if len(labels) == 1:
        return f"{column} {'<>' if condition.negated else '='} {labels[0]}"
    if not labels:
        return f"{column} {'=' if condition.negated else '<>'} {column}"
    return f"{column} {'NOT IN' if condition.negated else 'IN'} ({', '.join(labels)})"


def chained(terms: Sequence[str], operator: str) -> str:
    """In brackets of fifty, since the engines limit the depth of an expression."""
    while len(terms) > 50:
        terms = [f"({operator.join(terms[start : start + 50])})" for start in range(0, len(terms), 50)]
    return operator.join(terms)


def _milliseconds(text: str) -> tuple[str, str]:
    """The value of a time or duration, and its text, which is NULL if it is neither.

    The engines share no type for times and no function that searches text, so the parts are found by trimming.
    """
    text, digits = f"LOWER(TRIM({text}))", "0123456789"
    days = f"RTRIM({text}, '{digits}:.,+- apm')"  # such as "2 days"
    signed = f"SUBSTR({text}, LENGTH({days}) + 1)"
    clock = f"TRIM({signed}, '.,+- apm')"
    rest = f"LTRIM({clock}, '{digits}')"  # all that follows the hours
    hours, minutes, seconds, thousandths = (
        f"CAST('0' || {part} AS BIGINT)"
        for part in (
            f"SUBSTR({clock}, 1, LENGTH({clock}) - LENGTH({rest}))",
            f"SUBSTR({rest}, 2, 2)",
            f"SUBSTR({rest}, 5, 2)",
            f"SUBSTR(SUBSTR({rest}, 8) || '000', 1, 3)",
        )
    )
    afternoon = f"CASE WHEN {text} LIKE '%p%' THEN 12 ELSE 0 END"
    hours = f"CASE WHEN {text} LIKE '%m%' THEN {hours} % 12 + {afternoon} ELSE {hours} END"
    value = (
        f"(CAST(COALESCE(NULLIF(RTRIM({days}, ' days'), ''), '0') AS BIGINT) * {DAY}"
        f" + CASE WHEN {signed} LIKE '%-%' THEN -1 ELSE 1 END"
        f" * (({hours}) * {HOUR} + {minutes} * {MINUTE} + {seconds} * {SECOND} + {thousandths}))"
    )
    shapes = " OR ".join(f"{text} LIKE '{shape}'" for shape in ("%_:__%", "%_ day%", "%__m%"))
    return value, f"CASE WHEN LTRIM({text}, '{digits}:.,+- dayspm') = '' AND ({shapes}) THEN {text} END"


def _comparison(value: str, attribute: Attribute, bound: Bound, is_high: bool) -> str:
    if attribute.kind is not Kind.DATE:
        return f"{value} {'<' if is_high else '>'}{'=' * bound.inclusive} {number(bound.value)}"
    last = math.floor(min(max(bound.last_below(is_high), -6.2e13), 2.5e14))  # within years of four digits
    return f"{value} {'<=' if is_high else '>'} '{str(np.datetime64(last, 'ms')).replace('T', ' ')}'"


def _checked(text: str) -> str:
    if "\0" in text:
        raise DataError(f"SQL cannot hold the NUL character in {text[:40]!r}")
    return text
