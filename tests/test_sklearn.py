import pickle

import few_synthetic_rows
import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import sparse
from sklearn.base import clone
from sklearn.calibration import CalibratedClassifierCV
from sklearn.datasets import load_diabetes, load_iris
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.naive_bayes import CategoricalNB
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_estimator

import treecli
from treecli.learn.catalog import LEARNERS, learners_for
from treecli.learn.discretize.options import METHODS
from treecli.sklearn import Discretizer, TreeClassifier, TreeRegressor

X, Y = load_iris(return_X_y=True, as_frame=True)
ESTIMATORS = [
    kind(name, **{"trees": 10} if LEARNERS[name].family == "ensemble" else {})
    for kind, target in ((TreeClassifier, "nominal"), (TreeRegressor, "numeric"))
    for name in learners_for(target)
]
# These draw rows at random, for bags or for folds, and a weighted row goes whole where its copies would go apart.
DRAW_ROWS = ("cart", "compact", "pruned", "segments", "forest", "bagging")
WEIGHT_CHECKS = [f"check_sample_weight_equivalence_on_{layout}_data" for layout in ("dense", "sparse")]


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
@pytest.mark.parametrize("estimator", [*ESTIMATORS, *map(Discretizer, METHODS)], ids=repr)
def test_scikit_learns_own_checks(estimator, monkeypatch):
    few_synthetic_rows.apply(monkeypatch.setattr)
    learner = getattr(estimator, "learner", None)
    draws_rows = learner in DRAW_ROWS or (learner == "tree" and isinstance(estimator, TreeRegressor))
    check_estimator(estimator, expected_failed_checks=dict.fromkeys(WEIGHT_CHECKS * draws_rows, "It draws rows."))


@pytest.mark.parametrize("estimator", ESTIMATORS, ids=repr)
def test_an_estimator_predicts_as_the_function_does(estimator):
    is_regressor = isinstance(estimator, TreeRegressor)
    frame, y = load_diabetes(return_X_y=True, as_frame=True) if is_regressor else (X, Y.map("c{}".format))
    frame = frame.mask(np.random.default_rng(0).random(frame.shape) < 0.05).round(3)
    model = treecli.train(frame.assign(target=y), estimator.learner, trees=estimator.trees) if estimator.trees else None
    model = model or treecli.train(frame.assign(target=y), estimator.learner)
    fitted = clone(estimator).fit(frame, y)
    assert fitted.predict(frame).tolist() == model.predict(frame)["predicted"].tolist()
    assert fitted.feature_importances_.tolist() == model.importance()[frame.columns].tolist()


def test_in_scikit_learns_tools():
    assert cross_val_score(make_pipeline(Discretizer(), CategoricalNB()), X, Y).mean() > 0.9
    assert cross_val_score(make_pipeline(Discretizer("frequency", bins=3), TreeClassifier()), X, Y).mean() > 0.9
    search = GridSearchCV(TreeClassifier(), {"learner": ["j48", "part"], "min_leaf": [2, 70]}, n_jobs=2).fit(X, Y)
    assert search.best_params_["min_leaf"] == 2
    assert CalibratedClassifierCV(TreeClassifier()).fit(X, Y).score(X, Y) > 0.9
    tree = TreeClassifier("ripper", optimizations=1, random_state=3).fit(X, Y)
    assert str(clone(tree).fit(X, Y).model_) == str(pickle.loads(pickle.dumps(tree)).model_) == str(tree.model_)


@pytest.mark.parametrize(
    "convert",
    [np.asarray, np.asfortranarray, sparse.csr_array, sparse.coo_matrix, pl.from_pandas, lambda X: X.values.tolist()],
)
def test_every_kind_of_matrix_gives_the_same(convert):
    many = pd.concat([X] * 60).mask(np.random.default_rng(0).random((9000, 4)) < 0.01)
    expected = TreeClassifier().fit(X, Y).model_.predict(many, probabilities=True).iloc[:, 1:]
    assert np.array_equal(TreeClassifier().fit(convert(X), Y).predict_proba(convert(many)), expected)


@pytest.mark.parametrize("convert", [pd.DataFrame, pl.from_pandas])
@pytest.mark.parametrize(
    ("column", "first_rule"),
    [
        (["01", "1"], "id = 01"),
        (["NA", "?"], "id = ?"),
        (["2020-01-01", "2021-01-01"], "id = 2020-01-01"),
        ([True, False], "id = False"),
        (pd.Categorical(["b", "a"], ["b", "a"]), "id = b"),
        (pd.to_datetime(["2020-01-01", "2021-01-01"]), "id <= 2020-01-01"),
        (pd.array([3, 8], "Int64"), "id <= 3"),
    ],
)
def test_the_dtype_alone_says_what_a_column_is(convert, column, first_rule):
    frame, y = convert(pd.concat([pd.DataFrame({"id": column})] * 3, ignore_index=True)), ["x", "y"] * 3
    tree = TreeClassifier().fit(frame, y)
    assert tree.model_.rules()["if"].iloc[0].replace('"', "").replace("'", "") == first_rule
    assert tree.predict(frame).tolist() == y


def test_codes_can_be_nominal_and_a_new_value_is_missing():
    tree = TreeClassifier(nominal=[0]).fit([[1], [2], [3]] * 4, [0, 1, 0] * 4)
    assert tree.model_.rules()["if"].tolist() == ["x0 = 1", "x0 = 2", "x0 = 3"]
    assert tree.predict_proba([[2.0], [9]]) == pytest.approx(np.array([[0, 1], [2 / 3, 1 / 3]]))


def test_a_column_that_changes_its_type_is_refused():
    with pytest.raises(ValueError, match="was numeric in fit, but here it is nominal"):
        TreeClassifier().fit(X, Y).predict(X.astype(str))


def test_the_seed_reaches_the_learners_that_have_one():
    def forest(seed):
        return TreeClassifier("forest", trees=3, random_state=seed).fit(X, Y).predict_proba(X).tolist()

    assert forest(4) == forest(4) != forest(5)
    assert str(TreeClassifier(random_state=4).fit(X, Y).model_) == str(TreeClassifier().fit(X, Y).model_)


@pytest.mark.parametrize(
    ("estimator", "words"),
    [
        (TreeClassifier(min_leaf=-1), "^min_leaf must"),
        (TreeRegressor("j48"), "one of cart"),
        (TreeClassifier("oner", laplace=True), "no option laplace"),
    ],
)
def test_bad_parameters_are_named(estimator, words):
    with pytest.raises(treecli.OptionError, match=words):
        estimator.fit(X, Y)


def test_the_discretizer_finds_the_cuts_of_the_function():
    frame = X.assign(colour=["red", "blue"] * 75)
    discretizer = Discretizer().fit(frame, Y)
    expected = treecli.discretize(X.assign(y=Y.astype("category"))).cuts
    assert {name: cuts.tolist() for name, cuts in discretizer.cuts_.items()} == expected
    row = pd.DataFrame([[np.nan, 0, 3, 9, "red"]], columns=frame.columns)
    assert discretizer.transform(row).fillna(-1).to_numpy().tolist() == [[-1, 0, 1, 2, "red"]]
