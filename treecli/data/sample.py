"""The rows that a learner trains on: a selection from a table, not a copy."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from treecli.data.schema import Schema
from treecli.data.table import Table
from treecli.kernels.arrays import Floats, Ints
from treecli.support.records import record


@record
class Sample:
    """Learners see only `rows`."""

    table: Table
    rows: Ints  # in the order that order-sensitive learners see; some may have no class
    weights: Floats  # by row of the table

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

    def in_order(self, position: int, rows: Ints) -> tuple[Ints, Ints]:
        """Those of the rows whose number is known, from the lowest up, and the rank of each."""
        keys = self.table.codes[position][rows].astype(np.int64) << 32 | rows
        keys.sort()
        keys = keys[np.searchsorted(keys, 0) :]
        return keys.astype(np.int32), (keys >> 32).astype(np.int32)
