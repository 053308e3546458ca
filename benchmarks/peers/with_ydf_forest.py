"""YDF's random forest of 100 full trees: `train DATA.csv MODEL` or `predict MODEL DATA.csv OUTPUT.csv`."""

import sys

import pandas as pd
import ydf

ydf.verbose(0)
if sys.argv[1] == "train":
    learner = ydf.RandomForestLearner(label="class", num_trees=100, max_depth=-1, min_examples=1)
    learner.train(pd.read_csv(sys.argv[2], engine="pyarrow")).save(sys.argv[3])
else:
    predicted = ydf.load_model(sys.argv[2]).predict_class(pd.read_csv(sys.argv[3], engine="pyarrow"))
    pd.DataFrame({"predicted": predicted}).to_csv(sys.argv[4], index=False)
