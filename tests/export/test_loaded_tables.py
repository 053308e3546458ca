"""The exports on tables as people load them, where each loader has guessed the types for itself."""

import csv
import sqlite3
from datetime import UTC, datetime, timedelta, timezone

import duckdb
import numpy as np
import pandas as pd
import pytest
from exports import by_python, by_treecli, check_rows, everything, exported, in_duckdb, in_sqlite
from helpers import DATASETS, dataset, train

from treecli.data.options import ReadOptions
from treecli.data.reading.training import read_table
from treecli.export.sql.dialects import DIALECTS

FAILURES = (sqlite3.Error, duckdb.Error)


def columns_in(path):
    with path.open(encoding="utf-8") as stream:
        return {name: cells for name, *cells in zip(*csv.reader(stream), strict=True)}


def as_text(path):
    """This is what SQLite's `.import` does."""
    return in_sqlite(columns_in(path)), "sqlite"


def by_pandas(path):
    pd.read_csv(path).to_sql("data", database := sqlite3.connect(":memory:"))
    return database, "sqlite"


def by_sniffing(path):
    database = duckdb.connect()
    database.execute("SET TimeZone = 'Asia/Kolkata'")
    database.execute("CREATE TABLE data AS SELECT * FROM read_csv_auto(?)", [str(path)])
    return database, "duckdb"


each_loader = pytest.mark.parametrize("load", [as_text, by_pandas, by_sniffing])


def write(path, cells, classes):
    with path.open("w", newline="", encoding="utf-8") as stream:
        csv.writer(stream).writerows([("x", "y"), *zip(cells, classes, strict=True)])
    return path


def learned(tmp_path, cells, **options):
    """A tree that gives neighbouring cells different classes, with its table and its file."""
    path = write(tmp_path / "data.csv", cells * 6, ["abc"[index % 3] for index in range(len(cells))] * 6)
    table = read_table(str(path), ReadOptions(**options))
    model = train(table, unpruned=True, no_mdl=True, criterion="gini")
    assert model.tested() == {0}
    return model, table, path


def moments(count):
    start = datetime(2024, 2, 29, 22, tzinfo=UTC)
    zones = [timezone(timedelta(minutes=minutes)) for minutes in (330, -480, 0, 60)]
    return [(start + timedelta(hours=hour)).astimezone(zones[hour % 4]).isoformat() for hour in range(count)]


NOMINAL = {"nominal": ("x",)}
COLUMNS = {
    "yes and no": (["Yes", "No", ""], {}),
    "true and false": (["TRUE", "FALSE"], {}),
    "whole numbers as values": (["1", "2", "30", ""], NOMINAL),
    "padded numbers as values": (["007", "1.50", "12"], NOMINAL),
    "values that differ in case": (["a", "A", "Été", " b "], NOMINAL),
    "missing numbers": (["1.5", "NA", "2e3", "?", "-3", " ", "unknown", " 7 "], {}),
    "a number that is missing": (["1", "-999", "2", "-999.0", "3", "4"], {"missing": ("-999",)}),
    "a word that is missing": (["1", "Refused", "2", "3", "4"], {"missing": ("x=Refused",)}),
    "dates": (["1899-12-31", "1900-03-01", "2000-02-29", "2000-03-01", "2023-12-31", "2024-01-01", ""], {}),
    "time zones": ([*moments(8), "2024-03-01T06:00:00.25Z", "2024-03-01T06:00:00.251Z"], {}),
    "times": (["08:30", "08:31", "12:00", "23:59", ""], {}),
}


@each_loader
@pytest.mark.parametrize("name", COLUMNS)
def test_sql_agrees_with_predict(tmp_path, load, name):
    cells, options = COLUMNS[name]
    model, table, path = learned(tmp_path, cells, **options)
    database, own = load(path)
    for dialect in own, "portable":
        check_rows(model, table, database.execute(everything(model, dialect)).fetchall())


@pytest.mark.parametrize("name", COLUMNS)
def test_python_agrees_with_predict(tmp_path, name):
    cells, options = COLUMNS[name]
    model, table, path = learned(tmp_path, cells, **options)
    for columns in columns_in(path), pd.read_csv(path).to_dict("list"):
        assert by_python(model, columns) == by_treecli(model, table)


def test_32_bit_reals(tmp_path):
    cells = ["0.1", "0.2", "0.3", "0.7", "16.1"]
    model, table, _ = learned(tmp_path, cells)
    columns = {"x": np.array(cells * 6, np.float32)}
    assert by_python(model, columns) == by_treecli(model, table)
    for dialect in "duckdb", "portable":
        check_rows(model, table, in_duckdb(columns).execute(everything(model, dialect)).fetchall())


@each_loader
@pytest.mark.parametrize(
    ("cells", "stray"),
    [
        (["1", "2", "3"], "10%"),
        (["1", "2", "3"], "1,200"),
        (["1", "2", "3"], "10-20"),
        (["2020-01-01", "2021-01-01", "2022-01-01"], "1 May 2020"),
        (["2020-01-01", "2021-01-01", "2022-01-01"], "2020-01-01 08:30 PM"),
        (["08:30", "09:30", "10:30"], "noon"),
    ],
)
def test_a_cell_that_cannot_be_read_stops_the_query(tmp_path, load, cells, stray):
    model, _, path = learned(tmp_path, cells)
    database, own = load(write(path, [*cells, stray], "abca"))
    with pytest.raises(FAILURES, match=stray.lower()):
        database.execute(exported(model, "sql", dialect=own)).fetchall()
    with pytest.raises(FAILURES):
        database.execute(exported(model, "sql")).fetchall()


IMPOSSIBLE_DAYS = ["2020-13-01", "2020-00-10", "2020-01-32", "2020-04-31", "2021-02-29", "1900-02-29", "2020-1--01"]
NOT_ISO = ["2020-01-01x10:10", "2020-W01-1"]
IMPOSSIBLE_CLOCKS = ["24:00", "10:60", "10:10:61", "10:101", "10:10:10.1.2", "10:10+99:99", "10:10+", "10:10.5", "10"]


@pytest.mark.parametrize(
    ("cells", "strays"),
    [
        (
            ["2020-01-01", "2021-01-01"],
            [*IMPOSSIBLE_DAYS, *NOT_ISO, *(f"2020-01-01T{clock}" for clock in IMPOSSIBLE_CLOCKS)],
        ),
        (["08:30", "09:30"], ["08:60", "08:30:60", "08:301", "08:30.5", "08:30:10.1.2", "13:00 pm", "1-2 days", "8"]),
    ],
)
def test_a_date_or_time_that_does_not_exist_stops_the_export(tmp_path, cells, strays):
    model, _, _ = learned(tmp_path, cells)
    for stray in strays:
        with pytest.raises(sqlite3.Error):
            in_sqlite({"x": [stray]}).execute(exported(model, "sql")).fetchall()
        with pytest.raises(duckdb.Error):
            in_duckdb({"x": [stray]}).execute(exported(model, "sql", dialect="duckdb")).fetchall()
        with pytest.raises(ValueError):
            by_python(model, {"x": [stray]})


def test_values_that_a_loader_has_merged_stop_the_query(tmp_path):
    model, table, path = learned(tmp_path, ["1.1", "1.10", "2"], **NOMINAL)
    for database, own in as_text(path), (in_duckdb(columns_in(path)), "duckdb"):
        for dialect in own, "portable":
            check_rows(model, table, database.execute(everything(model, dialect)).fetchall())
    for database, own in by_pandas(path), by_sniffing(path):
        for dialect in own, "portable":
            with pytest.raises(FAILURES):
                database.execute(exported(model, "sql", dialect=dialect)).fetchall()


def test_a_value_that_pandas_took_for_missing_stops_the_query(tmp_path):
    model, table, path = learned(tmp_path, ["None", "Brick", "Stone", ""], **NOMINAL)
    for database, own in as_text(path), by_sniffing(path):
        for dialect in own, "portable":
            check_rows(model, table, database.execute(everything(model, dialect)).fetchall())
    for dialect in "sqlite", "portable":
        with pytest.raises(FAILURES):
            by_pandas(path)[0].execute(exported(model, "sql", dialect=dialect)).fetchall()


def test_predict_remembers_the_spellings_of_missing_values(cli, tmp_path):
    path = write(tmp_path / "data.csv", ["1", "2", "7", "8", "9", "-999"] * 4, "aabbbb" * 4)
    cli("train", path, "--missing", "x=-999", "-o", tmp_path / "model.json")
    assert cli("predict", tmp_path / "model.json", path).out.split()[1:7] == list("aabbbb")


@pytest.mark.parametrize("name", ["main.days", "days", '"main"."v1.2"', "my days"])
def test_sql_reads_a_named_table_and_keeps_columns(cli, name):
    database = sqlite3.connect(":memory:")
    for table in "days", "v1.2", "my days":
        database.execute(
            f"CREATE TABLE \"{table}\" AS SELECT 7 AS segment, 'sunny' AS outlook, 90 AS humidity, 0 AS windy"
        )
    options = "--table", name, "--keep", "segment", "--segment", "--probabilities", "--dialect", "sqlite"
    rows = database.execute(cli("train", DATASETS / "weather.arff", "--format", "sql", *options).out)
    assert [column[0] for column in rows.description] == ["segment (input)", "predicted", "p_yes", "p_no", "segment"]
    assert rows.fetchall() == [(7, "no", 0, 1, 2)]


def test_a_column_that_the_table_lacks_is_an_error():
    with pytest.raises(sqlite3.Error, match="no such column"):
        in_sqlite({"outlook": ["sunny"]}).execute(exported(train(dataset("weather")), "sql"))


@pytest.mark.parametrize(
    ("data", "options", "cause"),
    [
        ("weather", ["--threshold", "0.3"], "--positive"),
        ("weather", ["--table", "main."], "not a name"),
        ("cpu", ["--probabilities"], "needs classes"),
    ],
)
def test_options_that_cannot_be_met_are_refused(cli, data, options, cause):
    run = cli("train", DATASETS / f"{data}.arff", "--format", "sql", *options)
    assert (run.status, run.out) == (2, "")
    assert cause in run.err


@pytest.mark.parametrize(
    ("dialect", "literal", "name"),
    [
        ("postgresql", r"""'a''\"`]'""", r'''"a'\""`]"'''),
        ("mysql", r"""'a''\\"`]'""", r"""`a'\"``]`"""),
        ("spark", r"""'a\'\\"`]'""", r"""`a'\"``]`"""),
        ("bigquery", r"""'a\'\\"`]'""", r"""`a\'\\"\`]`"""),
        ("snowflake", r"""'a\'\\"`]'""", r'''"a'\""`]"'''),
        ("sqlserver", r"""N'a''\"`]'""", r"""[a'\"`]]]"""),
    ],
)
def test_each_dialect_quotes_text_in_its_own_way(dialect, literal, name):
    assert (DIALECTS[dialect].literal("a'\\\"`]"), DIALECTS[dialect].name("a'\\\"`]")) == (literal, name)
