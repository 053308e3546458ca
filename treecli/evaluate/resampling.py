"""Which rows train and which test, and running a learner on them."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from treecli.data.folds import Fold, cross_validation_folds, percentage_split, unit_count
from treecli.data.sample import Sample
from treecli.data.table import Table
from treecli.evaluate.options import DEFAULT_FOLDS, DEFAULT_SEED, ROLLING_FOLDS
from treecli.evaluate.rolling import even_shares, rolling_folds
from treecli.kernels.arrays import FloatGrid, Floats, Ints, NDArray
from treecli.learn.learner import Learner
from treecli.models.model import Model
from treecli.models.outcomes import Outcomes
from treecli.support import progress
from treecli.support.errors import DataError, OptionError, notice
from treecli.support.threads import in_threads


@dataclass(eq=False, repr=False)
class Resampling:
    """Cross-validation, unless `split` gives the percentage of rows to train on."""

    folds: int | None = None
    seed: int = DEFAULT_SEED
    leave_one_out: bool = False
    split: float | None = None
    preserve_order: bool = False
    time: str | None = None  # If this column is named, earlier rows train and later ones test.

    def __post_init__(self) -> None:
        ways = {"--folds": self.folds, "--leave-one-out": self.leave_one_out or None, "--split": self.split}
        chosen = [flag for flag, value in ways.items() if value is not None]
        if len(chosen) > 1:
            raise OptionError(f"{' and '.join(chosen)} contradict each other")
        if self.time is not None and (self.leave_one_out or self.preserve_order):
            rival = "--leave-one-out" if self.leave_one_out else "--preserve-order"
            raise OptionError(f"--time and {rival} contradict each other")
        if self.preserve_order and self.split is None:
            raise OptionError("--preserve-order needs --split")
        if self.folds is not None and self.folds < 2:
            raise OptionError(f"-x (--folds) must be at least 2, not {self.folds}")
        if self.split is not None and not 0 < self.split < 100:
            raise OptionError(f"--split must be a percentage between 0 and 100, not {self.split:g}")
        if self.split is not None and self.split < 1:
            raise OptionError(f"--split is a percentage, from 1; for that share write --split {100 * self.split:g}")

    def fold_count(self, table: Table) -> int:
        if self.time is not None:
            return len(self._in_time(table))
        if self.split is not None:
            return 1
        if table.counted and self.leave_one_out:
            raise DataError("the weights count instances, so a row is not one to leave out; use --folds", table.source)
        units = unit_count(Sample.of(table))
        if units < (self.folds or 2):
            raise DataError(f"{units} {_units(table)} are too few for {self.folds or 2} folds", table.source)
        if units < DEFAULT_FOLDS and not (self.folds or self.leave_one_out):
            notice(f"{table.source} has only {units} {_units(table)}, so each is left out in turn")
        return units if self.leave_one_out else self.folds or min(DEFAULT_FOLDS, units)

    def folds_of(self, table: Table) -> Iterator[Fold]:
        if self.time is not None:
            return iter(self._in_time(table))
        if self.split is None:
            return cross_validation_folds(Sample.of(table), self.fold_count(table), self.seed)
        fold = percentage_split(Sample.of(table), self.split, None if self.preserve_order else self.seed)
        if not (len(fold.training.rows) and len(fold.test.rows)):
            raise DataError(f"there are too few {_units(table)} for --split {self.split:g}", table.source)
        return iter([fold])

    def _in_time(self, table: Table) -> list[Fold]:
        shares = [self.split / 100] if self.split else even_shares(self.folds or ROLLING_FOLDS)
        return rolling_folds(Sample.of(table), shares)

    @property
    def time_description(self) -> str:
        if self.split is not None:
            return f"trained on the earliest {self.split:g}% by {self.time} and tested on the rest"
        return f"{self.folds or ROLLING_FOLDS} rolling folds by {self.time}, each trained on all earlier rows"

    def description(self, table: Table) -> str:
        if self.time is not None:
            return self.time_description
        if self.split is not None:
            order = "in the file's order" if self.preserve_order else f"seed {self.seed}"
            units = _units(table) if table.counted else "rows"
            return f"trained on {self.split:g}% of the {units} and tested on the rest, {order}"
        count = self.fold_count(table)
        stratified = "stratified " if table.target.class_count > 1 else ""
        if table.counted:
            return f"{stratified}{count}-fold cross-validation of the {_units(table)}, seed {self.seed}"
        if count == len(table):
            return "leave-one-out cross-validation"
        return f"{stratified if table.groups is None else 'grouped '}{count}-fold cross-validation, seed {self.seed}"


def _units(table: Table) -> str:
    return "counted instances" if table.counted else "rows" if table.groups is None else "groups"


class FoldPredictions(NamedTuple):
    """What one model said about the rows that it was tested on."""

    rows: Ints
    weights: Floats
    predicted: NDArray[Any]
    scores: FloatGrid
    prior: Outcomes  # This is the outcome of all the training rows together.
    size: int  # This counts the model's leaves or rules.
    test_costs: Floats | None  # Where attributes have costs, this is what each row's tests cost.
    positive: int | None = None
    weighs_classes: bool = False  # The model gives up accuracy on purpose, for a rare or costly class.


def predict_fold(model: Model, test: Sample) -> FoldPredictions:
    table, rows = test.table, test.rows
    predicted, scores, _ = model.predict(table, rows)
    costs = model.test_costs(table, rows) if model.attribute_costs else None
    prior, size = model.training.prior, model.hypothesis.size
    return FoldPredictions(
        rows, test.weights[rows], predicted, scores, prior, size, costs, model.positive, not model.predicts_likeliest
    )


def run_fold(learner: Learner, fold: Fold) -> FoldPredictions:
    return predict_fold(learner.fit(fold.training), fold.test)


def run_folds(learner: Learner, table: Table, resampling: Resampling) -> list[FoldPredictions]:
    count = resampling.fold_count(table)
    if count == 1:  # It runs on this thread, so that its tree can use all the others.
        return [run_fold(learner, fold) for fold in resampling.folds_of(table)]
    folds = []
    with progress.task("Cross-validating", count) as task:
        for fold in in_threads(lambda fold: run_fold(learner, fold), resampling.folds_of(table)):
            folds.append(fold)
            task.advance()
    return folds
