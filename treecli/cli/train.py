"""treecli train"""

import click

from treecli.api.formats import (
    TREE,
    format_names,
)
from treecli.cli import learning, reading, showing
from treecli.cli.command import FILE, format_option, jobs_option
from treecli.learn.catalog import LEARNERS
from treecli.support.errors import OptionError
from treecli.support.files import check_outputs
from treecli.support.memory import give_back


@click.command(
    "train",
    cls=learning.LearnerCommand,
    families=("tree", "ensemble"),
    default="j48",
    params=[*learning.tuning_options(), *showing.view_options("tree"), *reading.reading_options()],
    epilog="""
    treecli train weather.arff
    treecli train customers.csv --class churn -M 20 -o churn.json
    treecli train iris.arff --learner cart --format weka
    treecli train iris.arff --format html --rows --plot regions.png > iris.html
    """,
)
@click.argument("data", type=FILE, required=False)
@reading.training_file_option
@showing.model_output_option
@format_option(format_names(TREE))
@showing.rows_option
@showing.plot_option("the decision regions, with the rows on top,")
@click.option("--axes", metavar="X,Y", help="The two attributes of the plot.  [default: the most important]")
@jobs_option
@click.pass_context
def command(
    ctx: click.Context,
    data: str | None,
    training: str | None,
    output: str | None,
    format_name: str,
    with_rows: bool,
    plot: str | None,
    axes: str | None,
) -> None:
    """Learn a decision tree and print it."""
    data, spec = reading.one_source(data, training), learning.spec(ctx)
    inputs = (data, *spec.paths.values())
    reading.check_one_stdin(*inputs)
    showing.check_showing(ctx, LEARNERS[spec.learner].family, output, format_name)
    check_outputs([output], inputs, plot)
    if axes and not plot:
        raise OptionError("--axes needs --plot")
    table = reading.read_data(data, ctx)
    view = showing.page_view(ctx, format_name, table, with_rows)
    model = spec.train(table, reading.read_options(ctx))
    if plot:
        showing.plots().save("regions", plot, model, table, reading.listed((axes or "",)))
    del table  # the text of a large tree takes as much room
    give_back()
    showing.save_and_show(model, output, format_name, view)
