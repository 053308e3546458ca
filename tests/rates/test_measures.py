import csv
import io
import json

import numpy as np
import pandas as pd
import pytest
from churn import churn_table
from helpers import DATASETS
from sklearn import metrics

import treecli
from treecli.evaluate.metrics.ranking import Ranking

CHURN = churn_table(900).drop(columns="account")
DIABETES, IRIS = DATASETS / "diabetes.arff", DATASETS / "iris.arff"


def random_ranking(seed):
    random = np.random.default_rng(seed)
    scores = random.random(200).round(1 + seed % 3)
    return scores, random.random(200) < 0.05 + 0.8 * scores, random.integers(1, 4, 200).astype(float)


@pytest.mark.parametrize("seed", range(6))
def test_the_measures_equal_scikit_learns(seed):
    scores, actual, weights = random_ranking(seed)
    own, given = Ranking(scores, actual, weights), {"sample_weight": weights}
    assert own.curve.roc_area == pytest.approx(metrics.roc_auc_score(actual, scores, **given))
    assert own.curve.prc_area == pytest.approx(metrics.average_precision_score(actual, scores, **given))
    assert own.log_loss == pytest.approx(metrics.log_loss(actual, scores, **given))
    assert own.brier == pytest.approx(metrics.brier_score_loss(actual, scores, **given))
    for row in own.thresholds:
        assert row.precision == pytest.approx(metrics.precision_score(actual, scores >= row.threshold, **given))
        assert row.recall == pytest.approx(metrics.recall_score(actual, scores >= row.threshold, **given))
    for row in own.calibration:
        inside = (scores >= row.low) & ((scores < row.high) | (row.high == 1))
        assert row[2:] == pytest.approx(
            [weights[inside].sum(), *np.average([scores[inside], actual[inside]], 1, weights[inside])]
        )


@pytest.mark.parametrize("seed", range(3))
def test_tied_rows_share_their_positives_whatever_their_order(seed):
    scores, actual, _ = random_ranking(seed)
    expected = pd.Series(actual).groupby(scores).transform("mean").to_numpy()[np.argsort(-scores)]
    for order in np.argsort(actual), np.argsort(~actual):
        gains = Ranking(scores[order], actual[order], np.ones(200)).gains
        assert [gain.rate for gain in gains] == pytest.approx(expected.reshape(10, 20).mean(axis=1))
        assert gains[0].lift == pytest.approx(expected[:20].mean() / actual.mean())


def test_a_report_leads_with_the_positive_class():
    report = treecli.cross_validate(CHURN, "cart", positive="yes")
    tested = report.predictions()
    actual = tested.actual == "Yes"
    assert report.positive == "Yes"
    assert report.roc_area == pytest.approx(metrics.roc_auc_score(actual, tested.p_Yes.round(12)))
    assert report.log_loss == pytest.approx(metrics.log_loss(actual, tested.p_Yes))
    assert report.precision == pytest.approx(metrics.precision_score(actual, tested.predicted == "Yes"))
    assert report.export().splitlines()[4].startswith("ROC area")
    assert "Gains by tenths" in report.export("html")
    assert len(report.plot().axes) == 6
    assert [len(report.plot(chart).axes) for chart in ("gains", "thresholds", "calibration")] == [1, 1, 1]


@pytest.mark.parametrize("positive", [None, "Iris-virginica"])
def test_a_metric_is_of_the_positive_class_or_is_labelled_as_an_average(positive):
    names = ["precision", "recall", "log_loss", "brier"]
    comparison = treecli.experiment(IRIS, metric=names, split=40, positive=positive)
    tested = treecli.cross_validate(IRIS, split=40).predictions()
    actual, predicted, scores = tested.actual, tested.predicted, tested.filter(like="p_")
    squared_errors = sum(metrics.brier_score_loss(actual == name[2:], scores[name]) for name in scores)
    if positive:
        actual, predicted, scores = actual == positive, predicted == positive, tested[f"p_{positive}"]
    average = "binary" if positive else "weighted"
    expected = [
        *metrics.precision_recall_fscore_support(actual, predicted, average=average)[:2],
        metrics.log_loss(actual, scores),
        metrics.brier_score_loss(actual, scores) if positive else squared_errors,
    ]
    assert {row["metric"]: row["mean"] for row in comparison.results} == pytest.approx(
        dict(zip(names, expected, strict=True))
    )
    assert ("Weighted precision" in comparison.export()) == (positive is None)


@pytest.mark.parametrize("format", ["text", "markdown", "latex", "csv"])
def test_several_metrics_on_several_data_sets(cli, format):
    out = cli("evaluate", IRIS, DIABETES, "--metric", "kappa", "--metric", "brier", "-x", 2, "--format", format).out
    assert out.lower().index("kappa") < out.lower().index("brier")


def test_a_results_file_keeps_the_positive_classes_apart(cli, tmp_path):
    def recall(positive):
        flags = "--metric", "recall", "--results", tmp_path / "r.csv", "--format", "csv", "-x", 3
        return next(csv.DictReader(io.StringIO(cli("evaluate", DIABETES, "--positive", positive, *flags).out)))["mean"]

    first, other = recall("tested_positive"), recall("tested_negative")
    assert recall("tested_positive") == first != other
    assert len((tmp_path / "r.csv").read_text().splitlines()) == 7


def test_the_metric_steers_tuning(cli):
    grid = {"grid": "M=2,400", "tune": True, "positive": "Yes"}
    assert treecli.train(CHURN, **grid, metric="recall").settings["min_leaf"] == 2
    assert treecli.train(CHURN, **grid, metric="size").settings["min_leaf"] == 400
    assert "--metric kappa" in cli("evaluate", IRIS, "--tune", "M=2,9", "--metric", "kappa", "-x", 2).out
    assert "--metric kappa" in treecli.experiment(IRIS, tune=True, grid="M=2,9", metric="kappa", folds=2).export()
    assert cli("rules", IRIS, "--tune", "M=2,9", "--metric", "log_loss").status == 0


@pytest.mark.parametrize(
    ("command", "named"),
    [
        ("evaluate --metric lift", "--positive"),
        ("evaluate --positive rose", "'Iris-setosa'"),
        ("evaluate --positive rose --runs 2", "'Iris-setosa'"),
        ("train --tune --metric r2", "nominal"),
        ("evaluate --time class", "target"),
        ("evaluate --time petalwidth --runs 2", "same folds"),
        ("evaluate --time petalwidth -x 30", "-x 21"),
        ("evaluate --time petalwidth --leave-one-out", "contradict"),
        ("discretize --positive Iris-setosa --format csv", "-o FILE"),
    ],
)
def test_refusals(cli, command, named):
    run = cli(*command.split(), IRIS)
    assert (run.status > 0, run.out, named in run.err) == (True, "", True)


@pytest.mark.parametrize("options", [{}, {"folds": 3}, {"split": 70}, {"ignore": "joined"}])
def test_rolling_folds_test_only_on_later_rows(tmp_path, options):
    dated = CHURN.assign(joined=pd.to_datetime(CHURN.joined))
    dated.to_csv(tmp_path / "churn.csv", index=False, date_format="%d/%m/%Y")
    report = treecli.cross_validate(tmp_path / "churn.csv", "zeror", time="joined", **options)
    tested = report.predictions().assign(joined=lambda frame: dated.joined[frame.row - 1].to_numpy())
    count = 1 if "split" in options else options.get("folds", 5)
    assert tested.fold.max() == count
    assert len(tested) / len(dated) == pytest.approx(0.3 if "split" in options else count / (count + 1), abs=0.01)
    for _, fold in tested.groupby("fold"):
        earlier = dated.churn[dated.joined < fold.joined.min()]
        assert fold.p_Yes.iloc[0] == pytest.approx(((earlier == "Yes").sum() + 1) / (len(earlier) + 2))
        assert len(fold) == dated.joined.between(fold.joined.min(), fold.joined.max()).sum()


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("days", [np.arange(120), np.arange(120) // 4])
def test_the_time_is_not_learned_from(days):
    """The time alone would part the classes of every training set but the first."""
    data = pd.DataFrame({"day": days, "same": 0, "y": ["early"] * 25 + ["late"] * 95})
    report = treecli.cross_validate(data, "j48", time="day")
    # Each block of 20 gets the majority of those before it, which is "early" for the first two.
    assert report.accuracy == pytest.approx((5 + 0 + 3 * 20) / 100)


def test_tuning_by_time_does_not_reward_learning_from_the_future():
    """Each day has its own code and class. Small leaves can recall a day's class, but not foretell it."""
    random, day = np.random.default_rng(0), np.arange(600) // 10
    codes, rare = random.permutation(60), np.arange(60) % 4 == 3
    data = pd.DataFrame({"day": day, "x": codes[day] + 0.5, "y": np.where(rare[day], "rare", "usual")})
    options = {"time": "day", "ignore": "day", "split": 80, "prune": "none", "tune": True, "grid": "M=1,400"}
    assert set(treecli.cross_validate(data, "cart", **options).predictions().predicted) == {"usual"}


@pytest.mark.parametrize("days", [3, 4])
def test_tuning_by_time_works_on_few_times(days):
    data = pd.DataFrame({"day": np.arange(120) * days // 120, "x": [0, 1] * 60, "y": ["a", "b"] * 60})
    assert treecli.cross_validate(data, "j48", time="day", folds=days - 1, tune=True, grid="M=100,2").accuracy == 1


def test_a_row_without_a_time_is_refused():
    with pytest.raises(treecli.DataError, match="missing in"):
        treecli.cross_validate(CHURN, time="charges")


def test_drift_sets_each_segment_beside_its_training_rows():
    model, later = treecli.train(CHURN, "segments", max_leaves=4), churn_table(600, 2).query("tenure < 30")
    report = model.evaluate(later)
    for prefix, data in ("training_", CHURN), ("", later):
        groups = (data.churn == "Yes").groupby(model.predict(data, segment=True).segment)
        found = {row["segment"]: row for row in report.segments if row[f"{prefix}share"]}
        assert {n: row[f"{prefix}rate"] for n, row in found.items()} == pytest.approx(dict(groups.mean()))
        assert {n: row[f"{prefix}share"] for n, row in found.items()} == pytest.approx(dict(groups.size() / len(data)))
    assert "Rate then" in report.export()


def test_drift_of_a_numeric_target(cli, tmp_path):
    cli("train", DATASETS / "cpu.arff", "-o", tmp_path / "m.json")
    report = json.loads(cli("evaluate", "--model", tmp_path / "m.json", DATASETS / "cpu.arff", "--format", "json").out)
    assert [row["mean"] for row in report["segments"]] == pytest.approx(
        [row["training_mean"] for row in report["segments"]]
    )


def test_weight_of_evidence_by_hand():
    data = pd.DataFrame({"x": [1] * 10 + [2] * 10 + [None] * 2, "y": [*"p" + "n" * 9 + "p" * 5 + "n" * 7]})
    binned = treecli.discretize(data, method="width", bins=2, positive="p")
    found, positive, other = binned.evidence(), np.array([1, 5, 0.5]) / 6, np.array([9, 5, 2.5]) / 16
    assert found.rate.tolist() == [0.1, 0.5, 0]
    assert found.woe.tolist() == pytest.approx(np.log(positive / other))
    assert found.information_value[0] == pytest.approx(((positive - other) * np.log(positive / other)).sum())
    assert f"Information value {found.information_value[0]:.4f}" in binned.export()
