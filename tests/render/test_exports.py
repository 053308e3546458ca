import csv
import sqlite3
from dataclasses import replace

import numpy as np
import pytest
from exports import by_duckdb, by_python, by_sqlite, by_treecli, columns_of, exported
from helpers import INPUTS, codes_of, dataset, numbers_of, random_table, table_of, train

from treecli.data.reading.training import read_table
from treecli.data.schema import Kind
from treecli.data.table import Table

ENGINES = [by_python, by_sqlite, by_duckdb]
LEARNERS = ["j48", "id3", "cart", "compact", "tree", "pruned", "part", "ripper", "oner", "zeror"]
AWKWARD = [
    "it's",
    'a "b"',
    "x; DROP TABLE data; --",
    "line\nbreak",
    "back\\",
    "%s ?",
    "_row",
    "云 */",
    '"""',
    "__label",
]


def disguised(table, seed):
    """With awkward names and labels, and a date."""
    attributes = []
    for position, attribute in enumerate(table.schema.attributes):
        labels = tuple(f"{AWKWARD[(seed + i) % 10]}{i // 10 or ''}" for i in range(len(attribute.values)))
        kind = Kind.DATE if position == 0 else attribute.kind
        attributes.append(attribute._replace(name=AWKWARD[(seed + position) % 10], values=labels, kind=kind))
    numbers = numbers_of(table)
    numbers[0] = (1.7e12 + numbers[0] * 864e5).round()
    schema = replace(table.schema, attributes=tuple(attributes), relation="x\n-- coding: rot13")
    return Table.of(schema, [*numbers, *codes_of(table)], table.weights)


def scrambled(table, seed):
    """The same values in new combinations, with more gaps."""
    random = np.random.default_rng(seed)
    numbers, codes = (random.permuted(np.tile(grid, 2), axis=1) for grid in (numbers_of(table), codes_of(table)))
    numbers[random.random(numbers.shape) < 0.15], codes[random.random(codes.shape) < 0.15] = np.nan, -1
    return Table.of(table.schema, [*numbers, *codes], np.ones(2 * len(table)), ranked=False)


@pytest.mark.parametrize("learner", LEARNERS)
@pytest.mark.parametrize("seed", range(4))
def test_exports_agree_with_predict(learner, seed):
    table = disguised(random_table(seed + 10 * LEARNERS.index(learner), rows=150, classes=3), seed)
    costs = {"cost_matrix": "[0 1 4; 2 0 1; 7 1 0]", "minimize_cost": True}
    model = train(table, learner, **[{}, {"discretize": "frequency", "bins": 4}, costs, {"balance": True}][seed])
    for rows in table, scrambled(table, seed):
        for engine in ENGINES:
            assert engine(model, columns_of(rows)) == by_treecli(model, rows), engine.__name__


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("learner", ["j48", "part"])
def test_soybean(engine, learner):
    table = dataset("soybean")
    model = train(table, learner)
    assert engine(model, columns_of(table)) == by_treecli(model, table)


@pytest.mark.parametrize("engine", ENGINES)
def test_unseen_labels_and_gaps(engine):
    with (INPUTS / "churn_new.csv").open() as stream:
        rows = list(csv.DictReader(stream))
    columns = {name: [row[name] or None for row in rows] for name in rows[0]}
    assert engine(train(read_table(INPUTS / "churn.csv")), columns) == ["yes", "no", "no", "yes", "no", "no"]


@pytest.mark.parametrize("engine", ENGINES)
def test_labels_with_quotes(engine):
    table = read_table(INPUTS / "quotes.csv")
    assert engine(train(table), columns_of(table)) == ["cash", "card", "card", "cash"] * 4


@pytest.mark.parametrize("engine", ENGINES)
def test_a_deep_tree_with_values_at_every_threshold(engine):
    values = np.sort(np.random.default_rng(0).random(1200) * 1000).round(5)
    values[::3] = np.nextafter(values[::3], 0)
    table = table_of([values.repeat(2)], classes=np.arange(2400) // 2 % 2)
    model = train(table, unpruned=True, no_mdl=True, criterion="gini", min_leaf=1, no_collapse=True)
    assert model.hypothesis.size == 1200
    assert engine(model, columns_of(table)) == by_treecli(model, table)


def test_sql_reads_a_named_table_and_keeps_columns():
    database = sqlite3.connect(":memory:")
    database.execute("CREATE TABLE \"my days\" AS SELECT 7 AS id, 'sunny' AS outlook, 90 AS humidity, NULL AS windy")
    query = exported(train(dataset("weather")), "sql", table="my days", keep=("id",))
    assert database.execute(query).fetchall() == [(7, "no")]
