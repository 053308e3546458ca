"""Linear models as outcomes, which make a tree a model tree.

A place predicts its intercept plus, in the order of `terms`, each of its coefficients times the term's value. A row
reaches exactly one place, since all the shares of missing values are 0 or 1.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np

from treecli.data.sample import Sample
from treecli.data.schema import Schema
from treecli.data.table import Table
from treecli.kernels.arrays import FloatGrid, Floats, Ints, NDArray
from treecli.models.outcomes import Addend, Means

EXACT = 1e-7  # An error below this share of the target's deviation comes from the ridge and from rounding alone.


class Term(NamedTuple):
    """A numeric attribute, or an indicator that is 1 for some of a nominal attribute's values and 0 for the rest."""

    attribute: int
    first: int  # An indicator is 1 from this position of the attribute's order on. A numeric attribute has 0.
    fill: float  # It is the term's value where the attribute is missing.
    deviation: float  # This is its standard deviation in the training rows.


@dataclass(eq=False, repr=False)
class LinearModels(Means):
    """`mean`, and so `votes`, only describes a place's training rows. A tree's inner nodes have no terms."""

    error: Floats  # This is the root mean squared error of each place's model on its training rows.
    intercept: Floats
    term_count: Ints
    term: Ints  # These are the rising positions in `terms` that each place uses, place after place.
    coefficient: Floats  # They run beside `term`, and none is 0.
    terms: tuple[Term, ...]
    orders: dict[int, tuple[int, ...]]  # Each nominal attribute in a term or a test has its values by rising target.

    def terms_at(self, place: int) -> Iterator[tuple[float, Term]]:
        """Yield each coefficient of one place's model, with its term."""
        own = slice(*self._starts[place : place + 2])
        return zip(self.coefficient[own].tolist(), map(self.terms.__getitem__, self.term[own].tolist()), strict=True)

    def values_of(self, term: Term) -> tuple[int, ...]:
        """Return the nominal values for which an indicator is 1. For a numeric attribute there are none."""
        return self.orders[term.attribute][term.first :] if term.first else ()

    @property
    def constants(self) -> FloatGrid:
        return self.intercept[:, None]

    def addends(self, place: int) -> list[Addend]:
        return [Addend(own, term.attribute, self.values_of(term), term.fill) for own, term in self.terms_at(place)]

    def training_total(self, leaves: NDArray[Any], costs: FloatGrid | None) -> None:
        """A linear model's errors do not follow from the deviations."""

    def attributes(self) -> set[int]:
        return {term.attribute for term in self.terms}

    def scores(self, summed_votes: FloatGrid, table: Table, rows: Ints, places: Ints) -> FloatGrid:
        return self.predict(table, rows, places)[:, None]

    def predict(self, table: Table, rows: Ints, places: Ints) -> Floats:
        """Apply to each row the model of its place."""
        predicted = self.intercept[places]
        for term, entries in zip(self.terms, self._entries_by_term, strict=True):
            by_place = np.zeros(len(self))
            by_place[self._owner[entries]] = self.coefficient[entries]
            with np.errstate(over="ignore", invalid="ignore"):  # An infinite input is held as the largest number.
                predicted += by_place[places] * self._column(term, table, rows)
        return predicted

    def with_errors(self, sample: Sample, rows: Ints, places: Ints) -> Self:
        """Measure `error` on some labelled rows, at their places. A place without rows gets its `deviation`."""
        weights, unit = sample.weights[rows], float(self.deviation.max()) or 1.0
        with np.errstate(over="ignore"):
            squares = ((self.predict(sample.table, rows, places) - sample.target.values[rows]) / unit) ** 2
        sums, totals = (np.bincount(places, each, len(self)) for each in (weights * squares, weights))
        error = np.sqrt(np.divide(sums, totals, out=(self.deviation / unit) ** 2, where=totals > 0))
        return replace(self, error=np.where(error < EXACT, 0, error * unit))

    def described(self, schema: Schema) -> list[dict[str, Any]]:
        """Each place's model as plain data, with the names of attributes and values."""
        terms: dict[Term, dict[str, Any]] = {}
        for term in self.terms:
            attribute = schema.attributes[term.attribute]
            values = [attribute.values[code] for code in sorted(self.values_of(term))]
            terms[term] = {"attribute": attribute.name, **({"in": values} if values else {}), "fill": term.fill}
        return [
            {"intercept": intercept, "terms": [{"coefficient": c, **terms[term]} for c, term in self.terms_at(place)]}
            for place, intercept in enumerate(self.intercept.tolist())
        ]

    def importance(self, attributes: int) -> Floats:
        """Share the squared error that each model removes among its terms, by their standardized coefficients."""
        removed = (self.weight * (self.deviation**2 - self.error**2)).clip(0)
        effect = np.abs(self.coefficient) * np.array([term.deviation for term in self.terms])[self.term]
        total = np.bincount(self._owner, effect, len(self))
        credit = (removed / np.where(total > 0, total, 1))[self._owner] * effect
        positions = np.array([term.attribute for term in self.terms], np.int32)
        return np.bincount(positions[self.term], credit, attributes).astype(np.float64)

    def take(self, places: Ints) -> Self:
        counts = self.term_count[places]
        entries = np.repeat(self._starts[places] - (np.cumsum(counts) - counts), counts) + np.arange(counts.sum())
        return replace(
            super().take(places),
            error=self.error[places],
            intercept=self.intercept[places],
            term_count=counts,
            term=self.term[entries],
            coefficient=self.coefficient[entries],
        )

    def _column(self, term: Term, table: Table, rows: Ints) -> Floats:
        column = table.column(term.attribute, rows)
        if not term.first:
            return np.where(np.isnan(column), term.fill, column)
        return np.where(column < 0, term.fill, self._positions[term.attribute][column] >= term.first)

    @cached_property
    def _positions(self) -> dict[int, Ints]:
        return {attribute: np.argsort(order).astype(np.int32) for attribute, order in self.orders.items()}

    @cached_property
    def _starts(self) -> Ints:
        return np.concatenate([[0], np.cumsum(self.term_count)])

    @cached_property
    def _owner(self) -> Ints:
        return np.repeat(np.arange(len(self), dtype=np.int32), self.term_count)

    @cached_property
    def _entries_by_term(self) -> list[Ints]:
        ends = np.cumsum(np.bincount(self.term, minlength=len(self.terms)))
        return np.split(np.argsort(self.term).astype(np.int32), ends)[:-1]
