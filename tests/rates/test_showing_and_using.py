import doctest
import io
import re
import shlex
import sqlite3

import pandas as pd
import pytest
from churn import churn_table, write_files
from helpers import DATASETS, ROOT

import treecli

CHURN = churn_table(1200)


@pytest.fixture(scope="module")
def model():
    return treecli.train(CHURN.drop(columns="account"), "segments", max_leaves=6)


def test_the_recipe_in_the_manual(cli, tmp_path, monkeypatch):
    page = (ROOT / "docs" / "rates.md").read_text("utf-8")
    recipe, *printed = re.findall(r"```(?:sh|text)\n([^`]*)```", page.split("\n## ")[1])
    monkeypatch.chdir(tmp_path)
    write_files()
    runs = [cli(*shlex.split(line.partition(" > ")[0])[1:]) for line in recipe.splitlines()]
    assert [run.status for run in runs] == [0] * 5
    tree, picture, estimate, calls, query = (run.out for run in runs)
    for expected, found in zip(printed, (tree, estimate, calls), strict=True):
        assert doctest.OutputChecker().check_output(expected, found, doctest.ELLIPSIS), found
    assert "<svg" in picture
    pd.read_csv("next-month.csv").to_sql("customers", database := sqlite3.connect(":memory:"))
    listed = pd.read_csv(io.StringIO(calls)).set_index("account")
    queried = pd.read_sql(query, database).set_index("account").loc[listed.index]
    assert (len(listed), queried.segment.tolist()) == (50, listed.segment.tolist())
    assert queried.p_Yes.tolist() == pytest.approx(listed.p_Yes.tolist(), abs=1e-6)


def test_segments_show_the_rarer_class_with_the_numbers_and_rates_of_predict(model):
    leaves = re.findall(r"#(\d+) rate ([\d.]+)%, lift [\d.]+ \((\d+) of (\d+) rows", model.export())
    given = model.predict(CHURN, segment=True, probabilities=True).assign(left=CHURN.churn == "Yes")
    assert leaves == [
        (str(number), f"{100 * rows.p_Yes.iloc[0]:.1f}", str(rows.left.sum()), str(len(rows)))
        for number, rows in given.groupby("segment")
    ]
    assert "shrunk toward a forest's" in model.export()
    assert "churn = No" in model.export(positive="No")


def test_segments_of_many_classes_and_of_numbers(tmp_path):
    assert re.search(r"#1 Iris-setosa at \S+%", treecli.train(DATASETS / "iris.arff", "segments").export())
    treecli.train(DATASETS / "cpu.arff", "segments").save(tmp_path / "m.json")
    assert "shrunk toward a forest's" in treecli.load(tmp_path / "m.json").export()


def test_a_saved_model_takes_a_positive_class_on_every_command(cli, tmp_path):
    data, path = DATASETS / "diabetes.arff", tmp_path / "m.json"
    assert "--positive LABEL shows rates" in cli("train", data, "-o", path).out
    for command in ["show", path], ["rules", path], ["evaluate", "--model", path, data], ["explain", data]:
        assert "class = tested_positive" in cli(*command, "--positive", "tested_positive").out
    assert "--positive" in cli("predict", path, data, "--top", 5).err
    assert cli("predict", path, data, "--top", 5, "--positive", "tested_positive").out.count("\n") == 6


@pytest.mark.parametrize(("classes", "positive"), [([False, True], False), ([0, 1], 0), ([0, 1], 1.0)])
def test_the_positive_class_may_be_a_python_value(classes, positive):
    model = treecli.train(pd.DataFrame({"x": [*"ab"] * 5, "y": classes * 5}), positive=positive)
    assert model.rules().rate.tolist() == [float(own == positive) for own in classes]


@pytest.mark.parametrize(("top", "count"), [("10%", 120), ("0.01%", 1), (7, 7), (5000, 1200), ("100%", 1200)])
def test_the_top_rows_come_highest_first_and_ties_in_file_order(model, monkeypatch, top, count):
    monkeypatch.setattr("treecli.api.prediction.MOST_PROBABILITIES", 500)
    data = CHURN.set_axis(CHURN.index * 2)
    whole = model.predict(data, keep="account", probabilities=True, why=True)
    expected = whole.sort_values("p_Yes", ascending=False, kind="stable")[:count]
    pd.testing.assert_frame_equal(model.predict(data, keep="account", probabilities=True, why=True, top=top), expected)
    assert model.predict(data, top=top).row.tolist() == (expected.index // 2 + 1).tolist()


@pytest.mark.parametrize("top", ["0", "0%", "101%", "-3", "0.1", "ten", ""])
def test_a_top_that_is_no_count_or_share_is_refused(model, top):
    with pytest.raises(treecli.OptionError, match="10%"):
        model.predict(CHURN, top=top)


def test_the_top_of_a_numeric_target():
    model = treecli.train(DATASETS / "cpu.arff")
    every = model.predict(DATASETS / "cpu.arff").predicted
    assert model.predict(DATASETS / "cpu.arff", top=9).predicted.tolist() == every.nlargest(9).tolist()


def test_a_threshold(model):
    given = model.predict(CHURN, threshold=0.2, probabilities=True)
    assert (given.predicted == "Yes").tolist() == (given.p_Yes >= 0.2).tolist()


def test_tests_read_as_people_say_them(tmp_path):
    days = ["2024-01-01", "2024-01-02"]
    rows = [(plan, flag, day) for plan in "abc" for flag in (0, 1) for day in days] * 5
    data = pd.DataFrame(rows, columns=["plan", "flag", "day"])
    data["y"] = [plan if plan != "c" else "cd"[day == days[1]] if flag else "e" for plan, flag, day in rows]
    data.to_csv(tmp_path / "d.csv", index=False)
    treecli.train(tmp_path / "d.csv", "cart", prune="none").save(tmp_path / "m.json")
    model = treecli.load(tmp_path / "m.json")
    for text in model.export(), model.to_rules().export():
        assert all(test in text for test in ("plan = a", "plan = b", "plan = c", "flag = 1", "day > 2024-01-01"))
        assert not re.search("!=|not in|T12", text)
    assert all(test in model.export("weka") for test in ("!=", "flag > 0.5", "T12:00"))


def test_one_line_closes_a_model_of_little_use(cli):
    def last(*command):
        return cli(command[0], DATASETS / f"{command[1]}.arff", *command[2:]).out.splitlines()[-1]

    assert "too big to read" in last("train", "credit-g")
    assert "too big to read" in last("rules", "credit-g")
    assert "no better than always predicting good" in last("train", "credit-g", "-M", 400)
    assert "no better than the baseline" in last("evaluate", "credit-g", "--learner", "oner")
    assert last("train", "iris").startswith("5 leaves")
    assert "baseline" not in last("evaluate", "credit-g", "--balance")


@pytest.mark.parametrize(("command", "learner"), [("train", "compact"), ("train", "segments"), ("rules", "pruned")])
def test_the_closing_line_never_offers_the_learner_in_use(cli, monkeypatch, command, learner):
    monkeypatch.setattr("treecli.render.summary.MOST_TO_READ", 1)
    last = cli(command, DATASETS / "iris.arff", "--learner", learner).out.splitlines()[-1]
    assert last.startswith("This is too big to read; try") and learner not in last
