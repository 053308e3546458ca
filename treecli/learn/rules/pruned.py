"""Rule post-pruning: simplify the paths of a few trees, and keep the rules that pay for their description.

docs/rules.md gives the method and how its constants were chosen.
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
from treecli.kernels.constants import EPSILON
from treecli.kernels.rules.points import ClassScores
from treecli.kernels.rules.simplification import places_of, simplify
from treecli.learn.learner import Observer
from treecli.learn.options import Settings
from treecli.learn.rules.bitsets import Bitsets
from treecli.learn.smearing import generator, smeared, without_identifiers
from treecli.learn.tree.pruning import error_estimate
from treecli.learn.tree_algorithms import TREE_ALGORITHMS
from treecli.models.conditions import Condition, merged
from treecli.models.outcomes import POINTS_PER_NAT, Points, majority
from treecli.models.rules import Conditions, RuleSet
from treecli.models.tree import Tree
from treecli.support import progress
from treecli.support.threads import in_threads

MORE_TREES = 4
FEW_ROWS, MOST_ROWS = 4_500, 10_000  # those trees grow on two smeared copies of few rows, and on a part of many
MOST_NODES = 2_000  # of each tree, the largest; fewer where each costs a pass over very many rows
MOST_NODE_ROWS = 60_000_000
MOST_CONDITIONS = 40
NATS_PER_RULE, NATS_PER_CONDITION, RIDGE = 2.0, 0.8, 0.25


class Rule(NamedTuple):
    conditions: Conditions
    rule_class: int
    points: int = 0


class Candidate(NamedTuple):
    rule: Rule
    places: Ints


def pruned(sample: Sample, settings: Settings, observer: Observer) -> RuleSet:
    training = Bitsets(sample)
    judging = Bitsets(sample.validation) if sample.validation else training
    expected = error_estimate(settings["confidence"])
    most_nodes = max(min(MOST_NODES, MOST_NODE_ROWS // len(sample.labelled)), 200)

    def simplified(path: tuple[list[Condition], int]) -> Rule:
        conditions, rule_class = path
        dropped, _ = simplify(judging.passes(conditions), judging.classes, judging.weights, rule_class, expected)
        kept = (condition for place, condition in enumerate(conditions) if place not in dropped)
        return Rule(tuple(sorted(merged(kept), key=lambda c: c.attribute)), rule_class)

    with progress.task("Simplifying rules"):
        trees = _trees(sample, settings)
        found = in_threads(lambda tree: list(map(simplified, _paths(tree, most_nodes))), trees)
        rules = dict.fromkeys(rule for rules in found for rule in rules)
        candidates = [Candidate(rule, places_of(training.passes(rule.conditions))) for rule in rules]
    with progress.task("Choosing rules"):
        chosen = _select(candidates, training, sample, settings["rule_cost"])
    conditions, named, points = zip(*chosen, strict=True)
    counts = np.zeros((len(chosen), len(sample.schema.classes)))
    outcomes = Points(counts, named=np.array(named, np.int32), points=np.array(points, np.int32))
    return RuleSet(conditions, outcomes, ordered=False).counted(sample)


def _trees(sample: Sample, settings: Settings) -> list[Tree]:
    """The tree of all the rows, and a few that differ from it. Every other one of those tests subsets of labels."""

    def learn(job: tuple[Sample, Settings]) -> Tree:
        return TREE_ALGORITHMS[settings["tree"]](*job, None)

    random, rows = generator(settings["learner_seed"]), np.sort(sample.labelled)
    plain, jobs = without_identifiers(sample), []
    for index in range(MORE_TREES):
        if len(rows) <= FEW_ROWS:
            part = replace(Sample.of(smeared(plain, 2, random)), validation=sample.validation)
        else:
            part = plain.select(random.permutation(rows)[: min(len(rows) * 2 // 3, MOST_ROWS)])
        if part.weight > EPSILON:
            jobs.append((part, settings if index % 2 else {**settings, "splits": "subset"}))
    return [learn((sample, settings)), *in_threads(learn, jobs)]


def _paths(tree: Tree, most: int) -> Iterator[tuple[list[Condition], int]]:
    """To each of the largest nodes, leaf or not, with its majority class."""
    classes = majority(tree.counts)
    large = np.zeros(len(tree), bool)
    large[np.argsort(-tree.weight, kind="stable")[:most]] = True
    nodes = tree.preorder[large[tree.preorder]][1:]
    path: list[Condition] = []
    for node, depth in zip(nodes.tolist(), tree.depth[nodes].tolist(), strict=True):
        path[depth - 1 :] = [tree.condition_into(node)._replace(share=0.0)]
        yield path[-MOST_CONDITIONS:], int(classes[node])


def _description(rule: Rule, schema: Schema) -> float:
    """In nats. A set of values costs as much more than one value as there are more ways to choose it."""
    nats = NATS_PER_RULE + NATS_PER_CONDITION * len(rule.conditions)
    for condition in rule.conditions:
        size, chosen = len(schema.attributes[condition.attribute].values), len(condition.values or ())
        if 1 < chosen < size:
            nats += math.lgamma(size) - math.lgamma(chosen + 1) - math.lgamma(size - chosen + 1)
    return nats


def _select(candidates: list[Candidate], training: Bitsets, sample: Sample, cost: float) -> list[Rule]:
    """Add the rule that gains most, while one gains more than it costs. Then refit each, and drop the outdone."""
    odds = ClassScores(training.classes, training.weights, len(sample.schema.classes), RIDGE)
    candidates = [Candidate(Rule((), int(sample.class_weights.argmax())), training.places), *candidates]
    cost *= (len(sample.labelled) / 1000) ** 0.1  # more rows offer more rules to choose from
    charges = [cost * _description(rule, sample.schema) for rule, _ in candidates]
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
    default, *rules = (candidates[i].rule._replace(points=max(round(s * POINTS_PER_NAT), 1)) for i, s in scores.items())
    return [*sorted(rules, key=lambda rule: (rule.rule_class, -rule.points)), default]
