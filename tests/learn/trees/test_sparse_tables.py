"""A table that is mostly zeros has its own ways through reading and growing, which must change no result."""

import numpy as np
import pytest

import treecli
from treecli.data.options import ReadOptions
from treecli.data.reading.training import read_table


def write(folder, seed):
    """The same table as a sparse and as a dense file."""
    random = np.random.default_rng(seed)
    cells = random.choice(["1", "2", "3", "0.5"], (120, 70))
    cells[random.random(cells.shape) > np.linspace(0.1, 0, 70)] = "0"
    cells[:, 5], cells[3, 6], cells[4, 7], cells[5, 60] = random.integers(1, 4, 120), "-0.0", "-2", "?"
    cells[6, 8], cells[7, 10], cells[:, 11] = "1.2345678901234567890123e-30", "+3", "?"
    classes = (np.count_nonzero(cells[:, :20] != "0", axis=1) + (random.random(120) < 0.2)) % 3
    kinds = ["{0,1,2,3,0.5}" if column % 10 == 9 else "numeric" for column in range(70)]
    header = "@relation r\n" + "".join(f"@attribute a{i} {kind}\n" for i, kind in enumerate([*kinds, "{0,1,2}"]))
    rows = [[*row, str(own)] for row, own in zip(cells.tolist(), classes.tolist(), strict=True)]
    sparse = ["{" + ",".join(f"{i} {cell}" for i, cell in enumerate(row) if cell != "0") + "}" for row in rows]
    for name, lines in ("sparse", sparse), ("dense", map(",".join, rows)):
        (folder / f"{name}.arff").write_text(header + "@data\n" + "\n".join(lines) + "\n")
    return folder / "sparse.arff", folder / "dense.arff"


@pytest.mark.parametrize(
    "options",
    [{}, {"missing": ("2",)}, {"weight": "a5"}, {"group": "a1"}, {"nominal": ("a2",)}, {"target": "a3"}],
    ids=str,
)
def test_a_sparse_file_reads_as_the_dense_one(tmp_path, monkeypatch, options):
    monkeypatch.setattr("treecli.data.formats.arff.rows.MOST_CELLS", 200)
    monkeypatch.setattr("treecli.data.ranks.CELLS_AT_ONCE", 100)
    sparse, dense = (read_table(path, ReadOptions(**options)) for path in write(tmp_path, 1))
    assert sparse.schema == dense.schema
    for name in "codes", "numbers", "starts", "weights", "groups":
        np.testing.assert_array_equal(getattr(sparse, name), getattr(dense, name))
    assert [{p: rows.tolist() for p, rows in t.negative_zeros.items()} for t in (sparse, dense)] == [{6: [3]}] * 2


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    "options",
    [
        {"unpruned": True},
        {"unpruned": True, "min_leaf": 0},
        {"min_leaf": 5},
        {"min_leaf": 5, "weight": "a5"},
        {"learner": "id3"},
        {"learner": "cart", "unpruned": True},
        {"learner": "cart", "unpruned": True, "target": "a5", "numeric": "a5"},
        {"learner": "forest", "trees": 5, "min_split": 2},
    ],
    ids=str,
)
def test_passing_over_the_zeros_grows_the_same_tree(tmp_path, monkeypatch, seed, options):
    path, _ = write(tmp_path, seed)
    quick = treecli.train(path, **options)
    monkeypatch.setattr("treecli.data.sparse_rows.LARGEST_SHARE", 0)
    assert treecli.train(path, **options).export("json") == quick.export("json")
    assert np.count_nonzero(quick.importance()) > 2
