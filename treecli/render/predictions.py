"""The columns that `predict` writes."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, BinaryIO, NamedTuple

import numpy as np

from treecli.data.formats.reader import TextColumn
from treecli.data.table import Table
from treecli.data.writing.writers import CsvWriter, number_texts
from treecli.kernels.arrays import FloatGrid, Ints
from treecli.models.model import Model, Prediction
from treecli.support.threads import spans

if TYPE_CHECKING:
    from treecli.data.reading.matching import Batch
    from treecli.evaluate.resampling import FoldPredictions

MOST_PROBABILITIES = 1 << 22  # that are worked out at once; each row has one for every class


class Piece(NamedTuple):
    """Some rows of a batch, with their cells of the columns that are passed on."""

    table: Table
    rows: Ints
    kept: dict[str, TextColumn]


def in_pieces(batches: Iterable["Batch"]) -> Iterator[Piece]:
    """Cut batches so that memory stays level however many classes there are."""
    for batch in batches:
        table, rows = batch.table, batch.table.all_rows()
        count = -(-len(rows) * len(table.schema.classes) // MOST_PROBABILITIES)
        if count <= 1:
            yield Piece(table, rows, batch.kept)
            continue
        for start, end in spans(len(rows), count):
            kept = {name: _selected(words, rows[start:end]) for name, words in batch.kept.items()}
            yield Piece(table, rows[start:end], kept)


def _selected(words: TextColumn, rows: Ints) -> TextColumn:
    return TextColumn.of(words.texts[code] if code >= 0 else None for code in words.codes[rows].tolist())


class PredictionColumns:
    def __init__(self, model: Model, probabilities: bool, why: bool) -> None:
        self.classes = model.schema.classes
        self.probabilities = probabilities
        self.reason_text = None
        if why:
            from treecli.render.reasons import reason_texts

            self.reason_text = reason_texts(model)

    def __call__(self, prediction: Prediction) -> dict[str, TextColumn]:
        columns = {"predicted": TextColumn(self.classes, prediction.predicted)}
        if self.probabilities:
            columns |= probability_columns(self.classes, prediction.scores)
        if self.reason_text:
            reasons, places = np.unique(prediction.reasons, return_inverse=True)
            columns["why"] = TextColumn(list(map(self.reason_text, reasons.tolist())), places.astype(np.int32))
        return columns


def probability_columns(classes: tuple[str, ...], probabilities: FloatGrid) -> dict[str, TextColumn]:
    rounded = probabilities.round(6)
    return {f"p_{label}": number_texts(column, _short) for label, column in zip(classes, rounded.T, strict=False)}


def _short(probability: float) -> str:
    return f"{probability:.6f}".rstrip("0").rstrip(".")


class TrialWriter:
    """Writes what each row was given when it was tested. Over several data sets the classes differ, so only the
    probability of the predicted class is written.
    """

    def __init__(self, stream: BinaryIO, every_class: bool) -> None:
        self.stream, self.every_class = stream, every_class
        self.writer = CsvWriter(on_terminal=stream.isatty())
        self.started = False

    def write(self, table: Table, trials: Sequence["FoldPredictions"], first_fold: int = 0, **constants: str) -> None:
        """In the order of the rows."""
        rows, predicted, probabilities = (
            np.concatenate([getattr(trial, field) for trial in trials]) for field in ("rows", "predicted", "scores")
        )
        folds = np.repeat(np.arange(len(trials)) + first_fold + 1.0, [len(trial.rows) for trial in trials])
        order, classes = np.argsort(rows), table.schema.classes
        columns = {name: TextColumn([text], np.zeros(len(rows), np.int32)) for name, text in constants.items()}
        columns |= {"row": number_texts(rows[order] + 1.0), "fold": number_texts(folds[order])}
        columns |= {
            "actual": TextColumn(classes, table.classes[rows[order]]),
            "predicted": TextColumn(classes, predicted[order]),
        }
        if self.every_class:
            columns |= probability_columns(classes, probabilities[order])
        else:
            columns["probability"] = number_texts(probabilities[order, predicted[order]].round(6), _short)
        if not self.started:
            self.stream.write(f"{self.writer.line(list(columns))}\n".encode())
        self.started = True
        self.stream.writelines(self.writer.rows(list(columns.values())))
