"""Cross-validate `segments`: its ranking and its top tenth for two classes, or its RMSE beside cart's for a number.

python benchmarks/segments_quality.py SEED,SEED,... FILE ...
"""

import sys
import warnings
from pathlib import Path

import numpy as np
from sklearn.metrics import roc_auc_score

from treecli.data.folds import cross_validation_folds
from treecli.data.reading.training import read_table
from treecli.data.sample import Sample
from treecli.learn.spec import LearnerSpec


def pooled_scores(table, seed, learner, **settings):
    spec = LearnerSpec.of(learner, **settings).for_target(table.target.kind)
    scores = np.zeros((len(table), table.target.class_count))
    for training, test in cross_validation_folds(Sample.of(table), 10, seed):
        scores[test.rows] = spec.fit(training).hypothesis.predict(table, test.rows)[0]
    return scores[Sample.of(table).labelled]


def of_classes(table, seed):
    """The ROC area, and the promised and the observed rate of the rarer class in the top tenth."""
    sample = Sample.of(table)
    rarer = sample.class_weights.argmin()
    rates, actual = pooled_scores(table, seed, "segments")[:, rarer], table.classes[sample.labelled] == rarer
    top = np.argsort(-rates, kind="stable")[: len(rates) // 10]
    promised = rates[top].mean()
    return roc_auc_score(actual, rates), promised, actual[top].mean(), np.sqrt(promised * (1 - promised) / len(top))


def of_numbers(table, seed):
    """The logarithm of its RMSE over that of cart with as many leaves."""
    actual = table.target.values[Sample.of(table).labelled]
    scores = (pooled_scores(table, seed, learner, max_leaves=16)[:, 0] for learner in ("segments", "cart"))
    ours, carts = (np.mean((own - actual) ** 2) for own in scores)
    return (np.log(ours / carts) / 2,)


def main(seeds, *paths):
    warnings.simplefilter("ignore")
    figures = []
    for path in paths:
        table = read_table(path)
        measure = of_classes if table.target.kind == "nominal" else of_numbers
        figures.append([measure(table, int(seed)) for seed in seeds.split(",")])
        print(Path(path).stem, *np.mean(figures[-1], axis=0).round(4), flush=True)
    for name, means in ("tables", np.mean(figures, axis=1)), ("seeds", np.mean(figures, axis=0)):
        if len(means) > 1:
            error = means.std(axis=0, ddof=1) / np.sqrt(len(means))
            print("mean", *means.mean(axis=0).round(4), f"standard error over {name}", *error.round(4))


if __name__ == "__main__":
    main(*sys.argv[1:])
