"""Rule post-pruning as Mitchell and Quinlan teach it: a rule for each leaf, each simplified on its own."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from treecli.data.sample import Sample
from treecli.kernels.arrays import FloatGrid, Floats, Ints
from treecli.kernels.constants import EPSILON, LEAF
from treecli.kernels.rules.simplification import places_of, simplify
from treecli.learn.learner import Observer, TreeAlgorithm
from treecli.learn.options import Settings
from treecli.learn.rules.bitsets import Bitsets
from treecli.learn.tree.pruning import error_estimate
from treecli.models.conditions import Condition, merged
from treecli.models.outcomes import Distributions, majority
from treecli.models.rules import Conditions, RuleSet
from treecli.models.tree import Tree
from treecli.support import progress
from treecli.support.threads import in_threads

MOST_TESTS = 100  # On a longer path the tests of each attribute count as one, or the work would grow with its cube.


class Simplified(NamedTuple):
    """The event of one leaf's rule having been simplified. `kernels.rules.simplification` describes its arrays."""

    path: list[Condition]
    rule_class: int
    dropped: Ints
    weighed: FloatGrid

    @property
    def conditions(self) -> Conditions:
        return tuple(merged(condition for place, condition in enumerate(self.path) if place not in self.dropped))

    @property
    def coverage(self) -> float:
        return float(self.weighed[-1, -1, 0])

    @property
    def error_rate(self) -> float:
        """The final estimate. It is rounded, so that the order of a sum does not settle the order of the rules."""
        return round(float(self.weighed[-1, -1, 2]), 12)


class Ranked(NamedTuple):
    """The event of a simplified rule having its turn, the most accurate first."""

    leaf: int  # It counts from 0 in the order of printing.
    counts: Floats  # These are the class weights of its training rows that no earlier rule has taken.
    fate: str  # It is "kept", "duplicate", "no rows" or "other class".


class Defaulted(NamedTuple):
    """The event of the default class being chosen, from the training rows that no rule covers."""

    counts: Floats
    rule_class: int


def c45rules(learn_tree: TreeAlgorithm, sample: Sample, settings: Settings, observer: Observer) -> RuleSet:
    tree = learn_tree(sample, settings, None)
    training = Bitsets(sample)
    judging = Bitsets(sample.validation) if sample.validation else training
    expected = None if sample.validation else error_estimate(settings["confidence"])

    def simplified(leaf: tuple[list[Condition], int]) -> Simplified:
        task.advance()
        return Simplified(
            *leaf, *simplify(judging.passes(leaf[0]), judging.classes, judging.weights, leaf[1], expected)
        )

    rules = []
    with progress.task("Simplifying rules", tree.size) as task:
        for rule in in_threads(simplified, _leaves(tree)):
            if observer:
                observer(rule)
            rules.append(rule._replace(weighed=rule.weighed[-1:, -1:].copy()))
    return _ordered(rules, training, sample, observer)


def _leaves(tree: Tree) -> Iterator[tuple[list[Condition], int]]:
    """Yield the tests on the way to each leaf, which a missing value fails, and the leaf's class."""
    classes = majority(tree.counts)
    path: list[Condition] = []
    for node in tree.preorder[1:].tolist():
        path[tree.depth[node] - 1 :] = [tree.condition_into(node)._replace(share=0.0)]
        if tree.kind[node] == LEAF:
            yield list(path) if len(path) <= MOST_TESTS else merged(path), int(classes[node])


def _ordered(rules: list[Simplified], training: Bitsets, sample: Sample, observer: Observer) -> RuleSet:
    """List the rules by estimated accuracy, then by coverage.

    A rule is left out if those before it leave it no training rows, or rows that are mostly of another class.
    """
    left, class_count = training.weights.copy(), sample.target.class_count
    seen: set[tuple[frozenset[Condition], int]] = set()
    listed: list[tuple[Conditions, int, Floats]] = []
    for leaf in sorted(range(len(rules)), key=lambda leaf: (rules[leaf].error_rate, -rules[leaf].coverage)):
        conditions, rule_class = rules[leaf].conditions, rules[leaf].rule_class
        places = places_of(training.passes(conditions))
        counts = np.bincount(training.classes[places], left[places], class_count).astype(np.float64)
        fate = "kept" if majority(counts[None])[0] == rule_class else "other class"
        fate = (
            "duplicate"
            if (frozenset(conditions), rule_class) in seen
            else "no rows"
            if counts.sum() < EPSILON
            else fate
        )
        seen.add((frozenset(conditions), rule_class))
        if fate == "kept":
            listed.append((conditions, rule_class, counts))
            left[places] = 0
        if observer:
            observer(Ranked(leaf, counts, fate))
    places = training.places
    counts = np.bincount(training.classes[places], left[places], class_count).astype(np.float64)
    default = int(majority((counts if counts.sum() >= EPSILON else sample.class_weights)[None])[0])
    if observer:
        observer(Defaulted(counts, default))
    all_conditions, named, all_counts = zip(*listed, ((), default, counts), strict=True)
    return RuleSet(all_conditions, Distributions(np.array(all_counts), named=np.array(named, np.int32)))
