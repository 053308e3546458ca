"""The scans of an index skip rows and attributes, and must still keep the threshold that a plain scan keeps."""

import numpy as np
import pytest
from helpers import table_of, train
from scipy.special import xlogy


def purity(counts, criterion):
    """Minus the impurity times the weight, with entropy in bits."""
    weight = counts.sum(axis=-1)
    if criterion == "gini":
        return (counts**2).sum(axis=-1) / weight - weight
    if criterion == "error":
        return counts.max(axis=-1) - weight
    return (xlogy(counts, counts).sum(axis=-1) - xlogy(weight, weight)) / np.log(2)


def plain_scan(numbers, classes, weights, criterion, tolerance):
    """Go through every boundary, and keep one until another beats it by the tolerance."""
    known = np.flatnonzero(~np.isnan(numbers))
    order = known[np.argsort(numbers[known])]
    values, sums = numbers[order], np.cumsum(np.eye(classes.max() + 1)[classes[order]] * weights[order, None], axis=0)
    left, right = sums[:-1], (sums[-1] - sums[:-1]).clip(0)
    gains = (purity(left, criterion) + purity(right, criterion) - purity(sums[-1], criterion)) / weights.sum()
    allowed = (values[:-1] < values[1:]) & (np.minimum(left.sum(axis=1), right.sum(axis=1)) > 25 - 1e-6)
    best, threshold = 0, None
    for place in np.flatnonzero(allowed):
        if gains[place] > best + tolerance:
            best, threshold = gains[place], (values[place] + values[place + 1]) / 2
    return best, threshold


def drawn(seed, rows, columns):
    """The signal is from none to strong, and may lie near an end. The weights may differ a millionfold."""
    random = np.random.default_rng(seed)
    numbers = random.normal(size=(columns, rows)).round(random.choice([2, 4]))
    signal = (numbers > random.normal(size=(columns, 1)) * 1.5).T @ random.choice([0, 0.1, 1], columns)
    classes = np.argsort(np.argsort(signal + random.normal(size=rows))) * random.choice([2, 3, 7]) // rows
    numbers[random.random(numbers.shape) < random.choice([0, 0.2])] = np.nan
    weights = [np.ones(rows), random.uniform(0.1, 3, rows), 10 ** random.uniform(-4, 2, rows)][seed % 3]
    return numbers, classes, weights


@pytest.mark.parametrize("seed", range(36))
def test_skipping_blocks_changes_no_threshold(seed):
    """On many rows J48's tolerance spans several boundaries, so the one that it keeps depends on those before."""
    numbers, classes, weights = drawn(seed, [700, 4000, 40_000][seed // 3 % 3], 1)
    options = {"min_leaf": 25, "no_mdl": True, "midpoints": True, "unpruned": True, "no_collapse": True}
    tree = train(table_of(numbers, classes=classes, weights=weights), max_depth=1, **options).hypothesis
    assert tree.threshold[0] == pytest.approx(plain_scan(numbers[0], classes, weights, "gain", 1e-6)[1], abs=1e-9)


@pytest.mark.parametrize("seed", range(24))
def test_long_runs_of_ties_change_no_threshold(seed):
    numbers, classes, weights = drawn(seed, 4000, 1)
    random = np.random.default_rng(seed)
    for low in random.normal(size=3):
        numbers[(low < numbers) & (numbers < low + random.random())] = round(low, 2)
    options = {"min_leaf": 25, "no_mdl": True, "midpoints": True, "unpruned": True, "no_collapse": True}
    tree = train(table_of(numbers, classes=classes, weights=weights), max_depth=1, **options).hypothesis
    assert tree.threshold[0] == pytest.approx(plain_scan(numbers[0], classes, weights, "gain", 1e-6)[1], abs=1e-9)


@pytest.mark.parametrize("criterion", ["gain", "gini", "error"])
@pytest.mark.parametrize("seed", range(12))
def test_passing_over_attributes_changes_no_winner(seed, criterion):
    numbers, classes, weights = drawn(seed, 2000, 6)
    table = table_of(numbers, classes=classes, weights=weights)
    tree = train(table, "stump", criterion=criterion, min_leaf=25).hypothesis
    gains, thresholds = zip(*(plain_scan(own, classes, weights, criterion, 1e-10) for own in numbers), strict=True)
    winner = int(np.argmax(np.array(gains) > max(gains) - 1e-10))
    assert (tree.attribute[0], tree.threshold[0]) == (winner, pytest.approx(thresholds[winner], abs=1e-9))
