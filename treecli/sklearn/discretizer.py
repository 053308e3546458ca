"""The methods of `treecli discretize`, as a transformer."""

from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from treecli.api.parameters.arguments import public
from treecli.api.parameters.signatures import of_options
from treecli.data.sample import Sample
from treecli.kernels.arrays import Floats
from treecli.learn.discretize.methods import learn_cuts
from treecli.learn.discretize.options import ON_ITS_OWN
from treecli.learn.options import resolve
from treecli.sklearn import inputs, targets
from treecli.sklearn.parameters import given_options, store_options, with_options


@with_options(of_options(option for option in ON_ITS_OWN if option.name not in ("method", "equal_frequency")))
class Discretizer(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """It replaces each number by that of its bin, from 0. Missing values and nominal columns stay as they are.

    The default method, `mdl`, is Fayyad and Irani's, and needs the classes. After `fit`, `cuts_` has each numeric
    column's cut points by its name.
    """

    def __init__(self, method: str = "mdl", **options: Any) -> None:
        self.method = method
        store_options(self, options)

    @public
    def fit(self, X: Any, y: Any = None) -> Self:
        settings = resolve(ON_ITS_OWN, {"method": self.method, **given_options(self)}, "Discretizer")
        matrix = inputs.checked_matrix(self, X, fitting=True)
        self._attributes = attributes = inputs.attributes_of(self, matrix)
        target = None
        if settings["method"] == "mdl":
            target = targets.classes_of(targets.name_of(y, attributes), targets.checked(self, y, matrix))[1:]
        table = inputs.training_table(attributes, matrix, target, np.ones(matrix.shape[0]))
        self._bins = learn_cuts(Sample.of(table), range(len(attributes)), settings["method"], settings).bins
        self.cuts_ = {name: bins.cuts for name, bins in self._bins.items()}
        return self

    @public
    def transform(self, X: Any) -> Any:
        """Return an array or, if some columns are nominal, a DataFrame."""
        check_is_fitted(self, "cuts_")
        matrix = inputs.checked_matrix(self, X, fitting=False)
        matrix = matrix.tocsc() if hasattr(matrix, "tocsc") and not isinstance(matrix, pd.DataFrame) else matrix
        columns = {
            attribute.name: self._binned(index, matrix) if attribute.is_number else inputs.column_of(matrix, index)
            for index, attribute in enumerate(self._attributes)
        }
        return np.column_stack(list(columns.values())) if len(self._bins) == len(columns) else pd.DataFrame(columns)

    def _binned(self, index: int, matrix: inputs.Matrix) -> Floats:
        attribute = self._attributes[index]
        codes = self._bins[attribute.name].codes(inputs.numbers_of(attribute, inputs.column_of(matrix, index)))
        return np.where(codes < 0, np.nan, codes)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.sparse = True
        tags.target_tags.required = self.method == "mdl"
        return tags
