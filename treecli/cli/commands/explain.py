"""treecli explain"""

import click

from treecli.api.formats import EXPLANATION
from treecli.api.parameters.options import SHOWING_EXPLANATIONS
from treecli.cli import learning, options
from treecli.cli.command import FILE, given
from treecli.cli.output import save_plot
from treecli.cli.terminal import emit, screen
from treecli.learn.catalog import EXPLAINED, LEARNERS
from treecli.support.errors import OptionError
from treecli.support.files import check_outputs
lazy from treecli.api.explanation import Explanation, check_rivals, explain
lazy from treecli.cli.interactive import Prompt


@click.command(
    "explain",
    cls=learning.LearnerCommand,
    learners=EXPLAINED,
    default="j48",
    params=[*options.from_options(SHOWING_EXPLANATIONS), *options.reading_options()],
    epilog="""
    treecli explain weather.arff
    treecli explain weather.arff --node 1 --attribute humidity --plot humidity.svg
    treecli explain weather.arff --attribute outlook,windy --plot both.png
    treecli explain iris.arff --format html --rows > explained.html
    treecli explain weather.arff --interactive
    treecli explain weather.arff --learner c45rules
    """,
)
@click.argument("data", type=FILE, required=False)
@options.training_file_option
@click.option("--interactive", is_flag=True, help="Grow your own tree.")
@click.option("--quiz", is_flag=True, help="With --interactive, hide the scores at a node until you have split it.")
@options.format_option(EXPLANATION.names)
@options.plot_option("the --attribute's impurity and gain or, without one, error against tree size")
@options.jobs_option
@click.pass_context
def command(
    ctx: click.Context,
    data: str | None,
    training: str | None,
    interactive: bool,
    quiz: bool,
    format_name: str,
    plot: str | None,
) -> None:
    """Show why each node has its test, and why each node or condition was kept or pruned."""
    data, spec, showing = options.one_source(data, training), learning.spec(ctx), given(ctx, options.OWN)
    inputs = (data, *spec.paths.values())
    options.input_files(*inputs, "-" if interactive else None)
    check_rivals(
        format_name, showing | {"interactive": interactive, "plot": plot}, LEARNERS[spec.learner].family == "rules"
    )
    if quiz and not interactive:
        raise OptionError("--quiz needs --interactive")
    check_outputs((), inputs, plot)
    explanation = explain(data, spec, **options.reading(ctx))
    if interactive and isinstance(explanation, Explanation):
        Prompt(explanation.trace, screen(), inputs, quiz).run()
        return
    lines = list(explanation.lines(format_name, screen(), dict(showing)))
    if plot and isinstance(explanation, Explanation):
        save_plot(explanation.plot(showing.get("attribute"), showing.get("node")), plot)
    emit(lines)
