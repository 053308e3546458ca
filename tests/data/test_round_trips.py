import io
import random

import arff
import numpy as np
import pytest
from helpers import INPUTS
from hypothesis import given, settings
from hypothesis import strategies as st

from treecli.data.formats.opening import BufferedInput
from treecli.data.formats.reader import TextColumn
from treecli.data.options import ReadOptions
from treecli.data.reading.raw_columns import read_texts
from treecli.data.reading.training import read_table
from treecli.data.schema import Attribute, Kind
from treecli.data.writing.writers import CsvWriter, arff_file, number_texts
from treecli.support.errors import TreecliError

TEXT = st.text(
    st.sampled_from("ab ,'\"\\%{}?\t\n\r=-é云\x1b\x85") | st.characters(exclude_categories=["Cs"]), max_size=6
)
NUMBER = st.floats(allow_infinity=False)
QUICK = settings(max_examples=150, deadline=None, derandomize=True)
NO_CLASS = ReadOptions(target=None)


def cells(words):
    return [words.texts[code] if code >= 0 else None for code in words.codes]


@QUICK
@given(
    st.lists(TEXT, min_size=4, max_size=4, unique=True),
    st.lists(st.tuples(NUMBER, st.none() | TEXT, st.none() | TEXT, st.floats(0, 1e6)), min_size=1),
)
def test_any_table_survives_arff(names, rows):
    numbers, labels, strings, weights = zip(*rows, strict=True)
    labels, strings = TextColumn.of(labels), TextColumn.of(strings)
    kinds = (Kind.NUMERIC, ()), (Kind.NOMINAL, tuple(labels.texts)), (Kind.STRING, ())
    attributes = [Attribute(name, *kind) for name, kind in zip(names, kinds, strict=False)]
    columns = [number_texts(np.array(numbers)), labels, strings]
    source = BufferedInput(b"".join(arff_file(names[3], attributes, columns, np.array(weights))), "made")
    table = read_table(source, NO_CLASS)
    assert (table.schema.relation, table.schema.attributes[:2]) == (names[3], tuple(attributes[:2]))
    assert np.array_equal(table.column(0), numbers, equal_nan=True)
    assert (table.column(1).tolist(), table.weights.tolist()) == (labels.codes.tolist(), list(weights))
    assert cells(read_texts(source, NO_CLASS, names[2:3])[names[2]]) == cells(strings)


@QUICK
@given(
    st.lists(st.text("ab,\"'=+-@1\n;é", min_size=1, max_size=5).filter(lambda text: text == text.strip()), min_size=1)
)
def test_any_labels_survive_csv_and_none_is_a_formula(labels):
    writer, words = CsvWriter(), TextColumn.of(labels)
    content = b"label,other\n" + b"".join(writer.rows([words, TextColumn(["x"], words.codes * 0)]))
    table = read_table(
        BufferedInput(content, "made"), ReadOptions(target=None, nominal=("label",), header=True, delimiter=",")
    )
    assert cells(TextColumn(table.schema.attributes[0].values, table.codes[0])) == labels
    assert not any(
        writer.cell(label).lstrip('"')[:1] in ("=", "@") and len(label) > 1 for label in labels if label[0] != '"'
    )


@pytest.mark.parametrize(
    ("label", "cell"),
    [("-1", "-1"), ("+", "+"), ("<=50K", "<=50K"), ("=1+1", "'=1+1"), ("-2+A1", "'-2+A1"), ("@SUM(1)", "'@SUM(1)")],
)
def test_the_formula_guard(label, cell):
    assert CsvWriter().cell(label) == cell


def test_liac_arff_reads_what_we_write_and_we_read_what_it_loads(cli):
    written = cli("discretize", INPUTS / "quotes.csv", "--columns", "items", "--format", "arff").out
    loaded = arff.load(io.StringIO(written))
    labels = ("Farmer's market", "Mall, level 2", 'The "Depot"', "Kiosk\nnorth gate")
    assert tuple(row[0] for row in loaded["data"][:4]) == labels
    for source in loaded, BufferedInput(written.encode(), "made"):
        assert read_table(source).schema.attributes[0].values == labels


def test_numbers_are_rounded_as_python_rounds_them():
    rng = random.Random(0)

    def digits():
        return f"{rng.randrange(10 ** rng.randint(1, 12)):0{rng.randint(1, 8)}}"

    texts = [f"{rng.choice(['', '-'])}{digits()}.{digits()}{rng.choice(['', '', 'e-7', 'E3'])}" for _ in range(20_000)]
    texts += [repr(rng.random()) for _ in range(20_000)] + ["9007199254740993", "4503599627370497.5", ".5", "+2", "1e3"]
    content = "@relation r\n@attribute x numeric\n@data\n" + "\n".join(texts)
    assert read_table(BufferedInput(content.encode(), "made"), NO_CLASS).column(0).tolist() == list(map(float, texts))


def read_mutated(content, rng):
    """Say whether the mutated file was read."""
    content = bytearray(content)
    for _ in range(rng.randint(1, 3)):
        place = rng.randrange(len(content))
        pieces = [
            b"",
            b"{",
            b"}",
            b"'",
            b'"',
            b"\\",
            b",",
            b"\n",
            b"%",
            b"?",
            b"\xff",
            b"\0",
            b"-",
            b"9" * 30,
            b"{0 ",
            b" date ",
            b"\r",
        ]
        content[place : place + rng.choice([0, 0, 1, 5])] = rng.choice(pieces)
    try:
        return len(read_table(BufferedInput(bytes(content), "made"))) > 0
    except TreecliError:
        return False


@pytest.mark.parametrize("path", sorted(INPUTS.glob("[!b]*")), ids=lambda path: path.name)
def test_a_mutated_file_gives_a_result_or_a_clean_error(path):
    rng = random.Random(0)
    assert sum(read_mutated(path.read_bytes(), rng) for _ in range(100)) < 100
