"""What training yields: a tree or a rule set, with all that it takes to use it on new data."""

from dataclasses import field
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Protocol

import numpy as np

from treecli.data.schema import Schema
from treecli.data.table import Table
from treecli.kernels.arrays import FloatGrid, Floats, Ints
from treecli.support.records import record
from treecli.support.threads import in_threads, spans

if TYPE_CHECKING:
    from treecli.models.cuts import Cuts
    from treecli.models.tree import Tree

# Scores that are closer than this differ by rounding alone, and the first class among them wins.
TIE = 1e-12
BATCH_ROWS = 1 << 15


class Body(Protocol):
    """A tree or a rule set."""

    family: ClassVar[str]

    @property
    def size(self) -> int:
        """Its non-empty leaves, or its rules."""

    def tested(self) -> set[int]:
        """The positions of the attributes that it looks at."""

    def predict(self, table: Table, rows: Ints) -> tuple[FloatGrid, Ints]:
        """Each row's class probabilities, and the node or rule that did most to decide them."""

    def test_costs(self, table: Table, rows: Ints, prices: Floats) -> Floats:
        """What it costs to find out the attributes that each row is asked for."""


class Prediction(NamedTuple):
    classes: Ints
    probabilities: FloatGrid
    reasons: Ints  # the deciding node or rule


@record
class Training:
    """The little that a model remembers of its training rows."""

    rows: int  # that have a class
    class_weights: tuple[float, ...]
    accuracy: float | None = None


@record
class Model:
    """A tree or a rule set, ready for new data."""

    schema: Schema
    learner: str
    settings: dict[str, Any]
    body: Body
    training: Training
    mistake_costs: FloatGrid | None = None  # [actual, predicted]; if given, predict the cheapest class
    attribute_costs: dict[str, float] = field(default_factory=dict)
    cuts: "Cuts | None" = None  # if given, the body tests bins of the numbers

    def body_schema(self, labels: str = "readable") -> Schema:
        return self.cuts.schema(self.schema, labels) if self.cuts else self.schema

    def as_the_body_sees(self, table: Table, rows: Ints) -> tuple[Table, Ints]:
        if not self.cuts:
            return table, rows
        return self.cuts.apply(table, rows), np.arange(len(rows), dtype=np.int32)

    def tested(self) -> set[int]:
        """The positions of the attributes that a file to score must have."""
        return self.body.tested()

    @property
    def relative_costs(self) -> FloatGrid | None:
        """`mistake_costs` as shares of the largest, so that TIE means the same whatever their unit."""
        costs = self.mistake_costs
        return None if costs is None else costs / (np.abs(costs).max() or 1)

    def decide(self, probabilities: FloatGrid) -> Ints:
        """The class to predict for each distribution."""
        costs = self.relative_costs
        scores = probabilities if costs is None else -(probabilities @ costs)
        best = np.take_along_axis(scores, scores.argmax(axis=1)[:, None], axis=1)
        classes: Ints = (scores >= best - TIE).argmax(axis=1).astype(np.int32)
        return classes

    def verdicts(self, tree: "Tree") -> Ints:
        """The class of a row that stops at each node."""
        return tree.of_counts(lambda counts: self.decide(tree.distribution_of(counts)))

    def predict(self, table: Table, rows: Ints | None = None) -> Prediction:
        """For a table with this model's schema."""

        def predict_batch(batch: Ints) -> Prediction:
            probabilities, reasons = self.body.predict(*self.as_the_body_sees(table, batch))
            return Prediction(self.decide(probabilities), probabilities, reasons)

        batches = list(in_threads(predict_batch, in_batches(table.all_rows() if rows is None else rows)))
        return batches[0] if len(batches) == 1 else Prediction(*map(np.concatenate, zip(*batches, strict=True)))

    def accuracy(self, table: Table, rows: Ints) -> float:
        """The weighted share of the given rows, which all have a class, that the model gets right."""

        def correct(batch: Ints) -> float:
            return float(table.weights[batch][self.predict(table, batch).classes == table.classes[batch]].sum())

        return min(sum(in_threads(correct, in_batches(rows))) / float(table.weights[rows].sum()), 1.0)

    def test_costs(self, table: Table, rows: Ints) -> Floats:
        prices = np.array([self.attribute_costs.get(attribute.name, 0.0) for attribute in self.schema.attributes])
        return self.body.test_costs(*self.as_the_body_sees(table, rows), prices)


def in_batches(rows: Ints) -> list[Ints]:
    """At least one batch, and each small enough for the cache and for an interrupt."""
    return [rows[start:end] for start, end in spans(len(rows), -(-len(rows) // BATCH_ROWS))] or [rows]
