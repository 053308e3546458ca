"""What the HTML page is given to draw."""

import json
import re

import pytest
from helpers import DATASETS, dataset, random_table

from treecli.analysis.trace import InductionTrace
from treecli.data.sample import Sample
from treecli.learn.spec import LearnerSpec
from treecli.render import page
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
    """For each box that is not faded: its conditions, its verdict, and the rows that light up."""
    paths = []
    for box in content["boxes"]:
        paths.append([*(paths[box["parent"]] if paths else []), box["condition"]])
        if not box.get("cut"):
            first, last = box["span"]
            yield paths[-1], box["outcome"], [any(first <= s <= last for s in row) for row in content["rows"]["stops"]]


@pytest.mark.parametrize("source", ["labor", "soybean", *range(40)])
def test_what_is_drawn_as_kept_is_the_final_tree(source):
    table, options = (dataset(source), {}) if isinstance(source, str) else (random_table(source), SETTINGS[source % 5])
    trace, view = InductionTrace(LearnerSpec.of(**options), Sample.of(table)), View(rows=table)
    drawn, final = content_of(page.of_explanation(trace, view)[0]), content_of(page.of_model(trace.final, view)[0])
    assert list(kept_rules(drawn)) == list(kept_rules(final))
    noted = [int(re.match(r"Node (\d+)", box["notes"][0])[1]) for box in drawn["boxes"] if "notes" in box]
    assert sorted(noted) == list(range(len(trace.grown)))


def test_the_branches_that_raising_removed_are_faded(cli):
    boxes = content_of(cli("explain", DATASETS / "labor.arff", "--format", "html").out)["boxes"]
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
