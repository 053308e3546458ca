"""A tree drawn with branches, for a terminal or a pipe."""

from collections.abc import Iterator

import numpy as np

from treecli.kernels.tree import subtrees
from treecli.models.model import Model
from treecli.render import importance
from treecli.render.outcomes.texts import Texts
from treecli.render.screen import Screen, unpainted, width_of
from treecli.render.tree.outline import Outline, summary
from treecli.render.view import View
from treecli.render.words import counted, label_text

# On a terminal, a tree with more lines than the first figure is folded to fit the second.
VERY_LARGE, FOLDED = 400, 150


def lines(model: Model, view: View) -> Iterator[str]:
    outline, screen = Outline(model), view.screen
    full_depth = int(outline.tree.depth.max())
    depth = min(view.depth, full_depth) if view.depth is not None else _fitting_depth(outline, screen)
    yield from screen.wrapped(summary(model))
    yield ""
    yield from _branches(outline, screen, depth)
    yield ""
    yield from importance.chart(model, screen) if view.importance else importance.line(model, screen)
    yield outline.size()
    yield from (line for note in outline.outcomes.footnotes() for line in screen.wrapped(note))
    if depth < full_depth:
        yield from screen.wrapped(f"Folded below depth {depth}. Use --depth {full_depth}, or a pipe, to see all of it.")


def _fitting_depth(outline: Outline, screen: Screen) -> int:
    lines_down_to = np.cumsum(np.bincount(outline.tree.depth))
    if not screen.width or lines_down_to[-1] <= VERY_LARGE:
        return len(lines_down_to) - 1
    return max(int(np.searchsorted(lines_down_to, FOLDED, side="right")) - 1, 1)


def _branches(outline: Outline, screen: Screen, depth: int) -> Iterator[str]:
    tree, dim = outline.tree, screen.paint("dim")
    predictions = ": " + outline.outcomes.painted(screen) + " "
    texts = _node_texts(outline, screen, depth, predictions)
    order = tree.preorder[tree.depth[tree.preorder] <= depth][1:]
    parent = tree.parent[order]
    last = order == tree.first_child[parent] + tree.child_count[parent] - 1
    # A node's empty branches are one more line, after all that is below its last child.
    owes_line = np.where(last & (outline.empty_branches[parent] > 0), parent, -1)
    tee, elbow, bar, blank = dim("├── "), dim("└── "), dim("│   "), "    "
    indents = [""] * (depth + 2)
    owed: list[tuple[int, str]] = []
    yield texts[0]
    for level, text, is_last, owner in zip(
        tree.depth[order].tolist(), texts[order].tolist(), last.tolist(), owes_line.tolist(), strict=True
    ):
        while owed and owed[-1][0] > level:
            yield owed.pop()[1]
        indent = indents[level]
        if screen.width:
            text = text.replace("\n", "\n" + indent + (blank if is_last and owner < 0 else bar) + "  ")
        if owner >= 0:
            line, ending = indent + elbow + outline.empty_branch(owner), f"{predictions[owner]}(0)"
            fits = not screen.width or width_of(unpainted(line + ending)) <= screen.width
            owed.append((level, line + ending if fits else f"{line}\n{indent}{blank}  {ending}"))
        elif is_last:
            indents[level + 1] = indent + blank
            yield indent + elbow + text
            continue
        indents[level + 1] = indent + bar
        yield indent + tee + text
    while owed:
        yield owed.pop()[1]


def _node_texts(outline: Outline, screen: Screen, depth: int, predictions: Texts) -> Texts:
    tree, dim = outline.tree, screen.paint("dim")
    texts: Texts = outline.branches.copy()
    texts[0] = label_text(outline.schema.class_attribute.name)
    inner = np.flatnonzero(~outline.is_leaf() & (tree.depth <= depth)).astype(np.int32)
    notes = "  [" + outline.outcomes.contents(inner) + "]"
    if screen.width:
        for i, node in enumerate(inner.tolist()):
            fits = 4 * tree.depth[node] + width_of(texts[node] + notes[i]) + 14 * (tree.depth[node] == depth)
            notes[i] = dim(notes[i]) if fits <= screen.width else ""
    texts[inner] += notes
    leaves = outline.is_leaf()
    endings = np.full(len(tree), "", object)
    endings[leaves] = predictions[leaves] + outline.outcomes.evidence(np.flatnonzero(leaves).astype(np.int32))
    if len(folded := inner[tree.depth[inner] == depth]):
        below = (leaves + outline.empty_branches)[:, None].astype(np.float64)
        subtrees.add_up(tree.nodes, below)
        endings[folded] = np.array([f" … {counted(int(n), 'leaf', 'leaves')}" for n in below[folded, 0]], object)
    for node in (
        np.flatnonzero((tree.depth > 0) & (tree.depth <= depth) & (endings != "")).tolist() if screen.width else ()
    ):
        if 4 * tree.depth[node] + width_of(unpainted(texts[node] + endings[node])) > (screen.width or 0):
            endings[node] = "\n" + endings[node].lstrip()
    return texts + endings
