"""`treecli evaluate`, for one learner or one model on one data set."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

lazy import pandas as pd
lazy from matplotlib.figure import Figure

from treecli.api.formats import EVALUATION
from treecli.api.parameters import arguments
from treecli.api.parameters.arguments import FilePath, public
from treecli.api.parameters.learners import LearnerChoice, one_spec
from treecli.api.parameters.options import CHARTS
from treecli.api.parameters.reading import (
    Data,
    check_roles,
    single_threaded_if_small,
    source,
    take_reading,
    training_table,
)
from treecli.api.result import JsonResult
from treecli.data.formats.opening import Source
from treecli.data.options import ReadOptions
from treecli.evaluate.metrics import Evaluation
from treecli.evaluate.options import RESAMPLING
from treecli.evaluate.resampling import Resampling
from treecli.evaluate.single import evaluate_learner, evaluate_model, evaluate_on_test
from treecli.models.model import Model
from treecli.render.screen import Screen
from treecli.render.view import View
from treecli.support.errors import OptionError, notice
from treecli.support.files import output_file
lazy from treecli.api.frames import frame_of
lazy from treecli.learn.setting_files import content_of
lazy from treecli.render import notebook
lazy from treecli.render.plots import draw
lazy from treecli.render.plots.evaluation import evaluation
lazy from treecli.render.predictions import ColumnWriter, tested_columns


class Report(JsonResult):
    """The result of an evaluation. Each key of `evaluate --format json` is an attribute."""

    def __init__(self, evaluation: Evaluation) -> None:
        self._evaluation = evaluation

    @public
    def predictions(self) -> pd.DataFrame:
        """Return what each row was given when it was tested. After cross-validation that is out of fold."""
        table = self._evaluation.table
        return frame_of([tested_columns(table, self._evaluation.folds)], table.schema.class_attribute)

    @public
    def write_predictions(self, path: FilePath) -> None:
        """Write `predictions` as CSV."""
        with output_file(arguments.path(path)) as stream:
            ColumnWriter(stream).write(tested_columns(self._evaluation.table, self._evaluation.folds))

    @public
    def plot(self, chart: str | None = None) -> Figure:
        """Draw the charts of `evaluate --plot`, or only the one that is named."""
        return draw(evaluation, self._evaluation, None if chart is None else arguments.one_of("chart", CHARTS, chart))

    def _repr_html_(self) -> str:
        return notebook.of_evaluation(self._evaluation)

    def lines(self, format: str, screen: Screen, options: dict[str, Any]) -> Iterable[str]:
        rows = self._evaluation.table if arguments.switch("rows", options.pop("rows", None)) else None
        arguments.refuse_rest(options, "export")
        with single_threaded_if_small(self._evaluation.table):  # The figures are worked out only now.
            return list(EVALUATION.lines(self._evaluation, format, View(screen, rows=rows)))


@public
def cross_validate(data: Data, learner: LearnerChoice = None, **options: Any) -> Report:
    """Test a learner on Weka's folds or, with `split`, on one share of the rows."""
    reading, resampling = take_plan(options)
    spec = one_spec(learner, options)
    with single_threaded_if_small(table := training_table(data, reading, spec)):
        return Report(evaluate_learner(spec, table, resampling, reading))


@public
def train_and_test(
    data: Data, test: Source, learner: LearnerChoice = None, *, rows: bool = False, **options: Any
) -> Report:
    """Learn from one table and test on another. `rows` is as for `Classifier.evaluate`."""
    reading = take_reading(options)
    spec, test = one_spec(learner, options), source(test, "test")
    return Report(
        evaluate_on_test(spec, training_table(data, reading, spec), test, reading, arguments.switch("rows", rows))
    )


def report_on_model(model: Model, data: Source, cost_matrix: Any, rows: bool, options: dict[str, Any]) -> Report:
    reading = take_reading(options)
    arguments.refuse_rest(options, "evaluate")
    check_roles(model, reading)
    if cost_matrix is not None and not model.schema.class_attribute.is_nominal:
        raise OptionError("-m (--cost-matrix) needs classes, but this model predicts numbers")
    if cost_matrix is not None:
        given = arguments.path(cost_matrix, "cost_matrix") if arguments.is_single(cost_matrix) else cost_matrix
        cost_matrix = content_of("cost_matrix", given, model.schema, reading)
    return Report(evaluate_model(model, source(data), reading, cost_matrix, rows))


def take_plan(options: dict[str, Any]) -> tuple[ReadOptions, Resampling]:
    resampling = Resampling(**(given := arguments.take(RESAMPLING, options)))
    if "seed" in given and (resampling.preserve_order or resampling.time is not None):
        notice(f"--seed has no effect with --{'time' if resampling.time else 'preserve-order'}, which shuffles nothing")
    return replace(take_reading(options), time=resampling.time), resampling
