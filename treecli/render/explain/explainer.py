"""What all the views of `explain` share: how they name a tree's nodes, tests and figures."""

from collections.abc import Callable
from dataclasses import replace

from treecli.analysis.criteria import CRITERIA, ENTROPY
from treecli.analysis.node_search import Candidate, NodeSearch
from treecli.analysis.trace import InductionTrace
from treecli.models.outcomes import Outcomes
from treecli.models.tree import Tree
from treecli.render.conditions import ConditionTexts
from treecli.render.digits import aligned_to
from treecli.render.outcomes import outcome_texts
from treecli.render.outcomes.texts import OutcomeTexts
from treecli.render.tree.outline import Outline
from treecli.render.words import amount, name_text, none_of, one_of, value_text

MOST_TERMS = 5  # A longer sum or list is not written out.


class TreeExplainer:
    def __init__(self, trace: InductionTrace, tree: Tree | None = None) -> None:
        """The tree to explain is the one that the learner grew, unless another is given."""
        self.trace, self.tree = trace, trace.grown if tree is None else tree
        self.outline = Outline(replace(trace.final, hypothesis=self.tree))
        self.schema, self.outcomes = self.outline.schema, self.outline.outcomes
        self.conditions = ConditionTexts(self.schema)
        self.config, self.is_weighted = trace.context.config, bool((trace.weights != 1).any())
        self.criterion, self.criteria = CRITERIA[self.config.criterion]
        self.rows_name = "weight" if self.is_weighted else "rows"
        self._impurities = {criterion: criterion.impurity(self.tree.outcomes) for criterion in self.criteria}

    def search(self, node: int) -> NodeSearch:
        return self.trace.search(node, self.tree)

    def path(self, node: int) -> str:
        return self.conditions.joined(self.tree.path_to(node).values()) or "all rows"

    def contents(self, node: int) -> str:
        """Describe a node's rows, as in `14 rows (yes 9, no 5): entropy 0.940 bits, Gini impurity 0.459`."""
        figure = self.figures(self._impurities[self.criterion][node])
        impurities = [
            f"{c.impurity_name} {figure(self._impurities[c][node])}{' bits' if c is ENTROPY else ''}"
            for c in self.criteria
        ]
        return f"{self.size(self.tree.weight[node])} ({self.outcomes.summary(node)}): {', '.join(impurities)}"

    def size(self, weight: float) -> str:
        """Write `5 rows`, or `weight 5` where rows have weights."""
        figure = amount(weight) if weight >= 0.1 else f"{weight:g}"
        return f"weight {figure}" if self.is_weighted else f"{figure} row{'' if figure == '1' else 's'}"

    def figures(self, impurity: float) -> Callable[[float], str]:
        """Return the format of impurities and gains at a node.

        They all end at one decimal, so that they can be added up.
        """
        return aligned_to(impurity) if self.criterion.has_target_unit else "{:.3f}".format

    def texts_of(self, outcomes: Outcomes) -> OutcomeTexts:
        return outcome_texts(self.outline.model, outcomes)

    def name(self, position: int) -> str:
        return name_text(self.schema.attributes[position].name)

    def test(self, candidate: Candidate) -> str:
        """Return the condition of a test's first branch, or the attribute's name if each value has a branch."""
        return self.name(candidate.position) if candidate.test in (None, ()) else self.two_branches(candidate)[0]

    def two_branches(self, candidate: Candidate) -> list[str]:
        attribute, name = self.schema.attributes[candidate.position], self.name(candidate.position)
        if isinstance(candidate.test, float):
            return [f"{name} {sign} {value_text(attribute, candidate.test)}" for sign in ("<=", ">")]
        values = [name_text(attribute.values[code]) for code in candidate.test or ()]
        return [one_of(name, values), none_of(name, values)]


def listed(names: list[str]) -> str:
    *first, last = names if len(names) <= MOST_TERMS else [*names[:3], f"{len(names) - 3:,} others"]
    return f"{', '.join(first)} and {last}" if first else last
