"""`explain` on a terminal and as JSON."""

import json
import math
from collections.abc import Iterator
from itertools import groupby

import numpy as np

from treecli.analysis.trace import InductionTrace
from treecli.render.data.rows import row_cells
from treecli.render.explain.sentences import PRUNING, Narrator
from treecli.render.screen import Screen, grid
from treecli.render.tree import text
from treecli.render.view import View
from treecli.render.words import amount

MOST_NODES = 20  # shown by default; of a larger tree, as many whole levels as fit


def lines(trace: InductionTrace, view: View) -> Iterator[str]:
    narrator, screen, nodes = Narrator(trace), view.screen, shown_nodes(trace, view)
    bold = screen.paint("bold")
    for node in nodes:
        yield from heading(narrator, node, screen)
        candidates, notes = narrator.explained(node)
        if candidates:
            yield from candidate_grid(narrator.table(candidates, narrator.chosen(node)), screen)
        yield from (line for note in notes for line in screen.wrapped(note))
        if view.rows is not None and (view.node is not None or node == 0):
            yield from ("", *_rows(trace, node, screen))
        yield ""
    if view.node is None and len(nodes) < len(trace.grown):
        hint = "--depth N shows more levels, and --node N one node"
        yield from (
            *screen.wrapped(f"These are {len(nodes):,} of the {len(trace.grown):,} nodes grown; {hint}."),
            "",
        )
    shown = set(nodes)
    decisions = [(decision, remark) for decision, remark in narrator.decisions() if decision.node in shown]
    for method, group in groupby(decisions, lambda pair: narrator.method_of(pair[0])):
        explanation, *headings = PRUNING[method]
        rows = [
            [
                f"{d.node}: {narrator.outline.branches[d.node] or 'all rows'}{remark}",
                *narrator.estimates(d).values(),
                d.outcome,
            ]
            for d, remark in group
        ]
        yield from screen.wrapped(explanation)
        yield from (*grid([["Node", *headings, ""], *rows], screen, lambda row, _: str if row else bold), "")
    if view.node is None:
        depth = None if len(nodes) == len(trace.grown) else int(trace.grown.depth[nodes].max()) + 1
        yield from text.lines(trace.final, View(screen, depth))


def heading(narrator: Narrator, node: int, screen: Screen) -> Iterator[str]:
    yield from map(screen.paint("bold"), screen.wrapped(f"Node {node}: {narrator.path(node)}"))
    children = narrator.tree.children(node)
    below = f"; its branches are nodes {children[0]} to {children[-1]}" if len(children) else ""
    yield from screen.wrapped(narrator.contents(node) + below)


def candidate_grid(rows: list[list[str]], screen: Screen) -> list[str]:
    bold, dim = screen.paint("bold"), screen.paint("dim")
    return grid(
        rows,
        screen,
        lambda row, _: (
            bold if row == 0 or rows[row][-1] == "chosen" else dim if rows[row][-1] not in ("", "tied") else str
        ),
        gap=1 if (screen.width or 99) < 90 else 2,
    )


def as_json(trace: InductionTrace, view: View) -> list[str]:
    narrator, tree, nodes = Narrator(trace), trace.grown, []
    for node in shown_nodes(trace, view):
        candidates, notes = narrator.explained(node)
        tests = [
            {"attribute": narrator.schema.attributes[c.position].name, "test": narrator.test(c), "gain": c.gain}
            | {
                "penalty": c.penalty,
                "split_information": c.information,
                "gain_ratio": c.ratio,
                "gini_gain": c.gini_gain,
            }
            | {"chosen": bool(c.position == tree.attribute[node]), "obstacle": c.obstacle or None}
            for c in candidates
        ]
        facts = {"node": node, "path": narrator.path(node), "counts": tree.counts[node].tolist()}
        nodes.append(facts | {"children": list(tree.children(node)), "candidates": tests, "notes": notes})
    decisions = [d._asdict() | {"as_branch": None if math.isinf(d.as_branch) else d.as_branch} for d in trace.decisions]
    return [json.dumps({"classes": narrator.schema.classes, "nodes": nodes, "pruning": decisions}, indent=2)]


def shown_nodes(trace: InductionTrace, view: View) -> list[int]:
    tree, depth = trace.grown, view.depth
    if view.node is not None:
        trace.weights_at(tree, view.node)
        return [view.node]
    if depth is None:
        depth = max(int(np.searchsorted(np.cumsum(np.bincount(tree.depth)), MOST_NODES, side="right")) - 1, 0)
    return tree.preorder[tree.depth[tree.preorder] <= depth].tolist()


def _rows(trace: InductionTrace, node: int, screen: Screen) -> list[str]:
    weights, sample = trace.weights_at(trace.grown, node), trace.raw_sample
    rows = trace.rows[weights > 0]
    rows = sample.rows[rows] if trace.final.cuts else rows  # the binned table has only the sample's rows
    heading, *cells = row_cells(sample.table, rows)
    table = [
        [*heading, "Weight"],
        *([*row, amount(weight)] for row, weight in zip(cells, weights[weights > 0], strict=True)),
    ]
    return grid(table, screen, lambda row, _: str if row else screen.paint("bold"))
