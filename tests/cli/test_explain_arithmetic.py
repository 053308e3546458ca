"""What `explain` prints adds up, and each sentence holds of its table. The checks read only the printed text."""

import json
import re
from dataclasses import replace

import numpy as np
import pytest
from helpers import DATASETS, random_table, with_numeric_target

from treecli.analysis.trace import InductionTrace
from treecli.data.sample import Sample
from treecli.data.table import Table
from treecli.kernels.constants import LEAF
from treecli.learn.spec import LearnerSpec
from treecli.render.explain.attribute import AttributeAtNode
from treecli.render.explain.choice import explained
from treecli.render.explain.explainer import TreeExplainer
from treecli.render.screen import Screen

SETTINGS = [
    {},
    {"criterion": "gain"},
    {"criterion": "gini", "min_leaf": 4},
    {"binary_splits": True},
    {"reduced_error": True, "min_leaf": 0.5},
    {"learner": "id3"},
    {"learner": "id3", "criterion": "gain-ratio", "min_gain": 0.1},
    {"learner": "cart"},
    {"criterion": "error"},
    {"learner": "id3", "criterion": "error", "splits": "subset"},
    {"learner": "cart", "unpruned": True, "max_leaves": 6},
]
NUMBER = r"(\d+(?:\.\d+)?(?:e-?\d+)?)"
GAINS = {"gain": "Gain", "gain-ratio": "Gain", "gini": "Gini gain", "error": "Error reduction"}


def trace_of(seed):
    """Every other table has its class first, one in three an ignored column, and one in four attribute costs."""
    table = random_table(seed, rows=60)
    attributes, order = list(table.schema.attributes), [6, *range(6)] if seed % 2 else list(range(7))
    if seed // 2 % 3 == 0:
        attributes[0] = attributes[0]._replace(left_out="ignored")
    schema = replace(table.schema, attributes=tuple(attributes[p] for p in order), target=order.index(6))
    table = Table.of(schema, [table.column(p) for p in order], table.weights)
    spec = LearnerSpec.of(**SETTINGS[seed % len(SETTINGS)])
    if seed // 2 % 4 == 1:
        costs = np.random.default_rng(seed).choice([1, 2, 5, 400], 7).tolist()
        spec = replace(spec, files={"attribute_costs": {a.name: c for a, c in zip(attributes, costs, strict=True)}})
    return InductionTrace(spec, Sample.of(table))


def figures(pattern, text):
    found = re.search(pattern.replace("#", NUMBER), text)
    return found and [float(figure) for figure in found.groups()]


def about(value, slack=0.0016):
    """Each figure is rounded on its own."""
    return pytest.approx(value, abs=slack)


def impurity(counts, criterion):
    shares = np.array([count for count in counts if count]) / sum(counts)
    others = {"gini": 1 - (shares**2).sum(), "error": 1 - shares.max()}
    return others.get(criterion, -(shares * np.log2(shares)).sum())


def cells_of(block):
    return [re.split(r"\s{2,}", line) for line in block.splitlines()]


@pytest.mark.parametrize("seed", range(72))
def test_the_verdict_follows_from_the_table_of_candidates(seed):
    trace = trace_of(seed)
    explainer, criterion = TreeExplainer(trace), trace.settings["criterion"]
    for node in range(len(trace.grown)):
        choice, notes = explained(explainer, node)
        text = " ".join(notes)
        assert ("A leaf for" in text) == (trace.grown.kind[node] == LEAF)
        if not choice:
            continue
        heading, *rows = choice.table()
        rows = [dict(zip(heading, row, strict=True)) for row in rows]
        assert {row["Test"] for row in rows if row[""] == "tied"} <= {row["Test"] for row in rows if "ties" in text}
        worths, scores = [], {}
        for row in (row for row in rows if row["Gain"]):
            gain, penalty, information = (
                float(row.get(name, 0)) for name in (GAINS[criterion], "Penalty", "Split info")
            )
            before = float(
                row.get("Before") or figures(f"{explainer.criterion.impurity_name} #", explainer.contents(node))[0]
            )
            assert gain == about(float(row.get("Known", "100%")[:-1]) / 100 * (before - float(row["After"])))
            if row[""] == "penalty":
                assert gain <= penalty + 0.001
                continue
            assert "Ratio" not in row or float(row["Ratio"]) * information == about(gain - penalty, 0.005)
            worth = gain - penalty
            if "Cost" in row:
                assert float(row["Worth"]) * (1 + float(row["Cost"])) == pytest.approx(2**worth - 1, 0.01, 0.003)
                worth = float(row["Worth"])
            worths.append((row[""], worth))
            if row[""] in ("chosen", "tied", ""):
                scores[row["Test"]] = worth / max(information, 1e-9) if criterion == "gain-ratio" else worth
        if average := re.search(rf"those allowed: (?:(.*) / (\d+) = )?{NUMBER}\.", text):
            mean, slack = float(average[3]), (figures("short by up to #", text) or [0])[0]
            if average[1]:
                assert sum(map(float, average[1].strip("()").split(" + "))) / int(average[2]) == about(mean)
            assert all(worth <= mean + 0.001 for remark, worth in worths if remark == "below average")
            assert all(worth >= mean - slack - 0.0016 for remark, worth in worths if remark in ("chosen", "tied"))
        if claim := figures(r"the highest [a-zG /]+[:,] #", text):
            assert rows[0][""] == "chosen"
            assert f"{rows[0]['Test']} wins" in text or f"{rows[0]['Test']} ties" in text
            for test in (row["Test"] for row in rows if row[""] in ("chosen", "tied")):
                assert scores[test] == pytest.approx(claim[0], 0.03, 0.004)
            assert max(scores.values()) == pytest.approx(claim[0], 0.03, 0.004)
        elif "--max-leaves" not in text:
            assert max(scores.values(), default=0) == about(0) or "No test wins" in text


def printed_attributes(trace):
    """The tables and the text on each attribute at a few nodes."""
    explainer = TreeExplainer(trace)
    for node in [node for node in range(len(trace.grown)) if trace.grown.weight[node] > 8][:4]:
        for position in explainer.schema.inputs:
            subject = AttributeAtNode(explainer, node, position)
            _, *tables, text = "\n".join(subject.lines(Screen())).split("\n\n")
            if "not two values" not in text:
                yield subject, [cells_of(table)[1:] for table in tables], text


@pytest.mark.parametrize("seed", range(66))
def test_the_sentences_on_an_attribute_hold_of_its_table(seed):
    trace = trace_of(seed)
    criterion = trace.settings["criterion"]
    for subject, tables, text in printed_attributes(trace):
        weight, gain = subject.search.weights.sum(), 0
        if subject.attribute.is_nominal or len(tables) == 2:
            counts = np.array([[float(count) for count in row[4].split("/")] for row in tables[-1]])
            before, gain = check_branches(tables[-1], text, weight)
            assert not len(counts) or before == about(impurity(counts.sum(axis=0), criterion), 0.03)
        if not subject.attribute.is_nominal:
            check_thresholds(tables[0], text, criterion, weight, gain)
        if subject.candidate.test is not None:
            assert gain == about(subject.candidate.gain(subject.criterion))


@pytest.mark.parametrize("seed", range(24))
def test_variances_are_those_of_the_rows_and_add_up(seed):
    table = with_numeric_target(random_table(seed, rows=60), seed)
    scale, offset = [(1, 0), (1e-9, 0), (1, 1e9), (1e8, 0)][seed % 4]
    table = with_numeric_target(table, seed, targets=table.target.values * scale + offset)
    options = [{}, {"unpruned": True, "min_leaf": 1}, {"splits": "multiway", "reduced_error": True}][seed % 3]
    trace = InductionTrace(LearnerSpec.of("cart", **options), Sample.of(table))
    for subject, tables, text in printed_attributes(trace):
        search, column = subject.search, table.column(subject.position, subject.search.rows)
        if not (tables[-1] and search.impurity and (subject.attribute.is_nominal or len(tables) == 2)):
            continue
        known = column >= 0 if subject.attribute.is_nominal else ~np.isnan(column)
        variance = np.cov(table.target.values[search.rows[known]] - offset, aweights=search.weights[known], ddof=0)
        unit = max(search.impurity, *(float(row[3]) for row in tables[-1]))
        before, gain = check_branches(tables[-1], text, search.weights.sum(), unit)
        assert before == about(variance, 0.001 * unit)
        if subject.candidate.test is not None:
            assert gain == about(subject.candidate.gain(subject.criterion), 0.001 * unit)
        if search.winner == subject.position and trace.grown.kind[subject.node] != LEAF:
            assert trace.grown.attribute[subject.node] == search.winner
            assert f"highest variance reduction: {subject.figure(gain)}" in (
                verdict := explained(subject.explainer, subject.node)[1][-1]
            ) or re.search("ties|against|not pure", verdict)


@pytest.mark.parametrize("target", [lambda y: f"{y:.0f}", lambda y: "ab"[int(y > 0)]], ids=["number", "class"])
def test_the_gain_less_the_penalty_is_the_score_in_every_view(cli, target):
    random = np.random.default_rng(0)
    shops = random.integers(25, size=300)
    sales = 1000 * (random.normal(size=25)[shops] + random.normal(size=300))
    data = "shop,y\n" + "".join(f"s{shop},{target(y)}\n" for shop, y in zip(shops, sales, strict=True))

    def printed(*flags):
        return cli("explain", "-", "--learner", "cart", "--node", 0, *flags, stdin=data.encode()).out

    (candidate,) = json.loads(printed("--format", "json"))["nodes"][0]["candidates"]
    gain, penalty = candidate.get("variance_reduction") or candidate["gini_gain"], candidate["penalty"]
    assert penalty == pytest.approx(23 / 300 * (gain + candidate["impurity_after"]))
    row = dict(zip(*cells_of(printed())[3:5], strict=False))
    assert [float(row["Penalty"]), *figures("less penalty: #", printed())] == about(
        [penalty, gain - penalty], gain / 100
    )
    sentence = figures("by chance is #, which leaves #", printed("--attribute", "shop"))
    assert sentence == about([penalty, gain - penalty], gain / 100)


def check_branches(rows, text, weight, unit=1):
    known = (figures("known for #%", text) or [100])[0] / 100
    before, after, gain = figures(r"# - #\)? = #", text)
    assert after == about(sum(float(row[2][:-1]) / 100 * float(row[3]) for row in rows), 0.0016 * unit)
    assert gain == about(known * (before - after), 0.0016 * unit)
    assert known * weight == about(sum(float(row[1]) for row in rows), 0.2)
    if working := re.search(r"is \((.*)\) / (\S+) = ", text):
        total = sum(np.prod([float(factor) for factor in term.split(" x ")]) for term in working[1].split(" + "))
        assert total / float(working[2]) == about(after, 0.02 * unit)
    return before, gain


def check_thresholds(rows, text, criterion, weight, best_gain):
    gains = np.array([float(row[4]) for row in rows])
    boundary, best, tied, barred = (
        np.array([word in row[5:] for row in rows]) for word in ("yes", "best", "tied", "not allowed")
    )
    least = (figures("at least (?:weight )?#", text) or [0])[0]
    for row, gain, is_barred in zip(rows, gains, barred, strict=True):
        sides = np.array([[float(count) for count in side.split("/")] for side in row[1:3]])
        weights = sides.sum(axis=1)
        after = sum(w * impurity(side, criterion) for w, side in zip(weights, sides, strict=True) if w) / weights.sum()
        assert gain == about(weights.sum() / weight * (impurity(sides.sum(axis=0), criterion) - after), 0.02)
        assert float(row[3]) == about(after, 0.02)
        assert weights.min() > least - 0.02 if not is_barred else weights.min() < least + 0.02 or "0.00001" in text
    if "more than the best class boundary" in text:
        assert gains.max() == gains[boundary].max()
    if not best.any():
        assert "No allowed threshold gains" in text
        assert not gains[~barred].any()
        return
    gain = gains[best][0]
    assert [*gains[tied], gains[~barred].max(), best_gain] == about([gain] * (tied.sum() + 2), 0.0011)
    assert (figures("ties with # other", text) or [0]) == [tied.sum()]
    if "not a class boundary" in text:
        assert not boundary[best].any()
        assert barred[boundary & (gains > gain)].all()
    if charge := figures("among # thresholds is .* = #", text):
        assert charge == [(~barred).sum(), about(np.log2((~barred).sum()) / weight)]
        assert (figures("which leaves #", text) or [0]) == [about(max(gain - charge[1], 0))]


@pytest.mark.parametrize("seed", range(36))
def test_each_pruning_decision_follows_from_its_figures(seed):
    trace = trace_of(seed)
    method = trace.settings["prune"]
    for _, as_leaf, as_tree, as_branch, outcome in trace.decisions:
        if outcome == "collapsed":
            assert as_leaf == about(as_tree)
        elif method == "pessimistic":
            raised = "raised" if as_branch < as_tree + 0.100001 else "kept"
            assert outcome == ("pruned" if as_leaf < min(as_tree, as_branch) + 0.100001 else raised)
        else:
            assert (outcome == "pruned") == (as_leaf < as_tree + (1e-6 if method == "reduced-error" else 1e-12))


def test_json_names_the_method_of_pruning_and_its_alphas(cli):
    def records(*flags):
        return json.loads(cli("explain", DATASETS / "labor.arff", "--format", "json", *flags).out)["pruning"]

    assert {(record["method"], "alpha" in record) for record in records()} == {("pessimistic", False)}
    by_cost = records("--learner", "cart")
    assert len({record["alpha"] for record in by_cost}) == 1
    for record in by_cost:
        assert record["method"] == "cost-complexity"
        assert record["outcome"] == ("pruned" if record["pruned_at"] <= record["alpha"] else "kept")


def test_a_best_threshold_that_is_no_class_boundary_is_accounted_for(cli):
    text = cli("explain", DATASETS / "iris.arff", "--node", 5, "--attribute", "petalwidth").out
    assert "It is not a class boundary, because the boundaries that gain more are not allowed." in text


def test_missing_values_are_in_the_arithmetic(cli):
    text = cli("explain", DATASETS / "vote.arff", "--attribute", "physician-fee-freeze").out
    assert "The gain is 97.47% x (0.964 - 0.206) = 0.739." in text


def test_a_tie_is_called_a_tie(cli):
    text = cli("explain", DATASETS / "iris.arff", "--learner", "cart", "--node", 0).out
    assert "petallength <= 2.45 ties with petalwidth <= 0.8 for the highest Gini gain, 0.333" in text


@pytest.mark.parametrize(
    ("arguments", "caption"),
    [
        ("weather.arff --attribute temperature", "The gain, 0.045, is the distance between the lines"),
        ("weather.arff --attribute outlook --learner cart", "The Gini gain, 0.102, is the distance between the lines"),
        ("vote.arff --attribute physician-fee-freeze", "The gain, 0.739, is 97.47% of the distance between the lines"),
    ],
)
def test_the_charts_caption_gives_the_learners_gain(cli, tmp_path, arguments, caption):
    name, *flags = arguments.split()
    cli("explain", DATASETS / name, *flags, "--plot", tmp_path / "chart.svg")
    assert caption in (tmp_path / "chart.svg").read_text("utf-8")


@pytest.mark.parametrize(
    ("names", "empty"), [("x,constant", 1), ("constant,unknown", 2), ("word,x", 0), ("constant", 0)]
)
def test_an_attribute_without_a_test_gets_an_empty_chart(cli, tmp_path, names, empty):
    data = "@relation r\n@attribute x real\n@attribute constant real\n@attribute unknown real\n@attribute word {a,b}\n"
    data += "@attribute y {a,b}\n@data\n" + "0,5,?,?,a\n1,5,?,?,b\n" * 4
    assert cli("explain", "-", "--attribute", names, "--plot", tmp_path / "chart.svg", stdin=data.encode()).status == 0
    assert (tmp_path / "chart.svg").read_text("utf-8").count("No allowed threshold gains anything") == empty


def test_inspect_says_why_a_numeric_attribute_scores_nothing(cli):
    assert "MDL finds no cut scores 0" in cli("inspect", DATASETS / "weather.arff").out
    assert "MDL" not in cli("inspect", DATASETS / "weather.nominal.arff").out


@pytest.mark.parametrize(
    "flags", ["--node 1 --format html", "--depth 1 --format html", "--rows --format json", "--node 1 --interactive"]
)
def test_an_option_without_effect_is_refused_by_name(cli, flags):
    run = cli("explain", DATASETS / "weather.arff", *flags.split())
    assert (run.status, run.out) == (2, "")
    assert flags.split()[0] in run.err
