"""Grids of settings, and a learner that picks among them on its training rows alone."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

from treecli.data.folds import Fold, cross_validation_folds, unit_count
from treecli.data.reading.options import ReadOptions
from treecli.data.sample import Sample
from treecli.data.table import Table
from treecli.evaluate.metrics import Evaluation
from treecli.evaluate.resampling import FoldPredictions, run_fold
from treecli.kernels.arrays import FloatGrid
from treecli.learn.catalog import learner_name, options_of
from treecli.learn.learner import Learner, Observer
from treecli.learn.options import Option
from treecli.learn.spec import LearnerSpec
from treecli.models.model import Model
from treecli.support import progress
from treecli.support.errors import OptionError, notice
from treecli.support.threads import in_threads

INNER_FOLDS = 5
MOST_COMBINATIONS = 10_000
USUAL_GRID = "confidence=0.05,0.1,0.25,0.5 min-leaf=1,2,5,10,25"


@dataclass(frozen=True)
class Tuned(Learner):
    """It cross-validates several learners on the training rows, and lets the best of them learn from all."""

    choices: Sequence[Learner]
    mistake_costs: FloatGrid | None

    def fit(self, sample: Sample, observer: Observer = None) -> Model:
        return self.best(sample).fit(sample, observer)

    def best(self, sample: Sample) -> Learner:
        """The most accurate or, with a cost matrix, the cheapest. Of equals, the one with the smallest models."""
        sample = sample.select(sample.labelled)
        count = min(INNER_FOLDS, unit_count(sample))
        if count < 2:
            return self.choices[0]
        folds = list(cross_validation_folds(sample, count, seed=1))

        def run(job: tuple[Learner, Fold]) -> FoldPredictions:
            task.advance()
            return run_fold(*job)

        def score(own: list[FoldPredictions]) -> tuple[float, float]:
            result = Evaluation(sample.table, own, mistake_costs=self.mistake_costs)
            return round(-result.accuracy if result.total_cost is None else result.total_cost, 9), result.size

        with progress.task("Tuning", len(self.choices) * count) as task:
            trials = in_threads(run, product(self.choices, folds))
            scores = [score([next(trials) for _ in folds]) for _ in self.choices]
        return self.choices[scores.index(min(scores))]


@dataclass(frozen=True, eq=False)
class TunedSpec(LearnerSpec):
    choices: tuple[LearnerSpec, ...] = ()
    grid: str = ""

    def __str__(self) -> str:
        return f"{super().__str__()} --tune '{self.grid}'"

    @property
    def learns_from_costs(self) -> bool:
        return True

    def for_table(self, table: Table, reading: ReadOptions) -> "LearnerSpec":
        files = super().for_table(table, reading).files
        return replace(self, files=files, choices=tuple(replace(choice, files=files) for choice in self.choices))

    def build(self) -> Learner:
        return Tuned([choice.build() for choice in self.choices], self.files.get("cost_matrix"))

    def train(self, table: Table, reading: ReadOptions) -> Model:
        model = super().train(table, reading)
        notice(f"--tune chose {LearnerSpec(model.learner, model.settings)}")
        return model


def expand(learners: Sequence[tuple[str, dict[str, Any]]], grid: str, tune: bool) -> list[LearnerSpec]:
    """For each learner with its options: a spec for each combination of the axes that it has, or one that tunes."""
    axes = [axis.partition("=") for axis in (grid or USUAL_GRID).split()]
    unused = {key for key, _, _ in axes} if grid else set()
    specs: list[LearnerSpec] = []
    for learner, given in learners:
        base = LearnerSpec.of(learner, **given)
        options = {
            flag.lstrip("-"): o for o in options_of(learner_name(learner), given.get("tree")) for flag in o.flags
        }
        own = {
            key: (option, text) for key, _, text in axes if (option := options.get(key.lstrip("-").replace("_", "-")))
        }
        if not grid:
            own = {key: axis for key, axis in own.items() if axis[0].name not in given and _applies(axis[0], base)}
        unused -= set(own)
        values = {option.name: [_parsed(option, word) for word in text.split(",")] for option, text in own.values()}
        if grid and len(values) < sum(key in own for key, _, _ in axes):
            raise OptionError("--grid names an option twice; list its values together, as in 'M=2,10'")
        if clash := next((option for option, _ in own.values() if option.name in given), None):
            raise OptionError(f"{clash} and --grid both set it for {learner}")
        combinations = [
            dict(zip(values, point, strict=True))
            for point, _ in zip(product(*values.values()), range(MOST_COMBINATIONS + 1), strict=False)
        ]
        if len(combinations) > MOST_COMBINATIONS:
            raise OptionError(f"--grid has more than {MOST_COMBINATIONS:,} combinations")
        choices = [LearnerSpec.of(learner, **given | combination) for combination in combinations]
        if tune and not own and len(learners) == 1 and not grid:
            raise OptionError(f"--tune needs --grid for {learner}")
        if tune and own:
            spelled = " ".join(f"{key}={text}" for key, (_, text) in own.items())
            choices = [TunedSpec(base.learner, base.settings, choices=tuple(choices), grid=spelled)]
        specs += choices
    if unused:
        raise OptionError(f"--grid names {min(unused)!r}, which is not an option of the learner; write it as 'M=2,10'")
    return specs


def _applies(option: Option, spec: LearnerSpec) -> bool:
    return not option.needs or spec.settings[option.needs[0]] in option.needs[1]


def _parsed(option: Option, word: str) -> Any:
    if isinstance(option.kind, tuple) or word == option.word:
        return word
    try:
        if option.kind is bool:
            return {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}[word.lower()]
        if option.kind is not str:
            return option.kind(word)
    except (KeyError, ValueError):
        pass
    raise OptionError(f"--grid cannot give {option} the value {word!r}")
