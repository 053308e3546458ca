"""Which rows pass a tree's conditions, as bits."""

from collections.abc import Sequence
from functools import cache, lru_cache

import numpy as np

from treecli.data.sample import Sample
from treecli.kernels.arrays import LongGrid, Longs
from treecli.models.conditions import Condition

CACHED_BITS = 1 << 29


class Bitsets:
    """Each labelled row has one of the `places`. Every 64th place is left empty, so that no word is negative."""

    def __init__(self, sample: Sample) -> None:
        rows = sample.labelled
        self.places = (np.arange(len(rows)) * 64 // 63).astype(np.int32)
        row_at = np.zeros(max(-(-len(rows) // 63), 1) * 64, np.int32)
        row_at[self.places] = rows
        self._used = np.zeros(len(row_at), bool)
        self._used[self.places] = True
        self.classes, self.weights = sample.table.classes[row_at], sample.weights[row_at]
        self._column = cache(lambda position: sample.table.column(position, row_at))
        self._bits = lru_cache(maxsize=CACHED_BITS // len(row_at))(self._bits_of)

    def passes(self, conditions: Sequence[Condition]) -> LongGrid:
        return np.array([self._bits(condition) for condition in conditions])

    def _bits_of(self, condition: Condition) -> Longs:
        values, flags = self._column(condition.attribute), self._used.copy()
        if condition.values is not None:
            own = condition.values
            listed = values == own[0] if len(own) == 1 else np.isin(values, own, kind="table")
            flags &= (listed != condition.negated) & (values >= 0)
        if condition.low:
            flags &= values > condition.low.value
        if condition.high:
            flags &= values <= condition.high.value
        return np.packbits(flags, bitorder="little").view("<i8").astype(np.int64, copy=False)
