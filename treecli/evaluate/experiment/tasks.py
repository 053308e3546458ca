"""The unit of work: some folds of one run of one learner on one table. It is the same on a thread and on a cluster."""

import math
import time
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from treecli.data.folds import Fold, percentage_split
from treecli.data.sample import Sample
from treecli.data.table import Table
from treecli.evaluate.measures import MEASURES
from treecli.evaluate.metrics import evaluation_of
from treecli.evaluate.resampling import FoldPredictions, Resampling, run_fold
from treecli.learn.spec import LearnerSpec
from treecli.support.errors import DataError


class Workload(NamedTuple):
    """What all the tasks on one table share."""

    table: Table
    specs: list[LearnerSpec]
    test: Table | None = None  # If there is a test file, it is the only fold.

    @property
    def tested(self) -> Table:
        """The table that the test rows are in."""
        return self.table if self.test is None else self.test

    def fold_count(self, resampling: Resampling) -> int:
        return resampling.fold_count(self.table) if self.test is None else 1

    def folds(self, resampling: Resampling) -> Iterator[Fold]:
        if self.test is None:
            return resampling.folds_of(self.table)
        return iter([Fold(Sample.of(self.table), Sample.of(self.test))])


class Task(NamedTuple):
    learner: int
    resampling: Resampling  # It has the run's seed.
    folds: tuple[int, ...]
    measures: tuple[str, ...]
    keep_predictions: bool
    percent: int = 100  # A point of a learning curve trains on this share of each fold's training rows.


class FoldResult(NamedTuple):
    training_rows: int
    test_rows: int
    scores: dict[str, float]
    seconds: float = math.nan
    predictions: FoldPredictions | None = None


TaskResult = list[FoldResult] | str  # Text says why the task failed.
Executor = Callable[[Iterable[tuple[Workload, Task]]], Iterator[TaskResult]]


def run_task(workload: Workload, task: Task) -> TaskResult:
    try:
        folds = enumerate(islice(workload.folds(task.resampling), task.folds[-1] + 1))
        return [_measure(workload.specs[task.learner], fold, task) for index, fold in folds if index in task.folds]
    except DataError as error:
        return str(error)


def _measure(spec: LearnerSpec, fold: Fold, task: Task) -> FoldResult:
    if task.percent < 100:  # With one seed, each smaller share is a part of the larger ones.
        fold = fold._replace(training=percentage_split(fold.training, task.percent, task.resampling.seed).training)
    started = time.perf_counter()
    predictions = run_fold(spec, fold)
    seconds = time.perf_counter() - started
    scores = dict.fromkeys(task.measures, math.nan) | {"size": float(predictions.size)}
    if fold.test.weight > 0:
        evaluation = evaluation_of(fold.test.table, [predictions], mistake_costs=spec.files.get("cost_matrix"))
        scores = {name: float(MEASURES[name].of(evaluation)) for name in task.measures}
    kept = predictions if task.keep_predictions else None
    return FoldResult(len(fold.training.rows), len(fold.test.rows), scores, seconds, kept)
