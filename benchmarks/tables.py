"""Seeded tables for the benchmarks. All have a noisy target, tied values and irrelevant columns."""

import gzip
import sys
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import pyarrow.parquet


@dataclass(frozen=True)
class Shape:
    rows: int
    numeric: int = 0
    nominal: int = 0
    classes: int = 2  # With 0, the target is numeric.
    missing: float = 0.0
    noise: float = 0.1  # the share of rows whose class is drawn at random, or of a numeric target's variance
    labels: int = 0  # of the first nominal column; the others have from 2 to 8
    decimals: int = 4
    in_order: bool = False  # rows sorted by the first column
    weights: tuple[float, ...] = ()  # If given, each row's weight is one of these.
    quoted: bool = False
    dates: int = 0  # how many of the numeric columns are dates
    words: int = 0  # If given, the numbers are the word counts of texts of this length, in a sparse ARFF file.
    zeros: float = 0.0  # the share of numbers that are 0; with any, the ARFF file is sparse


SHAPES = {
    "numeric": Shape(100_000, numeric=20),
    "mixed": Shape(200_000, numeric=12, nominal=12, classes=7, missing=0.02),
    "small-mixed": Shape(20_000, numeric=8, nominal=8, classes=3, missing=0.05),
    "nominal": Shape(300_000, nominal=25, classes=3),
    "wide": Shape(3_000, numeric=1_000, classes=4),
    "million": Shape(1_000_000, numeric=20),
    "few-ties": Shape(1_000_000, numeric=20, decimals=6),
    "ten-million": Shape(10_000_000, numeric=20),
    "columns": Shape(200, numeric=10_000),
    "words": Shape(2_000, numeric=20_000, words=65),
    "no-gaps": Shape(100_000, numeric=10, nominal=10, classes=3),
    "gaps": Shape(100_000, numeric=10, nominal=10, classes=3, missing=0.3),
    "classes": Shape(100_000, numeric=10, nominal=10, classes=200),
    "labels": Shape(100_000, numeric=10, nominal=10, classes=3, labels=10_000),
    "sorted": Shape(100_000, numeric=20, in_order=True),
    "weights": Shape(100_000, numeric=20, weights=tuple(range(1, 1000))),
    "light-weights": Shape(100_000, numeric=20, weights=tuple(step / 1000 for step in range(500, 1500))),
    "quoted": Shape(100_000, numeric=10, nominal=10, classes=3, quoted=True),
    "dates": Shape(100_000, numeric=20, dates=5),
    "sparse": Shape(20_000, numeric=500, zeros=0.95),
    "precise": Shape(100_000, numeric=20, decimals=15),
    "regression": Shape(100_000, numeric=20, classes=0),
    "regression-mixed": Shape(200_000, numeric=12, nominal=12, classes=0, missing=0.02),
}
SHAPES |= {f"mixed{rows}": replace(SHAPES["mixed"], rows=rows) for rows in (10_000, 50_000, 100_000, 200_000)}
SHAPES |= {f"ten{rows}": Shape(rows, numeric=10) for rows in (10_000, 100_000, 200_000)}


def table_file(name: str, suffix: str, folder: Path, seed: int = 1) -> Path:
    """The table in one of the WRITERS' formats, written on first use."""
    path = folder / f"{name}-{seed}.{suffix}"
    if not path.exists():
        folder.mkdir(parents=True, exist_ok=True)
        partial = path.with_suffix(".partial")
        with partial.open("wb") as stream:
            if SHAPES[name].words:
                _write_word_counts(SHAPES[name], seed, stream)
            else:
                WRITERS[suffix](SHAPES[name], _generate(SHAPES[name], seed), stream)
        partial.rename(path)
    return path


def _generate(shape: Shape, seed: int) -> pa.Table:
    random = np.random.default_rng(seed)
    columns, signals = {}, []
    for i in range(shape.numeric):
        # Every fourth column is coarse, as counts and ratings are.
        values = random.normal(size=shape.rows).round(1 if i % 4 == 3 else shape.decimals)
        values[random.random(shape.rows) < shape.zeros] = 0
        columns[f"x{i}"] = values = np.sort(values) if shape.in_order and i == 0 else values
        signals += [values] * (i < 8)
        if i < shape.dates:
            columns[f"x{i}"] = (1.6e9 + values * 3e7).astype("datetime64[s]")
    for i in range(shape.nominal):
        size = shape.labels if shape.labels and i == 0 else 2 + i % 7
        codes = random.integers(size, size=shape.rows)
        names = [f"kind no {code}" if shape.quoted else f"v{code}" for code in range(size)]
        columns[f"c{i}"] = pa.DictionaryArray.from_arrays(codes, names)
        signals += [random.normal(size=size)[codes]] * (i < 8)
    score = sum(random.uniform(0.3, 1) * signal for signal in signals) + signals[0] * signals[1] + np.abs(signals[2])
    target = (_classes if shape.classes else _numbers)(shape, score, random)
    for name, values in columns.items():
        missing = random.random(shape.rows) < shape.missing
        columns[name] = pa.array(values).take(pa.array(np.arange(shape.rows), mask=missing))
    return pa.table(columns | {"class": target})


def _classes(shape: Shape, score: np.ndarray, random: np.random.Generator) -> pa.Array:
    classes = np.argsort(np.argsort(score)) * shape.classes // shape.rows
    noisy = random.random(shape.rows) < shape.noise
    classes[noisy] = random.integers(shape.classes, size=noisy.sum())
    return pa.DictionaryArray.from_arrays(classes, [f"k{code}" for code in range(shape.classes)])


def _numbers(shape: Shape, score: np.ndarray, random: np.random.Generator) -> pa.Array:
    deviation = score.std() * np.sqrt(shape.noise / (1 - shape.noise))
    return pa.array((score + random.normal(0, deviation, shape.rows)).round(shape.decimals))


def _write_csv(shape: Shape, table: pa.Table, stream) -> None:
    stream.write((",".join(table.column_names) + "\n").encode())
    quoting = "needed" if shape.quoted else "none"
    pyarrow.csv.write_csv(table, stream, pyarrow.csv.WriteOptions(include_header=False, quoting_style=quoting))


def _write_arff(shape: Shape, table: pa.Table, stream) -> None:
    quote = "'" if shape.quoted else ""
    stream.write(b"@relation generated\n")
    for name, column in zip(table.column_names, table.columns, strict=True):
        kind = "date" if pa.types.is_timestamp(column.type) else "numeric"
        if pa.types.is_dictionary(column.type):
            kind = "{" + ",".join(quote + label + quote for label in column.chunk(0).dictionary.to_pylist()) + "}"
        stream.write(f"@attribute {name} {kind}\n".encode())
    stream.write(b"@data\n")
    random = np.random.default_rng(0)
    for batch in table.to_batches(100_000):
        cells = []
        for position, column in enumerate(batch.columns):
            text = column.cast(pa.string())
            if pa.types.is_timestamp(column.type):
                text = pc.replace_substring(text, " ", "T")
            elif pa.types.is_dictionary(column.type):
                text = pc.binary_join_element_wise(quote, text, quote, "")
            text = text.fill_null("?")
            if shape.zeros:
                text = pc.if_else(pc.equal(text, "0"), None, pc.binary_join_element_wise(str(position), text, " "))
            cells.append(text)
        if shape.weights:
            cells.append(pa.array([f"{{{weight}}}" for weight in random.choice(shape.weights, len(batch))]))
        lines = pc.binary_join_element_wise(*cells, ",", null_handling="skip").to_pylist()
        stream.write("".join(f"{{{line}}}\n" if shape.zeros else f"{line}\n" for line in lines).encode())


def _write_word_counts(shape: Shape, seed: int, stream) -> None:
    """Words follow Zipf's law, and each class shifts their frequencies a little, so the tree is deep."""
    random = np.random.default_rng(seed)
    frequencies = random.lognormal(0, 0.5, (shape.classes, shape.numeric)) / (np.arange(shape.numeric) + 10)
    limits = np.cumsum(frequencies[:, random.permutation(shape.numeric)], axis=1)
    lines = ["@relation generated", *(f"@attribute w{word} numeric" for word in range(shape.numeric))]
    lines += ["@attribute class {" + ",".join(f"k{code}" for code in range(shape.classes)) + "}", "@data"]
    for code in random.integers(shape.classes, size=shape.rows):
        text = limits[code].searchsorted(random.uniform(0, limits[code, -1], shape.words))
        cells = [f"{word} {count}" for word, count in zip(*np.unique(text, return_counts=True), strict=True)]
        lines.append("{" + ",".join([*cells, f"{shape.numeric} k{code}"]) + "}")
    stream.write("".join(f"{line}\n" for line in lines).encode())


def _write_packed_csv(shape: Shape, table: pa.Table, stream) -> None:
    with gzip.open(stream, "wb") as packed:
        _write_csv(shape, table, packed)


WRITERS = {
    "arff": _write_arff,
    "csv": _write_csv,
    "csv.gz": _write_packed_csv,
    "parquet": lambda shape, table, stream: pyarrow.parquet.write_table(table, stream),
    "xlsx": lambda shape, table, stream: table.to_pandas().to_excel(stream, index=False, engine="openpyxl"),
}

if __name__ == "__main__":
    table_file(sys.argv[1], sys.argv[2], Path(sys.argv[3]), int(sys.argv[4]))
