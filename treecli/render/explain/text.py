"""`explain` on a terminal and as JSON."""

import json
from collections.abc import Iterator
from itertools import groupby
from typing import Any

import numpy as np

from treecli.analysis.criteria import ENTROPY
from treecli.analysis.node_search import Candidate
from treecli.analysis.trace import InductionTrace
from treecli.render.data.rows import row_cells
from treecli.render.explain.choice import explained
from treecli.render.explain.explainer import TreeExplainer
from treecli.render.explain.pruning import records, verdicts
from treecli.render.grid import grid
from treecli.render.screen import Screen
from treecli.render.tree import text
from treecli.render.view import View
from treecli.render.words import amount, capitalized

MOST_NODES = 20  # Of a larger tree, as many whole levels as fit in this are shown by default.


def lines(trace: InductionTrace, view: View) -> Iterator[str]:
    explainer, screen, nodes = TreeExplainer(trace), view.screen, shown_nodes(trace, view)
    defined: set[str] = set()
    for node in nodes:
        yield from heading(explainer, node, screen)
        choice, notes = explained(explainer, node)
        if choice:
            yield from choice.lines(screen)
            definitions = [definition for definition in choice.definitions() if definition not in defined]
            defined.update(definitions)
            notes = definitions + notes
        yield from screen.paragraphs(notes)
        if view.rows is not None and (view.node is not None or node == 0):
            yield from ("", *rows_at(explainer, node, screen))
        yield ""
    if view.node is None and len(nodes) < len(trace.grown):
        hint = "--depth N shows more levels, and --node N one node"
        yield from screen.paragraphs([f"These are {len(nodes):,} of the {len(trace.grown):,} nodes grown; {hint}.", ""])
    yield from _pruning(explainer, set(nodes), screen)
    if view.node is None:
        depth = None if len(nodes) == len(trace.grown) else int(trace.grown.depth[nodes].max()) + 1
        yield from text.lines(trace.final, View(screen, depth))


def heading(explainer: TreeExplainer, node: int, screen: Screen) -> Iterator[str]:
    yield from map(screen.paint("bold"), screen.wrapped(f"Node {node}: {explainer.path(node)}"))
    yield from screen.wrapped(capitalized(explainer.contents(node)))
    if children := explainer.tree.children(node):
        yield f"Its branches are nodes {children[0]} {'and' if len(children) == 2 else 'to'} {children[-1]}."


def rows_at(explainer: TreeExplainer, node: int, screen: Screen) -> list[str]:
    """Return the rows that reach a node, with how much of each does."""
    trace = explainer.trace
    weights, sample = trace.weights_at(explainer.tree, node), trace.raw_sample
    rows = trace.rows[weights > 0]
    rows = sample.rows[rows] if trace.final.cuts else rows  # The binned table has only the sample's rows.
    cells, amounts = row_cells(sample.table, rows), ["Weight", *map(amount, weights[weights > 0])]
    return grid([[*row, weight] for row, weight in zip(cells, amounts, strict=True)], screen, screen.bold_heading())


def _pruning(explainer: TreeExplainer, nodes: set[int], screen: Screen) -> Iterator[str]:
    shown = (verdict for verdict in verdicts(explainer) if verdict.node in nodes)
    for method, alike in groupby(shown, lambda verdict: verdict.method):
        group, branches = list(alike), explainer.outline.branches
        rows = [["Node", *group[0].figures, ""]]
        rows += [
            [f"{v.node}: {branches[v.node] or 'all rows'}{v.remark}", *v.figures.values(), v.outcome] for v in group
        ]
        yield from (*screen.wrapped(method), *grid(rows, screen, screen.bold_heading()), "")


def as_json(trace: InductionTrace, view: View) -> list[str]:
    explainer, tree, nodes = TreeExplainer(trace), trace.grown, []
    for node in shown_nodes(trace, view):
        choice, notes = explained(explainer, node)
        nodes.append(
            {"node": node, "path": explainer.path(node), **explainer.outcomes.facts(node)}
            | {"children": list(tree.children(node))}
            | {"candidates": [_candidate(explainer, node, c) for c in choice.candidates] if choice else []}
            | {"notes": [*choice.definitions(), *notes] if choice else notes}
        )
    decisions = list(records(explainer))
    return [json.dumps({"classes": explainer.schema.classes, "nodes": nodes, "pruning": decisions}, indent=2)]


def _candidate(explainer: TreeExplainer, node: int, candidate: Candidate) -> dict[str, Any]:
    document: dict[str, Any] = {"attribute": explainer.schema.attributes[candidate.position].name}
    document["test"] = explainer.test(candidate)
    for criterion in explainer.criteria:
        document[criterion.gain_name.lower().replace(" ", "_")] = candidate.gain(criterion)
        if criterion is ENTROPY:
            document |= {"split_information": candidate.split_information, "gain_ratio": candidate.ratio}
    document["penalty"] = candidate.penalty
    document["impurity_after"] = None if candidate.test is None else candidate.after
    chosen = bool(candidate.position == explainer.tree.attribute[node])
    return document | {"chosen": chosen, "obstacle": candidate.obstacle or None}


def shown_nodes(trace: InductionTrace, view: View) -> list[int]:
    tree, depth = trace.grown, view.depth
    if view.node is not None:
        trace.weights_at(tree, view.node)  # This refuses a node that the tree lacks.
        return [view.node]
    if depth is None:
        depth = max(int(np.searchsorted(np.cumsum(np.bincount(tree.depth)), MOST_NODES, side="right")) - 1, 0)
    return tree.preorder[tree.depth[tree.preorder] <= depth].tolist()
