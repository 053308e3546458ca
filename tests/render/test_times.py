"""Times of day and durations, from their spelling to the exports."""

import json
import random
from dataclasses import replace
from datetime import time, timedelta

import numpy as np
import pytest
from exports import by_duckdb, by_python, by_sqlite, by_treecli
from helpers import table_of, train

from treecli.data.parsing.times import DAY, HOUR, MINUTE, read_times, time_text
from treecli.data.schema import Attribute, Kind
from treecli.data.writing.writers import arff_column

ROWS = "".join(f"{hour:02}:30:00,{'yes' if hour >= 8 else 'no'}\n" for hour in range(24))
ARFF = "@relation r\n@attribute clock date HH:mm:ss\n@attribute present {no,yes}\n@data\n" + ROWS


def test_spellings():
    minutes = {"8:30": 510, "8:30 PM": 1230, "12:05am": 5, "36:15:00": 2175, "-0:05": -5, "1 days 02:00:00": 1560}
    minutes |= {"-1 day, 23:55:00": -5, "0:00:01.5": 0.025}
    assert (read_times(list(minutes)) / MINUTE).tolist() == list(minutes.values())
    assert np.isnan(read_times(["12", "16:9", "8:60", "13:00 PM", "", "1.5"])).all()


def test_a_printed_time_reads_back():
    rng = random.Random(1)
    values = [rng.randrange(-3 * DAY, 3 * DAY) // unit * unit for unit in (1, 1000, MINUTE, HOUR) for _ in range(50)]
    assert read_times(list(map(time_text, values))).tolist() == values


@pytest.mark.parametrize("command", [["train"], ["train", "--format", "weka"], ["rules"], ["inspect"], ["explain"]])
def test_times_are_printed_as_times(cli, tmp_path, command):
    (tmp_path / "clock.arff").write_text(ARFF)
    status, out, _ = cli(*command, tmp_path / "clock.arff")
    assert status == 0
    assert ":30" in out
    assert "1970" not in out


def test_saved_cuts_are_times(cli, tmp_path):
    data, cuts = tmp_path / "clock.arff", tmp_path / "cuts.json"
    data.write_text(ARFF)
    _, out, _ = cli("discretize", data, "--method", "mdl", "--cuts", cuts)
    assert "(-inf, 08:00]" in out
    assert json.loads(cuts.read_text())["times"] == ["clock"]
    assert cli("discretize", data, "--apply", cuts)[1] == out


def test_arff_holds_times_of_day_as_dates_and_durations_as_numbers():
    attribute, words = arff_column(Attribute("t", Kind.TIME), np.array([0.0, 8.5 * HOUR]))
    assert (attribute.date_format, words.texts) == ("HH:mm:ss", ["00:00:00", "08:30:00"])
    attribute, words = arff_column(Attribute("t", Kind.TIME), np.array([36.0 * HOUR]))
    assert (attribute.kind, words.texts) == (Kind.NUMERIC, ["129600000"])


def clock_time(value):
    return time(value // HOUR, value // MINUTE % 60, value // 1000 % 60, value % 1000 * 1000)


def duration(value):
    return timedelta(milliseconds=value)


@pytest.mark.parametrize("learner", ["j48", "part"])
@pytest.mark.parametrize(
    ("spell", "lowest", "highest"),
    [
        (time_text, -3 * DAY, 3 * DAY),
        (duration, -3 * DAY, 3 * DAY),
        (lambda value: str(duration(value)), -3 * DAY, 3 * DAY),
        (clock_time, 0, DAY),
        (lambda value: clock_time(value).strftime("%I:%M:%S.%f %p").lstrip("0"), 0, DAY),
    ],
)
def test_exports_agree_with_predict(learner, spell, lowest, highest):
    rng = random.Random(2)
    values = [rng.randrange(lowest, highest) // unit * unit for unit in (1, 1000, HOUR, DAY) for _ in range(40)]
    classes = [value * 12 // (highest - lowest) % 3 for value in values]
    table = table_of(numbers=[[*values, np.nan]], classes=[*classes, 0])
    first, *others = table.schema.attributes
    table = replace(table, schema=replace(table.schema, attributes=(first._replace(kind=Kind.TIME), *others)))
    model = train(table, learner)
    expected, cells = by_treecli(model, table), list(map(spell, values))
    assert len(set(expected)) == 3
    assert by_python(model, {first.name: [*cells, None]}) == expected
    assert by_duckdb(model, {first.name: [*cells, None]}) == expected
    assert by_sqlite(model, {first.name: [*map(str, cells), "unknown"]}) == expected
