"""Fitting the points of rules that all vote, one rule at a time, by penalized maximum likelihood."""

import cython
import numpy as np

if not cython.compiled:
    from math import exp, log

    from treecli.kernels.arrays import FloatGrid, Floats, Index, Ints


class ClassScores:
    """Each row's odds on each class, as e to the power of the scores that rules have given it."""

    def __init__(self, classes: Ints, weights: Floats, class_count: Index, ridge: float) -> None:
        self.classes, self.weights, self.ridge = classes, weights, ridge
        self.odds: FloatGrid = np.ones((class_count, classes.shape[0]))
        self.totals: Floats = np.full(classes.shape[0], float(class_count))
        self.chances: Floats = np.empty(classes.shape[0])
        self.own_weights: Floats = np.empty(classes.shape[0])

    def add(self, places: Ints, rule_class: Index, score: float) -> None:
        """Give a class a further score in the rows at those places. A negative score takes a rule back."""
        growth = exp(score) - 1
        with cython.nogil:
            for i in range(places.shape[0]):
                self.totals[places[i]] += self.odds[rule_class, places[i]] * growth
                self.odds[rule_class, places[i]] *= 1 + growth

    def best_score(self, places: Ints, rule_class: Index) -> tuple[float, float]:
        """The score that a further rule should give, and by how many nats the training classes become likelier."""
        right: float = 0
        score: float = 0
        with cython.nogil:
            for i in range(places.shape[0]):
                place = places[i]
                self.chances[i] = min(self.odds[rule_class, place] / max(self.totals[place], 1.0), 1.0)
                self.own_weights[i] = self.weights[place]
                right += self.weights[place] * (self.classes[place] == rule_class)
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
