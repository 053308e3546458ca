"""treecli train"""

import click

from treecli.cli import learning, reading, showing
from treecli.cli.command import FILE, format_option, jobs_option
from treecli.render.formats import format_names
from treecli.support.files import check_output


@click.command(
    "train",
    cls=learning.LearnerCommand,
    families=("tree",),
    default="j48",
    params=[*showing.view_options(), *reading.reading_options()],
    epilog="""
    treecli train weather.arff
    treecli train customers.csv --class churn -M 20 -o churn.json
    treecli train iris.arff --learner cart --format weka
    """,
)
@click.argument("data", type=FILE, required=False)
@reading.training_file_option
@showing.model_output_option
@format_option(format_names("tree"))
@jobs_option
@click.pass_context
def command(ctx: click.Context, data: str | None, training: str | None, output: str | None, format_name: str) -> None:
    """Learn a decision tree and print it."""
    data, recipe = reading.one_source(data, training), learning.recipe(ctx)
    inputs = (data, *recipe.paths.values())
    reading.check_one_stdin(*inputs)
    if output:
        check_output(output, inputs)
    model = recipe.train(reading.read_data(data, ctx), reading.read_options(ctx))
    showing.save_and_show(ctx, model, output, format_name, inputs)
