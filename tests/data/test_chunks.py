"""What is read from a CSV file depends neither on its size nor on where its chunks end."""

import csv
import gzip
import io
import os
import random
import re
import subprocess
import sys
import threading
import warnings

import numpy as np
import pytest

from treecli.data import limits
from treecli.data.formats import text_file
from treecli.data.formats.delimited.fields import Records
from treecli.data.formats.opening import BufferedInput, open_reader
from treecli.data.options import ReadOptions
from treecli.data.reading.raw_columns import read_texts
from treecli.data.reading.training import read_table
from treecli.support.errors import DataError

LABELS = ["oak", "New York", "sum", "Total", "a, b", 'the "Depot"', "two\nlines", "x\n\n;y\n", "Zürich", "it's", ""]


@pytest.fixture
def chunk_bytes(monkeypatch):
    """The file's sample stays in memory and makes the first chunk, so it is kept short too."""
    monkeypatch.setattr(text_file, "SAMPLE_LINES", range(8, 16))
    monkeypatch.setattr(text_file, "START_BYTES", 40)
    return lambda size: monkeypatch.setattr(text_file, "CHUNK_BYTES", size)


def outcome(content, **options):
    """The table or the error, and the notices."""
    with warnings.catch_warnings(record=True, action="always") as notices:
        try:
            table = read_table(
                BufferedInput(content.encode() if isinstance(content, str) else content, "f"), ReadOptions(**options)
            )
        except DataError as error:
            return str(error), []
    attributes = table.schema.attributes
    columns = {
        a.name: [
            (a.values[v] if v >= 0 else None) if a.is_nominal else v if v == v else None
            for v in table.column(p).tolist()
        ]
        for p, a in enumerate(attributes)
        if a.kind != "string"
    }
    return (attributes, columns), [str(notice.message) for notice in notices]


def messy_file(seed):
    """The text, and its rows of data as Python's `csv` module wrote them."""
    draw = random.Random(seed)
    delimiter, end = draw.choice(",;\t|"), draw.choice(["\n", "\r\n"])
    quoting, trailer = draw.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]), draw.choice(["", "", delimiter])

    def line(*cells):
        stream = io.StringIO()
        csv.writer(stream, delimiter=delimiter, quoting=quoting).writerow(cells)
        return stream.getvalue().removesuffix("\r\n") + trailer + end

    header = line("place", "fee", "code", "day", "y")
    strays = [
        end,
        line(*[""] * 5),
        " " + end,
        header,
        "# checked up to here" + end,
        end + line("Second half", *[""] * 4),
    ]
    late = draw.choice(["7", "02134", "12345678901234567890", "n/a", "$5", "1e3", "soon"])
    lines, rows = [draw.choice(["", f"Fees{end}{end}"]), header], []
    for row in range(draw.randint(25, 70)):
        code = late if row > 20 and draw.random() < 0.1 else str(draw.randint(1, 30))
        day = draw.choice(["2024-01-13", "2023-12-31 10:30", "2020-02-29", *["", "13 Jan 2024"] * (row > 20)])
        place = draw.choice(LABELS[: 4 if row < 12 else None])
        rows.append([place, str(draw.randint(1, 900)), code, day, draw.choice("pq")])
        if row > 20 and draw.random() < 0.1:
            rows[-1] = ["sum", "626", "", "", ""]
        lines += [line(*rows[-1]), draw.choice(strays) if row > 12 and draw.random() < 0.2 else ""]
    lines.append(draw.choice(["", line("Total", sum(int(row[1]) for row in rows), "", "", "")]))
    lines.append(draw.choice(["", end + line("Source: our own work", *[""] * 4), line(*[""] * 5) * 3]))
    return "".join(lines), rows


@pytest.mark.parametrize("seed", range(40))
def test_chunks_of_a_few_lines_give_the_same_table_and_notices_as_one(chunk_bytes, seed):
    content, rows = messy_file(seed)
    whole = outcome(content)
    for size in (30, 130):
        chunk_bytes(size)
        assert outcome(content) == whole
    with warnings.catch_warnings(action="ignore"):
        texts = read_texts(BufferedInput(content.encode(), "f"), ReadOptions(), ["place", "fee", "code", "day", "y"])
    assert [[words.texts[words.codes[row]] for words in texts.values()] for row in range(len(texts["y"].codes))] == rows


@pytest.mark.parametrize("seed", range(40, 70))
def test_predict_writes_one_row_for_each_row_of_data(cli, tmp_path, chunk_bytes, seed):
    model, new = tmp_path / "m.json", tmp_path / "new.csv"
    cli("train", "-", "-o", model, stdin=b"fee,y\n" + b"100,p\n800,q\n" * 5)
    content, rows = messy_file(seed)
    chunk_bytes(random.Random(seed).randint(20, 400))
    if seed % 2:
        new.write_bytes(content.encode() if seed % 3 else gzip.compress(content.encode()))
    else:
        os.mkfifo(new)
        threading.Thread(target=new.write_bytes, args=[content.encode()], daemon=True).start()
    run = cli("predict", model, new, "--keep", "fee")
    assert run.out.splitlines()[1:] == [f"{fee},{'pq'[int(fee) > 100]}" for _, fee, *_ in rows]


def fees(rows, ending=""):
    return "kind,fee,code,y\n" + "oak,1.5,1,p\nelm,2,2,q\n" * (rows // 2) + ending


SIZES = pytest.mark.parametrize("rows", [10, 300, 120_000])


@SIZES
def test_only_a_last_row_of_sums_is_totals(rows):
    total = f"Total,{rows * 1.75},,\n"
    for ending, kept in ((total, 0), (total + "\nSource: us\n", 0), ("sum,626,,0\n", 1), (total + "oak,1,1,p\n", 2)):
        (_, columns), _ = outcome(fees(rows, ending))
        assert len(columns["fee"]) == rows + kept


def test_totals_may_be_rounded_and_spelled_as_money():
    content = 'kind,fee,y\na,"$1,000.10",p\nb,$2.20,q\nc,$3.30,p\nTotal,"$1,005.61",\n'
    assert outcome(content)[0][1]["fee"] == [1000.1, 2.2, 3.3]


@SIZES
@pytest.mark.parametrize("code", ["02134", "12345678901234567890"])
def test_a_late_code_is_read_as_an_early_one(rows, code):
    (_, late), _ = outcome(fees(rows, f"oak,1,{code},p\n"))
    (_, early), _ = outcome(fees(rows).replace("\n", f"\noak,1,{code},p\n", 1))
    assert late["code"][-3:] == [*early["code"][1:3], early["code"][0]]
    assert len(code) < 20 or late["code"][-1] == code


@SIZES
def test_notes_and_empty_rows_are_skipped_and_counted(rows):
    ending = '"","","",""\n' * 3 + "oak,1,1,p\nSource: our own work,,,\n\nAll rights reserved\n,,,\n"
    (_, columns), notices = outcome(fees(rows, ending))
    assert len(columns["y"]) == rows + 1
    assert notices == [
        f"f, line {rows + 2}: skipped this row with nothing in it, the first of 3 empty rows",
        f"f, line {rows + 6}: skipped 'Source: our own work' as a note, the first of 2 notes",
    ]


def test_a_file_is_refused_by_its_count_of_rows_and_not_by_an_estimate(monkeypatch):
    draw = random.Random(1)
    content = "x,y\n" + "0,a\n" * 300_000 + "".join(f"{draw.random()},b\n" for _ in range(100_000))
    source = BufferedInput(gzip.compress(content.encode(), 1), "f")
    monkeypatch.setattr(limits, "MAX_ROWS", 400_000)
    assert len(read_table(source)) == 400_000
    monkeypatch.setattr(limits, "MAX_ROWS", 399_999)
    with pytest.raises(DataError, match="limit of 399,999"):
        read_table(source)


def test_line_numbers_count_the_breaks_inside_quotes(chunk_bytes):
    chunk_bytes(25)
    content = "x,note,y\n" + '1,"a\nb",p\n\n' * 30 + "2,c,q,r\n"
    with (
        pytest.raises(DataError, match="line 92: this line has 4"),
        open_reader(BufferedInput(content.encode(), "f"), ReadOptions()) as sheet,
    ):
        list(sheet.blocks([0], []))


def values_of(cells, dates=False):
    records = Records("".join(f"{cell}\n" for cell in cells).encode(), ",", 1, [0])
    values, unread = records.values(records.select([0], np.arange(len(cells))), dates, ".")
    return values[0].tolist(), [] if unread is None else [cell for cell, no in zip(cells, unread[0], strict=True) if no]


def test_plain_numbers_are_rounded_as_python_rounds_them():
    draw = random.Random(1)
    numbers = [draw.gauss(0, 1) * 10.0 ** draw.randint(-30, 14) for _ in range(2000)]
    cells = [form.format(number) for number in numbers for form in ("{}", "{:.3f}", "{:.18e}", " {:.4E} ", "{:.25f}")]
    cells += ["5.", ".5", ".18446744073709551617", "-0", "1e999", "1e-999", "0.0", "1E5"]
    assert values_of(cells) == ([min(float(cell), sys.float_info.max) for cell in cells], [])
    others = ["007", "1234567890123456", "-", ".", "1e", "1e-", "e5", "1.2.3", "1 2", "0x1", "1e5x", "1e+-1", "nan"]
    assert values_of(others)[1] == others


def test_iso_dates_are_numpys():
    moments = np.random.default_rng(1).integers(-6e13, 2e14, 3000).astype("datetime64[ms]")
    cells = [str(moment)[:length] for moment in moments for length in (10, 16, 19, 21, 22, 23)]
    assert values_of(cells, True) == (np.array(cells, "datetime64[ms]").astype(float).tolist(), [])
    others = ["1900-02-29", "2024-13-01", "2024-04-31", "2024-01-00", "2024-01-01T24:00", "2024/01/01", "2024-01-01 10"]
    assert values_of(others, True)[1] == others


def test_a_small_file_imports_little_and_leaves_the_csv_module_alone():
    script = """if True:
        import csv, sys
        from treecli.data.formats.opening import BufferedInput
        from treecli.data.reading.training import read_table
        limit = csv.field_size_limit()
        read_table(BufferedInput(b'x,d,y\\n1,2024-01-01,a\\n\\n1e99,2024-01-02,"b\\nc"\\n# a note\\n', "f"))
        print(csv.field_size_limit() == limit, {"pandas", "pyarrow.compute"} & set(sys.modules))
    """
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "True set()\n"


@pytest.mark.parametrize("mark", [".", ",", None])
def test_short_fields_are_numbers_exactly_when_python_says_so(mark):
    rng = np.random.default_rng(5)
    cells = ["".join(rng.choice(list("00112356789..,-:/é"), rng.integers(1, 11))) for _ in range(20_000)]
    records = Records("".join(f"{cell}\n" for cell in cells).encode(), ";", 1, [0])
    values, unread = records.values(records.select([0], records.lines[:-1]), False, mark)
    point = re.escape(mark or "x")
    for cell, value, is_text in zip(cells, values[0].tolist(), unread[0], strict=True):
        assert is_text == (not re.fullmatch(rf"-?((0|[1-9]\d*)({point}\d*)?|{point}\d+)", cell)), cell
        assert is_text or repr(value) == repr(float(cell.replace(",", "."))), cell
