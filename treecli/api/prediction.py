"""`treecli predict`."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np

from treecli.api.parameters import arguments
from treecli.api.parameters.options import PREDICTING, RANKING_ROWS
from treecli.api.parameters.reading import source, take_reading
from treecli.data.formats.opening import Source
from treecli.data.formats.reader import TextColumn
from treecli.data.reading.matching import Batch, read_matching
from treecli.data.table import Table
from treecli.data.writing.writers import CsvWriter
from treecli.kernels.arrays import Ints, Longs
from treecli.models.model import Model
from treecli.render.predictions import Columns, PredictionColumns, as_text
from treecli.support.files import check_output, output_file
from treecli.support.threads import in_threads, spans
lazy from treecli.api.top import Top, taken

MOST_PROBABILITIES = 1 << 22  # This many are worked out at once. Each row has one for every class.


class Predictions:
    """A model's predictions for some data. They are made a piece at a time, for a CSV file and a DataFrame alike."""

    def __init__(self, model: Model, data: Source, keep: Any, options: dict[str, Any]) -> None:
        ranking = arguments.take(RANKING_ROWS, options)
        model = model.with_threshold(ranking.get("threshold"))
        self.top = Top(ranking["top"], model) if "top" in ranking else None
        self.rows: Longs | slice = slice(None)  # These are the data's rows that are given, once `pieces` has run.
        self.model, self.data, self.keep = model, source(data), arguments.texts("keep", keep)
        self.columns = PredictionColumns(model, **arguments.take(PREDICTING, options))
        self.reading = take_reading(options)
        arguments.refuse_rest(options, "predict")

    def pieces[Finished](self, finish: Callable[[Columns], Finished]) -> Iterator[Finished]:
        """Yield what `finish` makes of each piece's columns. With --top there is one piece, of the rows kept."""
        if not self.top:
            return self._pieces(finish)
        pieces = list(self._pieces(dict))
        self.rows = self.top.rows(np.concatenate([np.asarray(piece[self.top.column]) for piece in pieces]))
        # Once the rows are out of order, something must say which they are.
        return iter([finish(({} if self.keep else {"row": self.rows + 1}) | taken(pieces, self.rows))])

    def _pieces[Finished](self, finish: Callable[[Columns], Finished]) -> Iterator[Finished]:
        """Each piece is finished on the thread that predicted it."""

        def predict(piece: Piece) -> Finished:
            columns = self.columns(prediction := self.model.predict(piece.table, piece.rows))
            if self.top:
                columns.setdefault(self.top.column, prediction.scores[:, self.model.positive or 0].copy())
            kept: Columns = {f"{name} (input)" if name in columns else name: own for name, own in piece.kept.items()}
            return finish(kept | columns)

        batches = read_matching(self.data, self.model.schema, self.reading, self.model.tested(), self.keep)
        return in_threads(predict, _in_pieces(batches))

    def write(self, path: str) -> None:
        check_output(path, arguments.paths_among([self.data]))
        with output_file(path) as stream:
            writer = CsvWriter(on_terminal=stream.isatty())
            pieces = self.pieces(lambda columns: (list(columns), list(writer.rows(as_text(columns)))))
            for index, (names, rows) in enumerate(pieces):
                stream.writelines(rows if index else [f"{writer.line(names)}\n".encode(), *rows])


class Piece(NamedTuple):
    """Some rows of a batch, with their cells of the columns that are passed on."""

    table: Table
    rows: Ints
    kept: dict[str, TextColumn]


def _in_pieces(batches: Iterable[Batch]) -> Iterator[Piece]:
    """Cut batches so that memory stays level however many classes there are."""
    for batch in batches:
        table, rows = batch.table, batch.table.all_rows()
        count = -(-len(rows) * len(table.schema.classes) // MOST_PROBABILITIES)
        if count <= 1:
            yield Piece(table, rows, batch.kept)
            continue
        for start, end in spans(len(rows), count):
            kept = {name: _selected(column, rows[start:end]) for name, column in batch.kept.items()}
            yield Piece(table, rows[start:end], kept)


def _selected(column: TextColumn, rows: Ints) -> TextColumn:
    return TextColumn.of(column.texts[code] if code >= 0 else None for code in column.codes[rows].tolist())
