"""The nodes of `explain`'s page: the final tree, with what pruning removed hung on it as `cut` nodes."""

from collections import defaultdict

import numpy as np

from treecli.analysis.trace import InductionTrace
from treecli.render.drawing.boxes import EMPTY, TreeBoxes
from treecli.render.explain.choice import explained
from treecli.render.explain.explainer import TreeExplainer
from treecli.render.explain.pruning import verdicts
from treecli.render.page.nodes import Node, TreeNodes, node_of

# The search at a node is run again for its table of candidates, which costs time for each column and each cell of the
# table. Past these limits the smaller nodes go without, and name the command that explains them.
MOST_CANDIDATES, MOST_SEARCHED_CELLS, LEAST_SEARCHES = 40_000, 40_000_000, 20
MOST_REMOVED = 300  # Only the largest of the splits that pruning removed are shown.


class ExplainedNodes(TreeNodes):
    def __init__(self, trace: InductionTrace) -> None:
        super().__init__(trace.final)
        self.trace, self.explainer = trace, TreeExplainer(trace)
        self.trees.append(trace.grown)
        self.largest_first: list[int] = np.argsort(-trace.grown.weight, kind="stable").tolist()

    def about(self) -> str:
        removed = (
            " Faded, dashed nodes were grown and then removed." if len(self.trace.grown) > len(self.boxes.tree) else ""
        )
        return f"{super().about()}{removed} Choose a node to see why it has its test."

    def nodes(self) -> list[Node]:
        kept, counterparts = super().nodes(), self.trace.counterparts()
        below: dict[int, list[Node]] = defaultdict(list)  # It goes by the id of a node's dictionary.
        for node in kept[1:]:
            below[id(kept[node["parent"]])].append(node)
        by_grown = {counterparts[node["id"]]: node for node in kept if node["id"] != EMPTY}
        by_grown.pop(-1, None)  # Raising added these branches.
        left_out = self._hang_removed(by_grown, below)
        self._add_notes(by_grown)
        for final, origin in self.trace.origins.items():
            if origin != counterparts[final]:
                by_grown[counterparts[final]]["notes"].append(f"It now has the test of node {origin}.")
        for grown in left_out:
            by_grown[grown]["notes"].append("The page leaves out the small branches that were removed below it.")
        found: list[Node] = []
        waiting = [(kept[0], -1)]
        while waiting:
            own, parent = waiting.pop()
            own["parent"] = parent
            waiting += [(child, len(found)) for child in reversed(below[id(own)])]
            found.append(own)
        return found

    def _hang_removed(self, by_grown: dict[int, Node], below: dict[int, list[Node]]) -> list[int]:
        """Add the nodes that only the grown tree has. Return those whose removed children there was no room for."""
        boxes, room, left_out = TreeBoxes(self.explainer.outline.model), MOST_REMOVED, []
        for parent in self.largest_first:  # No node is larger than its parent.
            removed = (
                [child for child in boxes.tree.children(parent) if child not in by_grown] if parent in by_grown else []
            )
            if removed and (room := room - 1) < 0:
                left_out.append(parent)
                continue
            for child in removed:
                by_grown[child] = node_of(boxes, boxes.box(child, -1), parent) | {"cut": True}
                if "cut" not in by_grown[parent]:  # The parent no longer shows the attribute that it tested.
                    by_grown[child]["label"] = by_grown[child]["condition"]
                below[id(by_grown[parent])].append(by_grown[child])
        return left_out

    def _add_notes(self, by_grown: dict[int, Node]) -> None:
        explainer, columns = self.explainer, max(len(self.explainer.schema.inputs), 1)
        searches = min(MOST_CANDIDATES, MOST_SEARCHED_CELLS // len(self.trace.rows)) // columns
        searches = max(searches, LEAST_SEARCHES)
        for grown in filter(by_grown.__contains__, self.largest_first):
            node = by_grown[grown]
            if not searches:
                node["notes"] = [f"`treecli explain --node {grown}` explains this node."]
                continue
            choice, notes = explained(explainer, grown)
            node["notes"] = [f"Node {grown}, as grown: {explainer.contents(grown)}.", *notes]
            if choice:
                node |= {"candidates": choice.table(), "definitions": list(choice.definitions())}
                searches -= 1
        for verdict in verdicts(explainer):
            if verdict.node in by_grown:
                figures = ", ".join(f"{name.lower()} {figure}" for name, figure in verdict.figures.items() if figure)
                by_grown[verdict.node]["notes"].append(f"{verdict.outcome.capitalize()}{verdict.remark}: {figures}.")
