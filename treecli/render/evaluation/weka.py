"""An evaluation in Weka's layout, for scripts that read that."""

import math
from collections.abc import Iterable, Iterator, Sequence
from decimal import ROUND_HALF_UP, Decimal
from functools import singledispatch

from treecli.data.parsing.java import fixed
from treecli.evaluate.metrics import ClassEvaluation, Evaluation, NumericEvaluation
from treecli.render.words import name_text

COLUMN_WIDTHS = (9, 9, 11, 9, 11, 9, 10, 10)


def lines(evaluation: Evaluation, model: Sequence[str]) -> Iterator[str]:
    """`model` is the model of all the training rows in Weka's layout, or nothing if it has no such layout."""
    if model:
        yield from ("=== Classifier model (full training set) ===", "", "\n".join(model).rstrip("\n"), "", "")
    yield from _statistics(evaluation)


@singledispatch
def _statistics(evaluation: Evaluation) -> Iterator[str]:
    raise NotImplementedError


@_statistics.register
def _of_numbers(evaluation: NumericEvaluation) -> Iterator[str]:
    tested = "split" if len(evaluation.folds[0].rows) < len(evaluation.table) else "data"
    yield from (f"=== {'Cross-validation' if len(evaluation.folds) > 1 else f'Error on test {tested}'} ===", "")
    yield f"{'Correlation coefficient':<35}{_figure(evaluation.correlation)}"
    yield from _errors(evaluation)


@_statistics.register
def _of_classes(evaluation: ClassEvaluation) -> Iterator[str]:
    yield from (f"=== {'Stratified cross-validation' if len(evaluation.folds) > 1 else 'Error on test data'} ===", "")
    yield from _summary(evaluation)
    yield from _errors(evaluation)
    yield from ("", "", "=== Detailed Accuracy By Class ===", "")
    yield "                 TP Rate  FP Rate  Precision  Recall   F-Measure  MCC      ROC Area  PRC Area  Class"
    for code, name in enumerate(evaluation.classes):
        yield " " * 17 + _measures(values[code] for values in evaluation.per_class.values()) + name_text(name)
    yield "Weighted Avg.    " + _measures(evaluation.weighted_average.values())
    yield from ("", "", "=== Confusion Matrix ===", "")
    yield from _confusion(evaluation)


def _summary(e: ClassEvaluation) -> Iterator[str]:
    wrong = abs(e.instances - e.correct)
    yield f"{'Correctly Classified Instances':<35}{_figure(e.correct)}     {_figure(100 * e.accuracy)} %"
    yield f"{'Incorrectly Classified Instances':<35}{_figure(wrong)}     {_figure(100 * wrong / e.instances)} %"
    yield f"{'Kappa statistic':<35}{_figure(e.kappa)}"
    if e.total_cost is not None:
        yield f"{'Total Cost':<35}{_figure(e.total_cost)}"
        yield f"{'Average Cost':<35}{_figure(e.average_cost)}"


def _errors(e: Evaluation) -> Iterator[str]:
    yield f"{'Mean absolute error':<35}{_figure(e.mae)}"
    yield f"{'Root mean squared error':<35}{_figure(e.rmse)}"
    yield f"{'Relative absolute error':<35}{_figure(100 * e.rae)} %"
    yield f"{'Root relative squared error':<35}{_figure(100 * e.rrse)} %"
    yield f"{'Total Number of Instances':<35}{_figure(e.instances)}"
    if e.unlabelled:
        yield f"{'Ignored Class Unknown Instances':<43}{_figure(e.unlabelled)}"


def _figure(value: float) -> str:
    whole, point, decimals = fixed(value, 4).partition(".")
    return f"{whole:>7}{point + decimals:<5}" if len(whole) <= 7 else whole + point + decimals


def _measures(values: Iterable[float]) -> str:
    texts = (
        "?" if math.isnan(v) else Decimal(repr(float(v))).quantize(Decimal("0.001"), ROUND_HALF_UP) for v in values
    )
    return "".join(f"{text!s:<{width}}" for text, width in zip(texts, COLUMN_WIDTHS, strict=True))


def _confusion(evaluation: ClassEvaluation) -> Iterator[str]:
    letters = [_letters(position) for position in range(len(evaluation.classes))]
    cells = [[fixed(cell, 2).partition(".") for cell in row] for row in evaluation.confusion.tolist()]
    decimals = 3 * any(point for row in cells for _, point, _ in row)
    digits = max(len(letters[-1]) - decimals, *(len(whole) for row in cells for whole, _, _ in row))
    yield "".join(f" {name:>{digits}}{'':{decimals}}" for name in letters) + "   <-- classified as"
    for letter, name, row in zip(letters, evaluation.classes, cells, strict=True):
        figures = "".join(f" {whole:>{digits}}{point + rest:<{decimals}}" for whole, point, rest in row)
        yield f"{figures} | {letter:>{digits + decimals}} = {name_text(name)}"


def _letters(position: int) -> str:
    """Weka names the classes a to z, then aa, ab and so on."""
    earlier, last = divmod(position, 26)
    return (_letters(earlier - 1) if earlier else "") + chr(ord("a") + last)
