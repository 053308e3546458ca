"""The learners as scikit-learn estimators. docs/python.md describes them."""

from importlib.util import find_spec

if not find_spec("sklearn"):
    raise ImportError("treecli.sklearn needs scikit-learn: in treecli's folder, run `pip install '.[sklearn]'`")

from treecli.sklearn.discretizer import Discretizer
from treecli.sklearn.estimators import TreeClassifier, TreeRegressor

__all__ = ["Discretizer", "TreeClassifier", "TreeRegressor"]
