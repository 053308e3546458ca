"""The one split search: a candidate test for each column at the node in focus, and the choice among them."""

import cython
import numpy as np

if not cython.compiled:
    from math import log2, pow

    from treecli.kernels.arrays import Bytes, Flag, Floats, Index, Ints
    from treecli.kernels.constants import EPSILON
    from treecli.kernels.impurity import Impurity
    from treecli.kernels.sorting import Sorter
    from treecli.kernels.subsets import SubsetSearch
    from treecli.kernels.tally import Tally
    from treecli.kernels.thresholds import ThresholdSearch
    from treecli.kernels.workspace import Workspace


class SplitRules:
    """What tells J48, ID3 and CART apart while they grow."""

    def __init__(self, many_valued: Bytes, steps: Floats) -> None:
        self.gini = False  # or else entropy
        self.by_ratio = False  # choose by gain ratio, among the tests with at least average gain
        self.one_label = False  # test a nominal column for one label,
        self.subsets = False  # or for a set of labels; otherwise each label gets a branch
        self.min_leaf = 1.0  # the weight that at least two branches must have
        self.scaled_minimum = False  # C4.5 asks more than that of thresholds at heavy nodes
        self.charge_numbers = False  # take the bits that it costs to name a threshold off its gain
        self.charge_labels = False  # and likewise for a label or a set
        self.observed = False  # lower each threshold from the midpoint to a training value
        self.min_gain = 0.0
        self.until_pure = False  # where no test wins, split all the same: tests further down may gain
        self.min_errors = EPSILON  # a node with fewer is not worth splitting
        self.max_depth = -1
        self.tolerance = EPSILON  # by how much a score must beat the best so far
        self.priced = False
        self.prices: Floats = np.ones(many_valued.shape[0])  # of testing each column, from 1 up
        self.many_valued = many_valued  # columns left out of the average gain
        self.steps = steps  # see `thresholds.entropy_steps`


class Candidates:
    def __init__(self, columns: Index) -> None:
        self.valid: Bytes = np.zeros(columns, np.uint8)
        self.fallback: Bytes = np.zeros(columns, np.uint8)  # its test may be taken `until_pure`, even without gain
        self.gain: Floats = np.zeros(columns)  # after the charge
        self.charge: Floats = np.zeros(columns)
        self.information: Floats = np.zeros(columns)  # the split information
        self.below: Ints = np.zeros(columns, np.int32)  # the ranks on either side of a threshold
        self.above: Ints = np.zeros(columns, np.int32)
        self.minimum: Floats = np.zeros(columns)  # the weight that a threshold must leave on each side
        self.merit: Floats = np.zeros(columns)  # what the choice went by; -1 for a column that was ruled out
        self.mean_gain = 0.0

    def choose(self, rules: SplitRules) -> Index:
        """The winning column, or -1."""
        total: float = 0
        averaged: Index = 0
        for column in range(self.valid.shape[0]):
            self.merit[column] = -1
            if self.valid[column] and not rules.many_valued[column]:
                total += self._worth(rules, column)
                averaged += 1
        self.mean_gain = total / max(averaged, 1)
        if rules.by_ratio and averaged == 0:
            return self._fall_back(rules)
        winner: Index = -1
        best: float = 0
        for column in range(self.valid.shape[0]):
            if not self.valid[column] or self.gain[column] < rules.min_gain:
                continue
            merit = self._worth(rules, column)
            if rules.by_ratio:
                # The ratio alone would favour tests that hardly split the rows at all.
                if merit < self.mean_gain - 1e-3:
                    continue
                merit = merit / self.information[column] if self.information[column] > 0 else 0.0
            self.merit[column] = merit
            if merit - best > rules.tolerance / rules.prices[column]:
                winner, best = column, merit
        return winner if winner >= 0 else self._fall_back(rules)

    def _fall_back(self, rules: SplitRules) -> Index:
        """The column to split by when none wins, or -1. Of those without gain it is the first of the cheapest."""
        winner: Index = -1
        best: float = 0
        for column in range(self.valid.shape[0]):
            merit = (self.gain[column] + rules.tolerance) / rules.prices[column]
            if self.fallback[column] and merit > best:
                winner, best = column, merit
        return winner

    def _worth(self, rules: SplitRules, column: Index) -> float:
        """The gain or, where tests have prices, Núñez's information cost function."""
        return (pow(2, self.gain[column]) - 1) / rules.prices[column] if rules.priced else self.gain[column]


class SplitSearch:
    """One thread's `part` of the search. Several can fill in the same candidates at once."""

    def __init__(
        self, workspace: Workspace, rules: SplitRules, candidates: Candidates, part: Index, parts: Index
    ) -> None:
        self.part, self.parts = part, parts
        self.thorough = False  # score even the thresholds that cannot win
        self.workspace = workspace
        self.rules = rules
        self.candidates = candidates
        self.impurity = Impurity(rules.gini, workspace.columns.classes)
        self.sorter = Sorter(workspace)
        self.tally = Tally(workspace)
        self.thresholds = ThresholdSearch(workspace, self.impurity, rules.steps)
        self.subsets = SubsetSearch(self.tally, self.impurity, -1e300 if rules.until_pure else 0.0)

    def run(self) -> None:
        with cython.nogil:
            self.examine_all()

    def examine_all(self) -> None:
        part, parts = self.part, self.parts
        self.impurity.classes = self.workspace.class_count
        ordered = self.workspace.columns.ordered.shape[0]
        for position in range(ordered * part // parts, ordered * (part + 1) // parts):
            self.examine(self.workspace.columns.ordered[position])
        counted = self.workspace.columns.counted.shape[0]
        first, end = counted * part // parts, counted * (part + 1) // parts
        while first < end:
            last = min(first + self.tally.block, end)
            self.tally.count_block(first, last)
            for slot in range(first, last):
                self.tally.read_counted(self.workspace.columns.counted[slot], self.impurity.known)
                self._examine_tallied(self.workspace.columns.counted[slot])
            first = last

    def examine(self, column: Index) -> None:
        """For a nominal column, this leaves the labels in `tally` and their sides in `subsets`."""
        self.impurity.classes = self.workspace.class_count
        slot = self.workspace.columns.slot[column]
        if slot >= 0:
            self.tally.count_block(slot, slot + 1)
            self.tally.read_counted(column, self.impurity.known)
            self._examine_tallied(column)
            return
        lane: Index = self.workspace.columns.lane[column]
        if self.workspace.lean:
            lane = self.part + 1
            self.sorter.sort(column, lane, self.workspace.start, self.workspace.end)
        if self.workspace.columns.nominal[column]:
            self.tally.read_ordered(column, lane, self.impurity.known)
            self._examine_tallied(column)
        else:
            self._examine_numbers(column, lane)

    def _examine_tallied(self, column: Index) -> None:
        if self.tally.size < 2 and self.rules.min_leaf > 0:
            self.candidates.valid[column] = self.candidates.fallback[column] = False
            self.candidates.gain[column] = self.candidates.charge[column] = self.candidates.information[column] = 0
        elif not self.workspace.columns.nominal[column]:
            self._examine_numbers(column, 0)
        elif self.rules.one_label or self.rules.subsets:
            self._examine_subsets(column)
        else:
            self._examine_branches(column)

    def _examine_numbers(self, column: Index, lane: Index) -> None:
        """`lane` is 0 for a column that has been tallied."""
        self.thresholds.begin(column, lane)
        if lane:
            self.thresholds.sum_known()
        self.impurity.begin()
        minimum = self.rules.min_leaf
        if self.rules.scaled_minimum:
            # A tenth of an average class, but no more than 25.
            scaled = 0.1 * self.impurity.known_weight / self.workspace.columns.classes
            if scaled - minimum >= EPSILON:
                minimum = 25.0 if scaled - 25 > EPSILON else scaled
        self.candidates.minimum[column] = minimum
        margin = self.rules.tolerance * self.workspace.total * self.impurity.unit
        if not lane:
            self.thresholds.scan_tally(self.tally, minimum, margin)
        else:
            self.thresholds.scan_lane(minimum, margin, self.rules.charge_numbers and not self.thorough)
            if self.rules.until_pure and self.thresholds.gain == 0:
                self.thresholds.hold_middle()
        bits = log2(self.thresholds.boundaries) if self.rules.charge_numbers and self.thresholds.gain > 0 else 0.0
        self._record(column, self.thresholds.gain, self._two_terms(self.thresholds.left_weight), bits)
        self.candidates.valid[column] = self.candidates.gain[column] >= self.rules.tolerance
        self._offer(column, self.thresholds.boundaries > 0)
        self.candidates.below[column] = self.thresholds.below
        self.candidates.above[column] = self.thresholds.above

    def _examine_branches(self, column: Index) -> None:
        self.impurity.begin()
        purity: float = 0
        terms: float = 0
        heavy: Index = 0
        for value in range(self.tally.size):
            weight = self.tally.weights[value]
            purity += self.impurity.purity(self.tally.cells, self.tally.starts[value], weight)
            terms += self.impurity.term(weight)
            heavy += weight > self.rules.min_leaf - EPSILON
        self._record(column, purity - self.impurity.known_purity, terms, 0)
        if self.rules.min_leaf == 0:
            heavy = self.workspace.columns.size[column]
        self.candidates.valid[column] = heavy >= 2
        self._offer(column, heavy >= 2)

    def _examine_subsets(self, column: Index) -> None:
        self.impurity.begin()
        total = self.workspace.total
        if self.rules.one_label:
            self.subsets.best_label(self.rules.min_leaf, self.rules.tolerance, total, self.rules.by_ratio)
        else:
            self.subsets.best_subset(self.rules.min_leaf, self.rules.tolerance * total * self.impurity.unit)
        bits = self.subsets.bits if self.rules.charge_labels else 0.0
        self._record(column, self.subsets.gain, self._two_terms(self.subsets.left_weight), bits)
        self.candidates.valid[column] = self.subsets.found
        self._offer(column, self.subsets.found)
        if self.rules.charge_labels and self.candidates.gain[column] < self.rules.tolerance:
            self.candidates.valid[column] = False

    def _offer(self, column: Index, allowed: Flag) -> None:
        """A test is no fallback if the rows whose value is known have one class, since the others take every branch."""
        classes: Index = 0
        if allowed and self.rules.until_pure:
            for c in range(self.impurity.classes):
                classes += self.impurity.known[c] > EPSILON
        self.candidates.fallback[column] = classes > 1

    def _record(self, column: Index, raw_gain: float, branch_terms: float, bits: float) -> None:
        total = self.workspace.total
        gain = raw_gain / (total * self.impurity.unit)
        if gain * self.impurity.known_weight < self.rules.tolerance:
            gain = 0
        charge = bits / total
        self.candidates.gain[column] = gain - charge
        self.candidates.charge[column] = charge
        self.candidates.information[column] = self.impurity.split_information(branch_terms, total)

    def _two_terms(self, left_weight: float) -> float:
        return self.impurity.term(left_weight) + self.impurity.term(self.impurity.known_weight - left_weight)
