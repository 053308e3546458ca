"""The best threshold of a numeric attribute at the current node.

Every scan goes up through the boundaries between values that leave at least `minimum` weight on both sides, and keeps
one until another beats its raw gain by `margin`. `scan_histogram` is the plain one. The scans of an index give the same
answer. A tree spends most of its time in them, so they update the gain as rows move, and seldom ask the criterion.
The busiest leave their inner loop to offer a boundary, which lets the compiler keep that loop in registers.
"""

from typing import Any

import cython
import numpy as np

if not cython.compiled:
    from math import floor, log

    from treecli.kernels.arrays import Bits, Flag, Floats, Index, Ints, Long
    from treecli.kernels.constants import (
        CLASS_AND_ROW,
        CLASS_MASK,
        CLASS_SHIFT,
        CLEAR_LEAD,
        ENTROPY,
        EPSILON,
        GINI,
        LIGHT_SIDE,
        LN2,
        MIN_DISTANCE,
        RANK_SHIFT,
        ROW_MASK,
        SQUARED_ERROR,
    )
    from treecli.kernels.rows.workspace import Workspace
    from treecli.kernels.split.blocks import Blocks
    from treecli.kernels.split.criterion import Criterion
    from treecli.kernels.split.histogram import Histogram


def entropy_steps(rows: Index) -> Any:
    """Return (n + 1) ln(n + 1) - n ln n for each n below `rows`, in a form that loses no digits."""
    n = np.arange(rows, dtype=np.float64)
    steps = np.log1p(1 / n.clip(1))
    steps *= n
    steps += np.log1p(n, out=n)
    return steps


class ThresholdSearch:
    def __init__(self, workspace: Workspace, criterion: Criterion, steps: Floats) -> None:
        """Under entropy, `steps` must be the `entropy_steps` of at least as many rows as the workspace has."""
        self.workspace = workspace
        self.criterion = criterion
        self.steps = steps
        self.blocks = Blocks(workspace, criterion)
        self.on_left: Ints = np.zeros(workspace.columns.class_count, np.int32)
        self.in_all: Ints = np.zeros(workspace.columns.class_count, np.int32)
        self.attribute = self.index = self.close_ranks = self.known_end = self.first = self.last = 0
        self.margin = 0.0
        self.floor = 0.0  # Until a boundary is kept, no gain so far has been above this.

        # A scan leaves its result here. `below` and `above` are the ranks on either side of the best boundary.
        self.boundaries = self.below = self.above = 0
        self.gain = self.left_weight = 0.0

    def begin(self, attribute: Index, index: Index) -> None:
        self.attribute, self.index = attribute, index
        self.close_ranks = self.workspace.columns.close_ranks[attribute]
        self.boundaries = 0
        self._keep(0, 0, 0, 0)

    def sum_known(self) -> None:
        """Give the criterion the node's statistics, less those of the missing values at the end of the index."""
        missing, end = self.workspace.columns.size[self.attribute], self.workspace.end
        for c in range(self.workspace.width):
            self.criterion.known[c] = self.workspace.statistics[c]
        if end > self.workspace.start and self._rank(end - 1) == missing:
            end = self._first_place(missing)
        self.known_end = end
        if end == self.workspace.end:
            return
        self.blocks.sum_rows(self.index, end, self.workspace.end)
        for c in range(self.workspace.class_count):
            self.criterion.known[c] -= self.blocks.sums[c]
        if self.workspace.columns.numeric_target:
            deviation: float = self.criterion.known[1]
            for i in range(end, self.workspace.end):
                deviation -= self.workspace.deviation[self.workspace.entries[self.index, i] & ROW_MASK]
            self.criterion.known[1] = deviation

    def scan_histogram(self, histogram: Histogram, minimum: float, margin: float) -> None:
        """Move the statistics of one value at a time to the left."""
        left_weight: float = 0
        for i in range(histogram.size - 1):
            for c in range(self.criterion.width):
                self.criterion.left[c] += histogram.cells[histogram.starts[i] + c]
            left_weight += histogram.weights[i]
            if self.criterion.known_weight - left_weight <= minimum - EPSILON:
                break
            if left_weight > minimum - EPSILON and self._is_boundary(histogram.ranks[i], histogram.ranks[i + 1]):
                self.boundaries += 1
                gain = self.criterion.gain(left_weight)
                if gain > self.gain + margin:
                    self._keep(gain, left_weight, histogram.ranks[i], histogram.ranks[i + 1])
                elif self.gain == 0 and (self.boundaries == 1 or 2 * left_weight <= self.criterion.known_weight):
                    self._keep(0, left_weight, histogram.ranks[i], histogram.ranks[i + 1])  # as in `keep_middle`

    def scan_index(self, minimum: float, margin: float, least: float, penalized: Flag) -> None:
        """Move one row at a time. A gain up to `least`, or below the penalty if it is `penalized`, may be given as 0.

        Skipping those low gains must not change which boundary is kept. It cannot, once some gain beats all the earlier
        ones by the margin. If gains exceed `least` but none has such a lead, the scan is made again without skipping.
        """
        self._find_range(minimum)
        if self.first >= self.last or self._rank(self.first) == self._rank(self.last):
            return
        self.margin = margin
        if penalized:
            self.count_boundaries()
            least = max(least, log(max(self.boundaries, 1)))
        if self.criterion.kind == ENTROPY:
            # Two branches gain at most a bit for each row, and at most all the entropy that there is.
            if min(LN2 * self.criterion.known_weight, -self.criterion.known_purity) < least - CLEAR_LEAD * margin:
                return
            self.blocks.begin(self.index)
            if self.blocks.are_worthwhile():
                least = max(least, self._cut_blocks() - CLEAR_LEAD * margin)
        self._scan(least)
        if self.above == 0 and self.floor > least:
            self._scan(0)

    def count_boundaries(self) -> None:
        """Count those that the last `scan_index` could choose from."""
        index = self.index
        count: Index = 0
        if self.close_ranks:
            for i in range(self.first, self.last):
                count += self._is_boundary(self._rank(i), self._rank(i + 1))
        else:  # The sign of this difference says whether the rank rises, and the compiler can take several at once.
            for i in range(self.first, self.last):
                rise = (self.workspace.entries[index, i] | CLASS_AND_ROW) - self.workspace.entries[index, i + 1]
                count += (cython.cast(Bits, rise) >> 63) & 1
        self.boundaries = count

    def keep_middle(self) -> None:
        """After a scan that found no gain, keep the last boundary up to half the weight, or else the first.

        Splitting near the middle keeps the tree shallow where no split ever gains.
        """
        left_weight: float = 0
        for i in range(self.workspace.start, self.last):
            left_weight += 1.0 if self.workspace.unit_weights else self._weight(i)
            if self._may_follow(i) and (self.above == 0 or 2 * left_weight <= self.criterion.known_weight):
                self._keep(0, left_weight, self._rank(i), self._rank(i + 1))

    def _find_range(self, minimum: float) -> None:
        """Find the places, from `first` to before `last`, that a threshold may follow.

        `last` stays below `known_end`, so a scan may always look at the next place.
        """
        first: Index = self.workspace.start
        last: Index = self.known_end - 1
        if self.workspace.unit_weights:
            least: Index = max(cython.cast(Index, floor(minimum - EPSILON)), 0)
            first, last = first + least, last - least
        elif first < last:
            weight = self._weight(first)
            while first < last and weight <= minimum - EPSILON:
                first += 1
                weight += self._weight(first)
            weight = self._weight(last)
            while first < last and weight <= minimum - EPSILON:
                last -= 1
                weight += self._weight(last)
        self.first, self.last = first, last

    def _cut_blocks(self) -> float:
        """Cut the index into blocks that end at boundaries, and return the best gain of those."""
        length, end = self.blocks.length(), self.workspace.start
        best: float = 0
        while end < self.last:
            start, end = end, min(end + length, self.last)
            rank = self._rank(end - 1)
            if end + length < self.last and self._rank(end + length) == rank:  # A long run of ties gets its own block.
                end = (
                    self._first_place(rank) if self._rank(start) < rank else min(self._first_place(rank + 1), self.last)
                )
            while end < self.last and not self._may_follow(end - 1):
                end += 1
            gain = self.blocks.add(end)
            if end < self.last:
                best = max(best, gain)
        return best

    def _scan(self, least: float) -> None:
        for c in range(self.workspace.width):
            self.criterion.left[c] = 0
        self.floor = least
        to_beat = max(least, self.margin)
        if self.criterion.kind == SQUARED_ERROR or (self.criterion.kind == GINI and self.workspace.width == 2):
            self._scan_deviations(to_beat)
        elif self.criterion.kind == GINI:
            self._scan_gini(to_beat)
        elif self.criterion.kind != ENTROPY:
            self._scan_errors(to_beat)
        elif self.blocks.count == 0:
            self._scan_block(0, self.last, to_beat)
        else:
            self._scan_blocks(to_beat)

    def _scan_blocks(self, to_beat: float) -> None:
        """Scan only the blocks that could hold a better boundary. A block of ties has none but at its end."""
        for block in range(self.blocks.count):
            end, gain = self.blocks.places[block + 1], self.blocks.gains[block + 1]
            if self._rank(self.blocks.places[block]) == self._rank(end - 1):
                if gain > to_beat and self._may_follow(end - 1):
                    to_beat = self._offer(end - 1, gain, self.blocks.weights[block + 1])
            elif self.blocks.may_beat(block, to_beat):
                to_beat = self._scan_block(block, end, to_beat)

    def _scan_block(self, block: Index, end: Index, to_beat: float) -> float:
        """Scan by entropy from the start of a block to `end`, and return the gain to beat after that."""
        self.blocks.rewind(block)
        if self.workspace.unit_weights:
            return self._scan_counts(block, end, to_beat)
        return self._scan_weights(block, end, to_beat)

    def _scan_counts(self, block: Index, last: Index, to_beat: float) -> float:
        """When every weight is 1, each row that moves changes the gain by four entries of `steps`."""
        index, start, end = self.index, self.workspace.start, self.known_end
        for c in range(self.workspace.class_count):
            self.on_left[self.workspace.present[c]] = cython.cast(Index, self.criterion.left[c])
            self.in_all[self.workspace.present[c]] = cython.cast(Index, self.criterion.known[c])
        gain: float = self.blocks.gains[block]
        resume: Index = self.blocks.places[block]
        while True:
            for i in range(resume, last):
                own = (self.workspace.entries[index, i] >> CLASS_SHIFT) & CLASS_MASK
                left: Index = self.on_left[own]
                self.on_left[own] = left + 1
                of_class = self.steps[left] - self.steps[self.in_all[own] - left - 1]
                gain += of_class - (self.steps[i - start] - self.steps[end - i - 1])
                if gain > to_beat:
                    break
            else:
                return to_beat
            resume = i + 1
            if self._may_follow(i):
                to_beat = self._offer(i, gain, i + 1 - start)

    def _scan_weights(self, block: Index, end: Index, to_beat: float) -> float:
        """For other weights, carry a cheap upper bound on the gain along, and score only where that could win."""
        index, known_weight = self.index, self.criterion.known_weight
        bound: float = self.blocks.gains[block]
        left_weight: float = self.blocks.weights[block]
        for i in range(self.blocks.places[block], end):
            entry = self.workspace.entries[index, i]
            weight = self.workspace.row_weight[entry & ROW_MASK]
            c = self.workspace.local[(entry >> CLASS_SHIFT) & CLASS_MASK]
            left = self.criterion.left[c] + weight
            self.criterion.left[c] = left
            left_weight += weight
            bound += _rise(weight, left, self.criterion.known[c] - left, left_weight, known_weight - left_weight)
            if bound > to_beat and self._may_follow(i):
                bound = self.criterion.gain(left_weight)
                if bound > to_beat:
                    to_beat = self._offer(i, bound, left_weight)
        return to_beat

    def _scan_gini(self, to_beat: float) -> None:
        """Each side's sum of squared class weights follows the rows, and gives the gain as a ratio."""
        index, unit_weights = self.index, self.workspace.unit_weights
        known_weight, known_purity = self.criterion.known_weight, self.criterion.known_purity
        left_weight: float = 0
        left_squares: float = 0
        right_squares: float = 0
        for c in range(self.workspace.width):
            right_squares += self.criterion.known[c] * self.criterion.known[c]
        for i in range(self.workspace.start, self.last):
            entry = self.workspace.entries[index, i]
            weight = 1.0 if unit_weights else self.workspace.row_weight[entry & ROW_MASK]
            c = self.workspace.local[(entry >> CLASS_SHIFT) & CLASS_MASK]
            left = self.criterion.left[c] + weight
            self.criterion.left[c] = left
            left_weight += weight
            right_weight = known_weight - left_weight
            left_squares += weight * (2 * left - weight)
            right_squares -= weight * (2 * (self.criterion.known[c] - left) + weight)
            numerator = left_squares * right_weight + right_squares * left_weight
            denominator = left_weight * right_weight
            if numerator > (known_purity + to_beat) * denominator and self._may_follow(i):
                if denominator > LIGHT_SIDE * known_weight * known_weight:
                    # This rounds as the criterion does, so that equal splits stay equal for --max-leaves.
                    gain = left_squares / left_weight + right_squares / right_weight - known_purity
                else:
                    gain = self.criterion.gain(left_weight)
                if gain > to_beat:
                    to_beat = self._offer(i, gain, left_weight)

    def _scan_errors(self, to_beat: float) -> None:
        """A row that moves saves at most its own weight in errors, so most boundaries need no score."""
        bound: float = 0
        left_weight: float = 0
        for i in range(self.workspace.start, self.last):
            weight = 1.0 if self.workspace.unit_weights else self._weight(i)
            own = (self.workspace.entries[self.index, i] >> CLASS_SHIFT) & CLASS_MASK
            self.criterion.left[self.workspace.local[own]] += weight
            left_weight += weight
            bound += weight
            if bound > to_beat and self._may_follow(i):
                bound = self.criterion.gain(left_weight)
                if bound > to_beat:
                    to_beat = self._offer(i, bound, left_weight)

    def _scan_deviations(self, to_beat: float) -> None:
        """Under squared error the gain is a ratio, which can be compared with the best so far without dividing.

        The Gini gain for two classes is twice that of a target which is 1 for the second class and 0 for the first.
        """
        numeric: Flag = self.criterion.kind == SQUARED_ERROR
        second: Index = self.workspace.present[self.workspace.class_count - 1]
        index, unit_weights, known_weight = self.index, self.workspace.unit_weights, self.criterion.known_weight
        mean = self.criterion.known[1] / known_weight
        scale = known_weight if numeric else 2 * known_weight
        excess: float = 0  # This is the left side's sum of deviations from the mean of the known rows.
        left_weight: float = 0
        resume = self.workspace.start
        while True:
            for i in range(resume, self.last):
                entry = self.workspace.entries[index, i]
                weight = 1.0 if unit_weights else self.workspace.row_weight[entry & ROW_MASK]
                if numeric:
                    excess += self.workspace.deviation[entry & ROW_MASK] - weight * mean
                else:  # This is 1 or 0 by arithmetic, as a comparison would be compiled to an unpredictable jump.
                    is_second: Index = -(((((entry >> CLASS_SHIFT) & CLASS_MASK) ^ second) - 1) >> 63)
                    excess += weight * (is_second - mean)
                left_weight += weight
                numerator, denominator = excess * excess * scale, left_weight * (known_weight - left_weight)
                if numerator > to_beat * denominator:
                    break
            else:
                return
            resume = i + 1
            if self._may_follow(i) and denominator > EPSILON * known_weight:
                to_beat = self._offer(i, numerator / denominator, left_weight)

    def _first_place(self, rank: Index) -> Index:
        """Find by bisection the first place with at least this rank, or else the node's last place."""
        low, count = self.workspace.start, self.workspace.end - self.workspace.start
        while count > 1:
            half = count >> 1
            low += half if self._rank(low + half - 1) < rank else 0
            count -= half
        return low

    def _weight(self, place: Index) -> float:
        return self.workspace.row_weight[self.workspace.entries[self.index, place] & ROW_MASK]

    def _rank(self, place: Index) -> Long:
        return self.workspace.entries[self.index, place] >> RANK_SHIFT

    def _may_follow(self, place: Index) -> Flag:
        """Whether a threshold may come right after this place."""
        return place >= self.first and self._is_boundary(self._rank(place), self._rank(place + 1))

    def _offer(self, place: Index, gain: float, left_weight: float) -> float:
        """Keep the boundary after a place, unless a skipped one could have held out against it. Return what to beat."""
        if self.above == 0 and gain <= self.floor + self.margin:
            self.floor = gain
            return gain
        self._keep(gain, left_weight, self._rank(place), self._rank(place + 1))
        return gain + self.margin

    def _is_boundary(self, below: Long, above: Long) -> Flag:
        if self.close_ranks and above - below <= self.close_ranks:
            first = self.workspace.columns.starts[self.attribute]
            low, high = self.workspace.columns.numbers[first + below], self.workspace.columns.numbers[first + above]
            return low + MIN_DISTANCE < high
        return above > below

    def _keep(self, gain: float, left_weight: float, below: Index, above: Index) -> None:
        self.gain, self.left_weight, self.below, self.above = gain, left_weight, below, above


def _rise(weight: float, left: float, right: float, left_weight: float, right_weight: float) -> float:
    """An upper bound on how much the raw gain rose when some weight of one class moved, given how things stand after.

    Over a step of w from x, the mean of ln lies between ln(x + w / e) and ln(x + w / 2). So the gain rose by at most
    w ln(p / q), and ln x <= (x - 1)(x + 5) / (4x + 2).
    """
    p = (left - 0.5 * weight) * (right_weight + 0.5 * weight)
    q = max((right + 0.367 * weight) * (left_weight - 0.633 * weight), 1e-100)
    return weight * (p - q) * (p + 5 * q) / (q * (4 * p + 2 * q))
