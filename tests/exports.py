"""Running a model's exported SQL and Python on a table."""

import math
import sqlite3
from datetime import datetime, timedelta

import duckdb
import pyarrow as pa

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


def by_python(model, columns):
    module = {}
    exec(exported(model, "python").encode(), module)
    return [module["predict"](dict(zip(columns, row, strict=True))) for row in zip(*columns.values(), strict=True)]


def by_sqlite(model, columns):
    with sqlite3.connect(":memory:") as database:
        names = ", ".join('"' + name.replace('"', '""') + '"' for name in columns)
        database.execute(f"CREATE TABLE data ({names})")
        rows = (
            [v.isoformat() if isinstance(v, datetime) else v for v in row]
            for row in zip(*columns.values(), strict=True)
        )
        database.executemany(f"INSERT INTO data VALUES ({', '.join('?' * len(columns))})", rows)
        return [label for (label,) in database.execute(exported(model, "sql"))]


def by_duckdb(model, columns):
    with duckdb.connect() as database:
        database.from_arrow(pa.table(columns)).create("data")
        return [label for (label,) in database.execute(exported(model, "sql")).fetchall()]


def by_treecli(model, table):
    return [model.schema.classes[label] for label in model.predict(table).predicted]
