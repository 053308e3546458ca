"""Running an experiment. Each file is read when its turn comes, and let go when its tasks are done."""

import math
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import PurePath

from treecli.data.reading.options import ReadOptions
from treecli.data.reading.training import read_table
from treecli.data.table import Table
from treecli.evaluate.experiment.measures import MEASURES
from treecli.evaluate.experiment.results_file import ResultsFile, fingerprint, run_key
from treecli.evaluate.experiment.tasks import Executor, FoldResult, Task, Workload
from treecli.evaluate.resampling import FoldPredictions, Resampling
from treecli.learn.spec import LearnerSpec
from treecli.support import progress
from treecli.support.errors import DataError
from treecli.support.files import name_of
from treecli.support.threads import spans

CELLS_PER_TASK = 1_000_000  # folds on small tables go together, so that handing them out costs little


@dataclass
class DatasetResults:
    name: str
    folds: list[dict[tuple[int, int], FoldResult]]  # for each learner, by run and fold
    error: str = ""


@dataclass
class Experiment:
    paths: Sequence[str]
    specs: Sequence[LearnerSpec]
    plan: Resampling
    runs: int
    reading: ReadOptions
    measure: str
    timed: bool = False
    journal: ResultsFile | None = None
    on_error: Callable[[str], None] = lambda message: None
    on_trial: Callable[[Table, str, str, int, int, FoldPredictions], None] | None = (
        None  # with data set, learner, run and fold
    )
    results: list[DatasetResults] = field(default_factory=list)

    def run(self, execute: Executor) -> None:
        sent: deque[tuple[DatasetResults, Table, Task, str, float]] = deque()
        with progress.task("Running the experiment", len(self.paths)) as shown:
            for outcome in execute(self._jobs(sent)):
                results, table, task, key, shown.done = sent.popleft()
                if isinstance(outcome, str):
                    self._fail(results, outcome)
                else:
                    self._record(results, table, task, key, outcome)

    def _jobs(self, sent: deque[tuple[DatasetResults, Table, Task, str, float]]) -> Iterator[tuple[Workload, Task]]:
        for index, (path, name) in enumerate(zip(self.paths, _short_names(self.paths), strict=True)):
            results = DatasetResults(name, [{} for _ in self.specs])
            self.results.append(results)
            try:
                table = read_table(path, self.reading)
                specs = [spec.for_table(table, self.reading) for spec in self.specs]
                tasks = list(self._tasks(table, specs, results))
            except DataError as error:
                self._fail(results, str(error))
                continue
            workload = Workload(table, specs)
            for number, (task, key) in enumerate(tasks, 1):
                if not results.error:
                    sent.append((results, table, task, key, index + number / len(tasks)))
                    yield workload, task

    def _tasks(self, table: Table, specs: list[LearnerSpec], results: DatasetResults) -> Iterator[tuple[Task, str]]:
        """Those that the journal has not already."""
        count, table_print = self.plan.fold_count(table), fingerprint(table) if self.journal else ""
        measures = tuple(MEASURES) if self.journal else (self.measure, "size")
        for run in range(self.runs):
            plan = replace(self.plan, seed=self.plan.seed + run)
            for learner, spec in enumerate(specs):
                key = run_key(table_print, spec, plan) if self.journal else ""
                for fold in range(count) if self.journal and not self.on_trial else ():
                    known = self.journal.known.get((key, fold)) if self.journal else None
                    if known and not (self.timed and math.isnan(known.seconds)):
                        results.folds[learner][run, fold] = known
                folds = [fold for fold in range(count) if (run, fold) not in results.folds[learner]]
                parts = min(1 + len(folds) * len(table) * len(table.schema.inputs) // CELLS_PER_TASK, 50)
                for start, end in spans(len(folds), parts):
                    yield Task(learner, plan, tuple(folds[start:end]), measures, bool(self.on_trial)), key

    def _record(self, results: DatasetResults, table: Table, task: Task, key: str, outcome: list[FoldResult]) -> None:
        run, learner = task.plan.seed - self.plan.seed, str(self.specs[task.learner])
        new = {}
        for fold, result in zip(task.folds, outcome, strict=True):
            if self.on_trial and result.trial:
                self.on_trial(table, results.name, learner, run, fold, result.trial)
            result = result._replace(trial=None, seconds=round(result.seconds, 6) if self.timed else math.nan)
            results.folds[task.learner][run, fold] = result
            if self.journal and (self.timed or (key, fold) not in self.journal.known):
                new[fold] = result
        if self.journal:
            self.journal.record(results.name, learner, run, key, new)

    def _fail(self, results: DatasetResults, message: str) -> None:
        if not results.error:
            self.on_error(message)
        results.error = message


def _short_names(paths: Sequence[str]) -> list[str]:
    """Without folder and ending, unless two would then be alike."""
    stems = [PurePath(name_of(path).removesuffix(".gz")).stem for path in paths]
    return [stem if stems.count(stem) == 1 else path for stem, path in zip(stems, paths, strict=True)]
