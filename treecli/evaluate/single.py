"""Evaluating one learner or one model on one data set."""

from collections.abc import Collection, Iterable
from copy import copy
from dataclasses import replace
from functools import partial

from treecli.data.formats.opening import Source
from treecli.data.options import ReadOptions
from treecli.data.sample import Sample
from treecli.data.schema import Schema
from treecli.data.table import Table
from treecli.evaluate.metrics import Evaluation, evaluation_of
from treecli.evaluate.resampling import Resampling, predict_fold, run_folds
from treecli.kernels.arrays import FloatGrid
from treecli.learn.spec import LearnerSpec
from treecli.models.hypothesis import RuleBased
from treecli.models.model import Model
from treecli.support.errors import DataError
lazy from treecli.data.reading.matching import read_matching_table


def evaluate_learner(spec: LearnerSpec, table: Table, resampling: Resampling, reading: ReadOptions) -> Evaluation:
    spec = spec.for_table(table, reading).with_usual_positive(table)
    title = f"{spec} on {table.schema.relation}: {resampling.description(table)}"
    evaluation = evaluation_of(table, run_folds(spec, table, resampling), title, spec.files.get("cost_matrix"))
    evaluation.full_model = partial(spec.full_model, table)
    return evaluation


def evaluate_on_test(
    spec: LearnerSpec, table: Table, test: Source, reading: ReadOptions, all_columns: bool = False
) -> Evaluation:
    spec = spec.for_table(table, reading).with_usual_positive(table)
    reading = replace(reading, ignore=())  # Those were columns of the training file, which the model lacks.
    return evaluate_model(spec.fit(Sample.of(table)), test, reading, spec.files.get("cost_matrix"), all_columns)


def evaluate_model(
    model: Model, test: Source, reading: ReadOptions, mistake_costs: FloatGrid | None = None, all_columns: bool = False
) -> Evaluation:
    """`all_columns` also reads those that the model does not test, so that the rows can be shown."""
    if mistake_costs is None:
        mistake_costs = model.mistake_costs
    optional = model.schema.inputs if all_columns else ()
    table = read_test_table(test, model.schema, reading, model.tested(), optional, [mistake_costs])
    title = f"{model.learner} on {model.schema.relation}: tested on {table.source}"
    evaluation = evaluation_of(table, [predict_fold(model, Sample.of(table))], title, mistake_costs)
    evaluation.full_model = partial(copy, model)  # Unlike a lambda, this can be pickled.
    if isinstance(model.hypothesis, RuleBased) and not model.has_weighted_counts:
        evaluation.drifting = model
    return evaluation


def read_test_table(
    test: Source,
    schema: Schema,
    reading: ReadOptions,
    needed: Collection[int],
    optional: Collection[int],
    cost_matrices: Iterable[FloatGrid | None],
) -> Table:
    """A test file may have classes that the training file lacks, unless a cost matrix would have to know them."""
    table = read_matching_table(test, schema, reading, needed, optional, scoring=True)
    if any(costs is not None and len(table.schema.classes) > len(costs) for costs in cost_matrices):
        raise DataError(f"the cost matrix has no class {table.schema.classes[-1]!r}", table.source)
    return table
