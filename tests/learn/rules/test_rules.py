import csv
import io
import json
from dataclasses import replace

import numpy as np
import pytest
from helpers import DATASETS, ROOT, dataset, random_table, table_of, train

from treecli.analysis.rule_measures import measured_rules
from treecli.data.options import ReadOptions
from treecli.evaluate.resampling import Resampling
from treecli.evaluate.single import evaluate_learner
from treecli.learn.spec import LearnerSpec
from treecli.learn.tie_order import weka_order
from treecli.models.conditions import Bound, Condition
from treecli.models.outcomes import Distributions, Points
from treecli.models.rules import RuleSet
from treecli.models.storage.model import model_text, parse_model

ANSWERS = [path for name in ("part", "ripper", "oner") for path in sorted((ROOT / "tests/weka" / name).iterdir())]


def coverage(conditions, table, row):
    """The slow and obvious way."""
    part = 1.0
    for attribute, low, high, labels, negated, share, _ in conditions:
        value = table.column(attribute)[row]
        if value < 0 if labels is not None else np.isnan(value):
            part *= share
        elif labels is not None:
            part *= (value in labels) != negated
        else:
            part *= not low or value > low.value or (low.inclusive and value == low.value)
            part *= not high or value < high.value or (high.inclusive and value == high.value)
    return part


@pytest.mark.parametrize("answer", ANSWERS, ids=lambda path: f"{path.parent.name}-{path.stem}")
def test_prints_what_weka_prints(cli, answer):
    name, *flags = answer.stem.split("_")
    arguments = [DATASETS / f"{name}.arff", "--learner", answer.parent.name, *flags, "--format", "weka"]
    rules, evaluation = answer.read_text().split("\n=== Stratified")
    assert cli("rules", *arguments).out.startswith(rules)
    assert f"=== Stratified{evaluation}" in cli("evaluate", *arguments).out


def test_zeror_smooths_the_class_frequencies():
    table = dataset("weather")
    assert train(table, "zeror").predict(table).scores[0].tolist() == [10 / 16, 6 / 16]


@pytest.mark.parametrize("seed", range(20))
def test_wekas_sort_sorts(seed):
    keys = np.random.default_rng(seed).integers(5, size=3 * seed).tolist()
    assert [keys[position] for position in weka_order(keys)] == sorted(keys)


@pytest.mark.parametrize("scheme", ["list", "points"])
@pytest.mark.parametrize("seed", range(3))
def test_matching_agrees_with_a_plain_loop(seed, scheme):
    table, random = random_table(seed, rows=40, missing=0.2, classes=3), np.random.default_rng(seed)

    def condition():
        position, share = int(random.integers(6)), float(random.choice([0, 0.3]))
        if labels := table.schema.attributes[position].values:
            chosen = tuple(sorted({int(label) for label in random.integers(len(labels), size=2)}))
            return Condition(position, values=chosen, negated=bool(random.integers(2)), share=share)
        value = float(np.nan_to_num(random.choice(table.column(position))))
        return Condition(
            position, share=share, **{random.choice(["low", "high"]): Bound(value, value, bool(random.integers(2)))}
        )

    rules = (*(tuple(condition() for _ in range(7)) for _ in range(700)), ())
    counts, named = random.random((len(rules), 3)), random.integers(3, size=len(rules))
    outcomes = Distributions(counts) if scheme == "list" else Points(counts, named=named, points=np.full(len(rules), 2))
    body = RuleSet(rules, outcomes, ordered=scheme == "list")
    for row, found in enumerate(body.predict(table, table.all_rows())[0]):
        scores, left = np.zeros(3), 1.0
        for rule, votes in zip(rules, outcomes.votes, strict=True):
            part = coverage(rule, table, row)
            scores += left * part * votes
            left *= 1 - part * (scheme == "list")
        expected = scores if scheme == "list" else np.exp(scores / 10) / np.exp(scores / 10).sum()
        assert found == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("tree", ["j48", "cart"])
@pytest.mark.parametrize("seed", range(5))
def test_a_trees_rules_part_the_rows_and_predict_as_it_does(seed, tree):
    table = random_table(seed, missing=0.1)
    model = train(table, "tree", tree=tree)
    assert model.predict(table).scores.tolist() == train(table, tree).predict(table).scores.tolist()
    rules = measured_rules(model)
    assert all(len({condition.attribute for condition in rule.conditions}) == len(rule.conditions) for rule in rules)
    for rule in rules:
        covered = sum(
            coverage(rule.conditions, table, row) * table.weights[row] for row in np.flatnonzero(table.classes >= 0)
        )
        assert rule.coverage == pytest.approx(covered)


def test_redundant_tests_are_merged(cli):
    printed = cli("rules", DATASETS / "weather.arff", "--tree", "cart", "-U").out
    assert "outlook in {sunny, rainy}" in printed
    assert "0.6 < petalwidth <= 1.5" in cli("rules", DATASETS / "iris.arff").out


def test_rules_from_a_saved_tree_measured_on_another_file(cli, tmp_path):
    cli("train", DATASETS / "weather.arff", "-o", tmp_path / "tree.json")
    test = b"outlook,humidity,windy,play\nsunny,90,TRUE,no\nsunny,95,TRUE,yes\novercast,,,yes\nrainy,,TRUE,no\n"
    printed = cli("rules", tmp_path / "tree.json", "-T", "-", "--format", "csv", "--min-support", 1, stdin=test).out
    assert list(csv.reader(io.StringIO(printed)))[1:] == [
        ["2", "outlook = sunny AND humidity > 75", "no", "2", "0.5", "0.5", "1"],
        ["3", "outlook = overcast", "yes", "1", "0.25", "1", "2"],
        ["4", "outlook = rainy AND windy = TRUE", "no", "1", "0.25", "1", "2"],
    ]


def test_filters_and_sorting_change_only_what_is_shown(cli):
    flags = "--only-class", "no", "--sort", "coverage", "--min-confidence", 0.9
    shown = json.loads(cli("rules", DATASETS / "weather.arff", *flags, "--format", "json").out)["rules"]
    assert [(rule["number"], rule["coverage"], rule["lift"]) for rule in shown] == [(2, 3, 2.8), (4, 2, 2.8)]
    assert (
        cli("rules", DATASETS / "weather.arff", *flags, "-o", "-").out
        == cli("rules", DATASETS / "weather.arff", "-o", "-").out
    )


def test_markdown_keeps_labels_as_text(cli):
    data = b"a|b,y\n" + b"<b>,*p*\n[x](y),q\n" * 3
    assert (
        "| 1 | a\\|b = \\<b> | \\*p\\* | 3 | 100.0% | 2.00 |"
        in cli("rules", "-", "--delimiter", ",", "--format", "markdown", stdin=data).out
    )


@pytest.mark.parametrize("learner", ["tree", "pruned", "part", "ripper", "oner", "zeror"])
@pytest.mark.parametrize("seed", range(4))
def test_a_saved_rule_set_is_the_same_model(learner, seed):
    table = random_table(seed)
    model = train(table, learner, **({"discretize": "mdl"} if seed == 3 else {}))
    loaded = parse_model(model_text(model).encode(), "rules.json")
    assert loaded.predict(table).scores.tolist() == model.predict(table).scores.tolist()


@pytest.mark.parametrize("learner", ["pruned", "part", "ripper", "oner", "compact"])
def test_tables_with_nothing_to_learn_from(learner):
    empty = table_of([[np.nan] * 6], [[-1] * 6], [0, 1, 1] * 2, labels=[2, 2])
    for table in table_of(classes=[0, 1, 1]), table_of([[1]], classes=[1]), empty:
        assert train(table, learner).predict(table).predicted[0] == 1


def test_the_printed_points_are_enough_to_work_out_a_prediction():
    table = dataset("soybean")
    model = train(table, "pruned")
    rules = measured_rules(model)
    for row in range(0, len(table), 7):
        points = np.zeros(len(table.schema.classes))
        for rule in rules:
            points[table.schema.classes.index(rule.predicted)] += rule.points * coverage(rule.conditions, table, row)
        assert points.argmax() == model.predict(table, table.all_rows()[row : row + 1]).predicted[0]


def three_ways_to_win(seed, rows=800):
    random = np.random.default_rng(seed)
    codes = random.integers(3, size=(9, rows))
    wins = (codes.reshape(3, 3, rows)[:, :2] == 0).all(axis=1).any(axis=0)
    return table_of(codes=codes, classes=wins ^ (random.random(rows) < 0.03))


def test_pruning_finds_the_rules_that_a_tree_has_to_repeat():
    found = train(three_ways_to_win(0), "pruned").hypothesis
    rules = list(zip(found.conditions, found.outcomes.named.tolist(), strict=True))
    for first in 0, 3, 6:
        assert (tuple(Condition(first + i, values=(0,)) for i in range(2)), 1) in rules
    assert len(rules) <= 6 < train(three_ways_to_win(0)).hypothesis.size / 3


def test_validation_rows_decide_which_conditions_go(cli, tmp_path):
    training, validation = tmp_path / "training.csv", tmp_path / "validation.csv"
    training.write_text("a,b,y\n" + "p,p,yes\np,q,no\nq,p,no\nq,q,no\n" * 30)
    validation.write_text("a,b,y\n" + "p,p,yes\np,q,yes\nq,p,no\nq,q,no\n" * 30)
    both = "a = p AND b = p"
    assert both in cli("rules", training, "--learner", "pruned").out
    assert both not in cli("rules", training, "--learner", "pruned", "--validation", validation).out


@pytest.mark.parametrize("learner", ["pruned", "compact"])
def test_an_identifier_misleads_neither_search(learner):
    table = three_ways_to_win(1, rows=400)
    table = table_of(codes=[range(400), *table.codes[:-1]], classes=table.classes)
    assert evaluate_learner(LearnerSpec.of(learner), table, Resampling(folds=3), ReadOptions()).accuracy > 0.9


@pytest.mark.parametrize("seed", [5, 22, 44, 52, 59, 68])
def test_ripper_ends_when_rounding_gives_a_useless_test_some_gain(seed):
    table = random_table(seed, rows=130, numeric=2, nominal=1, classes=30, missing=0.3)
    weights = np.random.default_rng(seed).choice([0, 0.1, 1, 3, 1000], len(table))
    rules = train(replace(table, weights=weights), "ripper").hypothesis
    assert rules.outcomes.counts.sum() == pytest.approx(weights[table.classes >= 0].sum())


def test_rippers_seed_tells_minus_zero_from_zero(cli, tmp_path):
    """The rules are those of Weka 3.9.7."""
    random = np.random.default_rng(0)
    numbers = random.normal(size=(600, 4)) * 0.6
    classes = np.where(numbers[:, 0] + numbers[:, 1] + random.normal(size=600) * 0.5 > 0, "b", "a")
    lines = ["@relation r", *(f"@attribute x{i} numeric" for i in range(6)), "@attribute y {a,b}", "@data"]
    for row, (values, label) in enumerate(zip(numbers, classes, strict=True)):
        lines.append(",".join([*(f"{value:.2f}" for value in values), "-0.0,0" if row % 2 else "0,-0.0", label]))
    (tmp_path / "zeros.arff").write_text("\n".join(lines))
    printed = cli("rules", tmp_path / "zeros.arff", "--learner", "ripper", "--format", "weka").out
    assert "(x0 >= 0.03) and (x1 >= -0.21) => y=b (172.0/17.0)" in printed
    assert " => y=a (327.0/51.0)" in printed
