"""M5P and M5Rules, whose results are an ordinary tree and an ordinary rule list with linear models as outcomes."""

from collections.abc import Iterable, Sequence

import numpy as np

from treecli.data.sample import Sample
from treecli.kernels.arrays import Ints
from treecli.kernels.constants import LEAF, SUBSET, THRESHOLD
from treecli.learn.learner import Observer
from treecli.learn.m5.induction import TERM_SHIFT, ModelTree, NodeOutcome
from treecli.learn.m5.preparation import Prepared, prepare
from treecli.learn.options import Settings
from treecli.models.conditions import Condition
from treecli.models.linear import LinearModels
from treecli.models.rules import Conditions, RuleSet
from treecli.models.tree import Tree
from treecli.support import progress
from treecli.support.errors import DataError


def m5p(sample: Sample, settings: Settings, observer: Observer) -> Tree:
    prepared = prepare(sample)
    tree = ModelTree(prepared, prepared.workspace(), settings)
    nodes = tree.nodes().tolist()
    kind, attribute, value_count = (np.full(len(nodes), fill, np.int32) for fill in (LEAF, -1, 0))
    threshold, shown = np.zeros(len(nodes)), np.zeros(len(nodes))
    values, shares, places = [np.empty(0, np.int32)], [1.0], np.zeros(len(prepared.rows), np.int32)
    for place, node in enumerate(nodes):
        if tree.is_leaf[node]:
            places[tree.rows_at(node)] = place
            continue
        test = tree.condition(node, is_left=True)
        attribute[place] = test.attribute
        shares += [test.share, 1 - test.share]
        if test.high:
            kind[place], threshold[place], shown[place] = THRESHOLD, test.high.value, test.high.shown
        else:
            values.append(np.array(test.values, np.int32))
            kind[place], value_count[place] = SUBSET, len(values[-1])
    outcomes = _linear_models(prepared, [tree.outcome(node) for node in nodes], places, attribute.tolist())
    return Tree(kind, attribute, threshold, shown, value_count, np.concatenate(values), outcomes, np.array(shares))


def m5rules(sample: Sample, settings: Settings, observer: Observer) -> RuleSet:
    """Build a tree on the rows that no rule covers yet, make a rule of its largest leaf, and repeat."""
    prepared = prepare(sample)
    workspace, remaining = prepared.workspace(), prepared.table.weights.copy()
    rules: list[Conditions] = []
    outcomes, places = [], np.zeros(len(remaining), np.int32)
    with progress.task("Learning rules", len(remaining)) as task:
        while len(rows := np.flatnonzero(remaining)):
            tree = ModelTree(prepared, workspace.select(remaining), settings)
            leaf = _largest_leaf(tree)
            covered = rows[tree.rows_at(leaf)]
            remaining[covered], places[covered] = 0, len(rules)
            rules.append(_path(tree, leaf))
            outcomes.append(tree.outcome(leaf))
            task.advance(len(covered))
    tested = (condition.attribute for conditions in rules for condition in conditions)
    return RuleSet(tuple(rules), _linear_models(prepared, outcomes, places, tested))


def _largest_leaf(tree: ModelTree) -> int:
    """Of equally large leaves, the leftmost wins."""
    nodes = tree.nodes()
    leaves = nodes[tree.is_leaf[nodes]]
    return int(leaves[np.lexsort((np.asarray(tree.grown.start)[leaves], -np.asarray(tree.grown.weight)[leaves]))[0]])


def _path(tree: ModelTree, node: int) -> Conditions:
    conditions: list[Condition] = []
    while node:
        node, child = tree.grown.parent[node], node
        conditions.append(tree.condition(node, is_left=child == tree.grown.left[node]))
    return tuple(reversed(conditions))


def _linear_models(
    prepared: Prepared, outcomes: Sequence[NodeOutcome], places: Ints, tested: Iterable[int]
) -> LinearModels:
    """Gather the outcomes of all places. `places` has that of each training row, on which their errors are measured."""
    weight, mean, deviation, intercept, keys, coefficients = zip(*outcomes, strict=True)
    distinct, term = np.unique(np.concatenate(keys), return_inverse=True)
    terms = tuple(prepared.term(*divmod(key, 1 << TERM_SHIFT)) for key in distinct.tolist())
    used = {*tested, *(term.attribute for term in terms)}
    models = LinearModels(
        counts=np.array(weight)[:, None],
        mean=np.array(mean),
        deviation=np.array(deviation),
        error=np.array(deviation),
        intercept=np.array(intercept),
        term_count=np.array(list(map(len, keys)), np.int32),
        term=term.astype(np.int32),
        coefficient=np.concatenate(coefficients),
        terms=terms,
        orders={position: order for position, order in prepared.orders.items() if position in used},
    )
    if not np.isfinite([*models.intercept, models.coefficient.sum()]).all():
        source = prepared.sample.table.source
        raise DataError("the target and an attribute differ too much in size for a linear model", source)
    return models.with_errors(prepared.sample, prepared.rows, places)
