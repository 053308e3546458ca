"""Every view of a model of a numeric target. Expected figures are worked out here from the rows."""

import csv
import io
import json
import re
from xml.etree import ElementTree

import numpy as np
import pytest
from helpers import DATASETS

from treecli.render.digits import Digits

TARGETS = np.array([1, 2, 3, 2, 1, 3, 11, 13, 12, 14, 10, 12.0])
CPU = DATASETS / "cpu.arff"


@pytest.fixture
def steps(tmp_path):
    """Write a file in which x parts the first six targets from the others."""

    def write(targets=TARGETS, name="steps.arff"):
        rows = "".join(f"{x},{'ab'[x % 2]},{float(y)!r}\n" for x, y in enumerate(targets))
        path = tmp_path / name
        path.write_text(f"@relation s\n@attribute x real\n@attribute c {{a,b}}\n@attribute y real\n@data\n{rows}")
        return path

    return write


@pytest.mark.parametrize(("scale", "offset"), [(1, 0), (1e-9, 0), (1, 1e9), (1e20, 0), (-1e4, 0)])
def test_a_leaf_has_its_mean_rows_and_spread_at_any_scale(cli, steps, scale, offset):
    targets = TARGETS * scale + offset
    text = cli("train", steps(targets), "--learner", "stump").out
    leaves = re.findall(r": (\S+) \((\d+) rows, sd (\S+)\)", text)
    expected = [(part.mean(), 6, part.std()) for part in (targets[:6], targets[6:])]
    for found, (mean, rows, deviation) in zip(leaves, expected, strict=True):
        assert (float(found[0]), float(found[2])) == pytest.approx((mean, deviation), abs=0.006 * abs(scale), rel=0)
        assert int(found[1]) == rows
    assert float(re.search(r"training RMSE (\S+)", text)[1]) == pytest.approx(abs(scale) * (14 / 12) ** 0.5, 0.01, 0)


def test_digits():
    assert Digits(100, 160).mean(105.6221, 160) == "106"
    assert Digits(1e5, 8e4).mean(180921.2, 3e4) == "180921"
    assert Digits(1e3, 1e5).mean(1.2345, 0.05) == "1.234"
    assert Digits(2e7, 1.5e8).mean(0.0512, 0.028) == "0.051"  # One row has 999999999.
    assert Digits(23.5, 9).mean(3e-15, 0) == "0"
    assert Digits(0.125, 0).mean(0.125, 0) == "0.125"


def test_a_constant_target(cli, steps):
    data = steps([2.5] * 12), "--numeric", "y"
    assert "y: 2.5 (12 rows, sd 0)" in cli("train", *data).out
    assert "all its rows have the same target" in cli("explain", *data).out
    assert json.loads(cli("inspect", *data, "--format", "json").out)["ranking"][0]["score"] == 0


@pytest.mark.parametrize("name", ["weka", "dot", "svg", "html"])
def test_each_format_of_a_tree_has_the_means(cli, steps, tmp_path, name):
    shown = cli("train", steps(TARGETS + 0.25), "--learner", "stump", "--format", name, "-o", tmp_path / "m.json").out
    assert {"2.25", "12.25"} <= set(re.findall(r"[\d.]+", shown))
    assert cli("show", tmp_path / "m.json", "--format", name).out == shown


def test_rules_are_measured_on_a_test_file(cli, steps):
    test = TARGETS[:6] + 3
    out = cli("rules", steps(), "--max-depth", 1, "-T", steps(test, "test.arff"), "--format", "csv").out
    first, second = csv.DictReader(io.StringIO(out))
    expected = [2, 6, 1, test.mean(), test.std(), np.sqrt(((test - 2) ** 2).mean())]
    names = "then", "coverage", "support", "mean", "deviation", "rmse"
    assert [float(first[name]) for name in names] == pytest.approx(expected)
    assert [second[name] for name in names] == ["12", "0", "0", "", "", ""]


@pytest.mark.parametrize("name", ["text", "weka", "markdown", "json", "csv"])
def test_rules_can_be_sorted_by_their_mean(cli, steps, name):
    out = cli("rules", steps(), "--max-depth", 1, "--sort", "mean", "--format", name).out
    assert out.index("x > 5.5") < out.index("x <= 5.5")


@pytest.mark.parametrize("flags", ["--only-class 3", "--min-confidence 0.5", "--sort lift", "--sort class"])
def test_a_filter_that_needs_classes_is_refused_by_name(cli, steps, flags):
    run = cli("rules", steps(), *flags.split())
    assert (run.status, run.out) == (2, "")
    assert flags.split()[0] in run.err
    assert "needs classes" in run.err


def test_why_names_the_rule(cli, steps, tmp_path):
    cli("train", steps(), "--max-depth", 1, "-o", tmp_path / "m.json")
    assert cli("predict", tmp_path / "m.json", steps(), "--why").out.splitlines()[-1] == "12,rule 2: x > 5.5"


def test_inspect_ranks_by_the_share_of_the_variance_removed(cli, steps):
    profile = json.loads(cli("inspect", steps(), "--format", "json").out)
    within = [(TARGETS[:6].var() + TARGETS[6:].var()) / 2, (TARGETS[::2].var() + TARGETS[1::2].var()) / 2]
    assert [entry["name"] for entry in profile["ranking"]] == ["x", "c"]
    assert [entry["score"] for entry in profile["ranking"]] == pytest.approx(1 - within / TARGETS.var())
    assert "--criterion gini needs classes" in cli("inspect", steps(), "--criterion", "gini").err


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("train", "What the model predicts"),
        ("explain", "Root mean squared error"),
        ("explain --attribute MMAX", "Variance reduction against threshold"),
        ("discretize --method width", "Rows"),
    ],
)
def test_plots(cli, tmp_path, command, expected):
    name, *flags = command.split()
    assert cli(name, CPU, *flags, "--plot", tmp_path / "plot.svg").status == 0
    assert any(expected in text for text in ElementTree.parse(tmp_path / "plot.svg").getroot().itertext())


@pytest.mark.parametrize(("learner", "expected"), [("stump", '"title":"961"'), ("forest -I 3", "3 trees with")])
def test_the_page_of_an_evaluation_has_the_model(cli, learner, expected):
    assert expected in cli("evaluate", CPU, "--learner", *learner.split(), "--format", "html").out
