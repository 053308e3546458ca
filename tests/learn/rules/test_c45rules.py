import json
from dataclasses import replace

import numpy as np
import pytest
from helpers import DATASETS, dataset, random_table, train
from slow_j48 import SlowJ48

from treecli.data.sample import Sample
from treecli.kernels.constants import LEAF, THRESHOLD
from treecli.learn.spec import LearnerSpec


def leaves(tree, table, node=0, path=()):
    """Each leaf's class, and for each test on its way the rows that pass it."""
    if tree.kind[node] == LEAF:
        yield list(path), int(np.argmax(tree.counts[node] > tree.counts[node].max() - 1e-6))
        return
    for branch, child in enumerate(tree.children(node)):
        if tree.kind[node] == THRESHOLD:
            test = tree.attribute[node], ("<=", ">")[branch], tree.threshold[node]
        else:
            test = tree.attribute[node], "=", tree.values_of(node)[branch]
        yield from leaves(tree, table, child, (*path, test))


def covers(tests, table):
    covered = table.classes >= 0
    for position, sign, operand in tests:
        covered = covered & {"<=": np.less_equal, ">": np.greater, "=": np.equal}[sign](table.column(position), operand)
    return covered


def slow_rules(table, validation):
    """Return each rule's rows and class, by the steps in the textbook."""
    judge, extra = validation or table, SlowJ48(table).extra

    def judged(tests, own):
        rows = covers(tests, judge)
        weight, errors = judge.weights[rows].sum(), judge.weights[rows & (judge.classes != own)].sum()
        rate = np.inf if weight == 0 else (errors if validation else errors + extra(weight, errors)) / weight
        return round(rate, 12), -weight

    rules = []
    for tests, own in leaves(train(table, unpruned=True).hypothesis, table):
        while len(tests) > 1:
            rates = [judged(tests[:i] + tests[i + 1 :], own)[0] for i in range(len(tests))]
            if min(rates) > judged(tests, own)[0] or min(rates) == np.inf:
                break
            del tests[max(i for i, rate in enumerate(rates) if rate == min(rates))]
        rules += [(tests, own)] * bool(tests)
    left, listed = table.classes >= 0, []
    for tests, own in sorted(rules, key=lambda rule: judged(*rule)):
        rows = left & covers(tests, table)
        if rows.any() and np.bincount(table.classes[rows], table.weights[rows]).argmax() == own:
            listed.append((rows, own))
            left = left & ~rows
    rows = left if left.any() else table.classes >= 0
    return [*listed, (left, np.bincount(table.classes[rows], table.weights[rows]).argmax())]


@pytest.mark.parametrize("validated", [False, True])
@pytest.mark.parametrize("seed", range(20))
def test_the_rules_are_those_of_the_slow_twin(seed, validated):
    table = random_table(seed)
    validation = replace(table, weights=np.random.default_rng(seed).integers(3, size=len(table)) * 1.0)
    sample = replace(Sample.of(table), validation=Sample.of(validation) if validated else None)
    model = LearnerSpec.of("c45rules").fit(sample)
    expected, found = slow_rules(table, validation if validated else None), model.predict(table)
    assert model.hypothesis.outcomes.named.tolist() == [own for _, own in expected]
    for place, (rows, own) in enumerate(expected):
        assert ((found.reasons == place) & (table.classes >= 0)).tolist() == rows.tolist()
        assert set(found.predicted[rows]) <= {own}


def test_a_tree_of_one_leaf_gives_only_the_default():
    assert train(dataset("weather"), "c45rules", max_depth=0).hypothesis.conditions == ((),)


def test_explain_gives_each_condition_with_its_estimates(cli):
    shown = cli("explain", DATASETS / "weather.arff", "--learner", "c45rules").out
    rows = [line.split() for line in shown.splitlines()]
    # With no errors in n rows the estimate is 0.25 ** (1 / n), as in Quinlan's book.
    assert ["The", "whole", "rule", "2", "0", "50.00%"] in rows
    assert ["The", "whole", "rule", "3", "0", "63.00%"] in rows
    assert ["without", "outlook", "=", "sunny", "5", "1", "54.99%", "drop"] in rows


def test_explain_gives_the_errors_of_each_attribute_for_oner(cli):
    """These are the figures in Witten and Frank's table 4.1."""
    shown = json.loads(cli("explain", DATASETS / "weather.nominal.arff", "--learner", "oner", "--format", "json").out)
    errors = {tried["attribute"]: tried["errors"] for tried in shown["attributes"]}
    assert errors == {"outlook": 4, "temperature": 5, "humidity": 4, "windy": 5}


def test_explain_refuses_the_options_of_a_tree_for_rules(cli):
    assert (
        "--node is for the explanation of a tree"
        in cli("explain", DATASETS / "weather.arff", "--learner", "oner", "--node", 0).err
    )
