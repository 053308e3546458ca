"""An evaluation for people: the summary, the confusion matrix and the table of classes."""

from collections.abc import Iterator
from functools import singledispatch

from treecli.evaluate.metrics import ClassEvaluation, Evaluation, NumericEvaluation
from treecli.render.digits import aligned_to
from treecli.render.evaluation.rates import drift_sections, headline, ranking_sections
from treecli.render.grid import Section, grid
from treecli.render.screen import Paint, Screen, width_of
from treecli.render.view import View
from treecli.render.words import amount, figure, name_text, percent
from treecli.support.text import printable

Row = tuple[str, str, str]

CONFUSION = "Confusion matrix: rows are actual classes, columns predicted"
HEADINGS = {
    "recall": "Recall",
    "fp_rate": "FP rate",
    "precision": "Precision",
    "f_measure": "F",
    "mcc": "MCC",
    "roc_area": "ROC area",
    "prc_area": "PRC area",
}


def lines(evaluation: Evaluation, view: View) -> Iterator[str]:
    screen = view.screen
    bold, target = screen.paint("bold"), name_text(evaluation.table.schema.class_attribute.name)
    noun = "class" if isinstance(evaluation, ClassEvaluation) else "target"
    yield from map(bold, screen.wrapped(f"{printable(evaluation.title)}; the {noun} is {target}"))
    yield from _tables(_leading(evaluation), screen)
    yield ""
    yield from grid(summary_rows(evaluation), screen, lambda row, _: str if row else bold)
    if isinstance(evaluation, ClassEvaluation):
        yield ""
        yield from map(bold, screen.wrapped(CONFUSION))
        yield from _confusion(evaluation, screen)
        yield ""
        yield from grid(class_rows(evaluation), screen, lambda row, _: str if row else bold)
    yield from _tables(_trailing(evaluation), screen)
    if not evaluation.beats_baseline:
        yield from ("", *screen.wrapped(f"This is no better than the baseline; {_remedy(evaluation)}."))


def _remedy(evaluation: Evaluation) -> str:
    if evaluation.mistake_costs is not None:
        return "one class for all rows would cost no more. Try --learner segments --cost-sensitive"
    if isinstance(evaluation, ClassEvaluation) and evaluation.positive is None:
        return "if one class is rare, try --learner segments --positive LABEL, which ranks the rows"
    return "try --learner segments or forest, and if those do no better, other columns"


def _tables(found: list[Section], screen: Screen) -> Iterator[str]:
    for title, rows in found:
        yield from ("", *map(screen.paint("bold"), screen.wrapped(title)), *grid(rows, screen))


def _leading(evaluation: Evaluation) -> list[Section]:
    return [headline(evaluation)] if isinstance(evaluation, ClassEvaluation) and evaluation.positive is not None else []


def _trailing(evaluation: Evaluation) -> list[Section]:
    drift = drift_sections(evaluation, aligned_to(evaluation.prior_errors.rmse, 3))
    if isinstance(evaluation, ClassEvaluation) and evaluation.positive is not None:
        return ranking_sections(evaluation) + drift
    return drift


def sections(evaluation: Evaluation) -> list[Section]:
    found = [Section("Summary", [["", "", ""], *map(list, summary_rows(evaluation))])]
    if isinstance(evaluation, ClassEvaluation):
        names = list(map(name_text, evaluation.classes))
        cells = [[name, *map(amount, row)] for name, row in zip(names, evaluation.confusion.tolist(), strict=True)]
        found += [Section(CONFUSION, [["", *names], *cells]), Section("By class", class_rows(evaluation))]
    return [*_leading(evaluation), *found, *_trailing(evaluation)]


def summary_rows(evaluation: Evaluation) -> list[Row]:
    mean = f"mean of {len(evaluation.folds)} folds" if len(evaluation.folds) > 1 else ""
    rows = [*_figures(evaluation), ("Leaves or rules", amount(evaluation.size), mean)]
    if evaluation.mean_test_cost is not None:
        rows.append(("Mean cost of classifying a row", figure(evaluation.mean_test_cost, 4), ""))
    if evaluation.unlabelled:
        rows.append(("Rows skipped for a missing target", amount(evaluation.unlabelled), ""))
    return rows


@singledispatch
def _figures(e: Evaluation) -> list[Row]:
    raise NotImplementedError


@_figures.register
def _of_classes(e: ClassEvaluation) -> list[Row]:
    rows = [
        ("Correct", percent(e.accuracy), f"{amount(e.correct)} of {amount(e.instances)}"),
        ("Incorrect", percent(1 - e.accuracy), f"{amount(abs(e.instances - e.correct))} of {amount(e.instances)}"),
        ("Majority-class baseline", percent(e.baseline), ""),
        ("Kappa", figure(e.kappa, 4), ""),
        ("Mean absolute error", figure(e.mae, 4), ""),
        ("Root mean squared error", figure(e.rmse, 4), ""),
        ("Relative absolute error", percent(e.rae), ""),
        ("Root relative squared error", percent(e.rrse), ""),
    ]
    if e.total_cost is not None:
        rows += [("Total cost", amount(e.total_cost), ""), ("Average cost", figure(e.average_cost, 4), "")]
    return rows


@_figures.register
def _of_numbers(e: NumericEvaluation) -> list[Row]:
    error = aligned_to(e.rmse or e.baseline, 5)
    return [
        ("Root mean squared error", error(e.rmse), ""),
        ("Baseline: predicting the mean", error(e.baseline), ""),
        ("Mean absolute error", error(e.mae), ""),
        ("R squared", figure(e.r2, 4), ""),
        ("Correlation coefficient", figure(e.correlation, 4), ""),
        ("Relative absolute error", percent(e.rae), ""),
        ("Root relative squared error", percent(e.rrse), ""),
        ("Instances", amount(e.instances), ""),
    ]


def class_rows(evaluation: ClassEvaluation) -> list[list[str]]:
    rows = [["Class", *HEADINGS.values()]]
    for code, name in enumerate(evaluation.classes):
        rows.append([name_text(name), *(figure(evaluation.per_class[measure][code], 3) for measure in HEADINGS)])
    return [*rows, ["Weighted average", *(figure(evaluation.weighted_average[measure], 3) for measure in HEADINGS)]]


def _confusion(evaluation: ClassEvaluation, screen: Screen) -> list[str]:
    """Long names would spread the columns, so then they are numbered. Dots for zeros let the mistakes stand out."""
    names = [name_text(name) for name in evaluation.classes]
    cells = [[amount(cell) if cell else "." for cell in row] for row in evaluation.confusion.tolist()]
    widths = list(map(width_of, names))
    roomy = max(widths) + sum(max(width, 5) + 2 for width in widths) <= (screen.width or 100)
    headings = names
    if not roomy and max(widths) > 3:
        headings = [str(position + 1) for position in range(len(names))]
        names = [f"{heading:>{len(headings[-1])}} {name}" for heading, name in zip(headings, names, strict=True)]
    bold, dim = screen.paint("bold"), screen.paint("dim")

    def paint(row: int, column: int) -> Paint:
        return bold if row == column else dim if row and column and cells[row - 1][column - 1] == "." else str

    rows = [["", *headings], *([name, *row] for name, row in zip(names, cells, strict=True))]
    return grid(rows, screen, paint, gap=2 if roomy else 1)
