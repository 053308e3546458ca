"""Bagging and AdaBoost.M1, which make an ensemble of any learner's trees. They give Weka's results."""

import math
from dataclasses import dataclass, replace

import numpy as np

from treecli.data.sample import Sample
from treecli.kernels.arrays import FloatGrid, Floats, Ints
from treecli.kernels.constants import EPSILON
from treecli.learn.ensembles.bags import Bootstrap
from treecli.learn.ensembles.out_of_bag import OutOfBagScores
from treecli.learn.learner import Learner, Observer, check_trainable
from treecli.learn.options import Settings
from treecli.models.ensemble import Ensemble, choices
from treecli.models.model import Model, Training
from treecli.support import progress
from treecli.support.errors import DataError
from treecli.support.threads import in_threads


@dataclass(eq=False, repr=False)
class Bagged(Learner):
    """It averages the models that its learner makes of bootstrap samples."""

    learner: Learner
    settings: Settings

    def fit(self, sample: Sample, observer: Observer = None) -> Model:
        check_trainable(sample)
        rows, count = sample.rows, self.settings["trees"]
        bootstrap = Bootstrap(sample, rows, self.settings["learner_seed"], self.settings["bag_size"])

        def fit_bag(number: int) -> tuple[Model, Ints, FloatGrid] | None:
            """A repeated row is one row of more weight, so its copies stay together if the learner holds rows out."""
            bag, weights = bootstrap.bag(number), np.zeros(len(sample.table))
            weights[rows] = bag.weights
            drawn = replace(sample, rows=rows[bag.weights > 0], weights=weights, instances=None)
            if drawn.weight < EPSILON:  # Only rows without a target were drawn.
                return None
            model = self.learner.fit(drawn)
            places = np.flatnonzero(bag.left_out).astype(np.int32)
            return model, places, model.predict(sample.table, rows[places]).scores

        models, scores = [], OutOfBagScores(sample, rows, sample.target.class_count)
        with progress.task("Bagging", count) as task:
            for model, places, of_member in filter(None, in_threads(fit_bag, range(count))):
                models.append(model)
                scores.add(places, of_member)
                task.advance()
        if not models:
            raise DataError("no bag has a row with a target; raise -I (--trees) or -P", sample.table.source)
        ensemble = Ensemble(tuple(model.hypothesis for model in models), None, scores.estimate())
        return replace(models[0], hypothesis=ensemble, training=Training.of(sample))


@dataclass(eq=False, repr=False)
class Boosted(Learner):
    """AdaBoost.M1. After each round, the rows that were misclassified get half of the total weight."""

    learner: Learner
    settings: Settings

    def fit(self, sample: Sample, observer: Observer = None) -> Model:
        check_trainable(sample)
        rows = sample.labelled
        weights, classes = sample.weights[rows], sample.target.classes[rows]
        models: list[Model] = []
        votes: list[float] = []
        with progress.task("Boosting", self.settings["trees"]) as task:
            for _ in range(self.settings["trees"]):
                by_row = np.zeros(len(sample.table))
                by_row[rows] = weights
                model = self.learner.fit(replace(sample, rows=rows, weights=by_row, given_weights=sample.weights))
                wrong = choices(model.predict(sample.table, rows).scores) != classes
                error = _total(weights * wrong) / _total(weights)
                if not EPSILON <= error <= 0.5 - EPSILON:
                    models = models or [model]
                    break
                odds = (1 - error) / error
                models.append(model)
                votes.append(math.log(odds))
                raised = np.where(wrong, weights * odds, weights)
                weights = raised * _total(weights) / _total(raised)
                task.advance()
        # A lone member has nobody to outvote, and gives its own probabilities.
        ensemble = Ensemble(tuple(model.hypothesis for model in models), np.array(votes) if len(models) > 1 else None)
        return replace(models[0], hypothesis=ensemble, training=Training.of(sample))


def _total(weights: Floats) -> float:
    """Add up in order, as Weka does. A difference in the last bit can change a later tree."""
    return float(weights.cumsum()[-1])
