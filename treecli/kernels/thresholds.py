"""The best threshold of a numeric column at the node in focus.

Three scans give the same answer at different prices. Each goes up through the boundaries that leave at least
`minimum` weight on both sides, counts them, and holds on to one until another beats its raw gain by `margin`.
"""

from typing import Any

import cython
import numpy as np

if not cython.compiled:
    from math import floor

    from treecli.kernels.arrays import Flag, Floats, Index, Ints, Long
    from treecli.kernels.constants import CLASS_MASK, CLASS_SHIFT, EPSILON, GAP, RANK_SHIFT, ROW_MASK
    from treecli.kernels.impurity import Impurity
    from treecli.kernels.tally import Tally
    from treecli.kernels.workspace import Workspace


def entropy_steps(rows: Index) -> Any:
    """(n + 1) ln(n + 1) - n ln n for each n below `rows`, in a form that loses no digits."""
    n = np.arange(rows, dtype=np.float64)
    steps = np.log1p(1 / n.clip(1))
    steps *= n
    steps += np.log1p(n, out=n)
    return steps


class ThresholdSearch:
    def __init__(self, workspace: Workspace, impurity: Impurity, steps: Floats) -> None:
        self.workspace = workspace
        self.impurity = impurity
        self.steps = steps
        self.on_left: Ints = np.zeros(workspace.columns.classes, np.int32)
        self.in_all: Ints = np.zeros(workspace.columns.classes, np.int32)
        self.column = self.lane = self.reach = self.known_end = 0

        # What a scan finds. `below` and `above` are the ranks on either side of the best boundary.
        self.boundaries = self.below = self.above = 0
        self.gain = self.left_weight = 0.0

    def begin(self, column: Index, lane: Index) -> None:
        self.column, self.lane = column, lane
        self.reach = self.workspace.columns.reach[column]
        self.boundaries = 0
        self._hold(0, 0, 0, 0)

    def sum_known(self) -> None:
        """For a column in order, whose missing values are at the end of its lane."""
        missing = self.workspace.columns.size[self.column]
        for c in range(self.workspace.class_count):
            self.impurity.known[c] = self.workspace.class_weights[c]
        end = self.workspace.end
        while end > self.workspace.start and self.workspace.entries[self.lane, end - 1] >> RANK_SHIFT == missing:
            end -= 1
            entry = self.workspace.entries[self.lane, end]
            weight = 1.0 if self.workspace.whole else self.workspace.row_weight[entry & ROW_MASK]
            self.impurity.known[self.workspace.local[(entry >> CLASS_SHIFT) & CLASS_MASK]] -= weight
        self.known_end = end

    def scan_tally(self, tally: Tally, minimum: float, margin: float) -> None:
        """For a counted column: move one value's class weights at a time."""
        left_weight: float = 0
        for i in range(tally.size - 1):
            for c in range(self.impurity.classes):
                self.impurity.left[c] += tally.cells[tally.starts[i] + c]
            left_weight += tally.weights[i]
            if self.impurity.known_weight - left_weight <= minimum - EPSILON:
                break
            if left_weight > minimum - EPSILON and self._is_boundary(self.reach, tally.ranks[i], tally.ranks[i + 1]):
                self.boundaries += 1
                gain = self.impurity.gain(left_weight)
                if gain > self.gain + margin:
                    self._hold(gain, left_weight, tally.ranks[i], tally.ranks[i + 1])

    def scan_whole(self, minimum: float, margin: float) -> None:
        """For entropy when every weight is 1: each row that moves changes the gain by four entries of a table."""
        lane, reach, start, end = self.lane, self.reach, self.workspace.start, self.known_end
        least: Index = max(cython.cast(Index, floor(minimum - EPSILON)) + 1, 1)
        for c in range(self.workspace.class_count):
            self.on_left[self.workspace.present[c]] = 0
            self.in_all[self.workspace.present[c]] = cython.cast(Index, self.impurity.known[c])
        boundaries: Index = 0
        best: Index = -1
        gain: float = 0
        best_gain: float = 0
        to_beat: float = margin
        for i in range(start, end - least):
            entry = self.workspace.entries[lane, i]
            label = (entry >> CLASS_SHIFT) & CLASS_MASK
            left: Index = self.on_left[label]
            self.on_left[label] = left + 1
            of_class = self.steps[left] - self.steps[self.in_all[label] - left - 1]
            gain += of_class - (self.steps[i - start] - self.steps[end - i - 1])
            if i + 1 - start >= least:
                following = self.workspace.entries[lane, i + 1]
                boundary = self._is_boundary(reach, entry >> RANK_SHIFT, following >> RANK_SHIFT)
                boundaries += boundary
                if gain > to_beat and boundary:
                    best, best_gain, to_beat = i, gain, gain + margin
        self.boundaries = boundaries
        if best >= 0:
            below, above = self.workspace.entries[lane, best], self.workspace.entries[lane, best + 1]
            self._hold(best_gain, best + 1 - start, below >> RANK_SHIFT, above >> RANK_SHIFT)

    def scan_weighted(self, minimum: float, margin: float) -> None:
        """For any weights. A cheap ceiling on the gain is carried along, and only a promising boundary is scored."""
        lane, reach, whole, gini = self.lane, self.reach, self.workspace.whole, self.impurity.gini
        known_weight = self.impurity.known_weight
        boundaries: Index = 0
        left_weight: float = 0
        ceiling: float = 0
        left_squares: float = 0
        right_squares: float = self.impurity.known_purity * known_weight
        to_beat: float = margin
        for i in range(self.workspace.start, self.known_end - 1):
            entry = self.workspace.entries[lane, i]
            weight = 1.0 if whole else self.workspace.row_weight[entry & ROW_MASK]
            c = self.workspace.local[(entry >> CLASS_SHIFT) & CLASS_MASK]
            left = self.impurity.left[c] + weight
            right = self.impurity.known[c] - left
            self.impurity.left[c] = left
            left_weight += weight
            right_weight = known_weight - left_weight
            if right_weight <= minimum - EPSILON:
                break
            if gini:
                left_squares += weight * (2 * left - weight)
                right_squares -= weight * (2 * right + weight)
                both = left_squares * right_weight + right_squares * left_weight
                ceiling = both / max(left_weight * right_weight, 1e-100) - self.impurity.known_purity
            else:
                # The gain is convex, so it rose by at most weight * ln(p / q), and ln x <= (x - 1)(x + 5) / (4x + 2).
                p, q = left * right_weight, max(right * left_weight, 1e-100)
                ceiling += weight * (p - q) * (p + 5 * q) / (q * (4 * p + 2 * q))
            if left_weight > minimum - EPSILON:
                below, above = entry >> RANK_SHIFT, self.workspace.entries[lane, i + 1] >> RANK_SHIFT
                boundary = self._is_boundary(reach, below, above)
                boundaries += boundary
                if ceiling > to_beat and boundary:
                    ceiling = self.impurity.gain(left_weight)
                    if ceiling > to_beat:
                        self._hold(ceiling, left_weight, below, above)
                        to_beat = ceiling + margin
        self.boundaries = boundaries

    def _is_boundary(self, reach: Index, below: Long, above: Long) -> Flag:
        if reach and above - below <= reach:
            first = self.workspace.columns.first[self.column]
            return self.workspace.columns.values[first + below] + GAP < self.workspace.columns.values[first + above]
        return above > below

    def _hold(self, gain: float, left_weight: float, below: Index, above: Index) -> None:
        self.gain, self.left_weight, self.below, self.above = gain, left_weight, below, above
