"""The rules of any model, each with the rows that it covers and how well it fits them."""

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from treecli.data.sample import Sample
from treecli.data.table import Table
from treecli.kernels.arrays import Floats
from treecli.models.conditions import Condition
from treecli.models.hypothesis import Combination
from treecli.models.linear import LinearModels
from treecli.models.model import Model
from treecli.models.outcomes import Distributions, Means, MEstimates, Outcomes, Points, ShrunkMeans
from treecli.support.errors import OptionError

ROUNDING = 1e-9  # A rule that misses a minimum by less than this meets it.


class MeasuredRule(NamedTuple):
    number: int
    place: int
    conditions: Sequence[Condition]
    predicted: Any  # This is a class's name, a number, or a linear model as plain data.
    points: int | None
    measures: dict[str, float]  # They are those of `measure_names`, and NaN where no row is covered.

    @property
    def coverage(self) -> float:
        return self.measures["coverage"]


def _class_measures(model: Model, covered: Distributions, totals: Floats) -> list[Floats]:
    classes = model.decisions(model.rule_based.outcomes)
    confidence = covered.rates[np.arange(len(covered)), classes]
    return [confidence, confidence * totals.sum() / totals[classes]]


def _rate_measures(model: Model, covered: Distributions, totals: Floats) -> list[Floats]:
    rate = covered.rates[:, model.positive]
    return [*_class_measures(model, covered, totals), rate, rate * totals.sum() / totals[model.positive]]


def _mean_measures(model: Model, covered: Means, totals: Floats) -> list[Floats]:
    rmse = np.hypot(covered.deviation, covered.mean - model.decisions(model.rule_based.outcomes))
    return [np.where(covered.weight > 0, measure, np.nan) for measure in (covered.mean, covered.deviation, rmse)]


def _linear_measures(model: Model, covered: LinearModels, totals: Floats) -> list[Floats]:
    return [np.where(covered.weight > 0, each, np.nan) for each in (covered.mean, covered.deviation, covered.error)]


class Measures(NamedTuple):
    names: tuple[str, ...]
    of: Callable[[Model, Any, Floats], list[Floats]]  # It takes the covered rows' outcomes, and the class totals.


OF_CLASSES = Measures(("confidence", "lift"), _class_measures)
OF_RATES = Measures((*OF_CLASSES.names, "rate", "rate_lift"), _rate_measures)
MEASURES: dict[type[Outcomes], Measures] = {
    Distributions: OF_CLASSES,
    MEstimates: OF_CLASSES,
    Points: OF_CLASSES,
    Means: Measures(("mean", "deviation", "rmse"), _mean_measures),
    ShrunkMeans: Measures(("mean", "deviation", "rmse"), _mean_measures),
    LinearModels: Measures(("mean", "deviation", "rmse"), _linear_measures),
}


def _measures_of(model: Model) -> Measures:
    return MEASURES[type(model.rule_based.outcomes)] if model.positive is None else OF_RATES


def measure_names(model: Model) -> tuple[str, ...]:
    return "coverage", "support", *_measures_of(model).names


def measured_rules(model: Model, test: Table | None = None) -> list[MeasuredRule]:
    """Measure the rules on the training rows, or else on a test table."""
    outcomes, classes = model.rule_based.outcomes, model.schema.classes
    covered, totals = _training_rows(model) if test is None else _test_rows(model, test)
    with np.errstate(invalid="ignore", divide="ignore"):
        own = _measures_of(model).of(model, covered, totals)
        measures = np.column_stack([covered.weight, covered.weight / totals.sum(), *own]).tolist()
    names, decisions = measure_names(model), model.decisions(outcomes).tolist()
    predicted = [classes[code] for code in decisions] if classes else decisions
    if isinstance(outcomes, LinearModels):
        predicted = outcomes.described(model.binned_schema())
    points = outcomes.points.tolist() if isinstance(outcomes, Points) else [None] * len(outcomes)
    return [
        MeasuredRule(
            number, place, conditions, predicted[place], points[place], dict(zip(names, measures[place], strict=True))
        )
        for conditions, place, number in model.rule_based.rules(model.binned_schema())
        if number
    ]


def selected(
    model: Model,
    rules: list[MeasuredRule],
    only_class: str | None = None,
    min_support: float = 0,
    min_confidence: float = 0,
    sort: str = "number",
) -> list[MeasuredRule]:
    """Filter and sort a model's rules. They keep their numbers."""
    _check_selection(model, only_class, min_confidence, sort)
    rules = [
        rule
        for rule in rules
        if only_class in (None, rule.predicted)
        and rule.measures["coverage" if min_support >= 1 else "support"] >= min_support - ROUNDING
        and (not min_confidence or rule.measures["confidence"] >= min_confidence - ROUNDING)
    ]
    if sort == "class":
        codes = {name: code for code, name in enumerate(model.schema.classes)}
        rules.sort(key=lambda rule: codes[rule.predicted])
    elif sort != "number":
        sort = "rate_lift" if sort == "lift" and model.positive is not None else sort  # That is the lift on show.
        rules.sort(key=lambda rule: math.inf if math.isnan(value := rule.measures[sort]) else -value)
    return rules


def _check_selection(model: Model, only_class: str | None, min_confidence: float, sort: str) -> None:
    classes, target = model.schema.classes, model.schema.class_attribute.name
    unknown_order = sort not in ("number", *measure_names(model), *["class"] * bool(classes))
    if not classes:
        asked = {
            "--only-class": only_class is not None,
            "--min-confidence": min_confidence,
            f"--sort {sort}": unknown_order,
        }
        if option := next(filter(asked.get, asked), None):
            raise OptionError(
                f"{option} needs classes, and {target!r} is numeric; use --min-support, or --sort coverage or mean"
            )
    if unknown_order and sort == "rate":
        raise OptionError("--sort rate needs the class of interest; name it with --positive")
    if unknown_order:
        raise OptionError(f"--sort {sort} needs a numeric target, and {target!r} has classes")
    if only_class not in (None, *classes):
        raise OptionError(f"--only-class must be one of {', '.join(classes[:20])}, not {only_class!r}")


def _training_rows(model: Model) -> tuple[Outcomes, Floats]:
    """Return the outcomes of each place, and the class weights of all the rows that those count."""
    hypothesis = model.rule_based
    is_tree = hypothesis.combination is Combination.TREE
    totals = hypothesis.outcomes.counts[0] if is_tree else model.training.class_weights
    if model.has_weighted_counts and model.settings.get("balance") and not is_tree:
        # These rules count balanced rows, as in version 1 of the model file, so each class has an equal total.
        totals = (totals > 0) * totals.sum() / np.count_nonzero(totals)
    return hypothesis.outcomes, totals


def _test_rows(model: Model, test: Table) -> tuple[Outcomes, Floats]:
    table, rows = model.binned(test, test.all_rows())
    sample = Sample(table, rows, table.weights)
    return model.rule_based.measured(sample), sample.class_weights
