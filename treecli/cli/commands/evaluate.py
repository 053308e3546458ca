"""treecli evaluate"""

import os
import re
import shlex
from collections.abc import Sequence

import click

from treecli.api.formats import EVALUATION, EXPERIMENT, format_names
from treecli.api.parameters.options import CHARTS, RUNS
from treecli.cli import learning, options
from treecli.cli.command import FILE, OUTPUT, Grouped, given, refuse
from treecli.cli.output import save_plot, show
from treecli.cli.terminal import complain, emit, screen
from treecli.evaluate.measures import MEASURES, steering_option
from treecli.evaluate.options import RESAMPLING, refuse_beside
from treecli.learn.catalog import LEARNERS
from treecli.render.view import View
from treecli.support.errors import DataError, OptionError, notice
from treecli.support.files import check_outputs
from treecli.support.saved_files import SAVED_MODEL, is_model_file
lazy from treecli.api.classifier import load
lazy from treecli.api.evaluation import Report, cross_validate, train_and_test
lazy from treecli.api.experiments import NoResults, experiment
lazy from treecli.api.parameters.learners import learner_specs
lazy from treecli.learn.spec import LearnerSpec

TEST_ROWS, EXPERIMENTS = "Choosing the test rows", "Experiments"
NOT_FOR_EXPERIMENTS = "is for one data set and one learner, not for an experiment"


@click.command(
    "evaluate",
    cls=learning.LearnerCommand,
    learners=LEARNERS,
    default="j48",
    params=[
        *options.from_options(RESAMPLING, TEST_ROWS),
        *options.from_options([RUNS], EXPERIMENTS),
        Grouped(
            ["--metric"],
            EXPERIMENTS,
            metavar="NAME",
            multiple=True,
            help=f"Any of {', '.join(MEASURES)}. Repeat it for several; the first steers --tune.  "
            "[default: accuracy, roc_area with --positive, or rmse]",
        ),
        Grouped(
            ["--results"], EXPERIMENTS, type=OUTPUT, metavar="FILE", help="Record each fold as CSV, to resume from."
        ),
        Grouped(["--learning-curve"], EXPERIMENTS, is_flag=True, help="Train on 1% to 100% of the training rows."),
        Grouped(["--timings"], EXPERIMENTS, is_flag=True, help="Also report the time that each fold takes."),
        Grouped(["--scheduler"], EXPERIMENTS, metavar="tcp://HOST:PORT", help="Run on this Dask cluster."),
        *learning.tuning_options(),
        *options.reading_options(),
    ],
    epilog="""
    treecli evaluate iris.arff
    treecli evaluate customers.csv --class churn --group customer --predictions tested.csv
    treecli evaluate january.csv -T february.csv --format json
    treecli evaluate --model churn.json february.csv --plot curves.svg
    treecli evaluate data/*.arff --learner j48 --learner 'j48 -M 10' --learner ripper --runs 10
    treecli evaluate iris.arff --learner j48 --learner oner --learning-curve --plot curve.svg
    """,
)
@click.argument("data", type=FILE, nargs=-1)
@options.training_file_option
@click.option("-T", "--test", type=FILE, metavar="FILE", help="Train on DATA and test on this file.")
@click.option("-l", "--model", type=FILE, metavar="FILE", help="Test this saved model on DATA.")
@click.option("--predictions", type=OUTPUT, metavar="FILE", help="Write each test row's actual and predicted target.")
@options.format_option(format_names(EVALUATION, EXPERIMENT))
@options.plot_option("the confusion matrix and curves, the residuals, or the learning curve")
@click.option("--chart", type=click.Choice(CHARTS), help="Plot only this one.")
@options.rows_option
@options.jobs_option
@click.pass_context
def command(
    ctx: click.Context,
    data: tuple[str, ...],
    training: str | None,
    test: str | None,
    model: str | None,
    predictions: str | None,
    format_name: str,
    plot: str | None,
    chart: str | None,
    with_rows: bool,
) -> None:
    """Estimate how well learners or a saved model do on new rows.

    The default is 10-fold cross-validation, on the same folds as Weka's for the same seed. Several data
    sets or learners, or any of the options for experiments, give a table of comparisons.
    """
    shared = learning.shared(ctx)
    steering = steering_option(given(ctx, EXPERIMENTS).get("metric", ()), shared)
    data, specs = (*data, *filter(None, [training])), learner_specs(learning.chosen(ctx), shared | steering)
    inputs = options.input_files(*data, test, model, *{*spec.paths.values() for spec in specs})
    check_outputs((predictions, given(ctx, EXPERIMENTS).get("results")), inputs, plot)
    if chart and not plot:
        raise OptionError("--chart needs --plot")
    if predictions == "-" and format_name not in ("text", "csv"):
        raise OptionError("--format has no effect with --predictions -, which prints only the predictions")
    is_comparison = len(data) > 1 or len(specs) > 1
    if model:
        refuse_beside("--model", given(ctx, TEST_ROWS) | given(ctx, EXPERIMENTS))
        refuse(NOT_FOR_EXPERIMENTS, model=is_comparison)
        report = _test_saved_model(ctx, model, options.one_source(next(iter(data), None), test), with_rows)
    elif not data:
        raise OptionError(options.NO_DATA)
    elif is_comparison or given(ctx, EXPERIMENTS) or format_name not in EVALUATION.names:
        refuse(NOT_FOR_EXPERIMENTS, rows=with_rows)
        _experiment(ctx, data, specs, test, predictions, format_name, plot, chart)
        return
    else:
        report = _test_learner(ctx, specs[0], data[0], test, with_rows)
    lines = list(report.lines(format_name, screen(), {"rows": with_rows}))
    if plot:
        save_plot(report.plot(chart), plot)
    if predictions:
        report.write_predictions(predictions)
    if predictions != "-":
        emit(lines)


def _check_pair(first: str, second: str) -> None:
    """Two files side by side are often not meant as two data sets."""
    for path in filter(is_model_file, (first, second)):
        raise DataError(SAVED_MODEL, path)
    for training, test in (first, second), (second, first):
        if _is_named_as_test(test) and not _is_named_as_test(training):
            meant = shlex.join(["treecli", "evaluate", training, "-T", test])
            notice(f"each file is cross-validated on its own; to train on one and test on the other, run `{meant}`")


def _is_named_as_test(path: str) -> bool:
    return bool(re.search(r"(?<![a-z])(test|holdout|valid)|Test|TEST", os.path.basename(path)))


def _test_saved_model(ctx: click.Context, model: str, data: str, with_rows: bool) -> Report:
    learning.refuse_learner_options(ctx, "a saved model", but={"cost_matrix", "positive"})
    return load(model).evaluate(data, rows=with_rows, **learning.shared(ctx), **options.reading(ctx))


def _test_learner(ctx: click.Context, spec: LearnerSpec, data: str, test: str | None, with_rows: bool) -> Report:
    if not test:
        return cross_validate(data, spec, **given(ctx, TEST_ROWS), **options.reading(ctx))
    refuse_beside("--test", given(ctx, TEST_ROWS))
    return train_and_test(data, test, spec, rows=with_rows, **options.reading(ctx))


def _experiment(
    ctx: click.Context,
    data: Sequence[str],
    specs: list[LearnerSpec],
    test: str | None,
    predictions: str | None,
    format_name: str,
    plot: str | None,
    chart: str | None,
) -> None:
    if len(data) == 2 and not test:
        _check_pair(*data)
    EXPERIMENT.check(format_name, View())
    chosen = given(ctx, EXPERIMENTS) | given(ctx, TEST_ROWS) | options.reading(ctx)
    try:
        comparison = experiment(
            data, specs, test=test, plot=bool(plot), predictions=predictions, on_error=complain, **chosen
        )
    except NoResults:
        ctx.exit(1)
    if plot:
        save_plot(comparison.plot(chart), plot)
    if predictions != "-":
        show(comparison, format_name)
    if comparison.errors:
        ctx.exit(1)
