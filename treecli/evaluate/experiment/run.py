"""Running an experiment. Each file is read when its turn comes, and let go when its tasks are done."""

import math
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import PurePath
from typing import NamedTuple

from treecli.data.formats.opening import Source
from treecli.data.options import ReadOptions
from treecli.data.positive import positive_class
from treecli.data.reading.training import read_table
from treecli.data.table import Table
from treecli.evaluate.experiment.results_file import ResultsFile, run_key, workload_hash
from treecli.evaluate.experiment.tasks import Executor, FoldResult, Task, Workload
from treecli.evaluate.metrics import Evaluation, evaluation_type
from treecli.evaluate.resampling import FoldPredictions, Resampling
from treecli.evaluate.single import read_test_table
from treecli.learn.spec import LearnerSpec, only_target_kind
from treecli.support import progress
from treecli.support.errors import DataError, OptionError
from treecli.support.files import name_of
from treecli.support.threads import spans

CELLS_PER_TASK = 1_000_000  # Folds on small tables go together, so that handing them out costs little.
CURVE_PERCENTS = (1, 2, 5, *range(10, 101, 10))
FEWEST_CURVE_ROWS = 10  # A learning curve starts at the first share of the table that has this many rows.

# It is given the table of the test rows, the names of the data set and the learner, the run and the fold.
PredictionsListener = Callable[[Table, str, str, int, int, FoldPredictions], None]


@dataclass
class DatasetResults:
    """The results on one data set or, in a learning curve, on one share of its training rows."""

    dataset: str
    folds: list[dict[tuple[int, int], FoldResult]]  # Each learner has its results by run and fold.
    percent: int | None = None
    error: str = ""
    tested: Table | None = None  # It is kept only with the folds' predictions.

    @property
    def name(self) -> str:
        return self.dataset if self.percent is None else f"{self.dataset} ({self.percent}%)"


class SentTask(NamedTuple):
    results: DatasetResults
    tested: Table
    task: Task
    key: str
    progress: float  # This many data sets are done when it is.


@dataclass
class Experiment:
    paths: Sequence[str]
    specs: Sequence[LearnerSpec]
    resampling: Resampling
    runs: int
    reading: ReadOptions
    measures: tuple[str, ...] = ()  # The first table settles the default.
    timed: bool = False
    test: str | None = None  # This file takes the place of the folds.
    learning_curve: bool = False
    keeps_predictions: bool = False  # Those of the first run stay in the results, for a plot.
    named: dict[str, Source] = field(default_factory=dict)  # In Python, a path can be the name of one of these.
    results_file: ResultsFile | None = None
    on_error: Callable[[str], None] = lambda message: None
    on_predictions: PredictionsListener | None = None
    results: list[DatasetResults] = field(default_factory=list)
    evaluation: type[Evaluation] | None = None  # The first table that can be used settles it.
    learners: list[str] = field(default_factory=list)  # These are the specs as that table makes them.

    @property
    def positive(self) -> str | None:
        name: str | None = self.specs[0].settings["positive"]
        return name

    @property
    def only_counts_costs(self) -> bool:
        """Whether every learner has a cost matrix that it does not learn from, which must then be there to be shown."""
        return all(spec.settings["cost_matrix"] and not spec.learns_from_costs for spec in self.specs)

    def run(self, execute: Executor) -> None:
        sent: deque[SentTask] = deque()
        with progress.task("Running the experiment", len(self.paths)) as shown:
            for result in execute(self._jobs(sent)):
                own = sent.popleft()
                shown.done = own.progress
                if isinstance(result, str):
                    self._fail(own.results, result)
                else:
                    self._record(own, result)

    def _jobs(self, sent: deque[SentTask]) -> Iterator[tuple[Workload, Task]]:
        for index, (path, name) in enumerate(zip(self.paths, _short_names(self.paths), strict=True)):
            name = path if path in self.named else name
            try:
                workload = self._workload(path)
                count = workload.fold_count(self.resampling)
                self._suit(workload)
            except DataError as error:
                self.results.append(DatasetResults(name, []))
                self._fail(self.results[-1], str(error))
                continue
            table_hash = workload_hash(workload) if self.results_file else ""
            rows = [DatasetResults(name, [{} for _ in self.specs], share) for share in self._percents(workload.table)]
            self.results += rows
            tasks = [(row, *task) for row in rows for task in self._tasks(workload, count, table_hash, row)]
            for number, (results, task, key) in enumerate(tasks, 1):
                if not results.error:
                    sent.append(SentTask(results, workload.tested, task, key, index + number / len(tasks)))
                    yield workload, task

    def _workload(self, path: str) -> Workload:
        table = read_table(self.named.get(path, path), self.reading, only_target_kind(*self.specs))
        specs = [spec.for_table(table, self.reading) for spec in self.specs]
        if self.test is None:
            return Workload(table, specs)
        schema, costs = table.schema, [spec.files.get("cost_matrix") for spec in specs]
        test = read_test_table(self.test, schema, replace(self.reading, ignore=()), schema.inputs, (), costs)
        return Workload(table, specs, test)

    def _suit(self, workload: Workload) -> None:
        """Choose the measure and the default learner by the first table, and hold the other tables to them."""
        table, evaluation = workload.table, evaluation_type(workload.table)
        target = f"{table.target.attribute.name!r} is {table.target.kind}"
        if self.evaluation not in (None, evaluation):
            raise DataError(f"{target}, unlike the earlier targets; give it an experiment of its own", table.source)
        evaluation.check_measures(self.measures, table)
        if self.positive is not None:
            try:
                positive_class(table.schema, self.positive)
            except OptionError as error:  # Another data set may have that class.
                raise DataError(str(error), table.source) from None
        measures = self.measures or self._default_measures(evaluation)
        if self.results_file:
            self.results_file.begin(evaluation.measures, evaluation.further_measures, measures)
        self.evaluation, self.measures = evaluation, measures
        self.learners = list(map(str, workload.specs))

    def _default_measures(self, evaluation: type[Evaluation]) -> tuple[str, ...]:
        first = evaluation.measures[0] if self.positive is None else "roc_area"
        return (first, "average_cost") if self.only_counts_costs else (first,)

    def _percents(self, table: Table) -> Sequence[int | None]:
        if not self.learning_curve:
            return [None]
        size = (table.weights.sum() if table.counted else len(table)) * (self.resampling.split or 100) / 100
        return [percent for percent in CURVE_PERCENTS if size * percent / 100 >= FEWEST_CURVE_ROWS or percent == 100]

    def _tasks(
        self, workload: Workload, count: int, table_hash: str, results: DatasetResults
    ) -> Iterator[tuple[Task, str]]:
        """Take what the results file already has, and make tasks of the other folds."""
        table, percent = workload.table, results.percent or 100
        measures = self.results_file.measures if self.results_file else (*self.measures, "size")
        for run in range(self.runs):
            resampling = replace(self.resampling, seed=self.resampling.seed + run)
            needs_predictions = bool(self.on_predictions) or (self.keeps_predictions and run == 0)
            recorded = self.results_file.known if self.results_file and not needs_predictions else {}
            for learner, spec in enumerate(workload.specs):
                key = run_key(table_hash, spec, resampling, percent) if self.results_file else ""
                for fold in range(count) if recorded else ():
                    if (known := recorded.get((key, fold))) and not (self.timed and math.isnan(known.seconds)):
                        results.folds[learner][run, fold] = known
                folds = [fold for fold in range(count) if (run, fold) not in results.folds[learner]]
                parts = min(1 + len(folds) * len(table) * len(table.schema.inputs) // CELLS_PER_TASK, 50)
                for start, end in spans(len(folds), parts):
                    yield Task(learner, resampling, tuple(folds[start:end]), measures, needs_predictions, percent), key

    def _record(self, sent: SentTask, folds: list[FoldResult]) -> None:
        results, tested, task, key, _ = sent
        run, learner = task.resampling.seed - self.resampling.seed, self.learners[task.learner]
        new = {}
        for fold, result in zip(task.folds, folds, strict=True):
            if self.on_predictions and result.predictions:
                self.on_predictions(tested, results.name, learner, run, fold, result.predictions)
            if self.keeps_predictions and run == 0:
                results.tested = tested
            else:
                result = result._replace(predictions=None)
            result = result._replace(seconds=round(result.seconds, 6) if self.timed else math.nan)
            results.folds[task.learner][run, fold] = result
            if self.results_file and (self.timed or (key, fold) not in self.results_file.known):
                new[fold] = result
        if self.results_file:
            named = learner if self.positive is None else f"{learner} --positive {self.positive}"
            self.results_file.record(results.name, named, run, key, new)

    def _fail(self, results: DatasetResults, message: str) -> None:
        if not results.error:
            self.on_error(message if results.percent is None else f"{message} (at {results.percent}% of the rows)")
        results.error = message


def _short_names(paths: Sequence[str]) -> list[str]:
    """Name files without their folders and endings, unless two would then be alike."""
    stems = [PurePath(name_of(path).removesuffix(".gz")).stem for path in paths]
    return [stem if stems.count(stem) == 1 else path for stem, path in zip(stems, paths, strict=True)]
