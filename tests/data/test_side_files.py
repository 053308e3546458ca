"""The encodings of the names file and of the files of costs."""

import json
from pathlib import Path

import pytest

ROWS = "1,sí\n2,sí\n8,no\n9,no\n"
NAMES = "sí, no.\naño: continuous.\n"
COSTS = ",sí,no\nsí,0,5\nno,1,0\n"


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-8"])
def test_the_names_have_the_encoding_of_the_data_and_the_costs_utf8(cli, encoding):
    Path("t.data").write_text(ROWS, encoding)
    Path("t.names").write_text(NAMES, encoding)
    Path("costs.csv").write_text(COSTS, "utf-8")
    model = json.loads(
        cli("train", "t.data", "--encoding", encoding, "-m", "costs.csv", "--minimize-cost", "-o", "-").out
    )
    assert model["schema"]["attributes"][1]["labels"] == ["sí", "no"]
    assert model["mistake_costs"] == [0, 5, 1, 0]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_costs_in_another_encoding_are_refused_with_the_cause(cli, encoding):
    Path("t.csv").write_text("x,y\n" + ROWS, "utf-8")
    Path("costs.csv").write_text(COSTS, encoding)
    run = cli("train", "t.csv", "-m", "costs.csv", "--minimize-cost")
    assert (run.status, "costs.csv, line 1: this is not UTF-8 text" in run.err) == (1, True)


@pytest.mark.parametrize("names", ["| Café\nyes, no.\nx: continuous.\n", "A table from a café.\nIt has four rows.\n"])
def test_comments_and_prose_may_hold_any_bytes(cli, names):
    Path("t.data").write_text(ROWS.replace("sí", "yes"))
    Path("t.names").write_text(names, "cp1252")
    Path("costs").write_text("% Café\n2 2\n0 5\n1 0\n", "cp1252")
    assert cli("train", "t.data", "-m", "costs", "--minimize-cost").status == 0
