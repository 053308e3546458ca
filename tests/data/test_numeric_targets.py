"""Which targets are numeric, and what the user is told of them."""

import numpy as np
import pandas as pd
import pytest

from tests.data.test_column_meaning import read
from treecli.data.bundled import sample_path
from treecli.data.formats.opening import BufferedInput
from treecli.data.options import ReadOptions
from treecli.data.reading.matching import read_matching_table
from treecli.support.errors import DataError

PRICES = [row * 1.5 + 0.25 for row in range(60)]
CPU = str(sample_path("cpu"))


def as_csv(values, header="x,y\n"):
    return BufferedInput((header + "".join(f"{row % 7},{y}\n" for row, y in enumerate(values))).encode(), "made")


def as_arff(values):
    return as_csv(values, "@relation r\n@attribute x numeric\n@attribute y numeric\n@data\n")


def as_frame(values):
    return pd.DataFrame({"x": np.arange(len(values)) % 7, "y": values})


@pytest.mark.parametrize("form", [as_csv, as_arff, as_frame])
def test_every_reader_yields_numbers_for_training_and_testing(form):
    table, notices = read(form(PRICES))
    assert (table.target.kind, table.target.values.tolist(), notices) == ("numeric", PRICES, [])
    assert read_matching_table(form([3, 1]), table.schema, ReadOptions(), [0]).target.values.tolist() == [3, 1]
    table, notices = read(form([0, 1] * 30))
    assert (table.schema.classes, notices) == (("0", "1"), [])
    assert read(form([0, 1] * 30), numeric=("y",))[0].target.kind == "numeric"
    assert len(read(form(PRICES), nominal=("y",))[0].schema.classes) == 60


@pytest.mark.parametrize(
    ("source", "kind", "other"),
    [
        (as_csv([*range(12)] * 5), "nominal", "--numeric y"),
        (as_frame([*range(12)] * 5), "nominal", "--numeric y"),
        (as_csv([*range(0, 36, 3), 3, 6]), "numeric", "--nominal y"),
        (as_arff([*range(12)] * 5), "numeric", "--nominal y"),
        (as_frame([*map(float, range(12))] * 5), "numeric", "--nominal y"),
        (as_arff([*range(10)] * 5), "nominal", "--numeric y"),
    ],
)
def test_a_target_that_could_be_either_says_how_to_get_the_other(source, kind, other):
    table, [notice] = read(source)
    assert table.target.kind == kind and f"taken as {kind}" in notice and other in notice


@pytest.mark.parametrize("form", [as_csv, as_arff, as_frame])
@pytest.mark.parametrize(("text", "cause"), [("Infinity", "infinite"), ("-1e999", "infinite"), ("1e200", r"1e\+200")])
def test_a_target_whose_square_would_overflow_is_refused(form, text, cause):
    source = form([*PRICES, float(text) if form is as_frame else text])
    with pytest.raises(DataError, match=cause):
        read(source)
    with pytest.raises(DataError, match=cause):
        read_matching_table(source, read(form(PRICES))[0].schema, ReadOptions(), [0])


def test_missing_targets_and_dates():
    table, [notice] = read(as_csv([*PRICES, "", "NA", "-999"]), missing=("-999",))
    assert "3 rows have no target" in notice and len(table.target.labelled(table.all_rows())) == 60
    with pytest.raises(DataError, match="no row has a value"):
        read(as_arff(["?"] * 5), numeric=("y",))
    with pytest.raises(DataError, match="is a date"):
        read(as_frame(pd.date_range("2020-01-01", periods=40)))


def test_a_likelier_target_is_pointed_out():
    assert "'Survived' looks likelier" in read(pd.DataFrame({"Survived": [0, 1] * 30, "Fare": PRICES}))[1][0]
    assert "'target' looks likelier" in read(pd.DataFrame({"target": PRICES, "Fare": PRICES}))[1][0]
    assert not read(pd.DataFrame({"town": list("ab" * 30), "price": PRICES}))[1]


def test_counts_beside_the_means_of_groups_are_not_identical_instances():
    means = pd.DataFrame({"x": np.arange(60) * 0.5, "n": [2, 5] * 30, "y": PRICES})
    frequencies = means.assign(x=np.arange(60) % 3)
    assert not read(means, weight="n")[0].counted
    assert read(frequencies, weight="n")[0].counted
    assert not read(frequencies.rename(columns={"n": "w"}), weight="w")[0].counted


def test_the_advice_on_binning_a_target_can_be_followed(cli):
    run = cli("discretize", CPU, "--columns", "class")
    assert run.status == 1 and "--method width" in run.err
    binned = cli("discretize", CPU, "--columns", "class", "--method", "width", "--bins", "3").out
    assert len(read(BufferedInput(binned.encode(), "made"))[0].schema.classes) == 3
    assert "mdl needs classes" in cli("discretize", CPU).err
    assert "mdl needs classes" in cli("train", CPU, "--learner", "cart", "--discretize", "mdl").err
    assert cli("train", CPU, "--learner", "cart", "--discretize", "frequency").status == 0


def test_the_learner_settles_a_target_that_could_be_either(cli):
    dozen, binary = as_arff([*range(12)] * 5).content, as_csv([0, 1] * 30).content
    for command in (["train", "--learner", "j48"], ["train", "-C", "0.1"], ["evaluate", "--learner", "part"]):
        run = cli(*command, "-", stdin=dozen)
        assert run.status == 0 and "taken as nominal" in run.err
    assert "taken as numeric" in cli("train", "-", stdin=dozen).err
    assert cli("train", "-", "--learner", "m5p", stdin=binary).status == 0
