"""Weights and values near the limits of floating point."""

import json

import numpy as np
import pytest
from helpers import INPUTS


def test_cart_takes_revenues_as_weights(cli):
    run = cli("train", INPUTS / "heavy-weights.csv", "--weight", "revenue", "--learner", "cart")
    assert (run.status, run.out.startswith("cart on")) == (0, True)


@pytest.mark.parametrize("learner", ["cart", "cart --holdout 30", "j48 -R"])
def test_pruning_on_held_out_rows_ignores_the_unit_of_weight(cli, tmp_path, learner):
    random = np.random.default_rng(0)
    values, weights = random.random(200).round(3), random.uniform(1, 10, 200)
    classes = np.where((values > 0.4) ^ (random.random(200) < 0.1), "b", "a")
    predictions = []
    for unit in 2**10, 2**40:
        rows = (f"{weight * unit},{value},{y}\n" for weight, value, y in zip(weights, values, classes, strict=True))
        (tmp_path / "data.csv").write_text("w,x,y\n" + "".join(rows))
        model = cli("train", tmp_path / "data.csv", "--weight", "w", "--learner", learner, "-o", "-").out
        predictions.append(cli("predict", "-", tmp_path / "data.csv", "--why", stdin=model.encode()).out)
    assert predictions[0] == predictions[1] != ""


def cuts_of(cli, source, *options, **stdin):
    run = cli("discretize", source, "--cuts", "-", *options, **stdin)
    assert run.status == 0
    return json.loads(run.out)["cuts"]["x"]


@pytest.mark.parametrize("method", ["width", "kmeans"])
def test_infinities_join_the_outer_bins(cli, method):
    assert cuts_of(cli, INPUTS / "infinities.csv", "--method", method, "--bins", 2) == [1.5]


def test_a_range_too_wide_for_a_float_has_equal_bins(cli):
    cuts = cuts_of(cli, "-", "--method", "width", "--bins", 4, stdin=b"x,y\n-1.6e308,a\n1.6e308,b\n")
    assert cuts == pytest.approx([-8e307, 0, 8e307], abs=1e295)
