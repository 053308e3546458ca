import csv
import re
import sqlite3
import sys
from dataclasses import replace
from itertools import product

import duckdb
import numpy as np
import pytest
from exports import (
    by_duckdb,
    by_python,
    by_sqlite,
    by_treecli,
    check_exports,
    check_python,
    columns_of,
    exported,
    in_duckdb,
    in_sqlite,
    python_module,
)
from helpers import INPUTS, codes_of, dataset, random_table, table_of, train, with_numeric_target

from treecli.data.parsing.text import MISSING_NUMBERS
from treecli.data.reading.training import read_table
from treecli.data.schema import Kind
from treecli.data.table import Table
from treecli.render.reasons import reason_texts
from treecli.support.errors import OptionError

ENGINES = [by_python, by_sqlite, by_duckdb]
LEARNERS = ["j48", "id3", "cart", "compact", "tree", "pruned", "part", "ripper", "oner", "zeror", "c45rules"]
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
    """With awkward names and values, and a date."""
    attributes = []
    for position, attribute in enumerate(table.schema.attributes):
        labels = tuple(f"{AWKWARD[(seed + i) % 10]}{i // 10 or ''}" for i in range(len(attribute.values)))
        kind = Kind.DATE if position == 0 else attribute.kind
        attributes.append(attribute._replace(name=AWKWARD[(seed + position) % 10], values=labels, kind=kind))
    first, *others = map(table.column, range(len(attributes)))
    schema = replace(table.schema, attributes=tuple(attributes), relation="x\n-- coding: rot13")
    return Table.of(schema, [(1.7e12 + first * 864e5).round(), *others], table.weights)


def scrambled(table, seed):
    """The rows, and then the same values in new combinations, with more of them missing."""
    random, columns = np.random.default_rng(seed), []
    for position, attribute in enumerate(table.schema.attributes):
        own = table.column(position)
        others = random.permutation(own)
        others[random.random(len(own)) < 0.15] = np.nan if attribute.is_number else -1
        columns.append(np.concatenate([own, others]))
    return Table.of(table.schema, columns, np.ones(2 * len(table)), ranked=False)


@pytest.mark.parametrize("learner", LEARNERS)
@pytest.mark.parametrize("seed", range(4))
def test_exports_agree_with_predict(learner, seed):
    table = disguised(random_table(seed + 10 * LEARNERS.index(learner), rows=150, classes=3), seed)
    costs = {"cost_matrix": "[0 1 4; 2 0 1; 7 1 0]", "minimize_cost": True}
    model = train(table, learner, **[{}, {"discretize": "frequency", "bins": 4}, costs, {"balance": True}][seed])
    check_exports(model, scrambled(table, seed))


@pytest.mark.parametrize("learner", ["j48", "part", "pruned", "ripper"])
@pytest.mark.parametrize("costs", [{}, {"cost_matrix": "[0 1 4; 2 0 1; 7 1 0]", "minimize_cost": True}])
def test_a_threshold(learner, costs):
    table = random_table(5, rows=200, classes=3)
    model = replace(train(table, learner, **costs), positive=1).with_threshold(0.25)
    prediction = model.predict(table)
    assert ((prediction.predicted == 1) == (prediction.scores[:, 1] >= 0.25 - 1e-12)).all()
    check_exports(model, scrambled(table, 0))


@pytest.mark.parametrize("learner", ["cart", "stump", "zeror", "m5p", "m5rules"])
@pytest.mark.parametrize("seed", range(3))
def test_numeric_targets(learner, seed):
    table = disguised(with_numeric_target(random_table(seed, rows=300), seed), seed)
    check_exports(train(table, learner), scrambled(table, seed))


@pytest.mark.parametrize("learner", ["forest", "bagging", "adaboost"])
def test_ensembles_in_python(learner):
    table = disguised(random_table(3, rows=200, classes=3), 1)
    model = train(table, learner, trees=7)
    check_python(model, scrambled(table, 0))
    with pytest.raises(OptionError, match="ensemble"):
        exported(model, "sql")


def test_a_regression_forest_in_python():
    table = with_numeric_target(random_table(3, rows=200), 0)
    check_python(train(table, "forest", trees=7), scrambled(table, 0))


@pytest.mark.parametrize("seed", range(4))
def test_a_tree_that_sends_missing_values_down_one_branch_is_one_case(seed):
    table = random_table(seed, rows=200, missing=0.1)
    model = train(table, ["j48", "cart"][seed % 2], prune="none")
    tree, share = model.hypothesis, np.zeros(len(model.hypothesis))
    share[[0, *(tree.children(node)[-(node % 2)] for node in np.flatnonzero(tree.child_count))]] = 1
    model = replace(model, hypothesis=replace(tree, explicit_share=share))
    check_exports(model, scrambled(table, seed))
    assert exported(model, "sql").split(") SELECT")[1].count("CASE") == 1
    assert exported(model, "sql").count("SELECT") == 2


def test_a_test_for_missing_values():
    model = train(table_of([[1, 2, 3, 4, 5, 6]], classes=[0, 0, 0, 0, 1, 1]))
    threshold = np.array([sys.float_info.max, 0, 0])
    tree = replace(model.hypothesis, threshold=threshold, shown=threshold, explicit_share=np.array([1.0, 0, 1]))
    model, rows = replace(model, hypothesis=tree), table_of([[1, np.nan, 1e300]], classes=[0, 1, 0])
    assert by_treecli(model, rows) == ["v0", "v1", "v0"]
    assert list(map(reason_texts(model), [1, 2])) == ["rule 1: x0 is known", "rule 2: x0 is missing"]
    assert """WHEN "x0" IS NOT NULL THEN 'v0'""" in exported(model, "sql")
    check_exports(model, rows)


@pytest.mark.parametrize("learner", ["j48", "part", "pruned"])
def test_many_classes_and_several_blocks_of_rules(learner, monkeypatch):
    monkeypatch.setattr("treecli.export.sql.query.MOST_RULES", 25)
    table = dataset("soybean")
    check_exports(train(table, learner), table)


def test_a_list_stops_when_next_to_nothing_is_left_of_a_row():
    table = random_table(1, rows=300, numeric=0, nominal=8, missing=0.05, sizes=[5, 9])
    model = train(table, "part", unpruned=True)
    holes = np.where(np.random.default_rng(0).random((9, 100)) < 0.7, -1, codes_of(table)[:, :100]).astype(np.int32)
    check_exports(model, Table.of(table.schema, list(holes), np.ones(100), ranked=False))


@pytest.mark.parametrize("engine", ENGINES)
def test_unseen_and_missing_values(engine):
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


LAX_NUMERALS = ["1.2.3", "1e1e1", "1.5e1.5", "1e+-1", "1_000", "0x10", "-nan", "nan(1)", "1d", "1f", "1 2", "\u0661"]
PLAIN_NUMERALS = ["-1.5e-10", "+.5E+3", "12.e1", " 7 ", "007"]


@pytest.mark.parametrize(
    ("load", "dialect", "longest"),
    [
        (in_sqlite, "portable", 5),
        (in_sqlite, "sqlite", 4),
        (in_duckdb, "portable", 3),
        (in_duckdb, "duckdb", 3),
        (None, "", 4),
    ],
)
def test_a_numeral_is_read_whole_or_stops_the_export(load, dialect, longest):
    model = train(table_of([[0, 0, 5, 5]], classes=[0, 0, 1, 1]))
    database, query = load and load({"x0": [""]}), load and exported(model, "sql", dialect=dialect)
    predict = python_module(model)["predict"]

    def outcome(text):
        try:
            if not database:
                return predict({"x0": text})
            database.execute("UPDATE data SET x0 = ?", [text])
            return database.execute(query).fetchone()[0]
        except ValueError, sqlite3.Error, duckdb.Error:
            return None

    short = {"".join(signs) for size in range(1, longest + 1) for signs in product("1.e+-", repeat=size)}
    for text in *sorted(short - MISSING_NUMBERS), *LAX_NUMERALS, *PLAIN_NUMERALS:
        is_plain = re.fullmatch(r" *[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)? *", text, re.ASCII)
        assert outcome(text) == (f"v{int(float(text) > 0)}" if is_plain else None), text
