import numpy as np
import pytest
from exports import check_exports
from helpers import DATASETS, dataset, random_table, table_of, train, with_numeric_target

from treecli.data.sample import Sample
from treecli.kernels.constants import LEAF
from treecli.learn.distilled import segments, synthetic, teacher
from treecli.render.tree.outline import Outline


@pytest.fixture(autouse=True)
def few_synthetic_rows(monkeypatch):
    monkeypatch.setattr(segments, "SYNTHETIC_ROWS", (2000, 40_000))
    monkeypatch.setattr(teacher, "MOST_TREES", 30)


def drawn(rates, seed=0):
    return np.random.default_rng(seed).random(len(rates)) < rates


def branches(model):
    return Outline(model).branches[1:].tolist()


def test_a_split_that_changes_the_rate_but_not_the_label_is_kept():
    x, noise = np.random.default_rng(1).integers(100, size=(2, 6000))
    table = table_of([x, noise], classes=drawn(np.where(x < 70, 0.02, 0.3)))
    model = train(table, "segments")
    assert train(table, "j48").hypothesis.size == 1
    assert branches(model)[:2] == ["x0 <= 69.5", "x0 > 69.5"]
    rates = model.predict(table).scores[:, 1]
    assert (rates[x < 70].mean(), rates[x >= 70].mean()) == pytest.approx((0.02, 0.3), abs=0.025)


def test_it_uses_fewer_leaves_where_more_gain_nothing():
    x, y, noise = np.random.default_rng(2).integers(2, size=(3, 3000))
    assert train(table_of([x, y, noise], classes=x & y), "segments").hypothesis.size == 3


def test_noise_gets_hardly_any_segments():
    sizes = []
    for seed in range(5):
        random = np.random.default_rng(seed)
        table = table_of(random.normal(size=(4, 500)), classes=random.integers(2, size=500))
        sizes.append(train(table, "segments").hypothesis.size)
    assert np.median(sizes) == 1


@pytest.mark.parametrize("nominal", [False, True])
def test_it_can_test_for_a_missing_value(nominal):
    random = np.random.default_rng(3)
    column, lacking = random.integers(5, size=3000), random.random(3000) < 0.2
    classes = drawn(np.where(lacking, 0.6, 0.05))
    columns = ([], [np.where(lacking, -1, column)]) if nominal else ([np.where(lacking, np.nan, column)], [])
    table = table_of(*columns, classes)
    model, name = train(table, "segments", max_leaves=2), "c0" if nominal else "x0"
    assert branches(model) == [f"{name} is known", f"{name} is missing"]
    assert model.hypothesis.weight.tolist() == [3000, 3000 - lacking.sum(), lacking.sum()]
    check_exports(model, table)


@pytest.mark.parametrize(
    ("like", "texts"), [(0, ["x0 <= 4.5 or missing", "x0 > 4.5"]), (9, ["x0 <= 4.5", "x0 > 4.5 or missing"])]
)
def test_missing_values_go_down_the_branch_whose_rows_they_are_like(like, texts):
    random = np.random.default_rng(4)
    x, lacking = random.integers(10, size=2000), random.random(2000) < 0.1
    table = table_of([np.where(lacking, np.nan, x)], classes=drawn(np.where(np.where(lacking, like, x) < 5, 0.1, 0.7)))
    assert branches(train(table, "segments", max_leaves=2)) == texts


def test_a_column_of_many_random_values_is_not_tested():
    random = np.random.default_rng(5)
    x = random.normal(size=3000)
    table = table_of([x], [random.integers(400, size=3000)], drawn(1 / (1 + np.exp(-2 * x))))
    assert train(table, "segments").hypothesis.tested() == {0}


@pytest.mark.parametrize("seed", range(12))
def test_every_row_is_in_one_segment_and_the_counts_are_the_real_rows(seed):
    table = random_table(seed, rows=300)
    table = with_numeric_target(table, seed) if seed % 3 == 0 else table
    model = train(table, "segments", max_leaves=6 + seed)
    tree, rows = model.hypothesis, Sample.of(table).labelled
    stops = tree.predictor(table).list_stops(rows)
    assert {len(own) for own in stops} == {1}
    counts = np.zeros(tree.counts.shape)
    np.add.at(counts, (np.ravel(stops), table.classes[rows]), table.weights[rows])
    leaves = tree.kind == LEAF
    np.testing.assert_allclose(tree.counts[leaves], counts[leaves])
    assert tree.size <= 6 + seed
    assert tree.weight.min() >= 0.01 * tree.weight[0]
    check_exports(model, table)


def test_a_rate_lies_between_the_real_rows_and_the_forests():
    outcomes = train(dataset("diabetes"), "segments").hypothesis.outcomes
    real, forest = outcomes.counts[1:, 1] / outcomes.weight[1:], outcomes.prior[1:, 1] / outcomes.prior[1:].sum(axis=1)
    assert ((outcomes.votes[1:, 1] - real) * (forest - outcomes.votes[1:, 1]) >= -1e-12).all()
    assert outcomes.votes[0].tolist() == pytest.approx([500 / 768, 268 / 768])


def test_a_saved_model_predicts_and_reads_the_same(tmp_path, cli):
    shown = cli("train", DATASETS / "labor.arff", "--learner", "segments", "-o", tmp_path / "model.json").out
    assert " missing" in shown
    assert cli("show", tmp_path / "model.json").out == shown


def test_synthetic_rows_follow_the_weights_and_borrow_within_their_class():
    x = np.arange(40)
    table = table_of([x, x], classes=x >= 20, weights=np.where(x >= 20, 3, 1))
    copies = synthetic.synthetic_rows(Sample.of(table), 4000, np.random.default_rng(0))
    assert copies.classes.sum() == 3000
    assert ((copies.column(0) >= 20) == copies.classes).all()
    kept = 1 - synthetic.BORROWED["nominal"]
    assert (copies.column(0) == copies.column(1)).mean() == pytest.approx(kept**2 + (1 - kept) ** 2, abs=0.04)


def test_the_nearest_of_more_candidates_lends_nearer_values():
    """Of n points drawn around a circle of length 1, the nearest is 1 / (2n + 2) away on average. A line adds a bit."""
    x = np.arange(1000)
    sample = Sample.of(table_of([x, x], classes=x % 2))
    copies = synthetic.synthetic_rows(sample, 8000, np.random.default_rng(0), candidates=8)
    gaps = np.abs(copies.column(0) - copies.column(1))
    assert 1000 / 18 < gaps[gaps > 0].mean() < 1.2 * 1000 / 18


def test_rows_outside_the_sample_do_not_sway_the_synthetic_ones():
    numbers, classes = np.random.default_rng(0).normal(size=(3, 300)), np.arange(300) % 2
    numbers[0, 100:] = np.linspace(0, 0.1, 200)
    part = Sample.of(table_of(numbers, classes=classes)).select(np.arange(100, dtype=np.int32))
    alone = Sample.of(table_of(numbers[:, :100], classes=classes[:100]))
    first, second = (
        synthetic.synthetic_rows(own, 500, np.random.default_rng(0), candidates=8) for own in (part, alone)
    )
    assert all((first.column(position) == second.column(position)).all() for position in range(3))


def test_soft_rows_weigh_each_class_by_its_probability():
    table = table_of([np.zeros(3000)], classes=np.arange(3000) % 3)
    soft = teacher.ScoredRows(table, np.tile([0.2, 0.5, 0.3], (3000, 1)), 1.0).soft_sample(1)
    assert soft.class_weights / 3000 == pytest.approx([0.2, 0.5, 0.3], abs=0.015)


def test_a_wide_table_is_narrowed_to_the_attributes_that_matter(monkeypatch):
    monkeypatch.setattr(segments, "MOST_INPUTS", 4)
    numbers = np.random.default_rng(3).integers(10, size=(40, 3000)).astype(float)
    numbers[31, ::4] = np.nan
    rates = np.where(np.isnan(numbers[31]), 0.9, np.where(numbers[17] > 6, 0.5, 0.05))
    table = table_of(numbers, classes=drawn(rates))
    model = train(table, "segments", max_leaves=3)
    assert sorted(branches(model)) == ["x17 <= 6.5", "x17 > 6.5", "x31 is known", "x31 is missing"]
    assert model.predict(table).scores[:, 1] == pytest.approx(rates, abs=0.06)


def test_picking_attributes_from_wide_noise_finds_no_segments(monkeypatch):
    monkeypatch.setattr(segments, "MOST_INPUTS", 10)
    random = np.random.default_rng(4)
    table = table_of(random.normal(size=(600, 100)), classes=random.integers(2, size=100))
    assert train(table, "segments").hypothesis.size == 1
