"""J48 written for clarity alone: lists of rows, a sort at every node, and recursion. The kernels must agree with it.

A row is (values, class, weight), with None for a missing value.
"""

import math
from dataclasses import dataclass, field
from itertools import pairwise
from statistics import NormalDist

import numpy as np

EPS = 1e-6


@dataclass
class Node:
    counts: list
    test: tuple | None = None  # ("<=", attribute, threshold), ("=", attribute, label) or ("each", attribute, labels)
    children: list = field(default_factory=list)


def phi(x):
    return x * math.log(x) if x >= EPS else 0.0


def errors(counts):
    return sum(counts) - max(counts)


def branch_of(test, value):
    kind, _, operand = test
    return value if kind == "each" else int(value > operand if kind == "<=" else value != operand)


def share_out(test, rows):
    parts = [[] for _ in range(test[2] if test[0] == "each" else 2)]
    for row in rows:
        if row[0][test[1]] is not None:
            parts[branch_of(test, row[0][test[1]])].append(row)
    weights = [sum(row[2] for row in part) for part in parts]
    shares = [weight / sum(weights) if sum(weights) >= EPS else 1 / len(parts) for weight in weights]
    unknown = [row for row in rows if row[0][test[1]] is None]
    return [
        part + [(values, label, weight * share) for values, label, weight in unknown if share > EPS]
        for part, share in zip(parts, shares, strict=True)
    ]


class SlowJ48:
    def __init__(self, table, min_leaf=2, binary_splits=False, no_mdl=False, confidence=0.25, no_raising=False):
        self.attributes = [table.schema.attributes[position] for position in table.schema.inputs]
        self.classes = len(table.schema.classes)
        self.min_leaf, self.binary, self.mdl, self.raising = min_leaf, binary_splits, not no_mdl, not no_raising
        self.confidence = float(np.float32(confidence))
        columns = [
            [None if (value < 0 if attribute.is_nominal else math.isnan(value)) else value for value in column.tolist()]
            for attribute, column in zip(self.attributes, map(table.column, table.schema.inputs), strict=True)
        ]
        rows = zip(zip(*columns, strict=True), table.classes.tolist(), table.weights.tolist(), strict=True)
        self.rows = [row for row in rows if row[1] >= 0]
        size = sum(max(weight, 1) for weight in table.weights)
        self.many_valued = [a.is_nominal and len(a.values) >= 0.3 * size - EPS for a in self.attributes]
        if all(self.many_valued):
            self.many_valued = [False] * len(self.attributes)

    def counts(self, rows):
        return [sum(weight for _, label, weight in rows if label == c) for c in range(self.classes)]

    def score(self, test, rows):
        """The gain, the split information and the branches' weights."""
        known = [row for row in rows if row[0][test[1]] is not None]
        table = [self.counts(part) for part in share_out(test, known)]
        total, weights = sum(row[2] for row in rows), [sum(counts) for counts in table]
        nats = phi(sum(weights)) - sum(map(phi, self.counts(known))) - sum(map(phi, weights))
        gain = (nats + sum(phi(cell) for counts in table for cell in counts)) / math.log(2) / total
        bits = (phi(total) - sum(map(phi, weights)) - phi(total - sum(weights))) / math.log(2)
        return gain if gain * sum(weights) >= EPS else 0.0, bits / total if bits >= EPS else math.inf, weights

    def candidate(self, a, rows):
        """(test, gain, split information), or None."""
        if self.attributes[a].is_number:
            return self.threshold(a, rows)
        if not self.binary:
            test = ("each", a, len(self.attributes[a].values))
            gain, information, weights = self.score(test, rows)
            return (test, gain, information) if sum(w > self.min_leaf - EPS for w in weights) >= 2 else None
        best = None
        for label in range(len(self.attributes[a].values)):
            gain, information, weights = self.score(("=", a, label), rows)
            if min(weights) > self.min_leaf - EPS:
                best = best or (None, 0.0, math.inf)
                if label == 0 or gain / information > best[1] / best[2] + EPS:
                    best = (("=", a, label), gain, information)
        return best

    def threshold(self, a, rows):
        everywhere = sorted({row[0][a] for row in self.rows} - {None})
        close = sum(high <= low + 1e-5 for low, high in pairwise(everywhere))
        gap = 0 if 2 * close > len(everywhere) - 1 else 1e-5
        least = 0.1 * sum(row[2] for row in rows if row[0][a] is not None) / self.classes
        least = self.min_leaf if least < self.min_leaf + EPS else min(least, 25)
        best, boundaries = (None, 0.0, math.inf), 0
        for low, high in pairwise(sorted({row[0][a] for row in rows} - {None})):
            test = ("<=", a, max(value for value in everywhere if value <= (low + high) / 2 and value < high))
            gain, information, weights = self.score(test, rows)
            if low + gap < high and min(weights) > least - EPS:
                boundaries += 1
                if gain > best[1] + EPS:
                    best = (test, gain, information)
        gain = best[1] - (math.log2(boundaries) / sum(row[2] for row in rows) if self.mdl and boundaries else 0)
        return (best[0], gain, best[2]) if gain >= EPS else None

    def grow(self, rows):
        node = Node(self.counts(rows))
        if sum(node.counts) < 2 * self.min_leaf - EPS or errors(node.counts) < EPS:
            return node
        candidates = {a: found for a in range(len(self.attributes)) if (found := self.candidate(a, rows))}
        gains = [found[1] for a, found in candidates.items() if not self.many_valued[a]]
        best = 0.0
        for test, gain, information in candidates.values() if gains else ():
            if gain >= sum(gains) / len(gains) - 1e-3 and gain / information > best + EPS:
                node.test, best = test, gain / information
        if node.test:
            node.children = [self.grow(part) for part in share_out(node.test, rows)]
        return node

    def collapse(self, node):
        if sum(errors(leaf.counts) for leaf in leaves(node)) >= errors(node.counts) - 1e-3:
            node.test, node.children = None, []
        for child in node.children:
            self.collapse(child)

    def estimate(self, counts):
        weight = sum(counts)
        return errors(counts) + self.extra(weight, errors(counts)) if weight >= EPS else 0.0

    def extra(self, n, e):
        if e < 1:
            base = n * (1 - self.confidence ** (1 / n))
            return base + e * (self.extra(n, 1) - base)
        if e + 0.5 >= n:
            return max(n - e, 0)
        z, f = NormalDist().inv_cdf(1 - self.confidence), (e + 0.5) / n
        return n * (f + z * z / (2 * n) + z * math.sqrt(f / n - f * f / n + z * z / (4 * n * n))) / (1 + z * z / n) - e

    def estimate_with(self, node, rows):
        if not node.test:
            return self.estimate(self.counts(rows))
        return sum(map(self.estimate_with, node.children, share_out(node.test, rows), strict=True))

    def prune(self, node, rows):
        node.counts = self.counts(rows)
        if not node.test:
            return
        heaviest = node.children[0]
        for child, part in zip(node.children, share_out(node.test, rows), strict=True):
            self.prune(child, part)
            if sum(child.counts) > sum(heaviest.counts) - EPS:
                heaviest = child
        as_leaf, as_tree = self.estimate(node.counts), sum(self.estimate(leaf.counts) for leaf in leaves(node))
        as_branch = self.estimate_with(heaviest, rows) if self.raising else math.inf
        if as_leaf < min(as_tree, as_branch) + 0.1 + EPS:
            node.test, node.children = None, []
        elif as_branch < as_tree + 0.1 + EPS:
            node.test, node.children = heaviest.test, heaviest.children
            self.prune(node, rows)

    def train(self, pruned=True):
        root = self.grow(self.rows)
        self.collapse(root)
        if pruned:
            self.prune(root, self.rows)
        return root


def leaves(node):
    return [leaf for child in node.children for leaf in leaves(child)] if node.test else [node]


def distribution(node, values):
    own = np.array(node.counts) / sum(node.counts)
    if not node.test:
        return own
    if values[node.test[1]] is None:
        children = [child for child in node.children if sum(child.counts) >= EPS]
        return sum(sum(child.counts) / sum(node.counts) * distribution(child, values) for child in children)
    child = node.children[branch_of(node.test, values[node.test[1]])]
    return distribution(child, values) if sum(child.counts) >= EPS else own


def in_preorder(node):
    """(attribute, threshold or labels, class weights) of each node that has rows."""
    if node.test:
        kind, attribute, operand = node.test
        used = [label for label, child in enumerate(node.children) if sum(child.counts) >= EPS]
        yield attribute, used if kind == "each" else operand if kind == "<=" else [operand], node.counts
        for label in used:
            yield from in_preorder(node.children[label])
    else:
        yield -1, None, node.counts
