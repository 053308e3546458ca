"""Learning with each class's rows weighted by a factor, as --balance and --cost-sensitive do.

The factors shape the model and its decisions. Its counts and probabilities are then turned back into those of the real
rows, so it predicts the class whose probability times its factor is largest.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from treecli.data.sample import Sample
from treecli.kernels.arrays import FloatGrid, Floats
from treecli.learn.learner import Learner, Observer, check_trainable
from treecli.models.model import Model, Training
from treecli.models.outcomes import unweighted
from treecli.support.errors import DataError

SCALING_ROUNDS, LEAST_FACTOR = 50, 1e-6
NUDGE = 1e-9  # This is more than rounding, and less than any real difference.


def balancing_factors(sample: Sample) -> Floats:
    """The classes that occur share the total weight equally."""
    weights = sample.class_weights
    return np.divide(sample.weight / np.count_nonzero(weights), weights, np.ones(len(weights)), where=weights > 0)


def cost_factors(costs: FloatGrid, sample: Sample) -> Floats:
    """A class weighs what its mistakes cost beyond a right answer, and the total weight stays (Ting)."""
    extra = (costs - costs.diagonal()[:, None]).sum(axis=1) if len(costs) > 1 else np.ones(1)
    if (extra <= 0).any():
        name = sample.schema.classes[int(extra.argmin())]
        cause = f"--cost-sensitive needs mistakes to cost more than right answers, which is not so for class {name!r}"
        raise DataError(f"{cause}; change the matrix, or use --minimize-cost", sample.table.source)
    factors: Floats = extra * sample.weight / float((extra * sample.class_weights).sum())
    return factors


@dataclass(eq=False, repr=False)
class Reweighted(Learner):
    learner: Learner
    factors_for: Callable[[Sample], Floats]
    ties_to_costlier: bool = False  # Otherwise the first of two tied classes is predicted.

    def deciding(self, factors: Floats) -> Floats:
        """Whole-number costs often tie, as five rows do with one that costs five. A nudge settles that."""
        return factors ** (1 + NUDGE) if self.ties_to_costlier else factors

    def fit(self, sample: Sample, observer: Observer = None) -> Model:
        check_trainable(sample)
        factors = self.factors_for(sample)
        model = self.learner.fit(_reweighted(sample, factors), observer)
        if model.hypothesis.family == "ensemble":
            factors = _calibrated(model.predict(sample.table, sample.labelled).scores, sample, factors)
        hypothesis = model.hypothesis.with_factors(factors)
        return replace(model, hypothesis=hypothesis, training=Training.of(sample), class_factors=self.deciding(factors))


@dataclass(eq=False, repr=False)
class ThresholdMoving(Reweighted):
    """It learns from the real rows, and the factors move only its decisions.

    This suits learners that estimate probabilities. Reweighting would bias those by an amount that cannot be undone.
    """

    def fit(self, sample: Sample, observer: Observer = None) -> Model:
        check_trainable(sample)
        factors = self.factors_for(sample)
        return replace(self.learner.fit(sample, observer), class_factors=self.deciding(factors))


def _reweighted(sample: Sample, factors: Floats) -> Sample:
    """Multiply each row's weight by its class's factor. A row without a class, or with a new one, keeps its weight."""
    by_class = np.ones(sample.target.class_count + 1)
    by_class[: len(factors)] = factors
    validation = sample.validation and _reweighted(sample.validation, factors)
    return replace(sample, weights=sample.weights * by_class[sample.target.classes], validation=validation)


def _calibrated(scores: FloatGrid, sample: Sample, factors: Floats) -> Floats:
    """An ensemble's scores are not frequencies, and move less than the weights did.

    So find by iterative scaling the factors under which each class's mean probability is its share of the rows.
    """
    weights, totals = sample.weights[sample.labelled], sample.class_weights
    for _ in range(SCALING_ROUNDS):
        expected = (unweighted(scores, factors) * weights[:, None]).sum(axis=0)
        factors = factors * np.divide(expected, totals, np.ones(len(totals)), where=(totals > 0) & (expected > 0))
        factors = (factors / factors.max()).clip(LEAST_FACTOR)
    return factors
