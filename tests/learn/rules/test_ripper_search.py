"""RIPPER's search passes over most attributes by a bound. It must find what trying every test finds."""

import math

import numpy as np
import pytest

from treecli.kernels.rules import covering, foil_gain


@pytest.mark.parametrize("seed", range(28))
def test_the_search_finds_the_best_of_all_tests(seed):
    random, rows = np.random.default_rng(seed), 700
    sizes, nominal = np.array([300, 5, 63, 64, 4, 90, 300], np.int32), np.array([0, 0, 0, 0, 1, 1, 0], np.uint8)
    ranks = np.array([random.integers(size + 1, size=rows) for size in sizes], np.int32)
    telling = seed % len(sizes)
    classes = (random.random(rows) < 0.2 + 0.02 * (seed % 12) * (ranks[telling] == ranks[telling, 0])).astype(np.int32)
    classes |= (ranks[telling] < sizes[telling] // 4) & (random.random(rows) < 0.1 * (seed % 3))
    weights = random.uniform(0.1, 3, rows) if seed % 2 else np.ones(rows)

    def gain(attribute, low, high):
        covered = weights * ((low <= ranks[attribute]) & (ranks[attribute] <= high))
        before, after = ((own @ classes + 1) / (own.sum() + 1) for own in (weights, covered))
        return covered @ classes * math.log2(after / before)

    best = max(
        gain(attribute, *bounds)
        for attribute, size in enumerate(sizes)
        for rank in range(size)
        for bounds in ([(rank, rank)] if nominal[attribute] else [(-1, rank), (rank, size - 1)])
    )
    coverage = covering.RuleCoverage(ranks, sizes, nominal, classes, weights)
    coverage.positive_class = 1
    coverage.prefix_weights(np.arange(rows, dtype=np.int32), ())
    found, test, _ = foil_gain.TestSearch(coverage).best(np.zeros(len(sizes), np.uint8), 0, 1)
    assert found == pytest.approx(best) == gain(*test)
