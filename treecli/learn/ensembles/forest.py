"""Breiman's random forest, for classes and for numbers.

1. Grow a full tree on each bootstrap sample, choosing each test among a few attributes drawn at random.
2. Choose the smallest node worth splitting by the out-of-bag squared error, and cut every tree back to that. On noisy
   data this gives far better probabilities than pure leaves do, and on clean data it changes nothing.
3. Score the trees on their out-of-bag rows, and measure importance by permuting each attribute there.

A missing value goes down one branch, which is learned, because its being missing often says something of the target.
Each thread takes whole trees, and sums are made in the order of the trees, so the threads never change the result.
"""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from treecli.data.sample import Sample
from treecli.data.table import Table
from treecli.data.target import Scaling
from treecli.kernels.arrays import FloatGrid, Floats, Ints
from treecli.kernels.constants import EPSILON, LEAF
from treecli.kernels.rows.workspace import Workspace
from treecli.kernels.tree.grower import Grower
from treecli.kernels.tree.nodes import Nodes
from treecli.kernels.tree.out_of_bag import MemberScorer
from treecli.kernels.tree.predictor import TreePredictor
from treecli.learn.ensembles.bags import Bag, Bootstrap
from treecli.learn.ensembles.options import FOREST
from treecli.learn.ensembles.out_of_bag import OutOfBagScores
from treecli.learn.learner import Observer
from treecli.learn.options import Settings, resolve
from treecli.learn.tree.context import TrainingContext, prepare
from treecli.learn.tree.growth import finish
from treecli.models.ensemble import Ensemble
from treecli.models.keyed_table import for_many_trees
from treecli.models.outcomes import outcomes_of
from treecli.models.tree import Tree, predictor_of
from treecli.support import progress
from treecli.support.threads import in_threads

GROWTH = {"criterion": "gini", "splits": "subset", "prune": "none"}
AUTO_MIN_SPLITS = np.array([2.0, 5, 10, 20, 40, 80, 160, 320])
MOST_TUNING_ROWS = 10_000  # That choice is made on at most so many rows.
PERMUTED_ROWS = 25_000  # The trees share about this many out-of-bag rows for measuring importance.
PRESORTED_PER_DRAWN = 8  # With more indexes than this for each drawn attribute, it is faster to sort at each node.
DRAWING, TUNING, PERMUTING = 1, 2, 3  # These name the streams of random numbers.


def forest(sample: Sample, settings: Settings, observer: Observer) -> Ensemble:
    return _Forest(sample, settings).grow(measured=True)[0]


def labelling_forest(sample: Sample, **options: int) -> tuple[Ensemble, float]:
    """A forest for another learner to learn from, and its out-of-bag squared error over that of a single leaf.

    The options are named as the settings of `forest` are, such as `trees` and `learner_seed`.
    """
    return _Forest(sample, resolve(FOREST, options, "forest")).grow(measured=False)


class _Measures(NamedTuple):
    """What one tree does on the rows that were left out of its bag."""

    places: Ints
    scores: FloatGrid
    rises: Floats  # This is how much permuting each attribute adds to the mean squared error.


@dataclass(eq=False, repr=False)
class _Forest:
    sample: Sample
    settings: Settings

    def grow(self, measured: bool) -> tuple[Ensemble, float]:
        count, min_split, unexplained = self.settings["trees"], self.settings["min_split"], math.nan
        grown: dict[int, Nodes] = {}
        if min_split == "auto":  # Only then must all the full trees be kept until the last has been grown.
            grown, min_split, unexplained = self._tuned()
        scores = OutOfBagScores(self.sample, self.context.rows, self.sample.target.class_count)
        rises = np.zeros(len(self.sample.schema.attributes))
        keyed = for_many_trees(self.sample.table, self.context.rows) if measured else None
        stage, shared = ("Scoring the trees", None) if grown else ("Growing the forest", self._shared_workspace())

        def completed(number: int) -> tuple[Tree, _Measures | None]:
            bag = self.bootstrap.bag(number)
            nodes = grown.pop(number, None) or self._full_tree(number, bag, shared)
            np.asarray(nodes.kind)[: nodes.size][nodes.weights() < min_split - EPSILON] = LEAF
            tree = self.context.tree(nodes)
            # A copy is measured, so that the arrays which predicting caches are not kept for every tree.
            return tree, self._measure(number, bag, replace(tree), *keyed) if keyed else None

        trees = []
        with progress.task(stage, count) as task:
            for tree, measures in in_threads(completed, range(count)):
                trees.append(tree)
                if measures:
                    scores.add(measures.places, measures.scores)
                    rises += measures.rises
                task.advance()
        estimate = scores.estimate()
        return Ensemble(tuple(trees), None, estimate, rises / len(trees) if estimate else None), unexplained

    @cached_property
    def context(self) -> TrainingContext:
        sample = self.sample.select(self.sample.labelled[self.sample.weights[self.sample.labelled] > 0])
        context = prepare(sample, {**self.settings, **GROWTH}, c45=False)
        inputs = len(sample.schema.inputs)
        usual = 2 * inputs / 3 if context.columns.numeric_target else math.sqrt(inputs)
        context.config.drawn_attributes = self.settings["drawn_attributes"] or max(round(usual), 1)
        context.config.penalize_subsets = context.config.whole_rows = True
        return context

    @cached_property
    def bootstrap(self) -> Bootstrap:
        return Bootstrap(self.sample, self.context.rows, self.settings["learner_seed"])

    def _tuned(self) -> tuple[dict[int, Nodes], float, float]:
        """Return the full trees by their numbers, and then what `_best_min_split` does."""
        context, bootstrap, count = self.context, self.bootstrap, self.settings["trees"]
        shared = self._shared_workspace()
        tuning = np.sort(bootstrap.random(0, TUNING).permutation(len(context.rows))[:MOST_TUNING_ROWS])
        keyed, keyed_rows = for_many_trees(self.sample.table, context.rows[tuning])
        scores = OutOfBagScores(
            self.sample, context.rows[tuning], len(AUTO_MIN_SPLITS) * self.sample.target.class_count
        )

        def grow_tree(number: int) -> tuple[Nodes, Ints, FloatGrid]:
            bag = bootstrap.bag(number)
            nodes, _ = self._full_tree(number, bag, shared).compacted()
            places = np.flatnonzero(bag.left_out[tuning]).astype(np.int32)
            return nodes, places, self._truncated_scores(nodes, keyed, keyed_rows[places])

        grown: dict[int, Nodes] = {}
        with progress.task("Growing the forest", count) as task:
            for nodes, places, own in in_threads(grow_tree, range(count)):
                grown[len(grown)] = nodes
                scores.add(places, own)
                task.advance()
        return grown, *self._best_min_split(scores)

    def _shared_workspace(self) -> Workspace | None:
        """The presorted rows that each tree takes its bag from, unless the trees are to sort at each node."""
        presorted = len(self.context.columns.ordered) <= PRESORTED_PER_DRAWN * self.context.config.drawn_attributes
        return self.context.workspace() if presorted else None

    def _full_tree(self, number: int, bag: Bag, shared: Workspace | None) -> Nodes:
        if shared:
            workspace = shared.select(bag.weights)
        else:
            drawn = bag.weights > 0
            workspace = Workspace(self.context.columns, int(np.count_nonzero(drawn)), 1)
            workspace.load(self.context.rows[drawn], bag.weights[drawn], 0, 1)
        seed = int(self.bootstrap.random(number, DRAWING).integers(2**48))
        grower = Grower(workspace, self.context.config, 0, seed)
        grower.nodes.reserve(workspace.rows // 2, 0)  # A full tree is large, and to enlarge it takes the GIL.
        return finish(grower)

    def _truncated_scores(self, nodes: Nodes, table: Table, rows: Ints) -> FloatGrid:
        """The rows' scores, in the context's scaling, under each of AUTO_MIN_SPLITS in turn."""
        outcomes = outcomes_of(self.sample.target, np.asarray(nodes.statistics), Scaling())
        scores = np.zeros((len(rows), len(AUTO_MIN_SPLITS) * self.sample.target.class_count))
        scorer = MemberScorer(predictor_of(nodes, table), outcomes.votes)
        scorer.score_truncated(rows, AUTO_MIN_SPLITS - EPSILON, outcomes.weight, scores)
        return scores

    def _best_min_split(self, scores: OutOfBagScores) -> tuple[float, float]:
        """The least weight of a node that is to stay split, and the share of the variance left unexplained by it."""
        rows, means = scores.means()
        wanted = self._ideal_scores(rows)
        errors = (means.reshape(len(rows), len(AUTO_MIN_SPLITS), wanted.shape[1]) - wanted[:, None]) ** 2
        losses = (errors.sum(axis=2) * self.sample.weights[rows, None]).sum(axis=0)
        weights = self.sample.weights[rows]
        variance = float(weights @ ((wanted - weights @ wanted / (weights.sum() or 1)) ** 2).sum(axis=1))
        return float(AUTO_MIN_SPLITS[losses.argmin()]), float(losses.min()) / variance if variance else 1.0

    def _ideal_scores(self, rows: Ints) -> FloatGrid:
        """The scores that would be without error: 1 for each row's class, or its number in the context's scaling."""
        columns = self.context.columns
        if columns.numeric_target:
            return np.asarray(columns.targets)[rows, None]
        return (self.sample.target.classes[rows, None] == np.arange(columns.class_count)).astype(np.float64)

    def _measure(self, number: int, bag: Bag, tree: Tree, keyed: Table, keyed_rows: Ints) -> _Measures:
        """The context's rows are the `keyed_rows` of `keyed`."""
        table, places = self.sample.table, np.flatnonzero(bag.left_out).astype(np.int32)
        rows = self.context.rows[places]
        scores, _ = tree.predict(keyed, keyed_rows[places])
        count = min(len(rows), max(PERMUTED_ROWS // self.settings["trees"], 100))
        rows = self.bootstrap.random(number, PERMUTING).choice(rows, count, replace=False)
        predictor = TreePredictor(tree.nodes, table.codes.take(rows, axis=1), table.numbers, table.starts)
        origin, unit = self.context.scaling
        weights, rises = self.sample.weights[rows], np.zeros(len(table.codes))
        scorer = MemberScorer(predictor, (tree.outcomes.votes - origin) / unit)
        scorer.add_permutation_losses(self._ideal_scores(rows), weights / weights.sum(), rises)
        return _Measures(places, scores, rises)
