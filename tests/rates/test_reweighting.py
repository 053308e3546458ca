import json

import numpy as np
import pytest
from churn import churn_table
from helpers import DATASETS, dataset, random_table, train

import treecli
from treecli.data.sample import Sample
from treecli.learn.reweighting import _reweighted, balancing_factors, cost_factors
from treecli.learn.spec import LearnerSpec
from treecli.models.storage.model import model_text, parse_model

CHURN = churn_table(1200).drop(columns=["account", "joined"])
WEIGHTINGS = [
    {"balance": True},
    {"cost_matrix": {"No": {"No": 0, "Yes": 1}, "Yes": {"No": 6, "Yes": 0}}, "cost_sensitive": True},
]


@pytest.mark.parametrize("weighting", WEIGHTINGS, ids=["balance", "costs"])
@pytest.mark.parametrize("learner", ["j48", "cart", "part", "ripper", "oner", "segments"])
def test_each_rule_counts_the_rows_that_it_decides(learner, weighting):
    data = CHURN.dropna()
    model = treecli.train(data, learner, positive="Yes", **weighting)
    rules, given = model.rules(), model.predict(data, segment=True, probabilities=True)
    actual = (data.churn == "Yes").groupby(given.segment).agg(["size", "mean"])
    assert rules.coverage[actual.index].tolist() == actual["size"].tolist()
    assert given.p_Yes.tolist() == pytest.approx(rules.rate[given.segment].tolist())
    if learner != "segments":  # Its rates are shrunk.
        assert rules.rate[actual.index].tolist() == pytest.approx(actual["mean"].tolist())
    assert rules.rate_lift.tolist() == pytest.approx((rules.rate / (data.churn == "Yes").mean()).tolist(), nan_ok=True)
    assert (given.predicted == "Yes").mean() > (given.p_Yes > 0.5).mean()


@pytest.mark.parametrize("learner", ["j48", "part", "segments", "forest", "bagging", "adaboost"])
def test_the_mean_probability_is_the_real_rate(learner):
    model = treecli.train(CHURN, learner, balance=True)
    assert model.predict(CHURN, probabilities=True).p_Yes.mean() == pytest.approx(
        (CHURN.churn == "Yes").mean(), abs=0.01
    )


@pytest.mark.parametrize("learner", ["j48", "cart", "part", "ripper", "pruned", "oner", "zeror", "bagging", "adaboost"])
@pytest.mark.parametrize("seed", range(3))
def test_it_decides_as_the_model_of_the_weighted_rows_does_and_is_saved_whole(learner, seed):
    table = random_table(seed, rows=150, missing=0.2)
    sample, model = Sample.of(table), train(table, learner, balance=True)
    weighted = LearnerSpec.of(learner).fit(_reweighted(sample, balancing_factors(sample))).predict(table)
    own, loaded = model.predict(table), parse_model(model_text(model).encode(), "model").predict(table)
    assert own.predicted.tolist() == weighted.predicted.tolist() == loaded.predicted.tolist()
    assert own.scores.tolist() == loaded.scores.tolist()
    if learner != "oner":  # It gives its class outright, unless it is reweighted.
        assert model.as_learned().predict(table).scores == pytest.approx(weighted.scores)


def test_cost_sensitive_learning_has_wekas_confusion_matrix():
    report = treecli.cross_validate(DATASETS / "credit-g.arff", cost_matrix="[0 1; 5 0]", cost_sensitive=True)
    assert (report.total_cost, report.confusion) == (658, [[372, 328], [66, 234]])


def test_wekas_layout_keeps_the_weighted_counts():
    model = treecli.train(DATASETS / "breast-cancer.arff", "zeror", balance=True)
    assert model.rules().confidence.item() == pytest.approx(201 / 286)
    stump = treecli.train(DATASETS / "weather.arff", "stump", balance=True)
    assert "(3.11)" in stump.export("weka")  # The four overcast days weigh 7/9 each.
    assert "yes (4)" in stump.export()


def test_only_what_a_mistake_costs_beyond_the_right_answer_counts():
    sample = Sample.of(dataset("credit-g"))
    factors = cost_factors(np.array([[0.0, 1], [0, -5]]), sample)
    assert factors == pytest.approx(np.array([1, 5]) * 1000 / (700 + 5 * 300))


def test_costs_that_leave_a_class_no_weight_are_refused(cli):
    run = cli("train", DATASETS / "credit-g.arff", "-m", "[0 0; 5 0]", "--cost-sensitive")
    assert (run.status, "'good'" in run.err) == (1, True)
    assert "needs --cost-matrix" in cli("train", DATASETS / "credit-g.arff", "--cost-sensitive").err


def test_a_balanced_model_of_version_1_predicts_as_it_did_and_says_that_its_counts_are_weighted(cli, tmp_path):
    table = dataset("breast-cancer")
    learned = train(table, balance=True).as_learned()
    document = json.loads(model_text(learned)) | {"version": 1}
    (tmp_path / "old.json").write_text(json.dumps(document))
    assert (
        treecli.load(tmp_path / "old.json").model.predict(table).scores.tolist()
        == learned.predict(table).scores.tolist()
    )
    assert "weighted by --balance" in cli("show", tmp_path / "old.json").out


def test_a_tree_that_is_grown_by_hand_is_saved_with_the_real_counts(cli, tmp_path):
    typed = f"split outlook\nsave {tmp_path / 'm.json'}\n".encode()
    cli("explain", DATASETS / "weather.arff", "--balance", "--interactive", stdin=typed)
    assert treecli.load(tmp_path / "m.json").rules().coverage.tolist() == [5, 4, 5]
