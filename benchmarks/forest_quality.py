"""Score the forest, or scikit-learn's, by 10-fold cross-validation on Weka's folds for seed 1.

    python benchmarks/forest_quality.py treecli|sklearn FILE ...

Each line has a table's name and its accuracy in percent, ROC area (for two classes) and RMSE, or the RMSE alone for a
numeric target. scikit-learn gets each nominal attribute as a column for each value, and missing numbers as they are.
"""

import sys
from pathlib import Path

import numpy as np

from treecli.data.folds import cross_validation_folds
from treecli.data.reading.training import read_table
from treecli.data.sample import Sample
from treecli.learn.spec import LearnerSpec


def treecli_scores(training, rows):
    return LearnerSpec.of("forest").fit(training).predict(training.table, rows).scores


def sklearn_scores(training, rows):
    from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor

    table, target, known = training.table, training.target, training.labelled
    columns = [(table.column(position)[:, None], table.schema.attributes[position]) for position in table.schema.inputs]
    inputs = np.hstack([cells if own.is_number else cells == np.arange(len(own.values)) for cells, own in columns])
    if target.kind == "numeric":
        model = RandomForestRegressor(random_state=1).fit(inputs[known], target.values[known])
        return model.predict(inputs[rows])[:, None]
    model = RandomForestClassifier(random_state=1).fit(inputs[known], target.values[known])
    scores = np.zeros((len(rows), target.class_count))
    scores[:, model.classes_] = model.predict_proba(inputs[rows])
    return scores


def roc_area(scores, positive):
    others = np.sort(scores[~positive])
    beaten = others.searchsorted(scores[positive], "left") + others.searchsorted(scores[positive], "right")
    return beaten.mean() / 2 / len(others)


def measures(score, path):
    sample = Sample.of(read_table(path))
    target = sample.target
    scores = np.zeros((len(sample.table), target.class_count))
    for training, test in cross_validation_folds(sample, 10, 1):
        scores[test.rows] = score(training, test.rows)
    scores, actual = scores[sample.labelled], target.values[sample.labelled]
    if target.kind == "numeric":
        return [np.sqrt(np.mean((scores[:, 0] - actual) ** 2))]
    area = roc_area(scores[:, 1], actual == 1) if target.class_count == 2 else np.nan
    errors = scores - np.eye(target.class_count)[actual]
    return [100 * np.mean(scores.argmax(axis=1) == actual), area, np.sqrt(np.mean(errors**2))]


if __name__ == "__main__":
    for path in sys.argv[2:]:
        figures = measures({"treecli": treecli_scores, "sklearn": sklearn_scores}[sys.argv[1]], path)
        print(Path(path).stem, *(f"{figure:.6g}" for figure in figures), sep="\t", flush=True)
