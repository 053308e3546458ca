"""Matching many rules at once. Each row has a bit for each rule, 63 to a word, and each attribute clears some."""

import cython
import numpy as np

if not cython.compiled:
    from math import isnan

    from treecli.kernels.arrays import Flag, FloatGrid, Floats, Index, IntGrid, Ints, Long, LongGrid
    from treecli.kernels.constants import EPSILON

# The powers of two leave different remainders when divided by 67.
BIT_OF_REMAINDER = np.argsort([0, *(pow(2, bit, 67) for bit in range(66))]).astype(np.int32) - 1


def lowest_bit(word: Long) -> Index:
    """The position of the lowest bit that is set."""
    return cython.cast(Index, BIT_OF_REMAINDER[(word & -word) % 67])


def narrow_by_numbers(matches: LongGrid, passed: LongGrid, numbers: Floats, thresholds: Floats) -> None:
    """Keep each row's bits for the rules that its number passes. `passed` has them by range, and last for NaN."""
    with cython.nogil:
        for i in range(numbers.shape[0]):
            value = numbers[i]
            place: Index = 0
            count: Index = thresholds.shape[0]
            while count > 1:
                half = count >> 1
                place += half * (thresholds[place + half - 1] < value)
                count -= half
            if isnan(value):
                place = passed.shape[0] - 1
            for word in range(matches.shape[1]):
                matches[i, word] &= passed[place, word]


def narrow_by_values(matches: LongGrid, passed: LongGrid, codes: Ints) -> None:
    """Do the same for nominal values. All those past the end of `passed` share its last line but one."""
    with cython.nogil:
        for i in range(codes.shape[0]):
            place: Index = passed.shape[0] - 1 if codes[i] < 0 else min(codes[i], passed.shape[0] - 2)
            for word in range(matches.shape[1]):
                matches[i, word] &= passed[place, word]


class RuleCombiner:
    """Shares each row out among the rules that it matches: to `everyone`, or in turn until nothing is left of it.

    A rule's conditions from `starts` are on `attributes`, and pass `shares` of a missing value.
    """

    def __init__(
        self, codes: IntGrid, rows: Ints, starts: Ints, attributes: Ints, shares: Floats, everyone: Flag
    ) -> None:
        self.codes, self.rows = codes, rows
        self.starts, self.attributes, self.shares = starts, attributes, shares
        self.everyone = everyone
        self.remaining: Floats = np.ones(rows.shape[0])
        self.most: Floats = np.zeros(rows.shape[0])
        self.credited: Ints = np.empty(starts.shape[0], np.int32)
        self.credit: Floats = np.empty(starts.shape[0])

    def blend(self, matches: LongGrid, first: Index, votes: FloatGrid, blended: FloatGrid, strongest: IntGrid) -> None:
        """`strongest` receives 1 + the rule with the most credit or, for `everyone`, with the most for each class."""
        with cython.nogil:
            for i in range(matches.shape[0]):
                for position in range(self._credit(matches, i, first)):
                    rule, credit = self.credited[position], self.credit[position]
                    for c in range(votes.shape[1]):
                        blended[i, c] += credit * votes[rule, c]
                        if self.everyone and votes[rule, c] > (votes[strongest[i, c] - 1, c] if strongest[i, c] else 0):
                            strongest[i, c] = rule + 1
                    if not self.everyone and credit > self.most[i] * (1 + 1e-9):
                        strongest[i, 0], self.most[i] = rule + 1, credit

    def add_statistics(
        self, matches: LongGrid, first: Index, classes: Ints, targets: Floats, weights: Floats, sums: FloatGrid
    ) -> None:
        """Add each row to the statistics of its rules. `targets` is empty unless they are numeric."""
        with cython.nogil:
            for i in range(matches.shape[0]):
                row = self.rows[i]
                for position in range(self._credit(matches, i, first)):
                    rule, weight = self.credited[position], self.credit[position] * weights[row]
                    sums[rule, classes[row]] += weight
                    if targets.shape[0]:
                        sums[rule, 1] += weight * targets[row]
                        sums[rule, 2] += weight * targets[row] * targets[row]

    def _credit(self, matches: LongGrid, i: Index, first: Index) -> Index:
        """List the rules of one group that get a part of a row, and return how many they are."""
        row = self.rows[i]
        count: Index = 0
        for position in range(matches.shape[1]):
            word: Long = matches[i, position]
            while word and self.remaining[i] > EPSILON:
                rule = first + 63 * position + lowest_bit(word)
                word &= word - 1
                coverage: float = 1
                for condition in range(self.starts[rule], self.starts[rule + 1]):
                    if self.codes[self.attributes[condition], row] < 0:
                        coverage *= self.shares[condition]
                if coverage > EPSILON:
                    self.credited[count], self.credit[count] = rule, self.remaining[i] * coverage
                    count += 1
                    if not self.everyone:
                        self.remaining[i] *= 1 - coverage
        return count
