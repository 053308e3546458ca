"""treecli evaluate"""

from typing import TYPE_CHECKING

import click

from treecli.cli import learning, reading, showing
from treecli.cli.command import FILE, Grouped, format_option, given, jobs_option
from treecli.cli.terminal import emit
from treecli.render.formats import format_names, render
from treecli.support.errors import OptionError

if TYPE_CHECKING:
    from treecli.evaluate.metrics import Evaluation

PLAN = "Choosing the test rows"


@click.command(
    "evaluate",
    cls=learning.LearnerCommand,
    families=("tree", "rules"),
    default="j48",
    params=[
        Grouped(["-x", "--folds"], PLAN, type=int, metavar="N", help="The folds to cross-validate on.  [default: 10]"),
        Grouped(["-s", "--seed"], PLAN, type=int, metavar="N", help="The seed that shuffles the rows.  [default: 1]"),
        Grouped(["--leave-one-out"], PLAN, is_flag=True, help="A fold for each row."),
        Grouped(
            ["--split", "-split-percentage", "split"], PLAN, type=float, metavar="PERCENT", help="Train on this share."
        ),
        Grouped(["--preserve-order", "-preserve-order"], PLAN, is_flag=True, help="Do not shuffle before the split."),
        *reading.reading_options(),
    ],
    epilog="""
    treecli evaluate iris.arff
    treecli evaluate customers.csv --class churn --split 66 -M 20
    treecli evaluate january.csv -T february.csv --format json
    treecli evaluate --model churn.json february.csv
    """,
)
@click.argument("data", type=FILE, required=False)
@reading.training_file_option
@click.option("-T", "--test", type=FILE, metavar="FILE", help="Train on DATA and test on this file.")
@click.option("-l", "--model", type=FILE, metavar="FILE", help="Test this saved model on DATA.")
@format_option(format_names("evaluation"))
@jobs_option
@click.pass_context
def command(
    ctx: click.Context, data: str | None, training: str | None, test: str | None, model: str | None, format_name: str
) -> None:
    """Estimate how well a learner or a saved model does on new rows.

    The default is stratified 10-fold cross-validation, on the same folds as Weka's for the same seed.
    """
    if (test or model) and given(ctx, PLAN):
        flag = "--" + next(iter(given(ctx, PLAN))).replace("_", "-")
        raise OptionError(f"{'--model' if model else '--test'} and {flag} contradict each other")
    if model:
        evaluation = _of_saved_model(ctx, model, reading.one_source(data or training, test))
    else:
        evaluation = _of_learner(ctx, reading.one_source(data, training), test)
    emit(render("evaluation", evaluation, format_name, showing.view(ctx)))


def _of_learner(ctx: click.Context, data: str, test: str | None) -> "Evaluation":
    from treecli.evaluate.plan import Plan
    from treecli.evaluate.single import evaluate_on_test, evaluate_recipe

    recipe, plan = learning.recipe(ctx), Plan(**given(ctx, PLAN))
    reading.check_one_stdin(data, test, *recipe.paths.values())
    table = reading.read_data(data, ctx)
    if test:
        return evaluate_on_test(recipe, table, test, reading.read_options(ctx))
    return evaluate_recipe(recipe, table, plan, reading.read_options(ctx))


def _of_saved_model(ctx: click.Context, path: str, data: str) -> "Evaluation":
    from treecli.data.costs import read_cost_matrix
    from treecli.evaluate.single import evaluate_model
    from treecli.models.storage.model import load_model

    costs = given(ctx, learning.SECTION).get("cost_matrix")
    learning.refuse_learner_options(ctx, "a saved model", but={"cost_matrix"})
    reading.check_one_stdin(path, data, costs)
    model = load_model(path)
    matrix = read_cost_matrix(costs, model.schema.classes) if costs else None
    return evaluate_model(model, data, reading.read_options(ctx), matrix)
