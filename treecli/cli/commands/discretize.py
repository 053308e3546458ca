"""treecli discretize"""

import sys
from typing import Any

import click

from treecli.api.parameters.options import BIN_LABELS
from treecli.cli import learning, options
from treecli.cli.command import FILE, OUTPUT, Command, given, refuse
from treecli.cli.output import save_plot, show
from treecli.learn.discretize.options import ON_ITS_OWN
from treecli.support.errors import OptionError
from treecli.support.files import check_outputs
lazy from treecli.api.discretization import discretize

METHOD = "Finding the cuts"


@click.command(
    "discretize",
    cls=Command,
    params=[*learning.parameters(ON_ITS_OWN, section=METHOD), *options.reading_options()],
    epilog="""
    treecli discretize iris.arff -o binned.arff
    treecli discretize data.csv --method frequency --bins 4 --columns age,income --cuts cuts.json
    treecli discretize next-month.csv --apply cuts.json > binned.csv
    """,
)
@click.argument("data", type=FILE, required=False)
@click.option("-i", "--input", "named", type=FILE, metavar="FILE", help="Another way to name DATA, as in Weka.")
@click.option("-R", "--columns", multiple=True, metavar="COLUMNS", help="Bin only these: names, positions or ranges.")
@click.option("-V", "--invert", is_flag=True, help="Bin all but the --columns.")
@click.option("-D", "--binary", is_flag=True, help="Make one two-valued attribute for each cut.")
@click.option("--labels", type=click.Choice(BIN_LABELS), help="How to name the bins.")
@click.option("-Y", "labels", flag_value="numbered", help="The same as --labels numbered.")
@click.option("--positive", metavar="LABEL", help="Show each bin's rate of this class, and its weight of evidence.")
@click.option("--cuts", type=OUTPUT, metavar="FILE", help="Save the cuts as JSON that can be edited.")
@click.option("--apply", type=FILE, metavar="FILE", help="Use saved cuts.")
@click.option("-o", "--output", type=OUTPUT, metavar="FILE", help="Write the binned table to this file.")
@click.option(
    "--format",
    "format_name",
    type=click.Choice(["arff", "csv", "text"]),
    help="The format of the table, or text to print the cuts.",
)
@options.plot_option("the bins over a histogram")
@options.jobs_option
@click.pass_context
def command(
    ctx: click.Context,
    /,
    data: str | None,
    named: str | None,
    columns: tuple[str, ...],
    cuts: str | None,
    output: str | None,
    format_name: str | None,
    plot: str | None,
    **choices: Any,
) -> None:
    """Turn numeric attributes into bins.

    Writes the table in its own format, or in the one that -o ends with. A terminal gets the cuts with each bin's class
    counts instead.
    """
    data = options.one_source(data, named)
    check_outputs((output, cuts), options.input_files(data, choices["apply"]), plot)
    if output and format_name == "text":
        raise OptionError("-o and --format text contradict each other")
    if cuts == "-" and not output:
        refuse("has no effect with --cuts -, which prints only the cuts' file", format=format_name)
    if format_name == "text" and not cuts:
        refuse("has no effect on --format text", labels=choices["labels"], binary=choices["binary"])
    stdout_is_free = "-" not in (output, cuts)
    is_for_people = sys.stdout.isatty() or choices["positive"] is not None
    show_cuts = stdout_is_free and (format_name == "text" or (is_for_people and bool(output or not format_name)))
    if not show_cuts:
        refuse("has no effect unless the cuts are shown; write the table with -o FILE", positive=choices["positive"])
    if not output and stdout_is_free and not show_cuts:
        output = "-"
    binned = discretize(data, columns=options.listed(columns), **choices, **given(ctx, METHOD), **options.reading(ctx))
    if plot:
        save_plot(binned.plot(), plot)
    if output or cuts not in (None, "-"):
        binned.save(None if cuts == "-" else cuts, table=output, format=format_name if output else None)
    if cuts == "-":
        show(binned, "json")
    if show_cuts:
        show(binned, "text")
