"""Compare learners with J48 on ARFF files: ten-fold accuracy with seed 1, and the size of the model of all the rows.

python benchmarks/accuracy.py 'compact' FILE ...
python benchmarks/accuracy.py 'j48 --discretize mdl,j48 --discretize width' FILE ...
"""

import json
import statistics
import subprocess
import sys
from pathlib import Path

from treecli.learn.catalog import LEARNERS
from treecli.models.storage.model import parse_model


def treecli(*arguments):
    return subprocess.run([sys.executable, "-m", "treecli", *arguments], capture_output=True, check=True).stdout


def measure(learner, path):
    accuracy = json.loads(treecli("evaluate", path, "--learner", learner, "--format", "json"))["accuracy"]
    command = "train" if LEARNERS[learner.split()[0]].family == "tree" else "rules"
    return 100 * accuracy, parse_model(treecli(command, path, "--learner", learner, "-o", "-"), path).hypothesis.size


def main(learners, *paths):
    learners = learners.split(",")
    print("| Table | J48 | Leaves | " + " | ".join(f"`{learner}` | Size" for learner in learners) + " |")
    print("| --- |" + " ---: |" * (2 + 2 * len(learners)))
    differences, ratios = [], []
    for path in paths:
        (accuracy, size), *others = (measure(learner, path) for learner in ("j48", *learners))
        differences.append([other - accuracy for other, _ in others])
        ratios.append([other / size for _, other in others])
        cells = " | ".join(f"{other - accuracy:+z.2f} | {other_size}" for other, other_size in others)
        print(f"| {Path(path).stem} | {accuracy:.2f} | {size} | {cells} |", flush=True)
    means = zip(zip(*differences, strict=True), zip(*ratios, strict=True), strict=True)
    cells = " | ".join(f"**{statistics.mean(d):+.2f}** | **{statistics.geometric_mean(r):.3f}x**" for d, r in means)
    print(f"| Mean; of sizes, geometric | | | {cells} |")


if __name__ == "__main__":
    main(*sys.argv[1:])
