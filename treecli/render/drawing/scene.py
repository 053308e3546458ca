"""A tree and its key as shapes.

Each level of the tree is a band, in which each box has a slot that also holds the label of its edge. Slots do not
overlap and edges run only between the bands, so nothing is ever drawn over text.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import accumulate

from treecli.models.model import Model
from treecli.render.drawing import layout
from treecli.render.drawing.boxes import EMPTY, Box, TreeBoxes
from treecli.render.drawing.key import key_shapes
from treecli.render.drawing.shapes import (
    INK,
    LINE,
    MUTED,
    PAPER,
    TRACK,
    Edge,
    Group,
    Point,
    Rectangle,
    Scene,
    Shape,
    Text,
    on_paper,
)
from treecli.render.drawing.typeset import text_width, wrapped
from treecli.render.summary import summary
from treecli.render.view import View

TITLE, LABEL, FIGURE, LEADING = 15, 14, 11.5, 1.22  # These are font sizes, and the height of a line in those.
TITLE_WIDTH, LABEL_WIDTH, FIGURE_WIDTH, FLAT_WIDTH = 140, 130, 130, 230  # Text wraps at these.
PADDING, BAR, MARGIN, LEAST_WIDTH = 6, 7, 16, 480
SIBLING_GAP, LABEL_GAP, LEVEL_GAP = 12, 3, 18
SLIDE_HEIGHT, SLIDE_SHAPE, MOST_ON_A_SLIDE = 600, 16 / 9, 100
SIGNS = {"<= ": "≤ ", ">= ": "≥ ", "!= ": "≠ "}


class Slot:
    """A box with its text wrapped. Once it is placed, `x` and `y` are the top left corner of its frame."""

    __slots__ = "box", "height", "label", "label_height", "label_width", "lines", "title", "width", "x", "y"

    def __init__(self, box: Box, is_flat: bool) -> None:
        self.box, self.x, self.y = box, 0.0, 0.0
        label = SIGNS[box.test[:3]] + box.test[3:] if box.test[:3] in SIGNS else box.label
        self.label = wrapped(label, LABEL_WIDTH, LABEL) if label else ()
        self.title = wrapped(box.title, TITLE_WIDTH, TITLE, True)
        title_width = max(text_width(line, TITLE, True) for line in self.title)
        self.lines = [line for text in box.lines for line in wrapped(text, max(FIGURE_WIDTH, title_width), FIGURE)]
        if is_flat and text_width(joined := " · ".join(box.lines[:2]), FIGURE) <= FLAT_WIDTH:
            self.lines = [joined, *box.lines[2:]]
        self.width = max(title_width, *(text_width(line, FIGURE) for line in self.lines)) + 2 * PADDING
        bar = (BAR + 6) * bool(box.bar)
        self.height = LEADING * (TITLE * len(self.title) + FIGURE * len(self.lines)) + bar + 2 * PADDING - 2
        self.label_width = max((text_width(line, LABEL) for line in self.label), default=0)
        self.label_height = LEADING * LABEL * len(self.label)

    def shapes(self) -> Iterator[Shape]:
        box, middle, top = self.box, self.x + self.width / 2, self.y + PADDING - 1
        fill, stroke = (on_paper(*box.tint), box.tint[0]) if box.tint else (PAPER, LINE)
        if box.is_folded:
            yield Rectangle(self.x + 4, self.y + 4, self.width, self.height, TRACK, LINE, 2)
        radius = 9 if box.tint or box.node == EMPTY else 2
        yield Rectangle(self.x, self.y, self.width, self.height, fill, stroke, radius, box.node == EMPTY)
        yield from _lines(self.title, Text(middle, top, "", TITLE, is_bold=True))
        top += LEADING * TITLE * len(self.title)
        if box.bar:
            left, length = self.x + PADDING, self.width - 2 * PADDING
            yield Rectangle(left, top + 3, length, BAR, PAPER if box.tint else TRACK)
            for colour, share in box.bar:
                if share * length > 0.05:
                    yield Rectangle(left, top + 3, share * length, BAR, colour)
                left += share * length
            top += BAR + 6
        yield from _lines(self.lines, Text(middle, top, "", FIGURE, INK if box.tint else MUTED))


def scene_of(model: Model, view: View) -> Scene:
    """If a tree is too tall for a slide, its figures go on one line where that lets it be shown larger."""
    tree = TreeBoxes(model)
    boxes, is_down = tree.down_to(view.depth), view.direction == "down"
    scene = _scene(tree, [Slot(box, False) for box in boxes], is_down)
    if len(boxes) <= MOST_ON_A_SLIDE and scene.height > max(SLIDE_HEIGHT, scene.width / SLIDE_SHAPE):
        flat = _scene(tree, [Slot(box, True) for box in boxes], is_down)
        return min(scene, flat, key=lambda own: max(own.height, own.width / SLIDE_SHAPE))
    return scene


def _scene(tree: TreeBoxes, slots: list[Slot], is_down: bool) -> Scene:
    right, bottom, bends = _place(slots, is_down)
    width = max(right + MARGIN, LEAST_WIDTH)
    for slot in slots:
        slot.x += is_down * (width - right - MARGIN) / 2

    def groups() -> Iterator[Group]:
        for slot in slots:
            box, shapes = slot.box, list(slot.shapes())
            if box.parent >= 0:
                thickness = 1.2 + (0 if box.node == EMPTY else 6 * tree.shares.item(box.node))
                edge, label = _branch(slots[box.parent], slot, bends[box.depth], is_down, thickness)
                shapes = [edge, *shapes, *_lines(slot.label, label)]
            yield Group(f"{box.condition or 'All rows'}: {', '.join([box.title, *box.lines])}", shapes)
        yield Group("", key)

    definitions = [tree.style.texts.definition(slot.box.node) for slot in slots if slot.box.tint]
    key, height = key_shapes(tree.style.key(), tree.caption(), definitions, MARGIN, bottom + 20, width - 2 * MARGIN)
    return Scene(math.ceil(width), math.ceil(height + MARGIN), summary(tree.outline.model), groups())


def _place(slots: list[Slot], is_down: bool) -> tuple[float, float, list[Point]]:
    """Place the slots. Return their right and bottom limits, and the span of the gap before each level."""
    if is_down:
        sizes = [(max(slot.width, slot.label_width), slot.label_height, slot.height) for slot in slots]
    else:
        sizes = [(max(slot.height, slot.label_height), slot.label_width, slot.width) for slot in slots]
    centres = layout.centres([slot.box.parent for slot in slots], [size[0] + SIBLING_GAP for size in sizes])
    levels = max(slot.box.depth for slot in slots) + 1
    labels, frames, reaches = [0.0] * levels, [0.0] * levels, [0.0] * levels
    for slot, centre, (_, label, frame) in zip(slots, centres, sizes, strict=True):
        level = slot.box.depth
        labels[level], frames[level] = max(labels[level], label), max(frames[level], frame)
        reaches[level] = max(reaches[level], abs(centre - centres[max(slot.box.parent, 0)]))
    # Edges that reach far sideways get more room, or they would lie flat on each other.
    gaps = [0, *(LEVEL_GAP + min(reach / 30, 60) + 2 * LABEL_GAP for reach in reaches[1:])]
    starts = list(accumulate(map(sum, zip(gaps, labels, frames, strict=True)), initial=float(MARGIN)))
    shift = MARGIN - min(centre - size[0] / 2 for centre, size in zip(centres, sizes, strict=True))
    for slot, centre in zip(slots, centres, strict=True):
        along = starts[slot.box.depth + 1] - frames[slot.box.depth]
        slot.x = centre + shift - slot.width / 2 if is_down else along
        slot.y = along if is_down else centre + shift - slot.height / 2
    across = shift + max(centre + size[0] / 2 for centre, size in zip(centres, sizes, strict=True))
    bends = [(start, start + gap - 2 * LABEL_GAP) for start, gap in zip(starts, gaps, strict=False)]
    return (across, starts[-1], bends) if is_down else (starts[-1], across, bends)


def _branch(parent: Slot, slot: Slot, bend: Point, is_down: bool, thickness: float) -> tuple[Edge, Text]:
    """The edge into a slot, and where its label starts. The edge bends only in the gap between the two levels."""
    if is_down:
        source, target, start = parent.x + parent.width / 2, slot.x + slot.width / 2, parent.y + parent.height
        end = slot.y - slot.label_height - 2 * LABEL_GAP
        label = Text(target, end + LABEL_GAP, "", LABEL)
    else:
        source, target, start = parent.y + parent.height / 2, slot.y + slot.height / 2, parent.x + parent.width
        end = slot.x - slot.label_width - 2 * LABEL_GAP
        label = Text(end + LABEL_GAP + slot.label_width / 2, target - slot.label_height / 2, "", LABEL)
    path = (source, start), (source, bend[0]), (source, bend[1]), (target, bend[0]), (target, bend[1]), (target, end)
    points = path if is_down else tuple((along, across) for across, along in path)
    return Edge(points, thickness, slot.box.node == EMPTY), label


def _lines(lines: Sequence[str], first: Text) -> Iterator[Text]:
    """`first.y` is the top of the first line."""
    x, y, size = first.x, first.y, first.size
    for index, line in enumerate(lines):
        yield Text(x, y + size * (LEADING * index + 0.96), line, size, first.colour, first.is_bold)
