"""A learner with its settings: all that it takes to turn rows into a model."""

from collections.abc import Callable
from dataclasses import field, replace
from importlib import import_module
from typing import TYPE_CHECKING, Any

import numpy as np

from treecli.data.options import ReadOptions
from treecli.data.sample import Sample
from treecli.data.table import Table
from treecli.kernels.arrays import Floats
from treecli.kernels.constants import EPSILON, LEAF
from treecli.learn.catalog import LEARNERS, learner_name, options_of
from treecli.learn.options import Settings, resolve
from treecli.models.model import Body, Model, Training
from treecli.models.tree import Tree
from treecli.support.errors import DataError
from treecli.support.records import record

if TYPE_CHECKING:
    from treecli.learn.tree.learners import Observer
    from treecli.models.cuts import Cuts


@record
class Recipe:
    """Its settings are complete and checked."""

    learner: str
    settings: dict[str, Any]
    files: dict[str, Any] = field(default_factory=dict)  # the content of each setting that names a file

    @classmethod
    def of(cls, learner: str = "j48", **given: Any) -> "Recipe":
        name = learner_name(learner)
        return cls(name, resolve(options_of(name, given.get("tree")), given, name))

    def __str__(self) -> str:
        """The learner with the options that differ from its defaults, as they could be typed."""
        words = [self.learner]
        for option in options_of(self.learner, self.settings.get("tree")):
            value = self.settings.get(option.name)
            if value not in (None, option.default) and value is not False:
                flag = option.flags[0] if len(option.flags[0]) == 2 else option.long_flag
                words += [flag] if value is True else [flag, str(value)]
        return " ".join(words)

    @property
    def paths(self) -> dict[str, str]:
        """The files that the settings name."""
        options = options_of(self.learner, self.settings.get("tree"))
        return {o.name: self.settings[o.name] for o in options if o.kind is str and self.settings[o.name]}

    @property
    def learns_from_costs(self) -> bool:
        """Whether a cost matrix shapes the model, and is not only for an evaluation to report."""
        return bool(self.settings["minimize_cost"])

    def for_table(self, table: Table, reading: ReadOptions) -> "Recipe":
        """Read the files that the settings name, once for all the models that this table's rows will train."""
        if self.files or not self.paths:
            return self
        from treecli.data.costs import read_attribute_costs, read_cost_matrix
        from treecli.data.match import read_matching_table

        schema = table.schema
        readers: dict[str, Callable[[str], Any]] = {
            "cost_matrix": lambda path: read_cost_matrix(path, schema.classes),
            "attribute_costs": lambda path: read_attribute_costs(path, schema),
            "validation": lambda path: read_matching_table(path, schema, reading, schema.inputs),
        }
        return replace(self, files={name: readers[name](path) for name, path in self.paths.items()})

    def fit(self, sample: Sample, observer: "Observer | None" = None) -> Model:
        """Only the greedy tree learners take an observer."""
        if sample.class_weights.sum() < EPSILON:
            raise DataError("no row to train on has a class and a weight", sample.table.source)
        training = Training(len(sample.labelled), tuple(sample.class_weights.tolist()))
        seen, settings, cuts = self.as_the_learner_sees(sample)
        learn = learning_function(self.learner)
        body = learn(seen, settings, observer) if observer else learn(seen, settings)
        mistake_costs = settings["cost_matrix"] if settings["minimize_cost"] else None
        prices = self.files.get("attribute_costs", {})
        return Model(sample.schema, self.learner, self.settings, body, training, mistake_costs, prices, cuts)

    def as_the_learner_sees(self, sample: Sample) -> tuple[Sample, Settings, "Cuts | None"]:
        """The rows and the settings after balancing and discretizing, and the cuts that were used."""
        settings = self.settings | self.files
        if settings["balance"]:
            if (validation := settings.get("validation")) is not None:
                weights = _balanced(validation, validation.weights, sample.class_weights)
                settings["validation"] = replace(validation, weights=weights)
            sample = replace(sample, weights=_balanced(sample.table, sample.weights, sample.class_weights))
        if not settings["discretize"]:
            return sample, settings, None
        from treecli.learn.discretize.methods import learn_cuts

        cuts = learn_cuts(sample, sample.schema.inputs, settings["discretize"], settings)
        if settings.get("validation") is not None:
            settings["validation"] = cuts.apply(settings["validation"], settings["validation"].all_rows())
        # RIPPER's random numbers depend on how the labels are spelled.
        binned = replace(cuts.apply(sample.table, sample.rows), schema=cuts.schema(sample.schema, "weka"))
        return Sample(binned, binned.all_rows(), sample.weights[sample.rows]), settings, cuts

    def train(self, table: Table, reading: ReadOptions) -> Model:
        """A model of the whole table, which knows its training accuracy."""
        sample = Sample.of(table)
        return with_accuracy(self.for_table(table, reading).fit(sample), sample)


def with_accuracy(model: Model, sample: Sample) -> Model:
    return replace(model, training=replace(model.training, accuracy=_accuracy(model, sample)))


def _accuracy(model: Model, sample: Sample) -> float:
    tree, total = model.body, sample.class_weights.sum()
    if type(tree) is Tree and not model.settings["balance"] and not sample.table.gap_shares[list(tree.tested())].any():
        leaves = np.flatnonzero(tree.kind == LEAF)
        if tree.weight[leaves].sum() == total:  # each row is in one leaf, and so need not be sent down again
            return min(float(tree.counts[leaves, model.verdicts(tree)[leaves]].sum() / total), 1.0)
    return model.accuracy(sample.table, sample.labelled)


def learning_function(learner: str) -> Callable[..., Body]:
    module, _, name = LEARNERS[learner].function.partition(":")
    function: Callable[..., Body] = getattr(import_module(module), name)
    return function


def _balanced(table: Table, weights: Floats, class_weights: Floats) -> Floats:
    """Reweight rows so that the classes that occur in training share its total weight equally."""
    factors = np.ones(len(table.schema.classes) + 1)  # the last is for rows without a class
    occurring = np.flatnonzero(class_weights)
    factors[occurring] = class_weights.sum() / len(occurring) / class_weights[occurring]
    return weights * factors[table.classes]
