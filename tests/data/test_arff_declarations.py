"""Date patterns, KEEL's additions to ARFF, and messages for headers and rows that are typed wrongly."""

import json
from datetime import datetime
from pathlib import Path

import numpy as np
import pytest

from treecli.data.formats.opening import open_reader
from treecli.data.options import ReadOptions
from treecli.data.parsing import date_patterns
from treecli.data.parsing.dates import date_text, read_java_dates
from treecli.data.reading.training import read_table
from treecli.data.schema import Attribute, Kind
from treecli.support.errors import DataError

WEKA = json.loads((Path(__file__).parents[1] / "weka" / "dates.json").read_text())
KEEL = "@relation r\n@attribute c {yes, no}\n@attribute x real [1.0, 9.0]\n@attribute n integer[1,5]\n"
KEEL_ROWS = "@data\nno, 1.0, 1\nno, <null>, 2\n<null>, 8.0, <null>\nyes, 9.0, 5\n"


@pytest.fixture(autouse=True)
def day_of_recording(monkeypatch):
    monkeypatch.setattr(date_patterns, "_now", lambda: datetime.fromisoformat(WEKA["recorded"]))


@pytest.fixture
def saved(tmp_path):
    def save(text, name="data.arff"):
        (tmp_path / name).write_text(text)
        return str(tmp_path / name)

    return save


def test_dates_are_wekas_or_refused():
    read = refused = 0
    for pattern, text, answer in WEKA["cases"]:
        try:
            value = read_java_dates([text], Attribute("d", Kind.DATE, date_format=pattern), "")[0]
        except DataError:
            value = np.nan
        if np.isnan(value):
            refused += answer != "error"
        else:
            assert str(np.datetime64(int(value), "ms")) == answer, (pattern, text)
            read += 1
    assert read > 10 * refused


@pytest.mark.parametrize(
    ("pattern", "text", "date"),
    [
        ("dd/MM/yy", "05/01/2024", "2024-01-05"),
        ("dd/MM/yy", "05/01/55", "1955-01-05"),
        ("yyyy-MM-dd HH:mm:ss.SSS", "2024-01-05 10:00:00.50", "2024-01-05T10:00:00.050"),
        ("yyyy-MM-dd HH:mm z", "2024-01-05 10:00 GMT+02:00", "2024-01-05T08:00:00"),
        ("yyyy-MM-dd HH:mm z", "2024-07-05 10:00 PST", "2024-07-05T18:00:00"),
        ("d MMM yyyy", "5 September 2024", "2024-09-05"),
        ("d/M/yyyy", "1/3/1500", "1500-03-01"),
    ],
)
def test_a_date_in_a_file(saved, pattern, text, date):
    path = saved(f'@relation r\n@attribute d date "{pattern}"\n@attribute c {{a}}\n@data\n"{text}",a\n')
    assert date_text(read_table(path, ReadOptions()).column(0)[0]) == date


@pytest.mark.parametrize(
    ("roles", "left_out"),
    [("@inputs x, n\n@outputs c\n", []), ("@output c\n", []), ("@inputs x, n\n", []), ("@input x\n@output c\n", ["n"])],
)
def test_keel_declares_the_class_and_the_inputs(saved, roles, left_out):
    with open_reader(saved(KEEL + roles + KEEL_ROWS, "data.dat"), ReadOptions()) as sheet:
        assert sheet.target == 0
        assert [attribute.name for attribute in sheet.attributes if attribute.left_out] == left_out
        (columns, *_), *_ = [block for block in sheet.blocks(range(3), ()) if len(block.lines)]
    assert columns[0].codes.tolist() == [1, 1, -1, 0]
    np.testing.assert_array_equal([columns[1], columns[2]], [[1, np.nan, 8, 9], [1, 2, np.nan, 5]])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (KEEL + "@outputs z\n" + KEEL_ROWS, "@outputs names 'z'"),
        ("@relation r\n@attribute x real\n@attribute c {a}\n@data\n# new rows\n1,a\n", "not with #"),
        ("@relation r\n# today's lab\n@attribute c {a}\n@data\na\n", "starts with %, not with #"),
        ("@relation r\n@attribute mood 0,1,2\n@data\n1\n", "need braces around them: {0,1,2}"),
        ("@relation r\n@attribute x real\n@attribute s {a}\n@attribute c {n}\n@data\n,a,n\n", "'x' is empty"),
        ("@relation r\n@attribute s {'a,b'}\n@attribute x real\n@data\n'a,b', % why, oh why\n", "'x' is empty"),
    ],
)
def test_a_message_names_the_cause(saved, text, cause):
    with pytest.raises(DataError) as error:
        read_table(saved(text), ReadOptions())
    assert cause in str(error.value)
