"""Parquet files and folders, and frames of pandas, Polars and pyarrow."""

import datetime as dt
import io
import subprocess
import sys
import uuid
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from helpers import INPUTS
from scipy.io import arff

import treecli
from treecli.data.formats.arrow.readers import ParquetReader
from treecli.data.formats.opening import BufferedInput
from treecli.data.options import ReadOptions
from treecli.data.reading.raw_columns import read_texts
from treecli.data.reading.training import read_table
from treecli.data.schema import Kind
from treecli.support.errors import DataError

HOUR = 3_600_000


def parquet(table, **options):
    stream = io.BytesIO()
    pq.write_table(table, stream, **options)
    return BufferedInput(stream.getvalue(), "file")


def contents(source, **options):
    """Each column's kind and values, by name."""
    table = read_table(source, ReadOptions(**{"target": None, **options}))
    found = {}
    for position, attribute in enumerate(table.schema.attributes):
        values = table.column(position).tolist()
        if attribute.is_nominal:
            found[attribute.name] = attribute.kind, [None if c < 0 else attribute.values[c] for c in values]
        else:
            found[attribute.name] = attribute.kind, [None if value != value else value for value in values]
    return found


CARRIERS = {"pyarrow": lambda table: table, "parquet": parquet, "polars": pl.from_arrow, "pandas": pa.Table.to_pandas}
CLOCK = [dt.time(0, 30), None, dt.time(23, 0, 0, 500_000)], [HOUR / 2, None, 23 * HOUR + 500]
SPANS = [dt.timedelta(hours=50), None, dt.timedelta(seconds=-1)], [50 * HOUR, None, -1000]
DAYS = [dt.datetime(9999, 12, 31), None, dt.datetime(1, 1, 1)], [253_402_214_400_000, None, -62_135_596_800_000]
TYPES = [
    (pa.time32("ms"), Kind.TIME, *CLOCK),
    (pa.time64("ns"), Kind.TIME, *CLOCK),
    (pa.duration("s"), Kind.TIME, *SPANS),
    (pa.duration("ns"), Kind.TIME, *SPANS),
    (pa.timestamp("us"), Kind.DATE, *DAYS),
    (pa.timestamp("s", "UTC"), Kind.DATE, *DAYS),
    (pa.date32(), Kind.DATE, [dt.date(1970, 1, 2), None, dt.date(2024, 1, 1)], [24 * HOUR, None, 1_704_067_200_000]),
    (pa.float32(), Kind.NUMERIC, [1.1, None, -3e-20], [1.1, None, -3e-20]),
    (pa.float16(), Kind.NUMERIC, [np.float16(1.1), None, np.float16(0.3)], [1.1, None, 0.3]),
    (pa.decimal128(9, 3), Kind.NUMERIC, [Decimal("1.1"), None, Decimal("-0.007")], [1.1, None, -0.007]),
    (pa.uint8(), Kind.NUMERIC, [255, None, 0], [255, None, 0]),
    (pa.binary(), Kind.NOMINAL, [b"y", b"?", "né".encode()], ["y", None, "né"]),
    (pa.bool_(), Kind.NOMINAL, [True, None, False], ["True", None, "False"]),
    (pa.dictionary(pa.int8(), pa.string()), Kind.NOMINAL, ["2", None, "1"], ["2", None, "1"]),
]


@pytest.mark.parametrize("carrier", CARRIERS)
@pytest.mark.parametrize(("arrow_type", "kind", "stored", "expected"), TYPES, ids=[str(case[0]) for case in TYPES])
def test_each_type_gives_its_stored_values(carrier, arrow_type, kind, stored, expected):
    table = pa.table({"x": pa.array(stored * 5, arrow_type)}).slice(3)
    assert contents(CARRIERS[carrier](table)) == {"x": (kind, expected * 4)}


def test_sparks_timestamps_reach_beyond_nanoseconds():
    table = pa.table({"x": pa.array(DAYS[0], pa.timestamp("us"))})
    source = parquet(table, use_deprecated_int96_timestamps=True, store_schema=False)
    assert contents(source) == {"x": (Kind.DATE, DAYS[1])}


def test_scipys_arrays_give_the_files_tree():
    text = "@relation r\n@attribute a {p,q}\n@attribute y {n,y}\n@data\n" + "p,n\nq,y\n" * 4 + "?,y\n"
    array = arff.loadarff(io.StringIO(text))[0]
    for data in (array, pd.DataFrame(array)):
        assert contents(data) == contents(BufferedInput(text.encode(), "file"))


def test_the_index_of_a_saved_frame_is_not_learned_from():
    path = INPUTS / "named-index.parquet"
    for source in (path, pq.read_table(path)):
        schema = read_table(source).schema
        assert (schema.class_attribute.name, [schema.attributes[a].name for a in schema.inputs]) == ("churn", ["fee"])
    assert list(read_texts(path, ReadOptions(), ["store"])) == ["store"]


def test_narrow_floats_are_scored_as_the_csv_that_spells_them():
    model = treecli.train(INPUTS / "float32.csv", unpruned=True, min_leaf=1)
    expected = model.predict(INPUTS / "float32.csv")
    frame = pd.read_parquet(INPUTS / "float32.parquet")
    narrower = frame.astype({"x": "float16"}), frame.astype({"x": "Float32"}), frame.to_records(index=False)
    for data in (INPUTS / "float32.parquet", frame, pl.read_parquet(INPUTS / "float32.parquet"), *narrower):
        assert model.predict(data).equals(expected)
        assert treecli.train(data, unpruned=True, min_leaf=1).export("weka") == model.export("weka")


@pytest.mark.parametrize("dtype", [np.float16, np.float32])
def test_narrow_floats_are_their_shortest_decimals(dtype):
    values = np.random.default_rng(1).integers(0, 256, 8000, np.uint8).view(dtype)
    values = values[np.isfinite(values)]
    assert contents(values[:, None])["0"][1] == [float(str(value)) for value in values]


@pytest.mark.parametrize("convert", [pl.DataFrame, pa.table, pa.record_batch])
def test_other_frames_match_by_name(convert):
    columns = {"a": [1, 2, 3, 4] * 5, "b": [9, 1, 1, 9] * 5, "y": list("ppqq") * 5}
    model = treecli.train(convert(columns))
    assert model.predict(convert({"b": columns["b"], "a": columns["a"]}))["predicted"].tolist() == columns["y"]


def test_columns_that_arrow_has_no_type_for_are_text():
    frame = pd.DataFrame({"mixed": [1, "a", None], "lists": [[1], [2], [1]], "huge": [2**70, 1, 1]})
    frame["month"] = pd.PeriodIndex(["2024-01", None, "2024-02"], freq="M")
    frame["sparse"] = pd.arrays.SparseArray([0, 0, 2])
    texts = read_texts(frame, ReadOptions(), list(frame))
    assert [[w.texts[code] if code >= 0 else None for code in w.codes] for w in texts.values()] == [
        ["1", "a", None],
        ["[1]", "[2]", "[1]"],
        [str(2**70), "1", "1"],
        ["2024-01", None, "2024-02"],
        ["0", "0", "2"],
    ]


def test_kept_columns_are_spelled_as_stored():
    key = uuid.UUID(int=5)
    table = pa.table({"big": [2**60 + 1], "day": [dt.date(9999, 12, 31)], "key": pa.array([key.bytes], pa.uuid())})
    texts = read_texts(parquet(table), ReadOptions(), table.column_names)
    assert [words.texts[0] for words in texts.values()] == [str(2**60 + 1), "9999-12-31", str(key)]


def test_categories_keep_their_order_across_batches():
    chunks = [pa.array(list(texts)).dictionary_encode() for texts in ("bab", "cac")]
    table = pa.table({"x": pa.chunked_array(chunks)})
    for source in (table, parquet(table, row_group_size=3)):
        assert read_table(source).schema.classes == ("b", "a", "c")
        assert contents(source)["x"][1] == list("babcac")


def write_parts(folder, parts):
    for name, content in parts.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, dict):
            pq.write_table(pa.table(content), folder / name)
        else:
            (folder / name).write_bytes(content)


def test_a_folder_of_parts_is_one_table(tmp_path):
    parts = {
        "city=S%C3%A3o%20Paulo/part-10.parquet": {"x": [2.5], "y": ["b"]},
        "city=S%C3%A3o%20Paulo/part-2.parquet": {"x": [1], "y": ["a"]},
        "city=S%C3%A3o%20Paulo/.part-2.parquet.crc": b"crc",
        "city=__HIVE_DEFAULT_PARTITION__/000000_0": {"y": ["c"]},
        "_temporary/part-3.parquet": {"x": [7], "y": ["d"]},
        "_SUCCESS": b"",
    }
    write_parts(tmp_path, parts)
    sheet = ParquetReader.of_folder(tmp_path)
    assert [attribute.name for attribute in sheet.attributes] == ["city", "x", "y"]
    rows = [
        [None if words.codes[0] < 0 else words.texts[0] for words in block.columns.values()]
        for block in sheet.blocks([0, 1, 2], [1])
    ]
    assert rows == [["São Paulo", "1", "a"], ["São Paulo", "2.5", "b"], [None, None, "c"]]
    assert [block.lines[-1] for block in sheet.blocks([0], [])] == [1, 2, 3]


@pytest.mark.parametrize(
    ("parts", "words"),
    [
        ({"a.csv": b"x,y"}, "no Parquet files"),
        ({"a.parquet": {"x": [1]}, "b.parquet": b""}, "b.parquet: this Parquet file is damaged"),
        ({"a.parquet": {"x": [1]}, "b.parquet": {"x": ["one"]}}, "b.parquet: 'x' is string here, but int64"),
        ({"a.parquet": {"x": [1]}, "_delta_log/0.json": b"{}"}, "Delta Lake"),
    ],
)
def test_a_folder_that_is_not_one_table_is_refused(tmp_path, parts, words):
    write_parts(tmp_path, parts)
    with pytest.raises(DataError, match=words):
        ParquetReader.of_folder(tmp_path)


def test_parquet_is_read_without_pandas():
    code = "import sys, treecli; treecli.train(sys.argv[1]); sys.exit('pandas' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code, INPUTS / "float32.parquet"]).returncode == 0


def test_a_partitioned_folder_trains_as_the_frame_that_it_was_saved_from(tmp_path):
    frame = pd.DataFrame({"year": [2023] * 6 + [2024] * 6, "x": [1.5, 2.5] * 6, "y": list("aaaaaaababab")})
    frame.to_parquet(tmp_path / "parts", partition_cols=["year"], index=False)
    assert contents(tmp_path / "parts") == contents(frame)
    assert treecli.train(tmp_path / "parts").export("weka") == treecli.train(frame).export("weka")


def test_parquet_text_keeps_its_order_of_appearance_whatever_its_dictionary(tmp_path):
    codes = pa.array([2, None, 0, 2, 0] * 200, pa.int8())
    stored = pa.table({"y": pa.DictionaryArray.from_arrays(codes, ["a", "unused", "c"])})
    pq.write_table(stored, tmp_path / "t.parquet", store_schema=False)
    table = read_table(str(tmp_path / "t.parquet"), ReadOptions(target=None))
    assert (table.schema.attributes[0].values, table.column(0)[:5].tolist()) == (("c", "a"), [0, -1, 1, 0, 1])


def test_a_parquet_file_with_any_one_byte_damaged_is_read_or_refused(tmp_path):
    """Among the damage are codes outside their dictionary, and metadata at which pyarrow would abort."""
    frame = pd.DataFrame({"x.1": ["a", "b", "c", None] * 5, "y": pd.Categorical(["p", "q", "r", "q"] * 5)})
    whole, path, refused = frame.to_parquet(compression=None), tmp_path / "t.parquet", 0
    for place in range(4, len(whole)):
        path.write_bytes(whole[:place] + bytes([whole[place] ^ (1 << place % 8)]) + whole[place + 1 :])
        try:
            table = read_table(path, ReadOptions())
        except DataError:
            refused += 1
        else:
            assert (table.codes.max(axis=1) < table.value_counts.clip(1)).all()
    assert refused > 100
