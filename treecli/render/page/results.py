"""The results of an evaluation, which come first on its page."""

import numpy as np

from treecli.evaluate.metrics import Evaluation, NumericEvaluation
from treecli.render.digits import aligned_to
from treecli.render.evaluation.text import CONFUSION, sections
from treecli.render.page.nodes import Page
from treecli.render.page.sections import section
from treecli.render.words import amount
from treecli.support.text import printable

MOST_GROUPS, LEAST_IN_A_GROUP = 10, 10
MATRIX_KEY = (
    "Rows are actual classes, and columns predicted. Green is correct, and deeper for a larger share of its row. "
    "Orange is a mistake, and is outlined if it is at least half as common as the commonest. A dot is 0."
)
ABBREVIATIONS = {
    "FP rate": "FP rate is the share of the other classes' rows that were given this class.",
    "F": "F is the harmonic mean of precision and recall.",
    "MCC": "MCC is Matthews's correlation coefficient.",
    "ROC area": "ROC area is the area under the curve of recall against FP rate.",
    "PRC area": "PRC area is that under the curve of precision against recall.",
}


def with_results(content: Page, evaluation: Evaluation) -> Page:
    results = []
    for title, rows in sections(evaluation):
        if title == CONFUSION:
            results.append(section("Confusion matrix", rows, "matrix", notes=[MATRIX_KEY]))
        else:
            key = [sentence for heading, sentence in ABBREVIATIONS.items() if heading in rows[0]]
            if any("?" in row[1:] for row in rows):
                key.append("A ? is a figure that is undefined.")
            results.append(section(title, rows, notes=[" ".join(key)] * bool(key)))
    results += _by_prediction(evaluation) if isinstance(evaluation, NumericEvaluation) else []
    is_own = len(evaluation.folds) == 1 and len(evaluation.folds[0].rows) == len(evaluation.table)
    relation = "is the one that was tested" if is_own else "was learned from all the rows, unlike any tested above"
    about = f"This model {relation}. It is {content['title']}."
    if content["tree"]:
        content["tree"]["about"] = f"{about} {content['tree']['about']}"
    else:
        content["sections"][0]["notes"].insert(0, about)
    return content | {"title": printable(evaluation.title), "results": results}


def _by_prediction(evaluation: NumericEvaluation) -> list[Page]:
    """A scatter plot would put the rows in the page, so this gives the means of groups of them."""
    count = min(MOST_GROUPS, len(evaluation.actual) // LEAST_IN_A_GROUP)
    if count < 2:
        return []
    figure = aligned_to(evaluation.rmse or evaluation.baseline, 3)
    rows = [["Group", "Rows", "Mean predicted", "Mean actual", "Mean absolute error"]]
    for number, group in enumerate(np.array_split(np.argsort(evaluation.predicted, kind="stable"), count), 1):
        predicted, actual, weights = evaluation.predicted[group], evaluation.actual[group], evaluation.weights[group]
        means = (
            float(own @ weights / (weights.sum() or np.nan)) for own in (predicted, actual, abs(predicted - actual))
        )
        rows.append([str(number), amount(weights.sum()), *map(figure, means)])
    note = "The test rows are in groups of about one size, from the lowest predictions to the highest."
    return [section("Predicted against actual", rows, notes=[note])]
