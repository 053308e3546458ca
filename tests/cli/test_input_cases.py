"""Files of the kinds that people have, each with its right result. The trees are those of Weka's J48."""

import csv
import io
import json

import numpy as np
import pytest
from helpers import INPUTS

from treecli.data.options import ReadOptions
from treecli.data.reading.raw_columns import read_texts
from treecli.data.reading.training import read_table

TREES = {
    "churn.csv": [
        "fee <= 55: no (80.0/2.67)",
        "fee > 55",
        "|   contract = monthly: yes (21.0/0.67)",
        "|   contract = one year: no (10.0)",
        "|   contract = two years: no (9.0)",
    ],
    "seeds_train.csv": ["soil = loam: yes (4.0)", "soil = clay: no (4.0)", "soil = sand: no (4.0)"],
    "class_zero_one.csv": ["hours <= 5: 0 (5.0)", "hours > 5: 1 (7.0)"],
    "excel_bom.csv --class verdict": ["defects <= 5: keep (5.0)", "defects > 5: scrap (5.0)"],
    "semicolon.csv": ["Feuchte <= 62.5: nein (4.0)", "Feuchte > 62.5: ja (4.0)"],
    "quotes.csv": [
        "outlet = Farmer's market: cash (4.0)",
        "outlet = Mall, level 2: card (4.0)",
        'outlet = The "Depot": card (4.0)',
        "outlet = Kiosk\\nnorth gate: cash (4.0)",
    ],
    "na_words.csv": ["region = NA: yes (4.0)", "region = EU: no (4.0)", "region = APAC: no (4.0)"],
    "late_label.csv": [
        "vibration <= 6: ok (64.0)",
        "vibration > 6",
        "|   vibration <= 10: worn (40.0)",
        "|   vibration > 10: broken (6.0)",
    ],
    "index_column.csv": ["length <= 3.2: short-grain (4.0)", "length > 3.2: long-grain (8.0/2.0)"],
    "tiny_values.csv": ["mol_per_l <= 0.000000004: clean (4.0)", "mol_per_l > 0.000000004: tainted (4.0)"],
    "epoch_seconds.csv": ["logged_at <= 1700000015: up (4.0)", "logged_at > 1700000015: down (4.0)"],
    "blank_class.csv": ["score <= 55: no (4.0)", "score > 55: yes (4.0)"],
    "dates.arff": ["sent <= 2023-11-28: no (4.0)", "sent > 2023-11-28: yes (4.0)"],
    "sparse.arff": ["prize <= 0: inbox (4.0)", "prize > 0: junk mail (4.0)"],
    "weights.arff": ["area = town: bus (13.5/1.5)", "area = country: car (11.5/2.5)"],
    "binned_labels.arff": [
        "temperature = '(-inf--2.5]': icy (3.0)",
        "temperature = '(-2.5-10]': wet (3.0)",
        "temperature = '(10-inf)': dry (3.0)",
    ],
    "unicode.arff": ["größe = klein: élevée (3.0)", "größe = Klein: médiocre (3.0)", "größe = groß: élevée (3.0)"],
    "string_column.arff": ["wait <= 7: yes (4.0)", "wait > 7: no (4.0)"],
}


def column(name, attribute):
    table = read_table(INPUTS / name)
    position = table.schema.positions[attribute]
    labels, values = table.schema.attributes[position].values, table.column(position).tolist()
    return [(labels[v] if v >= 0 else None) if labels else (None if np.isnan(v) else v) for v in values]


@pytest.fixture
def score(cli):
    def run(training, new, *flags):
        model = cli("train", INPUTS / training, "-o", "-").out
        return cli("predict", "-", INPUTS / new, *flags, stdin=model.encode())

    return run


@pytest.mark.parametrize("case", TREES)
def test_the_tree_from_the_file_and_from_a_pipe(cli, case):
    name, *flags = case.split()
    for source in INPUTS / name, "-":
        printed = cli("train", source, *flags, "--format", "weka", stdin=(INPUTS / name).read_bytes()).out
        assert printed.split("\n\n")[1].splitlines() == TREES[case]


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("churn.csv", ["'account'", "left out"]),
        ("na_words.csv", ["'NA'", "--missing"]),
        ("index_column.csv", ["column1", "left out"]),
        ("blank_class.csv", ["2 rows", "skipped"]),
        ("string_column.arff", ["'remark'", "left out"]),
        ("semicolon.csv", []),
        ("unicode.arff", []),
    ],
)
def test_notices(cli, name, words):
    notices = cli("train", INPUTS / name).err
    assert len(notices.splitlines()) == bool(words)
    assert all(word in notices for word in words)


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("bad_extra_field.csv", ["line 4", "4 fields, 3 expected"]),
        ("bad_open_quote.csv", ["line 3", "quote", "not closed"]),
        ("bad_undeclared.arff", ["line 10", "'Cloudy'", "'sky'", "'clear', 'cloudy'"]),
        ("bad_duplicate_name.csv", ["line 1", "'score'", "column 1 and column 3"]),
    ],
)
def test_bad_files(cli, name, words):
    run = cli("train", INPUTS / name)
    assert (run.status, run.out, run.err.count("\n")) == (1, "", 1)
    assert all(word in run.err for word in [name, *words])


@pytest.mark.parametrize(
    ("name", "instances", "correct"), [("churn.csv", 120, 116), ("late_label.csv", 110, 110), ("weights.arff", 25, 21)]
)
def test_every_row_is_evaluated(cli, name, instances, correct):
    result = json.loads(cli("evaluate", INPUTS / name, "-T", INPUTS / name, "--format", "json").out)
    assert (result["instances"], result["correct"]) == (instances, correct)


def test_values():
    assert column("churn.csv", "fee").count(None) == 6
    assert [line for line, value in enumerate(column("churn.csv", "billed"), 2) if value is None] == [19, 60, 113]
    assert [column("semicolon.csv", name)[1] for name in ("Temperatur", "Feuchte", "Schimmel")] == [-2.25, 71.2, "ja"]
    assert set(column("excel_bom.csv", "line")) == {"A", "B"}
    assert set(column("na_words.csv", "addon")) == {"None", "Backup"}
    assert [line for line, value in enumerate(column("na_words.csv", "seats"), 2) if value is None] == [6, 10]
    assert column("dates.arff", "scanned")[:3] == [1704414600000, 1704425400000, None]
    assert column("sparse.arff", "invoice") == [2, 1, 0, None, 0, 0, 1, 0]
    assert (column("sparse.arff", "sender")[2], column("sparse.arff", "folder")[2]) == ("known", "inbox")
    assert column("hand_typed.arff", "pot size (cm)") == [12, 14, 20, 18, None, 16]
    assert sorted(column("hand_typed.arff", "light")) == sorted(["low", "half shade", "100% sun"] * 2)
    assert read_table(INPUTS / "hand_typed.arff").schema.relation == "house plants"
    assert set(column("unicode.arff", "产地")) == {"云南", "福建"}
    texts, codes = read_texts(INPUTS / "string_column.arff", ReadOptions(), ["remark"])["remark"]
    assert [texts[code] if code >= 0 else None for code in codes[1:5]] == ["didn't wait long", "", "?", None]


def test_next_months_file(score):
    run = score("churn.csv", "churn_new.csv", "--keep", "account", "--probabilities", "--why")
    rows = list(csv.DictReader(io.StringIO(run.out)))
    assert [row["account"] for row in rows] == ["B1", "B2", "B3", "B4", "B5", "B6"]
    assert [row["predicted"] for row in rows] == ["yes", "no", "no", "yes", "no", "no"]
    assert [float(row["p_yes"]) for row in rows] == pytest.approx([0.968, 0.033, 0, 0.508, 0.345, 0.033], abs=5e-4)
    assert rows[0]["why"] == "rule 2: fee > 55 AND contract = monthly"
    assert run.err.count("\n") == 1
    assert "line 5: 'three years' in 'contract'" in run.err


def test_rows_without_a_class_are_predicted(score):
    lines = score("blank_class.csv", "blank_class.csv").out.splitlines()
    assert (len(lines), lines[3], lines[8]) == (11, "no", "yes")


def test_a_tested_column_must_be_there(score):
    run = score("churn.csv", "churn_new_no_fee.csv")
    assert (run.status, run.out) == (1, "")
    assert "'fee'" in run.err
    assert "'churn'" not in run.err


def test_a_sparse_row_under_an_unsupported_date_pattern_gets_a_clear_error(cli):
    data = b"@relation r\n@attribute day date 'yyyy-nn'\n@attribute c {a,b}\n@data\n{1 b}\n"
    run = cli("train", "-", stdin=data)
    assert run.status != 0
    assert "the date pattern of 'day' is not supported" in run.err
