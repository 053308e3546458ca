"""treecli explain"""

from dataclasses import replace

import click

from treecli.api.formats import (
    EXPLANATION,
    format_names,
)
from treecli.cli import learning, reading, showing
from treecli.cli.command import FILE, format_option, jobs_option
from treecli.cli.terminal import emit
from treecli.support.errors import DataError, OptionError
from treecli.support.files import check_output

# Each of these would leave the options after it without effect.
RIVALS = {
    "--format html": ("--interactive", "--attribute", "--node", "--depth"),
    "--format json": ("--interactive", "--attribute", "--rows"),
    "--interactive": ("--attribute", "--node", "--depth", "--rows", "--plot"),
    "--attribute": ("--depth", "--rows"),
    "--node": ("--depth",),
}


@click.command(
    "explain",
    cls=learning.LearnerCommand,
    families=("tree",),
    default="j48",
    params=reading.reading_options(),
    epilog="""
    treecli explain weather.arff
    treecli explain weather.arff --node 1 --attribute humidity --plot humidity.svg
    treecli explain iris.arff --format html --rows > workings.html
    treecli explain weather.arff --interactive
    """,
)
@click.argument("data", type=FILE, required=False)
@reading.training_file_option
@click.option("--node", type=click.IntRange(0), metavar="N", help="Explain only this node. The root is 0.")
@click.option("--depth", type=click.IntRange(0), metavar="N", help="Explain the nodes down to this depth.")
@click.option("--attribute", metavar="COLUMN", help="Show this attribute's thresholds or labels at the node.")
@click.option("--rows", "with_rows", is_flag=True, help="List the node's rows, or put all of them in the HTML page.")
@click.option("--interactive", is_flag=True, help="Grow your own tree.")
@format_option(format_names(EXPLANATION))
@showing.plot_option("the --attribute's impurity and gain or, without one, error against tree size")
@jobs_option
@click.pass_context
def command(
    ctx: click.Context,
    data: str | None,
    training: str | None,
    node: int | None,
    depth: int | None,
    attribute: str | None,
    with_rows: bool,
    interactive: bool,
    format_name: str,
    plot: str | None,
) -> None:
    """Show the workings: why each node has its test, and why each was kept or pruned."""
    from treecli.analysis.trace import InductionTrace
    from treecli.data.reading.column_names import ColumnNames
    from treecli.data.sample import Sample

    data, spec = reading.one_source(data, training), learning.spec(ctx)
    inputs = (data, *spec.paths.values())
    reading.check_one_stdin(*inputs, "-" if interactive else None)
    chosen = {"--node": node is not None, "--depth": depth is not None, "--attribute": attribute, "--rows": with_rows}
    chosen |= {"--interactive": interactive, "--plot": plot, f"--format {format_name}": True}
    for option, rivals in RIVALS.items():
        if chosen.get(option) and (rival := next(filter(chosen.get, rivals), None)):
            raise OptionError(f"{option} and {rival} contradict each other")
    if plot:
        check_output(plot, inputs, is_picture=True)
    table = reading.read_data(data, ctx)
    trace = InductionTrace(spec.for_table(table, reading.read_options(ctx)), Sample.of(table))
    view = replace(showing.view(ctx), node=node, depth=depth, rows=table if with_rows else None)
    if interactive:
        from treecli.cli.interactive import Session

        Session(trace, view.screen, inputs).run()
    elif attribute:
        from treecli.render.explain import attribute as attribute_text
        from treecli.render.explain.sentences import Narrator

        position = ColumnNames(list(table.schema.positions), table.source).one(attribute, "--attribute")
        if position not in trace.context.sample.schema.inputs:
            raise DataError(f"--attribute {attribute!r} is the class, or is left out", table.source)
        subject = Narrator(trace), trace.search(node or 0), node or 0, position
        if plot:
            showing.plots().save("attribute", plot, *subject)
        emit(attribute_text.lines(*subject, view.screen))
    else:
        lines = list(EXPLANATION.lines(trace, format_name, view))
        if plot:
            showing.plots().save("size", plot, trace)
        emit(lines)
