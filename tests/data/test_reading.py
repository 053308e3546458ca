import gzip
import io
import os
import warnings

import numpy as np
import pandas as pd
import pytest

from treecli.data.formats.opening import BufferedInput
from treecli.data.options import ReadOptions
from treecli.data.parsing.dates import date_text
from treecli.data.reading.matching import read_matching_table
from treecli.data.reading.training import read_table
from treecli.support.errors import DataError
from treecli.support.files import output_file

ROWS = [
    ("Zürich", 1234.5, "2024-01-13", "yes"),
    ("New York", -2.25, "2024-02-03", "no"),
    ("Zürich", None, "2023-12-31", "no"),
]


def text(rows=ROWS, header="city,fee,day,y", row="{0},{1},{2},{3}", fee=str, day=str, gap="", times=2):
    lines = [row.format(city, gap if amount is None else fee(amount), day(date), y) for city, amount, date, y in rows]
    return "\n".join([header, *lines * times]) + "\n"


def read(content, **options):
    return read_table(
        BufferedInput(content.encode() if isinstance(content, str) else content, "file"), ReadOptions(**options)
    )


def values(table):
    columns = []
    for position in (*table.schema.inputs, table.schema.target):
        attribute, column = table.schema.attributes[position], table.column(position).tolist()
        spell = date_text if attribute.kind == "date" else float
        columns.append(
            [
                (attribute.values[v] if v >= 0 else None) if attribute.values else spell(v) if v == v else None
                for v in column
            ]
        )
    return list(zip(*columns, strict=True))


def dated(pattern):
    return lambda iso: pd.Timestamp(iso).strftime(pattern)


def written(method, times, **options):
    frame, stream = pd.DataFrame(ROWS * times, columns=["city", "fee", "day", "y"]), io.BytesIO()
    getattr(frame.assign(day=pd.to_datetime(frame["day"])), method)(stream, index=False, **options)
    return stream.getvalue()


def european(amount):
    return f"{amount:,.2f}".translate(str.maketrans(",.", ".,"))


SPELLINGS = {
    "clean": lambda n: text(times=n),
    "tabs": lambda n: text(times=n).replace(",", "\t"),
    "windows": lambda n: "\ufeff" + text(times=n).replace("\n", "\r\n"),
    "old mac": lambda n: text(times=n).replace("\n", "\r"),
    "utf-16": lambda n: text(times=n).encode("utf-16"),
    "gzip": lambda n: gzip.compress(text(times=n).encode()),
    "decimal commas": lambda n: text(
        header="sep=;\ncity;fee;day;y", row="{};{};{};{}", fee=european, day=dated("%d.%m.%Y"), times=n
    ),
    "money": lambda n: text(row='{},"{}",{},{}', fee=lambda x: f"${x:,}" if x > 0 else f"({-x})", gap="n/a", times=n),
    "padding": lambda n: text(header=" city , fee, day, y ", row=' "{}", {} , {}, {} ', times=n),
    "title and notes": lambda n: (
        "Fees by city,,,\n\n" + text(times=n) + f"Total,{1232.25 * n},,\n\nSource: the ledger\n"
    ),
    "empty rows and columns": lambda n: text(header=",city,fee,day,y,", row=",{},{},{},{},\n,,,,,\n", times=n),
    "two files joined": lambda n: text(times=n // 2) * 2,
    "units": lambda n: text(header="city,fee,day,y\n,EUR,,", times=n),
    "no header": lambda n: text(times=n).partition("\n")[2],
    "from r": lambda n: text(header='"city","fee","day","y"', row='"{}",{},{},"{}"', gap="NA", times=n),
    "from a mac": lambda n: text(times=n).replace("ü", "u\u0308").replace("w Y", "w\u00a0Y"),
    "american dates": lambda n: text(day=dated("%m/%d/%y"), times=n),
    "named months": lambda n: text(day=dated("%d %b %Y"), times=n),
    "parquet": lambda n: written("to_parquet", n),
    "xlsx": lambda n: written("to_excel", n, startrow=2, startcol=1),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
@pytest.mark.parametrize("times", [2, 30_000], ids=["small", "several chunks"])
def test_each_spelling_gives_the_same_table(spelling, times):
    times = min(times, 100) if spelling == "xlsx" else times
    content = SPELLINGS[spelling](times)
    table = read(content)
    assert (len(table), values(table)[:3], values(table)[-3:]) == (3 * times, ROWS, ROWS)
    clean = read(text()).schema
    source = BufferedInput(content.encode() if isinstance(content, str) else content, "file")
    assert values(read_matching_table(source, clean, ReadOptions(), clean.inputs))[-3:] == ROWS


@pytest.mark.parametrize(
    ("content", "words", "fix", "last"),
    [
        (text() + "Rome,soon,2024-01-01,no\n", "line 8: 'soon'.*--missing", {"missing": ("soon",)}, None),
        (text(times=30_000) + "Rome,soon,2024-01-01,no\n", "line 90002: 'soon'", {"missing": ("soon",)}, None),
        ("a,day,y\n1,02/03/2024,p\n2,04/03/2024,q\n", "line 2.*--date 'day=dmy'", {"date": ("day=mdy",)}, "2024-04-03"),
        ("a;x;y\n1;1.250;p\n2;2.500;q\n", "line 2.*--decimal", {"decimal": ","}, 2500),
        (text().encode("cp1252"), "line 2.*--encoding", {"encoding": "cp1252"}, None),
    ],
    ids=["stray word", "late stray word", "day or month", "decimal or thousands", "encoding"],
)
def test_an_ambiguity_names_its_line_and_the_option_that_settles_it(content, words, fix, last):
    with pytest.raises(DataError, match=words):
        read(content)
    assert values(read(content, **fix))[-1][1] == last


def test_labels_that_differ_in_case_are_named():
    with pytest.warns(UserWarning, match="line 4: 'Yes' in 'y' differs from 'yes'"):
        read("x,y\n1,yes\n2,no\n3,Yes\n")


def test_what_is_left_out_and_what_is_not():
    rows = "".join(
        f"{i},{2 * i},A{i},this is note number {i},00{i % 2},{['1', '2', '3+'][i % 3]},{i % 2}\n" for i in range(30)
    )
    content = "customer_id,day,account,note,code,children,y\n" + rows

    def inputs(**options):
        schema = read(content, **options).schema
        return {schema.attributes[p].name: schema.attributes[p].values[:2] for p in schema.inputs}

    assert inputs() == {"day": (), "code": ("000", "001"), "children": ("1", "2")}
    assert set(inputs(numeric=("1",), nominal=("account",), ignore=("5-6",))) == {"customer_id", "day", "account"}


def test_a_weight_column():
    assert read("x,y,n\n1,a,2.5\n2,b,4\n", weight="n").weights.tolist() == [2.5, 4]
    with pytest.raises(DataError, match="line 3"):
        read("x,y,n\n1,a,2.5\n2,b,-4\n", weight="n")


def test_scoring_keeps_the_models_types(cli, tmp_path):
    cli("train", "-", "-o", tmp_path / "m.json", stdin=b"code,y\n" + b"007,a\n7,b\nTrue,c\n" * 4)
    run = cli("predict", tmp_path / "m.json", "-", "--keep", "code", stdin=b"code\n7\n007\nTRUE\n")
    assert (run.out, run.err) == ("code,predicted\n7,b\n007,a\nTRUE,c\n", "")
    assert cli("predict", tmp_path / "m.json", "-", stdin=b"code,other\n").out == "predicted\n"


HEADER = "@relation r\n@attribute x numeric\n@attribute y {a,b}\n@data\n"


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (HEADER + "1,a,b\n", "line 5.*more than the 2"),
        (HEADER + "1\n", "line 5.*1 values, 2 expected"),
        (HEADER + "1,'a\n", "line 5.*quote"),
        (HEADER + "1,a,{-1}\n", "line 5.*weight"),
        (HEADER + "nan,a\n", "line 5.*not a number"),
        (HEADER + "{1 a, 0 1}\n", "line 5.*rise"),
        (HEADER + "1,a\n" * 400_000 + "1,c\n", "line 400005"),
        (HEADER.replace("{a,b}", "{a b,c}"), "line 3.*quotes"),
        (HEADER.replace("numeric", "relational"), "line 2.*relational"),
        (HEADER.replace("numeric", "date yyyy-MM-dd") + "2023-02-31,a\n", "line 5.*not a date"),
        (HEADER.replace("{a,b}", "{" + ",".join(map(str, range(2001))) + "}") + "1,1\n", "limit of 2,000"),
        (
            "@relation r\n"
            + "".join(f"@attribute a{i} real\n" for i in range(90_000))
            + "@data\n"
            + "{}\n" * 3_000_000,
            "memory",
        ),
        ("a," * 100_001 + "y\n", "limit of 100,000"),
        ("a,y\n" + "x" * (1 << 25), "limit of 16 MB"),
        (gzip.compress(text().encode())[:-12], "gzip"),
        (b"PK\x03\x04 broken", "workbook"),
        (b"PAR1\x15 broken", "Parquet"),
    ],
    ids=range(17),
)
def test_bad_input_and_limits(content, words):
    with pytest.raises(DataError, match=words):
        read(content, target=None if words == "memory" else "last")


def test_arffs_lesser_spellings():
    rows = ["1,,a", "'3' b % a comment", "1d\ta,", "0x1p3,'\\141'", "NaN,b {2}", "-Infinity,a", "{1 b},{3}"]
    with warnings.catch_warnings(action="error"):
        table = read(HEADER.replace("@data\n", "@DATA ") + "\r\n".join(rows))
    assert np.array_equal(table.column(0), [1, 3, 1, 8, np.nan, -np.finfo(float).max, 0], equal_nan=True)
    assert (table.classes.tolist(), table.weights.tolist()) == ([0, 1, 0, 0, 1, 0, 1], [1, 1, 1, 1, 2, 1, 3])


@pytest.mark.parametrize(
    "failure", [KeyboardInterrupt(), OSError(28, "No space left on device"), DataError("a late bad row")]
)
def test_a_failure_leaves_the_old_file_and_no_other(tmp_path, failure):
    path = tmp_path / "out.csv"
    path.write_text("old")
    with pytest.raises((KeyboardInterrupt, DataError)), output_file(str(path)) as stream:
        stream.write(b"new")
        raise failure
    assert (os.listdir(tmp_path), path.read_text()) == (["out.csv"], "old")


@pytest.mark.parametrize("times", [2, 30_000])
def test_two_open_quotes_do_not_swallow_the_rows_between_them(times):
    with pytest.raises(DataError, match=f"line {3 * times + 2}.*quote"):
        read(text(times=times) + '"Rome,1,2024-01-01,no\nOslo,2,2024-01-01,no\n"Bern,3,2024-01-01,no\n')


def test_an_empty_row_among_others_is_named():
    with pytest.warns(UserWarning, match="line 3: skipped"):
        assert len(read("x,y\n1,a\n,\n2,b\n")) == 2


@pytest.mark.parametrize("late", ["7 bytes", "eight by", "Zürich", "ZürichZürich", "a\0b", ""])
def test_a_late_label_of_any_length_is_kept(late):
    table = read("kind,y\n" + "a,no\nbb,yes\n" * 100_000 + f"{late},no\n")
    assert values(table)[-2:] == [("bb", "yes"), (late or None, "no")]


def test_a_short_label_in_another_encoding_names_its_line():
    with pytest.raises(DataError, match=r"line 200002.*--encoding"):
        read(b"kind,y\n" + b"a,no\nbb,yes\n" * 100_000 + b"\xe9,no\n")


@pytest.mark.parametrize(
    ("cell", "date"),
    [("?", None), ("2024-02-29T23:59:59", "2024-02-29T23:59:59"), ("2024-2-9T3:04:05", "2024-02-09T03:04:05")],
)
def test_arff_dates_beside_plain_ones(cell, date):
    table = read(f"@relation r\n@attribute d date\n@attribute y {{a}}\n@data\n1969-12-31T00:00:01,a\n{cell},a\n")
    assert values(table) == [("1969-12-31T00:00:01", "a"), (date, "a")]


@pytest.mark.parametrize(
    "cell", ["2023-02-29T00:00:00", "2024-01-01T25:00:00", "2024/01/01T00:00:00", "+024-01-01T00:00:00"]
)
def test_an_impossible_arff_date_is_refused(cell):
    with pytest.raises(DataError, match="line 6"):
        read(f"@relation r\n@attribute d date\n@attribute y {{a}}\n@data\n2024-01-01T00:00:00,a\n{cell},a\n")


@pytest.mark.parametrize(
    ("header", "row"), [("x,y", "1.5,no"), ("2023,y", "1.5,no"), ("x,y", "a,no"), ("2024-01-01,y", "2024-02-03,no")]
)
@pytest.mark.parametrize("stray", ["{}", ","])
def test_a_late_header_or_empty_row_is_skipped(header, row, stray):
    rows = f"{row}\n" * 20_000
    assert len(read(f"{header}\n{rows}{stray.format(header)}\n{rows}", header=True)) == 40_000


@pytest.mark.parametrize(
    ("late", "value"), [(0.1 + 0.2, 0.3), (1e8 / 3, 33333333.3333333), ("$1,200", 1200), ("n/a", None), (None, None)]
)
def test_a_late_cell_in_a_workbooks_numbers(late, value):
    content = io.BytesIO()
    pd.DataFrame({"x": [*np.arange(300) / 8, late], "y": "a"}).to_excel(content, index=False)
    assert values(read(content.getvalue()))[-2:] == [(37.375, "a"), (value, "a")]


def test_a_column_of_labels_that_is_empty_for_whole_chunks():
    table = read("y,kind,z\n" + "no,,1\nyes,,2\n" * 200_000 + "no,a,3\n", target="y")
    assert values(table)[-2:] == [(None, 2, "yes"), ("a", 3, "no")]
