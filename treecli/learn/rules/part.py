"""PART, by Frank and Witten."""

from itertools import pairwise

import numpy as np

from treecli.data.folds import held_out_fold
from treecli.data.sample import Sample
from treecli.kernels.constants import EPSILON, THRESHOLD
from treecli.kernels.rules.partial_trees import PartialTrees
from treecli.kernels.split.search import SplitSearch
from treecli.kernels.tree.nodes import Nodes
from treecli.learn.learner import Observer
from treecli.learn.options import Settings
from treecli.learn.tree.context import TrainingContext, prepare
from treecli.learn.tree.pruning import error_estimate
from treecli.models.conditions import Condition, bound
from treecli.models.outcomes import Distributions, majority
from treecli.models.rules import RuleSet
from treecli.models.tree import branch_condition, predictor_of
from treecli.support import progress
from treecli.support.threads import CELLS_WORTH_THREADS, in_parts, thread_count


def part(sample: Sample, settings: Settings, observer: Observer) -> RuleSet:
    table, sample = sample.table, sample.select(sample.labelled)
    splits = "one-vs-rest" if settings["binary_splits"] else "multiway"
    context = prepare(sample, {**settings, "criterion": "gain-ratio", "splits": splits}, c45=True)
    weights, held_out = context.weights, sample.select(sample.rows[:0])
    if settings["prune"] == "reduced-error":
        held_out = held_out_fold(sample, settings["pruning_folds"], settings["learner_seed"])
        weights = context.weights_without(held_out)
    trees = PartialTrees(context.workspace(weights), context.config)
    predictor = predictor_of(trees.nodes, table)
    trees.prepare(predictor, table.classes, error_estimate(settings["confidence"]), settings["prune"] == "pessimistic")
    trees.hold_out(held_out.rows.copy(), held_out.weights[held_out.rows])
    threads = thread_count()
    searches = [SplitSearch(trees.workspace, trees.candidates, part, threads) for part in range(threads)]
    paths, counts = [], []
    with progress.task("Finding rules", trees.remaining) as task:
        while trees.remaining:
            path = _next_rule(trees, searches, len(context.columns.inputs))
            paths.append(tuple(_condition(trees.nodes, *step, context) for step in pairwise(path)))
            counts.append(np.array(trees.nodes.statistics[path[-1]]))
            task.done = trees.workspace.rows - trees.remaining
    if paths[-1]:  # only -M 0 can cover every row before the root is a leaf
        paths.append(())
        counts.append(sample.class_weights * EPSILON)
    return RuleSet(tuple(paths), Distributions(np.array(counts), named=majority(np.array(counts))))


def _next_rule(trees: PartialTrees, searches: list[SplitSearch], inputs: int) -> list[int]:
    """Each rule waits for the one before, so threads can only share out the attributes of large nodes."""
    few_rows = CELLS_WORTH_THREADS // (inputs + 1)
    trees.begin_tree()
    while True:
        if trees.remaining > few_rows:
            in_parts(lambda part, _: trees.search_part(searches[part]), len(searches))
        else:
            trees.search_part(trees.search)
        if not trees.grow(few_rows):
            return trees.take_rule()


def _condition(nodes: Nodes, node: int, child: int, context: TrainingContext) -> Condition:
    shown = threshold = float(nodes.threshold[node])
    if nodes.kind[node] == THRESHOLD:
        shown = bound(threshold, context.numbers(nodes.attribute[node]), is_high=True, inclusive=True).shown
    return branch_condition(nodes, node, child, shown)
