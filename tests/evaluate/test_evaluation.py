import json

import numpy as np
import pytest
from helpers import DATASETS, INPUTS, random_table
from sklearn import metrics

from treecli.data.folds import cross_validation_folds
from treecli.data.options import ReadOptions
from treecli.data.sample import Sample
from treecli.evaluate.metrics.curves import curve
from treecli.evaluate.resampling import Resampling
from treecli.evaluate.single import evaluate_learner
from treecli.kernels.table.shuffle import JavaRandom
from treecli.learn.spec import LearnerSpec


@pytest.fixture
def report(cli):
    return lambda *arguments, **more: json.loads(cli("evaluate", *arguments, "--format", "json", **more).out)


def test_the_generator_is_javas():
    assert [JavaRandom(seed).int32() for seed in (0, 42, -1)] == [-1155484576, -1170105035, 1155099827]


@pytest.mark.parametrize("seed", range(10))
def test_folds_part_the_rows_and_keep_the_mix(seed):
    table = random_table(seed)
    folds = list(cross_validation_folds(Sample.of(table), 2 + seed, seed))
    assert sorted(np.concatenate([fold.test.rows for fold in folds])) == list(range(len(table)))
    assert all(sorted(np.concatenate([part.rows for part in fold])) == list(range(len(table))) for fold in folds)
    mixes = np.array([np.bincount(table.classes[fold.test.rows] + 1, minlength=6) for fold in folds])
    assert np.ptp(mixes, axis=0).max() <= 1


@pytest.mark.parametrize("seed", range(10))
def test_statistics_are_scikit_learns(seed):
    table = random_table(seed, rows=200)
    ours = evaluate_learner(LearnerSpec.of(), table, Resampling(), ReadOptions())
    rows, predicted, probabilities = (
        np.concatenate([getattr(fold, field) for fold in ours.folds]) for field in ("rows", "predicted", "scores")
    )
    known = table.classes[rows] >= 0
    actual, predicted, weights = (
        table.classes[rows][known],
        predicted[known],
        {"sample_weight": table.weights[rows][known]},
    )
    assert ours.kappa == pytest.approx(metrics.cohen_kappa_score(actual, predicted, **weights))
    for label, scores in enumerate(probabilities[known].round(12).T):
        theirs = {
            "mcc": metrics.matthews_corrcoef(actual == label, predicted == label, **weights),
            "f_measure": metrics.f1_score(actual == label, predicted == label, **weights),
            "roc_area": metrics.roc_auc_score(actual == label, scores, **weights),
            "prc_area": metrics.average_precision_score(actual == label, scores, **weights),
        }
        assert {name: ours.per_class[name][label] for name in theirs} == pytest.approx(theirs)


def test_rounding_noise_breaks_no_tie():
    assert curve(np.array([0.1 + 0.2, 0.3]), np.array([True, False]), np.ones(2)).roc_area == 0.5


@pytest.mark.parametrize(
    ("flags", "wekas"),
    [
        ("-x 3 -s 7", [212, 286, 0.3707, 0.97518]),
        ("--leave-one-out", [216, 286, 0.3735, 0.952676]),
        ("--split 66", [66, 97, 0.3966, 1.020849]),
        ("-split-percentage 30 -preserve-order", [145, 200, 0.3483, 0.990034]),
        ("--split 50 -s -5", [103, 143, 0.3849, 0.961601]),
    ],
)
def test_other_plans_give_wekas_figures(report, flags, wekas):
    result = report(DATASETS / "breast-cancer.arff", *flags.split())
    assert [result[name] for name in ("correct", "instances", "mae", "rrse")] == pytest.approx(wekas, abs=5e-5)


def test_a_saved_model_scores_as_a_test_file_does(cli, report, tmp_path):
    cli("train", INPUTS / "seeds_train.csv", "-o", tmp_path / "m.json")
    by_file = report("-t", INPUTS / "seeds_train.csv", "-T", INPUTS / "seeds_test.csv")
    assert by_file["confusion"] == [[2, 0], [1, 2]]
    assert by_file == report("-l", tmp_path / "m.json", "-T", INPUTS / "seeds_test.csv")
    assert by_file == report("--model", tmp_path / "m.json", INPUTS / "seeds_test.csv")


def test_rows_without_a_class_count_in_no_area(report):
    test = (DATASETS / "weather.arff").read_bytes() + b"\novercast,70,70,TRUE,?" * 5
    result = report(DATASETS / "weather.arff", "-T", "-", stdin=test)
    assert (result["per_class"]["roc_area"], result["unlabelled"], result["instances"]) == ([1, 1], 5, 14)


def test_a_class_that_training_never_saw_counts_as_wrong(report):
    result = report(INPUTS / "seeds_train.csv", "-T", "-", stdin=b"soil,water,grew\nloam,1,yes\nloam,1,maybe\n")
    assert (result["accuracy"], result["classes"]) == (0.5, ["yes", "no", "maybe"])


def test_the_baseline_is_the_majority_class(report):
    assert report(DATASETS / "vote.arff")["baseline"] == pytest.approx(267 / 435)


def test_few_rows_are_left_out_in_turn(cli):
    run = cli("evaluate", INPUTS / "semicolon.csv")
    assert "leave-one-out" in run.out
    assert "8 rows" in run.err
    assert cli("evaluate", INPUTS / "semicolon.csv", "-x", 10).status == 1


@pytest.mark.parametrize(
    "costs",
    [
        "% rows are actual\n2 2\n0 1\n\n5\t0\n",
        "1 0 5\n",
        "\ufeffactual;no;yes\r\nno;0;5,0\r\nyes;1;0\r\n",
        "yes,no\nyes,0,1\nno,5,0\n",
    ],
)
def test_each_form_of_cost_matrix(report, costs):
    result = report(DATASETS / "weather.arff", "-m", "-", stdin=costs.encode())
    assert (result["confusion"], result["total_cost"]) == ([[7, 2], [3, 2]], 17)


@pytest.mark.parametrize(
    "costs", ["", "3 3\n", "2 2\n0 1\n", "2 2\n0 x\n1 0\n", ",yes,No\nyes,0,1\nno,1,0\n", "0 0 1\n"]
)
def test_a_bad_cost_matrix_is_an_error(cli, costs):
    run = cli("evaluate", DATASETS / "weather.arff", "-m", "-", stdin=costs.encode())
    assert (run.status, run.out) == (1, "")


@pytest.mark.parametrize(
    "flags", ["-x 1", "--split 100", "-x 5 --split 50", "--preserve-order", "-T x.csv -x 3", "-l m -M 3"]
)
def test_plans_that_make_no_sense(cli, flags):
    assert cli("evaluate", DATASETS / "weather.arff", *flags.split()).status == 2


def test_a_weight_named_by_position_weighs_the_test_rows_too(report, tmp_path):
    (tmp_path / "training.csv").write_text("x,n,y\n1,3,a\n2,3,b\n")
    assert report(tmp_path / "training.csv", "--weight", 2, "-T", "-", stdin=b"n,x,y\n7,1,a\n")["instances"] == 7


def test_two_outputs_cannot_be_one_file(cli, tmp_path):
    run = cli(
        "evaluate", DATASETS / "iris.arff", "--results", tmp_path / "r.csv", "--predictions", f"{tmp_path}/./r.csv"
    )
    assert (run.status, list(tmp_path.iterdir())) == (2, [])
