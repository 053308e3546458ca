import csv
import io
import json

import numpy as np
import pytest
from helpers import DATASETS, random_table
from scipy import stats

from treecli.data.folds import cross_validation_folds
from treecli.data.sample import Sample
from treecli.evaluate.experiment import tasks
from treecli.evaluate.experiment.comparison import corrected_t_test
from treecli.evaluate.tuning import expand
from treecli.models.storage.model import model_text

IRIS, LABOR = DATASETS / "iris.arff", DATASETS / "labor.arff"


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text)))


@pytest.fixture
def folds_run(monkeypatch):
    calls, run_fold = [], tasks.run_fold
    monkeypatch.setattr(tasks, "run_fold", lambda *arguments: calls.append(1) or run_fold(*arguments))
    return calls


def test_means_deviations_and_marks_are_those_of_wekas_experimenter(cli):
    files = [DATASETS / f"{name}.arff" for name in ("iris", "labor", "soybean", "breast-cancer")]
    printed = cli(
        "evaluate", *files, *(f"--learner={name}" for name in ("j48", "part", "oner")), "--runs", 10, "--format", "csv"
    )
    cells = [
        f"{100 * float(r['mean']):.2f}({100 * float(r['deviation']):.2f}){r['mark']}" for r in rows_of(printed.out)
    ]
    assert " ".join(cells) == (
        "94.73(5.30) 94.20(5.25) 92.53(5.47) 78.60(16.58) 77.73(15.54) 72.07(13.81) "
        "91.78(3.19) 91.40(3.14) 39.75(2.71)* 74.28(6.05) 69.41(7.63) 66.91(6.11)*"
    )


def test_a_cost_matrix_that_only_counts_is_reported_unasked(cli):
    """On vote Weka's J48 calls 8 republicans democrats and 8 democrats republicans."""
    command = "evaluate", DATASETS / "vote.arff", "--learner=j48", "--learner=oner", "-m", "[0 1;5 0]", "--format=csv"
    printed = cli(*command)
    assert [row["metric"] for row in rows_of(printed.out)] == ["accuracy"] * 2 + ["average_cost"] * 2
    assert float(rows_of(printed.out)[2]["mean"]) == pytest.approx((8 + 5 * 8) / 435, abs=1e-3)
    assert not printed.err
    assert "only with --metric average_cost" in cli(*command, "--metric=accuracy").err


@pytest.mark.parametrize("count", [2, 3, 10, 11, 100])
def test_the_p_value_is_students(count):
    differences = np.random.default_rng(count).normal(0.5, 1, count)
    t = differences.mean() / np.sqrt((1 / count + 1 / 9) * differences.var(ddof=1))
    assert corrected_t_test(differences, 1 / 9) == pytest.approx(2 * stats.t.sf(abs(t), count - 1))


def test_wins_and_ranks_follow_the_metrics_direction(cli):
    for metric in "accuracy", "rmse":
        report = json.loads(
            cli("evaluate", IRIS, "--learner", "zeror", "--learner", "j48", "--metric", metric, "--format", "json").out
        )
        assert report["learners"][1] == {"learner": "j48", "wins": 1, "ties": 0, "losses": 0, "mean_rank": 1}


def test_a_grid_expands_and_letters_keep_each_learners_meaning(cli):
    printed = cli(
        "evaluate",
        LABOR,
        "--learner",
        "j48 -S",
        "--learner",
        "jrip -S 2",
        "--grid",
        "C=0.1,0.25 M=2,10",
        "--format",
        "csv",
    )
    expected = ["j48 -C 0.1 -S", "j48 -M 10 -C 0.1 -S", "j48 -S", "j48 -M 10 -S", "ripper -S 2"]
    assert [row["learner"] for row in rows_of(printed.out)] == expected
    assert cli("evaluate", LABOR, "--grid", "Z=1,2").status == 2


def test_latex_and_markdown_keep_names_as_text(cli, tmp_path):
    (tmp_path / "50%_a&b.arff").write_bytes(IRIS.read_bytes())
    assert (
        "\n50\\%\\_a\\&b & 96.00 $\\pm$ 5.62 \\\\\n"
        in cli("evaluate", tmp_path / "50%_a&b.arff", "--format", "latex").out
    )
    assert "| 50%\\_a\\&b | 96.00 ± 5.62 |" in cli("evaluate", tmp_path / "50%_a&b.arff", "--format", "markdown").out


def test_a_bad_file_is_reported_and_the_others_finish(cli, tmp_path):
    run = cli("evaluate", IRIS, tmp_path / "absent.arff", LABOR, "--format", "csv")
    assert (run.status, [row["dataset"] for row in rows_of(run.out)]) == (1, ["iris", "labor"])
    assert "absent.arff" in run.err


def test_results_are_reused_only_while_data_and_settings_are_the_same(cli, tmp_path, folds_run):
    data, costs = tmp_path / "data.arff", tmp_path / "costs"
    data.write_bytes(LABOR.read_bytes())
    costs.write_text("2 2\n0 1\n1 0\n")

    def folds_needed(*flags):
        folds_run.clear()
        assert cli("evaluate", data, "--results", tmp_path / "results.csv", "--jobs", 1, *flags).status == 0
        return len(folds_run)

    assert [folds_needed(), folds_needed("--metric", "auc"), folds_needed("--runs", 2)] == [10, 0, 10]
    assert [folds_needed("-M", 3), folds_needed("-x", 5), folds_needed("--ignore", 1), folds_needed("-m", costs)] == [
        10,
        5,
        10,
        10,
    ]
    costs.write_text("2 2\n0 1\n5 0\n")
    assert folds_needed("-m", costs) == 10
    data.write_bytes(LABOR.read_bytes().replace(b"4.5", b"4.6", 1))
    assert folds_needed() == 10


def test_another_file_is_never_taken_for_results(cli, tmp_path):
    (tmp_path / "notes.csv").write_text("a,b\n1,2")
    assert cli("evaluate", IRIS, "--results", tmp_path / "notes.csv").status == 1
    assert (tmp_path / "notes.csv").read_text() == "a,b\n1,2"


def test_predictions_are_out_of_fold_and_in_order(cli):
    rows = rows_of(cli("evaluate", DATASETS / "weather.arff", "--predictions", "-").out)
    assert [int(row["row"]) for row in rows] == list(range(1, 15))
    assert sum(row["actual"] == row["predicted"] for row in rows) == 9


@pytest.mark.parametrize("flags", [[], ["--split", 60], ["--leave-one-out"], ["--runs", 2]])
def test_a_group_stays_in_one_fold(cli, flags):
    random = np.random.default_rng(0)
    patients, traits, classes = random.integers(40, size=400), random.permutation(40), random.integers(2, size=40)
    data = ("patient,trait,y\n" + "".join(f"p{p},{traits[p]},{'ab'[classes[p]]}\n" for p in patients)).encode()
    rows = rows_of(
        cli("evaluate", "-", "--learner", "id3", "--group", "patient", "--predictions", "-", *flags, stdin=data).out
    )
    tested = {(row.get("run"), patients[int(row["row"]) - 1], row["fold"]) for row in rows}
    assert len(tested) == len({(run, patient) for run, patient, _ in tested})
    assert len(rows) == sum((patients == patient).sum() for _, patient, _ in tested)
    assert np.mean([row["actual"] == row["predicted"] for row in rows]) < 0.8  # the trait names the patient


def test_tuning_sees_only_the_training_rows():
    table = random_table(2, rows=300, missing=0)
    (spec,) = expand([("j48", {})], "M=1,5,40 C=0.1,0.5", tune=True)
    fold = next(cross_validation_folds(Sample.of(table), 3, 1))
    before = model_text(spec.fit(Sample.of(table).select(fold.training.rows)))
    table.classes[fold.test.rows] = 0
    assert model_text(spec.fit(Sample.of(table).select(fold.training.rows))) == before


def test_tuning_picks_the_better_setting(cli):
    for flags in ["--tune", "M=100,2"], ["--grid", "min-leaf=100,2", "--tune"]:
        assert json.loads(cli("train", IRIS, *flags, "-o", "-").out)["settings"]["min_leaf"] == 2
