"""treecli inspect"""

import click

from treecli.api.formats import PROFILE
from treecli.api.parameters.options import RANKING
from treecli.cli import options
from treecli.cli.command import FILE, Command, given
from treecli.cli.output import show
lazy from treecli.api.inspection import inspect


@click.command(
    "inspect",
    cls=Command,
    params=[*options.from_options([RANKING]), *options.reading_options()],
    epilog="""
    treecli inspect customers.csv
    treecli inspect iris.arff --criterion gain-ratio --format json
    """,
)
@click.argument("data", type=FILE)
@options.format_option(PROFILE.names)
@options.jobs_option
@click.pass_context
def command(ctx: click.Context, data: str, format_name: str) -> None:
    """Show what was understood of a file, and rank its attributes."""
    show(inspect(data, **given(ctx, options.OWN), **options.reading(ctx)), format_name)
