"""The few shapes that a drawing is made of. Lengths are in pixels, and y grows downward."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

INK, MUTED, LINE, EDGE, TRACK, PAPER = "#1b1f24", "#3d444d", "#7d8590", "#a8b0ba", "#dfe3e8", "#ffffff"
DASHES = (4, 3)

Point = tuple[float, float]


class Rectangle(NamedTuple):
    x: float
    y: float
    width: float
    height: float
    fill: str
    stroke: str = ""
    radius: float = 0
    is_dashed: bool = False


class Text(NamedTuple):
    x: float
    y: float  # This is the baseline.
    text: str
    size: float
    colour: str = INK
    is_bold: bool = False
    is_centred: bool = True  # Otherwise it starts at x.


class Edge(NamedTuple):
    points: tuple[Point, ...]  # There are six: a straight line, a cubic curve, and a straight line.
    width: float
    is_dashed: bool = False


Shape = Rectangle | Text | Edge


class Group(NamedTuple):
    tooltip: str
    shapes: list[Shape]


class Scene(NamedTuple):
    width: int
    height: int
    title: str
    groups: Iterator[Group]  # They are made as they are drawn, since a large tree has a great many.


@lru_cache(maxsize=1024)
def on_paper(colour: str, share: float) -> str:
    """Mix a colour with white."""
    return "#" + "".join(f"{round(255 + (channel - 255) * share):02x}" for channel in bytes.fromhex(colour[1:]))
