"""Comparing learners over the same folds, as Weka's Experimenter does."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from treecli.evaluate.experiment.measures import MEASURES
from treecli.evaluate.experiment.run import DatasetResults, Experiment
from treecli.evaluate.resampling import DEFAULT_FOLDS
from treecli.kernels.arrays import Floats

SIGNIFICANCE = 0.05


class Cell(NamedTuple):
    mean: float
    deviation: float
    size: float
    seconds: float  # for each fold
    p_value: float  # against the first learner
    mark: str  # "v" for significantly higher than the first learner, "*" for lower


@dataclass(frozen=True)
class Comparison:
    description: str
    measure: str
    learners: list[str]
    rows: list[tuple[str, list[Cell]]]
    timed: bool

    @property
    def records(self) -> list[tuple[int, int, int]]:
        """Each learner's significant wins, ties and losses against the first."""
        order = ("v", "", "*") if MEASURES[self.measure].higher_is_better else ("*", "", "v")
        marks = [[cells[learner].mark for _, cells in self.rows] for learner in range(len(self.learners))]
        return [(own.count(order[0]), own.count(order[1]), own.count(order[2])) for own in marks]

    @property
    def mean_ranks(self) -> list[float]:
        """1 is best, equals share their ranks, and an undefined mean comes last."""
        sign = 1 if MEASURES[self.measure].higher_is_better else -1
        merits = np.array([[round(sign * cell.mean, 12) for cell in cells] for _, cells in self.rows])
        merits[np.isnan(merits)] = -np.inf
        ranks = [[(row > merit).sum() + ((row == merit).sum() + 1) / 2 for merit in row] for row in merits]
        return [float(rank) for rank in np.mean(ranks, axis=0)]


def compare(experiment: Experiment) -> Comparison:
    plan, runs = experiment.plan, experiment.runs
    kind = (
        f"{plan.split:g}% split"
        if plan.split
        else "leave-one-out"
        if plan.leave_one_out
        else f"{plan.folds or DEFAULT_FOLDS}-fold cross-validation"
    )
    seeds = f"seed {plan.seed}" if runs == 1 else f"seeds {plan.seed} to {plan.seed + runs - 1}"
    rows = [(results.name, _cells(results, experiment.measure)) for results in experiment.results if not results.error]
    return Comparison(
        f"{runs} x {kind}, {seeds}", experiment.measure, list(map(str, experiment.specs)), rows, experiment.timed
    )


def corrected_t_test(differences: Floats, test_share: float) -> float:
    """The two-sided p-value of Nadeau and Bengio's resampled t-test. `test_share` is test rows over training rows."""
    if len(differences) < 2:
        return math.nan
    variance = float(differences.var(ddof=1))
    if variance == 0:
        return 0.0 if differences.any() else 1.0
    return _student_tails(
        float(differences.mean()) / math.sqrt((1 / len(differences) + test_share) * variance), len(differences) - 1
    )


def _cells(results: DatasetResults, measure: str) -> list[Cell]:
    by_learner = [[folds[place] for place in sorted(folds)] for folds in results.folds]
    scores = np.array([[fold.scores[measure] for fold in folds] for folds in by_learner])
    test_share = sum(fold.test_rows for fold in by_learner[0]) / sum(fold.training_rows for fold in by_learner[0])
    cells = []
    for learner, (folds, own) in enumerate(zip(by_learner, scores, strict=True)):
        differences, own = (values[~np.isnan(values)] for values in (own - scores[0], own))
        p_value = corrected_t_test(differences, test_share) if learner else math.nan
        mark = "" if not p_value <= SIGNIFICANCE else "v" if differences.mean() > 0 else "*"
        mean = float(own.mean()) if len(own) else math.nan
        deviation = float(own.std(ddof=1)) if len(own) > 1 else math.nan
        size, seconds = np.mean([(fold.scores["size"], fold.seconds) for fold in folds], axis=0).tolist()
        cells.append(Cell(mean, deviation, size, seconds, p_value, mark))
    return cells


def _student_tails(t: float, freedom: int) -> float:
    """By the finite series that holds for whole degrees of freedom."""
    angle, odd = math.atan(abs(t) / math.sqrt(freedom)), freedom % 2
    total, term = 0.0, math.cos(angle) if odd else 1.0
    for step in range(odd + 1, freedom, 2):
        total += term
        term *= math.cos(angle) ** 2 * step / (step + 1)
    inside = math.sin(angle) * total
    return max(1 - (2 / math.pi * (angle + inside) if odd else inside), 0.0)
