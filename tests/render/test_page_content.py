"""What the HTML page is given to draw."""

import json
import re

import numpy as np
import pytest
from helpers import DATASETS, dataset, random_table, train

from treecli.analysis.trace import InductionTrace, weights_at
from treecli.data.sample import Sample
from treecli.learn.spec import LearnerSpec
from treecli.render import page
from treecli.render.page import explanation
from treecli.render.view import View

SETTINGS = [
    {},
    {"min_leaf": 1, "confidence": 0.05},
    {"binary_splits": True},
    {"reduced_error": True},
    {"learner": "cart"},
]


def content_of(html):
    return json.loads(re.search(r'type="application/json">(.*?)</script>', html)[1])


def kept_rules(content):
    """For each node that is not faded: its conditions, what it says, and how many rows reach it."""
    paths = []
    for node in content["tree"]["nodes"]:
        paths.append([*(paths[node["parent"]] if paths else []), node["condition"]])
        if not node.get("cut"):
            yield paths[-1], node["title"], node["lines"], node["reached"]


@pytest.mark.parametrize("source", ["labor", "soybean", *range(40)])
def test_what_is_drawn_as_kept_is_the_final_tree(source):
    table, options = (dataset(source), {}) if isinstance(source, str) else (random_table(source), SETTINGS[source % 5])
    trace, view = InductionTrace(LearnerSpec.of(**options), Sample.of(table)), View(rows=table)
    drawn, final = content_of(page.of_explanation(trace, view)[0]), content_of(page.of_model(trace.final, view)[0])
    assert list(kept_rules(drawn)) == list(kept_rules(final))
    noted = [int(re.match(r"Node (\d+)", box["notes"][0])[1]) for box in drawn["tree"]["nodes"] if "notes" in box]
    assert sorted(noted) == list(range(len(trace.grown)))


def test_the_branches_that_raising_removed_are_faded(cli):
    boxes = content_of(cli("explain", DATASETS / "labor.arff", "--format", "html").out)["tree"]["nodes"]
    assert [box.get("cut") for box in boxes if box["condition"].startswith("longterm")] == [True, True]
    assert [box.get("cut") for box in boxes if box["condition"].startswith("statutory")] == [None, None]


@pytest.mark.parametrize("saved", [False, True])
def test_the_rows_of_a_test_file_have_the_columns_that_the_tree_does_not_test(cli, tmp_path, saved):
    iris, model = DATASETS / "iris.arff", tmp_path / "model.json"
    cli("train", iris, "-o", model)
    run = cli("evaluate", iris, *(["--model", model] if saved else ["-T", iris]), "--format", "html", "--rows")
    assert content_of(run.out)["rows"]["cells"][1] == ["1", "5.1", "3.5", "1.4", "0.2", "Iris-setosa"]


def test_a_test_file_may_still_lack_a_column_that_the_tree_does_not_test(cli):
    test = b"sepalwidth,petallength,petalwidth,class\n3.5,1.4,0.2,Iris-setosa\n"
    run = cli("evaluate", DATASETS / "iris.arff", "-T", "-", "--format", "html", "--rows", stdin=test)
    assert content_of(run.out)["rows"]["cells"][1] == ["1", "?", "3.5", "1.4", "0.2", "Iris-setosa"]


@pytest.mark.parametrize("seed", range(12))
def test_a_node_counts_each_row_that_reaches_it_once(seed):
    table = random_table(seed, missing=0.3)
    model = train(table, unpruned=True)
    for node in content_of(page.of_model(model, View(rows=table))[0])["tree"]["nodes"]:
        if node["id"] >= 0:
            shares = weights_at(model.hypothesis, node["id"], Sample.of(table), table.all_rows(), np.ones(len(table)))
            assert node["reached"] == np.count_nonzero(shares)


@pytest.mark.parametrize("command", [["train"], ["explain"], ["evaluate"], ["evaluate", "--learner", "ripper"]])
def test_rows_are_there_only_when_asked_for(cli, command):
    arguments = *command, DATASETS / "weather.arff", "--format", "html"
    assert '"96"' in cli(*arguments, "--rows").out
    assert '"96"' not in cli(*arguments).out
    assert str(DATASETS) not in cli(*arguments, "--rows").out


def test_past_its_limits_the_page_says_what_it_leaves_out(cli, monkeypatch):
    monkeypatch.setattr(explanation, "MOST_SEARCHED_CELLS", 1)
    monkeypatch.setattr(explanation, "MOST_REMOVED", 2)
    nodes = content_of(cli("explain", DATASETS / "credit-g.arff", "--format", "html").out)["tree"]["nodes"]
    notes = " ".join(note for node in nodes for note in node.get("notes", ()))
    assert sum("candidates" in node for node in nodes) == explanation.LEAST_SEARCHES
    assert len({node["parent"] for node in nodes if node.get("cut")}) == 2
    assert "`treecli explain --node" in notes
    assert "leaves out the small branches" in notes
