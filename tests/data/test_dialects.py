"""Delimited text as Weka, R, Orange and C4.5 write it."""

import pytest
from helpers import INPUTS

from treecli.data.formats.opening import BufferedInput
from treecli.data.reading.training import read_table
from treecli.support.errors import DataError

NAMES = """| Patients, as C4.5 has them
well, sick,
   very sick.   | the classes

age: continuous.
record no.1: ignore.
ward: 1, 2, a\\,b.
town: discrete 20.
"""
DATA = "007, x1, 2, St. Ives, sick.\n| none here\n30,x2,a\\,b,5,well | a remark\n?,x3,?,5,very  sick.\n"


def read(content):
    return read_table(BufferedInput(content.encode(), "file"))


def columns(table):
    """The attributes that a learner sees, and then the class."""
    found = {}
    for position in (*table.schema.inputs, table.schema.target):
        attribute, values = table.schema.attributes[position], table.column(position).tolist()
        found[attribute.name] = [
            (attribute.values[v] if v >= 0 else None) if attribute.is_nominal else v if v == v else None for v in values
        ]
    return found


@pytest.mark.parametrize(
    ("name", "rows", "classes"),
    [
        ("orange-labels.tab", 8, {"yes", "no"}),
        ("orange-numbers.tab", 12, {"yes", "no"}),
        ("c45-comment.data", 12, {"well", "sick"}),
        ("period-test.data", 4, {"low", "high"}),
        ("weka-saved.csv", 10, {"y", "n"}),
    ],
)
def test_rows_and_classes(name, rows, classes):
    table = read_table(INPUTS / name)
    assert (len(table), set(table.schema.classes)) == (rows, classes)


def test_wekas_single_quotes():
    assert read_table(INPUTS / "weka-saved.csv").schema.attributes[1].values == ("new york", "sao paulo, br")
    table = read("'the shop',y\n" + "plain,a\n" * 500 + "'Joe\\'s \\\"5\\%\\\" \\\\',b\n")
    assert columns(table)["the shop"][-1] == 'Joe\'s "5%" \\'
    assert columns(read("x,y\n" + "p,a\n" * 500 + "'q, r',b\n"))["x"][-1] == "q, r"


@pytest.mark.parametrize("label", ["'90s", "O'Brien", "dogs'", "'(-inf-2.5]'"])
def test_an_apostrophe_is_no_quote(label):
    assert columns(read("x,y\n" + f"{label},{label}\nb,c\n" * 3))["x"][0] == label


@pytest.mark.parametrize(
    "content",
    [
        "girth,kind\nr1,0.5,red oak\nr2,1.5,elm\nr3,2,elm\nr4,3,elm\n",
        '"girth" "kind"\n"1" 0.5 "red oak"\n"2" 1.5 "elm"\n"3" 2 "elm"\n"4" 3 "elm"\n',
        '"girth" "kind"\n"1" 0,5 "red oak"\n"2" 1,5 "elm"\n"3" 2 "elm"\n"4" 3 "elm"\n',
        "girth\tkind\nr1\t0.5\tred oak\nr2\t1.5\telm\nr3\t2\telm\nr4\t3\telm\n",
        '  girth   kind \n 1  0.5  "red oak"\n 2  1.5  elm\n 3  2    elm  \n 4  3    elm\n',
        "girth,kind\r\r\n0.5,red oak,\r\r\n1.5,elm,\r2,elm,\n3,elm,\r\n",
    ],
)
def test_a_header_one_field_short(content):
    assert columns(read(content)) == {"girth": [0.5, 1.5, 2, 3], "kind": ["red oak", "elm", "elm", "elm"]}


def test_row_names_that_repeat(cli):
    run = cli("train", INPUTS / "rownames.csv", "--class", "1")
    assert (run.status, "girth <= 4.5: oak" in run.out, "one field short" in run.err) == (0, True, True)


@pytest.mark.parametrize(
    "header",
    [
        "kind\tsize\tzone\tn\tnote\tskip\nd\tcontinuous\tdiscrete\tc\ts\td\nclass\tunit=cm\t\tweight\tmeta\ti\n",
        "kind\tsize\tzone\tn\tnote\tskip\nelm red\\ oak\tc\t2 1\tc\t\t\nc\t\t\tw\tm\tignore\n",
        "cD#kind\tC#size\tD#zone\tw#n\tmS#note\ti#skip\n",
    ],
)
def test_oranges_types_and_roles(header):
    table = read(header + "red oak\t01\t1\t2\tp\tu\nelm\t?\t2\t3\tp\tv\nelm\t2.5\t\t1\tq\tv\n")
    assert columns(table) == {"size": [1, None, 2.5], "zone": ["1", "2", None], "kind": ["red oak", "elm", "elm"]}
    assert table.weights.tolist() == [2, 3, 1]


def test_an_orange_row_may_leave_off_its_last_values():
    assert columns(read("y\tx\nd\tc\nclass\na\t1\nb\n")) == {"x": [1, None], "y": ["a", "b"]}


def test_letters_that_are_data_are_not_oranges_header():
    assert len(read("a\tb\nc\td\nm\t\nc\tm\nd\td\n")) == 4


def test_a_declared_nominal_column_is_scored_in_every_chunk(cli, tmp_path):
    cli("train", "-", "-o", tmp_path / "m.json", stdin=b"D#zone\tcD#y\n" + b"1\ta\n2\tb\n" * 4)
    run = cli("predict", tmp_path / "m.json", "-", stdin=b"D#zone\tcD#y\n" + b"1\ta\n" * 300_000 + b"2\tb\n" * 300_000)
    assert (run.out.count("a\n"), run.out.count("b\n")) == (300_000, 300_000)


@pytest.mark.parametrize("suffix", ["data", "test"])
def test_a_names_file_gives_names_and_types(tmp_path, suffix):
    (tmp_path / "p.names").write_text(NAMES)
    (tmp_path / f"p.{suffix}").write_text(DATA)
    table = read_table(tmp_path / f"p.{suffix}")
    assert table.schema.classes == ("well", "sick", "very sick")
    assert columns(table) == {
        "age": [7, 30, None],
        "ward": ["2", "a,b", None],
        "town": ["St. Ives", "5", "5"],
        "class": ["sick", "well", "very sick"],
    }


def test_a_value_that_the_names_file_lacks(tmp_path):
    (tmp_path / "p.names").write_text(NAMES)
    (tmp_path / "p.data").write_text(DATA + "1,x4,3,5,well.\n")
    with pytest.raises(DataError, match="line 5: '3' is not declared for 'ward'"):
        read_table(tmp_path / "p.data")


def test_a_names_file_in_prose_is_passed_over(tmp_path):
    (tmp_path / "p.names").write_text("1. Title: Plants\n\n2. Sources:\n   (a) Creator: a botanist, a farmer.\n")
    (tmp_path / "p.data").write_text("5.1,a\n4.9,b\n")
    assert columns(read_table(tmp_path / "p.data")) == {"column1": [5.1, 4.9], "column2": ["a", "b"]}


def test_a_test_file_with_a_comment_and_full_stops(cli):
    run = cli("evaluate", INPUTS / "period-train.data", "-T", INPUTS / "period-test.data", "--format", "weka")
    assert " 100 " in next(line for line in run.out.splitlines()[::-1] if line.startswith("Correctly"))


def test_bars_between_fields_are_no_comments():
    assert columns(read("who|x|y\n" + "Smith, J.|1|a\nJones, K.|2|b\n" * 2))["x"] == [1, 2, 1, 2]


def test_arff_below_stray_lines_is_still_arff():
    with pytest.raises(DataError, match=r"line 1.*#"):
        read("#lab 3\nby us\n@relation r\n@attribute y {a,b}\n@data\na\n")
