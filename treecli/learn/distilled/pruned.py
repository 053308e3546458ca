"""A few rules that vote.

1. Simplify the paths of a few trees, most of them grown on the real rows and on synthetic ones that a forest labelled.
2. Keep the rules that pay for their description on all of those rows.
3. Fit their points to the real rows alone.

docs/accuracy.md says which tables chose the constants.
"""

import heapq
import math
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from treecli.data.sample import Sample
from treecli.data.schema import Schema
from treecli.kernels.arrays import Ints
from treecli.kernels.rules.points import ClassScores
from treecli.kernels.rules.simplification import places_of, simplify
from treecli.kernels.tree.grower import Grower
from treecli.learn.distilled.augmentation import Augmentation, Augmented, augmented
from treecli.learn.distilled.greedy import RANKING_BITS, prepare_greedy
from treecli.learn.distilled.noise_filter import without_noise
from treecli.learn.distilled.recounting import leaf_losses
from treecli.learn.distilled.synthetic import generator
from treecli.learn.learner import Observer, TreeAlgorithm
from treecli.learn.options import Settings
from treecli.learn.rules.bitsets import Bitsets
from treecli.learn.tree.growth import finish
from treecli.learn.tree.lookahead import cheapest_subtree
from treecli.learn.tree.pruning import error_estimate
from treecli.models.conditions import Condition, merged
from treecli.models.outcomes import POINTS_PER_NAT, Points, majority
from treecli.models.rules import Conditions, RuleSet
from treecli.models.tree import Tree
from treecli.support import progress
from treecli.support.threads import in_threads

SYNTHETIC_ROWS = Augmentation(fewest=3_000, most=6_000, candidates=1, clean=0.3)
MORE_TREES, DRAWN_SHARE = 4, 0.4  # All but the first choose each test among this share of the attributes.
MOST_TREE_ROWS = 15_000  # Each of them grows on about so many rows at most.
TREE_ALPHA = 0.2  # Each of their leaves must save this many real rows' worth of errors.
MOST_NODES = 1_500  # So many of each tree's largest nodes give rules, and fewer where each costs a pass over many rows.
MOST_NODE_ROWS = 10_000_000  # This is for each class, since more classes need more rules and those cover fewer rows.
MOST_CONDITIONS = 40
RARE = 0.1  # The classes other than the largest are rare if they have less than this share of the rows.
NATS_PER_RULE, NATS_PER_CONDITION = 1.1, 0.44
LITTLE_NOISE = 0.1  # Rules cost less where the forest leaves under this share of the variance unexplained.
SELECTING_RIDGE, FITTING_RIDGE = 0.1, 0.25
ORDERING_CONFIDENCE = 1e-4  # This is strict, because each rule was the best of thousands.


class Rule(NamedTuple):
    conditions: Conditions
    rule_class: int


class Candidate(NamedTuple):
    rule: Rule
    places: Ints  # These are the places, in some `Bitsets`, of the rows that it covers.


def pruned(learn_tree: TreeAlgorithm, sample: Sample, settings: Settings, observer: Observer) -> RuleSet:
    sample = without_noise(sample)
    more = augmented(sample, SYNTHETIC_ROWS, settings["learner_seed"])
    real = Bitsets(_weighing(sample, more.rows))
    judging = Bitsets(sample.validation) if sample.validation else real
    expected = error_estimate(settings["confidence"])
    most_nodes = max(min(MOST_NODES, MOST_NODE_ROWS * sample.target.class_count // len(more.sample.rows)), 200)

    def simplified(path: tuple[list[Condition], int]) -> Rule:
        conditions, rule_class = path
        passes = judging.passes(conditions)
        dropped = simplify(passes, judging.classes, judging.weights, rule_class, expected)[0].tolist()
        kept = (condition for place, condition in enumerate(conditions) if place not in dropped)
        ordered = sorted(merged(kept), key=lambda condition: condition.attribute)
        return Rule(tuple(_shortest(condition, sample.schema) for condition in ordered), rule_class)

    with progress.task("Simplifying rules"):
        trees = [learn_tree(sample, settings, None), *_trees(more, settings)]
        if sample.class_weights.max() > (1 - RARE) * sample.weight:
            trees.append(_tree_of_rates(_weighing(sample, more.rows)))
        found = in_threads(lambda tree: list(map(simplified, _paths(tree, most_nodes))), trees)
        default = Rule((), int(sample.class_weights.argmax()))
        rules = list(dict.fromkeys([default, *(*rules for rules in found)]))
    with progress.task("Choosing rules"):
        cost = settings["rule_cost"] * (more.rows / 1000) ** 0.1  # More rows offer more rules to choose from.
        cost *= min(max(more.unexplained / LITTLE_NOISE, 0.1), 1) ** 0.5  # Few rules then fit by chance.
        scores = _select(rules, _weighing(more.sample, more.rows), cost)
        chosen, points = zip(*_fit(scores, real, sample.target.class_count), strict=True)
    conditions, named = zip(*chosen, strict=True)
    counts = np.zeros((len(chosen), sample.target.class_count))
    outcomes = Points(counts, named=np.array(named, np.int32), points=np.array(points, np.int32))
    return RuleSet(conditions, outcomes, ordered=False).counted(sample)


def _weighing(sample: Sample, total: float) -> Sample:
    """The same rows with that total weight, because a likelihood must count each real row once."""
    return replace(sample, weights=sample.weights * (total / sample.weight))


def _trees(more: Augmented, settings: Settings) -> Iterator[Tree]:
    """A few trees that differ in their criteria, in the attributes that they draw and, if those are many, in rows."""
    share = min(MOST_TREE_ROWS / len(more.sample.rows), 1)
    alpha, seed = TREE_ALPHA * more.row_weight * share, settings["learner_seed"]

    def grown(number: int) -> Tree:
        rows = more.sample.rows[generator(seed + number).random(len(more.sample.rows)) < share]
        limits = {"min_leaf": max(more.row_weight * share, 2), "max_depth": settings.get("max_depth")}
        context = prepare_greedy(more.sample.select(rows), limits)
        config = context.config
        config.by_ratio, config.min_loss = number % 2 == 0, alpha
        config.drawn_attributes = max(round(DRAWN_SHARE * len(context.columns.inputs)), 1) if number else 0
        nodes = finish(Grower(context.workspace(), config, 0, (seed + number) % 2**48))
        return context.tree(cheapest_subtree(nodes, lambda nodes: nodes.losses() + alpha)[0])

    return in_threads(grown, range(MORE_TREES))


def _tree_of_rates(sample: Sample) -> Tree:
    """A rare class may be the majority nowhere, and then a tree that is pruned by its errors has no paths."""
    context = prepare_greedy(sample, {"criterion": "gain"})
    nodes = finish(Grower(context.workspace(), context.config, 0))
    return context.tree(cheapest_subtree(nodes, lambda nodes: leaf_losses(nodes) + RANKING_BITS)[0])


def _paths(tree: Tree, most: int) -> Iterator[tuple[list[Condition], int]]:
    """Yield the path to each of the largest nodes, leaf or not, with that node's majority class."""
    classes = majority(tree.counts)
    large = np.zeros(len(tree), bool)
    large[np.argsort(-tree.weight, kind="stable")[:most]] = True
    nodes = tree.preorder[large[tree.preorder]][1:]
    path: list[Condition] = []
    for node, depth in zip(nodes.tolist(), tree.depth[nodes].tolist(), strict=True):
        path[depth - 1 :] = [tree.condition_into(node)._replace(share=0.0)]
        yield path[-MOST_CONDITIONS:], int(classes[node])


def _shortest(condition: Condition, schema: Schema) -> Condition:
    """Name a set of values or the rest, whichever are fewer, so that one condition has one spelling."""
    if condition.values is None:
        return condition
    size = len(schema.attributes[condition.attribute].values)
    if not 0 < size - len(condition.values) < len(condition.values) + condition.negated:
        return condition
    return condition._replace(
        values=tuple(sorted(set(range(size)) - set(condition.values))), negated=not condition.negated
    )


def _description(rule: Rule, schema: Schema) -> float:
    """The nats that it takes to state a rule. A set of values costs more by the number of ways to choose it."""
    nats = NATS_PER_RULE + NATS_PER_CONDITION * len(rule.conditions)
    for condition in rule.conditions:
        size, chosen = len(schema.attributes[condition.attribute].values), len(condition.values or ())
        if 1 < chosen < size:
            nats += (math.lgamma(size) - math.lgamma(chosen + 1) - math.lgamma(size - chosen + 1)) / 2
    return nats


def _covering(rule: Rule, rows: Bitsets) -> Candidate:
    return Candidate(rule, places_of(rows.passes(rule.conditions)) if rule.conditions else rows.places)


def _select(rules: list[Rule], sample: Sample, cost: float) -> dict[Rule, float]:
    """Add the rule that gains most, while one gains more than it costs. Then refit each, and drop the outdone.

    The first rule is the default, and always stays. Return the score of each rule that is kept, in nats.
    """
    rows = Bitsets(sample)
    odds = ClassScores(rows.classes, rows.weights, sample.target.class_count, SELECTING_RIDGE)
    candidates = [_covering(rule, rows) for rule in rules]
    charges = [cost * _description(rule, sample.schema) for rule in rules]
    scores: dict[int, float] = {}

    def weigh(index: int) -> tuple[float, float]:
        rule, places = candidates[index]
        score, gain = odds.best_score(places, rule.rule_class)
        return score, gain - charges[index]

    def take(index: int, score: float) -> None:
        scores[index] = score
        odds.add(candidates[index].places, candidates[index].rule.rule_class, score)

    take(0, weigh(0)[0])
    for _ in range(2):
        # A gain seldom grows as other rules are added, so only the rule on top is weighed again.
        waiting = sorted((-weigh(index)[1], index) for index in range(len(candidates)) if index not in scores)
        while waiting and waiting[0][0] < 0:
            index = heapq.heappop(waiting)[1]
            score, gain = weigh(index)
            if gain > 0 and (not waiting or gain >= -0.9 * waiting[0][0]):
                take(index, score)
            elif gain > 0:
                heapq.heappush(waiting, (-gain, index))
        for _ in range(3):
            for index in reversed(list(scores)):
                odds.add(candidates[index].places, candidates[index].rule.rule_class, -scores[index])
                score, gain = weigh(index)
                if gain > 0 or index == 0:
                    take(index, score)
                else:
                    del scores[index]
    return {rules[index]: score for index, score in scores.items()}


def _fit(scores: dict[Rule, float], real: Bitsets, class_count: int) -> list[tuple[Rule, int]]:
    """Refit the scores to the real rows, and list the rules with their points, the default last.

    Rules for one class that cover the same real rows would read as one rule said twice, so the shortest stands for all.
    """
    distinct: dict[tuple[int, bytes], tuple[Candidate, float]] = {}
    for rule in sorted(scores, key=lambda rule: len(rule.conditions)):
        candidate = _covering(rule, real)
        first, score = distinct.get(key := (rule.rule_class, candidate.places.tobytes()), (candidate, 0))
        distinct[key] = first, score + scores[rule]
    odds = ClassScores(real.classes, real.weights, class_count, FITTING_RIDGE)
    fitted = {rule: score for (rule, _), score in distinct.values()}
    candidates = [candidate for candidate, _ in distinct.values()]
    for rule, places in candidates:
        odds.add(places, rule.rule_class, fitted[rule])
    for rule, places in candidates * 4:
        odds.add(places, rule.rule_class, -fitted[rule])
        fitted[rule], _ = odds.best_score(places, rule.rule_class)
        odds.add(places, rule.rule_class, fitted[rule])

    def order(candidate: Candidate) -> tuple[int, float]:
        """Within a class, the rule whose confidence is highest at its lower bound leads, so a few lucky rows cannot."""
        (_, rule_class), places = candidate
        weights = real.weights[places]
        errors = weights[real.classes[places] != rule_class].sum()
        return rule_class, error_estimate(ORDERING_CONFIDENCE).of(weights.sum(), errors) / weights.sum()

    points = {rule: round(score * POINTS_PER_NAT) for rule, score in fitted.items()}
    (default, _), *others = candidates
    kept = sorted((candidate for candidate in others if points[candidate.rule] > 0), key=order)
    return [*((rule, points[rule]) for rule, _ in kept), (default, max(points[default], 1))]
