"""How much each attribute says about the target on its own."""

import numpy as np

from treecli.analysis.criteria import ENTROPY, GINI, Split
from treecli.data.sample import Sample
from treecli.kernels.arrays import FloatGrid, Floats
from treecli.learn.discretize.methods import learn_cuts
from treecli.learn.tie_order import weka_order
from treecli.models.impurity import class_table, entropy
from treecli.models.outcomes import Distributions
lazy from treecli.analysis.node_search import NodeSearch
lazy from treecli.learn.spec import LearnerSpec
lazy from treecli.learn.tree.context import prepare


def rank_attributes(sample: Sample, criterion: str) -> list[tuple[int, float]]:
    """List each input's position and score, from the best down."""
    inputs = sample.schema.inputs
    scores = _variance_reductions(sample) if criterion == "variance" else _class_scores(sample, criterion)
    return [(inputs[index], scores[index]) for index in reversed(weka_order(scores))]


def _variance_reductions(sample: Sample) -> list[float]:
    """Return the share of the target's variance that each attribute's best test removes, at the root of cart's tree."""
    if not len(sample.labelled):
        return [0.0] * len(sample.schema.inputs)
    context = prepare(sample, LearnerSpec.of("cart").for_target("numeric").settings, c45=False)
    search = NodeSearch(context, context.workspace(), context.rows, context.weights)
    return [search.grower.candidates.gain[position] if search.impurity else 0.0 for position in sample.schema.inputs]


def _class_scores(sample: Sample, criterion: str) -> list[float]:
    """These are the scores of Weka's attribute evaluators, which first cut numeric attributes by MDL."""
    schema, rows = sample.schema, sample.labelled
    cuts = learn_cuts(sample, schema.inputs, "mdl", {"kononenko": False, "better_encoding": True})
    classes, weights = sample.table.classes[rows], sample.weights[rows]

    def score(position: int) -> float:
        bins = cuts.bins.get(schema.attributes[position].name)
        if bins and not len(bins.cuts):
            return 0.0
        values = sample.table.column(position, rows)
        counts = class_table(bins.codes(values) if bins else values, classes, weights, len(schema.classes))
        return _score(counts[1:], counts[0], criterion)

    return list(map(score, schema.inputs))


def _score(known: FloatGrid, missing: Floats, criterion: str) -> float:
    if known.sum() <= 0:
        return 0.0
    counts = known + np.outer(known.sum(axis=1) / known.sum(), missing)
    split = Split(Distributions(counts.sum(axis=0, keepdims=True)), Distributions(counts), 1.0)
    score = split.gain(GINI if criterion == "gini" else ENTROPY)
    if criterion != "gain-ratio":
        return score
    information = float(entropy(counts.sum(axis=1)))
    return score / information if information * counts.sum() * np.log(2) >= 1e-6 else 0.0
