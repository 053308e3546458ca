"""Checking and scaling the weights that a user gives to rows."""

from typing import Any

import numpy as np

from treecli.kernels.arrays import Floats
from treecli.support.errors import DataError, notice


def checked_weights(weights: Floats, lines: Any, source: str) -> Floats:
    if len(bad := np.flatnonzero(~((weights >= 0) & (weights < 1e15)))):
        found = "missing" if np.isnan(weights[bad[0]]) else f"{weights[bad[0]]:g}"
        raise DataError(f"a weight must be from 0 to 1e15, not {found}", source, lines[bad[0]])
    return weights


def scaled_weights(weights: Floats, source: str) -> Floats:
    """Learners take weight for a number of instances, so weights that are shares of a whole would allow no split.

    A row of weight 0 is as good as absent, and is not part of the average.
    """
    if not weights.any() or (mean := weights[weights > 0].mean()) >= 1:
        return weights
    if mean < 0.99:
        notice(f"{source}: the weights average {mean:.3g}, and are scaled to average 1")
    relative = weights / weights.max()  # This makes equal weights exactly 1.
    scaled: Floats = relative / relative[weights > 0].mean()
    return scaled
