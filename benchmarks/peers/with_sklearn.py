"""scikit-learn's tree: `train DATA.csv [MODEL]` or `predict MODEL DATA.csv OUTPUT.csv`.

Labels become ordinal codes, which is its fastest way to take them.
"""

import pickle
import sys
from pathlib import Path

import pandas as pd
from sklearn.tree import DecisionTreeClassifier, export_text


def encoded(frame, categories):
    for name, labels in categories.items():
        frame[name] = pd.Categorical(frame[name], labels).codes
    return frame


if sys.argv[1] == "train":
    frame = pd.read_csv(sys.argv[2])
    classes = frame.pop(frame.columns[-1])
    categories = {name: frame[name].dropna().unique() for name in frame.select_dtypes(exclude="number")}
    model = DecisionTreeClassifier(min_samples_leaf=2).fit(encoded(frame, categories), classes)
    print(export_text(model, max_depth=model.get_depth()))
    if sys.argv[3:]:
        Path(sys.argv[3]).write_bytes(pickle.dumps((model, categories)))
else:
    model, categories = pickle.loads(Path(sys.argv[2]).read_bytes())
    frame = encoded(pd.read_csv(sys.argv[3], engine="pyarrow", usecols=list(model.feature_names_in_)), categories)
    pd.DataFrame({"predicted": model.predict(frame)}).to_csv(sys.argv[4], index=False)
