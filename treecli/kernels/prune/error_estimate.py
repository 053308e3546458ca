"""The errors that C4.5 expects of a leaf."""

from typing import Any

import cython
import numpy as np

if not cython.compiled:
    from math import pow, sqrt

    from treecli.kernels.arrays import Floats
    from treecli.kernels.constants import EPSILON
    from treecli.kernels.tree.nodes import Nodes


class ErrorEstimate:
    """The upper end of the confidence interval for a leaf's errors. `z` is the normal quantile of 1 - `confidence`."""

    def __init__(self, confidence: float, z: float, alpha: float) -> None:
        self.confidence = confidence
        self.z = z
        self.alpha = alpha  # The complexity parameter is added for each leaf.

    def of_each(self, nodes: Nodes) -> Any:
        estimates: Floats = np.empty(nodes.size)
        for node in range(nodes.size):
            estimates[node] = self.of(nodes.weight(node), nodes.loss(node))
        return np.asarray(estimates)

    def of(self, weight: float, errors: float) -> float:
        """The errors expected of a leaf with that training weight and those training errors."""
        return 0.0 if weight < EPSILON else self._errors(weight, errors) + self.alpha

    def _errors(self, weight: float, errors: float) -> float:
        if errors >= 1:
            return self._bound(weight, errors)
        # The normal approximation fails below one error, so interpolate from the exact bound for none.
        without_errors = weight * (1 - pow(self.confidence, 1 / weight))
        if errors == 0:
            return without_errors
        return errors + without_errors + errors * (self._bound(weight, 1) - 1 - without_errors)

    def _bound(self, weight: float, errors: float) -> float:
        if errors + 0.5 >= weight:
            return max(weight, errors)
        z, rate = self.z, (errors + 0.5) / weight
        spread = sqrt(rate / weight - rate * rate / weight + z * z / (4 * weight * weight))
        return weight * (rate + z * z / (2 * weight) + z * spread) / (1 + z * z / weight)
