"""Tables and models for the tests."""

from pathlib import Path

import numpy as np

from treecli.data.options import ReadOptions
from treecli.data.reading.training import read_table
from treecli.data.schema import Attribute, Kind, Schema
from treecli.data.table import Table
from treecli.learn.spec import LearnerSpec

ROOT = Path(__file__).parents[2]
DATASETS = ROOT / "datasets"
INPUTS = ROOT / "tests" / "inputs"


def dataset(name):
    return read_table(str(DATASETS / f"{name}.arff"))


def train(table, learner="j48", **options):
    return LearnerSpec.of(learner, **options).train(table, ReadOptions())


def table_of(numbers=(), codes=(), classes=(), weights=None, labels=None):
    """Numeric columns x0, x1, ..., nominal ones c0, c1, ... and the class. `labels` is how many each of those has."""
    codes = np.array([*codes, classes], np.int32)
    labels = labels or (codes.max(axis=1) + 1).tolist()
    names = [*(f"c{i}" for i in range(len(codes) - 1)), "class"]
    attributes = [Attribute(f"x{i}", Kind.NUMERIC) for i in range(len(numbers))]
    attributes += [
        Attribute(name, Kind.NOMINAL, tuple(f"v{code}" for code in range(size)))
        for name, size in zip(names, labels, strict=True)
    ]
    schema = Schema("made", tuple(attributes), len(attributes) - 1)
    weights = np.ones(len(classes)) if weights is None else np.array(weights, np.float64)
    return Table.of(schema, [*np.array(numbers, np.float64), *codes], weights)


def numbers_of(table):
    return np.array([table.column(p) for p, attribute in enumerate(table.schema.attributes) if attribute.is_number])


def codes_of(table):
    """The codes of the nominal attributes, the class among them."""
    return table.codes[[attribute.is_nominal for attribute in table.schema.attributes]]


def random_table(seed, rows=None, numeric=3, nominal=3, classes=None, missing=None, weighted=None, sizes=None):
    """Noisy classes over columns with few and with many values, some of them very close. What is not given is drawn."""
    random = np.random.default_rng(seed)
    rows = rows or int(random.integers(20, 160))
    classes = classes or int(random.integers(2, 5))
    missing = random.choice([0, 0, 0.05, 0.3]) if missing is None else missing
    weighted = random.random() < 0.3 if weighted is None else weighted
    numbers = [random.normal(size=rows).round(random.choice([0, 1, 3])) for _ in range(numeric)]
    numbers = [column + 4e-6 * random.integers(3, size=rows) * (random.random() < 0.3) for column in numbers]
    chances = None if sizes else [0.3, 0.3, 0.2, 0.1, 0.1]
    sizes = random.choice(sizes or [2, 3, 5, 9, 70], nominal, p=chances).tolist()
    codes = [random.integers(size, size=rows) for size in sizes]
    score = sum(numbers[:2]) + sum(random.normal(size=s)[c] for s, c in zip(sizes[:2], codes, strict=False))
    target = np.argsort(np.argsort(score + random.normal(size=rows))) * classes // rows
    for column in numbers:
        column[random.random(rows) < missing] = np.nan
    for column in (*codes, target[1:]):
        column[random.random(len(column)) < missing] = -1
    weights = random.choice([0.25, 1, 1, 2, 7.5], rows) if weighted else None
    return table_of(numbers, codes, target, weights, [*sizes, classes])


def with_numeric_target(table, seed, numbers=None, targets=None, decimals=6):
    """The table with a noisy number in place of its class. `numbers` replace its first columns."""
    *inputs, classes = map(table.column, range(len(table.schema.attributes)))
    inputs[: 0 if numbers is None else len(numbers)] = [] if numbers is None else numbers
    if targets is None:
        noise = np.random.default_rng(seed).normal(size=len(table))
        targets = np.where(table.classes >= 0, classes + noise / 2, np.nan).round(decimals)
    attributes = (*table.schema.attributes[:-1], Attribute("y", Kind.NUMERIC))
    return Table.of(Schema("made", attributes, len(inputs)), [*inputs, targets], table.weights)
