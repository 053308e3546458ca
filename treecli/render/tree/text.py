"""A tree drawn with branches, for a terminal or a pipe."""

from collections.abc import Iterator

import numpy as np

from treecli.kernels.tree import subtrees
from treecli.models.model import Model
from treecli.render import importance
from treecli.render.outcomes.counts import count_notes
from treecli.render.outcomes.texts import Texts
from treecli.render.screen import Screen, unpainted, width_of, wrap
from treecli.render.summary import advice, summary
from treecli.render.tree.outline import Outline
from treecli.render.view import View
from treecli.render.words import counted, name_text

# On a terminal, a tree with more lines than the first figure is folded to fit the second.
VERY_LARGE, FOLDED = 400, 150
LEAST_ROOM = 20  # A branch that is too deep for the terminal still gets this many cells.


def lines(model: Model, view: View) -> Iterator[str]:
    outline, screen = Outline(model), view.screen
    full_depth = int(outline.tree.depth.max())
    depth = min(view.depth, full_depth) if view.depth is not None else _fitting_depth(outline, screen)
    leaves = np.flatnonzero(outline.is_leaf() & (outline.tree.depth <= depth)).astype(np.int32)
    yield from screen.wrapped(summary(model))
    yield ""
    yield from _branches(outline, screen, depth)
    yield from (line for text in outline.definitions(depth) for line in screen.wrapped(text) or [""])
    yield ""
    yield from importance.chart(model, screen) if view.importance else importance.line(model, screen)
    yield from screen.paragraphs(outline.outcomes.key(leaves))
    yield outline.size()
    yield from screen.paragraphs([*outline.outcomes.footnotes(), *count_notes(model)])
    if depth < full_depth:
        yield from screen.wrapped(f"Folded below depth {depth}. Use --depth {full_depth}, or a pipe, to see all of it.")
    yield from screen.paragraphs(advice(model))


def _fitting_depth(outline: Outline, screen: Screen) -> int:
    lines_down_to = np.cumsum(np.bincount(outline.tree.depth))
    if not screen.width or lines_down_to[-1] <= VERY_LARGE:
        return len(lines_down_to) - 1
    return max(int(np.searchsorted(lines_down_to, FOLDED, side="right")) - 1, 1)


def _branches(outline: Outline, screen: Screen, depth: int) -> Iterator[str]:
    tree, dim = outline.tree, screen.paint("dim")
    predictions = outline.outcomes.painted(screen)
    texts = _node_texts(outline, screen, depth)
    order = tree.preorder[tree.depth[tree.preorder] <= depth][1:]
    parent = tree.parent[order]
    last = order == tree.first_child[parent] + tree.child_count[parent] - 1
    # A node's empty branches are one more line, after all that is below its last child.
    owes_line = np.where(last & (outline.empty_branches[parent] > 0), parent, -1)
    tee, elbow, bar, blank = dim("├── "), dim("└── "), dim("│   "), "    "
    indents = [""] * (depth + 2)
    owed: list[tuple[int, str]] = []
    has_more = ~outline.is_leaf()[order] | bool(screen.width)  # On a terminal even a leaf may take several lines.
    columns = tree.depth[order], texts[order], last & (owes_line < 0), owes_line, has_more
    yield texts[0]
    for level, text, ends, owner, goes_on in zip(*(column.tolist() for column in columns), strict=True):
        while owed and owed[-1][0] > level:
            yield owed.pop()[1]
        indent = indents[level]
        if owner >= 0:
            line = _fitted(f"{outline.empty_branch(owner)}:", f" {predictions[owner]} (0)", screen, level, "  ")
            owed.append((level, indent + elbow + line.replace("\n", "\n" + indent + blank)))
        if goes_on:
            indents[level + 1] = below = indent + (blank if ends else bar)
            text = text.replace("\n", "\n" + below) if "\n" in text else text
        yield f"{indent}{elbow if ends else tee}{text}"
    while owed:
        yield owed.pop()[1]


def _node_texts(outline: Outline, screen: Screen, depth: int) -> Texts:
    """Each node's condition and what follows it: a leaf's outcome, or an inner node's contents."""
    tree, dim, is_leaf = outline.tree, screen.paint("dim"), outline.is_leaf()
    leaves, inner = (np.flatnonzero(kind & (tree.depth <= depth)).astype(np.int32) for kind in (is_leaf, ~is_leaf))
    conditions, endings = outline.branches.copy(), np.full(len(tree), "", object)
    conditions[0] = name_text(outline.schema.class_attribute.name)
    conditions[leaves] += ":"
    endings[leaves] = " " + outline.outcomes.leaves(leaves, screen)
    if outline.outcomes.numbers_leaves:
        endings[leaves] = np.array([f" #{tree.number_at(leaf)}" for leaf in leaves.tolist()], object) + endings[leaves]
    endings[inner] = "  [" + outline.outcomes.contents(inner) + "]"
    if screen.width:
        endings[inner] = ["  " + dim(ending.lstrip()) for ending in endings[inner]]
    if len(folded := inner[tree.depth[inner] == depth]):
        below = (is_leaf + outline.empty_branches)[:, None].astype(np.float64)
        subtrees.add_up(tree.nodes, below)
        endings[folded] += np.array([f" … {counted(int(n), 'leaf', 'leaves')}" for n in below[folded, 0]], object)
    texts: Texts = conditions + endings
    for node in (*leaves.tolist(), *inner.tolist()) if screen.width else ():
        level = tree.depth.item(node)
        margin = "  " if is_leaf[node] or level == depth else dim("│ ")
        texts[node] = _fitted(conditions[node], endings[node], screen, level, margin)
    return texts


def _fitted(condition: str, ending: str, screen: Screen, level: int, margin: str) -> str:
    """On a terminal, what does not fit goes on below, behind a margin that keeps the tree's lines whole."""
    if not screen.width:
        return condition + ending
    room = max(screen.width - 4 * level, LEAST_ROOM)
    lines = wrap(condition, room, "  ")
    if width_of(lines[-1] + unpainted(ending)) <= room:
        lines[-1] += ending
    elif width_of(plain := unpainted(ending).lstrip()) + 2 <= room:
        lines.append(ending)
    else:
        lines += wrap(plain, room - 2)
    return f"\n{margin}".join(line.lstrip() for line in lines)
