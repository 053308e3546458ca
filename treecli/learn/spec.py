"""A learner as the user names it: an algorithm from the catalog, and the settings that say what goes around it."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

from treecli.data.costs import read_attribute_costs, read_cost_matrix
from treecli.data.reading.matching import read_matching_table
from treecli.data.reading.options import ReadOptions
from treecli.data.sample import Sample
from treecli.data.table import Table
from treecli.learn.algorithms import algorithm
from treecli.learn.catalog import learner_name, options_of
from treecli.learn.learner import BaseLearner, Learner, Observer
from treecli.learn.options import resolve
from treecli.learn.wrappers import Balanced, CostMinimizing, Discretized
from treecli.models.model import Model


@dataclass(frozen=True, eq=False)
class LearnerSpec(Learner):
    """Its settings are complete and checked. It is plain data, and so can be sent to another process."""

    learner: str
    settings: dict[str, Any]
    files: dict[str, Any] = field(default_factory=dict)  # the content of each setting that names a file

    @classmethod
    def of(cls, learner: str = "j48", **given: Any) -> "LearnerSpec":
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

    def for_table(self, table: Table, reading: ReadOptions) -> "LearnerSpec":
        """Read the files that the settings name, once for all the models that this table's rows will train."""
        if self.files or not self.paths:
            return self
        schema = table.schema
        readers: dict[str, Callable[[str], Any]] = {
            "cost_matrix": lambda path: read_cost_matrix(path, schema.classes),
            "attribute_costs": lambda path: read_attribute_costs(path, schema),
            "validation": lambda path: read_matching_table(path, schema, reading, schema.inputs),
        }
        return replace(self, files={name: readers[name](path) for name, path in self.paths.items()})

    def build(self) -> Learner:
        """Put the wrappers around the algorithm, from the inside out."""
        settings = self.settings
        learner: Learner = BaseLearner(
            self.learner, algorithm(self.learner), settings, self.files.get("attribute_costs", {})
        )
        if settings["discretize"]:
            learner = Discretized(learner, settings["discretize"], settings)
        if settings["balance"]:
            learner = Balanced(learner)
        if settings["minimize_cost"]:
            learner = CostMinimizing(learner, self.files["cost_matrix"])
        return learner

    def fit(self, sample: Sample, observer: Observer = None) -> Model:
        if (validation := self.files.get("validation")) is not None:
            sample = replace(sample, validation=Sample.of(validation))
        return self.build().fit(sample, observer)

    def train(self, table: Table, reading: ReadOptions) -> Model:
        """Learn a model of the whole table, which knows its score on that table."""
        sample = Sample.of(table)
        return self.for_table(table, reading).fit(sample).scored(sample)
