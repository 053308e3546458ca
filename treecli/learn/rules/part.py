"""PART, by Frank and Witten."""

from itertools import pairwise

import numpy as np

from treecli.data.folds import held_out_part, shuffled
from treecli.data.sample import Sample
from treecli.kernels.constants import EPSILON, MULTIWAY, THRESHOLD
from treecli.kernels.nodes import Nodes
from treecli.kernels.partial import PartialTrees
from treecli.kernels.shuffle import JavaRandom
from treecli.learn.options import Settings
from treecli.learn.tree.ground import Ground, prepare
from treecli.learn.tree.pruning import estimator
from treecli.models.conditions import Condition, bound
from treecli.models.rules import Rule, RuleSet
from treecli.models.tree import majority, walker_of
from treecli.support import progress


def part(sample: Sample, settings: Settings) -> RuleSet:
    table, sample = sample.table, sample.select(sample.labelled)
    splits = "one-vs-rest" if settings["binary_splits"] else "multiway"
    ground = prepare(sample, {**settings, "criterion": "gain-ratio", "splits": splits}, c45=True)
    weights, held_out = ground.weights, sample.rows[:0]
    if settings["prune"] == "reduced-error":
        held_out = held_out_part(
            table, shuffled(sample.rows, JavaRandom(settings["learner_seed"])), settings["pruning_folds"]
        )
        weights = weights * ~np.isin(ground.rows, held_out)
    trees = PartialTrees(ground.workspace(weights), ground.rules)
    walker = walker_of(trees.nodes, table)
    trees.prepare(walker, table.classes, estimator(settings["confidence"]), settings["prune"] == "pessimistic")
    trees.hold_out(held_out.copy(), sample.weights[held_out])
    paths, counts = [], []
    with progress.task("Finding rules", trees.remaining) as task:
        while trees.remaining:
            path = trees.next_rule()
            paths.append(tuple(_condition(trees.nodes, *step, ground) for step in pairwise(path)))
            counts.append(np.array(trees.nodes.counts[path[-1]]))
            task.done = trees.workspace.rows - trees.remaining
    if paths[-1]:  # only -M 0 can cover every row before the root is a leaf
        paths.append(())
        counts.append(sample.class_weights * EPSILON)
    return RuleSet(tuple(map(Rule, paths, majority(np.array(counts)).tolist())), np.array(counts))


def _condition(nodes: Nodes, node: int, child: int, ground: Ground) -> Condition:
    attribute, branch, share = (
        int(nodes.attribute[node]),
        int(child - nodes.first_child[node]),
        float(nodes.share[child]),
    )
    if nodes.kind[node] == THRESHOLD:
        limit = bound(float(nodes.threshold[node]), ground.values(attribute), is_high=not branch, inclusive=not branch)
        return Condition(attribute, limit if branch else None, None if branch else limit, share=share)
    multiway = nodes.kind[node] == MULTIWAY
    label = int(nodes.labels[nodes.label_start[node] + branch * multiway])
    return Condition(attribute, labels=(label,), negated=bool(branch) and not multiway, share=share)
