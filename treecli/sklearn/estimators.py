"""Any of the learners, as a classifier or as a regressor."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from numbers import Integral
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils import Tags, check_random_state
from sklearn.utils.validation import check_is_fitted

from treecli.analysis.importance import importance
from treecli.api.classifier import Classifier
from treecli.api.parameters.arguments import public
from treecli.api.parameters.learners import training_spec
from treecli.api.parameters.reading import single_threaded_if_small
from treecli.api.parameters.signatures import TUNING, Described, learner_options
from treecli.data.options import ReadOptions
from treecli.data.schema import Attribute
from treecli.data.table import Table
from treecli.kernels.arrays import FloatGrid, Floats, NDArray
from treecli.learn.catalog import DEFAULT_LEARNERS, learner_name, learners_for
from treecli.learn.spec import LearnerSpec
from treecli.models.model import BATCH_SCORES, Prediction
from treecli.sklearn import inputs, targets
from treecli.sklearn.parameters import cores, given_options, store_options, with_options
from treecli.support.errors import OptionError
from treecli.support.threads import in_threads, spans

BLOCK_ROWS = 1 << 12  # The rows of an array are turned into columns in blocks that stay in the cache.
WEAK_LEARNERS = ("stump", "oner", "zeror")


def _options(target: str) -> list[Described]:
    """`random_state` takes the place of the learner's seed."""
    return [*(option for option in learner_options([target]) if option.name != "learner_seed"), *TUNING]


class _LearnerMixin:
    """What the classifier and the regressor share."""

    _target: ClassVar[str]

    learner: str | None
    nominal: Iterable[str | int] | None
    n_jobs: int | None
    random_state: Any
    model_: Classifier
    n_features_in_: int

    def _store(self, learner: str | None, nominal: Any, n_jobs: int | None, random_state: Any, options: Any) -> None:
        self.learner, self.nominal, self.n_jobs, self.random_state = learner, nominal, n_jobs, random_state
        store_options(self, options)

    @public
    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Learn from an array, a sparse matrix, or a pandas or Polars frame. A weight counts instances."""
        matrix = inputs.checked_matrix(self, X, fitting=True)
        attributes = inputs.attributes_of(self, matrix, self.nominal)
        target, values = self._read_target(targets.name_of(y, attributes), targets.checked(self, y, matrix))
        weights = targets.weights_of(sample_weight, matrix)
        if not weights.all():  # Such rows would still offer their values as thresholds.
            rows = np.flatnonzero(weights)
            matrix, values, weights = inputs.rows_of(matrix, rows), values[rows], weights[rows]
        with cores(self.n_jobs):
            table = inputs.training_table(attributes, matrix, (target, values), weights)
            with single_threaded_if_small(table):
                self.model_ = Classifier(self._spec(table).train(table, ReadOptions()))
        return self

    @property
    def feature_importances_(self) -> Floats:
        """Each column's share of the impurity that the tests remove, or of the weight that the rules cover."""
        check_is_fitted(self)
        return importance(self.model_.model)[: self.n_features_in_]

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "model_")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()  # type: ignore[misc]
        tags.input_tags.allow_nan = tags.input_tags.sparse = True
        (tags.classifier_tags or tags.regressor_tags).poor_score = self.learner in WEAK_LEARNERS
        return tags

    def _read_target(self, name: str, y: NDArray[Any]) -> tuple[Attribute, NDArray[Any]]:
        raise NotImplementedError

    def _spec(self, table: Table) -> LearnerSpec:
        learner, fitting = self.learner or DEFAULT_LEARNERS[self._target], learners_for(self._target)
        if not isinstance(learner, str) or learner_name(learner) not in fitting:
            raise OptionError(f"{type(self).__name__}'s learner must be one of {', '.join(fitting)}, not {learner!r}")
        options, seed = given_options(self), self.random_state
        if seed is not None:
            seed = seed if isinstance(seed, Integral) else check_random_state(seed).randint(2**31 - 1)
            with suppress(OptionError):  # Settings that make no random choice refuse a seed.
                return training_spec(learner, options | {"learner_seed": seed}).for_table(table, ReadOptions())
        return training_spec(learner, options)

    def _predict(self, X: Any, part: Callable[[Prediction], NDArray[Any]]) -> NDArray[Any]:
        check_is_fitted(self)
        matrix, model = inputs.checked_matrix(self, X, fitting=False), self.model_.model
        tested, rows = model.tested(), matrix.shape[0]

        def predict(span: tuple[int, int]) -> NDArray[Any]:
            block = matrix if span == (0, rows) else inputs.rows_of(matrix, slice(*span))
            return part(model.predict(inputs.scoring_table(model.schema, block, tested)))

        size = min(
            BLOCK_ROWS if isinstance(matrix, np.ndarray) else 16 * BLOCK_ROWS,
            BATCH_SCORES // (len(tested) + len(model.schema.classes) + 1),
        )
        with cores(self.n_jobs):
            return np.concatenate(list(in_threads(predict, spans(rows, -(-rows // size)))))


@with_options(_options("nominal"))
class TreeClassifier(_LearnerMixin, ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A tree, a rule set or an ensemble that predicts a class, from nominal columns and missing values too.

    `nominal` lists the columns of numbers that are codes. After `fit`, `model_` is the `treecli.Classifier`.
    """

    _target = "nominal"

    def __init__(
        self,
        learner: str | None = DEFAULT_LEARNERS["nominal"],
        *,
        nominal: Iterable[str | int] | None = None,
        n_jobs: int | None = None,
        random_state: Any = None,
        **options: Any,
    ) -> None:
        self._store(learner, nominal, n_jobs, random_state, options)

    @public
    def predict(self, X: Any) -> NDArray[Any]:
        """Return the likeliest class of each row or, with `minimize_cost`, the cheapest."""
        codes = self._predict(X, lambda prediction: prediction.predicted)
        return self.classes_.take(codes)

    @public
    def predict_proba(self, X: Any) -> FloatGrid:
        """Return a column of probabilities for each of `classes_`."""
        return self._predict(X, lambda prediction: prediction.scores)

    def _read_target(self, name: str, y: NDArray[Any]) -> tuple[Attribute, NDArray[Any]]:
        self.classes_, attribute, codes = targets.classes_of(name, y)
        return attribute, codes


@with_options(_options("numeric"))
class TreeRegressor(_LearnerMixin, RegressorMixin, BaseEstimator):  # type: ignore[misc]
    """A tree, a rule set or an ensemble that predicts a number, from nominal columns and missing values too.

    `nominal` lists the columns of numbers that are codes. After `fit`, `model_` is the `treecli.Classifier`.
    """

    _target = "numeric"

    def __init__(
        self,
        learner: str | None = DEFAULT_LEARNERS["numeric"],
        *,
        nominal: Iterable[str | int] | None = None,
        n_jobs: int | None = None,
        random_state: Any = None,
        **options: Any,
    ) -> None:
        self._store(learner, nominal, n_jobs, random_state, options)

    @public
    def predict(self, X: Any) -> Floats:
        """Return a number for each row."""
        return self._predict(X, lambda prediction: prediction.predicted)

    def _read_target(self, name: str, y: NDArray[Any]) -> tuple[Attribute, NDArray[Any]]:
        return targets.numbers_of(name, y)
