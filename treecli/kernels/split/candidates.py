"""How a learner wants its tests chosen, and the choice among the best test of each attribute."""

import cython
import numpy as np

if not cython.compiled:
    from math import pow

    from treecli.kernels.arrays import Bytes, Floats, Index, Ints
    from treecli.kernels.constants import (
        AVERAGE_GAIN_SLACK,
        BELOW_AVERAGE,
        BELOW_MIN_GAIN,
        EPSILON,
        NOT_ALLOWED,
        ROW_MASK,
    )


class SplitConfig:
    """All that tells J48, ID3 and CART apart while they grow. Its arrays go by attribute."""

    def __init__(self, criterion: Index, many_valued: Bytes) -> None:
        self.criterion = criterion
        self.by_ratio = False  # Choose by gain ratio, among the tests with at least average gain.
        self.many_valued = many_valued  # These attributes are left out of that average.
        self.one_value = False  # Test a nominal attribute for one value,
        self.subsets = False  # or for a set of values. Otherwise each value gets a branch.
        self.min_leaf = 1.0  # At least two branches must have this weight.
        self.scaled_minimum = False  # C4.5 asks more than that of a threshold at a large node.
        self.penalize_thresholds = False  # Take the bits that it costs to name a threshold off its gain (MDL),
        self.penalize_subsets = False  # and likewise, under any criterion, for a set of nominal values,
        self.most_free_values = ROW_MASK  # or only for one of an attribute with more values than this.
        self.training_thresholds = False  # Lower each threshold from the midpoint to a training value.
        self.exact_cuts = True  # Subtree raising needs a threshold's rank to hold for other nodes' rows too.
        self.whole_rows = False  # Send missing values down one branch of a two-way test, and not down both in part.
        self.min_gain = 0.0
        self.until_pure = False  # Where no test gains, split all the same, because tests further down may.
        self.min_loss = EPSILON  # A node whose loss as a leaf is below this is not worth splitting.
        self.max_depth = -1
        self.drawn_attributes = 0  # A forest searches only this many, drawn at random. 0 stands for all of them.
        self.tolerance = EPSILON  # A score must beat the best so far by this much.
        self.has_costs = False
        self.costs: Floats = np.ones(many_valued.shape[0])  # They are scaled so that the cheapest attribute costs 1.
        self.steps: Floats = np.empty(0)  # Entropy on an index needs `thresholds.entropy_steps` here.


class Candidates:
    """The best test of each attribute at the current node. An attribute that is not an input is never `valid`."""

    def __init__(self, config: SplitConfig) -> None:
        attributes = config.many_valued.shape[0]
        self.config = config
        self.valid: Bytes = np.zeros(attributes, np.uint8)
        self.fallback: Bytes = np.zeros(attributes, np.uint8)  # The test may be taken `until_pure`, even without gain.
        self.gain: Floats = np.zeros(attributes)  # The penalty has been taken off.
        self.penalty: Floats = np.zeros(attributes)
        self.split_information: Floats = np.zeros(attributes)
        self.below: Ints = np.zeros(attributes, np.int32)  # These are the ranks on either side of a threshold.
        self.above: Ints = np.zeros(attributes, np.int32)
        self.minimum: Floats = np.zeros(attributes)  # A threshold had to leave this weight on each side.
        self.score: Floats = np.zeros(attributes)  # The choice went by this. If negative, it says why a test was out.
        self.mean_gain = 0.0

    def choose(self, variance: float) -> Index:
        """Return the winning attribute, or -1. Gains are shares of the node's `variance`, which is 1 for classes."""
        if variance == 0:
            return -1
        total: float = 0
        averaged: Index = 0
        for attribute in range(self.valid.shape[0]):
            self.score[attribute] = NOT_ALLOWED
            if self.valid[attribute] and not self.config.many_valued[attribute]:
                total += self.worth(attribute)
                averaged += 1
        self.mean_gain = total / max(averaged, 1)
        if self.config.by_ratio and averaged == 0:
            return self._fall_back()
        winner: Index = -1
        best: float = 0
        for attribute in range(self.valid.shape[0]):
            if not self.valid[attribute]:
                continue
            if self.gain[attribute] * variance < self.config.min_gain:
                self.score[attribute] = BELOW_MIN_GAIN
                continue
            score = self.worth(attribute)
            if self.config.by_ratio:
                # The ratio alone would favour tests that hardly split the rows at all.
                if score < self.mean_gain - AVERAGE_GAIN_SLACK:
                    self.score[attribute] = BELOW_AVERAGE
                    continue
                information = self.split_information[attribute]
                score = score / information if information > 0 else 0.0
            self.score[attribute] = score
            if score - best > self.config.tolerance / self.config.costs[attribute]:
                winner, best = attribute, score
        return winner if winner >= 0 else self._fall_back()

    def _fall_back(self) -> Index:
        """The attribute to split by when none wins, or -1. Of those without gain it is the first of the cheapest."""
        winner: Index = -1
        best: float = 0
        for attribute in range(self.valid.shape[0] if self.config.until_pure else 0):
            score = (self.gain[attribute] + self.config.tolerance) / self.config.costs[attribute]
            if self.fallback[attribute] and score > best:
                winner, best = attribute, score
        return winner

    def worth(self, attribute: Index) -> float:
        """The gain or, where attributes have costs, Núñez's information cost function."""
        if self.config.has_costs:
            return (pow(2, self.gain[attribute]) - 1) / self.config.costs[attribute]
        return self.gain[attribute]
