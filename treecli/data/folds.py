"""Weka's folds and splits: the same rows, in the same order, for the same seed."""

import heapq
import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from treecli.data.table import Table
from treecli.kernels.arrays import Floats, Ints, Longs
from treecli.kernels.shuffle import JavaRandom, group_by_class
from treecli.support.errors import DataError


class Fold(NamedTuple):
    training: Ints
    test: Ints


class CountedFold(NamedTuple):
    """A row that counts instances may have some of them on each side."""

    training: Ints
    test: Ints
    test_counts: Floats  # by row of the table


def shuffled(rows: Ints, random: JavaRandom) -> Ints:
    rows = rows.copy()
    random.shuffle(rows)
    return rows


def dealt(rows: Ints, folds: int) -> Ints:
    """Deal rows out like cards, and put the hands one after the other."""
    return np.concatenate([rows[hand::folds] for hand in range(folds)])


def stratified(rows: Ints, classes: Ints, folds: int) -> Ints:
    """Reorder rows so that each block of `fold_of` has about the same mix of classes."""
    rows = rows.copy()
    group_by_class(rows, classes[rows])
    return dealt(rows, folds)


def fold_of(rows: Ints, index: int, folds: int) -> Fold:
    """Test on one block of the rows, and train on the others. The first blocks take the remainder."""
    size, longer = divmod(len(rows), folds)
    start = index * size + min(index, longer)
    end = start + size + (index < longer)
    return Fold(np.concatenate([rows[:start], rows[end:]]), rows[start:end])


def unit_count(table: Table, rows: Ints) -> int:
    """The most folds that the rows can make."""
    return len(rows) if table.groups is None else int(np.count_nonzero(np.bincount(table.groups[rows])))


def cross_validation_folds(table: Table, rows: Ints, folds: int, seed: int) -> Iterator[Fold]:
    random = JavaRandom(seed)
    rows = shuffled(rows, random)
    if table.groups is None:
        rows = stratified(rows, table.classes, folds)
    else:
        homes = _folds_of_groups(table.groups[rows], table.classes[rows], folds)
    for index in range(folds):
        fold = fold_of(rows, index, folds) if table.groups is None else Fold(rows[homes != index], rows[homes == index])
        random.shuffle(fold.training)
        yield fold


def held_out_part(table: Table, rows: Ints, folds: int) -> Ints:
    """The last fold of rows that are in their final order already."""
    if unit_count(table, rows) < folds:
        raise DataError(f"there are too few rows or groups for -N {folds} pruning folds", table.source)
    if table.groups is None:
        return fold_of(stratified(rows, table.classes, folds), folds - 1, folds).test
    return rows[_folds_of_groups(table.groups[rows], table.classes[rows], folds) == folds - 1]


def percentage_split(table: Table, rows: Ints, percent: float, seed: int | None) -> Fold:
    """Train on that share of the rows. Without a seed they keep their order."""
    if seed is not None:
        rows = shuffled(rows, JavaRandom(seed))
    size = math.floor(len(rows) * percent / 100 + 0.5)
    if table.groups is None:
        return Fold(rows[:size], rows[size:])
    _, firsts, groups = np.unique(table.groups[rows], return_index=True, return_inverse=True)
    starts = np.sort(firsts[groups])
    trains = firsts[groups] <= (min(starts[size - 1], starts[-1] - 1) if size else -1)
    return Fold(rows[trains], rows[~trains])


def folds_of_counts(table: Table, folds: int, seed: int) -> Iterator[CountedFold]:
    """Stratified folds of the instances that the weights count, as if each had a row of its own."""
    random, left = np.random.default_rng(seed % 2**32), table.weights.astype(np.int64)
    by_class = [np.flatnonzero(table.classes == label) for label in np.unique(table.classes)]
    ends = np.cumsum([0, *(left[rows].sum() for rows in by_class)])
    for index in range(folds):
        # With the classes one after the other, every `folds`th instance falls to this fold.
        sizes = np.diff((ends + folds - 1 - index) // folds)
        test = np.zeros_like(left)
        for rows, size in zip(by_class, sizes.tolist(), strict=True):
            test[rows] = _drawn(left[rows], size, random) if index < folds - 1 else left[rows]
        left -= test
        yield _shared_fold(table, test)


def split_of_counts(table: Table, percent: float, seed: int | None) -> CountedFold:
    """`percentage_split` of the instances that the weights count."""
    counts = table.weights.astype(np.int64)
    size = math.floor(counts.sum() * percent / 100 + 0.5)
    if seed is None:
        return _shared_fold(table, (counts.cumsum() - size).clip(0, counts))
    return _shared_fold(table, counts - _drawn(counts, size, np.random.default_rng(seed % 2**32)))


def _drawn(counts: Longs, size: int, random: "np.random.Generator") -> Longs:
    """How many of each count are among `size` instances that are drawn without replacement."""
    if counts.sum() >= 10**9:  # past numpy's limit, where drawing each instance on its own comes to the same
        return random.binomial(counts, min(size / counts.sum(), 1))
    return random.multivariate_hypergeometric(counts, min(size, counts.sum()))


def _shared_fold(table: Table, test: Longs) -> CountedFold:
    rows = table.all_rows()
    return CountedFold(rows[test < table.weights], rows[test > 0], test.astype(np.float64))


def _folds_of_groups(groups: Ints, classes: Ints, folds: int) -> Ints:
    """Each group goes to the fold that is smallest so far: large groups first, and those of a size class by class."""
    _, firsts, of_row, sizes = np.unique(groups, return_index=True, return_inverse=True, return_counts=True)
    homes, loads = np.zeros(len(sizes), np.int32), [(0, fold) for fold in range(folds)]
    for group in np.lexsort((firsts, classes[firsts], -sizes)).tolist():
        load, homes[group] = loads[0]
        heapq.heapreplace(loads, (load + sizes.item(group), loads[0][1]))
    return homes[of_row]
