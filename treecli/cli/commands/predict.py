"""treecli predict"""

import sys

import click

from treecli.api.parameters.options import POSITIVE, PREDICTING, RANKING_ROWS, READING_NEW_ROWS
from treecli.cli import options, terminal
from treecli.cli.command import FILE, OUTPUT, Command, given
from treecli.support.files import check_output
lazy from treecli.api.classifier import load


@click.command(
    "predict",
    cls=Command,
    params=[
        *options.from_options((*PREDICTING, POSITIVE, *RANKING_ROWS)),
        *options.from_options(READING_NEW_ROWS, options.READING_FILES),
    ],
    epilog="""
    treecli predict churn.json next-month.csv --keep account --probabilities
    treecli predict churn.json next-month.csv --keep account --top 10% --segment
    treecli predict churn.json next-month.xlsx --why -o scores.csv
    cat data.csv | treecli train - -o - | treecli predict - new.csv | head -3
    """,
)
@click.argument("model", type=FILE)
@click.argument("data", type=FILE)
@click.option("--keep", multiple=True, metavar="COLUMNS", help="Copy these columns: names, positions or ranges.")
@click.option("-o", "--output", type=OUTPUT, metavar="FILE", default="-", help="Write to this file.")
@options.jobs_option
@click.pass_context
def command(ctx: click.Context, model: str, data: str, keep: tuple[str, ...], output: str) -> None:
    """Predict the class or the number of new rows with a saved model.

    Writes CSV with a row for each row of DATA, in order. Columns are matched by name, and the class is not needed.
    """
    check_output(output, options.input_files(model, data))
    if output == "-" and sys.stdout.isatty():
        terminal.hide_progress()
    load(model).write_predictions(
        data, output, keep=options.listed(keep), **given(ctx, options.OWN), **options.reading(ctx)
    )
