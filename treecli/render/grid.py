"""Tables and bar charts, laid out as lines of text."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from treecli.render.screen import Paint, Screen, abbreviated, padded, width_of


class Section(NamedTuple):
    """A table, under a title or the sentences that introduce it."""

    title: str
    rows: list[list[str]]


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
