"""Where text is going: a pipe takes it plain and whole, a terminal in colour and within its width.

rich supplies the styles and measures the text. Its renderables would take seconds over a large tree or table.
"""

import re
from collections.abc import Callable, Iterable, Iterator

lazy import rich.console
lazy from rich.cells import cell_len, chop_cells, set_cell_size
lazy from rich.console import Console

from treecli.render.colours import CLASS_COLOURS
from treecli.render.filling import filled

Paint = Callable[[str], str]


class Screen:
    def __init__(self, terminal: bool = False) -> None:
        self.console: Console | None = None
        if terminal:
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
        return (*self.wrapped(text) for text in texts)


def unpainted(text: str) -> str:
    return re.sub("\x1b\\[[\\d;]*m", "", text)


def width_of(text: str) -> int:
    """Measure text in a terminal's cells."""
    if text.isascii():
        return len(text)
    return cell_len(text)


def wrap(text: str, width: int, indent: str = "") -> list[str]:
    """Break a text into lines, but leave no figure apart from its name, and no short word alone on the last."""
    if width_of(text) <= width:
        return [text]
    bound = re.sub(r" (?=\([\d,./]+\)|…|\S{1,10}$)|(?<=\bsd) |(?<=\bmean) (?=[-\d])", "\0", text)
    phrases = (phrase.replace("\0", " ") for phrase in re.split("(?<= )", bound))
    pieces = (*_pieces(phrase, width - len(indent)) for phrase in phrases)
    return filled(pieces, width, width_of, indent)


def _pieces(phrase: str, width: int) -> list[str]:
    """What is too long to stay together is broken after all: between its words, or else anywhere."""
    if width_of(phrase.rstrip()) <= width:
        return [phrase]
    return [piece for word in re.split("(?<= )", phrase) for piece in chop_cells(word, width)]


def padded(text: str, width: int, right: bool = False) -> str:
    gap = " " * (width - width_of(text))
    return gap + text if right else text + gap


def shortened(text: str, width: int) -> str:
    if width_of(text) <= width:
        return text
    return set_cell_size(text, width - 1) + "…"


def abbreviated(text: str, width: int) -> str:
    """Shorten a name, or a condition. Of a condition the attribute's name is cut first, so that its test stays."""
    if width_of(text) > width and (test := re.search(r" (<=|>|!?=|(not )?in) .*", text)):
        room = max(width - width_of(test[0]), min(width // 2, 8))
        text = shortened(text[: test.start()], room) + test[0]
    return shortened(text, width)
