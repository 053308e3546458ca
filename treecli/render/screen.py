"""Where text is going: a pipe takes it plain and whole, a terminal in colour and within its width.

rich supplies the styles and measures the text. Its renderables would take seconds over a large tree or table.
"""

import re
import textwrap
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from rich.console import Console

# Okabe and Ito's colours, which stay apart for colour-blind readers.
CLASS_COLOURS = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#F0E442", "#999999")
MORE_COLOURS = (
    "#7B3FA0", "#8C510A", "#A6D854", "#E7298A", "#1F3A93", "#FDB5A5", "#11605A", "#B2182B",
    "#7FE0D0", "#6B7A12", "#C3B1F0", "#4D4D4D", "#D9B38C", "#33C133", "#7A1F52", "#FF6F61",
    "#5C6BF2", "#B8A000", "#D14FE8", "#5F8A9B", "#FFC8E8", "#2E5C1A", "#B5D8FF", "#A0706A",
)  # fmt: skip

Paint = Callable[[str], str]


class Screen:
    def __init__(self, terminal: bool = False) -> None:
        self.console: Console | None = None
        if terminal:
            import rich.console

            self.console = rich.console.Console(markup=False, highlight=False, emoji=False)
        self.width = self.console.width if self.console else None

    def paint(self, style: str) -> Paint:
        """A function that gives text one of rich's styles."""
        if not self.console or self.console.no_color or not self.console.color_system:
            return str
        with self.console.capture() as captured:
            self.console.print("x", style=style, end="")
        before, after = captured.get().split("x")
        return lambda text: before + text + after

    def class_paints(self, count: int) -> list[Paint]:
        paints = [self.paint(colour) for colour in CLASS_COLOURS[:count]]
        return [paints[code % len(paints)] for code in range(count)]

    def bold_heading(self) -> Callable[[int, int], Paint]:
        """How to paint a `grid` whose first row is its heading."""
        bold = self.paint("bold")
        return lambda row, column: str if row else bold

    def wrapped(self, text: str) -> list[str]:
        return wrap(text, self.width) if self.width else [text]

    def paragraphs(self, texts: Iterable[str]) -> Iterator[str]:
        return (line for text in texts for line in self.wrapped(text))


def colour_of(code: int) -> str:
    """Only past 32 classes do colours come round again."""
    return (colours := CLASS_COLOURS + MORE_COLOURS)[code % len(colours)]


def unpainted(text: str) -> str:
    return re.sub("\x1b\\[[\\d;]*m", "", text)


def width_of(text: str) -> int:
    """Measure text in a terminal's cells."""
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def wrap(text: str, width: int, indent: str = "") -> list[str]:
    """Break a text into lines, but leave no figure apart from its name, and no short word alone on the last."""
    if width_of(text) <= width:
        return [text]
    bound = re.sub(r" (?=\([\d,./]+\)|…|\S{1,10}$)|(?<=\bsd) |(?<=\bmean) (?=[-\d])", "\0", text)
    options: Any = {"subsequent_indent": indent, "break_on_hyphens": False}
    lines = textwrap.wrap(bound, width, break_long_words=False, **options)
    # What is too long to stay together is broken after all.
    return [part for line in lines for part in textwrap.wrap(line.replace("\0", " "), width, **options)] or [""]


def padded(text: str, width: int, right: bool = False) -> str:
    gap = " " * (width - width_of(text))
    return gap + text if right else text + gap


def shortened(text: str, width: int) -> str:
    if width_of(text) <= width:
        return text
    from rich.cells import set_cell_size

    return set_cell_size(text, width - 1) + "…"


def abbreviated(text: str, width: int) -> str:
    """Shorten a name, or a condition. Of a condition the attribute's name is cut first, so that its test stays."""
    if width_of(text) > width and (test := re.search(r" (<=|>|!?=|(not )?in) .*", text)):
        room = max(width - width_of(test[0]), min(width // 2, 8))
        text = shortened(text[: test.start()], room) + test[0]
    return shortened(text, width)


def grid(
    rows: Sequence[Sequence[str]],
    screen: Screen,
    paint: Callable[[int, int], Paint] = lambda row, column: str,
    gap: int = 2,
    least_name_width: int | None = None,
) -> list[str]:
    """A table whose first column names the rows and whose other cells are figures.

    Columns that do not fit on a terminal go on in a further block, which repeats the names.
    """
    widths = [max(map(width_of, column)) for column in zip(*rows, strict=True)]
    if screen.width:
        room = screen.width - sum(widths[1:]) - gap * len(widths[1:])
        widths[0] = min(widths[0], max(room, least_name_width or screen.width // 3))
    blocks: list[list[int]] = [[]]
    for column in range(1, len(widths)):
        used = widths[0] + sum(widths[c] + gap for c in (*blocks[-1], column)) if screen.width else 0
        if blocks[-1] and used > (screen.width or 0):
            blocks.append([])
        blocks[-1].append(column)
    lines = []
    for block in blocks:
        for r, row in enumerate(rows):
            cells = [paint(r, 0)(padded(abbreviated(row[0], widths[0]), widths[0]))]
            cells += [paint(r, c)(padded(row[c], widths[c], right=True)) for c in block]
            lines.append((" " * gap).join(cells).rstrip())
        lines.append("")
    return lines[:-1]


def bar_chart(
    names: Sequence[str], figures: Sequence[Sequence[str]], values: Sequence[float], screen: Screen
) -> list[str]:
    length, largest = min(24, (screen.width or 100) // 4), max(values, default=0) or 1
    bars = ["█" * round(length * value / largest) for value in values]
    rows = [[name, *cells, f"{bar:<{length}}"] for name, cells, bar in zip(names, figures, bars, strict=True)]
    return grid(rows, screen)
