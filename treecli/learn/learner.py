"""What every learner is. Wrappers take a learner and are learners, so they can be put around each other."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from treecli.data.sample import Sample
from treecli.kernels.constants import EPSILON
from treecli.learn.options import Settings
from treecli.models.hypothesis import Hypothesis
from treecli.models.model import Model, Training
from treecli.models.tree import Tree
from treecli.support.errors import DataError

# An algorithm calls this with an event at each stage of its work, which is how `explain` knows what it did.
type Observer = Callable[[object], None] | None
type Algorithm = Callable[[Sample, Settings, Observer], Hypothesis]
# The algorithm of a learner that has the option --tree gets that tree learner's as its first argument.
type TreeAlgorithm = Callable[[Sample, Settings, Observer], Tree]


class Learner(ABC):
    @abstractmethod
    def fit(self, sample: Sample, observer: Observer = None) -> Model:
        """Learn from the sample's rows and from nothing else, so that a test fold cannot leak into the model."""


@dataclass(eq=False, repr=False)
class BaseLearner(Learner):
    """An algorithm with its settings, and nothing around it."""

    name: str
    algorithm: Algorithm
    settings: dict[str, Any]
    attribute_costs: dict[str, float]  # The settings have only the name of their file.

    def fit(self, sample: Sample, observer: Observer = None) -> Model:
        check_trainable(sample)
        hypothesis = self.algorithm(sample, self.settings | {"attribute_costs": self.attribute_costs}, observer)
        training = Training.of(sample)
        return Model(sample.schema, self.name, self.settings, hypothesis, training, None, self.attribute_costs)


def check_trainable(sample: Sample) -> None:
    if sample.weight < EPSILON:
        raise DataError("no row to train on has a target and a weight", sample.table.source)
