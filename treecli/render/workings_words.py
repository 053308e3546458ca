"""The sentences and tables that explain a node. The terminal, JSON and the page all show these."""

import math
from dataclasses import replace

from treecli.kernels.constants import LEAF
from treecli.learn.tree.survey import Candidate, Survey
from treecli.learn.tree.workings import Decision, Workings
from treecli.models.impurity import entropy, gini_impurity
from treecli.models.tree import Tree
from treecli.models.tree_rules import PathFinder
from treecli.render.conditions import ConditionTexts
from treecli.render.outline import Outline
from treecli.render.words import amount, label_text, one_of, value_text

CRITERIA = {"gain": "gain", "gain-ratio": "gain ratio", "gini": "Gini gain"}
# For each kind of pruning: what it compares, and the headings of the figures.
PRUNING = {
    "collapsed": ("Collapsing undoes a split that leaves as many training errors as before.", "As a leaf", "As a tree"),
    "pessimistic": (
        "Pruning compares estimated errors: the upper end of each leaf's confidence interval. The smaller tree wins "
        "unless it is more than 0.1 worse. Raising puts the heaviest branch in the node's place.",
        "As a leaf",
        "As a tree",
        "Raised",
    ),
    "reduced-error": ("Pruning compares the errors on the held-out rows.", "As a leaf", "As a tree"),
    "cost-complexity": (
        "A split stays if it saves more training errors for each leaf than the price that did best on unseen rows.",
        "Saves",
        "Price",
    ),
}


class Narrator:
    def __init__(self, workings: Workings, tree: Tree | None = None) -> None:
        self.workings, self.tree = workings, workings.grown if tree is None else tree
        self.outline = Outline(replace(workings.final, body=self.tree))
        self.schema, self.texts = self.outline.schema, ConditionTexts(self.outline.schema)

    def path(self, node: int) -> str:
        return self.texts.joined(PathFinder(self.tree)(node).values()) or "all rows"

    def contents(self, node: int) -> str:
        counts = self.tree.counts[node]
        classes = ", ".join(
            f"{self.outline.classes[c]} {amount(w)}" for c, w in enumerate(counts.tolist()) if w >= 0.005
        )
        impurities = f"entropy {entropy(counts):.3f} bits, Gini {gini_impurity(counts):.3f}"
        return f"{amount(counts.sum())} rows ({classes}): {impurities}"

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
        return one_of(name, [label_text(attribute.labels[label]) for label in test]) if test else name

    def ranked(self, survey: Survey) -> list[Candidate]:
        return sorted(
            survey.candidates(),
            key=lambda c: (c.position != survey.winner, -round(c.merit, 9), c.test is None, -c.gain),
        )

    def table(self, candidates: list[Candidate], chosen: int | None) -> list[list[str]]:
        """With a heading."""
        charged = any(candidate.penalty for candidate in candidates)
        rows = [["Test", "Gain", *["Penalty"] * charged, "Split info", "Ratio", "Gini gain", ""]]
        for c in candidates:
            scores = c.gain, *[c.penalty] * charged, c.information, max(c.ratio, 0), c.gini_gain
            figures = ["" if c.test is None else f"{score:.3f}" for score in scores]
            rows.append([self.test(c), *figures, "chosen" if c.position == chosen else c.obstacle])
        return rows

    def verdict(self, node: int, survey: Survey | None, candidates: list[Candidate]) -> list[str]:
        """Why the node has its test, or none."""
        workings, rules = self.workings, self.workings.ground.rules
        leaf = f"A leaf for {self.outline.classes[self.outline.predicted[node]]}"
        if survey is None:
            return [f"{leaf}: {workings.why_a_leaf(node)}."]
        if not workings.is_greedy:
            outcome = leaf if self.tree.kind[node] == LEAF else f"It tests {self.name(self.tree.attribute[node])}"
            return [
                f"{outcome}: compact goes by the whole subtree under each choice, so it may differ from this ranking."
            ]
        notes = []
        if any(candidate.penalty for candidate in candidates):
            notes.append(
                "A number pays log2(its allowed thresholds) / rows out of its gain, and is out if none is left."
            )
        if rules.priced:
            notes.append("Each gain g counts as (2^g - 1) / (1 + the attribute's cost).")
        if rules.by_ratio and any(candidate.obstacle in ("", "below average") for candidate in candidates):
            skipped = [
                self.name(p)
                for p, many in zip(workings.ground.sample.schema.inputs, rules.many_valued, strict=True)
                if many
            ]
            aside = f" (which leaves out {', '.join(skipped)}, for having so many labels)" if skipped else ""
            notes.append(
                f"Only tests with at least the average gain, {survey.grower.candidates.mean_gain:.3f}{aside}, compete."
            )
        if survey.winner is None:
            return [*notes, f"{leaf}: no test that is allowed gains anything."]
        if self.tree.kind[node] == LEAF:
            return [*notes, f"{leaf}: other splits gained more, and used up --max-leaves."]
        best = next(candidate for candidate in candidates if candidate.position == survey.winner)
        return [
            *notes,
            f"{self.test(best)} wins, with the highest {CRITERIA[workings.settings['criterion']]}: {best.merit:.3f}.",
        ]

    def explained(self, node: int) -> tuple[list[Candidate], list[str]]:
        is_obvious = self.tree.kind[node] == LEAF and self.workings.why_a_leaf(node)
        survey = None if is_obvious else self.workings.survey(node)
        candidates = self.ranked(survey) if survey else []
        return candidates, self.verdict(node, survey, candidates)

    def method_of(self, decision: Decision) -> str:
        return "collapsed" if decision.outcome == "collapsed" else self.workings.settings["prune"]

    def estimates(self, decision: Decision) -> dict[str, str]:
        figures = decision.as_leaf, decision.as_tree, decision.as_branch
        headings = PRUNING[self.method_of(decision)][1:]
        return {h: "" if math.isinf(value) else f"{value:.3f}" for h, value in zip(headings, figures, strict=False)}
