"""What training yields: a hypothesis, with all that it takes to use it on new data."""

from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from treecli.data.sample import Sample
from treecli.data.schema import Schema
from treecli.data.table import Table
from treecli.kernels.arrays import FloatGrid, Floats, Ints, NDArray
from treecli.models.cuts import Cuts
from treecli.models.hypothesis import Combination, Hypothesis, RuleBased
from treecli.models.outcomes import TIE, MEstimates, Outcomes, ShrunkMeans, first_best, outcome_of_rows
from treecli.support.errors import OptionError
from treecli.support.threads import in_threads, spans
lazy from treecli.data.positive import positive_class

BATCH_ROWS, BATCH_SCORES = 1 << 15, 1 << 22


class Prediction(NamedTuple):
    predicted: NDArray[Any]  # These are class codes, or numbers.
    scores: FloatGrid  # [row, class] are the probabilities. A numeric target has one column, the number.
    reasons: Ints  # These are the deciding nodes or rules.


@dataclass(eq=False, repr=False)
class Training:
    """The little that a model remembers of its training rows."""

    rows: int  # It counts those that have a target.
    prior: Outcomes  # It has one place, for all those rows, and is the baseline of an evaluation.
    score: float | None = None  # The target's `measure` of the model on those rows.
    resampled: bool = False  # A member of an ensemble learned from a bag of those rows, or from other weights.

    @classmethod
    def of(cls, sample: Sample) -> Training:
        return cls(len(sample.labelled), outcome_of_rows(sample.target, sample.labelled, sample.weights))

    @property
    def class_weights(self) -> Floats:
        return self.prior.counts[0]


@dataclass(eq=False, repr=False)
class Model:
    """A row's numbers go into the bins of `cuts`, the hypothesis scores it, and `decide` makes that a prediction."""

    schema: Schema
    learner: str
    settings: dict[str, Any]
    hypothesis: Hypothesis
    training: Training
    mistake_costs: FloatGrid | None = None  # [actual, predicted]. If they are given, it predicts the cheapest class.
    attribute_costs: dict[str, float] = field(default_factory=dict)
    cuts: Cuts | None = None
    positive: int | None = None
    threshold: float | None = None  # If it is given, the positive class is predicted from this probability upward.
    class_factors: Floats | None = None  # Without costs, it predicts the class whose probability times this is largest.

    @property
    def rule_based(self) -> RuleBased:
        """The hypothesis, for whatever needs to read it as rules."""
        if not isinstance(self.hypothesis, RuleBased):
            raise OptionError(f"a model of {self.learner} cannot be read as rules")
        return self.hypothesis

    def binned_schema(self, style: str = "readable") -> Schema:
        """Return the schema that the hypothesis was learned on."""
        return self.cuts.schema(self.schema, style) if self.cuts else self.schema

    def binned(self, table: Table, rows: Ints) -> tuple[Table, Ints]:
        """Return the given rows as the hypothesis takes them."""
        if not self.cuts:
            return table, rows
        return self.cuts.apply(table, rows), np.arange(len(rows), dtype=np.int32)

    def tested(self) -> set[int]:
        """Return the attributes that a file to score must have."""
        return self.hypothesis.tested()

    @property
    def relative_costs(self) -> FloatGrid | None:
        """The costs that it decides by, as shares of the largest, so that a tie means the same whatever their unit."""
        costs = self.mistake_costs
        if costs is None and self.class_factors is not None:
            costs = np.diag(-self.class_factors)
        return None if costs is None else costs / (np.abs(costs).max() or 1)

    def decide(self, scores: FloatGrid) -> NDArray[Any]:
        """Return the class or the number to predict from each row of scores."""
        costs = self.relative_costs
        if self.threshold is None:
            return self.training.prior.decide(scores, costs)
        merits = scores.copy() if costs is None else -(scores @ costs)
        merits[:, self.positive] = np.where(scores[:, self.positive] >= self.threshold - TIE, np.inf, -np.inf)
        return first_best(merits, TIE)

    @property
    def is_segments(self) -> bool:
        """Whether its leaves are estimates of rates or means, which are shrunk for that purpose."""
        return isinstance(getattr(self.hypothesis, "outcomes", None), MEstimates | ShrunkMeans)

    @property
    def predicts_likeliest(self) -> bool:
        return self.relative_costs is None and self.threshold is None

    @property
    def has_weighted_counts(self) -> bool:
        """This is so of a model `as_learned`, and of one that was balanced in version 1 of the model file."""
        return self.class_factors is None and bool(self.settings.get("balance") or self.settings.get("cost_sensitive"))

    def as_learned(self) -> Model:
        """This model with the weighted counts that its learner saw, which Weka prints and `explain` works from."""
        if self.hypothesis.class_factors is None:
            return self
        return replace(self, hypothesis=self.hypothesis.with_factors(None), class_factors=None)

    def with_positive(self, name: str | None) -> Model:
        """Return this model with another class of interest, and without the former one's threshold."""
        if name is None or (code := positive_class(self.schema, name)) == self.positive:
            return self
        return replace(self, positive=code, threshold=None)

    def with_threshold(self, threshold: float | None) -> Model:
        """This model, predicting the positive class from that probability upward, and else the best of the others."""
        if threshold is None:
            return self
        if not self.schema.classes:
            raise OptionError(f"--threshold needs classes, but {self.schema.class_attribute.name!r} is numeric")
        if self.positive is None:
            raise OptionError("--threshold needs the class of interest; name it with --positive")
        if not 0 <= threshold <= 1:
            raise OptionError(f"--threshold must be from 0 to 1, not {threshold}")
        return replace(self, threshold=threshold)

    def decisions(self, outcomes: Outcomes) -> NDArray[Any]:
        """Return what is predicted for a row that reaches each of the places and no other."""
        if self.threshold is None or self.rule_based.combination is Combination.ALL:
            return outcomes.decisions(self.relative_costs)
        return self.decide(outcomes.finish(outcomes.votes))

    def predict(self, table: Table, rows: Ints | None = None) -> Prediction:
        """The table must have this model's schema."""

        def predict_batch(batch: Ints) -> Prediction:
            scores, reasons = self.hypothesis.predict(*self.binned(table, batch))
            return Prediction(self.decide(scores), scores, reasons)

        batches = list(in_threads(predict_batch, self._batches(table.all_rows() if rows is None else rows)))
        return batches[0] if len(batches) == 1 else Prediction(*map(np.concatenate, zip(*batches, strict=True)))

    def score(self, sample: Sample) -> float:
        """Return the target's `measure` of this model on a sample: its accuracy, or its root mean squared error."""
        target, rows = sample.target, sample.labelled

        def total(batch: Ints) -> float:
            return target.total_score(self.predict(sample.table, batch).predicted, batch, sample.weights)

        return target.score(sum(in_threads(total, self._batches(rows))) / float(sample.weights[rows].sum()))

    def scored(self, sample: Sample) -> Model:
        """Return this model with its score on the sample that trained it."""
        if not self.hypothesis.takes_training_score:
            return self
        total = self.hypothesis.training_total(sample, self.relative_costs) if self.threshold is None else None
        score = self.score(sample) if total is None else sample.target.score(total / sample.weight)
        return replace(self, training=replace(self.training, score=score))

    def test_costs(self, table: Table, rows: Ints) -> Floats:
        costs = np.array([self.attribute_costs.get(attribute.name, 0.0) for attribute in self.schema.attributes])
        return self.hypothesis.test_costs(*self.binned(table, rows), costs)

    def _batches(self, rows: Ints) -> list[Ints]:
        """Return at least one batch, each small enough for the cache and for an interrupt."""
        size = min(BATCH_ROWS, BATCH_SCORES // len(self.training.class_weights))
        return [rows[start:end] for start, end in spans(len(rows), -(-len(rows) // size))] or [rows]
