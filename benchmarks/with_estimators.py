"""Print the seconds that our estimator and then scikit-learn's take to fit arrays, and to predict: `DATA.parquet`."""

import statistics
import sys
import timeit
from functools import partial

import pandas as pd
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from treecli.sklearn import TreeClassifier, TreeRegressor

frame = pd.read_parquet(sys.argv[1])
target, inputs = frame.pop("class"), frame.to_numpy()
if pd.api.types.is_numeric_dtype(target):
    estimators = TreeRegressor(learner="cart", unpruned=True, min_leaf=5), DecisionTreeRegressor(min_samples_leaf=5)
else:
    estimators, target = (TreeClassifier(), DecisionTreeClassifier(min_samples_leaf=2)), target.cat.codes
for estimator, runs in zip(estimators, (3, 1), strict=True):
    print(statistics.median(timeit.repeat(partial(estimator.fit, inputs, target.to_numpy()), number=1, repeat=runs)))
    print(statistics.median(timeit.repeat(partial(estimator.predict, inputs), number=1, repeat=5)))
