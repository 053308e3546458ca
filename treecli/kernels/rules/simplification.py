"""Dropping the conditions of a rule that do not help it.

`passes` has a row of bits for each condition: bit b of word w says whether it passes place 64 w + b of `classes` and
`weights`. The top bit of each word is unused.
"""

from typing import Any

import cython
import numpy as np

if not cython.compiled:
    from math import inf as INFINITY

    from treecli.kernels.arrays import Bytes, FloatGrid, Floats, Index, Ints, Long, LongGrid
    from treecli.kernels.constants import EPSILON
    from treecli.kernels.prune.error_estimate import ErrorEstimate
    from treecli.kernels.rules.matching import lowest_bit


def simplify(
    passes: LongGrid, classes: Ints, weights: Floats, rule_class: Index, expected: ErrorEstimate | None
) -> Any:
    """Drop the condition that helps least, again and again, while the estimated error rate does not rise.

    The last condition always stays. Without `expected`, the estimate is the plain error rate.

    Return the conditions in the order in which they were dropped, and what was weighed in each round: the coverage,
    errors and estimate of the rule without each remaining condition, and last of the rule as it stood.
    """
    count = passes.shape[0]
    kept: Bytes = np.ones(count, np.uint8)
    dropped: Ints = np.empty(count, np.int32)
    counts: FloatGrid = np.empty((count + 1, 2))
    weighed: FloatGrid = np.zeros((count * (count + 1), 3))
    rounds: Index = 0
    with cython.nogil:
        while True:
            _count(passes, kept, classes, weights, rule_class, counts)
            right, errors = counts[count, 0], counts[count, 1]
            first = rounds * (count + 1)
            least = _error_rate(expected, right + errors, errors)
            weighed[first + count, 0], weighed[first + count, 1] = right + errors, errors
            weighed[first + count, 2] = least
            best: Index = -1
            for condition in range(count if rounds < count - 1 else 0):
                covered = right + errors + counts[condition, 0] + counts[condition, 1]
                rate = _error_rate(expected, covered, errors + counts[condition, 1])
                weighed[first + condition, 0], weighed[first + condition, 1] = covered, errors + counts[condition, 1]
                weighed[first + condition, 2] = rate
                if kept[condition] and rate <= least and rate < INFINITY:
                    least, best = rate, condition
            if best < 0:
                break
            kept[best], dropped[rounds] = False, best
            rounds += 1
    return np.asarray(dropped)[:rounds], np.asarray(weighed).reshape(count, count + 1, 3)[: rounds + 1]


def _count(passes: LongGrid, kept: Bytes, classes: Ints, weights: Floats, rule_class: Index, counts: FloatGrid) -> None:
    """Sum the right and the wrong weight of the rows that each condition alone keeps out, and last of those covered."""
    count = passes.shape[0]
    for condition in range(count + 1):
        counts[condition, 0] = counts[condition, 1] = 0
    for word in range(passes.shape[1]):
        all_pass: Long = 0x7FFFFFFFFFFFFFFF
        all_but_one: Long = 0
        for condition in range(count):
            if kept[condition]:
                all_but_one = (all_but_one & passes[condition, word]) | (all_pass & ~passes[condition, word])
                all_pass &= passes[condition, word]
        for condition in range(count + 1 if all_but_one | all_pass else 0):
            bits: Long = all_pass
            if condition < count:
                bits = all_but_one & ~passes[condition, word] if kept[condition] else 0
            while bits:
                place = 64 * word + lowest_bit(bits)
                bits &= bits - 1
                wrong: Index = 1 if classes[place] != rule_class else 0
                counts[condition, wrong] += weights[place]


def _error_rate(expected: ErrorEstimate | None, covered: float, errors: float) -> float:
    """A rule that covers nothing has no estimate, and is worse than any that has one."""
    if covered <= EPSILON:
        return INFINITY
    return (errors if expected is None else expected.of(covered, errors)) / covered


def places_of(passes: LongGrid) -> Any:
    """The places at which all the conditions pass."""
    places: Ints = np.empty(64 * passes.shape[1], np.int32)
    count: Index = 0
    with cython.nogil:
        for word in range(passes.shape[1]):
            bits: Long = passes[0, word]
            for condition in range(1, passes.shape[0]):
                bits &= passes[condition, word]
            while bits:
                places[count] = 64 * word + lowest_bit(bits)
                bits &= bits - 1
                count += 1
    return np.array(np.asarray(places)[:count])
