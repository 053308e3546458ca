"""A tree as boxes: for Graphviz, and laid out from left to right as SVG."""

from collections.abc import Iterator
from html import escape
from typing import NamedTuple

import numpy as np

from treecli.kernels.constants import LEAF
from treecli.models.model import Model
from treecli.render.screen import shortened, width_of
from treecli.render.tree.outline import Outline
from treecli.render.view import View
from treecli.render.words import label_text

CHARACTER, HEIGHT, ROW, GAP, MARGIN = 7.3, 42, 50, 28, 12  # They are in pixels, for a 12-pixel monospace font.
LINE, LONGEST = 16, 48


class Box(NamedTuple):
    node: int  # This is -1 for the empty branches of its parent.
    parent: int  # This is a position in the list of boxes.
    depth: int
    condition: str
    outcome: str
    colour: str
    is_leaf: bool


def boxes(outline: Outline, depth: int | None = None) -> list[Box]:
    """List the boxes in the order of printing, but with a node's empty branches before its others."""
    tree, outcomes = outline.tree, outline.outcomes
    nodes = tree.preorder if depth is None else tree.preorder[tree.depth[tree.preorder] <= depth]
    found: list[Box] = []
    places = {0: -1}
    for node, evidence in zip(nodes.tolist(), outcomes.evidence(nodes), strict=True):
        level, is_leaf = tree.depth.item(node), tree.kind.item(node) == LEAF
        prediction, colour = outcomes.predictions[node], outcomes.colour(node)
        condition = outline.branches[node] if node else label_text(outline.schema.class_attribute.name)
        outcome = f"{prediction} {evidence}" + " …" * (level == depth and not is_leaf)
        found.append(Box(node, places[tree.parent.item(node)], level, condition, outcome, colour, is_leaf))
        places[node] = len(found) - 1
        if outline.empty_branches[node] and level != depth:
            found.append(
                Box(-1, places[node], level + 1, outline.empty_branch(node), f"{prediction} (0)", colour, True)
            )
    return found


def as_dot(model: Model, view: View) -> Iterator[str]:
    def quoted(*texts: str) -> str:
        return (
            '"'
            + "\\n".join(text.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;") for text in texts)
            + '"'
        )

    outline = Outline(model)
    yield from (
        "digraph tree {",
        '  node [shape=box, style=rounded, fontname="Helvetica"]',
        '  edge [fontname="Helvetica"]',
    )
    for index, box in enumerate(boxes(outline, view.depth)):
        if box.is_leaf:
            label = quoted(box.outcome, *outline.outcomes.definition(box.node))
            yield f'  n{index} [label={label}, style=filled, fillcolor="{box.colour}55"]'
        else:
            yield f"  n{index} [label={quoted(label_text(outline.tested_at(box.node).name), box.outcome)}]"
        if index:
            name = label_text(outline.tested_at(outline.tree.parent[box.node]).name) if box.node >= 0 else ""
            yield f"  n{box.parent} -> n{index} [label={quoted(' ' + box.condition.removeprefix(name).lstrip())}]"
    yield "}"


def as_svg(model: Model, view: View) -> Iterator[str]:
    outline = Outline(model)
    found = boxes(outline, view.depth)
    texts = [(shortened(box.condition, LONGEST), shortened(box.outcome, LONGEST)) for box in found]
    widths = np.zeros(max(box.depth for box in found) + 1)
    np.maximum.at(widths, [box.depth for box in found], [CHARACTER * max(map(width_of, pair)) + 16 for pair in texts])
    lefts, tops = (MARGIN + np.cumsum(widths + GAP) - widths - GAP).tolist(), _tops(found)
    across, down = round(lefts[-1] + widths[-1] + MARGIN), round(max(tops) + HEIGHT + MARGIN)
    legend, legend_top = list(outline.definitions(view.depth)), down
    across = max(across, round(CHARACTER * max(map(width_of, legend), default=0)) + 2 * MARGIN)
    down += LINE * len(legend)
    yield f'<svg xmlns="http://www.w3.org/2000/svg" width="{across}" height="{down}" viewBox="0 0 {across} {down}"'
    yield ' font-family="DejaVu Sans Mono, Menlo, Consolas, monospace" font-size="12">'
    yield '<rect width="100%" height="100%" fill="white"/>'
    for box, (condition, outcome), top in zip(found, texts, tops, strict=True):
        left, width = lefts[box.depth], widths.item(box.depth)
        if box.parent >= 0:
            start = f"M{left - GAP:.1f} {tops[box.parent] + HEIGHT / 2:.1f}"
            yield f'<path d="{start}h{GAP / 2:g}V{top + HEIGHT / 2:.1f}h{GAP / 2:g}" fill="none" stroke="#888"/>'
        fill = f'fill="{box.colour}" fill-opacity="0.18"' if box.is_leaf and box.node >= 0 else 'fill="white"'
        yield f'<g transform="translate({left:.1f} {top:.1f})">'
        yield f"<title>{escape(box.condition)}: {escape(box.outcome)}</title>"
        yield f'<rect width="{width:.1f}" height="{HEIGHT}" {fill} stroke="#888"/>'
        yield f'<text x="8" y="15" font-weight="bold">{escape(condition)}</text>'
        yield f'<text x="8" y="31">{escape(outcome)}</text>'
        filled = 0.0
        for colour, share in outline.outcomes.bar(box.node) if box.node >= 0 else ():
            if (part := share * width) > 0.05:
                place = f'x="{filled:.1f}" y="{HEIGHT - 5}" width="{part:.1f}" height="5"'
                yield f'<rect {place} fill="{colour}"/>'
            filled += part
        yield "</g>"
    for index, line in enumerate(legend):
        yield f'<text x="{MARGIN}" y="{legend_top + LINE * index}" xml:space="preserve">{escape(line)}</text>'
    yield "</svg>"


def _tops(found: list[Box]) -> list[float]:
    """Each end of the tree has a row, and a parent is midway between its first and last child."""
    children: list[list[int]] = [[] for _ in found]
    for index, box in enumerate(found[1:], 1):
        children[box.parent].append(index)
    tops = (MARGIN + ROW * (np.cumsum([not own for own in children]) - 1.0)).tolist()
    for index in reversed(range(len(found))):
        if children[index]:
            tops[index] = (tops[children[index][0]] + tops[children[index][-1]]) / 2
    return tops
