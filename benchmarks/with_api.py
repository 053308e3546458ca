"""Print the seconds that the Python interface takes to train on a DataFrame, and to score it: `DATA.parquet`."""

import sys
import timeit

import pandas as pd

import treecli

frame = pd.read_parquet(sys.argv[1])
model = treecli.train(frame)
for call in lambda: treecli.train(frame), lambda: model.predict(frame):
    print(sorted(timeit.repeat(call, number=1, repeat=5))[2])
