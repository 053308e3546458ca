"""scikit-learn's random forest on every core: `train DATA.csv MODEL` or `predict MODEL DATA.csv OUTPUT.csv`."""

import pickle
import sys
from pathlib import Path

import pandas as pd
from frames import encoded, training_data
from sklearn.ensemble import RandomForestClassifier

if sys.argv[1] == "train":
    inputs, classes, categories = training_data(sys.argv[2])
    model = RandomForestClassifier(n_jobs=-1).fit(inputs, classes)
    Path(sys.argv[3]).write_bytes(pickle.dumps((model, categories)))
else:
    model, categories = pickle.loads(Path(sys.argv[2]).read_bytes())
    frame = encoded(pd.read_csv(sys.argv[3], engine="pyarrow", usecols=list(model.feature_names_in_)), categories)
    pd.DataFrame({"predicted": model.predict(frame)}).to_csv(sys.argv[4], index=False)
