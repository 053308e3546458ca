import numpy as np
import pytest
from helpers import codes_of, numbers_of, random_table, table_of, train

from treecli.data.ranks import rank
from treecli.data.sample import Sample
from treecli.learn.spec import LearnerSpec
from treecli.learn.tree import context, growth, induction, pruning
from treecli.models.storage.model import model_text
from treecli.support.threads import limit_threads


@pytest.mark.parametrize(
    "options", [{}, {"learner": "cart", "max_leaves": 300}, {"reduced_error": True}, {"learner": "ripper"}]
)
@pytest.mark.parametrize("missing", [0, 0.05])
def test_the_number_of_threads_changes_nothing(options, missing):
    table = random_table(3, rows=30_000, numeric=5, nominal=5, missing=missing, weighted=False)
    texts = set()
    for jobs in 1, 2, 5:
        limit_threads(jobs)
        texts.add(model_text(train(table, **options)))
    limit_threads(None)
    assert len(texts) == 1


@pytest.mark.parametrize("jobs", [1, 3])
@pytest.mark.parametrize("seed", range(4))
def test_sorting_at_each_node_grows_the_same_tree(seed, jobs, monkeypatch):
    table = random_table(seed, rows=25_000, numeric=6, nominal=6, missing=0.05 * (seed % 2))
    expected = model_text(train(table, reduced_error=seed == 2))
    monkeypatch.setattr(context, "MOST_PRESORTED_CELLS", 0)
    monkeypatch.setattr(growth, "SORTING_PASSES", 1 if seed == 3 else 8)
    limit_threads(jobs)
    found = model_text(train(table, reduced_error=seed == 2))
    limit_threads(None)
    assert found == expected


@pytest.mark.parametrize("room", [True, False])
@pytest.mark.parametrize("seed", range(8))
def test_pruning_in_parts_gives_the_same_tree(seed, room, monkeypatch):
    table = random_table(seed, rows=6_000, nominal=6, classes=4, missing=0.05 * (seed % 2))
    expected = train(table).hypothesis
    monkeypatch.setattr(pruning, "MANY_ROWS", 0)
    monkeypatch.setattr(pruning, "FEWEST_ROWS", 10)
    if not room:  # so that a raised test that meets a new label has to wait
        monkeypatch.setattr(pruning, "SPARE_NODES", 0)
        monkeypatch.setattr(induction, "grow", lambda *arguments: full(growth.grow(*arguments)))
    found = train(table).hypothesis
    assert (found.attribute.tolist(), found.values.tolist()) == (expected.attribute.tolist(), expected.values.tolist())
    assert found.counts == pytest.approx(expected.counts)


def full(nodes):
    nodes.size = len(nodes.kind)
    return nodes


@pytest.mark.parametrize("seed", range(10))
def test_a_fold_learns_nothing_from_the_other_rows(seed):
    table = random_table(seed, rows=300, weighted=False)
    rows = np.flatnonzero(np.random.default_rng(seed).random(300) < 0.5).astype(np.int32)
    sizes = [len(attribute.values) for attribute in table.schema.attributes if attribute.is_nominal]
    alone = table_of(numbers_of(table)[:, rows], codes_of(table)[:-1, rows], table.classes[rows], labels=sizes)
    spec = LearnerSpec.of(no_mdl=True)
    in_fold = spec.fit(Sample.of(table).select(rows))
    assert model_text(in_fold) == model_text(spec.fit(Sample.of(alone)))


@pytest.mark.parametrize("seed", range(10))
def test_a_weight_is_the_same_as_repeated_rows(seed):
    table = random_table(seed, weighted=False)
    repeats = np.random.default_rng(seed).integers(1, 4, len(table))
    sizes = [len(attribute.values) for attribute in table.schema.attributes if attribute.is_nominal]
    columns = numbers_of(table), codes_of(table)[:-1], table.classes
    weighted = train(table_of(*columns, repeats, sizes)).hypothesis
    repeated = train(table_of(*(np.repeat(c, repeats, axis=-1) for c in columns), labels=sizes)).hypothesis
    assert weighted.threshold.tolist() == repeated.threshold.tolist()
    assert weighted.counts == pytest.approx(repeated.counts)


@pytest.mark.parametrize("decimals", [1, 2, 3])
@pytest.mark.parametrize("spread", [1, 1e-9, 1e-15])
def test_ranks_are_those_of_a_plain_sort(spread, decimals):
    random = np.random.default_rng(0)
    numbers = random.choice([-1, 1], 5000) + spread * random.normal(size=5000).round(decimals)
    numbers[:6] = 0.0, -0.0, np.nan, np.inf, -np.inf, np.nan
    values, ranks = np.unique(numbers, return_inverse=True)
    found = np.empty(5000, np.int32)
    assert rank(numbers, found).tolist() == values[:-1].tolist()
    assert found.tolist() == np.where(np.isnan(numbers), -1, ranks).tolist()


@pytest.mark.parametrize(
    "options", [{}, {"laplace": True}, {"balance": True}, {"reduced_error": True}, {"discretize": "mdl"}]
)
@pytest.mark.parametrize("seed", range(6))
def test_the_training_accuracy_is_that_of_predicting_each_row(seed, options):
    table = random_table(seed, missing=0.05 * (seed == 5))
    model = train(table, **options)
    right = model.predict(table).predicted == table.classes
    assert model.training.score == pytest.approx(table.weights[right].sum() / table.weights[table.classes >= 0].sum())


def test_tables_with_nothing_to_split_on():
    for table in table_of(classes=[0, 1, 1]), table_of([[np.nan] * 6], [[-1] * 6], [0, 1, 1] * 2, labels=[2, 2]):
        for learner in "j48", "id3", "cart", "stump":
            model = train(table, learner)
            assert (len(model.hypothesis), model.predict(table).predicted[0]) == (1, 1)
