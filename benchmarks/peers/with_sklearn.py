"""scikit-learn's tree: `train DATA.csv [MODEL]` or `predict MODEL DATA.csv OUTPUT.csv`."""

import pickle
import sys
from pathlib import Path

import pandas as pd
from frames import encoded, training_data
from sklearn.tree import DecisionTreeClassifier, export_text

if sys.argv[1] == "train":
    inputs, classes, categories = training_data(sys.argv[2])
    model = DecisionTreeClassifier(min_samples_leaf=2).fit(inputs, classes)
    print(export_text(model, max_depth=model.get_depth()))
    if sys.argv[3:]:
        Path(sys.argv[3]).write_bytes(pickle.dumps((model, categories)))
else:
    model, categories = pickle.loads(Path(sys.argv[2]).read_bytes())
    frame = encoded(pd.read_csv(sys.argv[3], engine="pyarrow", usecols=list(model.feature_names_in_)), categories)
    pd.DataFrame({"predicted": model.predict(frame)}).to_csv(sys.argv[4], index=False)
