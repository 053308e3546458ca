"""`treecli evaluate`, for several data sets, learners or runs."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, nullcontext
from dataclasses import replace
from functools import partial
from typing import Any, cast

lazy from matplotlib.figure import Figure

from treecli.api.evaluation import take_plan
from treecli.api.formats import EXPERIMENT
from treecli.api.parameters import arguments
from treecli.api.parameters.arguments import FilePath, public
from treecli.api.parameters.learners import LearnerChoice, learner_specs
from treecli.api.parameters.options import CHARTS, RUNS
from treecli.api.parameters.reading import source
from treecli.api.result import JsonResult
from treecli.data.formats.opening import Source
from treecli.data.table import Table
from treecli.evaluate.experiment.checks import check_experiment
from treecli.evaluate.experiment.comparison import compare
from treecli.evaluate.experiment.processes import on_this_machine
from treecli.evaluate.experiment.results_file import ResultsFile
from treecli.evaluate.experiment.run import Experiment
from treecli.evaluate.experiment.tasks import Executor
from treecli.evaluate.measures import measure_names, steering_option
from treecli.evaluate.resampling import FoldPredictions
from treecli.render.predictions import ColumnWriter, tested_columns
from treecli.render.screen import Screen
from treecli.render.view import View
from treecli.support.errors import DataError, notice
from treecli.support.files import check_outputs, output_file, until_reader_leaves
lazy from treecli.evaluate.experiment.cluster import Cluster
lazy from treecli.render.plots import draw
lazy from treecli.render.plots.comparison import comparison


class NoResults(DataError):
    """Every data set failed, and `on_error` has been told why."""


class Comparison(JsonResult):
    """The result of an experiment. Each key of its JSON is an attribute, and `errors` says why data sets failed."""

    def __init__(self, finished: Experiment) -> None:
        self._experiment = finished
        self.errors = {results.name: results.error for results in finished.results if results.error}

    @public
    def plot(self, chart: str | None = None) -> Figure:
        """Draw the learning curves or, after `experiment(plot=True)`, one chart with all the learners."""
        chart = None if chart is None else arguments.one_of("chart", CHARTS, chart)
        return draw(comparison, compare(self._experiment), chart)

    def lines(self, format: str, screen: Screen, options: dict[str, Any]) -> Iterable[str]:
        arguments.refuse_rest(options, "export")
        return EXPERIMENT.lines(compare(self._experiment), format, View(screen))


@public
def experiment(
    data: Source | Sequence[Source] | Mapping[str, Source],
    learners: LearnerChoice | Sequence[LearnerChoice] = None,
    *,
    runs: int = 1,
    metric: str | Sequence[str] | None = None,
    test: FilePath | None = None,
    learning_curve: bool = False,
    plot: bool = False,
    timings: bool = False,
    results: FilePath | None = None,
    predictions: FilePath | None = None,
    scheduler: str | None = None,
    on_error: Callable[[str], None] = notice,
    **options: Any,
) -> Comparison:
    """Compare learners on the same folds of each data set, and test each against the first.

    `metric` is one measure or several, of which the first steers `tune`.
    `data` is a list of data sets, or a dict that names them. `test` is a file that takes the place of the folds.
    `plot` keeps the predictions that `Comparison.plot` draws. `results` is a file that records each fold, to resume
    from. `scheduler` is the address of a Dask cluster. A data set that cannot be used is left out, and `on_error` is
    told why.
    """
    paths, named = _data_sets(data)
    reading, resampling = take_plan(options)
    several = isinstance(learners, Sequence) and not isinstance(learners, str)
    measures = measure_names(arguments.texts("metric", metric))
    specs = learner_specs(cast(Any, learners if several else [learners]), options | steering_option(measures, options))
    runs, timings = arguments.checked(RUNS, runs), arguments.switch("timings", timings)
    test, results, predictions = (
        None if path is None else arguments.path(path) for path in (test, results, predictions)
    )
    inputs = [
        *arguments.paths_among([*paths, *named.values(), test]),
        *(*spec.paths.values() for spec in specs),
    ]
    check_outputs((results, predictions), inputs)
    planned = Experiment(
        paths, specs, resampling, runs, reading, measures, timings, test, named=named, on_error=on_error
    )
    planned.learning_curve = arguments.switch("learning_curve", learning_curve)
    planned.keeps_predictions = arguments.switch("plot", plot) and not planned.learning_curve
    check_experiment(planned, results)
    _run(planned, results, predictions, None if scheduler is None else arguments.text("scheduler", scheduler))
    # Without the listeners and the file, it can be pickled.
    return Comparison(replace(planned, on_error=notice, on_predictions=None, results_file=None, named={}))


def _data_sets(data: Any) -> tuple[list[str], dict[str, Source]]:
    """Return a path or a name for each data set, and the data sets that go by names."""
    if isinstance(data, Mapping):
        return list(map(str, data)), {str(name): source(data_set) for name, data_set in data.items()}
    paths, named = [], {}
    for number, data_set in enumerate(data if isinstance(data, list | tuple | Iterator) else [data], 1):
        if not isinstance(data_set, str | os.PathLike):
            named[f"data {number}"], data_set = source(data_set), f"data {number}"
        paths.append(os.fspath(data_set))
    return paths, named


def _run(planned: Experiment, results: str | None, predictions: str | None, scheduler: str | None) -> None:
    with ExitStack() as stack:
        execute: Executor = on_this_machine
        if scheduler is not None:
            execute = stack.enter_context(Cluster(scheduler))
        if results:
            planned.results_file = ResultsFile(results)
        if predictions:
            # The results file must be finished even if the reader of the predictions leaves.
            guard = until_reader_leaves if predictions == "-" and results else nullcontext
            writer = ColumnWriter(stack.enter_context(output_file(predictions)))
            planned.on_predictions = partial(_write_fold, writer, guard, len(planned.paths) == 1)
        planned.run(execute)
        if all(outcome.error for outcome in planned.results):
            raise NoResults(planned.results[0].error)


def _write_fold(
    writer: ColumnWriter,
    guard: Callable[[], Any],
    every_class: bool,
    table: Table,
    dataset: str,
    learner: str,
    run: int,
    number: int,
    fold: FoldPredictions,
) -> None:
    with guard():
        writer.write(
            tested_columns(table, [fold], number, every_class), dataset=dataset, learner=learner, run=str(run + 1)
        )
