"""OneR's ranges of a numeric attribute."""

from typing import Any

import cython
import numpy as np

if not cython.compiled:
    from treecli.kernels.arrays import Floats, Index, Ints


def bucket_starts(ranks: Ints, classes: Ints, weights: Floats, class_count: Index, minimum: float) -> Any:
    """For rows in the order of their ranks, return where each bucket starts, and its majority class.

    A bucket takes in the next value while that has the same majority, or its own majority weighs under `minimum`.
    """
    starts: Ints = np.zeros(ranks.shape[0], np.int32)
    majorities: Ints = np.zeros(ranks.shape[0], np.int32)
    bucket: Floats = np.zeros(class_count)
    value: Floats = np.zeros(class_count)
    buckets: Index = 0
    most: Index = 0
    start: Index = 0
    with cython.nogil:
        while start < ranks.shape[0]:
            end = start
            own: Index = classes[start]
            while end < ranks.shape[0] and ranks[end] == ranks[start]:
                c = classes[end]
                value[c] += weights[end]
                if value[c] > value[own] or (value[c] == value[own] and c < own):
                    own = c
                end += 1
            if buckets == 0 or (own != most and bucket[most] >= minimum):
                for i in range(starts[max(buckets - 1, 0)], start):
                    bucket[classes[i]] = 0
                starts[buckets] = start
                buckets += 1
            for i in range(start, end):
                c = classes[i]
                bucket[c] += weights[i]
                value[c] = 0
                if bucket[c] > bucket[most] or (bucket[c] == bucket[most] and c < most):
                    most = c
            majorities[buckets - 1] = most
            start = end
    return np.asarray(starts)[:buckets], np.asarray(majorities)[:buckets]
