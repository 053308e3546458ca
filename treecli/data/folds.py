"""Weka's folds and splits: the same rows, in the same order, for the same seed.

Two kinds of table are unknown to Weka. The rows of a group stay in one fold, and a row that counts several identical
instances is shared among the folds as if each instance had a row of its own.
"""

import heapq
import math
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from treecli.data.ranks import distinct_values
from treecli.data.sample import Sample
from treecli.kernels.arrays import Ints, Longs, NDArray
from treecli.kernels.table.shuffle import JavaRandom
from treecli.support.errors import DataError


class Fold(NamedTuple):
    training: Sample
    test: Sample


def shuffled(rows: Ints, random: JavaRandom) -> Ints:
    rows = rows.copy()
    random.shuffle(rows)
    return rows


def unit_count(sample: Sample) -> int:
    """Return the most folds that a sample can make."""
    if sample.instances is not None:
        return int(sample.instances[sample.rows].sum())
    groups = sample.table.groups
    return len(sample.rows) if groups is None else int(np.count_nonzero(np.bincount(groups[sample.rows])))


def cross_validation_folds(sample: Sample, folds: int, seed: int) -> Iterator[Fold]:
    if sample.instances is not None:
        yield from _folds_of_instances(sample, folds, seed)
        return
    random = JavaRandom(seed)
    rows, fold_of_row = _deal(sample, shuffled(sample.rows, random), folds)
    for index in range(folds):
        training = rows[fold_of_row != index]
        random.shuffle(training)
        yield Fold(sample.select(training), sample.select(rows[fold_of_row == index]))


def percentage_split(sample: Sample, percent: float, seed: int | None) -> Fold:
    """Train on that share of the rows. Without a seed they keep their order."""
    if sample.instances is not None:
        return _split_of_instances(sample, percent, seed)
    rows = _in_order(sample.rows, seed)
    size = math.floor(len(rows) * percent / 100 + 0.5)
    trains = np.arange(len(rows)) < size
    if sample.table.groups is not None:
        _, firsts, groups = np.unique(sample.table.groups[rows], return_index=True, return_inverse=True)
        starts = np.sort(firsts[groups])
        trains = firsts[groups] <= (min(starts[size - 1], starts[-1] - 1) if size else -1)
    return Fold(sample.select(rows[trains]), sample.select(rows[~trains]))


def check_pruning_folds(sample: Sample, folds: int) -> None:
    if unit_count(sample.select(sample.labelled)) < folds:
        raise DataError(f"there are too few rows or groups for -N {folds} pruning folds", sample.table.source)


def held_out_fold(sample: Sample, folds: int, seed: int | None) -> Sample:
    """Hold out the last of that many folds of the labelled rows, to prune on."""
    check_pruning_folds(sample, folds)
    sample = sample.select(sample.labelled)
    if sample.instances is not None:
        return next(_folds_of_instances(sample, folds, seed or 0)).test
    rows, fold_of_row = _deal(sample, _in_order(sample.rows, seed), folds)
    return sample.select(rows[fold_of_row == folds - 1])


def held_out_share(sample: Sample, percent: float, seed: int | None) -> Sample:
    """Hold out that share of the labelled rows, spread evenly over the target's values, to prune on."""
    sample = sample.select(sample.labelled)
    if sample.instances is not None or sample.table.groups is not None:
        return percentage_split(sample, 100 - percent, seed).test
    rows = _in_order(sample.rows, seed)
    in_strata = rows[np.argsort(sample.target.strata(rows), kind="stable")]
    taken = np.floor(np.arange(len(rows) + 1) * percent / 100 + 0.5)
    return sample.select(in_strata[np.diff(taken) > 0])


def held_out_groups(groups: Ints, wanted: NDArray[np.bool_], folds: int) -> NDArray[np.bool_]:
    """Mark the rows of every `folds`th group, given the groups of shuffled rows.

    The groups with a `wanted` row are counted first, so that both sides get their share of those. Of fewer groups
    than folds the last is marked, unless it is the only one.
    """
    _, firsts, of_row = np.unique(groups, return_index=True, return_inverse=True)
    held_out = np.zeros(len(firsts), np.bool_)
    step = min(folds, max(len(firsts), 2))
    held_out[np.lexsort((firsts, np.bincount(of_row, wanted) == 0))[step - 1 :: step]] = True
    return held_out[of_row]


def _in_order(rows: Ints, seed: int | None) -> Ints:
    return rows if seed is None else shuffled(rows, JavaRandom(seed))


def _deal(sample: Sample, rows: Ints, folds: int) -> tuple[Ints, Ints]:
    """Put shuffled rows in their final order, and give each its fold. The first folds take the remainder."""
    if sample.table.groups is not None:
        return rows, _folds_of_groups(sample.table.groups[rows], sample.target.classes[rows], folds)
    size, longer = divmod(len(rows), folds)
    numbers = np.arange(folds, dtype=np.int32)
    return sample.target.in_fold_order(rows, folds), np.repeat(numbers, size + (numbers < longer))


def _folds_of_groups(groups: Ints, classes: Ints, folds: int) -> Ints:
    """Each group goes to the fold that is smallest so far: large groups first, and those of a size class by class."""
    _, firsts, of_row, sizes = np.unique(groups, return_index=True, return_inverse=True, return_counts=True)
    fold_of_group, loads = np.zeros(len(sizes), np.int32), [(0, fold) for fold in range(folds)]
    for group in np.lexsort((firsts, classes[firsts], -sizes)).tolist():
        load, fold_of_group[group] = loads[0]
        heapq.heapreplace(loads, (load + sizes.item(group), loads[0][1]))
    return fold_of_group[of_row]


def _folds_of_instances(sample: Sample, folds: int, seed: int) -> Iterator[Fold]:
    assert sample.instances is not None
    random, left, rows = np.random.default_rng(seed % 2**32), sample.instances.copy(), np.sort(sample.rows)
    classes = sample.target.classes[rows]
    by_class = [rows[classes == code] for code in distinct_values(classes)]
    ends = np.cumsum([0, *(left[of_class].sum() for of_class in by_class)])
    for index in range(folds):
        # With the classes one after the other, every `folds`th instance falls to this fold.
        sizes = np.diff((ends + folds - 1 - index) // folds)
        test = np.zeros_like(left)
        for of_class, size in zip(by_class, sizes.tolist(), strict=True):
            test[of_class] = _drawn(left[of_class], size, random) if index < folds - 1 else left[of_class]
        left -= test
        yield _shared(sample, test)


def _split_of_instances(sample: Sample, percent: float, seed: int | None) -> Fold:
    assert sample.instances is not None
    counts, test = sample.instances[sample.rows], np.zeros_like(sample.instances)
    size = math.floor(counts.sum() * percent / 100 + 0.5)
    if seed is None:
        test[sample.rows] = (counts.cumsum() - size).clip(0, counts)
    else:
        test[sample.rows] = counts - _drawn(counts, size, np.random.default_rng(seed % 2**32))
    return _shared(sample, test)


def _drawn(counts: Longs, size: int, random: np.random.Generator) -> Longs:
    """Return how many of each count are among `size` instances that are drawn without replacement."""
    # This is past numpy's limit. At this size, drawing each instance independently comes to the same.
    if counts.sum() >= 10**9:
        return random.binomial(counts, min(size / counts.sum(), 1))
    return random.multivariate_hypergeometric(counts, min(size, int(counts.sum())))


def _shared(sample: Sample, test: Longs) -> Fold:
    """Return the fold that tests so many instances of each row, and trains on the others."""
    assert sample.instances is not None
    weight_of_one = sample.weights / sample.instances.clip(1)

    def part(instances: Longs) -> Sample:
        rows = sample.rows[instances[sample.rows] > 0]
        return replace(sample, rows=rows, weights=weight_of_one * instances, instances=instances)

    return Fold(part(sample.instances - test), part(test))
