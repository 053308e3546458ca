"""treecli evaluate"""

from typing import TYPE_CHECKING

import click

from treecli.api.formats import (
    EVALUATION,
    EXPERIMENT,
    format_names,
)
from treecli.cli import experiment, learning, reading, showing
from treecli.cli.command import FILE, OUTPUT, Grouped, format_option, given, jobs_option, refuse
from treecli.cli.terminal import emit
from treecli.support.errors import OptionError, notice
from treecli.support.files import check_outputs, output_file

if TYPE_CHECKING:
    from treecli.evaluate.metrics import Evaluation

PLAN = "Choosing the test rows"


@click.command(
    "evaluate",
    cls=learning.LearnerCommand,
    families=("tree", "ensemble", "rules"),
    default="j48",
    params=[
        Grouped(["-x", "--folds"], PLAN, type=int, metavar="N", help="The folds to cross-validate on.  [default: 10]"),
        Grouped(["-s", "--seed"], PLAN, type=int, metavar="N", help="The seed that shuffles the rows.  [default: 1]"),
        Grouped(["--leave-one-out"], PLAN, is_flag=True, help="A fold for each row."),
        Grouped(
            ["--split", "-split-percentage", "split"],
            PLAN,
            type=float,
            metavar="PERCENT",
            help="Train on this share.",
        ),
        Grouped(["--preserve-order", "-preserve-order"], PLAN, is_flag=True, help="Do not shuffle before the split."),
        *experiment.options(),
        *learning.tuning_options(),
        *reading.reading_options(),
    ],
    epilog="""
    treecli evaluate iris.arff
    treecli evaluate customers.csv --class churn --group customer --predictions tested.csv
    treecli evaluate january.csv -T february.csv --format json
    treecli evaluate --model churn.json february.csv --plot curves.svg
    treecli evaluate data/*.arff --learner j48 --learner 'j48 -M 10' --learner ripper --runs 10
    """,
)
@click.argument("data", type=FILE, nargs=-1)
@reading.training_file_option
@click.option("-T", "--test", type=FILE, metavar="FILE", help="Train on DATA and test on this file.")
@click.option("-l", "--model", type=FILE, metavar="FILE", help="Test this saved model on DATA.")
@click.option("--predictions", type=OUTPUT, metavar="FILE", help="Write what each row was given when it was tested.")
@format_option(format_names(EVALUATION, EXPERIMENT))
@showing.plot_option("the confusion matrix and the ROC and precision-recall curves")
@click.option("--chart", type=click.Choice(["confusion", "roc", "pr"]), help="Plot only this one.")
@showing.rows_option
@jobs_option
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

    The default is stratified 10-fold cross-validation, on the same folds as Weka's for the same seed. Several data
    sets or learners, or any of the options for experiments, give a table of comparisons.
    """
    from treecli.evaluate.resampling import Resampling

    data, specs = (*data, *filter(None, [training])), learning.specs(ctx)
    inputs = (*data, *filter(None, [test, model]), *{path for spec in specs for path in spec.paths.values()})
    reading.check_one_stdin(*inputs)
    check_outputs((predictions, given(ctx, experiment.SECTION).get("results")), inputs, plot)
    if chart and not plot:
        raise OptionError("--chart needs --plot")
    if predictions == "-" and format_name not in ("text", "csv"):
        raise OptionError("--format has no effect with --predictions -, which prints only the predictions")
    held_out = "--model" if model else "--test" if test else ""
    if held_out and (rivals := given(ctx, PLAN) | given(ctx, experiment.SECTION)):
        raise OptionError(f"{held_out} and --{next(iter(rivals)).replace('_', '-')} contradict each other")
    plan = Resampling(**given(ctx, PLAN))
    if plan.preserve_order and "seed" in given(ctx, PLAN):
        notice("--seed has no effect with --preserve-order, which shuffles nothing")
    several = len(data) > 1 or len(specs) > 1 or given(ctx, experiment.SECTION)
    if data and (several or (format_name not in EVALUATION.names and not held_out)):
        cause = "is for one data set and one learner, not for an experiment"
        refuse(cause, model=model, test=test, plot=plot, rows=with_rows)
        experiment.run(ctx, data, specs, plan, predictions, format_name)
        return
    first = next(iter(data), None)
    if model:
        evaluation = _of_saved_model(ctx, model, reading.one_source(first, test), with_rows)
    else:
        from treecli.evaluate.single import evaluate_learner, evaluate_on_test

        table, options = reading.read_data(reading.one_source(first, None), ctx), reading.read_options(ctx)
        spec = specs[0]
        evaluation = (
            evaluate_on_test(spec, table, test, options, with_rows)
            if test
            else evaluate_learner(spec, table, plan, options)
        )
    lines = list(
        EVALUATION.lines(evaluation, format_name, showing.page_view(ctx, format_name, evaluation.table, with_rows))
    )
    if plot:
        showing.plots().save("evaluation", plot, evaluation, chart)
    if predictions:
        from treecli.render.predictions import TrialWriter

        with output_file(predictions) as stream:
            TrialWriter(stream, every_class=True).write(evaluation.table, evaluation.trials)
    if predictions != "-":
        emit(lines)


def _of_saved_model(ctx: click.Context, path: str, data: str, with_rows: bool) -> "Evaluation":
    from treecli.data.costs import read_cost_matrix
    from treecli.evaluate.single import evaluate_model
    from treecli.models.storage.model import load_model

    learning.refuse_learner_options(ctx, "a saved model", but={"cost_matrix"})
    model, costs = load_model(path), given(ctx, learning.SECTION).get("cost_matrix")
    learning.check_roles(ctx, model)
    matrix = read_cost_matrix(costs, model.schema.classes) if costs else None
    return evaluate_model(model, data, reading.read_options(ctx), matrix, with_rows)
