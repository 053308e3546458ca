"""The decisions to keep or cut back each node, with the figures that they went by."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

from treecli.kernels.constants import PRUNING_SLACK
from treecli.learn.tree.pruning import Decision
from treecli.render.explain.explainer import TreeExplainer
from treecli.render.words import finite

LEAF_AND_TREE = "As a leaf", "As a tree"
# For each kind of pruning: what it compares, and the headings of its figures.
METHODS = {
    "collapse": ("Collapsing undoes a split that leaves as many training errors as before.", LEAF_AND_TREE),
    "pessimistic": (
        "Pruning compares estimated errors: the upper end of each leaf's confidence interval. The smaller tree wins "
        f"unless it is more than {PRUNING_SLACK} worse. Raising puts the largest branch in the node's place.",
        (*LEAF_AND_TREE, "Raised"),
    ),
    "reduced-error": ("Pruning compares the {losses} on the held-out rows. The leaf wins a tie.", LEAF_AND_TREE),
    "cost-complexity": (
        "Cost-complexity pruning minimizes the training {losses} + alpha x leaves, with the alpha that did best on "
        "unseen rows. A split stays if it takes a higher alpha to prune it, or a split above it.",
        ("Pruned at", "Alpha"),
    ),
}


class Verdict(NamedTuple):
    node: int
    method: str
    figures: dict[str, str]
    outcome: str
    remark: str


def verdicts(explainer: TreeExplainer) -> Iterator[Verdict]:
    """A raised subtree has more rows than it grew on, so its nodes are weighed again."""
    seen = set()
    for decision in explainer.trace.decisions:
        method, headings = METHODS[_method(explainer, decision)]
        figures = dict(zip(headings, _figures(explainer, decision), strict=False))
        remark = " after raising" if decision.node in seen else ""
        yield Verdict(
            decision.node, method.format(losses=explainer.outcomes.loss_name), figures, decision.outcome, remark
        )
        seen.add(decision.node)


def records(explainer: TreeExplainer) -> Iterator[dict[str, Any]]:
    """The decisions for JSON. Cost-complexity logs alphas in the place of losses, so they get their own names too."""
    for decision in explainer.trace.decisions:
        method = _method(explainer, decision)
        record = decision._asdict() | {"as_branch": finite(decision.as_branch), "method": method}
        if method == "cost-complexity":
            record |= {"pruned_at": decision.as_leaf, "alpha": decision.as_tree}
        yield record


def _method(explainer: TreeExplainer, decision: Decision) -> str:
    return "collapse" if decision.outcome == "collapsed" else explainer.trace.settings["prune"]


def _figures(explainer: TreeExplainer, decision: Decision) -> list[str]:
    losses = decision.as_leaf, decision.as_tree, decision.as_branch
    return ["" if math.isinf(loss) else explainer.outcomes.loss(loss) for loss in losses]
