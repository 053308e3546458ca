"""What an experiment refuses, or would do to no effect. All this is known before any data is read."""

from treecli.evaluate.experiment.run import Experiment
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
    _check_costs(experiment, reported=experiment.measure == "average_cost" or bool(results))


def _check_test_file(experiment: Experiment) -> None:
    seed = experiment.resampling.seed if experiment.learning_curve else 1  # It then picks the rows of each share.
    for name, default in vars(Resampling(seed=seed)).items():
        if getattr(experiment.resampling, name) != default:
            raise OptionError(f"--test and --{name.replace('_', '-')} contradict each other")
    if experiment.test == "-" and len(experiment.paths) > 1:
        raise OptionError("--test is read once for each data set, so it cannot be standard input")


def _check_runs(experiment: Experiment) -> None:
    if experiment.runs == 1 or experiment.learning_curve:
        return
    if experiment.test is not None:
        raise OptionError("--test and --runs contradict each other")
    if experiment.resampling.preserve_order or experiment.resampling.leave_one_out:
        raise OptionError(f"--runs would repeat the same {'split' if experiment.resampling.split else 'folds'}")


def _check_costs(experiment: Experiment, reported: bool) -> None:
    specs = experiment.specs
    if experiment.measure == "average_cost" and not all(spec.settings["cost_matrix"] for spec in specs):
        raise OptionError("--metric average_cost needs --cost-matrix")
    if not reported and any(spec.settings["cost_matrix"] and not spec.learns_from_costs for spec in specs):
        notice("an experiment shows the costs of -m (--cost-matrix) only with --metric average_cost")
