"""What the Python functions take and give: types, copies, bad arguments, and the host's state."""

import copy
import json
import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import polars as pl
import pytest
from helpers import INPUTS

import treecli
from treecli.learn.catalog import LEARNERS, learners_for

WEATHER = treecli.sample("weather")
X = np.arange(40) % 8
HIGH = pd.Series(X > 3)
CLASSES = {
    "bool": HIGH,
    "int": HIGH.astype(int),
    "float": HIGH * 1.0,
    "fractions": HIGH + 0.5,
    "nullable int": HIGH.astype("Int8"),
    "nullable bool": HIGH.astype("boolean"),
    "objects": HIGH.astype(int).astype(object),
    "categories of int": HIGH.astype(int).astype("category"),
    "categories of bool": HIGH.astype("category"),
    "text": HIGH.map({True: "yes", False: "no"}),
    "digits": HIGH.astype(int).astype(str),
    "bytes": HIGH.map({True: b"y", False: b"n"}),
    "ordered": pd.cut(pd.Series(X), 2, labels=["low", "high"]),
    "intervals": pd.cut(pd.Series(X), [-np.inf, 3.5, 8]),
}


@pytest.mark.parametrize("name", CLASSES)
def test_predictions_have_the_type_of_the_class(name, tmp_path):
    frame = pd.DataFrame({"x": X, "y": CLASSES[name]})
    model = treecli.train(frame)
    model.save(tmp_path / "model.json")
    for predicted in (each.predict(frame)["predicted"] for each in (model, treecli.load(tmp_path / "model.json"))):
        assert (predicted == frame["y"]).all()
        assert list(map(type, predicted.tolist())) == list(map(type, frame["y"].tolist()))
    assert model.evaluate(frame).accuracy == 1


@pytest.mark.parametrize("dtype", [pl.Boolean, pl.Int8, pl.Float32])
def test_so_do_those_from_polars_and_parquet(dtype, tmp_path):
    frame = pl.DataFrame({"x": X, "y": X > 3}).cast({"y": dtype})
    frame.write_parquet(tmp_path / "data.parquet")
    for data in (frame, tmp_path / "data.parquet"):
        assert repr(treecli.train(data).predict(data)["predicted"].tolist()) == repr(frame["y"].to_list())


def test_an_unknown_python_type_is_damage(tmp_path):
    document = json.loads(treecli.train(WEATHER).export("json"))
    document["schema"]["attributes"][-1]["python_type"] = "os.system"
    (tmp_path / "model.json").write_text(json.dumps(document))
    with pytest.raises(treecli.DataError, match="unknown Python type"):
        treecli.load(tmp_path / "model.json")


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda value: pickle.loads(pickle.dumps(value))])
@pytest.mark.parametrize(
    "options", [*({"learner": name} for name in learners_for("nominal")), {"discretize": "width"}], ids=str
)
def test_models_and_reports_can_be_copied(duplicate, options):
    model = treecli.train(WEATHER, **options)
    why = LEARNERS[model.settings["learner"]].family != "ensemble"
    predicted = model.predict(WEATHER, probabilities=True, why=why)
    assert duplicate(model).predict(WEATHER, probabilities=True, why=why).equals(predicted)
    assert str(duplicate(model)) == str(model)
    for report in (model.evaluate(WEATHER), treecli.cross_validate(WEATHER, folds=2, **options)):
        assert (duplicate(report).to_dict(), str(duplicate(report))) == (report.to_dict(), str(report))
        if options == {"learner": "j48"}:
            assert duplicate(report).export("html") == report.export("html")


FRAME = pd.DataFrame({"x": X, "y": HIGH})
MISTAKES = {
    "^folds must be a whole number": lambda model: treecli.cross_validate(FRAME, folds="3"),
    "not 2.5": lambda model: treecli.cross_validate(FRAME, folds=2.5),
    "^seed": lambda model: treecli.cross_validate(FRAME, seed="a"),
    "^split": lambda model: treecli.cross_validate(FRAME, split="66%"),
    "^leave_one_out": lambda model: treecli.cross_validate(FRAME, leave_one_out="no"),
    "target=": lambda model: treecli.train(FRAME[["x"]], FRAME["y"]),
    "type ndarray": lambda model: treecli.cross_validate(X[:, None], X),
    "target must be text": lambda model: treecli.train(FRAME, target=FRAME["y"]),
    "weight must be text": lambda model: treecli.train(FRAME, weight=X),
    "unpruned takes one": lambda model: treecli.train(FRAME, unpruned=X),
    "min_leaf takes one": lambda model: treecli.train(FRAME, min_leaf=FRAME),
    "ignore must be text": lambda model: treecli.train(FRAME, ignore=[["x"]]),
    "^header": lambda model: treecli.train(WEATHER, header="infer"),
    "not 0": lambda model: treecli.train(WEATHER, header=0),
    "^decimal": lambda model: treecli.train(WEATHER, decimal=";"),
    "data must be": lambda model: treecli.train(None),
    "bogus is not an option of export": lambda model: model.export(bogus=1),
    "^depth": lambda model: model.export(depth=-1),
    "^sort": lambda model: model.export(sort="size"),
    "format must be text": lambda model: model.export(["sql"]),
    "why must be": lambda model: model.predict(FRAME, why="no"),
    "path must be": lambda model: model.save(None),
    "not 3": lambda model: treecli.load(3),
    "name must be": lambda model: treecli.sample(["iris"]),
}


@pytest.mark.parametrize("words", MISTAKES)
def test_a_bad_argument_is_named(words):
    with pytest.raises(treecli.OptionError, match=words):
        MISTAKES[words](treecli.train(FRAME))


@pytest.mark.parametrize(
    "data",
    [{"a": [1], "b": [1, 2]}, np.zeros((2, 2, 2)), object(), {}, {"attributes": [1], "data": [2]}, pl.LazyFrame()],
)
def test_what_is_no_table_is_bad_data(data):
    with pytest.raises(treecli.DataError):
        treecli.train(data)


def test_the_hosts_state_is_left_alone():
    code = """if True:
        import csv, gc, locale, logging, os, random, signal, sys, warnings
        import numpy as np, pandas, pyarrow as pa, pyarrow.parquet

        def state():
            return [
                csv.field_size_limit(), gc.get_threshold(), gc.isenabled(), locale.setlocale(locale.LC_ALL),
                logging.root.level, logging.root.handlers[:], dict(os.environ), os.getcwd(), random.getstate(),
                signal.getsignal(signal.SIGINT), signal.getsignal(signal.SIGTERM), sys.getrecursionlimit(),
                sys.stdout, sys.excepthook, warnings.filters[:], warnings.showwarning, np.geterr(),
                np.get_printoptions(), np.random.get_state()[1].tolist(), pa.cpu_count(), pa.io_thread_count(),
                pa.default_memory_pool().backend_name,
            ]

        before = state()
        import treecli
        for data in [*sys.argv[1:], pandas.read_csv(sys.argv[1])]:
            model = treecli.train(data)
            model.predict(data), model.export("html"), treecli.cross_validate(data, "ripper")
        assert not (changed := [pair for pair in zip(before, state()) if pair[0] != pair[1]]), changed
    """
    files = [INPUTS / name for name in ("churn.csv", "dates.arff", "float32.parquet", "merged.xlsx")]
    run = subprocess.run([sys.executable, "-c", code, *files], capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
