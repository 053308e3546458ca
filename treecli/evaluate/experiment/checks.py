"""What an experiment refuses, or would do to no effect. All this is known before any data is read."""

from treecli.evaluate.experiment.run import Experiment
from treecli.evaluate.measures import check_needs
from treecli.evaluate.options import refuse_beside
from treecli.evaluate.resampling import Resampling
from treecli.support.errors import OptionError, notice


def check_experiment(experiment: Experiment, results: str | None) -> None:
    """`results` is the path of the results file, which is opened only after these checks."""
    if not (experiment.paths and experiment.specs):
        raise OptionError("an experiment needs a data set and a learner")
    if results == "-":
        raise OptionError("--results needs a file, to resume from")
    if experiment.keeps_predictions and len(experiment.paths) > 1:
        raise OptionError("--plot is for one data set, unless it draws a --learning-curve")
    if experiment.test is not None:
        _check_test_file(experiment)
    _check_runs(experiment)
    if len({spec.settings["positive"] for spec in experiment.specs}) > 1:
        raise OptionError("the learners must share one --positive; give it outside their quotes")
    for spec in experiment.specs:
        check_needs(experiment.measures, spec.settings)
    reported = "average_cost" in experiment.measures if experiment.measures else experiment.only_counts_costs
    _check_costs(experiment, reported or bool(results))


def _check_test_file(experiment: Experiment) -> None:
    chosen = {name: value for name, value in vars(experiment.resampling).items() if value != getattr(Resampling, name)}
    if experiment.learning_curve:  # The seed then picks the rows of each share, and may differ from run to run.
        chosen.pop("seed", None)
    elif experiment.runs > 1:
        chosen["runs"] = experiment.runs
    refuse_beside("--test", chosen)
    if experiment.test == "-" and len(experiment.paths) > 1:
        raise OptionError("--test is read once for each data set, so it cannot be standard input")


def _check_runs(experiment: Experiment) -> None:
    if experiment.runs == 1 or experiment.learning_curve:
        return
    resampling = experiment.resampling
    if resampling.preserve_order or resampling.leave_one_out or resampling.time is not None:
        raise OptionError(f"--runs would repeat the same {'split' if resampling.split else 'folds'}")


def _check_costs(experiment: Experiment, reported: bool) -> None:
    specs = experiment.specs
    if not reported and any(spec.settings["cost_matrix"] and not spec.learns_from_costs for spec in specs):
        notice("an experiment shows the costs of -m (--cost-matrix) only with --metric average_cost")
