"""YDF's unpruned regression tree with at least five rows in a leaf: `train DATA.csv` or `train-frame DATA.csv`."""

import sys

import ydf

ydf.verbose(0)
with open(sys.argv[2]) as stream:
    target = stream.readline().strip().split(",")[-1]
data = f"csv:{sys.argv[2]}"
if sys.argv[1] == "train-frame":
    import pandas as pd

    data = pd.read_csv(sys.argv[2], engine="pyarrow")
learner = ydf.CartLearner(label=target, task=ydf.Task.REGRESSION, max_depth=-1, min_examples=5, validation_ratio=0.0)
model = learner.train(data)
print(model.get_tree(0).pretty(model.data_spec(), max_depth=None))
