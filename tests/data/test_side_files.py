"""The names file and the files of costs are decoded as the data is."""

import json
from pathlib import Path

import pytest

ROWS = "1,sí\n2,sí\n8,no\n9,no\n"
NAMES = "sí, no.\naño: continuous.\n"
COSTS = ",sí,no\nsí,0,5\nno,1,0\n"


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("of_data", "of_others"),
    [("cp1252", "cp1252"), ("cp1252", "utf-8"), ("utf-16-le", "utf-16-le"), ("utf-8", "utf-16"), ("utf-8", "utf-32")],
)
def test_the_encoding_reaches_every_file(cli, of_data, of_others):
    Path("t.data").write_text(ROWS, of_data)
    for name, text in {"t.names": NAMES, "costs.csv": COSTS, "tests.csv": "año,3\n"}.items():
        Path(name).write_text(text, of_others)
    costs = "-m", "costs.csv", "--minimize-cost", "--attribute-costs", "tests.csv"
    model = json.loads(cli("train", "t.data", "--encoding", of_data, *costs, "-o", "-").out)
    assert model["schema"]["attributes"][1]["labels"] == ["sí", "no"]
    assert (model["mistake_costs"], model["attribute_costs"]) == ([0, 5, 1, 0], {"año": 3})


@pytest.mark.parametrize(("name", "place"), [("t.names", "t.names"), ("costs.csv", "costs.csv, line 1")])
def test_bytes_that_cannot_be_decoded_are_refused(cli, name, place):
    for other, text in {"t.data": ROWS, "t.names": NAMES, "costs.csv": COSTS}.items():
        Path(other).write_text(text, "cp1252" if other == name else "utf-8")
    run = cli("train", "t.data", "-m", "costs.csv", "--minimize-cost")
    assert (run.status, f"{place}: this is not utf-8 text; name its encoding" in run.err) == (1, True)


@pytest.mark.parametrize("names", ["| Café\nyes, no.\nx: continuous.\n", "A table from a café.\nIt has four rows.\n"])
def test_comments_and_prose_may_hold_any_bytes(cli, names):
    Path("t.data").write_text(ROWS.replace("sí", "yes"))
    Path("t.names").write_text(names, "cp1252")
    Path("costs").write_text("% Café\n2 2\n0 5\n1 0\n", "cp1252")
    assert cli("train", "t.data", "-m", "costs", "--minimize-cost").status == 0
