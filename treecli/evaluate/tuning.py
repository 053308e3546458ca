"""A learner that picks among a grid's settings on its training rows alone."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

from treecli.data.folds import Fold, cross_validation_folds, unit_count
from treecli.data.sample import Sample
from treecli.data.table import Table
from treecli.evaluate.measures import MEASURES, check_needs
from treecli.evaluate.metrics import evaluation_of, evaluation_type
from treecli.evaluate.resampling import FoldPredictions, run_fold
from treecli.evaluate.rolling import even_shares, most_rolling_folds, rolling_folds
from treecli.kernels.arrays import FloatGrid
from treecli.learn.grid import grid_axes, grid_points
from treecli.learn.learner import Learner, Observer
from treecli.learn.spec import LearnerSpec
from treecli.models.model import Model
from treecli.support import progress
from treecli.support.errors import OptionError, notice
from treecli.support.threads import in_threads

INNER_FOLDS = 5


@dataclass(eq=False, repr=False)
class Tuned(Learner):
    """It cross-validates several learners on the training rows, and lets the best of them learn from all."""

    choices: Sequence[Learner]
    mistake_costs: FloatGrid | None
    metric: str = ""

    def fit(self, sample: Sample, observer: Observer = None) -> Model:
        return self.best(sample).fit(sample, observer)

    def best(self, sample: Sample) -> Learner:
        """The best by the metric, or else by errors, cost or RMSE. Of equals, it is the one with small models."""
        evaluation_type(sample.table).check_measures(filter(None, [self.metric]), sample.table)
        folds = _inner_folds(sample.select(sample.labelled))
        if not folds:
            return self.choices[0]

        def run(job: tuple[Learner, Fold]) -> FoldPredictions:
            task.advance()
            return run_fold(*job)

        def score(tested: list[FoldPredictions]) -> tuple[float, float]:
            evaluation = evaluation_of(sample.table, tested, mistake_costs=self.mistake_costs)
            if not self.metric:
                return evaluation.loss, evaluation.size
            measure = MEASURES[self.metric]
            loss = float(measure.of(evaluation)) * (-1 if measure.higher_is_better else 1)
            return math.inf if math.isnan(loss) else loss, evaluation.size

        with progress.task("Tuning", len(self.choices) * len(folds)) as task:
            predictions = in_threads(run, product(self.choices, folds))
            scores = [score([next(predictions) for _ in folds]) for _ in self.choices]
        least = min(loss for loss, _ in scores)
        sizes = [size if math.isclose(loss, least) else math.inf for loss, size in scores]
        return self.choices[sizes.index(min(sizes))]


def _inner_folds(sample: Sample) -> list[Fold]:
    """Shuffled folds would favour settings that learn from the future, so rows of several times stay in order."""
    if (count := min(INNER_FOLDS, most_rolling_folds(sample))) > 0:
        return rolling_folds(sample, even_shares(count))
    count = min(INNER_FOLDS, unit_count(sample))
    return list(cross_validation_folds(sample, count, seed=1)) if count > 1 else []


@dataclass(eq=False, repr=False)
class TunedSpec(LearnerSpec):
    grid: str = ""  # If the user gave none, the parts of the usual grid that apply are taken.
    metric: str = ""

    def __str__(self) -> str:
        grid = " ".join(f"{axis.key}={axis.values}" for axis in grid_axes(self, self.grid))
        metric = f" --metric {self.metric}" if self.metric else ""
        return f"{super().__str__()} --tune '{grid}'{metric}"

    @property
    def learns_from_costs(self) -> bool:
        return self.metric in ("", "average_cost") or super().learns_from_costs

    def unfit_for(self, target: str) -> str | None:
        choices = [] if super().unfit_for(target) else self.for_target(target)._choices()
        return next(filter(None, (choice.unfit_for(target) for choice in choices)), super().unfit_for(target))

    def build(self) -> Learner:
        learners = [choice.for_target(self.target).build() for choice in self._choices()]
        return Tuned(learners, self.files.get("cost_matrix"), self.metric)

    def _choices(self) -> list[LearnerSpec]:
        plain = LearnerSpec(self.learner, self.settings, self.files, self.target, self.named)
        return [replace(plain, given=self.given | point) for point in grid_points(self, self.grid)]

    def full_model(self, table: Table) -> Model:
        model = super().full_model(table)
        notice(f"--tune chose {LearnerSpec(model.learner, model.settings, target=table.target.kind)}")
        return model


def expand(
    learners: Sequence[tuple[str | None, dict[str, Any]]], grid: str, tune: bool, metric: str = ""
) -> list[LearnerSpec]:
    """Give each learner a spec for each combination of the axes that it has, or one spec that tunes over them."""
    unused = {axis.partition("=")[0] for axis in grid.split()}
    specs: list[LearnerSpec] = []
    for learner, given in learners:
        base = LearnerSpec.of(learner, **given)
        check_needs([metric], base.settings)
        axes = grid_axes(base, grid)
        unused -= {axis.key for axis in axes}
        choices = [LearnerSpec.of(learner, **given | point) for point in grid_points(base, grid)]
        if tune and not axes and len(learners) == 1 and not grid:
            raise OptionError(f"--tune needs --grid for {base.learner}")
        specs += (
            [TunedSpec(**vars(base), grid=grid, metric=metric).for_target(choices[-1].target)]
            if tune and axes
            else choices
        )
    if unused:
        raise OptionError(f"--grid names {min(unused)!r}, which is not an option of the learner; write it as 'M=2,10'")
    return specs
