"""treecli discretize"""

import sys
from contextlib import ExitStack
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import click

from treecli.cli import learning, reading, showing
from treecli.cli.command import FILE, OUTPUT, Command, given, jobs_option, refuse
from treecli.cli.terminal import emit
from treecli.learn.discretize.options import ON_ITS_OWN
from treecli.learn.options import resolve
from treecli.support.errors import OptionError
from treecli.support.files import check_outputs, output_file

if TYPE_CHECKING:
    from treecli.learn.discretize.binning import Binning

METHOD = "Finding the cuts"


@click.command(
    "discretize",
    cls=Command,
    params=[*learning.parameters(ON_ITS_OWN, section=METHOD), *reading.reading_options()],
    epilog="""
    treecli discretize iris.arff -o binned.arff
    treecli discretize data.csv --method frequency --bins 4 --columns age,income --cuts cuts.json
    treecli discretize next-month.csv --apply cuts.json > binned.csv
    """,
)
@click.argument("data", type=FILE, required=False)
@click.option("-i", "--input", "named", type=FILE, metavar="FILE", help="DATA, as in Weka.")
@click.option("-R", "--columns", multiple=True, metavar="COLUMNS", help="Bin only these: names, positions or ranges.")
@click.option("-V", "--invert", is_flag=True, help="Bin all but the --columns.")
@click.option("-D", "--binary", is_flag=True, help="Make one two-valued attribute for each cut.")
@click.option("--labels", type=click.Choice(["readable", "weka", "numbered"]), help="How to spell the bins.")
@click.option("-Y", "labels", flag_value="numbered", help="The same as --labels numbered.")
@click.option("--cuts", "cuts_path", type=OUTPUT, metavar="FILE", help="Save the cuts as JSON that can be edited.")
@click.option("--apply", type=FILE, metavar="FILE", help="Use saved cuts.")
@click.option("-o", "--output", type=OUTPUT, metavar="FILE", help="Write the binned table to this file.")
@click.option(
    "--format", "format_name", type=click.Choice(["arff", "csv", "text"]), help="text is the cuts, not the table."
)
@showing.plot_option("the bins over a histogram")
@jobs_option
@click.pass_context
def command(
    ctx: click.Context,
    /,
    data: str | None,
    named: str | None,
    cuts_path: str | None,
    output: str | None,
    format_name: str | None,
    plot: str | None,
    **choices: Any,
) -> None:
    """Turn numbers into bins.

    Writes the table in its own format, or in the one that -o ends with. A terminal gets the cuts with each bin's class
    counts instead.
    """
    from treecli.models.storage.cuts import cuts_text

    data = reading.one_source(data, named)
    inputs = (data, *filter(None, [choices["apply"]]))
    reading.check_one_stdin(*inputs)
    check_outputs((output, cuts_path), inputs, plot)
    if output and format_name == "text":
        raise OptionError("-o and --format text contradict each other")
    if cuts_path == "-" and not output:
        refuse("has no effect with --cuts -, which prints only the cuts' file", format=format_name)
    if format_name == "text" and not cuts_path:
        refuse("has no effect on --format text", labels=choices["labels"], binary=choices["binary"])
    stdout_is_free = "-" not in (output, cuts_path)
    show_cuts = stdout_is_free and (format_name == "text" or (sys.stdout.isatty() and bool(output or not format_name)))
    if not output and stdout_is_free and not show_cuts:
        output = "-"
    binning = _binning(ctx, data, **choices)
    if plot:
        showing.plots().save("bins", plot, binning.saved.cuts, binning.with_class())
    with ExitStack() as files:  # both files or neither
        if cuts_path and cuts_path != "-":
            stream = files.enter_context(output_file(cuts_path))
            stream.write(cuts_text(binning.saved).encode())
            stream.flush()  # a full disk must show before the table is in place
        if output:
            ending = output.rpartition(".")[2].lower()
            stream = files.enter_context(output_file(output))
            stream.writelines(
                binning.file(format_name or (ending if ending in ("arff", "csv") else None), stream.isatty())
            )
    if cuts_path == "-":
        emit([cuts_text(binning.saved).removesuffix("\n")])
    if show_cuts:
        from treecli.render.data import cuts as cuts_view

        emit(cuts_view.lines(binning.saved.cuts, binning.with_class(), showing.view(ctx).screen))


def _binning(
    ctx: click.Context, data: str, columns: tuple[str, ...], invert: bool, apply: str | None, **spelling: Any
) -> "Binning":
    from treecli.learn.discretize.binning import Binning
    from treecli.models.storage.cuts import load_cuts

    options = reading.read_options(ctx)
    if invert and not columns:
        raise OptionError("--invert needs --columns")
    if not apply:
        settings = resolve(ON_ITS_OWN, given(ctx, METHOD), "discretize")
        binning = Binning.learned(data, options, settings, reading.listed(columns), invert)
    elif rivals := [*given(ctx, METHOD), *["columns"] * bool(columns)]:
        raise OptionError(f"--apply and --{rivals[0].replace('_', '-')} contradict each other")
    else:
        binning = Binning.applied(data, options, load_cuts(apply))
    return replace(binning, saved=binning.saved._replace(**{name: value for name, value in spelling.items() if value}))
