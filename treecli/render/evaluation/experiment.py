"""The report of an experiment."""

import json
import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from treecli.evaluate.experiment.comparison import Comparison
from treecli.render.colours import colour_of
from treecli.render.evaluation.comparison_tables import has_row_per_learner, legend, tables
from treecli.render.evaluation.json import plain
from treecli.render.grid import grid
from treecli.render.screen import Paint
from treecli.render.tables import csv_lines, markdown_lines
from treecli.render.view import View
from treecli.support.text import latex_text, markdown_text, printable


def as_text(comparison: Comparison, view: View) -> Iterator[str]:
    screen, bold = view.screen, view.screen.paint("bold")
    marked = {"v": screen.paint(colour_of(0)), "*": screen.paint(colour_of(5))}
    # Long names would spread the columns, so then they are numbered.
    numbered = not has_row_per_learner(comparison) and max(map(len, comparison.learners)) > 16
    learners = [f"({number})" if numbered else name for number, name in enumerate(comparison.learners, 1)]
    for index, (title, headings, rows) in enumerate(tables(replace(comparison, learners=learners))):

        def paint(row: int, column: int, rows: list[list[str]] = rows) -> Paint:
            return marked.get(rows[row - 1][column][-1:], str) if row and column else str if row else bold

        if index > 0:
            yield ""
        yield from map(bold, screen.wrapped(printable(title)))
        cells = [
            [printable(name), *(cell if cell[-1:] in marked else f"{cell}  " for cell in row)] for name, *row in rows
        ]
        yield from grid([[headings[0], *(f"{printable(text)}  " for text in headings[1:])], *cells], screen, paint)
    notes = [f"{number} {name}" for number, name in zip(learners, comparison.learners, strict=True) if numbered]
    notes += legend(comparison)
    if notes:
        yield ""
    for note in notes:
        yield from screen.wrapped(printable(note))


def as_markdown(comparison: Comparison, view: View) -> Iterator[str]:
    for title, headings, rows in tables(comparison):
        yield from (markdown_text(title), "", *markdown_lines([headings, *rows]), "")
    yield from map(markdown_text, legend(comparison))


def as_latex(comparison: Comparison, view: View) -> Iterator[str]:
    def figure(cell: str) -> str:
        return cell.replace("±", r"$\pm$").replace(" v", r" $\circ$").replace(" *", r" $\bullet$")

    notes = "".join(f" {note}" for note in legend(comparison))
    notes = notes.replace("v is", r"$\circ$ is").replace("*", r"$\bullet$").replace("<=", r"$\le$")
    for index, (title, headings, rows) in enumerate(tables(comparison)):
        yield from (r"\begin{table}", r"\centering", rf"\caption{{{latex_text(title)}.{notes * (index == 0)}}}")
        yield from (rf"\begin{{tabular}}{{l{'r' * (len(headings) - 1)}}}", r"\hline")
        yield " & ".join(map(latex_text, headings)) + r" \\ \hline"
        yield from (" & ".join([latex_text(name), *map(figure, cells)]) + r" \\" for name, *cells in rows)
        yield from (r"\hline", r"\end{tabular}", r"\end{table}")


def as_csv(comparison: Comparison, view: View) -> Iterator[str]:
    def cell(value: str | float) -> str:
        return value if isinstance(value, str) else "" if math.isnan(value) else f"{value:.10g}"

    records = [record for measured in comparison.by_measure for record in _records(measured, metric=measured.measure)]
    return csv_lines([list(records[0]), *(list(map(cell, record.values())) for record in records)], view.screen)


def as_json(comparison: Comparison, view: View) -> list[str]:
    results = [
        {name: value if isinstance(value, str) else plain(float(value)) for name, value in record.items()}
        for measured in comparison.by_measure
        for record in _records(measured, **({"metric": measured.measure} if comparison.others else {}))
    ]
    learners = [
        {"learner": learner, "wins": wins, "ties": ties, "losses": losses, "mean_rank": rank}
        for learner, (wins, ties, losses), rank in zip(
            comparison.learners, comparison.records, comparison.mean_ranks, strict=True
        )
    ]
    document = {"metric": comparison.measure, "plan": comparison.description, "learners": learners, "results": results}
    positive = {} if comparison.positive is None else {"positive": comparison.positive}
    return [json.dumps(document | positive, indent=2)]


def _records(comparison: Comparison, **constants: str) -> list[dict[str, Any]]:
    """For programs, there is one record for each data set and learner."""
    return [
        {"dataset": row.dataset, "learner": learner, **constants}
        | ({} if row.percent is None else {"percent": row.percent, "training_rows": row.training_rows})
        | {name: value for name, value in cell._asdict().items() if name != "seconds" or comparison.timed}
        for row in comparison.rows
        for learner, cell in zip(comparison.learners, row.cells, strict=True)
    ]
