"""Which rows train and which test, and running a learner on them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from treecli.data.folds import (
    CountedFold,
    Fold,
    cross_validation_folds,
    folds_of_counts,
    percentage_split,
    split_of_counts,
    unit_count,
)
from treecli.data.sample import Sample
from treecli.data.table import Table
from treecli.kernels.arrays import FloatGrid, Floats, Ints
from treecli.learn.recipe import Recipe
from treecli.models.model import Model
from treecli.support import progress
from treecli.support.errors import DataError, OptionError, notice
from treecli.support.threads import in_threads

DEFAULT_FOLDS = 10


@dataclass(eq=False)
class Plan:
    """Stratified cross-validation, unless `split` gives the percentage of rows to train on."""

    folds: int | None = None
    seed: int = 1
    leave_one_out: bool = False
    split: float | None = None
    preserve_order: bool = False

    def __post_init__(self) -> None:
        ways = {"--folds": self.folds, "--leave-one-out": self.leave_one_out or None, "--split": self.split}
        chosen = [flag for flag, value in ways.items() if value is not None]
        if len(chosen) > 1:
            raise OptionError(f"{' and '.join(chosen)} contradict each other")
        if self.preserve_order and self.split is None:
            raise OptionError("--preserve-order needs --split")
        if self.folds is not None and self.folds < 2:
            raise OptionError(f"-x (--folds) must be at least 2, not {self.folds}")
        if self.split is not None and not 0 < self.split < 100:
            raise OptionError(f"--split must be a percentage between 0 and 100, not {self.split:g}")
        if self.split is not None and self.split < 1:
            raise OptionError(f"--split is a percentage, from 1; for that share write --split {100 * self.split:g}")

    def fold_count(self, table: Table) -> int:
        if self.split is not None:
            return 1
        if table.counted and self.leave_one_out:
            raise DataError("the weights count instances, so a row is not one to leave out; use --folds", table.source)
        units = int(table.weights.sum()) if table.counted else unit_count(table, table.all_rows())
        if units < (self.folds or 2):
            raise DataError(f"{units} {_units(table)} are too few for {self.folds or 2} folds", table.source)
        if units < DEFAULT_FOLDS and not (self.folds or self.leave_one_out):
            notice(f"{table.source} has only {units} {_units(table)}, so each is left out in turn")
        return units if self.leave_one_out else self.folds or min(DEFAULT_FOLDS, units)

    def folds_of(self, table: Table) -> Iterator[Fold | CountedFold]:
        if self.split is None and table.counted:
            return folds_of_counts(table, self.fold_count(table), self.seed)
        if self.split is None:
            return cross_validation_folds(table, table.all_rows(), self.fold_count(table), self.seed)
        seed = None if self.preserve_order else self.seed
        fold: Fold | CountedFold
        if table.counted:
            fold = split_of_counts(table, self.split, seed)
        else:
            fold = percentage_split(table, table.all_rows(), self.split, seed)
        if not (len(fold.training) and len(fold.test)):
            raise DataError(f"there are too few {_units(table)} for --split {self.split:g}", table.source)
        return iter([fold])

    def description(self, table: Table) -> str:
        if self.split is not None:
            order = "in the file's order" if self.preserve_order else f"seed {self.seed}"
            units = _units(table) if table.counted else "rows"
            return f"trained on {self.split:g}% of the {units} and tested on the rest, {order}"
        count = self.fold_count(table)
        if table.counted:
            return f"stratified {count}-fold cross-validation of the {_units(table)}, seed {self.seed}"
        if count == len(table):
            return "leave-one-out cross-validation"
        return f"{'stratified' if table.groups is None else 'grouped'} {count}-fold cross-validation, seed {self.seed}"


def _units(table: Table) -> str:
    return "counted instances" if table.counted else "rows" if table.groups is None else "groups"


class Trial(NamedTuple):
    """What one model said about the rows that it was tested on."""

    rows: Ints
    predicted: Ints
    probabilities: FloatGrid
    training_weights: Floats  # of each class
    size: int  # of the model
    test_costs: Floats | None  # of each row, where attributes have costs
    counts: Floats | None = None  # of each row, where only some of its instances were tested


def try_model(model: Model, table: Table, rows: Ints) -> Trial:
    prediction = model.predict(table, rows)
    costs = model.test_costs(table, rows) if model.attribute_costs else None
    weights = np.array(model.training.class_weights)
    return Trial(rows, prediction.classes, prediction.probabilities, weights, model.body.size, costs)


def run_fold(recipe: Recipe, sample: Sample, fold: Fold | CountedFold) -> Trial:
    if isinstance(fold, Fold):
        return try_model(recipe.fit(sample.select(fold.training)), sample.table, fold.test)
    model = recipe.fit(replace(sample, rows=fold.training, weights=sample.weights - fold.test_counts))
    return try_model(model, sample.table, fold.test)._replace(counts=fold.test_counts[fold.test])


def run_plan(recipe: Recipe, table: Table, plan: Plan) -> list[Trial]:
    count, sample = plan.fold_count(table), Sample.of(table)
    if count == 1:  # on this thread, so that the tree can have them all
        return [run_fold(recipe, sample, fold) for fold in plan.folds_of(table)]
    trials = []
    with progress.task("Cross-validating", count) as task:
        for trial in in_threads(lambda fold: run_fold(recipe, sample, fold), plan.folds_of(table)):
            trials.append(trial)
            task.advance()
    return trials
