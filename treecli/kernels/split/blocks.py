"""Upper bounds on the information gain of all the thresholds in a block of rows, so that a scan can skip the block.

With f(w) = w ln w, the raw gain of a threshold is a constant, plus f(left) + f(right) for each class, minus the same
for all the classes together. Each class's term is convex, so across a block it stays below its chord. The last term is
concave, and rises above its chord by at most (1 / left + 1 / right) D² / 8 in a block of weight D. Along the chords,
each row changes the gain by its weight times a slope for its class, which takes no logarithm.
"""

from math import isqrt

import cython
import numpy as np

if not cython.compiled:
    from math import sqrt

    from treecli.kernels.arrays import Flag, Floats, Index, Longs
    from treecli.kernels.constants import CLASS_MASK, CLASS_SHIFT, EPSILON, ROW_MASK
    from treecli.kernels.rows.workspace import Workspace
    from treecli.kernels.split.criterion import Criterion

    ROWS_PER_CLASS = 8  # A block needs this many to be worth the logarithms at its end.
    FEWEST_BLOCKS, MANY_ROWS = 8, 1000  # A shorter index is scanned row by row.


class Blocks:
    """Consecutive blocks of one index. Block b runs from `places[b]` to `places[b + 1]`.

    `gains`, `weights`, `lefts` and `terms` describe the split before each of the `places`, the last two by class.
    """

    def __init__(self, workspace: Workspace, criterion: Criterion) -> None:
        classes = workspace.columns.class_count
        most = 2 * isqrt(workspace.rows) + 4  # Of any two neighbours but the last, one has `length` rows.
        self.workspace, self.criterion = workspace, criterion
        self.index = self.count = 0
        self.places: Longs = np.empty(most, np.int64)
        self.gains: Floats = np.empty(most)
        self.weights: Floats = np.empty(most)
        # That length is also at least ROWS_PER_CLASS rows for each of the node's classes.
        self.lefts: Floats = np.empty(min(most * classes, 2 * workspace.rows // ROWS_PER_CLASS + 4 * classes))
        self.terms: Floats = np.empty(self.lefts.shape[0])
        self.slopes: Floats = np.empty(classes)
        self.sums: Floats = np.empty(classes)
        self.running: Floats = np.zeros(4 * classes)

    def length(self) -> Index:
        """The fewest rows in a block. In noise, blocks of the square root of the rows overshoot by a nat or two."""
        rows = self.workspace.end - self.workspace.start
        return max(cython.cast(Index, sqrt(rows)) + 1, ROWS_PER_CLASS * self.workspace.class_count)

    def are_worthwhile(self) -> Flag:
        """Rows of weight 1 are so quick to scan that blocks pay only where they can be counted by one sum."""
        if self.workspace.unit_weights:
            return self.workspace.class_count == 2 and self.workspace.end - self.workspace.start > MANY_ROWS
        return self.workspace.end - self.workspace.start > FEWEST_BLOCKS * self.length()

    def begin(self, index: Index) -> None:
        """Start with no blocks, just after the criterion has begun."""
        self.index, self.count, self.places[0] = index, 0, self.workspace.start
        self.gains[0] = self.weights[0] = 0
        for c in range(self.workspace.class_count):
            self.lefts[c], self.terms[c] = 0, self.criterion.terms[c]

    def add(self, end: Index) -> float:
        """Move the rows up to `end` to the left as one more block, and return the raw gain there."""
        block, classes = self.count, self.workspace.class_count
        after = (block + 1) * classes
        self.sum_rows(self.index, self.places[block], end)
        weight: float = 0
        for c in range(classes):
            self.lefts[after + c] = self.criterion.left[c] = self.criterion.left[c] + self.sums[c]
            weight += self.criterion.left[c]
        gain = self.criterion.gain(weight)
        for c in range(classes):
            self.terms[after + c] = self.criterion.terms[c]
        self.places[block + 1], self.weights[block + 1], self.gains[block + 1] = end, weight, gain
        self.count += 1
        return gain

    def may_beat(self, block: Index, to_beat: float) -> Flag:
        """Whether a threshold in the block could gain more. If its classes leave a doubt, weighted rows are read."""
        classes = self.workspace.class_count
        before, after = block * classes, (block + 1) * classes
        moved = max(self.weights[block + 1] - self.weights[block], 1e-100)
        left, right = self.weights[block], self.criterion.known_weight - self.weights[block + 1]
        # Beside an empty side the rise is D / e, which a side of 0.3 D allows for.
        rise = (1 / max(left, 0.3 * moved) + 1 / max(right, 0.3 * moved)) * moved * moved / 8
        # The criterion takes f as 0 below EPSILON, where it is up to 14 EPSILON, on either side for each class.
        room = to_beat - self.gains[block] - rise - 40 * EPSILON * classes
        if room < 0:
            return True
        slope = self.gains[block] - self.gains[block + 1]
        for c in range(classes):
            slope += self.terms[after + c] - self.terms[before + c]
        slope /= moved  # It is that of the last term's chord.
        most: float = 0
        for c in range(classes):
            own = self.lefts[after + c] - self.lefts[before + c]
            change = self.terms[after + c] - self.terms[before + c] - slope * own
            self.slopes[self.workspace.present[c]] = change / own if own > 0 else 0.0
            most += max(change, 0.0)
        if most <= room or self.workspace.unit_weights:
            return most > room
        along: float = 0
        for i in range(self.places[block], self.places[block + 1]):
            entry = self.workspace.entries[self.index, i]
            along += self.workspace.row_weight[entry & ROW_MASK] * self.slopes[(entry >> CLASS_SHIFT) & CLASS_MASK]
            if along > room:
                return True
        return False

    def rewind(self, block: Index) -> None:
        """Put the criterion's split back to the start of a block."""
        for c in range(self.workspace.class_count):
            self.criterion.left[c] = self.lefts[block * self.workspace.class_count + c]

    def sum_rows(self, index: Index, start: Index, end: Index) -> None:
        """Put the class weights of some places of an index in `sums`.

        Each class has four running sums, which rows take in turn, so that an addition need not wait for the last one.
        """
        if self.workspace.unit_weights and self.workspace.class_count == 2:  # The sum of the classes gives both counts.
            first, second = self.workspace.present[0], self.workspace.present[1]
            total: Index = 0
            for i in range(start, end):
                total += (self.workspace.entries[index, i] >> CLASS_SHIFT) & CLASS_MASK
            self.sums[1] = (total - first * (end - start)) // (second - first)
            self.sums[0] = end - start - self.sums[1]
            return
        if self.workspace.unit_weights:
            for i in range(start, end):
                self.running[4 * ((self.workspace.entries[index, i] >> CLASS_SHIFT) & CLASS_MASK) + (i & 3)] += 1
        else:
            for i in range(start, end):
                entry = self.workspace.entries[index, i]
                cell = 4 * ((entry >> CLASS_SHIFT) & CLASS_MASK) + (i & 3)
                self.running[cell] += self.workspace.row_weight[entry & ROW_MASK]
        for c in range(self.workspace.class_count):
            cell = 4 * self.workspace.present[c]
            self.sums[c] = self.running[cell] + self.running[cell + 1] + self.running[cell + 2] + self.running[cell + 3]
            self.running[cell] = self.running[cell + 1] = self.running[cell + 2] = self.running[cell + 3] = 0
