"""Comparing learners over the same folds, as Weka's Experimenter does."""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from treecli.evaluate.experiment.run import DatasetResults, Experiment
from treecli.evaluate.measures import MEASURES
from treecli.evaluate.metrics import Evaluation, evaluation_of
from treecli.evaluate.options import DEFAULT_FOLDS
from treecli.kernels.arrays import Floats
from treecli.support.files import name_of

SIGNIFICANCE = 0.05


class Cell(NamedTuple):
    mean: float
    deviation: float
    size: float
    seconds: float  # This is the mean time of a fold.
    p_value: float  # The test is against the first learner.
    mark: str  # It is "v" for significantly higher than the first learner, and "*" for lower.


class Row(NamedTuple):
    """The learners' results on one data set or, in a learning curve, on one share of its training rows."""

    dataset: str
    cells: list[Cell]
    percent: int | None
    training_rows: float  # This is the mean over the folds.


@dataclass(frozen=True)
class Comparison:
    description: str
    first_run: str  # This describes the run that `evaluations` are of.
    measure: str
    learners: list[str]
    rows: list[Row]
    timed: bool
    averaged_over: str  # It is "folds" or "runs", or empty if each figure is of a single test.
    is_tested: bool  # The t-test needs several samples of the test rows.
    in_target_units: bool
    evaluations: list[Evaluation]  # If predictions were kept, each learner has its first run here.
    positive: str | None = None
    others: tuple[Comparison, ...] = ()  # These compare the same learners by the further measures.

    @property
    def title(self) -> str:
        measure = MEASURES[self.measure]
        return measure.of_one_class if self.positive is not None and measure.of_one_class else measure.title

    @property
    def by_measure(self) -> list[Comparison]:
        return [self, *self.others]

    @property
    def is_learning_curve(self) -> bool:
        return self.rows[0].percent is not None

    @property
    def records(self) -> list[tuple[int, int, int]]:
        """Each learner's significant wins, ties and losses against the first."""
        order = ("v", "", "*") if MEASURES[self.measure].higher_is_better else ("*", "", "v")
        marks = [[row.cells[learner].mark for row in self.rows] for learner in range(len(self.learners))]
        return [
            (of_learner.count(order[0]), of_learner.count(order[1]), of_learner.count(order[2])) for of_learner in marks
        ]

    @property
    def mean_ranks(self) -> list[float]:
        """1 is best, equals share their ranks, and an undefined mean comes last."""
        sign = 1 if MEASURES[self.measure].higher_is_better else -1
        merits = np.array([[float(f"{sign * cell.mean:.12g}") for cell in row.cells] for row in self.rows])
        merits[np.isnan(merits)] = -np.inf
        ranks = [[(row > merit).sum() + ((row == merit).sum() + 1) / 2 for merit in row] for row in merits]
        return [float(rank) for rank in np.mean(ranks, axis=0)]


def compare(experiment: Experiment) -> Comparison:
    first, *others = (_compare_by(experiment, measure) for measure in experiment.measures)
    return replace(first, others=tuple(others))


def _compare_by(experiment: Experiment, measure: str) -> Comparison:
    assert experiment.evaluation, "no data set could be used"
    finished = [results for results in experiment.results if not results.error]
    has_folds = experiment.test is None and experiment.resampling.split is None
    averaged_over = "folds" if has_folds else "runs" if experiment.runs > 1 else ""
    is_tested = bool(averaged_over) and experiment.test is None
    return Comparison(
        _description(experiment, experiment.runs),
        _description(experiment, 1),
        measure,
        experiment.learners,
        [_row(results, measure, is_tested) for results in finished],
        experiment.timed,
        averaged_over,
        is_tested,
        measure in experiment.evaluation.in_target_units,
        _evaluations(finished[0], experiment.learners),
        experiment.positive,
    )


def _description(experiment: Experiment, runs: int) -> str:
    resampling = experiment.resampling
    seeds = f"seed {resampling.seed}" if runs == 1 else f"seeds {resampling.seed} to {resampling.seed + runs - 1}"
    if experiment.test is not None:
        return f"tested on {name_of(experiment.test)}" + (f", {seeds}" if experiment.learning_curve else "")
    if resampling.time is not None:
        return resampling.time_description
    if resampling.split:
        return f"{runs} x {resampling.split:g}% split, {seeds}"
    kind = "leave-one-out" if resampling.leave_one_out else f"{resampling.folds or DEFAULT_FOLDS}-fold cross-validation"
    return f"{runs} x {kind}, {seeds}"


def _evaluations(results: DatasetResults, learners: list[str]) -> list[Evaluation]:
    if results.tested is None:
        return []
    kept = ([fold.predictions for fold in folds.values() if fold.predictions] for folds in results.folds)
    return [evaluation_of(results.tested, folds, learner) for learner, folds in zip(learners, kept, strict=True)]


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


def _row(results: DatasetResults, measure: str, is_tested: bool) -> Row:
    by_learner = [[folds[place] for place in sorted(folds)] for folds in results.folds]
    scores = np.array([[fold.scores[measure] for fold in folds] for folds in by_learner])
    training_rows = sum(fold.training_rows for fold in by_learner[0])
    test_share = sum(fold.test_rows for fold in by_learner[0]) / training_rows
    cells = []
    for learner, (folds, figures) in enumerate(zip(by_learner, scores, strict=True)):
        differences, figures = (values[~np.isnan(values)] for values in (figures - scores[0], figures))
        p_value = corrected_t_test(differences, test_share) if learner and is_tested else math.nan
        mark = "" if not p_value <= SIGNIFICANCE else "v" if differences.mean() > 0 else "*"
        mean = float(figures.mean()) if len(figures) else math.nan
        deviation = float(figures.std(ddof=1)) if len(figures) > 1 else math.nan
        size, seconds = np.mean([(fold.scores["size"], fold.seconds) for fold in folds], axis=0).tolist()
        cells.append(Cell(mean, deviation, size, seconds, p_value, mark))
    return Row(results.dataset, cells, results.percent, training_rows / len(by_learner[0]))


def _student_tails(t: float, freedom: int) -> float:
    """Sum both tails of Student's t by the finite series that holds for whole degrees of freedom."""
    angle, odd = math.atan(abs(t) / math.sqrt(freedom)), freedom % 2
    total, term = 0.0, math.cos(angle) if odd else 1.0
    for step in range(odd + 1, freedom, 2):
        total += term
        term *= math.cos(angle) ** 2 * step / (step + 1)
    inside = math.sin(angle) * total
    return max(1 - (2 / math.pi * (angle + inside) if odd else inside), 0.0)
