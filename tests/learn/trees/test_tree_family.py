import json
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from helpers import DATASETS, dataset, numbers_of, random_table, table_of, train
from sklearn.tree import DecisionTreeClassifier

from treecli.data.options import ReadOptions
from treecli.data.sample import Sample
from treecli.kernels.constants import LEAF
from treecli.learn.spec import LearnerSpec
from treecli.learn.tree import cost_complexity
from treecli.learn.tree.context import prepare
from treecli.learn.tree.induction import Induction


def purity(counts, criterion):
    """Minus the impurity times the weight."""
    shares = counts[counts > 0] / counts.sum()
    return counts.sum() * ((shares**2).sum() - 1 if criterion == "gini" else (shares * np.log2(shares)).sum())


def numeric_table(seed, rows=300):
    random = np.random.default_rng(seed)
    numbers = random.normal(size=(4, rows)).astype(np.float32).astype(float)
    classes = (numbers[0] + numbers[1] * numbers[2] + random.normal(size=rows) > [[-0.5], [0.7]]).sum(axis=0)
    return table_of(numbers, classes=classes, weights=random.uniform(1, 2, rows))


@pytest.mark.parametrize("criterion", ["gini", "gain"])
@pytest.mark.parametrize("seed", range(5))
def test_unpruned_cart_splits_as_scikit_learn_does(seed, criterion):
    table = numeric_table(seed)
    ours = train(table, "cart", unpruned=True, criterion=criterion).hypothesis
    theirs = DecisionTreeClassifier(criterion=criterion.replace("gain", "entropy"), random_state=0)
    theirs = theirs.fit(numbers_of(table).T, table.classes, table.weights).tree_
    waiting, same = [(0, 0)], 0
    while waiting:
        node, other = waiting.pop()
        assert (ours.kind[node] == LEAF) == (theirs.impurity[other] < 1e-9)
        if ours.kind[node] == LEAF:
            continue
        children = theirs.children_left[other], theirs.children_right[other]
        best = sum(purity(theirs.value[c, 0] * theirs.weighted_n_node_samples[c], criterion) for c in children)
        assert sum(purity(ours.counts[child], criterion) for child in ours.children(node)) == pytest.approx(best)
        if ours.attribute[node] == theirs.feature[other]:  # or else a tie
            assert ours.threshold[node] == pytest.approx(theirs.threshold[other], abs=1e-6)
            waiting += zip(ours.children(node), children, strict=True)
            same += 1
    assert same > 25


@pytest.mark.parametrize("seed", range(5))
def test_max_leaves_grows_best_first_as_scikit_learn_does(seed):
    table = numeric_table(seed)
    theirs = DecisionTreeClassifier(max_leaf_nodes=9, random_state=0).fit(
        numbers_of(table).T, table.classes, table.weights
    )
    model = train(table, "cart", unpruned=True, max_leaves=9)
    assert model.predict(table).scores == pytest.approx(theirs.predict_proba(numbers_of(table).T))


@pytest.mark.parametrize("criterion", ["gini", "gain"])
@pytest.mark.parametrize(("labels", "classes", "min_leaf"), [(3, 3, 1), (8, 4, 1), (11, 2, 1), (7, 2, 60), (6, 3, 60)])
def test_the_subset_is_the_best_of_all(labels, classes, min_leaf, criterion):
    for seed in range(5):
        random = np.random.default_rng(seed)
        table = table_of(codes=[random.integers(labels, size=200)], classes=random.integers(classes, size=200))
        counts = np.zeros((labels, classes))
        np.add.at(counts, (table.codes[0], table.classes), 1)
        sides = [counts[list(s)].sum(axis=0) for n in range(1, labels) for s in combinations(range(labels), n)]
        splits = [(side, counts.sum(axis=0) - side) for side in sides if min_leaf <= side.sum() <= 200 - min_leaf]
        best = max(purity(left, criterion) + purity(right, criterion) for left, right in splits)
        tree = train(table, "stump", splits="subset", criterion=criterion, min_leaf=min_leaf).hypothesis
        assert purity(tree.counts[1], criterion) + purity(tree.counts[2], criterion) == pytest.approx(best)


def test_many_labels_of_many_classes_fall_into_their_groups():
    codes = np.arange(3000) % 100
    tree = train(table_of(codes=[codes], classes=codes % 4), "cart", unpruned=True).hypothesis
    assert tree.size == 4


@pytest.mark.parametrize("seed", range(10))
def test_each_alpha_gives_the_cheapest_subtree_and_its_held_out_errors(seed):
    table = random_table(seed, rows=400)
    sample = Sample.of(table)
    growing, held_out = sample.select(sample.rows[:250]), sample.select(sample.rows[250:])
    induction = Induction(growing, LearnerSpec.of("id3").settings, c45=False)
    context = prepare(induction.sample, induction.settings, induction.c45)
    nodes = induction.grow(context, induction.growing_weights(context))
    full = context.tree(nodes)
    nodes, _ = nodes.compacted()
    own_alphas = cost_complexity.node_alphas(nodes)
    alphas = cost_complexity.candidate_alphas(own_alphas)
    errors = cost_complexity.losses_at(alphas, nodes, own_alphas, held_out, context.scaling)

    def cheapest(node, alpha):
        as_leaf = full.weight[node] - full.counts[node].max() + alpha * full.weight[0]
        return min(as_leaf, sum(cheapest(child, alpha) for child in full.children(node)) or np.inf)

    for alpha, expected in zip(alphas.clip(max=1), errors, strict=True):
        cost_complexity.prune_at(alpha, nodes, own_alphas, context.scaling)
        tree = context.tree(nodes)
        cost = (tree.weight - tree.counts.max(axis=1) + alpha * tree.weight[0])[tree.kind == LEAF].sum()
        assert cost == pytest.approx(cheapest(0, alpha))
        majority = (tree.counts > tree.counts.max(axis=1, keepdims=True) - 1e-6).argmax(axis=1)
        rows = held_out.labelled
        votes, _ = tree.blend(table, rows, np.eye(tree.counts.shape[1])[majority])
        wrong = 1 - votes[np.arange(len(rows)), table.classes[rows]]
        assert expected == pytest.approx((wrong * table.weights[rows]).sum(), abs=1e-4)


def test_cart_prunes_noise_away():
    random = np.random.default_rng(0)
    numbers = random.random((3, 2000))
    tree = train(table_of(numbers, classes=(numbers[0] > 0.5) ^ (random.random(2000) < 0.15)), "cart").hypothesis
    assert (tree.size, tree.attribute[0]) == (2, 0)


def test_id3_picks_an_identifier_and_j48_does_not():
    weather = dataset("weather.nominal")
    table = table_of(codes=[range(14), *weather.codes[:-1]], classes=weather.classes)
    assert train(table, "id3").hypothesis.attribute[0] == 0
    assert 0 not in train(table).tested()


def test_id3_on_weather_is_quinlans_tree(cli):
    assert cli("train", DATASETS / "weather.nominal.arff", "--learner", "id3", "--format", "weka").out.split("\n")[
        3:10
    ] == [
        "outlook = sunny",
        "|   humidity = high: no (3.0)",
        "|   humidity = normal: yes (2.0)",
        "outlook = overcast: yes (4.0)",
        "outlook = rainy",
        "|   windy = TRUE: no (2.0)",
        "|   windy = FALSE: yes (3.0)",
    ]


@pytest.mark.parametrize("learner", ["j48", "id3", "cart"])
def test_limits_hold(learner):
    table = dataset("soybean")
    assert train(table, learner, max_depth=0).hypothesis.size == 1
    assert train(table, learner, max_depth=3).hypothesis.depth.max() == 3
    assert 5 <= train(table, learner, max_leaves=12).hypothesis.size <= 12
    assert train(table, learner, min_gain=5).hypothesis.size == 1


def test_min_gain_is_the_textbook_gain():
    weather = dataset("weather.nominal")  # outlook gains 0.247 bits
    assert [train(weather, "id3", min_gain=gain).hypothesis.size for gain in (0.246, 0.248)] == [5, 1]


@pytest.mark.parametrize("prune", ["reduced-error", "cost-complexity"])
def test_a_validation_file_decides_the_pruning(cli, tmp_path, prune):
    weather = DATASETS / "weather.nominal.arff"
    sunny = tmp_path / "always.csv"
    sunny.write_text("outlook,temperature,humidity,windy,play\nsunny,hot,high,TRUE,yes\nrainy,hot,high,TRUE,yes\n")
    assert "\n5 leaves" in cli("train", weather, "--prune", prune, "--validation", weather).out
    assert "\n1 leaf" in cli("train", weather, "--prune", prune, "--validation", sunny).out


@pytest.mark.parametrize("prune", ["reduced-error", "cost-complexity"])
def test_a_held_out_share_is_stratified(prune):
    assert train(dataset("iris"), prune=prune, holdout=20).hypothesis.counts[0].tolist() == [40, 40, 40]


@pytest.mark.parametrize("learner", ["j48", "id3", "cart"])
def test_a_dear_attribute_gives_way_to_a_cheap_one(cli, tmp_path, learner):
    costs = tmp_path / "costs.csv"
    costs.write_text("attribute,cost\npetalwidth,100\npetallength,2\nsepalwidth,50\nsepallength,50\n")
    arguments = DATASETS / "iris.arff", "--learner", learner, "--max-depth", 2
    assert "petalwidth" in cli("train", *arguments).out
    assert "petalwidth" not in cli("train", *arguments, "--attribute-costs", costs).out
    report = json.loads(cli("evaluate", *arguments, "--attribute-costs", costs, "--format", "json").out)
    assert report["mean_test_cost"] == 2  # paid once, though tested twice


def test_balance_gives_each_class_the_same_weight():
    assert train(dataset("breast-cancer"), balance=True).as_learned().hypothesis.counts[0] == pytest.approx([143, 143])


def test_minimizing_cost_changes_the_decision_where_it_pays():
    table = dataset("breast-cancer")
    prediction = LearnerSpec.of(cost_matrix="[0 1; 4 0]", minimize_cost=True).train(table, ReadOptions()).predict(table)
    assert prediction.predicted.tolist() == (prediction.scores[:, 1] > 0.2).tolist()
    assert prediction.predicted.sum() - train(table).predict(table).predicted.sum() > 0


@pytest.mark.parametrize(
    ("flags", "names"),
    [
        ("-U -R", ["-U", "-R"]),
        ("-U -S", ["-U", "-S"]),
        ("-U -C 0.1", ["-U", "-C"]),
        ("-R -C 0.1", ["-R", "-C"]),
        ("-N 5", ["-N", "--prune"]),
        ("-Q 5", ["-Q", "--prune"]),
        ("-C 0.6", ["-C", "0.5"]),
        ("-C nan", ["-C"]),
        ("-M -1", ["-M"]),
        ("-B --splits subset", ["-B", "--splits"]),
        ("-U --prune pessimistic", ["-U", "--prune"]),
        ("-R --holdout 20 --validation v.csv", ["--holdout", "--validation"]),
        ("--validation v.csv", ["--validation", "--prune"]),
        ("--minimize-cost", ["--minimize-cost", "--cost-matrix"]),
        ("--learner id3 -C 0.1", ["-C", "--prune"]),
        ("--learner stump --max-depth 2", ["--max-depth"]),
    ],
)
def test_contradictions_are_refused_by_name(cli, flags, names):
    run = cli("train", DATASETS / "weather.arff", *flags.split())
    assert (run.status, run.out) == (2, "")
    assert all(name in run.err for name in names)


@pytest.mark.parametrize("options", [{"holdout": 30}, {}])
def test_rows_held_out_for_pruning_are_whole_groups(options):
    table = replace(random_table(0, rows=200, missing=0), groups=np.arange(200, dtype=np.int32) // 10)
    held_out = Induction(Sample.of(table), LearnerSpec.of(reduced_error=True, **options).settings, c45=True).held_out
    assert set(np.bincount(table.groups[held_out.rows])) == {0, 10}


def test_balance_also_weighs_the_validation_rows(cli, tmp_path):
    data = tmp_path / "rare.csv"
    data.write_text("x,y\n" + "p,common\n" * 80 + "q,common\n" * 15 + "q,rare\n" * 5)
    assert "x = q: rare" in cli("train", data, "--balance", "-R", "--validation", data).out
