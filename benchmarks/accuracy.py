"""Compare learners with J48 by ten-fold accuracy, and by the size of the model of all the rows.

python benchmarks/accuracy.py compact,pruned,c45rules --seeds 1,2,3 --one-seed-above 5000 FILE ...
python benchmarks/accuracy.py 'j48 --discretize mdl,j48 --discretize width' FILE ...

A * marks a learner that is significantly worse than J48 on a table, and a v one that is better, by the corrected
resampled t-test at 5%. The standard error of a mean is that over the tables.
"""

import argparse
import shlex
import statistics
from pathlib import Path
from typing import NamedTuple

import numpy as np

from treecli.cli.learning import parse_options
from treecli.data.folds import cross_validation_folds
from treecli.data.options import ReadOptions
from treecli.data.reading.training import read_table
from treecli.data.sample import Sample
from treecli.evaluate.experiment.comparison import SIGNIFICANCE, corrected_t_test
from treecli.evaluate.resampling import run_fold
from treecli.learn.catalog import options_of
from treecli.learn.spec import LearnerSpec
from treecli.support.threads import in_threads, limit_threads

FOLDS = 10


class Result(NamedTuple):
    right: np.ndarray  # This is the weight that each fold of each seed gets right,
    tested: np.ndarray  # and this the weight that it tests.
    size: int

    @property
    def accuracy(self):
        return 100 * self.right.sum() / self.tested.sum()


def measure(learner, table, seeds):
    name, *words = shlex.split(learner)
    spec = LearnerSpec.of(name, **parse_options(name, words, options_of(name))).for_table(table, ReadOptions())

    def score(fold):
        found = run_fold(spec, fold)
        actual = table.classes[found.rows]
        return found.weights[found.predicted == actual].sum(), found.weights[actual >= 0].sum()

    sample = Sample.of(table)
    folds = (fold for seed in seeds for fold in cross_validation_folds(sample, FOLDS, seed))
    return Result(*np.array(list(in_threads(score, folds))).T, spec.fit(sample).hypothesis.size)


def mark(result, j48):
    differences = (result.right - j48.right) / j48.tested
    if not corrected_t_test(differences, 1 / (FOLDS - 1)) <= SIGNIFICANCE:
        return ""
    return " v" if differences.mean() > 0 else " *"


def row(name, j48, *others):
    cells = (f"{other.accuracy - j48.accuracy:+z.2f}{mark(other, j48)} | {other.size}" for other in others)
    return f"| {name} | {j48.accuracy:.2f} | {j48.size} | {' | '.join(cells)} |"


def summary(title, tables):
    """`tables` has for each table J48's result, and then the other learners'."""
    cells = []
    for place in range(1, len(tables[0])):
        differences = [results[place].accuracy - results[0].accuracy for results in tables]
        error = f" ± {statistics.stdev(differences) / len(tables) ** 0.5:.2f}" if len(tables) > 1 else ""
        ratio = statistics.geometric_mean(results[place].size / results[0].size for results in tables)
        cells.append(f"**{statistics.mean(differences):+.2f}**{error} | **{ratio:.3f}x**")
    return f"| {title} | | | {' | '.join(cells)} |"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("learners", type=lambda text: text.split(","))
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--seeds", type=lambda text: [int(seed) for seed in text.split(",")], default=[1])
    parser.add_argument("--one-seed-above", type=int, default=10**9, help="larger tables get the first seed only")
    parser.add_argument("--apart", default="", help="also give the means without these tables, named with commas")
    parser.add_argument("--jobs", type=int, help="the most threads")
    options = parser.parse_intermixed_args()
    limit_threads(options.jobs)

    print("| Table | J48 | Leaves | " + " | ".join(f"`{learner}` | Size" for learner in options.learners) + " |")
    print("| --- |" + " ---: |" * (2 + 2 * len(options.learners)))
    tables = {}
    for path in options.files:
        table = read_table(str(path))
        seeds = options.seeds if len(table) <= options.one_seed_above else options.seeds[:1]
        tables[path] = [measure(learner, table, seeds) for learner in ("j48", *options.learners)]
        print(row(path.stem, *tables[path]), flush=True)
    print(summary("Mean; of sizes, geometric", list(tables.values())))
    others = [results for path, results in tables.items() if path.stem not in options.apart.split(",")]
    if 0 < len(others) < len(tables):
        print(summary(f"The {len(others)} other tables", others))


if __name__ == "__main__":
    main()
