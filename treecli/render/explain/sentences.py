"""The sentences and tables that explain a node. The terminal, JSON and the page all show these."""

import math
from collections.abc import Iterator
from dataclasses import replace

from treecli.analysis.node_search import Candidate, NodeSearch
from treecli.analysis.trace import InductionTrace
from treecli.kernels.constants import EPSILON, GINI, LEAF
from treecli.learn.tree.pruning import Decision
from treecli.models.impurity import entropy, gini_impurity
from treecli.models.tree import Tree
from treecli.render.conditions import ConditionTexts
from treecli.render.tree.outline import Outline
from treecli.render.words import amount, label_text, one_of, value_text

MOST_TERMS = 5  # of a sum or a list that is written out
# For each kind of pruning: what it compares, and the headings of the figures.
PRUNING = {
    "collapsed": ("Collapsing undoes a split that leaves as many training errors as before.", "As a leaf", "As a tree"),
    "pessimistic": (
        "Pruning compares estimated errors: the upper end of each leaf's confidence interval. The smaller tree wins "
        "unless it is more than 0.1 worse. Raising puts the largest branch in the node's place.",
        "As a leaf",
        "As a tree",
        "Raised",
    ),
    "reduced-error": (
        "Pruning compares the errors on the held-out rows. The leaf wins a tie.",
        "As a leaf",
        "As a tree",
    ),
    "cost-complexity": (
        "Each leaf is charged alpha training errors, at the alpha that did best on unseen rows. A split stays if it "
        "takes a higher alpha to prune it, or a split above it.",
        "Pruned at",
        "Alpha",
    ),
}


class Narrator:
    def __init__(self, trace: InductionTrace, tree: Tree | None = None) -> None:
        self.trace, self.tree = trace, trace.grown if tree is None else tree
        self.outline = Outline(replace(trace.final, hypothesis=self.tree))
        self.schema, self.texts = self.outline.schema, ConditionTexts(self.outline.schema)
        self.config, self.is_weighted = trace.context.config, bool((trace.weights != 1).any())
        self.is_gini = self.config.criterion == GINI
        self.impurity_name, self.gain_name = ("Gini impurity", "Gini gain") if self.is_gini else ("entropy", "gain")
        self.rows_name = "weight" if self.is_weighted else "rows"
        costs = trace.settings.get("attribute_costs") or {}
        self.costs = {p: costs.get(self.schema.attributes[p].name, 0) for p in trace.context.sample.schema.inputs}

    def path(self, node: int) -> str:
        return self.texts.joined(self.tree.path_to(node).values()) or "all rows"

    def contents(self, node: int) -> str:
        counts = self.tree.counts[node]
        classes = ", ".join(
            f"{label_text(self.schema.classes[c])} {amount(w)}" for c, w in enumerate(counts.tolist()) if w >= 0.005
        )
        size = f"Weight {amount(counts.sum())}" if self.is_weighted else f"{amount(counts.sum())} rows"
        return f"{size} ({classes}): entropy {entropy(counts):.3f} bits, Gini {gini_impurity(counts):.3f}"

    def name(self, position: int) -> str:
        return label_text(self.schema.attributes[position].name)

    def test(self, candidate: Candidate) -> str:
        attribute, name, test = (
            self.schema.attributes[candidate.position],
            self.name(candidate.position),
            candidate.test,
        )
        if isinstance(test, float):
            return f"{name} <= {value_text(attribute, test)}"
        return one_of(name, [label_text(attribute.values[label]) for label in test]) if test else name

    def ranked(self, search: NodeSearch) -> list[Candidate]:
        return sorted(
            search.candidates(),
            key=lambda c: (c.position != search.winner, -round(c.merit, 9), c.test is None, -c.gain),
        )

    def table(self, candidates: list[Candidate], chosen: int | None) -> list[list[str]]:
        """With a heading."""
        charged, priced = any(candidate.penalty for candidate in candidates), bool(self.config.has_costs)
        rows = [["Test", "Gain", *["Penalty"] * charged, "Split info", "Ratio", "Gini gain"]]
        rows[0] += [*["Cost", "Worth"] * priced, ""]
        tied = {candidate.position for candidate in self._tied(candidates, chosen)}
        for c in candidates:
            figures = [
                f"{score:.3f}" for score in (c.gain, *[c.penalty] * charged, c.information, c.ratio, c.gini_gain)
            ]
            if priced:
                figures += [f"{self.costs[c.position]:g}", self._figure(self._worth(c))]
            if c.obstacle == "penalty":  # nothing is left of the gain to divide
                figures[3] = ""
                figures[6:] = [""] * priced
            remark = "chosen" if c.position == chosen else "tied" if c.position in tied else c.obstacle
            rows.append([self.test(c), *([""] * len(figures) if c.test is None else figures), remark])
        return rows

    def chosen(self, node: int) -> int | None:
        """The attribute whose candidate is the node's test. The tests of `compact` need not be among the candidates."""
        return int(self.tree.attribute[node]) if self.trace.is_greedy else None

    def explained(self, node: int) -> tuple[list[Candidate], list[str]]:
        """The candidates at a node, and why it has its test or none."""
        leaf = f"A leaf for {self.outline.outcomes.predictions[node]}"
        is_leaf = self.tree.kind[node] == LEAF
        if is_leaf and (reason := self._why_unsearched(node)):
            return [], [f"{leaf}: {reason}."]
        search = self.trace.search(node)
        candidates = self.ranked(search)
        if not self.trace.is_greedy:
            outcome = leaf if is_leaf else f"It tests {self.outline.branches[self.tree.first_child[node]]}"
            verdict = (
                f"{outcome}: compact goes by the whole subtree under each choice, so it may differ from this ranking."
            )
            return candidates, [verdict]
        if search.winner is None:
            verdict = f"{leaf}: each test gains nothing or is ruled out."
        elif is_leaf:
            verdict = f"{leaf}: --max-leaves has no room for the branches of {self.test(candidates[0])}."
        else:
            verdict = self._why_the_winner(candidates)
        return candidates, [*self._scoring(candidates), *self._average(search, candidates), verdict]

    def _why_unsearched(self, node: int) -> str:
        tree, least = self.tree, self.config.min_leaf
        if tree.weight[node] - tree.counts[node].max() < EPSILON:
            return "all its rows have one class"
        if self.trace.is_greedy and tree.weight[node] < 2 * least - EPSILON:
            return f"it is too light for two branches of weight {least:g} (-M)"
        return f"it is at the greatest depth, {tree.depth[node]}" if tree.depth[node] == self.config.max_depth else ""

    def _scoring(self, candidates: list[Candidate]) -> Iterator[str]:
        if any(candidate.known < 1 - EPSILON for candidate in candidates):
            yield (
                f"Where values are missing, a gain is scaled by the share of the {self.rows_name} whose value is "
                "known, and the split info counts the rest as a branch."
            )
        if any(candidate.penalty for candidate in candidates):
            yield (
                f"A numeric attribute pays log2(its allowed thresholds) / {self.rows_name} out of its gain, "
                "and is out if none is left. The ratio is of what is left."
            )
        if self.config.has_costs:
            yield f"A test's worth is (2^g - 1) / (1 + cost), where g is its {self._net_gain_name(candidates)}."

    def _average(self, search: NodeSearch, candidates: list[Candidate]) -> Iterator[str]:
        """C4.5's guard on the gain ratio, with the sum behind it."""
        if not self.config.by_ratio:
            return
        if aside := [self.name(c.position) for c in candidates if c.allowed and not c.averaged]:
            yield f"The average leaves out {_listed(aside)}, for having so many values."
        terms = [self._worth(candidate) for candidate in candidates if candidate.averaged]
        if not terms:
            yield from ["No other test is allowed, so there is no average to reach."] * bool(aside)
            return
        mean = search.grower.candidates.mean_gain / self._least_price
        total = f"({' + '.join(map(self._figure, terms))})" if len(terms) <= MOST_TERMS else self._figure(sum(terms))
        working = f"{total} / {len(terms)} = " if len(terms) > 1 else ""
        measure = "worth" if self.config.has_costs else self._net_gain_name(candidates)
        yield f"To compete, a test needs the average {measure} of those allowed: {working}{self._figure(mean)}."
        if any(c.merit >= 0 and self._worth(c) < mean - 1e-12 for c in candidates):
            yield f"Falling short by up to {0.001 / self._least_price:.3g} is forgiven."

    def _why_the_winner(self, candidates: list[Candidate]) -> str:
        best, *others = candidates
        if best.merit <= self.config.tolerance / self._price(best):
            reason = "No test wins" if any(c.gain > EPSILON for c in candidates) else "No test gains anything"
            return f"{reason}, but the classes are still mixed, so {self.test(best)} is taken: tests below it may gain."
        measure = "gain ratio" if self.config.by_ratio else self._net_gain_name(candidates)
        if self.config.has_costs:
            measure = "worth / split info" if self.config.by_ratio else "worth"
        merit = best.merit / self._least_price
        if tied := [self.test(candidate) for candidate in self._tied(candidates, best.position)]:
            return (
                f"{self.test(best)} ties with {_listed(tied)} for the highest {measure}, {self._figure(merit)}, "
                "and is chosen because its column comes first."
            )
        figure = self._figure(merit)
        if others and self._figure(second := others[0].merit / self._least_price) == figure:
            decimals = 1 - math.floor(math.log10(abs(merit - second)))
            figure = f"{merit:.{decimals}f}, against {second:.{decimals}f}"
        return f"{self.test(best)} wins, with the highest {measure}: {figure}."

    def _tied(self, candidates: list[Candidate], chosen: int | None) -> list[Candidate]:
        """The others that compete, and that the chosen one does not beat by the grower's tolerance."""
        best = next((candidate.merit for candidate in candidates if candidate.position == chosen), -1)
        rivals = [candidate for candidate in candidates if candidate.position != chosen and candidate.merit > 0]
        return [c for c in rivals if abs(c.merit - best) <= self.config.tolerance / self._price(c)]

    def _net_gain_name(self, candidates: list[Candidate]) -> str:
        return self.gain_name + " less penalty" * any(c.penalty and c.allowed for c in candidates)

    def _worth(self, candidate: Candidate) -> float:
        """What the grower averages: the gain after any penalty or, where attributes have costs, Núñez's function."""
        gain = (candidate.gini_gain if self.is_gini else candidate.gain) - candidate.penalty
        return float((2**gain - 1) / (1 + self.costs[candidate.position])) if self.config.has_costs else gain

    @property
    def _least_price(self) -> float:
        """The grower divides every 1 + cost by this, so that its tolerances do not depend on the currency."""
        return float(1 + min(self.costs.values(), default=0))

    def _price(self, candidate: Candidate) -> float:
        return float(1 + self.costs[candidate.position]) / self._least_price

    def _figure(self, score: float) -> str:
        """High costs make scores too small for three decimals."""
        return f"{score:#.3g}" if self.config.has_costs and 0 < score < 0.1 else f"{score:.3f}"

    def method_of(self, decision: Decision) -> str:
        return "collapsed" if decision.outcome == "collapsed" else self.trace.settings["prune"]

    def estimates(self, decision: Decision) -> dict[str, str]:
        figures = decision.as_leaf, decision.as_tree, decision.as_branch
        headings = PRUNING[self.method_of(decision)][1:]
        return {h: "" if math.isinf(value) else f"{value:.3f}" for h, value in zip(headings, figures, strict=False)}

    def decisions(self) -> Iterator[tuple[Decision, str]]:
        """Each with a remark. A raised subtree has more rows than it grew on, so its nodes are weighed again."""
        seen = set()
        for decision in self.trace.decisions:
            yield decision, " after raising" * (decision.node in seen)
            seen.add(decision.node)


def _listed(names: list[str]) -> str:
    *first, last = names if len(names) <= MOST_TERMS else [*names[:3], f"{len(names) - 3:,} others"]
    return f"{', '.join(first)} and {last}" if first else last
