"""treecli show"""

import click

from treecli.api.formats import OF_MODELS, format_names
from treecli.api.parameters.options import POSITIVE, SHOWING_MODELS
from treecli.cli import options
from treecli.cli.command import FILE, Command, given
from treecli.cli.output import check_png, save_and_show
lazy from treecli.api.classifier import load


@click.command(
    "show",
    cls=Command,
    params=options.from_options((POSITIVE, *SHOWING_MODELS), options.SHOWING),
    epilog="""
    treecli show churn.json --depth 3
    treecli show churn.json --format weka
    treecli show churn.json --format png --direction right > churn.png
    """,
)
@click.argument("model", type=FILE)
@options.format_option(format_names(*OF_MODELS.values()))
@click.pass_context
def command(ctx: click.Context, model: str, format_name: str) -> None:
    """Print or export a saved model."""
    if format_name == "png":
        check_png()
    save_and_show(load(model), format_name, given(ctx, options.SHOWING), None)
