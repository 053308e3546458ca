"""Time whole processes side by side, and print the tables of docs/benchmarks.md.

    python benchmarks/run.py --corpus FOLDER [SUITE ...]

See docs/benchmarks.md for the suites and for how to install the peers.
"""

import argparse
import shutil
import statistics
import subprocess
import sys
import tempfile
from itertools import product
from pathlib import Path

from timing import PEERS, Bench, in_turns, once, show, timed

TARGET_TABLES = ("numeric", "mixed", "nominal", "wide", "million")
OTHER_TABLES = ("gaps", "classes", "labels", "sorted", "weights", "quoted", "dates", "sparse", "precise")
REGRESSION_TABLES = ("regression", "regression-mixed")
WEKA_LEARNERS = {"j48": "trees.J48", "part": "rules.PART", "ripper": "rules.JRip"}


class Benchmarks(Bench):
    def train(self):
        """Training with the tree printed."""
        show(
            "Table",
            "treecli, ARFF",
            "treecli, CSV",
            "YDF",
            "YDF by pandas",
            "scikit-learn",
            "C5.0",
            "Weka",
            "Speed-up",
            heading=True,
        )
        ratios = []
        for name in TARGET_TABLES:
            arff, csv = self.table(name, "arff"), self.table(name, "csv")
            commands = [
                (*self.python_peer("ydf"), "train", csv),
                (*self.python_peer("ydf"), "train-frame", csv),
                (*self.python_peer("sklearn"), "train", csv),
                self.options.rscript and (self.options.rscript, PEERS / "with_c50.R", "train", csv),
                self.weka and (*self.weka, "weka.classifiers.trees.J48", "-t", arff, "-no-cv", "-v"),
            ]
            ours, peers, fastest = self.race([("train", arff), ("train", csv)], commands)
            ratios.append([fastest / own.seconds for own in ours])
            show(name, *ours, *peers, " and ".join(f"{ratio:.1f}x" for ratio in ratios[-1]))
        show(
            "Geometric mean",
            *[""] * 7,
            " and ".join(f"{statistics.geometric_mean(r):.1f}x" for r in zip(*ratios, strict=True)),
        )

    def classroom(self):
        """Ten-fold cross-validation of each table in the corpus, and training on weather."""
        show("Job", "treecli", "Weka", "Speed-up", heading=True)
        weather = Path(__file__).parents[1] / "datasets" / "weather.arff"
        self.against_weka("train weather", ("train", weather), ("weka.classifiers.trees.J48", "-t", weather, "-no-cv"))
        for path in self.corpus():
            self.against_weka(
                f"evaluate {path.stem}", ("evaluate", path), ("weka.classifiers.trees.J48", "-t", path, "-v", "-o")
            )

    def rules(self):
        """Rule learners and discretization against Weka."""
        show("Job", "treecli", "Weka", "Speed-up", heading=True)
        for learner in self.options.rule_learners:
            theirs = f"weka.classifiers.{WEKA_LEARNERS[learner]}"
            ratios = []
            for path in self.corpus("letter", "adult", "churn"):
                ours = "rules", path, "--learner", learner
                ratios.append(self.against_weka(f"{learner} {path.stem}", ours, (theirs, "-t", path, "-no-cv", "-v")))
            show(f"{learner}, geometric mean", "", "", f"{statistics.geometric_mean(ratios):.1f}x")
        data = self.table("numeric", "arff")
        self.against_weka(
            "discretize numeric",
            ("discretize", data),
            ("weka.filters.supervised.attribute.Discretize", "-i", data, "-c", "last"),
        )

    def small(self):
        """The learners of small models, beside Weka's plain J48 and, on the mixed table, ours."""
        show("Table", "J48", "`segments`", "`compact`", "`pruned`", heading=True)
        jobs = ("train", "segments"), ("train", "compact"), ("rules", "pruned")
        for path in *self.corpus("letter", "adult", "churn"), (mixed := self.table("mixed", "arff")):
            weka = *self.weka, "weka.classifiers.trees.J48", "-t", path, "-no-cv", "-v"
            plain = ("treecli", "train", path) if path == mixed else weka
            show(path.stem, *in_turns([plain, *(("treecli", job, path, "--learner", name) for job, name in jobs)]))

    def experiment(self):
        """J48, 10 x 10 folds over the corpus. Weka runs in one JVM."""
        files = self.corpus()
        both, one = (timed("treecli", "evaluate", *files, "--runs", 10, "--jobs", jobs) for jobs in (2, 1))
        show("treecli, two cores", "treecli, one core", "Weka", heading=True)
        weka = (
            timed("java", "-cp", self.options.weka_jars, PEERS / "Repeated.java", *files, limit=3600)
            if self.options.weka_jars
            else "not run"
        )
        show(both, one, weka)

    def predict(self):
        """From file to file on a million rows."""
        data, folder = self.table("million", "csv"), self.options.folder
        show("treecli", "YDF", "scikit-learn", "Speed-up", heading=True)
        once(("treecli", "train", data, "-o", folder / "model.json"), 600)
        theirs = []
        for name in "ydf", "sklearn":
            model = folder / f"model-{self.options.seed}.{name}"
            if not model.exists():
                once((*self.python_peer(name), "train", data, model), 900)
            theirs.append((*self.python_peer(name), "predict", model, data, folder / "predicted.csv"))
        self.against_peers((), [("predict", folder / "model.json", data, "-o", folder / "predicted.csv")], theirs)

    def forest(self):
        """100 trees, saved and then used on the same rows. The peers grow full trees, which our default cuts back."""
        peers = {name: self.python_peer(f"{name}_forest") for name in ("ydf", "sklearn")}
        if self.options.rscript:
            peers["ranger"] = self.options.rscript, PEERS / "with_ranger.R"
        show("Table", "Job", "treecli, default", "treecli, full trees", *peers, "Speed-up of full trees", heading=True)
        for name in "numeric", "small-mixed":
            data, output = self.table(name, "csv"), self.options.folder / "predicted.csv"
            models = {tool: self.options.folder / f"forest-{name}.{tool}" for tool in ("default", "full", *peers)}
            ours = {"default": (), "full": ("--min-split", 2)}
            self.against_peers(
                (name, "train"),
                [("train", data, "--learner", "forest", *flags, "-o", models[own]) for own, flags in ours.items()],
                [(*command, "train", data, models[peer]) for peer, command in peers.items()],
            )
            self.against_peers(
                (name, "predict"),
                [("predict", models[own], data, "-o", output) for own in ours],
                [models[p].exists() and (*command, "predict", models[p], data, output) for p, command in peers.items()],
            )

    def ensembles(self):
        """Bagging and boosting around J48, against Weka."""
        show("Job", "treecli", "Weka", "Speed-up", heading=True)
        for path in self.corpus("letter"):
            for learner, theirs in ("adaboost", "AdaBoostM1"), ("bagging", "Bagging"):
                self.against_weka(
                    f"{learner} {path.stem}",
                    ("train", path, "--learner", learner),
                    (f"weka.classifiers.meta.{theirs}", "-t", path, "-no-cv", "-v", "-W", "weka.classifiers.trees.J48"),
                )

    def regression(self):
        """The unpruned regression tree with at least five rows in a leaf, and M5P against Weka's."""
        show("Table", "treecli", "YDF", "YDF by pandas", "scikit-learn", "Speed-up", heading=True)
        jobs = ("ydf", "train"), ("ydf", "train-frame"), ("sklearn", "train")
        for name in REGRESSION_TABLES:
            data = self.table(name, "csv")
            self.against_peers(
                (name,),
                [("train", data, "--learner", "cart", "-U", "-M", 5)],
                [(*self.python_peer(f"{peer}_regression"), job, data) for peer, job in jobs],
            )
        if self.weka:
            print()
            show("Job", "treecli", "Weka", "Speed-up", heading=True)
            data = self.table(REGRESSION_TABLES[0], "arff")
            theirs = "weka.classifiers.trees.M5P", "-t", data, "-no-cv", "-v"
            self.against_weka(f"m5p {REGRESSION_TABLES[0]}", ("train", data, "--learner", "m5p"), theirs)

    def segments(self):
        """No peer checks its leaves against an ensemble, so this stands beside a plain tree of as many leaves."""
        show("Table", "treecli", "scikit-learn", "Speed-up", heading=True)
        for name in "numeric", "small-mixed":
            data = self.table(name, "csv")
            ours = "train", data, "--learner", "segments", "--max-leaves", 16
            self.against_peers((name,), [ours], [(*self.python_peer("sklearn_segments"), "train", data)])

    def estimators(self):
        """The calls alone, on arrays."""
        show("Table", "Call", "treecli", "scikit-learn", "Speed-up", heading=True)
        for name in "numeric", "regression":
            seconds = self.seconds_of("with_estimators.py", name)
            for call, own, other in zip(("fit", "predict"), seconds[:2], seconds[2:], strict=True):
                show(name, call, f"{own:.3f} s", f"{other:.3f} s", f"{other / own:.1f}x")

    def growth(self):
        """The rule learners whose time grows faster than the rows, since more rows also give more rules."""
        show("Learner", "Table", "10,000 rows", "100,000 rows", "Ratio", "200,000 rows", heading=True)
        for learner, name in product(self.options.rule_learners, ("ten", "mixed")):
            tables = (self.table(f"{name}{rows}", "arff") for rows in (10_000, 100_000, 200_000))
            few, many, most = (timed("treecli", "rules", data, "--learner", learner) for data in tables)
            show(learner, name, few, many, f"{many.seconds / few.seconds:.1f}x", most)

    def sparse(self):
        """The counts of 20,000 words in 2,000 texts."""
        show("Learner", "Time and memory", heading=True)
        for learner in "j48", "cart", "compact":
            show(learner, timed("treecli", "train", self.table("words", "arff"), "--learner", learner, limit=60))

    def extras(self):
        """What a harder job costs beside the plain one."""
        columns, rows = self.table("columns", "csv"), self.table("mixed50000", "arff")
        names = "gaps", "no-gaps", "light-weights", "weights", "numeric"
        gaps, no_gaps, light, heavy, numeric = (self.table(name, "arff") for name in names)
        pairs = {
            "`inspect` and `train`, 10,000 columns": (("inspect", columns), ("train", columns)),
            "`explain` as HTML and as text, 50,000 rows": (("explain", rows, "--format", "html"), ("explain", rows)),
            "`train` with 30% missing and with none": (("train", gaps), ("train", no_gaps)),
            "`train` with weights from 0.5 to 1.5 and without": (("train", light), ("train", numeric)),
            "`train` with weights from 1 to 999 and without": (("train", heavy), ("train", numeric)),
        }
        for name in "numeric", "million":
            files = self.table(name, "parquet"), self.table(name, "csv")
            pairs[f"`train` on {name}, from Parquet and from CSV"] = tuple(("train", path) for path in files)
        show("Jobs", "First", "Second", "Ratio", heading=True)
        for title, commands in pairs.items():
            first, second = in_turns([("treecli", *command) for command in commands])
            show(title, first, second, f"{first.seconds / second.seconds:.2f}x")

    def install(self):
        """Building and installing a fresh copy of the last commit, with its dependencies."""
        with tempfile.TemporaryDirectory() as folder:
            subprocess.run([sys.executable, "-m", "venv", folder], check=True)
            source = f"git+{Path(__file__).resolve().parents[1].as_uri()}"
            show("Job", "Time and memory", heading=True)
            show("`pip install`", once((Path(folder, "bin", "pip"), "install", "--no-compile", source), 600))

    def scale(self):
        """More distinct values, and ten times the rows."""
        show("Table", "train", "predict", heading=True)
        for name in "million", "few-ties", "ten-million":
            data, model = self.table(name, "arff"), self.options.folder / "model.json"
            once(("treecli", "train", self.table("million", "arff"), "-o", model), 600)
            show(name, timed("treecli", "train", data), timed("treecli", "predict", model, data))

    def shapes(self):
        """Tables of other shapes."""
        show("Table", "ARFF", "CSV", heading=True)
        for name in OTHER_TABLES:
            show(name, *(timed("treecli", "train", self.table(name, suffix)) for suffix in ("arff", "csv")))

    def formats(self):
        """The other ways in, on the numeric table."""
        model = self.options.folder / "model.json"
        once(("treecli", "train", self.table("numeric", "csv"), "-o", model), 600)
        show("Input", "train", "predict", heading=True)
        for suffix in "arff", "csv", "csv.gz", "parquet", "xlsx":
            data = self.table("numeric", suffix)
            show(suffix, timed("treecli", "train", data), timed("treecli", "predict", model, data))
        show(
            "DataFrame, the call alone", *(f"{seconds:.2f} s" for seconds in self.seconds_of("with_api.py", "numeric"))
        )

    def wide(self):
        """Every learner, command and format, on the mixed table."""
        data, model = self.table("mixed", "arff"), self.options.folder / "model.json"
        once(("treecli", "train", data, "-o", model), 600)
        jobs = ["train", *(f"train --learner {name}" for name in ("id3", "cart", "stump", "compact"))]
        jobs += [
            "train --criterion gain",
            "train --criterion gini",
            "train --splits one-vs-rest",
            "train --splits subset",
        ]
        jobs += [
            "train -R",
            "train --discretize mdl",
            *(f"rules --learner {name}" for name in ("tree", "pruned", "ripper", "oner")),
        ]
        jobs += [
            "evaluate",
            "inspect",
            "explain",
            *(f"discretize --method {name}" for name in ("mdl", "frequency", "kmeans")),
        ]
        show("Command", "Time and memory", heading=True)
        for job in jobs:
            show(f"`{job}`", timed("treecli", *job.split(), data, limit=60))
        for name in "text", "weka", "json", "dot", "svg", "html", "sql", "python":
            show(f"`show --format {name}`", timed("treecli", "show", model, "--format", name))
        for flags in [], ["--probabilities"], ["--why"]:
            show(f"`{' '.join(['predict', *flags])}`", timed("treecli", "predict", model, data, *flags))


def main():
    suites = ("train", "predict", "scale", "classroom", "rules", "experiment", "shapes", "formats", "wide")
    suites += (
        "forest",
        "ensembles",
        "regression",
        "small",
        "segments",
        "estimators",
        "growth",
        "sparse",
        "extras",
        "install",
    )
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("suites", nargs="*", metavar="SUITE", help=f"from {', '.join(suites)}; all by default")
    parser.add_argument(
        "--corpus", type=Path, default=Path(__file__).parents[1] / "datasets", help="a folder of ARFF files"
    )
    parser.add_argument("--weka", help="a command that runs the Weka class named after it")
    parser.add_argument("--weka-jars", help="Weka's class path, for the experiment")
    parser.add_argument("--python", default=sys.executable, help="an interpreter that has the Python peers")
    parser.add_argument("--rscript", default=shutil.which("Rscript"), help="an Rscript with C50, ranger and data.table")
    parser.add_argument("--folder", type=Path, default=Path(tempfile.gettempdir()) / "treecli-tables")
    parser.add_argument("--seed", type=int, default=1, help="of the generated tables")
    parser.add_argument(
        "--rule-learners", type=lambda names: names.split(","), default="part,ripper", help="for `rules` and `growth`"
    )
    options = parser.parse_args()
    for suite in options.suites or suites:
        if suite in ("classroom", "rules", "small", "ensembles") and not options.weka:
            print(f"\n{suite}: skipped, as it needs --weka")
            continue
        print(f"\n{suite}\n")
        getattr(Benchmarks(options), suite)()


if __name__ == "__main__":
    main()
