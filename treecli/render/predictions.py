"""The columns of predictions. Their numbers stay numbers until `as_text`, so that a DataFrame can take them too."""

from collections.abc import Sequence
from typing import Any, BinaryIO

import numpy as np

from treecli.data.formats.reader import TextColumn
from treecli.data.schema import Attribute
from treecli.data.table import Table
from treecli.data.writing.writers import CsvWriter, number_texts
from treecli.kernels.arrays import FloatGrid, NDArray
from treecli.models.hypothesis import RuleBased
from treecli.models.model import Model, Prediction
from treecli.support.errors import OptionError
lazy from treecli.evaluate.resampling import FoldPredictions
lazy from treecli.render.reasons import reason_texts

type Columns = dict[str, TextColumn | NDArray[Any]]

TARGET_COLUMNS = ("actual", "predicted")


class PredictionColumns:
    """It turns a model's prediction into the columns of `treecli predict`."""

    def __init__(self, model: Model, probabilities: bool = False, why: bool = False, segment: bool = False) -> None:
        self.target = model.schema.class_attribute
        if segment and not isinstance(model.hypothesis, RuleBased):
            raise OptionError(f"--segment needs one tree or rule set, and a model of {model.learner} has many")
        if probabilities and not self.target.is_nominal:
            raise OptionError(f"--probabilities needs a class, and the target {self.target.name!r} is numeric")
        self.probabilities = probabilities
        self.numbered = model.rule_based if segment else None
        self.reason_text = None
        if why:
            self.reason_text = reason_texts(model)

    def __call__(self, prediction: Prediction) -> Columns:
        columns = {"predicted": _target_column(self.target, prediction.predicted)}
        if self.probabilities:
            columns |= _probability_columns(self.target, prediction.scores)
        if self.numbered:
            reasons, inverse = np.unique(prediction.reasons, return_inverse=True)
            numbers = [self.numbered.number_at(place) or np.nan for place in reasons.tolist()]
            columns["segment"] = np.array(numbers, np.float64)[inverse]  # An empty branch has none.
        if self.reason_text:
            reasons, inverse = np.unique(prediction.reasons, return_inverse=True)
            columns["why"] = TextColumn(list(map(self.reason_text, reasons.tolist())), inverse.astype(np.int32))
        return columns


def tested_columns(
    table: Table, folds: Sequence[FoldPredictions], first_fold: int = 0, every_class: bool = True
) -> Columns:
    """Return what each row was given when it was tested, in the order of the rows.

    Over several data sets the classes differ, so without `every_class` only the predicted one has its probability.
    """
    rows, predicted, scores = (
        np.concatenate([getattr(fold, field) for fold in folds]) for field in ("rows", "predicted", "scores")
    )
    numbers = np.repeat(np.arange(len(folds)) + first_fold + 1, [len(fold.rows) for fold in folds])
    order, target = np.argsort(rows), table.schema.class_attribute
    columns: Columns = {
        "row": rows[order] + 1,
        "fold": numbers[order],
        "actual": _target_column(target, table.target.values[rows[order]]),
        "predicted": _target_column(target, predicted[order]),
    }
    if every_class:
        return columns | _probability_columns(target, scores[order])
    return columns | {
        "probability": scores[order, predicted[order]] if target.is_nominal else np.full(len(rows), np.nan)
    }


def as_text(columns: Columns) -> list[TextColumn]:
    """Probabilities get six decimals, and other numbers all their digits."""

    def text(name: str, numbers: NDArray[Any]) -> TextColumn:
        is_probability = name == "probability" or name.startswith("p_")
        return number_texts(numbers.round(6), _short) if is_probability else number_texts(numbers.astype(np.float64))

    return [column if isinstance(column, TextColumn) else text(name, column) for name, column in columns.items()]


class ColumnWriter:
    """It writes columns as CSV, with their names above the first that it is given."""

    def __init__(self, stream: BinaryIO) -> None:
        self.stream, self.writer = stream, CsvWriter(on_terminal=stream.isatty())
        self.started = False

    def write(self, columns: Columns, **constants: str) -> None:
        texts = as_text(columns)
        if not self.started:
            self.stream.write(f"{self.writer.line([*constants, *columns])}\n".encode())
        self.started = True
        repeated = [TextColumn([text], np.zeros(len(texts[0].codes), np.int32)) for text in constants.values()]
        self.stream.writelines(self.writer.rows([*repeated, *texts]))


def _target_column(target: Attribute, values: NDArray[Any]) -> TextColumn | NDArray[Any]:
    return TextColumn(target.values, values) if target.is_nominal else values


def _probability_columns(target: Attribute, scores: FloatGrid) -> Columns:
    """A numeric target has none, and neither has a class that only the test rows know."""
    return {f"p_{name}": column for name, column in zip(target.values, scores.T, strict=False)}


def _short(probability: float) -> str:
    return f"{probability:.6f}".rstrip("0").rstrip(".")
