"""What a learner learns. Prediction, views and exports use these interfaces, and never ask which learner it was."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import replace
from enum import StrEnum
from typing import ClassVar, NamedTuple, Self

import numpy as np

from treecli.data.sample import Sample
from treecli.data.schema import Schema
from treecli.data.table import Table
from treecli.kernels.arrays import FloatGrid, Floats, Ints
from treecli.models.conditions import Condition
from treecli.models.linear import LinearModels
from treecli.models.outcomes import Distributions, Means, Outcomes, outcomes_of


class Hypothesis(ABC):
    """A function from rows to scores."""

    family: ClassVar[str]  # It is the key in the model file, and picks the formats that can show it.

    @property
    @abstractmethod
    def size(self) -> int:
        """The number of leaves that have training rows, or of rules."""

    @abstractmethod
    def tested(self) -> set[int]:
        """Return the attributes that it looks at."""

    @abstractmethod
    def predict(self, table: Table, rows: Ints) -> tuple[FloatGrid, Ints]:
        """Return each row's scores, and the node or rule that did most to decide them."""

    @abstractmethod
    def test_costs(self, table: Table, rows: Ints, attribute_costs: Floats) -> Floats:
        """Return what it costs to find out the attributes that each row is asked for."""

    @abstractmethod
    def importance(self, attributes: int) -> Floats:
        """Return how much each of the schema's attributes matters, in any unit."""

    @abstractmethod
    def members_and_votes(self) -> tuple[Sequence[RuleBased], Floats | None]:
        """Its members, and their votes unless their scores are averaged. A tree or a rule set is its only member."""

    @property
    @abstractmethod
    def class_factors(self) -> Floats | None:
        """If it was learned with weighted classes, these are the factors that it takes out of its probabilities."""

    @abstractmethod
    def with_factors(self, factors: Floats | None) -> Self:
        """Return the same hypothesis for the real rows, given those factors. With None it is as it was learned."""

    @property
    def takes_training_score(self) -> bool:
        """Whether a score on the training rows says anything of it."""
        return True

    def training_total(self, sample: Sample, costs: FloatGrid | None) -> float | None:
        """Return the target's `total_score` on the training rows, if that is known without predicting."""
        return None


class Combination(StrEnum):
    """How much of a row goes to each of the rules that it matches."""

    TREE = "tree"  # The rules exclude each other, but a missing value passes several, each in its share.
    FIRST = "list"  # The first rule that matches gets all of it. A missing value fails its condition.
    PARTIAL = "partial"  # Likewise, but a missing value passes in part, and later rules get the rest.
    ALL = "points"  # Every rule that matches gets all of it. A missing value fails its condition.


class Rule(NamedTuple):
    """A way to one of the places of a hypothesis's outcomes."""

    conditions: Sequence[Condition]  # There is one for each attribute tested.
    place: int
    number: int | None  # It counts from 1 in the order of printing. A tree's empty branches have none.


class Branch(NamedTuple):
    """A step from a node. It leads to a place's outcome if it is final, and otherwise to the node at that place."""

    conditions: Sequence[Condition]
    place: int
    is_final: bool


class RuleBased(Hypothesis):
    """A hypothesis that can be read as rules: a rule set, or a tree."""

    outcomes: Outcomes

    @property
    @abstractmethod
    def combination(self) -> Combination: ...

    @abstractmethod
    def rules(self, schema: Schema) -> Iterator[Rule]:
        """Yield all that it takes to work out any prediction, in the order of printing."""

    @abstractmethod
    def rule_at(self, place: int) -> Rule:
        """Return the rule for one of the places that `predict` names."""

    def number_at(self, place: int) -> int | None:
        """Return the `number` of the rule at a place."""
        return place + 1

    @abstractmethod
    def add_statistics(self, table: Table, rows: Ints, targets: Floats, weights: Floats, sums: FloatGrid) -> None:
        """Add labelled rows to the statistics of the places that they reach."""

    def members_and_votes(self) -> tuple[Sequence[RuleBased], Floats | None]:
        return [self], None

    @property
    def class_factors(self) -> Floats | None:
        return self.outcomes.factors if isinstance(self.outcomes, Distributions) else None

    def with_factors(self, factors: Floats | None) -> Self:
        assert isinstance(self.outcomes, Distributions)
        return replace(self, outcomes=self.outcomes.with_factors(factors))  # type: ignore[type-var]

    def branches_by_node(self, schema: Schema) -> Iterator[tuple[int, list[Branch]]]:
        """Yield the `rules` node by node, from place 0, so that rules which begin alike can share their first tests."""
        yield 0, [Branch(rule.conditions, rule.place, True) for rule in self.rules(schema)]

    def learned_conditions(self, place: int) -> Sequence[Condition]:
        """Return a rule's conditions as they were learned, perhaps several on one attribute. Weka prints these."""
        return self.rule_at(place).conditions

    def measured(self, sample: Sample) -> Outcomes:
        """Return the outcomes that other rows would give its places."""
        target, rows = sample.target, sample.labelled
        scaling = target.scaling(rows)
        sums = np.zeros((len(self.outcomes), target.width))
        self.add_statistics(sample.table, rows, target.scaled(scaling), sample.weights, sums)
        plain = outcomes_of(target, sums, scaling)
        if not (isinstance(self.outcomes, LinearModels) and isinstance(plain, Means)):
            return plain
        # A linear model's error does not follow from the sums of the target.
        models = replace(self.outcomes, counts=plain.counts, mean=plain.mean, deviation=plain.deviation)
        return models.with_errors(sample, rows, self.predict(sample.table, rows)[1])
