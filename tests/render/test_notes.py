"""The views of a model agree on its figures, and on what a reader must be told about them."""

import re

import pytest
from helpers import DATASETS

from treecli.render.words import percent, share_text


@pytest.mark.parametrize("layout", ["text", "markdown", "html"])
def test_a_rule_with_an_error_is_not_called_perfect(cli, layout):
    data = "x,y\n" + "a,no\n" * 3000 + "a,yes\n" + "b,yes\n" * 50
    printed = cli("rules", "-", "--learner", "oner", "--format", layout, stdin=data.encode()).out
    assert ">99.9%" in printed


def test_a_share_is_rounded_neither_to_none_nor_to_all():
    shares = 0, -1e-16, 1e-5, 0.99999, 1, 1.5
    assert list(map(percent, shares)) == ["0.00%", "0.00%", "<0.01%", ">99.99%", "100.00%", "150.00%"]
    assert [share_text(1 / 200), share_text(199 / 200)] == ["<1%", ">99%"]


@pytest.mark.parametrize(
    ("command", "grown"),
    [
        ("train", "tree"),
        ("train --format svg", "tree"),
        ("rules --learner tree", "tree"),
        ("rules --learner part", "rules"),
        ("rules --learner part --format markdown", "rules"),
        ("rules --learner part --format html", "rules"),
    ],
)
def test_counts_that_leave_out_the_pruning_rows_say_so(cli, command, grown):
    def printed(*flags):
        lines = cli(*command.split(), DATASETS / "diabetes.arff", *flags).out.splitlines()
        return " ".join(re.sub("</?text[^>]*>", "", line) for line in lines)

    assert f"of the 512 rows that the {grown} grew on, out of 768." in printed("--prune", "reduced-error")
    assert "grew on, out of" not in printed()


def test_rules_that_are_measured_on_test_rows_say_nothing_of_the_training_counts(cli):
    data = DATASETS / "diabetes.arff"
    assert "grew on" not in cli("rules", data, "--learner", "part", "-R", "--test", data).out


@pytest.mark.parametrize("command", ["train", "rules", "rules --format markdown", "rules --format html"])
def test_each_view_says_that_costs_decide(cli, command):
    run = cli(*command.split(), DATASETS / "weather.arff", "-m", "[0 1; 5 0]", "--minimize-cost")
    assert run.out.count("The class of least expected cost is predicted.") == 1


@pytest.mark.parametrize("command", ["rules", "evaluate --learner j48 --learner zeror"])
def test_users_text_is_no_markup_anywhere_in_markdown(cli, command):
    label = "<b>late</b> *a* [x](y)"
    data = "x,y\n" + f"0,{label}\n1,no\n" * 20
    printed = cli(*command.split(), "-", "--format", "markdown", "--positive", label, stdin=data.encode()).out
    prose = [line for line in printed.splitlines() if not line.startswith("|")]
    assert r"\<b>late\</b> \*a\* \[x\](y)" in " ".join(prose)
    assert label not in printed


@pytest.mark.parametrize(
    ("command", "measure"),
    [
        ("train --learner forest", "permutation"),
        ("train --learner bagging", "impurity"),
        ("rules --learner part", "coverage"),
    ],
)
def test_importance_says_what_it_measures(cli, command, measure):
    printed = cli(*command.split(), DATASETS / "iris.arff", "--importance").out
    assert re.search(f"Importance by {measure}\n(.*%.*\n)+These are shares of", printed)
