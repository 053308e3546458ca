"""The instance table that every reader yields and every learner takes."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from treecli.data.parsing.times import DAY
from treecli.data.ranks import SparseColumn, rank, rank_sparse
from treecli.data.schema import Domain, Kind, Schema
from treecli.data.sparse_rows import SparseRows, sparse_rows
from treecli.data.target import NominalTarget, NumericTarget, Target
from treecli.kernels.arrays import Floats, IntGrid, Ints, Longs, NDArray
from treecli.kernels.constants import FEW_VALUES
from treecli.kernels.table.ranks import number_rows
from treecli.support.threads import CELLS_WORTH_THREADS, by_column, spans

MISSING_CODE = -1
_NEGATIVE_ZERO = np.array(-0.0).view(np.int64)

# Each column holds numbers or the codes of nominal values. None is missing throughout.
Columns = list[NDArray[Any] | SparseColumn | None]


@dataclass(eq=False, repr=False)
class Table:
    """Every cell is a code: a position in its attribute's nominal values, or in its numbers.

    The arrays are C-contiguous and writable, as kernels require, but nothing writes.
    """

    schema: Schema
    codes: IntGrid  # It is indexed by [position, row].
    numbers: Floats  # Each attribute's numbers come in turn. A NaN follows each run, where MISSING_CODE finds it.
    starts: Longs  # Each attribute's numbers start here, and the last entry is their end.
    ranked: bool  # If so, each attribute's values are distinct and rising, as learners need.
    weights: Floats  # They are finite and not negative.
    source: str = "data"  # Messages call the table by this name.
    # For each position, these rows hold -0.0. They share the code of 0.
    negative_zeros: dict[int, Longs] = field(default_factory=dict)
    groups: Ints | None = None  # Groups are numbered from 0. The rows of a group stay in one fold.
    time: int | None = None  # The attribute at this position puts the rows in order for folds.
    counted: bool = False  # If so, each weight counts identical instances, which folds can share out.

    @classmethod
    def of(cls, schema: Schema, columns: Columns, weights: Floats, source: str = "data", ranked: bool = True) -> Table:
        """Build a table, emptying `columns` on the way so that a large one is never held twice.

        Scoring needs no ranks.
        """
        codes = np.empty((len(columns), len(weights)), np.int32)
        numeric = sum(a.is_number and column is not None for a, column in zip(schema.attributes, columns, strict=True))
        values = np.empty(numeric * len(weights) + len(columns))  # What is never written takes up no memory.
        negative_zeros = {}
        sparse = {position: column for position, column in enumerate(columns) if isinstance(column, SparseColumn)}
        of_sparse = rank_sparse(sparse, codes) if sparse else {}

        def encode(position: int) -> Floats:
            column, columns[position] = columns[position], None
            if column is None or not schema.attributes[position].is_number:
                codes[position] = MISSING_CODE if column is None else column
                return values[:0]
            if isinstance(column, SparseColumn):
                assert ranked
                if np.count_nonzero(column.numbers) < len(column.rows):
                    negative_zeros[position] = column.rows[column.numbers == 0].astype(np.int64)
                return of_sparse[position]
            column = np.require(column, np.float64, ["C", "W"])
            if not ranked:
                return number_rows(column, codes[position])
            if len(zeros := (column.view(np.int64) == _NEGATIVE_ZERO).nonzero()[0]):
                negative_zeros[position] = zeros
            return rank(column, codes[position])

        cells = sum(len(column) for column in columns if isinstance(column, np.ndarray))
        parts = spans(len(columns), 1 + ranked * cells // CELLS_WORTH_THREADS)
        starts = [0]
        for part in by_column(lambda span: list(map(encode, range(*span))), parts, len(weights)):
            for own in part:
                end = starts[-1] + len(own)
                values[starts[-1] : end], values[end] = own, np.nan
                starts.append(end + 1)
        return cls(
            schema, codes, values[: starts[-1]], np.array(starts, np.int64), ranked, weights, source, negative_zeros
        )

    def recoded(self, schema: Schema, codes: IntGrid, distinct: dict[int, Floats]) -> Table:
        """Return a table with other codes, in which some columns, and any new ones, have other `distinct` values."""
        runs = [np.append(distinct[p] if p in distinct else self.distinct(p), np.nan) for p in range(len(codes))]
        starts = np.cumsum([0, *map(len, runs)])
        return replace(self, schema=schema, codes=codes, numbers=np.concatenate(runs), starts=starts)

    def with_columns(self, positions: list[int]) -> Table:
        """Return a table of some of the attributes, among them the target."""
        attributes = tuple(self.schema.attributes[position] for position in positions)
        assert self.schema.target is not None
        schema = Schema(self.schema.relation, attributes, positions.index(self.schema.target))
        distinct = dict(enumerate(map(self.distinct, positions)))
        return replace(self.recoded(schema, self.codes[positions], distinct), negative_zeros={}, time=None)

    def __len__(self) -> int:
        return len(self.weights)

    def column(self, position: int, rows: NDArray[Any] | slice = slice(None)) -> NDArray[Any]:
        """Return the numbers, with NaN for a missing one, or the codes of the nominal values."""
        codes = self.codes[position][rows]
        if not self.schema.attributes[position].is_number:
            return codes
        return self.numbers[self.starts[position] : self.starts[position + 1]].take(codes)

    def distinct(self, position: int) -> Floats:
        """Return the rising values of a numeric attribute. A selection of rows need not have them all."""
        assert self.ranked, "this table was read for scoring"
        return self.numbers[self.starts[position] : self.starts[position + 1] - 1]

    def with_domains(self) -> Table:
        """Return the same table, whose schema says which inputs are indicators or whole days."""
        attributes = list(self.schema.attributes)
        for position in self.schema.inputs:
            attribute, values = attributes[position], self.distinct(position)
            if attribute.kind is Kind.NUMERIC and len(values) == 2 and values.tolist() == [0, 1]:
                attributes[position] = attribute._replace(domain=Domain.INDICATOR)
            elif attribute.kind is Kind.DATE and not (values % DAY).any():
                attributes[position] = attribute._replace(domain=Domain.DAYS)
        return replace(self, schema=replace(self.schema, attributes=tuple(attributes)))

    def value_count(self, position: int) -> int:
        return self.value_counts.item(position)

    @cached_property
    def value_counts(self) -> Ints:
        """How many different values each attribute has."""
        assert self.ranked, "this table was read for scoring"
        declared = [len(attribute.values) if attribute.is_nominal else -1 for attribute in self.schema.attributes]
        return np.where(np.less(declared, 0), np.diff(self.starts) - 1, declared).astype(np.int32)

    @cached_property
    def sparse_rows(self) -> SparseRows | None:
        """The cells of the inputs that have few values, if those are mostly zeros."""
        inputs = np.array(self.schema.inputs, np.int32)
        return sparse_rows(self.codes, inputs[self.value_counts[inputs] <= FEW_VALUES])

    @cached_property
    def target(self) -> Target:
        assert self.schema.target is not None, "this table was read without a target"
        kind = NominalTarget if self.schema.class_attribute.is_nominal else NumericTarget
        return kind(self.schema.class_attribute, self.column(self.schema.target))

    @property
    def classes(self) -> Ints:
        return self.target.classes

    @cached_property
    def missing_shares(self) -> Floats:
        """How much of each column is missing."""
        shares = np.zeros(len(self.codes))
        for position in np.flatnonzero(self.codes.min(axis=1, initial=0) < 0).tolist():
            shares[position] = np.count_nonzero(self.codes[position] < 0) / len(self)
        return shares

    def all_rows(self) -> Ints:
        return np.arange(len(self), dtype=np.int32)
