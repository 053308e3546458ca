"""The exercises of a course on evaluation. Unless a test says otherwise, its figures are those of Weka 3.9.7."""

import csv
import io
import json
import re

import pytest
from helpers import DATASETS

import treecli

CHALLENGE, SEGMENT_TEST = DATASETS / "segment-challenge.arff", DATASETS / "segment-test.arff"
GLASS, IRIS, IONOSPHERE = (DATASETS / f"{name}.arff" for name in ("glass", "iris", "ionosphere"))


@pytest.fixture
def results(cli):
    return lambda *arguments: list(csv.DictReader(io.StringIO(cli("evaluate", *arguments, "--format", "csv").out)))


@pytest.fixture
def report(cli):
    return lambda *arguments: json.loads(cli("evaluate", *arguments, "--format", "json").out)


def percents(rows):
    return [round(100 * float(row["mean"]), 4) for row in rows]


def test_several_learners_or_a_grid_against_one_test_file(cli, results):
    learners = "--learner", "j48", "--learner", "oner"
    rows = results(CHALLENGE, "-T", SEGMENT_TEST, *learners, "--grid", "M=2,10")
    assert percents(rows) == [96.1728, 95.4321, 64.4444]
    assert [row["size"] for row in rows[:2]] == ["34", "17"]
    text = cli("evaluate", CHALLENGE, "-T", SEGMENT_TEST, *learners).out
    assert "96.17" in text
    assert "±" not in text
    assert "resampled" not in text


def test_a_test_file_has_no_folds_to_repeat(cli):
    for flags in ["--runs", 2], ["-x", 5], ["--seed", 2]:
        assert cli("evaluate", IRIS, "-T", IRIS, "--learner", "j48", "--learner", "oner", *flags).status == 2


def test_each_learner_can_have_its_own_columns(cli, report):
    assert report(GLASS, "--learner", "j48 --ignore K,Fe")["correct"] == 146
    assert report(GLASS, "--only", "RI,Na,Mg,Ca,Ba")["correct"] == 158
    assert treecli.cross_validate(GLASS, only=["RI", "Na", "Mg", "Ca", "Ba"]).correct == 158
    compared = report(GLASS, "--learner", "j48", "--learner", "j48 --only 1-3,7,8", "--learner", "j48 --ignore K,Fe")
    assert [row["learner"] for row in compared["results"]] == ["j48", "j48 --only 1-3,7,8", "j48 --ignore K,Fe"]
    assert len({row["mean"] for row in compared["results"]}) == 3
    assert "not a column" in cli("evaluate", GLASS, "--only", "Au").err
    assert "names the target" in cli("evaluate", GLASS, "--learner", "j48 --ignore last").err


@pytest.mark.parametrize("learner", ["j48", "cart", "part", "ripper", "j48 --discretize mdl"])
def test_a_learners_ignore_is_the_same_as_not_reading_the_columns(report, learner):
    inside = report(GLASS, "--learner", f"{learner} --ignore RI,K", "-x", 3)
    assert inside["confusion"] == report(GLASS, "--learner", learner, "--ignore", "RI,K", "-x", 3)["confusion"]


def test_a_model_of_some_columns_needs_only_those(cli, tmp_path):
    assert cli("train", IRIS, "--only", "petalwidth", "-o", tmp_path / "model.json").status == 0
    assert cli("predict", tmp_path / "model.json", "-", stdin=b"petalwidth\n0.2\n").out.endswith("Iris-setosa\n")


def test_one_evaluation_gives_the_size_and_wekas_layout_has_the_model_first(cli):
    assert re.search(r"Leaves or rules +34\n", cli("evaluate", CHALLENGE, "-T", SEGMENT_TEST).out)
    assert re.search(r"Leaves or rules +4.7 +mean of 10 folds", cli("evaluate", IRIS).out)
    model = cli("train", IRIS, "--format", "weka").out.rstrip()
    assert cli("evaluate", IRIS, "--format", "weka").out.startswith(
        f"=== Classifier model (full training set) ===\n\n{model}\n\n\n=== Stratified cross-validation ==="
    )


def test_a_learning_curve_ends_at_the_plain_result(cli, results, tmp_path):
    rows = results(CHALLENGE, "-T", SEGMENT_TEST, "--learning-curve", "--runs", 3)
    assert [int(row["percent"]) for row in rows] == [1, 2, 5, *range(10, 101, 10)]
    assert [int(row["training_rows"]) for row in rows] == [15 * int(row["percent"]) for row in rows]
    assert percents(rows)[0] < percents(rows)[3] < percents(rows)[-1] == 96.1728
    assert results(IRIS, "--learning-curve")[-1]["mean"] == results(IRIS, "--runs", 1)[0]["mean"]
    run = cli("evaluate", IRIS, "--learning-curve", "--learner=j48", "--learner=oner", "--plot", tmp_path / "curve.svg")
    assert "100% (135)" in run.out
    assert all(f">{text}<" in (tmp_path / "curve.svg").read_text() for text in ("Training rows", "j48", "oner"))


def test_several_learners_share_one_roc_plot(cli, report, tmp_path):
    learners = "j48", "oner"
    cli("evaluate", IONOSPHERE, *(f"--learner={name}" for name in learners), "--plot", tmp_path / "roc.svg")
    picture = (tmp_path / "roc.svg").read_text()
    for name in learners:
        assert f">{name}<" in picture
        assert f">{report(IONOSPHERE, '--learner', name)['per_class']['roc_area'][0]:.3f}<" in picture


def test_binary_discretization_inside_the_folds(cli, report):
    found = report(IONOSPHERE, "--discretize", "mdl", "--binary")
    assert (found["correct"], round(found["mae"], 4), round(found["rmse"], 4)) == (325, 0.0947, 0.2603)
    assert cli("evaluate", IRIS, "--binary").status == 2
    assert cli("train", IRIS, "--discretize", "mdl", "--binary").status == 2


@pytest.mark.parametrize("learner", ["j48", "part", "tree"])
def test_binary_cuts_give_what_a_file_of_them_gives(cli, report, tmp_path, learner):
    cli("discretize", GLASS, "--binary", "-o", tmp_path / "binary.arff")
    ours = GLASS, "-T", GLASS, "--discretize", "mdl", "--binary", "--learner", learner
    theirs = tmp_path / "binary.arff", "-T", tmp_path / "binary.arff", "--learner", learner
    assert report(*ours)["confusion"] == report(*theirs)["confusion"]
    assert "Mg_1 = " in cli("evaluate", *ours, "--format", "weka").out
    assert cli("evaluate", *ours, "--format", "html", "--rows").status == 0


@pytest.mark.parametrize("learner", ["cart", "tree", "m5p", "m5rules", "forest -I 3", "bagging -I 3"])
@pytest.mark.parametrize("format", ["weka", "html"])
def test_every_kind_of_model_can_be_shown_with_its_evaluation(cli, learner, format):
    flags = "--discretize", "frequency", "--binary", "-x", 2, "--format", format
    assert "Root mean squared error" in cli("evaluate", DATASETS / "cpu.arff", "--learner", learner, *flags).out


def test_repeated_splits_are_the_explorers_for_each_seed(results):
    """The Experimenter stratifies its splits, and so gives 95.15 and 1.32."""
    (row,) = results(CHALLENGE, "--split", 90, "--runs", 10)
    assert (round(100 * float(row["mean"]), 2), round(100 * float(row["deviation"]), 2)) == (94.73, 1.59)


def test_the_listed_differences_from_wekas_figures(cli, report):
    soybean = DATASETS / "soybean.arff"
    assert report(soybean, "-T", soybean)["size"] == 61 - 12  # Weka counts the empty leaves too.
    found = report(DATASETS / "credit-g.arff", "-m", "[0 1; 5 0]", "--minimize-cost")
    assert found["correct"] == 650
    assert found["rmse"] == report(DATASETS / "credit-g.arff")["rmse"]  # Weka's probabilities become 0 and 1.


def test_tables_say_what_they_average_and_a_grid_has_a_row_for_each_setting(cli):
    text = cli("evaluate", IRIS, "--grid", "M=2,10,20").out
    assert "mean ± deviation over the folds" in text
    assert [line.split("  ")[0] for line in text.splitlines()[2:5]] == ["j48", "j48 -M 10", "j48 -M 20"]
    assert "learner wins on a data set where" in cli("evaluate", IRIS, GLASS, "--grid", "M=2,10").out
