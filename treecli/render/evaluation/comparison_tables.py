"""The tables of an experiment's report, which text, Markdown and LaTeX share."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from treecli.evaluate.experiment.comparison import SIGNIFICANCE, Cell, Comparison, Row
from treecli.evaluate.measures import MEASURES
from treecli.render.digits import aligned_to

Columns = dict[str, Callable[[Cell], str]]


class ReportTable(NamedTuple):
    title: str
    headings: list[str]
    rows: list[list[str]]


def has_row_per_learner(comparison: Comparison) -> bool:
    """On one data set the learners go down the page, where a grid of any size fits."""
    is_several = len(comparison.learners) > 1 or bool(comparison.others)
    return len(comparison.rows) == 1 and is_several and not comparison.is_learning_curve


def tables(comparison: Comparison) -> Iterator[ReportTable]:
    if has_row_per_learner(comparison):
        yield _by_learner(comparison)
        return
    for measured in comparison.by_measure:  # The sizes and the times are the same for all, and follow the last.
        is_last = measured is comparison.by_measure[-1]
        yield from _of_one_measure(
            replace(measured, learners=comparison.learners), _other_columns(comparison) if is_last else {}
        )


def _of_one_measure(comparison: Comparison, columns: Columns) -> Iterator[ReportTable]:
    if comparison.is_learning_curve:
        for dataset, group in groupby(comparison.rows, lambda row: row.dataset):
            rows = {f"{row.percent}% ({row.training_rows:.0f})": row for row in group}
            yield from _by_row(comparison, f" on {dataset}", "Training rows", list(rows.items()), columns)
    else:
        scores, *others = _by_row(comparison, "", "Data set", [(row.dataset, row) for row in comparison.rows], columns)
        yield from (scores._replace(rows=[*scores.rows, *_totals(comparison)]), *others)


def legend(comparison: Comparison) -> list[str]:
    if len(comparison.learners) == 1 or not comparison.is_tested:
        return []
    notes = [f"v is higher and * lower than the first learner (corrected resampled t-test, p <= {SIGNIFICANCE})."]
    if not (has_row_per_learner(comparison) or comparison.is_learning_curve):
        notes.append("A column's learner wins on a data set where it is significantly better than the first.")
    return notes


def _by_learner(comparison: Comparison) -> ReportTable:
    (row,), columns = comparison.rows, _other_columns(comparison)
    scores = [_scores(measured, measured.rows[0]) for measured in comparison.by_measure]
    rows = [
        [learner, *figures, *(text(cell) for text in columns.values())]
        for learner, cell, *figures in zip(comparison.learners, row.cells, *scores, strict=True)
    ]
    headings = ["Learner", *(measured.title for measured in comparison.by_measure), *columns]
    return ReportTable(
        _title(comparison, f" on {row.dataset}", "Measures" if comparison.others else ""), headings, rows
    )


def _by_row(
    comparison: Comparison, subject: str, heading: str, rows: list[tuple[str, Row]], columns: Columns
) -> Iterator[ReportTable]:
    headings = [heading, *comparison.learners]
    yield ReportTable(_title(comparison, subject), headings, [[name, *_scores(comparison, row)] for name, row in rows])
    mean = f", mean over the {comparison.averaged_over}" if comparison.averaged_over else ""
    for title, text in columns.items():
        yield ReportTable(title + mean, headings, [[name, *map(text, row.cells)] for name, row in rows])


def _title(comparison: Comparison, subject: str, name: str = "") -> str:
    mean = f", mean ± deviation over the {comparison.averaged_over}" if comparison.averaged_over else ""
    whose = "" if comparison.positive is None else f", positive class {comparison.positive}"
    return f"{name or comparison.title}{subject}{whose}{mean}: {comparison.description}"


def _other_columns(comparison: Comparison) -> Columns:
    columns: Columns = {}
    if all(measured.measure != "size" for measured in comparison.by_measure):
        columns["Leaves or rules"] = lambda cell: f"{cell.size:.{1 if comparison.averaged_over else 0}f}"
    if comparison.timed:
        columns["Seconds"] = lambda cell: f"{cell.seconds:.4f}"
    return columns


def _scores(comparison: Comparison, row: Row) -> list[str]:
    figure = aligned_to(row.cells[0].mean) if comparison.in_target_units else _figure(comparison)
    if not comparison.averaged_over:
        return [figure(cell.mean) for cell in row.cells]
    return [f"{figure(cell.mean)} ± {figure(cell.deviation)} {cell.mark}".rstrip() for cell in row.cells]


def _totals(comparison: Comparison) -> Iterator[list[str]]:
    if len(comparison.rows) > 1 and not comparison.in_target_units:
        by_learner = zip(*(row.cells for row in comparison.rows), strict=True)
        yield ["Mean", *(_figure(comparison)(sum(cell.mean for cell in cells) / len(cells)) for cells in by_learner)]
    if len(comparison.learners) > 1:
        if comparison.is_tested:
            yield ["Wins/ties/losses", "", *("/".join(map(str, record)) for record in comparison.records[1:])]
        yield ["Mean rank", *(f"{rank:.2f}" for rank in comparison.mean_ranks)]


def _figure(comparison: Comparison) -> Callable[[float], str]:
    measure = MEASURES[comparison.measure]
    return lambda value: "?" if math.isnan(value) else f"{value * measure.scale:z.{measure.decimals}f}"
