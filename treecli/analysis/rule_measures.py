"""The rules of any model, with their coverage, confidence and lift."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from treecli.data.sample import Sample
from treecli.data.table import Table
from treecli.kernels.arrays import FloatGrid, Floats
from treecli.models.conditions import Condition
from treecli.models.hypothesis import Combination
from treecli.models.model import Model
from treecli.models.outcomes import Points
from treecli.support.errors import OptionError

ROUNDING = 1e-9  # A rule that misses a minimum by less than this meets it.


class MeasuredRule(NamedTuple):
    number: int
    conditions: Sequence[Condition]
    label: int
    points: int | None
    coverage: float
    errors: float
    support: float
    confidence: float
    lift: float


def measured_rules(model: Model, test: Table | None = None) -> list[MeasuredRule]:
    """Measure the rules on the training rows, or else on a test table."""
    outcomes = model.rule_based.outcomes
    rules = [rule for rule in model.rule_based.rules(model.binned_schema()) if rule.number]
    places = np.array([rule.place for rule in rules], np.int32)
    counts, totals = _training_counts(model) if test is None else _test_counts(model, test)
    classes = model.decisions(outcomes)[places]
    points = outcomes.points.tolist() if isinstance(outcomes, Points) else [None] * len(rules)
    coverage, right = counts[places].sum(axis=1), counts[places, classes]
    with np.errstate(invalid="ignore", divide="ignore"):
        confidence = right / coverage
        lift = confidence * totals.sum() / totals[classes]
        measures = [
            measure.tolist() for measure in (coverage, coverage - right, coverage / totals.sum(), confidence, lift)
        ]
    conditions = [rule.conditions for rule in rules]
    return list(map(MeasuredRule, range(1, len(rules) + 1), conditions, classes.tolist(), points, *measures))


def selected(
    rules: list[MeasuredRule],
    classes: Sequence[str],
    only_class: str | None,
    min_support: float,
    min_confidence: float,
    sort: str,
) -> list[MeasuredRule]:
    """Filter and sort rules. Their numbers stay those of the model."""
    if only_class is not None and only_class not in classes:
        raise OptionError(f"--only-class must be one of {', '.join(classes[:20])}, not {only_class!r}")
    rules = [
        rule
        for rule in rules
        if only_class in (None, classes[rule.label])
        and (rule.coverage if min_support >= 1 else rule.support) >= min_support - ROUNDING
        and (not min_confidence or rule.confidence >= min_confidence - ROUNDING)
    ]
    if sort == "class":
        rules.sort(key=lambda rule: rule.label)
    elif sort != "number":
        rules.sort(key=lambda rule: math.inf if math.isnan(value := getattr(rule, sort)) else -value)
    return rules


def _training_counts(model: Model) -> tuple[FloatGrid, Floats]:
    """The class weights of each place and of all the rows, as the learner saw them."""
    hypothesis = model.rule_based
    counts = hypothesis.outcomes.counts
    totals = counts[0] if hypothesis.combination is Combination.TREE else model.training.class_weights
    if model.settings.get("balance"):
        totals = (totals > 0) * totals.sum() / np.count_nonzero(totals)
    return counts, totals


def _test_counts(model: Model, test: Table) -> tuple[FloatGrid, Floats]:
    table, rows = model.binned(test, test.all_rows())
    sample = Sample(table, rows, table.weights)
    return model.rule_based.measured(sample).counts, sample.class_weights
