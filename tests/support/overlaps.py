"""A slow and obvious check of a drawing's layout."""

import numpy as np

from treecli.render.drawing.shapes import Edge, Rectangle, Text
from treecli.render.drawing.typeset import text_width


def extent(shape):
    if isinstance(shape, Rectangle):
        return shape.x, shape.y, shape.x + shape.width, shape.y + shape.height
    width = text_width(shape.text, shape.size, shape.is_bold)
    left = shape.x - width / 2 * shape.is_centred
    return left, shape.y - 0.8 * shape.size, left + width, shape.y + 0.22 * shape.size


def points_on(edge):
    start, a, b, c, d, end = np.array(edge.points)
    t = np.linspace(0, 1, 25)[:, None]
    curve = (1 - t) ** 3 * a + 3 * t * (1 - t) ** 2 * b + 3 * t**2 * (1 - t) * c + t**3 * d
    return np.concatenate([start + t * (a - start), curve, d + t * (end - d)])


def overlaps(scene):
    """Describe each text or box that is outside the picture, leaves its frame, meets another, or is under an edge."""
    *nodes, key = (group.shapes for group in scene.groups)
    edges = [shape for shapes in nodes for shape in shapes if isinstance(shape, Edge)]
    found, apart = [], [shape for shape in key if isinstance(shape, Text)]
    for shapes in nodes:
        frame = [shape for shape in shapes if isinstance(shape, Rectangle) and shape.stroke][-1]
        left, top, right, bottom = extent(frame)
        apart.append(frame)
        for text in (shape for shape in shapes if isinstance(shape, Text)):
            own = extent(text)
            if not (left < text.x < right and top < text.y < bottom):
                apart.append(text)
            elif own[0] < left or own[1] < top or own[2] > right or own[3] > bottom:
                found.append(f"{text} leaves its frame")
    assert len(edges) == len(nodes) - 1
    x, y = np.concatenate([np.empty((0, 2)), *map(points_on, edges)]).T
    lefts, tops, rights, bottoms = np.array(list(map(extent, apart))).T
    for shape in apart:
        left, top, right, bottom = extent(shape)
        if left < 0 or top < 0 or right > scene.width or bottom > scene.height:
            found.append(f"{shape} is outside")
        if np.count_nonzero((lefts < right) & (rights > left) & (tops < bottom) & (bottoms > top)) > 1:
            found.append(f"{shape} meets another")
        if ((x > left + 0.01) & (x < right - 0.01) & (y > top + 0.01) & (y < bottom - 0.01)).any():
            found.append(f"{shape} is under an edge")
    return found
