"""scikit-learn's tree of at most 16 leaves, which is its nearest to `segments`: `train DATA.csv`."""

import sys

from frames import training_data
from sklearn.tree import DecisionTreeClassifier, export_text

inputs, classes, _ = training_data(sys.argv[2])
model = DecisionTreeClassifier(max_leaf_nodes=16).fit(inputs, classes)
print(export_text(model, max_depth=model.get_depth()))
