"""The one split search, which every tree learner and PART use: the best test of each attribute at the current node."""

import cython

if not cython.compiled:
    from math import log2

    from treecli.kernels.arrays import Flag, Index
    from treecli.kernels.constants import CLEAR_LEAD, ENTROPY, EPSILON, GINI, MIN_SIDE_LIMIT, MIN_SIDE_SHARE
    from treecli.kernels.rows.sorting import Sorter
    from treecli.kernels.rows.workspace import Workspace
    from treecli.kernels.split.candidates import Candidates
    from treecli.kernels.split.criterion import Criterion
    from treecli.kernels.split.histogram import Histogram
    from treecli.kernels.split.sparse import SparseCounter
    from treecli.kernels.split.subsets import SubsetSearch
    from treecli.kernels.split.thresholds import ThresholdSearch


class SplitSearch:
    """One thread's `part` of the attributes. Several searches can fill in the same candidates at once."""

    def __init__(self, workspace: Workspace, candidates: Candidates, part: Index, parts: Index) -> None:
        self.part, self.parts = part, parts
        self.thorough = False  # Score even the thresholds that cannot win, for `explain`.
        self.workspace = workspace
        self.config = candidates.config
        self.candidates = candidates
        self.criterion = Criterion(self.config.criterion, workspace.columns.class_count)
        self.sorter = Sorter(workspace)
        self.histogram = Histogram(workspace)
        self.sparse = SparseCounter(workspace, self.histogram)
        self.thresholds = ThresholdSearch(workspace, self.criterion, self.config.steps)
        self.subsets = SubsetSearch(self.histogram, self.criterion, -1.0 if self.config.until_pure else 0.0)

    def run(self, winner_only: Flag = False) -> None:
        """Call `examine_all` from Python."""
        with cython.nogil:
            self.examine_all(winner_only)

    def examine_all(self, winner_only: Flag) -> None:
        """Fill in the candidates of this search's share of the ordered and of the counted attributes.

        Where the gain alone decides, `winner_only` lets an attribute that cannot win go without a test. Its rivals come
        before it in the schema and so win any tie, which makes the winner the same however attributes are shared out.
        """
        winner_only = winner_only and not (self.config.by_ratio or self.config.has_costs)
        ordered = self.workspace.columns.ordered.shape[0]
        best: float = 0
        for place in range(ordered * self.part // self.parts, ordered * (self.part + 1) // self.parts):
            attribute = self.workspace.columns.ordered[place]
            self.examine(attribute, best)
            if winner_only and self.candidates.valid[attribute]:
                best = max(best, self.candidates.gain[attribute])
        self.examine_counted()

    def examine_counted(self) -> None:
        self.criterion.set_node(self.workspace.class_count, self.workspace.width, self.workspace.variance)
        counted = self.workspace.columns.counted.shape[0]
        first, end = counted * self.part // self.parts, counted * (self.part + 1) // self.parts
        if self.workspace.columns.sparse and not self.thorough:
            self.sparse.link_cells()
            for slot in range(first, end):
                self.examine_linked(self.workspace.columns.counted[slot], 0)
            return
        while first < end:
            last = min(first + self.histogram.batch, end)
            self.histogram.count_batch(first, last)
            for slot in range(first, last):
                self.histogram.read_counted(self.workspace.columns.counted[slot], self.criterion.known)
                self._examine_histogram(self.workspace.columns.counted[slot])
            first = last

    def examine(self, attribute: Index, rival: float) -> None:
        """Fill in one candidate, which may go without a test if its gain is clearly below that of a `rival`.

        A nominal attribute leaves its values in `histogram` and their sides in `subsets`.
        """
        self.criterion.set_node(self.workspace.class_count, self.workspace.width, self.workspace.variance)
        slot = self.workspace.columns.slot[attribute]
        if slot >= 0:
            self.histogram.count_batch(slot, slot + 1)
            self.histogram.read_counted(attribute, self.criterion.known)
            self._examine_histogram(attribute)
            return
        index: Index = self.workspace.columns.index[attribute]
        if not self.workspace.presorted:
            index = self.part + 1
            self.sorter.sort(attribute, index, self.workspace.start, self.workspace.end)
        if self.workspace.columns.nominal[attribute]:
            self.histogram.read_ordered(attribute, index, self.criterion.known)
            self._examine_histogram(attribute)
        else:
            self._examine_thresholds(attribute, index, rival)

    def examine_linked(self, attribute: Index, rival: float) -> None:
        """Do the same after `sparse.link_cells`, by which a sparse table's zeros are passed over."""
        if not self.workspace.columns.sparse or self.workspace.columns.slot[attribute] < 0:
            self.examine(attribute, rival)
            return
        # Every test has a branch without rank 0, so it needs `min_leaf` rows of other ranks, or else one heavy one.
        too_few: float = self.config.min_leaf - EPSILON
        if self.sparse.counts[attribute] <= (too_few if self.workspace.unit_weights else min(too_few, 0)):
            self._rule_out(attribute)
            return
        self.criterion.set_node(self.workspace.class_count, self.workspace.width, self.workspace.variance)
        if self.sparse.read(attribute, self.criterion.known):
            self._examine_histogram(attribute)
        else:
            self.examine(attribute, rival)

    def _rule_out(self, attribute: Index) -> None:
        self.candidates.valid[attribute] = self.candidates.fallback[attribute] = False
        self.candidates.gain[attribute] = self.candidates.penalty[attribute] = 0
        self.candidates.split_information[attribute] = 0

    def _examine_histogram(self, attribute: Index) -> None:
        if self.histogram.size < 2 and self.config.min_leaf > 0:
            self._rule_out(attribute)
        elif not self.workspace.columns.nominal[attribute]:
            self._examine_thresholds(attribute, 0, 0)
        elif self.config.one_value or self.config.subsets:
            self._examine_subsets(attribute)
        else:
            self._examine_branches(attribute)

    def _examine_thresholds(self, attribute: Index, index: Index, rival: float) -> None:
        """Scan a line of the workspace's entries or, if `index` is 0, the histogram."""
        self.thresholds.begin(attribute, index)
        if index:
            self.thresholds.sum_known()
        self.criterion.begin()
        minimum = self.config.min_leaf
        if self.config.scaled_minimum:
            scaled = MIN_SIDE_SHARE * self.criterion.known_weight / self.workspace.columns.class_count
            if scaled - minimum >= EPSILON:
                minimum = MIN_SIDE_LIMIT if scaled - MIN_SIDE_LIMIT > EPSILON else scaled
        self.candidates.minimum[attribute] = minimum
        scale = self.workspace.total * self.criterion.unit
        margin = self.config.tolerance * scale
        penalized = self.config.penalize_thresholds
        if not index:
            self.thresholds.scan_histogram(self.histogram, minimum, margin)
        else:
            least = max(rival * scale - CLEAR_LEAD * margin, 0.0)
            self.thresholds.scan_index(minimum, margin, least, penalized and not self.thorough)
            if penalized and self.thorough:
                self.thresholds.count_boundaries()
            if self.config.until_pure and self.thresholds.gain == 0 and least == 0:  # A rival with gain wins anyway.
                self.thresholds.keep_middle()
        bits = log2(self.thresholds.boundaries) if penalized and self.thresholds.gain > 0 else 0.0
        self._record(attribute, self.thresholds.gain, bits)
        self._record_sides(attribute, self.thresholds.left_weight)
        self.candidates.valid[attribute] = self.candidates.gain[attribute] >= self.config.tolerance
        if self.config.scaled_minimum and self.candidates.valid[attribute]:
            self.candidates.valid[attribute] = self.workspace.has_known_rows(attribute, 2 * minimum - EPSILON)
        self._offer_fallback(attribute, self.thresholds.above > 0)
        self.candidates.below[attribute] = self.thresholds.below
        self.candidates.above[attribute] = self.thresholds.above

    def _examine_branches(self, attribute: Index) -> None:
        """Score the test with a branch for each value."""
        self.criterion.begin()
        purity: float = 0
        terms: float = 0
        large_enough: Index = 0
        for value in range(self.histogram.size):
            weight = self.histogram.weights[value]
            purity += self.criterion.purity(self.histogram.cells, self.histogram.starts[value], weight)
            terms += self.criterion.term(weight)
            large_enough += weight > self.config.min_leaf - EPSILON
        self._record(attribute, purity - self.criterion.known_purity, 0)
        self.candidates.split_information[attribute] = self.criterion.split_information(terms, self.workspace.total)
        if self.config.min_leaf == 0:  # Then J48 counts the empty branches too.
            large_enough = self.workspace.columns.size[attribute]
        self.candidates.valid[attribute] = large_enough >= 2
        self._offer_fallback(attribute, large_enough >= 2)

    def _examine_subsets(self, attribute: Index) -> None:
        """Find the best test with two branches."""
        self.criterion.begin()
        total = self.workspace.total
        if self.config.one_value:
            self.subsets.best_value(self.config.min_leaf, self.config.tolerance, total, self.config.by_ratio)
        else:
            self.subsets.best_subset(self.config.min_leaf, self.config.tolerance * total * self.criterion.unit)
        has_many: Flag = self.workspace.columns.size[attribute] > self.config.most_free_values
        penalized: Flag = self.config.penalize_subsets or has_many
        penalty = self._subset_penalty() if penalized else 0.0
        self._record(attribute, self.subsets.gain, penalty)
        self._record_sides(attribute, self.subsets.left_weight)
        self.candidates.valid[attribute] = self.subsets.found
        self._offer_fallback(attribute, self.subsets.found)
        if penalized and self.candidates.gain[attribute] < self.config.tolerance:
            self.candidates.valid[attribute] = False

    def _subset_penalty(self) -> float:
        """What the best subset would gain by chance, in the unit of the gain times the node's weight.

        Under entropy these are the bits that name it. Otherwise each value past the second would remove one row's worth
        of the impurity, as in an analysis of variance. A row that was drawn twice is still only one observation.
        """
        if self.criterion.kind == ENTROPY:
            return self.subsets.bits
        impurity: float = 1  # Under squared error, gains are shares of the variance.
        if self.criterion.kind == GINI:
            impurity -= self.criterion.known_purity / self.criterion.known_weight
        return max(self.histogram.size - 2, 0) * impurity * self.workspace.squared_weights / self.workspace.total

    def _offer_fallback(self, attribute: Index, allowed: Flag) -> None:
        """A test without gain is of use only if the rows whose value is known differ, as the others go both ways."""
        differ: Flag = False
        if allowed and self.config.until_pure:
            classes: Index = 0
            for c in range(self.criterion.classes):
                classes += self.criterion.known[c] > EPSILON
            all_known: Flag = self.criterion.known_weight > self.workspace.total - EPSILON
            differ = all_known if self.workspace.columns.numeric_target else classes > 1
        self.candidates.fallback[attribute] = differ

    def _record(self, attribute: Index, raw_gain: float, penalty: float) -> None:
        """Turn a raw gain into the textbook's, and take off a `penalty`, which is given for the whole node."""
        total = self.workspace.total
        gain = raw_gain / (total * self.criterion.unit)
        if gain * self.criterion.known_weight < self.config.tolerance:
            gain = 0
        penalty /= total
        self.candidates.gain[attribute] = gain - penalty
        self.candidates.penalty[attribute] = penalty

    def _record_sides(self, attribute: Index, left_weight: float) -> None:
        """Work out a two-way test's split information, if anyone will look at it."""
        if self.config.by_ratio or self.thorough:
            terms = self.criterion.term(left_weight) + self.criterion.term(self.criterion.known_weight - left_weight)
            self.candidates.split_information[attribute] = self.criterion.split_information(terms, self.workspace.total)
