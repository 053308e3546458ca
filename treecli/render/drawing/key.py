"""The key below a drawing: what the colours stand for, a caption, and any linear models."""

from treecli.render.drawing.shapes import LINE, MUTED, Rectangle, Shape, Text, on_paper
from treecli.render.drawing.styles import DARKEST, PALEST, SCALE_COLOUR, Key
from treecli.render.drawing.typeset import paragraph, text_width

SIZE, SMALL, LINE_HEIGHT, SWATCH, GAP = 13, 11.5, 17, 12, 16
SCALE_STEPS, STEP_WIDTH = 12, 10
WIDEST = 1400  # In a very wide drawing, the key stays together at the left.


class _Flow:
    """It sets items from left to right, and starts a new row where one does not fit."""

    def __init__(self, left: float, top: float, width: float) -> None:
        self.left, self.width = left, width
        self.x, self.top, self.bottom = left, top, top
        self.shapes: list[Shape] = []

    def new_row(self) -> None:
        self.x, self.top = self.left, self.bottom + 3

    def text(self, texts: list[str], style: Text, before: float = 0, after: float = 0) -> float:
        """Set a block of lines, with room `before` it and `after` its last line. Return where it starts."""
        size, bold = style.size, style.is_bold
        lines = [*paragraph(text, self.width - before, size, bold) for text in texts]
        width = before + max(text_width(line, size, bold) for line in lines)
        if self.x > self.left and self.x + width > self.left + self.width:
            self.new_row()
        start, self.x = self.x, self.x + width + GAP
        for index, line in enumerate(lines):
            self.shapes.append(style._replace(x=start + before, y=self.top + 13 + LINE_HEIGHT * index, text=line))
        self.bottom = max(self.bottom, self.top + LINE_HEIGHT * len(lines) + after)
        return start


def key_shapes(
    key: Key, caption: str, definitions: list[list[str]], left: float, top: float, width: float
) -> tuple[list[Shape], float]:
    """Return the shapes, and where they end below."""
    flow, plain = _Flow(left, top, min(width, WIDEST)), Text(0, 0, "", SIZE, is_centred=False)
    flow.text([key.title], plain._replace(is_bold=True))
    for colour, name in key.swatches:
        x = flow.text([name], plain, SWATCH + 5)
        flow.shapes.append(Rectangle(x, flow.top + 2, SWATCH, SWATCH, colour, radius=2))
    if key.scale:
        low, high = key.scale
        low_width = text_width(low, SIZE) + 6
        x = flow.text([high], plain, low_width + SCALE_STEPS * STEP_WIDTH + 6)
        flow.shapes.append(plain._replace(x=x, y=flow.top + 13, text=low))
        for step in range(SCALE_STEPS):
            fill = on_paper(SCALE_COLOUR, PALEST + (DARKEST - PALEST) * step / (SCALE_STEPS - 1))
            flow.shapes.append(Rectangle(x + low_width + step * STEP_WIDTH, flow.top + 2, STEP_WIDTH, SWATCH, fill))
        flow.shapes.append(Rectangle(x + low_width, flow.top + 2, SCALE_STEPS * STEP_WIDTH, SWATCH, "none", LINE))
    flow.new_row()
    flow.text([caption], plain._replace(size=SMALL, colour=MUTED))
    flow.new_row()
    for lines in filter(None, definitions):
        flow.text([line.strip() for line in lines], plain._replace(size=SMALL), after=GAP / 2)
    return flow.shapes, flow.bottom
