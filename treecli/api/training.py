"""`treecli train` and `treecli rules`."""

from typing import Any

from treecli.api.classifier import Classifier
from treecli.api.parameters.arguments import public
from treecli.api.parameters.learners import LearnerChoice, training_spec
from treecli.api.parameters.reading import Data, single_threaded_if_small, take_reading, training_table


@public
def train(data: Data, learner: LearnerChoice = None, **options: Any) -> Classifier:
    """Learn a model from a file, from a pandas, Polars or pyarrow table, or from what liac-arff loads.

    `target` names the column to predict. With `tune=True`, cross-validation picks the settings from `grid`.
    """
    reading = take_reading(options)
    spec = training_spec(learner, options)
    with single_threaded_if_small(table := training_table(data, reading, spec)):
        return Classifier(spec.train(table, reading))
