"""A table's columns as the grower sees them.

An `attribute` is always a position in the schema, here and everywhere else. A value's *rank* is its code in the table.
A missing value ranks last, at the attribute's `size`: the table codes it as -1, so `min(code & ROW_MASK, size)` is the
rank of any cell. An attribute with few values is *counted* into a histogram at each node. The others are *ordered*.
"""

import cython
import numpy as np

if not cython.compiled:
    from treecli.kernels.arrays import Bytes, Flag, Floats, Index, IntGrid, Ints, Longs
    from treecli.kernels.constants import FEW_VALUES, MIN_DISTANCE, ROW_MASK


class Columns:
    """What is fixed while one tree grows. Folds share the ranks, but only `present` values shape a tree."""

    def __init__(
        self, codes: IntGrid, numbers: Floats, starts: Longs, nominal: Bytes, size: Ints, inputs: Ints
    ) -> None:
        """The first three are those of a `Table`, the next two describe each attribute, and `inputs` may be tested."""
        self.codes, self.numbers, self.starts = codes, numbers, starts
        self.nominal, self.size, self.inputs = nominal, size, inputs
        self.present: Bytes = np.zeros(numbers.shape[0], np.uint8)  # whether the training rows have each number
        self.close_ranks: Ints = np.zeros(size.shape[0], np.int32)
        self.missing_share = 1.0  # of the input that has the most missing values, if the caller knows it
        self.row_counts: Floats = np.empty(0)  # Boosting says here how many rows each of the table's stands for.
        self.sparse = False
        self.cell_codes: Ints = np.empty(0, np.int32)
        positions = np.asarray(inputs)
        self.most_values = np.asarray(size)[positions][np.asarray(nominal, bool)[positions]].max(initial=2)

        few = np.asarray(size)[positions] <= FEW_VALUES
        self.counted: Ints = positions[few]
        self.ordered: Ints = positions[~few]
        self.slot: Ints = np.full(size.shape[0], -1, np.int32)  # a counted attribute's column of `Workspace.codes`
        self.index: Ints = np.zeros(size.shape[0], np.int32)  # an ordered attribute's line of `Workspace.entries`
        for place in range(self.counted.shape[0]):
            self.slot[self.counted[place]] = place
        for place in range(self.ordered.shape[0]):
            self.index[self.ordered[place]] = place + 1

    def set_target(self, classes: Ints, class_count: Index, targets: Floats) -> None:
        """Give each row of the table its class. Only a numeric target, which has one class, has `targets`."""
        self.classes, self.class_count = classes, class_count
        self.targets, self.numeric_target = targets, targets.shape[0] > 0

    def set_sparse(self, starts: Longs, attributes: Ints, codes: Ints) -> None:
        """Give the `SparseRows` of the counted attributes. Workspaces then keep no copy of those."""
        self.sparse, self.cell_starts, self.cell_attributes, self.cell_codes = True, starts, attributes, codes

    def rank(self, attribute: Index, row: Index) -> Index:
        """The rank of a cell of the table."""
        return min(self.codes[attribute, row] & ROW_MASK, self.size[attribute])

    def find_values(self, rows: Ints, keep_distance: Flag, part: Index, parts: Index) -> None:
        """Note which numbers the training rows have, for a share of the inputs."""
        count = self.inputs.shape[0]
        with cython.nogil:
            for place in range(count * part // parts, count * (part + 1) // parts):
                attribute = self.inputs[place]
                first, size = self.starts[attribute], self.size[attribute]
                if not self.nominal[attribute]:
                    _mark(self.codes[attribute], rows, self.present[first : first + size + 1])
                    self.close_ranks[attribute] = self._close_ranks(attribute) if keep_distance else 0

    def midpoint(self, attribute: Index, below: Index, above: Index) -> float:
        """The number halfway between two ranks, which is certainly below the second."""
        low, high = self.numbers[self.starts[attribute] + below], self.numbers[self.starts[attribute] + above]
        middle = low / 2 + high / 2
        return middle if low <= middle < high else low

    def cut(self, attribute: Index, below: Index, above: Index) -> Index:
        """The highest rank that is not above the midpoint."""
        first, middle = self.starts[attribute], self.midpoint(attribute, below, above)
        while above - below > 1:
            probe = (below + above) // 2
            if self.numbers[first + probe] <= middle:
                below = probe
            else:
                above = probe
        return below

    def training_value(self, attribute: Index, cut: Index) -> float:
        """The largest training value up to a rank. There is one, because a cut has training rows below it."""
        place = self.starts[attribute] + cut
        while not self.present[place]:
            place -= 1
        return self.numbers[place]

    def _close_ranks(self, attribute: Index) -> Index:
        """How many ranks apart two values can be and still be within MIN_DISTANCE.

        A scan compares the numbers themselves only for such close ranks. The result is 0, which turns the rule off,
        if most neighbours are that close: the attribute then has a small scale, and the rule would hide its detail.
        """
        end = self.starts[attribute] + self.size[attribute]
        ranks: Index = 0
        pairs: Index = 0
        close_pairs: Index = 0
        previous: Index = -1
        for place in range(self.starts[attribute], end):
            if not self.present[place]:
                continue
            if previous >= 0:
                pairs += 1
                close_pairs += self.numbers[place] <= self.numbers[previous] + MIN_DISTANCE
            previous = place
            while place + ranks + 1 < end and self.numbers[place + ranks + 1] <= self.numbers[place] + MIN_DISTANCE:
                ranks += 1
        return 0 if 2 * close_pairs > pairs else ranks


def _mark(codes: Ints, rows: Ints, present: Bytes) -> None:
    for i in range(rows.shape[0]):
        present[min(codes[rows[i]] & ROW_MASK, present.shape[0] - 1)] = True
