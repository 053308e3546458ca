"""The rows that a learner trains on: a selection from a table, not a copy."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from treecli.data.ranks import Ranked, rank
from treecli.data.schema import Schema
from treecli.data.table import Table
from treecli.kernels.arrays import Floats, Ints
from treecli.support.threads import in_threads


@dataclass(frozen=True, eq=False)
class Sample:
    table: Table
    rows: Ints  # in the order that order-sensitive learners see; some may have no class
    weights: Floats  # by row of the table
    sorts: Mapping[int, Ranked] = field(default_factory=dict)

    @classmethod
    def of(cls, table: Table) -> "Sample":
        return cls(table, table.all_rows(), table.weights)

    @property
    def schema(self) -> Schema:
        return self.table.schema

    @cached_property
    def labelled(self) -> Ints:
        """The rows that have a class."""
        known = self.table.classes[self.rows] >= 0
        return self.rows if known.all() else self.rows[known]

    @cached_property
    def class_weights(self) -> Floats:
        rows = self.labelled
        return np.bincount(self.table.classes[rows], self.weights[rows], len(self.schema.classes)).astype(np.float64)

    def select(self, rows: Ints) -> "Sample":
        return replace(self, rows=rows)

    def ranked(self, position: int) -> Ranked:
        """A numeric attribute's ranks in the whole table, so some of the values may not occur in this sample."""
        return self.sorts.get(position) or rank(self.table.column(position))

    def in_order(self, position: int, rows: Ints) -> tuple[Ints, Ranked]:
        """Those of the rows whose number is known, from the lowest up, and the rank of each."""
        ranks, values = self.ranked(position)
        keys = ranks[rows].astype(np.int64) << 32 | rows
        keys.sort()
        keys = keys[: np.searchsorted(keys, len(values) << 32)]
        return keys.astype(np.int32), Ranked((keys >> 32).astype(np.int32), values)

    def sorted_once(self) -> "Sample":
        """The same sample, but it and its selections keep their ranks: for folds, at the price of some memory."""
        numeric = [position for position in self.schema.inputs if self.schema.attributes[position].is_number]
        return replace(self, sorts=self.sorts or dict(zip(numeric, in_threads(self.ranked, numeric), strict=True)))
