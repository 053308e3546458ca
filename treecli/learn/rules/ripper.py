"""Cohen's RIPPER, as Weka's JRip runs it: rules for each class from the rarest up, and a default for the last."""

import math
from functools import partial

import numpy as np

from treecli.data.folds import check_pruning_folds, shuffled
from treecli.data.parsing import java
from treecli.data.parsing.dates import java_date_text
from treecli.data.sample import Sample
from treecli.data.schema import Kind
from treecli.data.writing.writers import arff_word
from treecli.kernels.arrays import Floats, Ints
from treecli.kernels.constants import EPSILON
from treecli.kernels.rules.covering import RuleCoverage
from treecli.kernels.table.shuffle import JavaRandom
from treecli.learn.learner import Observer
from treecli.learn.options import Settings
from treecli.learn.rules.crediting import Tests
from treecli.learn.rules.ripper_class import ClassRules
from treecli.learn.tie_order import weka_order
from treecli.learn.tree.context import LEAST_WEIGHT
from treecli.models.conditions import Condition, bound
from treecli.models.outcomes import Distributions
from treecli.models.rules import RuleSet
from treecli.support import progress
from treecli.support.threads import in_threads


def ripper(sample: Sample, settings: Settings, observer: Observer) -> RuleSet:
    if sample.table.groups is not None and not settings["no_pruning"]:
        check_pruning_folds(sample, settings["pruning_folds"])
    schema, labelled, weights = sample.schema, sample.labelled, sample.class_weights
    random = _generator(sample, settings["learner_seed"])
    order = shuffled(np.arange(len(weights), dtype=np.int32), JavaRandom(random.int32()))
    order = order[weka_order(weights[order].tolist())]
    classes = sample.table.classes[labelled]
    class_ranks = np.argsort(order).astype(np.int16)[classes]
    groups = None if sample.table.groups is None else sample.table.groups[labelled]
    ranked = list(in_threads(partial(_ranks, sample), range(len(schema.attributes))))
    ranks = np.array([ranks for ranks, _ in ranked], np.int32).reshape(len(ranked), len(labelled))
    values = [values for _, values in ranked]
    del ranked
    nominal = np.array([attribute.is_nominal for attribute in schema.attributes], np.uint8)
    sizes = np.array(list(map(len, values)), np.int32)
    coverage = RuleCoverage(ranks, sizes, nominal, classes, np.maximum(sample.weights[labelled], LEAST_WEIGHT))
    possible_tests = float((sizes * (2.0 - nominal)).sum())
    rows, rules, named = np.arange(len(labelled), dtype=np.int32), [], []
    with progress.task("Finding rules", len(order) - 1) as task:
        for class_rank, rule_class in enumerate(order[:-1].tolist()):
            coverage.positive_class = rule_class
            of_class = ClassRules(coverage, rows, class_ranks, class_rank, groups, random, settings)
            if of_class.positive >= EPSILON:
                rows = of_class.learn(possible_tests, weights[rule_class] / weights[order[class_rank:]].sum())
                rules += [_conditions(tests, sample, values) for tests in of_class.rules]
                named += [rule_class] * len(of_class.rules)
            task.advance()
    outcomes = Distributions(np.zeros((len(rules) + 1, len(weights))), named=np.array([*named, order[-1]], np.int32))
    return RuleSet((*rules, ()), outcomes).counted(sample)


def _generator(sample: Sample, seed: int) -> JavaRandom:
    """Weka seeds its generator with Java's hash of a row as an ARFF file would spell it."""
    row = sample.labelled[JavaRandom(seed).below(len(sample.labelled))]
    cells = []
    for position, attribute in enumerate(sample.schema.attributes):
        if position == sample.schema.target or not (attribute.left_out or attribute.kind is Kind.STRING):
            value = sample.table.column(position, slice(row, row + 1)).item()
            if value < 0 if attribute.is_nominal else math.isnan(value):
                cells.append("?")
            elif attribute.kind is Kind.NUMERIC:
                zero = -0.0 if row in sample.table.negative_zeros.get(position, ()) else 0.0
                cells.append(java.fixed(value or zero, 6))
            else:
                text = attribute.values[value] if attribute.is_nominal else java_date_text(value, attribute.date_format)
                cells.append(arff_word(text))
    code = 0
    for unit in np.frombuffer(",".join(cells).encode("utf-16-le"), "<u2").tolist():
        code = (31 * code + unit) % 2**32
    return JavaRandom(code - 2**32 * (code >= 2**31) + seed)


def _ranks(sample: Sample, position: int) -> tuple[Ints, Floats]:
    """Return the labelled rows' ranks among their own values, and those values. What is not an input has no values."""
    attribute, codes = sample.schema.attributes[position], sample.table.codes[position][sample.labelled]
    if not sample.schema.is_input(position):
        return np.zeros_like(codes), np.zeros(0)
    if attribute.is_nominal:
        return np.where(codes < 0, len(attribute.values), codes), np.zeros(len(attribute.values))
    values = sample.table.distinct(position)
    present = np.zeros(len(values) + 1, bool)
    present[codes] = True
    return (np.cumsum(present) - present).astype(np.int32)[codes], values[present[:-1]]


def _conditions(tests: Tests, sample: Sample, values: list[Floats]) -> tuple[Condition, ...]:
    """Return a rule's tests as conditions, without the bounds that a later one makes needless."""
    conditions = []
    for index, (position, low, high) in enumerate(tests):
        is_high = low < 0
        if sample.schema.attributes[position].is_nominal:
            conditions.append(Condition(position, values=(low,)))
        elif not any(
            c == position and (lo < 0) == is_high and lo >= low and hi <= high for c, lo, hi in tests[index + 1 :]
        ):
            limit = bound(float(values[position][high if is_high else low]), values[position], is_high, inclusive=True)
            conditions.append(Condition(position, None if is_high else limit, limit if is_high else None))
    return tuple(conditions)
