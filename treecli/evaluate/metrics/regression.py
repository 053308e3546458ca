"""The statistics of a numeric target."""

import math
from functools import cached_property

import numpy as np

from treecli.evaluate.metrics.pooled import Errors, Evaluation
from treecli.kernels.arrays import Floats


class NumericEvaluation(Evaluation):
    measures = ("rmse", "mae", "correlation", "r2", "rae", "rrse", "size")
    in_target_units = ("rmse", "mae")

    @cached_property
    def residuals(self) -> Floats:
        residuals: Floats = self.actual - self.predicted
        return residuals

    @cached_property
    def errors(self) -> Errors:
        return self._errors(self.residuals)

    @cached_property
    def prior_errors(self) -> Errors:
        means = np.array([fold.prior.votes[0, 0] for fold in self.folds])
        return self._errors(self.actual - means[self._fold_of_row])

    @property
    def baseline(self) -> float:
        return self.prior_errors.rmse

    @property
    def loss(self) -> float:
        return self.rmse

    @property
    def beats_baseline(self) -> bool:
        return self.rmse < self.baseline

    @property
    def correlation(self) -> float:
        """Pearson's coefficient. As in Weka, it is 0 if the targets or the predictions do not vary."""
        actual, predicted = self._centred(self.actual), self._centred(self.predicted)
        deviations = self._root_mean_square(actual), self._root_mean_square(predicted)
        if not all(deviations):
            return 0.0
        return float(np.clip(self._mean(actual / deviations[0] * (predicted / deviations[1])), -1, 1))

    @property
    def r2(self) -> float:
        """The share of the test rows' variance that the predictions explain. It is negative if they add to it."""
        deviation = self._root_mean_square(self._centred(self.actual))
        return 1 - (self.rmse / deviation) * (self.rmse / deviation) if deviation else math.nan

    def _errors(self, residuals: Floats) -> Errors:
        return Errors(self._mean(np.abs(residuals)), self._root_mean_square(residuals))

    def _centred(self, values: Floats) -> Floats:
        """Taking off one of the values first keeps the digits under a large offset, and leaves a constant at 0."""
        offsets: Floats = values - values[self.weights.argmax()]
        return offsets - self._mean(offsets)

    def _root_mean_square(self, values: Floats) -> float:
        """The values are scaled first, so that their squares neither overflow nor vanish."""
        unit = math.ldexp(0.5, math.frexp(float(np.abs(values).max()))[1])
        return unit * math.sqrt(self._mean((values / unit) ** 2))
