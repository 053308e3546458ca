import json
from itertools import combinations

import numpy as np
import pytest
from helpers import DATASETS, INPUTS, ROOT, table_of, train

from treecli.data.options import ReadOptions
from treecli.evaluate.resampling import Resampling
from treecli.evaluate.single import evaluate_learner
from treecli.learn.discretize.unsupervised import kmeans
from treecli.learn.spec import LearnerSpec

WEKAS = json.loads((ROOT / "tests/weka/bins.json").read_text())


@pytest.fixture
def cuts(cli):
    return lambda *arguments, **more: json.loads(cli("discretize", *arguments, "--cuts", "-", **more).out)["cuts"]


@pytest.mark.parametrize("case", WEKAS)
def test_bins_are_wekas(cli, case):
    name, *flags = case.split()
    printed = cli("discretize", DATASETS / f"{name}.arff", "--labels", "weka", *flags).out
    assert [line for line in printed.splitlines() if line.startswith("@attribute") and "\\'" in line] == WEKAS[case]


@pytest.mark.parametrize(("name", "correct"), [("iris", 140), ("labor", 41)])
def test_cross_validation_is_that_of_wekas_filtered_classifier(cli, name, correct):
    assert (
        json.loads(cli("evaluate", DATASETS / f"{name}.arff", "--discretize", "mdl", "--format", "json").out)["correct"]
        == correct
    )


def test_negative_mostly_zero_and_constant_columns(cli, cuts):
    data = INPUTS / "bins.csv"
    assert cuts(data) == {"balance": [-12], "visits": [], "site": []}
    assert cuts(data, "--method", "width", "--bins", 3) == {"balance": [-40, 0], "visits": [3, 6], "site": []}
    assert cuts(data, "--method", "frequency", "--bins", 3) == {"balance": [-38.5, 7.5], "visits": [0.5, 5], "site": []}
    assert cli("discretize", data, "--method", "width", "--bins", 3).out.splitlines()[8].startswith('"(-40, 0]"')


def test_an_automatic_number_of_bins_spans_the_range(cuts):
    found = cuts(DATASETS / "iris.arff", "--method", "width", "--bins", "auto", "--columns", "petallength")
    assert found == {"petallength": pytest.approx(np.linspace(1, 6.9, 8)[1:-1].tolist())}  # Weka also finds seven


@pytest.mark.parametrize("seed", range(30))
def test_kmeans_is_the_best_of_all_partitions(seed):
    random = np.random.default_rng(seed)
    values, bins = np.unique(random.normal(size=11).round(1)) + 1e6 * (seed % 2), 2 + seed % 4
    weights = random.integers(1, 5, len(values)).astype(float)

    def spread(starts):
        parts = zip(np.split(values, starts), np.split(weights, starts), strict=True)
        return sum((w * (v - np.average(v, weights=w)) ** 2).sum() for v, w in parts)

    best = min(map(spread, combinations(range(1, len(values)), bins - 1)))
    assert spread(np.searchsorted(values, kmeans(values, weights, bins))) == pytest.approx(best, abs=1e-6)


def test_random_labels_score_at_chance():
    random = np.random.default_rng(0)
    table = table_of(random.random((2000, 60)), classes=np.arange(60) % 2)
    results = [
        evaluate_learner(LearnerSpec.of(discretize="mdl"), table, Resampling(seed=seed), ReadOptions())
        for seed in range(3)
    ]
    assert np.mean([result.accuracy for result in results]) < 0.58
    assert train(table, discretize="mdl").training.score > 0.65  # what cuts from all the rows would have leaked


def test_all_else_passes_through_unchanged(cli):
    data = b"id;code;price;x;y\n12345678901234567890;007;1.234,50;1;a\n2;010;-3,10;2;a\n3;011;;8;b\n4;'=1+1;7;9;b\n"
    lines = cli(
        "discretize", "-", "--method", "width", "-B", 2, "--columns", "x", "--nominal", "code", stdin=data
    ).out.splitlines()
    assert [line.split(";")[:3] for line in lines] == [line.split(";")[:3] for line in data.decode().splitlines()]
    assert [line.split(";")[3] for line in lines[1:]] == ["(-inf, 5]"] * 2 + ["(5, inf)"] * 2


@pytest.mark.parametrize("name", ["weights.arff", "binned_labels.arff"])
def test_arff_rows_keep_their_weights_and_labels(cli, name):
    assert cli("discretize", INPUTS / name).out.split("@data")[1] == (INPUTS / name).read_text().split("@data")[1]


def test_saved_cuts_can_be_edited_and_applied(cli, tmp_path):
    saved = tmp_path / "cuts.json"
    whole = cli("discretize", DATASETS / "iris.arff", "--binary", "--cuts", saved).out
    assert cli("discretize", DATASETS / "iris.arff", "--apply", saved).out == whole
    saved.write_text('{"cuts": {"fee": [50, 90]}}')
    fees = [
        line.split(",n")[0].split(",s")[0]
        for line in cli("discretize", INPUTS / "churn_new.csv", "--apply", saved).out.splitlines()
    ]
    assert fees[1:3] == ['"(50, 90]"', '"(-inf, 50]"']
    for bad in '{"cuts": {"fee": [90, 50]}}', '{"cuts": {"tax": [1]}}', "[]":
        saved.write_text(bad)
        assert cli("discretize", INPUTS / "churn_new.csv", "--apply", saved)[:2] == (1, "")


def test_a_model_with_cuts_takes_raw_data(cli):
    model = cli("train", DATASETS / "iris.arff", "--discretize", "mdl", "-o", "-").out
    predicted = cli("predict", "-", DATASETS / "iris.arff", "--why", stdin=model.encode()).out.splitlines()
    assert predicted[1] == 'Iris-setosa,"rule 1: petalwidth = (-inf, 0.8]"'


def test_the_ranking_is_wekas(cli):
    def ranking(name, criterion):
        found = json.loads(cli("inspect", DATASETS / f"{name}.arff", "--criterion", criterion, "--format", "json").out)
        return [(entry["name"], pytest.approx(entry["score"], abs=5e-4)) for entry in found["ranking"]]

    assert ranking("weather.nominal", "gain") == [
        ("outlook", 0.247),
        ("humidity", 0.152),
        ("windy", 0.048),
        ("temperature", 0.029),
    ]
    assert ranking("weather.nominal", "gini")[0] == ("outlook", 0.116)
    assert ranking("labor", "gain-ratio")[:3] == [
        ("wage-increase-first-year", 0.352),
        ("wage-increase-second-year", 0.2135),
        ("statutory-holidays", 0.184),
    ]
