"""The means and correlations of some terms and the target, over the rows of one node.

A *term* is a numeric attribute, or an indicator of the nominal values from some position of their order on. The
indicators of one attribute are nested, so a row is added only to the last one that it has, and running sums do the
rest. A row therefore costs the square of the number of attributes, however many values those have.

The sums are held by *slot*: first the numeric terms, then the target, the constant 1, and the indicators.
"""

import cython
import numpy as np

if not cython.compiled:
    from math import sqrt

    from treecli.kernels.arrays import FloatGrid, Floats, Index, Ints
    from treecli.kernels.constants import ROW_MASK
    from treecli.kernels.rows.workspace import Workspace


class Moments:
    def __init__(self, workspace: Workspace, values: FloatGrid, attribute: Ints, first: Ints, capacity: Index) -> None:
        """`values` is [row, attribute]. Each term has an `attribute`, and a `first` position that is 0 for a number."""
        self.workspace, self.values, self.attribute, self.first = workspace, values, attribute, first
        slots = capacity + 2
        self.sums: FloatGrid = np.empty((slots, slots))  # Only the lower triangle is used.
        self.slot: Ints = np.empty(slots, np.int32)  # This has the slot of each chosen term, and then the target's.
        self.slot_attribute: Ints = np.empty(slots, np.int32)
        self.slot_first: Ints = np.empty(slots, np.int32)
        self.group_start: Ints = np.empty(slots, np.int32)  # A group is the indicators of one attribute.
        self.reached: Ints = np.empty(slots, np.int32)
        self.centre: Floats = np.empty(slots)
        self.scale: Floats = np.empty(slots)
        self.row: Floats = np.empty(slots)
        self.mean: Floats = np.empty(slots)  # These two results run beside `slot`.
        self.deviation: Floats = np.empty(slots)
        self.numeric = self.groups = self.slots = 0

    def measure(self, terms: Ints, start: Index, end: Index, target_mean: float, correlations: FloatGrid) -> None:
        """Fill the upper triangle of `correlations` for some rising terms and, last, the target."""
        self._assign_slots(terms)
        self._find_scales(start, end)
        self.centre[self.numeric] = target_mean
        self._add_rows(start, end)
        self._nest_indicators()
        one = self.numeric + 1
        weight = self.sums[one, one]
        for a in range(terms.shape[0] + 1):
            own = self.slot[a]
            mean = self._sum(own, one) / weight
            spread = sqrt(max(self.sums[own, own] / weight - mean * mean, 1e-300))
            self.row[a] = spread
            self.mean[a] = self.centre[own] + mean / self.scale[own]
            self.deviation[a] = spread / self.scale[own]
            for b in range(a + 1):
                product = self._sum(own, self.slot[b]) - mean * self._sum(self.slot[b], one)
                correlations[b, a] = product / (weight * spread * self.row[b])

    def _sum(self, a: Index, b: Index) -> float:
        return self.sums[max(a, b), min(a, b)]

    def _assign_slots(self, terms: Ints) -> None:
        self.numeric = self.groups = 0
        for a in range(terms.shape[0]):
            if not self.first[terms[a]]:
                self.slot[a] = self.numeric
                self.numeric += 1
        self.slot[terms.shape[0]], self.slots = self.numeric, self.numeric + 2
        for a in range(terms.shape[0]):
            if self.first[terms[a]]:
                if a == 0 or self.attribute[terms[a]] != self.attribute[terms[a - 1]]:
                    self.group_start[self.groups] = self.slots
                    self.groups += 1
                self.slot[a] = self.slots
                self.slots += 1
            self.slot_attribute[self.slot[a]] = self.attribute[terms[a]]
            self.slot_first[self.slot[a]] = self.first[terms[a]]
        self.group_start[self.groups] = self.slots
        for a in range(self.slots):
            self.centre[a], self.scale[a] = 0, 1
            for b in range(a + 1):
                self.sums[a, b] = 0

    def _find_scales(self, start: Index, end: Index) -> None:
        """Centre each number and scale it to within 1, so that its squares neither cancel nor overflow."""
        centre: Floats = self.centre
        largest: Floats = self.row
        share: float = 0.5 / (end - start)  # Half of a mean cannot overflow.
        for a in range(self.numeric):
            largest[a] = 1e-300
        for i in range(start, end):
            row = self.workspace.table_rows[self.workspace.entries[0, i] & ROW_MASK]
            for a in range(self.numeric):
                value = self.values[row, self.slot_attribute[a]]
                centre[a] += share * value
                largest[a] = max(largest[a], abs(value))
        for a in range(self.numeric):
            centre[a], self.scale[a] = 2 * centre[a], 1 / min(largest[a], 1e300)

    def _add_rows(self, start: Index, end: Index) -> None:
        sums: FloatGrid = self.sums
        dense: Floats = self.row
        numeric = self.numeric
        dense[numeric + 1] = 1
        for i in range(start, end):
            row, weight = self.workspace.table_rows[self.workspace.entries[0, i] & ROW_MASK], self.workspace.weights[i]
            for a in range(numeric):
                dense[a] = (self.values[row, self.slot_attribute[a]] / 2 - self.centre[a] / 2) * (2 * self.scale[a])
            dense[numeric] = self.workspace.columns.targets[row] - self.centre[numeric]
            for a in range(numeric + 2):
                weighted = weight * dense[a]
                for b in range(a + 1):
                    sums[a, b] += weighted * dense[b]
            count: Index = 0
            for group in range(self.groups):
                own = self._last_indicator(group, row)
                if own >= self.group_start[group]:
                    for b in range(numeric + 2):
                        sums[own, b] += weight * dense[b]
                    for b in range(count):
                        sums[own, self.reached[b]] += weight
                    self.reached[count] = own
                    count += 1

    def _last_indicator(self, group: Index, row: Index) -> Index:
        """The last slot of a group that is 1 for a row, or else the slot before the group."""
        low: Index = self.group_start[group] - 1
        count: Index = self.group_start[group + 1] - low
        position = self.values[row, self.slot_attribute[low + 1]]
        while count > 1:
            half = count >> 1
            low += half * (self.slot_first[low + half] <= position)
            count -= half
        return low

    def _nest_indicators(self) -> None:
        """Give each indicator the rows of the later ones of its group, first down the columns and then along rows."""
        sums: FloatGrid = self.sums
        for group in range(self.groups):
            low, high = self.group_start[group], self.group_start[group + 1]
            for a in range(high - 2, low - 1, -1):
                for b in range(low):
                    sums[a, b] += sums[a + 1, b]
            for a in range(low, high):
                for b in range(low, a + 1):
                    sums[a, b] = sums[a, self.numeric + 1]
            for a in range(high, self.slots):
                for b in range(high - 2, low - 1, -1):
                    sums[a, b] += sums[a, b + 1]
