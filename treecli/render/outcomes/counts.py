"""Which rows the nodes or rules count, since that is not always each training row once."""

import numpy as np

from treecli.models.hypothesis import Combination
from treecli.models.model import Model
from treecli.render.words import amount

SUBJECT = "Counts and shares"


def counted_rows(model: Model, subject: str = SUBJECT) -> str:
    """A picture may be seen without its command, so it says which rows it counts even if that is plain."""
    if unusual := _unusual(model):
        return f"{subject} are {unusual}."
    weights = model.rule_based.outcomes.weight
    is_shared = (abs(weights - weights.round()) > 0.005).any()
    shared = " A row with a missing value is shared among branches." if is_shared else ""
    return f"{subject} are of the {model.training.rows:,} training rows.{shared}"


def count_notes(model: Model) -> list[str]:
    """Text says so only if it is not plain."""
    return [f"{SUBJECT} are {unusual}."] if (unusual := _unusual(model)) else []


def weighting_option(model: Model) -> str:
    return "--balance" if model.settings.get("balance") else "--cost-sensitive"


def _unusual(model: Model) -> str:
    if model.has_weighted_counts:
        return f"weighted by {weighting_option(model)}, and are not those of the real rows"
    training, hypothesis = model.training, model.rule_based
    rows, whole = training.rows, float(training.class_weights.sum())
    outcomes, is_tree = hypothesis.outcomes, hypothesis.combination is Combination.TREE
    total = outcomes.weight[0] if is_tree else outcomes.weight.sum()
    # Rules with points overlap, so their sum says nothing.
    if hypothesis.combination is not Combination.ALL and abs(total - whole) > 1e-6 * whole:
        return f"of the {amount(total)} rows that the {'tree' if is_tree else 'rules'} grew on, out of {amount(whole)}"
    if is_tree and (training.resampled or not np.allclose(outcomes.counts[0], training.class_weights)):
        return f"of the {rows:,} training rows, as they were resampled or reweighted for this tree"
    if abs(whole - rows) > 1e-6 * rows:
        return f"by weight: the {rows:,} training rows weigh {amount(whole)}"
    return ""
