"""The unit of work: some folds of one run of one learner on one table. It is the same on a thread and on a cluster."""

import math
import time
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from treecli.data.table import Table
from treecli.evaluate.experiment.measures import MEASURES
from treecli.evaluate.metrics import evaluation_of
from treecli.evaluate.resampling import FoldPredictions, Resampling, run_fold
from treecli.learn.spec import LearnerSpec
from treecli.support.errors import DataError


class Workload(NamedTuple):
    """What all the tasks on one table share."""

    table: Table
    specs: list[LearnerSpec]


class Task(NamedTuple):
    learner: int
    plan: Resampling  # with the run's seed
    folds: tuple[int, ...]
    measures: tuple[str, ...]
    keep_trials: bool


class FoldResult(NamedTuple):
    training_rows: int
    test_rows: int
    scores: dict[str, float]
    seconds: float = math.nan
    trial: FoldPredictions | None = None


Outcome = list[FoldResult] | str  # or why the task failed
Executor = Callable[[Iterable[tuple[Workload, Task]]], Iterator[Outcome]]


def run_task(workload: Workload, task: Task) -> Outcome:
    spec, table = workload.specs[task.learner], workload.table
    results = []
    try:
        for index, fold in enumerate(islice(task.plan.folds_of(table), task.folds[-1] + 1)):
            if index in task.folds:
                started = time.perf_counter()
                trial = run_fold(spec, fold)
                seconds = time.perf_counter() - started
                scores = dict.fromkeys(task.measures, math.nan) | {"size": float(trial.size)}
                if fold.test.weight > 0:
                    evaluation = evaluation_of(table, [trial], mistake_costs=spec.files.get("cost_matrix"))
                    scores = {name: float(MEASURES[name].of(evaluation)) for name in task.measures}
                results.append(
                    FoldResult(
                        len(fold.training.rows),
                        len(fold.test.rows),
                        scores,
                        seconds,
                        trial if task.keep_trials else None,
                    )
                )
    except DataError as error:
        return str(error)
    return results
