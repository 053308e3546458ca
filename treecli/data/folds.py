"""Weka's folds and splits: the same rows, in the same order, for the same seed."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from treecli.kernels.arrays import Ints
from treecli.kernels.shuffle import JavaRandom, group_by_class


class Fold(NamedTuple):
    training: Ints
    test: Ints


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


def cross_validation_folds(rows: Ints, classes: Ints, folds: int, seed: int) -> Iterator[Fold]:
    random = JavaRandom(seed)
    rows = stratified(shuffled(rows, random), classes, folds)
    for index in range(folds):
        fold = fold_of(rows, index, folds)
        random.shuffle(fold.training)
        yield fold


def percentage_split(rows: Ints, percent: float, seed: int | None) -> Fold:
    """Train on that share of the rows. Without a seed they keep their order."""
    if seed is not None:
        rows = shuffled(rows, JavaRandom(seed))
    size = math.floor(len(rows) * percent / 100 + 0.5)
    return Fold(rows[:size], rows[size:])
