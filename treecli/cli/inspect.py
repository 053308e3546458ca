"""treecli inspect"""

import click

from treecli.api.formats import (
    PROFILE,
    format_names,
)
from treecli.cli import reading, showing
from treecli.cli.command import FILE, Command, format_option, jobs_option
from treecli.cli.terminal import emit


@click.command(
    "inspect",
    cls=Command,
    params=reading.reading_options(),
    epilog="""
    treecli inspect customers.csv
    treecli inspect iris.arff --criterion gain-ratio --format json
    """,
)
@click.argument("data", type=FILE)
@click.option(
    "--criterion",
    "--rank",
    type=click.Choice(["gain", "gain-ratio", "gini"]),
    default="gain",
    help="What to rank the attributes by.  [default: gain]",
)
@format_option(format_names(PROFILE))
@jobs_option
@click.pass_context
def command(ctx: click.Context, data: str, criterion: str, format_name: str) -> None:
    """Show what was understood of a file, and rank its attributes."""
    from treecli.analysis.inspection import profile

    emit(PROFILE.lines(profile(data, reading.read_options(ctx), criterion), format_name, showing.view(ctx)))
