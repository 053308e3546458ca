"""Running a model's exported SQL and Python on a table."""

import math
import sqlite3
from datetime import datetime, timedelta

import duckdb
import numpy as np
import pyarrow as pa
import pytest

from treecli.api.formats import render_model
from treecli.data.schema import Kind
from treecli.render.view import View


def columns_of(table):
    """By name, as Python values."""
    columns = {}
    for position in table.schema.inputs:
        attribute, values = table.schema.attributes[position], table.column(position).tolist()
        if attribute.is_nominal:
            values = [attribute.values[code] if code >= 0 else None for code in values]
        else:
            values = [None if math.isnan(value) else value for value in values]
        if attribute.kind is Kind.DATE:
            values = [
                None if value is None else datetime(1970, 1, 1) + timedelta(milliseconds=value) for value in values
            ]
        columns[attribute.name] = values
    return columns


def exported(model, name, **options):
    return "\n".join(render_model(model, name, View(**options)))


def python_module(model, **options):
    module = {}
    exec(exported(model, "python", **options).encode(), module)
    return module


def rows_of(columns):
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def in_sqlite(columns):
    database = sqlite3.connect(":memory:")
    names = ", ".join('"' + name.replace('"', '""') + '"' for name in columns)
    database.execute(f"CREATE TABLE data ({names})")
    rows = ([v.isoformat() if isinstance(v, datetime) else v for v in row.values()] for row in rows_of(columns))
    database.executemany(f"INSERT INTO data VALUES ({', '.join('?' * len(columns))})", rows)
    return database


def in_duckdb(columns):
    database = duckdb.connect()
    database.from_arrow(pa.table(columns)).create("data")
    return database


def by_python(model, columns):
    return list(map(python_module(model)["predict"], rows_of(columns)))


def by_sqlite(model, columns):
    return [label for (label,) in in_sqlite(columns).execute(exported(model, "sql"))]


def by_duckdb(model, columns):
    return [label for (label,) in in_duckdb(columns).execute(exported(model, "sql")).fetchall()]


def by_treecli(model, table):
    predicted = model.predict(table).predicted.tolist()
    return [model.schema.classes[code] for code in predicted] if model.schema.classes else approx(predicted)


def approx(numbers):
    return pytest.approx(numbers, rel=1e-9, abs=1e-12)


def everything(model, dialect):
    """The query with the prediction, the probabilities if there are classes, and the segment."""
    return exported(model, "sql", dialect=dialect, probabilities=bool(model.schema.classes), segment=True)


def check_rows(model, table, rows):
    """Assert that the rows of `everything` are what `predict` gives."""
    predicted, *probabilities, segments = map(list, zip(*rows, strict=True))
    prediction = model.predict(table)
    assert predicted == by_treecli(model, table)
    assert segments == [model.hypothesis.rule_at(place).number for place in prediction.reasons.tolist()]
    if model.schema.classes:
        np.testing.assert_allclose(np.transpose(probabilities), prediction.scores, rtol=1e-9, atol=1e-12)


def check_exports(model, table):
    """Assert that Python, and each dialect that SQLite and DuckDB run, agree with `predict` in everything."""
    columns = columns_of(table)
    check_python(model, table)
    for database, dialect in (in_sqlite(columns), "sqlite"), (in_duckdb(columns), "duckdb"):
        assert [row[0] for row in database.execute(exported(model, "sql")).fetchall()] == by_treecli(model, table)
        for name in dialect, "portable":
            check_rows(model, table, database.execute(everything(model, name)).fetchall())


def check_python(model, table):
    module, rows = python_module(model), rows_of(columns_of(table))
    assert list(map(module["predict"], rows)) == by_treecli(model, table)
    if model.schema.classes:
        probabilities = [list(module["probabilities"](row).values()) for row in rows]
        np.testing.assert_allclose(probabilities, model.predict(table).scores, rtol=1e-9, atol=1e-12)
