import csv
import io
import json

import numpy as np
import pytest
from helpers import DATASETS, INPUTS, ROOT, random_table, with_numeric_target
from sklearn import metrics

from treecli.data.options import ReadOptions
from treecli.evaluate.resampling import Resampling
from treecli.evaluate.single import evaluate_learner
from treecli.learn.catalog import LEARNERS
from treecli.learn.spec import LearnerSpec

CPU, IRIS, YIELDS = DATASETS / "cpu.arff", DATASETS / "iris.arff", INPUTS / "yields.arff"


def evaluated(table, learner=None):
    return evaluate_learner(LearnerSpec.of(learner), table, Resampling(folds=4), ReadOptions())


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text)))


def as_json(cli, *arguments, **more):
    return json.loads(cli("evaluate", *arguments, "--format", "json", **more).out)


@pytest.mark.parametrize(
    ("recorded", "arguments"),
    [
        ("zeror_cpu", [CPU]),
        ("stump_cpu", [CPU]),
        ("stump_cpu_split", [CPU, "--split", 66]),
        ("stump_yields", [YIELDS]),
        ("stump_yields_test", [YIELDS, "-T", INPUTS / "yields-test.arff"]),
    ],
)
def test_the_figures_are_wekas_in_wekas_layout(cli, recorded, arguments):
    theirs = (ROOT / "tests" / "weka" / "numeric" / f"{recorded}.txt").read_text()
    ours = cli("evaluate", *arguments, "--learner", recorded.split("_")[0], "--format", "weka").out
    assert ours.split("\n=== ")[-1].rstrip() == theirs.split("\n=== ")[-1].rstrip()


@pytest.mark.parametrize("seed", range(6))
def test_the_figures_are_scikit_learns_and_the_baseline_is_zerors(seed):
    table = with_numeric_target(random_table(seed, rows=150), seed)
    ours = evaluated(table)
    pair, weights = (ours.actual, ours.predicted), ours.weights
    assert ours.r2 == pytest.approx(metrics.r2_score(*pair, sample_weight=weights))
    assert ours.mae == pytest.approx(metrics.mean_absolute_error(*pair, sample_weight=weights))
    assert ours.rmse**2 == pytest.approx(metrics.mean_squared_error(*pair, sample_weight=weights))
    covariance = np.cov(*pair, aweights=weights)
    assert ours.correlation == pytest.approx(covariance[0, 1] / np.sqrt(covariance.diagonal().prod()))
    assert ours.baseline == pytest.approx(evaluated(table, "zeror").rmse)


@pytest.mark.parametrize(("offset", "scale"), [(1e9, 1), (0, 1e-9), (0, 1e100)])
def test_the_offset_and_scale_of_the_target_change_no_relative_figure(offset, scale):
    plain = with_numeric_target(random_table(1, rows=200), 1, decimals=1)
    moved = with_numeric_target(plain, 1, targets=plain.target.values * scale + offset)
    expected, found = evaluated(plain), evaluated(moved)
    for name in "correlation", "r2", "rae", "rrse":
        assert getattr(found, name) == pytest.approx(getattr(expected, name), rel=1e-5)
    assert found.rmse / scale == pytest.approx(expected.rmse, rel=1e-5)


def test_a_constant_target_has_no_error_and_no_relative_figures(cli):
    data = ("@relation r\n@attribute x numeric\n@attribute y numeric\n@data\n" + "1,0.1\n2,0.1\n" * 9).encode()
    found = as_json(cli, "-", "--numeric", "y", stdin=data)
    assert [found[name] for name in ("rmse", "correlation", "r2", "rae", "rrse")] == [0, 0, None, None, None]
    assert cli("evaluate", "-", "--numeric", "y", stdin=data).status == 0


def test_the_target_chooses_the_learner_and_its_defaults(cli):
    assert as_json(cli, CPU)["title"] == "cart on cpu: 10-fold cross-validation, seed 1"
    assert as_json(cli, CPU, "-N", 4)["title"].startswith("cart -N 4 on cpu")
    assert cli("evaluate", IRIS, "-N", 4).status == 2  # J48 takes -N only with -R.
    saved = {
        name: json.loads(cli(command, data, *flags, "-o", "-").out)
        for name, (command, data, *flags) in {
            "numbers": ("train", CPU),
            "classes": ("train", IRIS, "--learner", "cart"),
            "rules": ("rules", CPU),
        }.items()
    }
    assert [saved[name]["settings"]["min_leaf"] for name in saved] == [3, 1, 3]
    assert (saved["numbers"]["learner"], saved["rules"]["settings"]["tree"]) == ("cart", "cart")


@pytest.mark.parametrize("name", [name for name, entry in LEARNERS.items() if "numeric" not in entry.targets])
def test_a_learner_that_needs_classes_names_those_that_do_not(cli, name):
    run = cli("evaluate", CPU, "--learner", name)
    assert run.status == 1
    assert f"{name} needs classes" in run.err
    assert "cart, stump" in run.err


def test_a_learner_of_numbers_and_a_saved_model_refuse_what_needs_classes(cli, tmp_path):
    assert "m5p needs a numeric target" in cli("evaluate", IRIS, "--learner", "m5p").err
    assert "--balance needs classes" in cli("evaluate", CPU, "--learner", "m5p", "--balance").err
    cli("train", CPU, "-o", tmp_path / "model.json")
    assert "needs classes" in cli("evaluate", CPU, "--model", tmp_path / "model.json", "-m", "[0 1; 1 0]").err


@pytest.mark.parametrize(
    "flags",
    [
        "--balance",
        "-A",
        "-C 0.25",
        "--criterion gini",
        "--prune pessimistic",
        "--discretize mdl",
        "-m costs",
        "--tree j48 --learner tree",
        "--grid C=0.1,0.2 --tune",
    ],
)
def test_an_option_that_needs_classes_is_refused_by_name(cli, flags):
    run = cli("evaluate", CPU, *flags.split())
    assert run.status == 1
    assert "needs classes" in run.err
    assert flags.split()[0].replace("--grid", "-C") in run.err


@pytest.mark.parametrize(
    "flags", ["-U", "-R", "--holdout 30", "--max-depth 2", "--max-leaves 4", "--min-gain 500", "--discretize frequency"]
)
def test_each_way_to_stop_or_prune_beats_the_mean(cli, flags):
    found = as_json(cli, CPU, *flags.split())
    assert found["rmse"] < 0.85 * found["baseline"]
    assert found["rmse"] != as_json(cli, CPU)["rmse"]


def test_predictions_are_numbers_that_give_the_reported_error(cli):
    rows = rows_of(cli("evaluate", CPU, "--predictions", "-").out)
    assert list(rows[0]) == ["row", "fold", "actual", "predicted"]
    errors = [float(row["actual"]) - float(row["predicted"]) for row in rows]
    assert np.sqrt(np.mean(np.square(errors))) == pytest.approx(as_json(cli, CPU)["rmse"])


def test_an_experiment_compares_the_mean_of_the_folds_errors(cli):
    found = as_json(cli, CPU, "--learner", "zeror", "--learner", "cart")
    assert (found["metric"], found["learners"][1]["wins"]) == ("rmse", 1)
    squares = {}
    for row in rows_of(cli("evaluate", CPU, "--predictions", "-").out):
        squares.setdefault(row["fold"], []).append((float(row["actual"]) - float(row["predicted"])) ** 2)
    assert found["results"][1]["mean"] == pytest.approx(np.mean([np.sqrt(np.mean(own)) for own in squares.values()]))


def test_errors_in_different_units_are_not_averaged(cli):
    assert "\nMean  " not in cli("evaluate", CPU, YIELDS).out
    assert "\nMean  " in cli("evaluate", CPU, YIELDS, "--metric", "rrse").out


def test_an_experiment_has_one_kind_of_target(cli):
    for flags, finished in ([], "cpu"), (["--metric", "kappa"], "iris"), (["--learner", "j48"], "iris"):
        run = cli("evaluate", CPU, IRIS, *flags, "--format", "csv")
        assert (run.status, [row["dataset"] for row in rows_of(run.out)]) == (1, [finished])


@pytest.mark.parametrize("scale", [1, 1e-12])
def test_tuning_picks_the_least_error_at_any_scale(cli, scale):
    data = ("x,y\n" + "".join(f"{x},{(x + 0.5) * scale}\n" for x in range(100))).encode()
    for grid in ["--grid", "M=40,1"], []:
        assert json.loads(cli("train", "-", "--tune", *grid, "-o", "-", stdin=data).out)["settings"]["min_leaf"] == 1


def test_the_plot_has_predictions_and_residuals(cli, tmp_path):
    plot = tmp_path / "plot.svg"
    cli("evaluate", CPU, "--plot", plot)
    assert all(title in plot.read_text() for title in ("Predicted against actual", "Residuals"))
    cli("evaluate", CPU, "--plot", plot, "--chart", "residuals")
    assert "Predicted against actual" not in plot.read_text()
    assert "predictions, residuals" in cli("evaluate", CPU, "--plot", plot, "--chart", "roc").err
