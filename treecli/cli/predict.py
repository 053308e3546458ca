"""treecli predict"""

import click

from treecli.cli import reading, terminal
from treecli.cli.command import FILE, OUTPUT, Command, jobs_option
from treecli.support.files import check_output, output_file


@click.command(
    "predict",
    cls=Command,
    params=reading.reading_options(with_class=False),
    epilog="""
    treecli predict churn.json next-month.csv --keep account --probabilities
    treecli predict churn.json next-month.xlsx --why -o scores.csv
    cat data.csv | treecli train - -o - | treecli predict - new.csv | head -3
    """,
)
@click.argument("model_file", metavar="MODEL", type=FILE)
@click.argument("data", type=FILE)
@click.option("--keep", multiple=True, metavar="COLUMNS", help="Copy these columns: names, positions or ranges.")
@click.option("--probabilities", is_flag=True, help="Add a column p_LABEL for each class.")
@click.option("--why", is_flag=True, help="Add the deciding rule; where several blend, the heaviest.")
@click.option("-o", "--output", type=OUTPUT, metavar="FILE", default="-", help="Write to this file.")
@jobs_option
@click.pass_context
def command(
    ctx: click.Context, model_file: str, data: str, keep: tuple[str, ...], probabilities: bool, why: bool, output: str
) -> None:
    """Classify new rows with a saved model.

    Writes CSV with a row for each row of DATA, in order. Columns are matched by name, and the class is not needed.
    """
    from treecli.data.reading.matching import read_matching
    from treecli.data.writing.writers import CsvWriter
    from treecli.models.storage.model import load_model
    from treecli.render.predictions import Piece, PredictionColumns, in_pieces
    from treecli.support.threads import in_threads

    reading.check_one_stdin(model_file, data)
    check_output(output, (model_file, data))
    model = load_model(model_file)
    predicted = PredictionColumns(model, probabilities, why)
    batches = read_matching(data, model.schema, reading.read_options(ctx), model.tested(), reading.listed(keep))
    with output_file(output) as stream:
        writer = CsvWriter(on_terminal=stream.isatty())
        if writer.on_terminal:
            terminal.hide_progress()

        def score(piece: Piece) -> tuple[list[str], list[bytearray]]:
            columns = predicted(model.predict(piece.table, piece.rows))
            kept = {f"{name} (input)" if name in columns else name: words for name, words in piece.kept.items()}
            return [*kept, *columns], list(writer.rows([*kept.values(), *columns.values()]))

        for index, (names, rows) in enumerate(in_threads(score, in_pieces(batches))):
            stream.writelines(rows if index else [f"{writer.line(names)}\n".encode(), *rows])
