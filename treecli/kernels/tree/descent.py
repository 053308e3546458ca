"""A faster way down trees with two-way tests, which pays when the same rows go down many trees.

Each cell becomes one integer, its *key*, and a row's keys lie side by side. A number's key is in the same order as the
number. A nominal value's key has the one bit that its code names. A missing value has LARGEST_KEY, and a code without
a bit has the key below that. Each node becomes two integers, so a step reads little memory and needs no jump:

    steps[2 * node]       the first child << 32 | the attribute << 1 | whether the test is of a number
    steps[2 * node + 1]   the threshold's key, or the bits of the values that take the second branch

A row stays where it is at any other kind of node, at a code without a bit, and where a missing value takes both
branches. `TreePredictor` takes it on from there.
"""

import cython
import numpy as np

if not cython.compiled:
    from treecli.kernels.arrays import Index, IntGrid, Ints, Long, LongGrid, Longs
    from treecli.kernels.constants import KEYED_VALUES, LARGEST_KEY, SUBSET, THRESHOLD
    from treecli.kernels.tree.nodes import Nodes


def fill_keys(codes: IntGrid, number_bits: Longs, starts: Longs, is_number: Ints, keys: LongGrid) -> None:
    """The first three are those of a `Table`, with its numbers seen as integers. `keys` goes by row, then attribute."""
    one: Long = 1
    with cython.nogil:
        for row in range(codes.shape[1]):
            for attribute in range(codes.shape[0]):
                code = cython.cast(Long, codes[attribute, row])
                if code >= 0 and is_number[attribute]:
                    keys[row, attribute] = _key(number_bits[starts[attribute] + code])
                else:
                    keys[row, attribute] = one << code if 0 <= code < KEYED_VALUES else LARGEST_KEY - (code >= 0)


class Descent:
    """One tree, made ready for the rows of `keys`."""

    def __init__(self, nodes: Nodes, keys: LongGrid) -> None:
        self.keys = keys
        self.steps: Longs = np.empty(2 * nodes.size, np.int64)
        self.if_missing: Ints = np.empty(nodes.size, np.int32)  # A row that lacks the value goes to this node.
        threshold_bits: Longs = np.asarray(nodes.threshold).view(np.int64)
        one: Long = 1
        with cython.nogil:
            for node in range(nodes.size):
                numeric = cython.cast(Long, nodes.kind[node] == THRESHOLD)
                moves = numeric | cython.cast(Long, nodes.kind[node] == SUBSET)
                child: Long = node + moves * cython.cast(Long, nodes.first_child[node] - node)
                self.steps[2 * node] = child << 32 | moves * cython.cast(Long, nodes.attribute[node]) << 1 | numeric
                self.steps[2 * node + 1] = numeric * _key(threshold_bits[node])
                left, right = nodes.share[child], nodes.share[child + moves]
                self.if_missing[node] = child + moves * (left == 0) if left == 0 or right == 0 else node
                if nodes.kind[node] == SUBSET:
                    others: Long = -1
                    for place in range(nodes.value_start[node], nodes.value_start[node] + nodes.value_count[node]):
                        if nodes.values[place] < KEYED_VALUES:
                            others &= ~(one << cython.cast(Long, nodes.values[place]))
                    self.steps[2 * node + 1] = others

    def advance(self, rows: Ints, first: Index, count: Index, reached: Ints) -> None:
        """Put in `reached` how far each of `count` rows gets. Sixteen go in step, so that their waits overlap."""
        fetched: Long = 0
        for i in range(count):  # Reading every eighth key brings the rows into the cache together, and not one by one.
            reached[i] = 0
            for line in range(min(self.keys.shape[1] + 7, 32) // 8):
                fetched ^= self.keys[rows[first + i], 8 * line]
        self.fetched = fetched  # Unless this were kept, the compiler would drop those reads.
        for start in range(0, count, 16):
            moved: Long = 1
            while moved:
                moved = 0
                for i in range(start, min(start + 16, count)):
                    node: Long = reached[i]
                    step, test = self.steps[2 * node], self.steps[2 * node + 1]
                    key = self.keys[rows[first + i], (step >> 1) & 0x7FFFFFFF]
                    numeric: Long = -(step & 1)  # All its bits are set for a threshold.
                    child: Long = (step >> 32) + ((key & (test | numeric)) > (test & numeric))
                    if key >= LARGEST_KEY - 1:
                        child = self.if_missing[node] if key == LARGEST_KEY else node
                    reached[i] = child
                    moved |= child ^ node


def _key(bits: Long) -> Long:
    """A float is a sign and a magnitude. Negating the magnitude orders the negative ones, and makes both zeros 0."""
    sign = bits >> 63
    return ((bits & LARGEST_KEY) ^ sign) - sign
