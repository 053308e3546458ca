"""The rows that a learner trains on: a selection from a table, not a copy."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from treecli.data.schema import Schema
from treecli.data.table import Table
from treecli.data.target import Target
from treecli.kernels.arrays import Floats, Ints, Longs


@dataclass(eq=False, repr=False)
class Sample:
    """Learners see only `rows`."""

    table: Table
    rows: Ints  # They are in the order that order-sensitive learners see. Some may have no target.
    weights: Floats  # They go by the table's rows.
    instances: Longs | None = None  # If rows count identical instances, these say how many each has here.
    validation: Sample | None = None  # These rows of another table are for pruning.
    given_weights: Floats | None = None  # If boosting has changed `weights`, these are what they were.

    @classmethod
    def of(cls, table: Table) -> Sample:
        return cls(table, table.all_rows(), table.weights, table.weights.astype(np.int64) if table.counted else None)

    @property
    def schema(self) -> Schema:
        return self.table.schema

    @property
    def target(self) -> Target:
        return self.table.target

    @cached_property
    def labelled(self) -> Ints:
        """The rows that have a target."""
        return self.target.labelled(self.rows)

    @cached_property
    def class_weights(self) -> Floats:
        rows, target = self.labelled, self.target
        return np.bincount(target.classes.take(rows), self.weights.take(rows), target.class_count).astype(np.float64)

    @property
    def weight(self) -> float:
        """The total weight of the labelled rows."""
        return float(self.class_weights.sum())

    def select(self, rows: Ints) -> Sample:
        return replace(self, rows=rows)

    def in_order(self, position: int, rows: Ints) -> tuple[Ints, Ints]:
        """Return those of the rows whose value is known, from the lowest up, and the rank of each."""
        keys = self.table.codes[position][rows].astype(np.int64) << 32 | rows
        keys.sort()
        keys = keys[keys.searchsorted(0) :]
        return keys.astype(np.int32), (keys >> 32).astype(np.int32)
