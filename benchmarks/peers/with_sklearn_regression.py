"""scikit-learn's regression tree with at least five rows in a leaf: `train DATA.csv`."""

import sys

from frames import training_data
from sklearn.tree import DecisionTreeRegressor, export_text

inputs, target, _ = training_data(sys.argv[2])
model = DecisionTreeRegressor(min_samples_leaf=5).fit(inputs, target)
print(export_text(model, max_depth=model.get_depth()))
