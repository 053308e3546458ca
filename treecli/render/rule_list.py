"""The rules of any model as every view lists them, with their measures."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from treecli.data.sample import Sample
from treecli.kernels.arrays import FloatGrid
from treecli.kernels.constants import LEAF
from treecli.models.conditions import Condition, merged
from treecli.models.model import Model
from treecli.models.rules import RuleSet
from treecli.models.tree import Tree
from treecli.models.tree_rules import paths
from treecli.render.formats import View
from treecli.support.errors import OptionError

HOW_TO_READ = {
    "tree": "Each row matches one rule. Where a tested value is missing, the rules below that test blend by their "
    "coverage; a label that no rule names gets the class frequencies of the rules around it.",
    "list": "The first rule that matches decides. A missing value fails its condition.",
    "partial": "The first rule that matches decides. A missing value passes in part, and later rules get the rest.",
    "points": "Each rule that matches gives its points to its class. The most points win, and of tied classes the "
    "first in the data. A missing value fails its condition.",
}


class ListedRule(NamedTuple):
    number: int
    conditions: Sequence[Condition]
    label: int
    points: int | None
    coverage: float
    errors: float
    support: float
    confidence: float
    lift: float


def scheme_of(model: Model) -> str:
    if not isinstance(model.body, RuleSet):
        return "tree"
    if model.body.scheme == "points":
        return "points"
    return "partial" if any(0 < c.share < 1 for rule in model.body.rules for c in rule.conditions) else "list"


def all_rules(model: Model, view: View) -> list[ListedRule]:
    body = model.body
    assert isinstance(body, Tree | RuleSet)
    if isinstance(body, Tree):
        leaves = [(node, list(path.values())) for node, path in paths(body) if body.kind.item(node) == LEAF]
        places, conditions = [node for node, _ in leaves], [path for _, path in leaves]
    else:
        places, conditions = list(range(body.size)), [merged(rule.conditions) for rule in body.rules]
    counts, totals = _measured(model, body, view)
    points: list[int | None] = [None] * len(places)
    if isinstance(body, RuleSet) and body.scheme == "points":
        labels, points = np.array([rule.label for rule in body.rules]), [rule.points for rule in body.rules]
    else:
        labels = model.decide(body.distribution[places])
    coverage, right = counts[places].sum(axis=1), counts[places, labels]
    with np.errstate(invalid="ignore", divide="ignore"):
        confidence = right / coverage
        measures = (
            coverage,
            coverage - right,
            coverage / totals.sum(),
            confidence,
            confidence * totals.sum() / totals[labels],
        )
    return list(
        map(ListedRule, range(1, len(places) + 1), conditions, labels.tolist(), points, *(m.tolist() for m in measures))
    )


def shown_rules(model: Model, view: View) -> list[ListedRule]:
    """Filtered and sorted for display. The numbers stay those of the model."""
    classes = model.schema.classes
    if view.only_class is not None and view.only_class not in classes:
        raise OptionError(f"--only-class must be one of {', '.join(classes[:20])}, not {view.only_class!r}")
    rules = [
        rule
        for rule in all_rules(model, view)
        if view.only_class in (None, classes[rule.label])
        and (rule.coverage if view.min_support >= 1 else rule.support) >= view.min_support - 1e-9
        and (not view.min_confidence or rule.confidence >= view.min_confidence - 1e-9)
    ]
    if view.sort == "class":
        rules.sort(key=lambda rule: rule.label)
    elif view.sort != "number":
        rules.sort(key=lambda rule: math.inf if math.isnan(value := getattr(rule, view.sort)) else -value)
    return rules


def _measured(model: Model, body: Tree | RuleSet, view: View) -> tuple[FloatGrid, FloatGrid]:
    """The class weights of each node or rule, and of all the rows."""
    if view.test is None:
        totals = body.counts[0] if isinstance(body, Tree) else np.array(model.training.class_weights)
        if model.settings.get("balance"):
            totals = (totals > 0) * totals.sum() / np.count_nonzero(totals)
        return body.counts, totals
    sample = Sample.of(view.test)
    table, rows = model.as_the_body_sees(view.test, sample.labelled)
    return body.credited(table, rows, table.weights), sample.class_weights
