"""Rows of cells as CSV and as Markdown."""

from collections.abc import Iterable, Iterator, Sequence

from treecli.data.writing.writers import CsvWriter
from treecli.render.screen import Screen
from treecli.support.text import markdown_text


def csv_lines(rows: Iterable[Sequence[str]], screen: Screen) -> Iterator[str]:
    return map(CsvWriter(on_terminal=bool(screen.console)).line, rows)


def markdown_lines(rows: Iterable[Sequence[str]], words: int = 1) -> Iterator[str]:
    """The first row is the heading. After the first `words` columns, cells are figures."""
    for index, row in enumerate(rows):
        yield "| " + " | ".join(map(markdown_text, row)) + " |"
        if index == 0:
            yield "| " + " | ".join("---" if column < words else "---:" for column in range(len(row))) + " |"
