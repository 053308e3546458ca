import json

import pytest
from helpers import DATASETS, ROOT, table_of, train

from treecli.kernels.constants import LEAF


@pytest.mark.parametrize("answer", sorted((ROOT / "tests/weka/j48").iterdir()), ids=lambda path: path.stem)
def test_prints_what_weka_prints(cli, answer):
    name, *flags = answer.stem.split("_")
    arguments = [DATASETS / f"{name}.arff", *flags, *["--no-shuffle"] * ("-R" in flags), "--format", "weka"]
    tree, evaluation = answer.read_text().split("\n=== Stratified")
    assert cli("train", *arguments).out == tree
    ours, theirs = cli("evaluate", *arguments).out.split("=== Stratified")[1].splitlines(), evaluation.splitlines()
    if name == "soybean" or (name == "labor" and flags):  # Weka lets rounding noise break ties in the two areas
        ours, theirs = ([line[:75] for line in lines] for lines in (ours, theirs))
    assert ours == theirs


def test_weather_is_the_textbook_tree(cli):
    printed = cli("train", DATASETS / "weather.arff").out
    assert "humidity <= 75: yes (2)" in printed
    assert "5 leaves, 8 nodes" in printed
    result = json.loads(cli("evaluate", DATASETS / "weather.arff", "--format", "json").out)
    assert (result["correct"], result["instances"]) == (9, 14)


def test_a_row_without_a_class_moves_no_threshold(cli):
    data = (DATASETS / "weather.arff").read_bytes() + b"\nsunny,70,77,TRUE,?\n"
    assert "humidity <= 75" in cli("train", "-", stdin=data).out


def test_the_seed_chooses_the_rows_that_are_held_out(cli):
    trees = {cli("train", DATASETS / "soybean.arff", "-R", "-Q", seed).out for seed in (1, 2, 99)}
    assert len(trees) == 3


@pytest.mark.parametrize("scale", [1, 1e-6, 1e-300, 1e300])
def test_the_scale_of_an_attribute_does_not_matter(scale):
    tree = train(table_of([[x * scale for x in range(40)]], classes=[0] * 20 + [1] * 20)).hypothesis
    assert tree.threshold[0] == 19 * scale
    assert 19 * scale <= tree.shown[0] < 20 * scale


def test_a_heavy_row_counts_as_many():
    tree = train(table_of([[1, 2]], classes=[0, 1], weights=[50, 50])).hypothesis
    assert tree.counts[tree.kind == LEAF].tolist() == [[50, 0], [0, 50]]


@pytest.mark.parametrize(
    ("low", "high", "shown"), [(0.1234564, 0.2, 0.1234564), (0.1234567, 0.2, 0.123457), (0.1234567, 0.12347, 0.123457)]
)
def test_thresholds_have_as_many_digits_as_they_need(low, high, shown):
    assert train(table_of([[low] * 5 + [high] * 5], classes=[0] * 5 + [1] * 5)).hypothesis.shown[0] == shown
