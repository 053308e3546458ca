"""treecli evaluate, for several data sets, learners or runs"""

from collections.abc import Sequence
from contextlib import ExitStack, nullcontext
from typing import TYPE_CHECKING

import click

from treecli.api.formats import (
    EXPERIMENT,
)
from treecli.cli import reading, showing
from treecli.cli.command import OUTPUT, Grouped, given
from treecli.cli.terminal import complain, emit
from treecli.evaluate.experiment.measures import ALIASES, MEASURES
from treecli.render.view import View
from treecli.support.errors import OptionError, notice
from treecli.support.files import output_file, until_reader_leaves

if TYPE_CHECKING:
    from treecli.data.table import Table
    from treecli.evaluate.resampling import FoldPredictions, Resampling
    from treecli.learn.spec import LearnerSpec

SECTION = "Experiments"


def options() -> list[click.Parameter]:
    def metric(text: str) -> str:
        name = text.lower().replace("-", "_")
        if ALIASES.get(name, name) not in MEASURES:
            raise ValueError(f"{text!r} is not one of {', '.join(MEASURES)}")
        return ALIASES.get(name, name)

    return [
        Grouped(
            ["--runs"],
            SECTION,
            type=click.IntRange(1, 10_000),
            metavar="N",
            help="Repeat, with the next seed each time.",
        ),
        Grouped(
            ["--metric"],
            SECTION,
            type=metric,
            metavar="NAME",
            help=f"One of {', '.join(MEASURES)}.  [default: accuracy, or rmse]",
        ),
        Grouped(["--results"], SECTION, type=OUTPUT, metavar="FILE", help="Record each fold as CSV, to resume from."),
        Grouped(["--timings"], SECTION, is_flag=True, help="Also report the time that each fold takes."),
        Grouped(["--scheduler"], SECTION, metavar="tcp://HOST:PORT", help="Run on this Dask cluster."),
    ]


def run(
    ctx: click.Context,
    paths: Sequence[str],
    specs: Sequence["LearnerSpec"],
    plan: "Resampling",
    predictions: str | None,
    format_name: str,
) -> None:
    from treecli.evaluate.experiment.comparison import compare
    from treecli.evaluate.experiment.processes import on_this_machine
    from treecli.evaluate.experiment.results_file import ResultsFile
    from treecli.evaluate.experiment.run import Experiment
    from treecli.evaluate.experiment.tasks import Executor
    from treecli.render.predictions import TrialWriter

    EXPERIMENT.check(format_name, View())
    chosen = given(ctx, SECTION)
    measure, runs = chosen.get("metric", ""), chosen.get("runs", 1)
    if measure == "average_cost" and not all(spec.settings["cost_matrix"] for spec in specs):
        raise OptionError("--metric average_cost needs --cost-matrix")
    reports_costs = measure == "average_cost" or "results" in chosen
    if not reports_costs and any(r.settings["cost_matrix"] and not r.learns_from_costs for r in specs):
        notice("an experiment shows the costs of -m (--cost-matrix) only with --metric average_cost")
    if runs > 1 and (plan.preserve_order or plan.leave_one_out):
        raise OptionError(f"--runs would repeat the same {'split' if plan.preserve_order else 'folds'}")
    experiment = Experiment(paths, specs, plan, runs, reading.read_options(ctx), measure, "timings" in chosen)
    experiment.on_error = complain
    with ExitStack() as stack:
        execute: Executor = on_this_machine
        if "scheduler" in chosen:
            from treecli.evaluate.experiment.cluster import Cluster

            execute = stack.enter_context(Cluster(chosen["scheduler"]))
        if "results" in chosen:
            if chosen["results"] == "-":
                raise OptionError("--results needs a file, to resume from")
            experiment.journal = ResultsFile(chosen["results"])
        if predictions:
            writer = TrialWriter(stack.enter_context(output_file(predictions)), every_class=len(paths) == 1)

            def write(
                table: "Table", dataset: str, learner: str, run: int, fold: int, trial: "FoldPredictions"
            ) -> None:
                # The results file must be finished even if the reader of the predictions leaves.
                with until_reader_leaves() if predictions == "-" and experiment.journal else nullcontext():
                    writer.write(table, [trial], fold, dataset=dataset, learner=learner, run=str(run + 1))

            experiment.on_trial = write
        experiment.run(execute)
        if all(results.error for results in experiment.results):
            ctx.exit(1)
    if predictions != "-":
        emit(EXPERIMENT.lines(compare(experiment), format_name, showing.view(ctx)))
    if any(results.error for results in experiment.results):
        ctx.exit(1)
