"""treecli train"""

import click

from treecli.api.formats import TREE
from treecli.api.parameters.options import SHOWING_ANY_MODEL, SHOWING_TREES
from treecli.cli import learning, options
from treecli.cli.command import FILE, given
from treecli.cli.output import check_showing, save_and_show, save_plot
from treecli.learn.catalog import LEARNERS, learners_in
from treecli.support.errors import OptionError
from treecli.support.files import check_outputs
from treecli.support.memory import give_back
lazy from treecli.api.parameters.reading import read
lazy from treecli.api.training import train


@click.command(
    "train",
    cls=learning.LearnerCommand,
    learners=learners_in("tree", "ensemble"),
    default="j48",
    params=[
        *learning.tuning_options(),
        learning.metric_option(),
        *options.from_options((*SHOWING_TREES, *SHOWING_ANY_MODEL), options.SHOWING),
        *options.reading_options(),
    ],
    epilog="""
    treecli train weather.arff
    treecli train customers.csv --class churn -M 20 -o churn.json
    treecli train iris.arff --learner cart --format weka
    treecli train iris.arff --format html --rows --plot regions.png > iris.html
    """,
)
@click.argument("data", type=FILE, required=False)
@options.training_file_option
@options.model_output_option
@options.format_option(TREE.names)
@options.rows_option
@options.plot_option("the decision regions, with the rows on top,")
@click.option("--axes", metavar="X,Y", help="The two attributes of the plot.  [default: the most important]")
@options.jobs_option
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
    """Learn a decision tree, or an ensemble of them, and print it."""
    data, spec, showing = options.one_source(data, training), learning.spec(ctx), given(ctx, options.SHOWING)
    inputs = options.input_files(data, *spec.paths.values())
    check_showing(LEARNERS[spec.learner].family, format_name, showing | {"rows": with_rows or None}, output)
    check_outputs([output], inputs, plot)
    if axes and not plot:
        raise OptionError("--axes needs --plot")
    table = read(data, spec, **options.reading(ctx))
    model = train(table, spec, **options.reading(ctx))
    if plot:
        save_plot(model.plot(table, options.listed((axes or "",))), plot)
    showing["rows"] = table if with_rows else None
    del table  # The text of a large tree takes as much room.
    give_back()
    save_and_show(model, format_name, showing, output)
