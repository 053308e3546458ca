"""For each command, the API gives the same result."""

import io
import json
import pickle
import tracemalloc
from inspect import signature

import arff
import numpy as np
import pandas as pd
import pytest

import treecli
from treecli.api.parameters.arguments import in_keywords
from treecli.learn.catalog import ANY_TARGET, LEARNERS, learners_for, options_of

IRIS, LABOR, WEATHER = (treecli.sample(name) for name in ("iris", "labor", "weather"))
SAMPLE_OF = {"nominal": LABOR, "numeric": treecli.sample("cpu")}
EVERY_LEARNER = [(learner, target) for target in ANY_TARGET for learner in learners_for(target)]


def frame_of(path):
    loaded = arff.loads(path.read_text())
    return pd.DataFrame(loaded["data"], columns=[name for name, _ in loaded["attributes"]])


def csv_of(run):
    assert run.status == 0, run.err
    return pd.read_csv(io.StringIO(run.out))


def assert_same(frame, expected):
    pd.testing.assert_frame_equal(frame, expected, check_dtype=False, atol=1e-6)


@pytest.mark.parametrize(("learner", "target"), EVERY_LEARNER)
def test_train_rules_predict_and_evaluate(cli, tmp_path, learner, target):
    data, saved = SAMPLE_OF[target], tmp_path / "model.json"
    model = treecli.train(data, learner)
    command = "rules" if LEARNERS[learner].family == "rules" else "train"
    assert f"{model}\n" == cli(command, data, "--learner", learner, "-o", saved).out
    assert f"{treecli.load(saved).export('json')}\n" == cli("show", saved, "--format", "json").out
    flags = ["--probabilities"] * (target == "nominal")
    expected = csv_of(cli("predict", saved, data, "--keep", "2", *flags))
    predicted = model.predict(data, probabilities=bool(flags), keep=2)
    assert_same(predicted.astype({expected.columns[0]: float}), expected)
    assert model.evaluate(data).to_dict() == json.loads(cli("evaluate", "-l", saved, data, "--format", "json").out)
    assert "<script" not in model._repr_html_()


@pytest.mark.parametrize("target", ANY_TARGET)
def test_cross_validation_and_its_predictions(cli, target):
    report = treecli.cross_validate(SAMPLE_OF[target], folds=3, seed=7)
    command = ("evaluate", SAMPLE_OF[target], "-x", 3, "-s", 7)
    assert f"{report}\n" == cli(*command).out
    assert_same(report.predictions(), csv_of(cli(*command, "--predictions", "-")))


def test_a_test_file(cli):
    assert (
        f"{treecli.train_and_test(IRIS, IRIS, 'oner')}\n" == cli("evaluate", IRIS, "-T", IRIS, "--learner", "oner").out
    )


@pytest.mark.parametrize("target", ANY_TARGET)
def test_the_rules_of_a_tree(cli, target):
    data = SAMPLE_OF[target]
    tree = treecli.train(data)
    assert f"{tree.to_rules().export('csv')}\n" == cli("rules", data, "--format", "csv").out
    assert_same(tree.rules(test=data).reset_index(), csv_of(cli("rules", data, "-T", data, "--format", "csv")))


def test_tuning(cli):
    tuned = treecli.train(IRIS, tune=True, grid={"min_leaf": [2, 20], "confidence": [0.1, 0.5]})
    assert f"{tuned}\n" == cli("train", IRIS, "--tune", "M=2,20 C=0.1,0.5").out


def test_an_experiment(cli, tmp_path):
    learners = ["j48", {"learner": "j48", "min_leaf": 10}, "oner"]
    comparison = treecli.experiment([IRIS, LABOR], learners, runs=2, folds=3, metric="auc", jobs=1)
    named = ["--learner", "j48", "--learner", "j48 -M 10", "--learner", "oner"]
    assert f"{comparison}\n" == cli("evaluate", IRIS, LABOR, *named, "--runs", 2, "-x", 3, "--metric", "auc").out
    assert pickle.loads(pickle.dumps(comparison)).results == comparison.results
    data = {"iris": frame_of(IRIS), "gone.v2": tmp_path / "gone.csv"}
    with pytest.warns(treecli.Notice, match="cannot read it"):
        of_frames = treecli.experiment(data, learners, runs=2, folds=3, metric="auc", jobs=1)
    assert (of_frames.results, list(of_frames.errors)) == (comparison.results[:3], ["gone.v2"])


def test_explain_inspect_and_sample(cli):
    explanation = treecli.explain(WEATHER, min_leaf=1)
    assert f"{explanation}\n" == cli("explain", WEATHER, "-M", 1).out
    expected = cli("explain", WEATHER, "-M", 1, "--node", 1, "--attribute", "humidity").out
    assert f"{explanation.export(node=1, attribute='humidity')}\n" == expected
    profile = treecli.inspect(LABOR, criterion="gini")
    assert profile.to_dict() == json.loads(cli("inspect", LABOR, "--criterion", "gini", "--format", "json").out)
    assert profile.rows == 57
    assert IRIS.read_text() == cli("sample", "iris").out


def test_discretize(cli, tmp_path):
    bins = treecli.discretize(IRIS, method="width", bins=3, columns=[1, 2])
    command = ("discretize", IRIS, "--method", "width", "-B", 3, "-R", "1,2")
    for format in ("arff", "csv", "text"):
        assert f"{bins.export(format)}\n" == cli(*command, "--format", format).out
    assert_same(bins.to_frame().astype(str), csv_of(cli(*command, "--format", "csv")).iloc[:, :2])
    bins.save(tmp_path / "cuts.json")
    assert treecli.discretize(frame_of(IRIS), apply=tmp_path / "cuts.json").cuts == bins.cuts


PLOTS = {
    "train": lambda: treecli.train(IRIS).plot(IRIS),
    "evaluate": lambda: treecli.cross_validate(IRIS).plot(),
    "explain": lambda: treecli.explain(IRIS).plot(),
    "discretize": lambda: treecli.discretize(IRIS).plot(),
}


@pytest.mark.parametrize("command", PLOTS)
def test_plots(cli, tmp_path, command):
    assert cli(command, IRIS, "--plot", tmp_path / "plot.png").status == 0
    assert PLOTS[command]()._repr_png_() == (tmp_path / "plot.png").read_bytes()


@pytest.mark.parametrize(
    "costs",
    [
        [[0, 1], [5, 0]],
        np.array([[0, 5], [1, 0]]).T,
        {"no": {"no": 0, "yes": 5}, "yes": {"no": 1, "yes": 0}},
        pd.DataFrame([[0, 5], [1, 0]], ["no", "yes"], ["no", "yes"]),
    ],
)
def test_a_cost_matrix_can_be_an_object(costs, tmp_path):
    assert treecli.train(WEATHER, "zeror").evaluate(WEATHER, cost_matrix=costs).total_cost == 5 * 5
    treecli.train(WEATHER, "zeror", cost_matrix=costs, minimize_cost=True).save(tmp_path / "model.json")
    assert treecli.load(tmp_path / "model.json").evaluate(WEATHER).total_cost == 9 * 1


def test_attribute_costs_and_validation_rows_can_be_objects(tmp_path):
    frame, costs = frame_of(IRIS), {"petalwidth": 90, "petallength": 9, "sepalwidth": 1, "sepallength": 1}
    frame[1::2].to_csv(tmp_path / "rows.csv", index=False)
    (tmp_path / "costs").write_text("\n".join(f"{name},{cost}" for name, cost in costs.items()))
    files = {"validation": tmp_path / "rows.csv", "attribute_costs": tmp_path / "costs"}
    model = treecli.train(frame[::2], reduced_error=True, validation=frame[1::2], attribute_costs=costs)
    assert model.export("weka") == treecli.train(frame[::2], reduced_error=True, **files).export("weka")
    assert model.export("weka") != treecli.train(frame[::2], reduced_error=True).export("weka")


@pytest.mark.parametrize(
    "costs", [[[0, 1]], [[0, 1], [np.nan, 0]], {"yes": [0, 1], "maybe": [1, 0]}, [["a"]], object()]
)
def test_bad_costs_are_named(costs):
    with pytest.raises(treecli.DataError, match=r"^cost_matrix: "):
        treecli.cross_validate(WEATHER, cost_matrix=costs)


MISTAKES = {
    "cost_matrix needs minimize_cost": lambda: treecli.train(WEATHER, cost_matrix="[0 1; 5 0]"),
    "no option cls": lambda: treecli.train(WEATHER, cls="play"),
    "self is not an option of predict": lambda: treecli.train(WEATHER).predict(WEATHER, self=1),
    "cannot be the name of a file": lambda: treecli.train("a\0b"),
    "cannot be the name": lambda: treecli.train(WEATHER).save("a\0b"),
    "cannot be the": lambda: treecli.load("a\ud800b"),
    "probabilities needs a class": lambda: treecli.train(SAMPLE_OF["numeric"]).predict(IRIS, probabilities=True),
    "jobs must be at least 1": lambda: treecli.train(WEATHER, jobs=0),
    "and not ripper": lambda: treecli.explain(WEATHER, "ripper"),
}


@pytest.mark.parametrize("words", MISTAKES)
def test_a_mistake_is_named(words):
    with pytest.raises(treecli.OptionError, match=words):
        MISTAKES[words]()


def test_messages_name_keywords_but_leave_the_users_text():
    message = "-M (--min-leaf) and --class clash in '--odd name' of --odd.csv; the model's --no-header won't help"
    expected = "min_leaf and target clash in '--odd name' of --odd.csv; the model's header=False won't help"
    assert in_keywords(message) == expected
    with pytest.warns(treecli.Notice, match="^seed has no effect with preserve_order"):
        treecli.cross_validate(IRIS, split=50, preserve_order=True, seed=3)


def test_a_notice_points_at_the_callers_line():
    with pytest.warns(treecli.Notice, match="'id' is left out") as caught:
        treecli.train({"id": [1, 2, 3, 4], "x": [5, 5, 7, 7], "y": ["a", "a", "b", "b"]})
    assert {warning.filename for warning in caught} == {__file__}


@pytest.mark.parametrize(("learner", "target"), EVERY_LEARNER)
def test_signatures_name_every_option(learner, target):
    names = {option.name for option in options_of(learner, None, target)}
    for function in (treecli.train, treecli.cross_validate, treecli.train_and_test, treecli.experiment):
        parameters = signature(function).parameters
        assert names <= parameters.keys()
        assert all(p.annotation is not p.empty and p.kind is not p.VAR_KEYWORD for p in parameters.values())


def test_predicting_many_classes_holds_no_table_of_probabilities():
    classes, rows = 2000, 40_000
    model = treecli.train({"x": np.arange(2 * classes) // 2, "y": [f"c{i // 2}" for i in range(2 * classes)]}, "stump")
    tracemalloc.start()
    model.predict({"x": np.arange(rows) % classes}, jobs=1)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < rows * classes * 8 / 4
