"""A drawing as SVG."""

from collections.abc import Iterator
from html import escape

from treecli.models.model import Model
from treecli.render.drawing.scene import scene_of
from treecli.render.drawing.shapes import DASHES, EDGE, INK, PAPER, Edge, Rectangle, Shape
from treecli.render.view import View

DASHED = ' stroke-dasharray="{} {}"'.format(*DASHES)


def lines(model: Model, view: View) -> Iterator[str]:
    scene = scene_of(model, view)
    size = f'width="{scene.width}" height="{scene.height}"'
    yield f'<svg xmlns="http://www.w3.org/2000/svg" {size} viewBox="0 0 {scene.width} {scene.height}"'
    yield f' font-family="DejaVu Sans, Verdana, sans-serif" text-anchor="middle" fill="{INK}">'
    yield f"<desc>{escape(scene.title)}</desc>"
    yield f'<rect {size} fill="{PAPER}"/>'
    for tooltip, shapes in scene.groups:
        yield f"<g><title>{escape(tooltip)}</title>" if tooltip else "<g>"
        yield from map(_element, shapes)
        yield "</g>"
    yield "</svg>"


def _element(shape: Shape) -> str:
    if isinstance(shape, Edge):
        path = "M{}L{}C{} {} {}L{}".format(*(f"{x:.1f} {y:.1f}" for x, y in shape.points))
        return (
            f'<path d="{path}" fill="none" stroke="{EDGE}" stroke-width="{shape.width:.1f}"{DASHED * shape.is_dashed}/>'
        )
    position = f'x="{shape.x:.1f}" y="{shape.y:.1f}"'
    if isinstance(shape, Rectangle):
        frame = f' stroke="{shape.stroke}"' if shape.stroke else ""
        frame += f' rx="{shape.radius}"' if shape.radius else ""
        size = f'width="{shape.width:.1f}" height="{shape.height:.1f}"'
        return f'<rect {position} {size} fill="{shape.fill}"{frame}{DASHED * shape.is_dashed}/>'
    style = f' fill="{shape.colour}"' if shape.colour != INK else ""
    style += ' font-weight="bold"' if shape.is_bold else ""
    style += ' text-anchor="start"' if not shape.is_centred else ""
    return f'<text {position} font-size="{shape.size}"{style}>{escape(shape.text)}</text>'
