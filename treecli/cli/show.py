"""treecli show"""

import click

from treecli.api.formats import (
    RULES,
    TREE,
    format_names,
    render_model,
)
from treecli.cli import showing
from treecli.cli.command import FILE, Command, format_option
from treecli.cli.terminal import emit


@click.command(
    "show",
    cls=Command,
    params=showing.view_options("tree", "rules"),
    epilog="""
    treecli show churn.json --depth 3
    treecli show churn.json --format weka
    """,
)
@click.argument("model", type=FILE)
@format_option(format_names(TREE, RULES))
@click.pass_context
def command(ctx: click.Context, model: str, format_name: str) -> None:
    """Print or export a saved model."""
    from treecli.models.storage.model import load_model

    emit(render_model(load_model(model), format_name, showing.view(ctx)))
