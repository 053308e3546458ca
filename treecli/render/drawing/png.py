"""A drawing as PNG, by matplotlib."""

import math
from typing import Any

lazy from matplotlib.patches import FancyBboxPatch, PathPatch
lazy from matplotlib.path import Path
lazy from matplotlib.transforms import Affine2D

from treecli.models.model import Model
from treecli.render import plots
from treecli.render.drawing.scene import scene_of
from treecli.render.drawing.shapes import DASHES, EDGE, Edge, Rectangle, Scene, Text
from treecli.render.drawing.typeset import text_width
from treecli.render.view import View
from treecli.support.errors import OptionError

SHARPNESS = 2  # A picture has this many pixels for each of the scene's, unless it would be too large.
MOST_PIXELS, LONGEST_SIDE = 60_000_000, 32_000  # Image viewers balk at more.
POINTS_PER_INCH = 72  # At this resolution, a point of a font is a pixel of the scene.


def picture(model: Model, view: View) -> bytes:
    scene = scene_of(model, view)
    room = min(math.sqrt(MOST_PIXELS / (scene.width * scene.height)), LONGEST_SIDE / max(scene.width, scene.height))
    if room < 1:
        raise OptionError(
            f"the tree is too large for a PNG, at {scene.width:,} x {scene.height:,} pixels; "
            "fold it with --depth, or use --format svg or html"
        )
    return plots.picture(plots.draw(_fill, scene), "png", POINTS_PER_INCH * min(room, SHARPNESS))


def _fill(figure: Any, scene: Scene) -> None:
    # These wait until `plots` has found matplotlib, or has said how to get it.
    figure.set_layout_engine("none")
    figure.set_size_inches(scene.width / POINTS_PER_INCH, scene.height / POINTS_PER_INCH)
    transform = Affine2D().scale(1 / scene.width, -1 / scene.height).translate(0, 1) + figure.transFigure
    steps = [Path.MOVETO, Path.LINETO, Path.CURVE4, Path.CURVE4, Path.CURVE4, Path.LINETO]
    texts = []
    for shape in (shape for group in scene.groups for shape in group.shapes):
        if isinstance(shape, Text):
            style = {"size": shape.size, "color": shape.colour, "weight": "bold" if shape.is_bold else "normal"}
            align = "center" if shape.is_centred else "left"
            texts.append((shape, figure.text(shape.x, shape.y, shape.text, ha=align, transform=transform, **style)))
            continue
        line: dict[str, Any] = {"transform": transform, "linestyle": (0, DASHES) if shape.is_dashed else "-"}
        if isinstance(shape, Edge):
            figure.add_artist(
                PathPatch(Path(shape.points, steps), fill=False, zorder=0, ec=EDGE, lw=shape.width, **line)
            )
        elif isinstance(shape, Rectangle):
            corners, stroke = f"round,pad=0,rounding_size={shape.radius}", shape.stroke or "none"
            figure.add_artist(FancyBboxPatch(shape[:2], *shape[2:4], corners, fc=shape.fill, ec=stroke, lw=1, **line))
    plots.add_fonts(figure)
    for shape, text in texts:
        if not shape.text.isascii():  # The layout could only guess how wide another script's font is.
            drawn = text.get_window_extent().width * POINTS_PER_INCH / figure.dpi
            text.set_size(shape.size * min(text_width(shape.text, shape.size, shape.is_bold) / (drawn or 1), 1))
