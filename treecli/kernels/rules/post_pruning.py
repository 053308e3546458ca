"""Simplifying rules, and giving them points."""

from typing import Any

import cython
import numpy as np

if not cython.compiled:
    from math import exp, log

    from treecli.kernels.arrays import Bytes, FloatGrid, Floats, Index, Ints, Long, LongGrid
    from treecli.kernels.prune.error_estimate import ErrorEstimate
    from treecli.kernels.rules.matching import lowest_bit


def simplify(passes: LongGrid, classes: Ints, weights: Floats, label: Index, estimator: ErrorEstimate) -> Any:
    """Drop one condition after another while that lowers the estimated error rate. Return which are kept.

    `passes` has a row of bits for each condition: bit b of word w is for place 64 w + b of `classes` and `weights`.
    """
    count = passes.shape[0]
    kept: Bytes = np.ones(count, np.uint8)
    tallies: FloatGrid = np.zeros((count + 1, 2))  # (right, wrong) of the rows that only this condition keeps out
    with cython.nogil:
        for _ in range(count - 1):
            for condition in range(count + 1):
                tallies[condition, 0] = tallies[condition, 1] = 0
            for word in range(passes.shape[1]):
                all_pass: Long = 0x7FFFFFFFFFFFFFFF
                all_but_one: Long = 0
                for condition in range(count):
                    if kept[condition]:
                        all_but_one = (all_but_one & passes[condition, word]) | (all_pass & ~passes[condition, word])
                        all_pass &= passes[condition, word]
                for condition in range(count + 1 if all_but_one | all_pass else 0):
                    bits: Long = all_pass
                    if condition < count:
                        bits = all_but_one & ~passes[condition, word] if kept[condition] else 0
                    while bits:
                        place = 64 * word + lowest_bit(bits)
                        bits &= bits - 1
                        wrong: Index = 1 if classes[place] != label else 0
                        tallies[condition, wrong] += weights[place]
            right, errors = tallies[count, 0], tallies[count, 1]
            least: float = estimator.of(right + errors, errors) / (right + errors) if right + errors > 1e-6 else 2.0
            dropped: Index = -1
            for condition in range(count):
                covered = right + errors + tallies[condition, 0] + tallies[condition, 1]
                if kept[condition] and covered > 1e-6:
                    rate = estimator.of(covered, errors + tallies[condition, 1]) / covered
                    if rate <= least:
                        least, dropped = rate, condition
            if dropped < 0:
                break
            kept[dropped] = False
    return np.asarray(kept)


def places_of(passes: LongGrid) -> Any:
    """Where all the conditions pass."""
    places: Ints = np.empty(64 * passes.shape[1], np.int32)
    count: Index = 0
    with cython.nogil:
        for word in range(passes.shape[1]):
            bits: Long = passes[0, word]
            for condition in range(1, passes.shape[0]):
                bits &= passes[condition, word]
            while bits:
                places[count] = 64 * word + lowest_bit(bits)
                bits &= bits - 1
                count += 1
    return np.array(np.asarray(places)[:count])


class ClassScores:
    """Each row's odds on each class, as e to the power of the scores that rules have given it."""

    def __init__(self, classes: Ints, weights: Floats, class_count: Index, ridge: float) -> None:
        self.classes, self.weights, self.ridge = classes, weights, ridge
        self.odds: FloatGrid = np.ones((class_count, classes.shape[0]))
        self.totals: Floats = np.full(classes.shape[0], float(class_count))
        self.chances: Floats = np.empty(classes.shape[0])
        self.own_weights: Floats = np.empty(classes.shape[0])

    def add(self, places: Ints, label: Index, score: float) -> None:
        growth = exp(score) - 1
        with cython.nogil:
            for i in range(places.shape[0]):
                self.totals[places[i]] += self.odds[label, places[i]] * growth
                self.odds[label, places[i]] *= 1 + growth

    def best_score(self, places: Ints, label: Index) -> tuple[float, float]:
        """The score that a further rule should give, and by how many nats the training classes become likelier."""
        right: float = 0
        score: float = 0
        with cython.nogil:
            for i in range(places.shape[0]):
                place = places[i]
                self.chances[i] = min(self.odds[label, place] / max(self.totals[place], 1.0), 1.0)
                self.own_weights[i] = self.weights[place]
                right += self.weights[place] * (self.classes[place] == label)
            for _ in range(12):  # Newton's method, in steps short enough not to overshoot
                factor = exp(score)
                slope: float = right - self.ridge * score
                curvature: float = self.ridge
                for i in range(places.shape[0]):
                    chance = self.chances[i] * factor / (1 + self.chances[i] * (factor - 1))
                    slope -= self.own_weights[i] * chance
                    curvature += self.own_weights[i] * chance * (1 - chance)
                step: float = max(min(slope / curvature, 2.0), -min(score, 1.0))
                score += step
                if -0.15 < step < 0.15:
                    break
            gain: float = right * score - self.ridge * score * score / 2
            factor = exp(score)
            for i in range(places.shape[0] if score > 0 else 0):
                gain -= self.own_weights[i] * log(1 + self.chances[i] * (factor - 1))
        return score, gain
