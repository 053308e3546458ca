"""The training rows as M5 sees them: nothing is missing, and every input is a number.

Weka replaces a nominal attribute by nested 0/1 columns, after sorting its values by their mean target. Here it becomes
one column of positions in that order, since a threshold on the position is a test of one of those 0/1 columns.
"""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from treecli.data.sample import Sample
from treecli.data.schema import Attribute, Kind, Schema
from treecli.data.table import Table
from treecli.data.target import Scaling
from treecli.kernels.arrays import FloatGrid, Floats, Ints
from treecli.kernels.constants import EPSILON, FEW_VALUES
from treecli.kernels.rows.columns import Columns
from treecli.kernels.rows.workspace import Workspace
from treecli.learn.tie_order import weka_order
from treecli.learn.tree.context import load_workspace
from treecli.models.linear import Term
from treecli.models.outcomes import TIE


@dataclass(eq=False, repr=False)
class Prepared:
    """`table` has a row for each of the sample's `rows`, and a column for each of the schema's inputs."""

    sample: Sample
    rows: Ints
    table: Table
    targets: Floats
    scaling: Scaling
    weight_factor: float  # The table's weights are the sample's times this.
    fills: list[float]  # Each column has this in place of a missing value.
    orders: dict[int, tuple[int, ...]]  # They go by the attribute's position in the sample's schema.

    def workspace(self) -> Workspace:
        """Every column gets a presorted index, however few its values, so that one scan serves for all."""
        table, count = self.table, len(self.fills)
        sizes = np.maximum(np.diff(table.starts) - 1, FEW_VALUES + 1).astype(np.int32)
        inputs = np.arange(count, dtype=np.int32)
        columns = Columns(table.codes, table.numbers, table.starts, np.zeros(count, np.uint8), sizes, inputs)
        columns.set_target(np.zeros(len(table), np.int32), 1, self.targets)
        columns.missing_share = 0
        return load_workspace(columns, table.all_rows(), table.weights)

    @cached_property
    def values(self) -> FloatGrid:
        """[row, column]: the table by rows, which is how linear models read it."""
        values = np.empty((len(self.table), len(self.fills)))
        for column in range(len(self.fills)):
            values[:, column] = self.table.column(column)
        return values

    @cached_property
    def min_distance(self) -> Floats:
        """Weka takes values within 1e-6 to be equal. Where most neighbours are that close, the distance is less."""
        distances = np.full(len(self.fills), EPSILON)
        for column in range(len(distances)):
            steps = np.diff(self.table.distinct(column) / 2)
            if 2 * np.count_nonzero(steps < EPSILON / 2) > len(steps):
                distances[column] *= np.median(steps)
        return distances

    @cached_property
    def is_nominal(self) -> Ints:
        return np.array([position in self.orders for position in self.sample.schema.inputs], np.int32)

    def term(self, column: int, first: int) -> Term:
        """A column as a number or, if `first` is not 0, as the indicator of the positions from that one on."""
        values, fill = self.table.column(column), self.fills[column]
        if first:
            values, fill = (values >= first).astype(np.float64), float(fill >= first)
        unit, weights = _unit(values), self.table.weights
        variance = _mean((values / unit - _mean(values, weights) / unit) ** 2, weights)
        return Term(self.sample.schema.inputs[column], first, fill, unit * math.sqrt(variance))


def prepare(sample: Sample) -> Prepared:
    """A row of weight w counts as w rows. M5's formulas need counts, so weights that average below 1 are scaled up."""
    rows = np.sort(sample.labelled[sample.weights[sample.labelled] > 0])
    factor = max(1.0, len(rows) / sample.weight)
    weights, scaling = sample.weights[rows] * factor, sample.target.scaling(rows)
    targets = sample.target.scaled(scaling)[rows]
    columns: list[Floats | None] = []
    fills, orders = [], {}
    for position in sample.schema.inputs:
        attribute, column = sample.schema.attributes[position], sample.table.column(position, rows)
        if attribute.is_nominal:
            column, fill, orders[position] = _positions(column, len(attribute.values), targets, weights)
        else:
            known = ~np.isnan(column)
            fill = _mean(column[known], weights[known]) if known.any() else 0.0
            column[~known] = fill
        columns.append(column)
        fills.append(fill)
    schema = Schema("prepared", (Attribute("", Kind.NUMERIC),) * len(columns))
    return Prepared(sample, rows, Table.of(schema, list(columns), weights), targets, scaling, factor, fills, orders)


def _positions(codes: Ints, count: int, targets: Floats, weights: Floats) -> tuple[Floats, float, tuple[int, ...]]:
    """Return each row's position among the values by rising mean target, the mode's position, and that order."""
    frequencies = np.bincount(codes + 1, weights, max(count, 1) + 1)[1:]
    mode = int(np.argmax(frequencies >= frequencies.max() * (1 - TIE)))
    codes = np.where(codes < 0, mode, codes)
    totals, sums = (np.bincount(codes, each, count) for each in (weights, weights * targets))
    means = np.divide(sums, totals, out=np.full(len(totals), sums.sum() / totals.sum()), where=totals > 0)
    distinct, ranks = np.unique(means, return_inverse=True)
    tied = np.cumsum(np.diff(distinct, prepend=-np.inf) > TIE)[ranks]  # Rounding must not order equal means.
    order = weka_order(tied.tolist())
    positions = np.argsort(order).astype(np.float64)
    return positions[codes], float(positions[mode]), tuple(order)


def _mean(values: Floats, weights: Floats) -> float:
    unit = _unit(values)
    mean = float((values / unit * weights).sum() / weights.sum()) * unit
    return min(max(mean, float(values.min())), float(values.max()))


def _unit(values: Floats) -> float:
    """A power of two near the largest of the values. Dividing by it is exact, and keeps sums from overflowing."""
    return math.ldexp(0.5, math.frexp(float(np.abs(values).max()))[1])
