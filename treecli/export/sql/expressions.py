"""Numbers, conditions and votes as SQL expressions."""

import math
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache

from treecli.data.parsing.values import text_of
from treecli.data.schema import Kind, Schema
from treecli.export.scoring import Votes
from treecli.export.sql.dialects import Dialect
from treecli.models.conditions import Condition
from treecli.models.outcomes import Addend


def number(value: float) -> str:
    """Spell a threshold so that each engine reads the very same double."""
    text = repr(value + 0.0).removesuffix(".0")
    # SQLite can misread a decimal that lies almost half-way between two doubles.
    if "." in text or "e" in text:
        text = f"{value:.18e}" if abs(Fraction(text) - Fraction(value)) > 0.495 * math.ulp(value) else text
    # DuckDB takes a number without an exponent as a decimal, which it converts exactly only if it is short.
    return text + "e0" if len(text) > 12 and "e" not in text else text


@lru_cache(maxsize=1024)  # Neighbouring rules have most of their shares in common.
def real(value: float) -> str:
    """Spell a number with an exponent, so that the engines do their arithmetic in doubles."""
    text = repr(float(value) + 0.0)
    return text if "e" in text else f"{text.removesuffix('.0')}e0"


def chained(terms: Sequence[str], operator: str) -> str:
    """Join terms in brackets of fifty, since the engines limit the depth of an expression."""
    while len(terms) > 50:
        terms = [f"({operator.join(terms[start : start + 50])})" for start in range(0, len(terms), 50)]
    return operator.join(terms)


def total(terms: Sequence[str]) -> str:
    return chained(terms, " + ") or real(0)


def case(branches: Sequence[tuple[str, str]], otherwise: str | None = None, of: str = "", lines: bool = False) -> str:
    """A CASE of (when, then) pairs. With `lines`, each has a line of its own."""
    if not branches:
        return otherwise or "NULL"
    parts = [f"WHEN {when} THEN {then}" for when, then in branches] + [f"ELSE {otherwise}"] * bool(otherwise)
    start = f"CASE {of}".rstrip()
    return "\n      ".join([start, *parts]) + "\n    END" if lines else " ".join([start, *parts, "END"])


class RuleExpressions:
    """It spells rules over columns that have their attributes' names, and hold values or NULL."""

    def __init__(self, schema: Schema, dialect: Dialect) -> None:
        self.schema, self.dialect = schema, dialect
        self._test = lru_cache(maxsize=1 << 16)(self._test_text)
        self._column = lru_cache(maxsize=None)(lambda position: dialect.name(schema.attributes[position].name))

    def matches(self, conditions: Sequence[Condition]) -> str:
        """Whether a row meets conditions whose shares are all 0 or 1."""
        return chained(list(map(self._whole_test, conditions)), " AND ") or "1 = 1"

    def coverage(self, conditions: Sequence[Condition], least: float = 0) -> str:
        """How much of a row meets the conditions, or 0 if that is no more than `least`."""
        if not any(0 < condition.share < 1 for condition in conditions):
            return f"CASE WHEN {self.matches(conditions)} THEN 1 ELSE 0 END" if conditions else "1"
        shares = [(self._column(c.attribute), c.share) for c in conditions if c.share < 1]
        passed = chained([f"CASE WHEN {column} IS NULL THEN {real(s)} ELSE 1 END" for column, s in shares], " * ")
        # A test of a missing value is neither true nor false, so NOT holds only if a known value fails.
        fails = f"NOT ({chained(list(map(self._test, conditions)), ' AND ')})"
        if least and math.prod(share or 1 for _, share in shares) <= least:
            fails += f" OR {passed} <= {real(least)}"
        return f"CASE WHEN {fails} THEN 0 ELSE {self.dialect.inexact.format(passed)} END"

    def vote(self, votes: Votes, score: int) -> str:
        return total([real(votes.constants.item(score)), *map(self._addend, votes.addends)])

    def _addend(self, addend: Addend) -> str:
        if addend.values:
            indicator = Condition(addend.attribute, values=addend.values, share=addend.fill)
            return f"CASE WHEN {self._whole_test(indicator)} THEN {real(addend.coefficient)} ELSE 0 END"
        return f"{real(addend.coefficient)} * COALESCE({self._column(addend.attribute)}, {real(addend.fill)})"

    def _whole_test(self, condition: Condition) -> str:
        column, attribute = self._column(condition.attribute), self.schema.attributes[condition.attribute]
        if not condition.share:
            return f"{column} IS NOT NULL" if condition.passes_every_value(attribute) else self._test(condition)
        if condition.passes_no_value(attribute):
            return f"{column} IS NULL"
        return f"({self._test(condition)} OR {column} IS NULL)"

    def _test_text(self, condition: Condition) -> str:
        """The test is NULL where the value is."""
        column, attribute = self._column(condition.attribute), self.schema.attributes[condition.attribute]
        if condition.values is None:
            signs = ((">", condition.low), ("<", condition.high))
            return " AND ".join(
                f"{column} {sign}{'=' if bound.inclusive else ''} {threshold(attribute.kind, bound.value)}"
                for sign, bound in signs
                if bound
            )
        values = [self.dialect.literal(attribute.values[code]) for code in condition.values]
        if len(values) == 1:
            return f"{column} {'<>' if condition.negated else '='} {values[0]}"
        if not values:
            return f"{column} {'=' if condition.negated else '<>'} {column}"
        return f"{column} {'NOT IN' if condition.negated else 'IN'} ({', '.join(values)})"


def threshold(kind: Kind, value: float) -> str:
    """Dates and times are compared as milliseconds, so a comment says what those mean."""
    return number(value) if kind is Kind.NUMERIC else f"{number(value)} /* {text_of(kind, value)} */"
