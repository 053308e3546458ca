"""The report of an experiment."""

import json
import math
from collections.abc import Iterator

from treecli.evaluate.experiment.comparison import SIGNIFICANCE, Cell, Comparison
from treecli.evaluate.experiment.measures import MEASURES
from treecli.render.evaluation.json import plain
from treecli.render.screen import Paint, colour_of, grid
from treecli.render.tables import csv_lines, markdown_lines
from treecli.render.view import View
from treecli.support.text import latex_text, printable

LEGEND = f"v is higher and * lower than the first learner (corrected resampled t-test, p <= {SIGNIFICANCE})."


def as_text(comparison: Comparison, view: View) -> Iterator[str]:
    screen, learners = view.screen, list(map(printable, comparison.learners))
    keyed = max(map(len, learners)) > 16
    headings = [f"({number})" for number in range(1, len(learners) + 1)] if keyed else learners
    bold, marked = (
        screen.paint("bold"),
        {"v": screen.paint(colour_of(0)), "*": screen.paint(colour_of(5))},
    )
    for index, (title, rows) in enumerate(_tables(comparison)):

        def paint(row: int, column: int, rows: list[list[str]] = rows) -> Paint:
            return marked.get(rows[row - 1][column][-1:], str) if row and column else str if row else bold

        yield from [""] * (index > 0)
        yield from map(bold, screen.wrapped(title))
        cells = [
            [printable(name), *(cell if cell[-1:] in "v*" and cell else f"{cell}  " for cell in row)]
            for name, *row in rows
        ]
        yield from grid([["", *(f"{heading}  " for heading in headings)], *cells], screen, paint)
    notes = [f"{heading} {learner}" for heading, learner in zip(headings, learners, strict=True) if keyed]
    notes += [LEGEND] * (len(learners) > 1)
    yield from [""] * bool(notes)
    for note in notes:
        yield from screen.wrapped(note)


def as_markdown(comparison: Comparison, view: View) -> Iterator[str]:
    for title, rows in _tables(comparison):
        yield from (title, "", *markdown_lines([["Data set", *comparison.learners], *rows]), "")
    yield LEGEND.replace("*", "\\*")


def as_latex(comparison: Comparison, view: View) -> Iterator[str]:
    def figure(cell: str) -> str:
        return cell.replace("±", r"$\pm$").replace(" v", r" $\circ$").replace(" *", r" $\bullet$")

    for index, (title, rows) in enumerate(_tables(comparison)):
        legend = LEGEND.replace("v is", r"$\circ$ is").replace("*", r"$\bullet$").replace("<=", r"$\le$")
        yield from (r"\begin{table}", r"\centering", rf"\caption{{{latex_text(title)}.{f' {legend}' * (index == 0)}}}")
        yield from (rf"\begin{{tabular}}{{l{'r' * len(comparison.learners)}}}", r"\hline")
        yield " & ".join(["Data set", *map(latex_text, comparison.learners)]) + r" \\ \hline"
        yield from (" & ".join([latex_text(name), *map(figure, cells)]) + r" \\" for name, *cells in rows)
        yield from (r"\hline", r"\end{tabular}", r"\end{table}")


def as_csv(comparison: Comparison, view: View) -> Iterator[str]:
    names = _fields(comparison)
    rows = [["dataset", "learner", "metric", *names]]
    for dataset, cells in comparison.rows:
        for learner, cell in zip(comparison.learners, cells, strict=True):
            values = [getattr(cell, name) for name in names]
            figures = [
                value if isinstance(value, str) else "" if math.isnan(value) else f"{value:.10g}" for value in values
            ]
            rows.append([dataset, learner, comparison.measure, *figures])
    return csv_lines(rows, view.screen)


def as_json(comparison: Comparison, view: View) -> list[str]:
    results = [
        {"dataset": dataset, "learner": learner}
        | {name: cell.mark if name == "mark" else plain(getattr(cell, name)) for name in _fields(comparison)}
        for dataset, cells in comparison.rows
        for learner, cell in zip(comparison.learners, cells, strict=True)
    ]
    learners = [
        {"learner": learner, "wins": wins, "ties": ties, "losses": losses, "mean_rank": rank}
        for learner, (wins, ties, losses), rank in zip(
            comparison.learners, comparison.records, comparison.mean_ranks, strict=True
        )
    ]
    document = {"metric": comparison.measure, "plan": comparison.description, "learners": learners, "results": results}
    return [json.dumps(document, indent=2)]


def _fields(comparison: Comparison) -> list[str]:
    return [name for name in Cell._fields if name != "seconds" or comparison.timed]


def _tables(comparison: Comparison) -> Iterator[tuple[str, list[list[str]]]]:
    measure = MEASURES[comparison.measure]

    def figure(value: float) -> str:
        return "?" if math.isnan(value) else f"{value * measure.scale:z.{measure.decimals}f}"

    scores = [
        [name, *(f"{figure(cell.mean)} ± {figure(cell.deviation)} {cell.mark}".rstrip() for cell in cells)]
        for name, cells in comparison.rows
    ]
    if len(scores) > 1:
        by_learner = zip(*(cells for _, cells in comparison.rows), strict=True)
        scores.append(["Mean", *(figure(sum(cell.mean for cell in cells) / len(cells)) for cells in by_learner)])
    if len(comparison.learners) > 1:
        scores.append(["Wins/ties/losses", "", *("/".join(map(str, record)) for record in comparison.records[1:])])
        scores.append(["Mean rank", *(f"{rank:.2f}" for rank in comparison.mean_ranks)])
    yield f"{measure.title}, mean ± deviation: {comparison.description}", scores
    if comparison.measure != "size":
        yield "Leaves or rules", [[name, *(f"{cell.size:.1f}" for cell in cells)] for name, cells in comparison.rows]
    if comparison.timed:
        yield (
            "Seconds for each fold",
            [[name, *(f"{cell.seconds:.4f}" for cell in cells)] for name, cells in comparison.rows],
        )
