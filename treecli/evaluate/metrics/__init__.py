"""Weka's statistics for the predictions of some folds. The kind of the target picks them, here and nowhere else."""

from collections.abc import Sequence

from treecli.data.table import Table
from treecli.evaluate.metrics.classification import ClassEvaluation
from treecli.evaluate.metrics.pooled import Evaluation
from treecli.evaluate.metrics.regression import NumericEvaluation
from treecli.evaluate.resampling import FoldPredictions
from treecli.kernels.arrays import FloatGrid

__all__ = ["ClassEvaluation", "Evaluation", "NumericEvaluation", "evaluation_of", "evaluation_type"]


def evaluation_type(table: Table) -> type[Evaluation]:
    return {"nominal": ClassEvaluation, "numeric": NumericEvaluation}[table.target.kind]


def evaluation_of(
    table: Table, folds: Sequence[FoldPredictions], title: str = "", mistake_costs: FloatGrid | None = None
) -> Evaluation:
    return evaluation_type(table)(table, folds, title, mistake_costs)
