"""The random numbers and row orders behind Weka's folds."""

import cython

if not cython.compiled:
    from treecli.kernels.arrays import Bits, Floats, Index, Ints, Long


class JavaRandom:
    """The published linear congruential generator of `java.util.Random`."""

    def __init__(self, seed: int) -> None:
        self.state: Bits = (seed ^ 0x5DEECE66D) & 0xFFFFFFFFFFFF

    def int32(self) -> int:
        bits = self._top_bits(32)
        return bits - 2 * (bits >> 31 << 31)

    def shuffle(self, items: Ints) -> None:
        with cython.nogil:
            for last in range(items.shape[0] - 1, 0, -1):
                other = self.below(last + 1)
                items[last], items[other] = items[other], items[last]

    def fill_uniform(self, numbers: Floats) -> None:
        """Draw numbers from 0 up to 1, as `nextDouble` does."""
        with cython.nogil:
            for i in range(numbers.shape[0]):
                high = self._top_bits(26)
                numbers[i] = (high << 27 | self._top_bits(27)) / 9007199254740992.0

    def _top_bits(self, count: Index) -> Long:
        multiplier: Bits = 0x5DEECE66D
        mask: Bits = 0xFFFFFFFFFFFF
        self.state = (self.state * multiplier + 11) & mask
        return self.state >> (48 - count)

    def below(self, limit: Long) -> Long:
        bits = self._top_bits(31)
        if limit & (limit - 1) == 0:
            return (limit * bits) >> 31
        while bits - bits % limit + limit - 1 > 0x7FFFFFFF:
            bits = self._top_bits(31)
        return bits % limit


def group_by_class(rows: Ints, classes: Ints) -> None:
    """Bring the rows of each class together by Weka's exchanges, which do not keep their order.

    `classes` runs beside `rows`, and is reordered with them.
    """
    grouped: Index = 0
    with cython.nogil:
        while grouped < rows.shape[0]:
            label = classes[grouped]
            grouped += 1
            for later in range(grouped, rows.shape[0]):
                if classes[later] == label:
                    rows[grouped], rows[later] = rows[later], rows[grouped]
                    classes[later] = classes[grouped]
                    classes[grouped] = label
                    grouped += 1
