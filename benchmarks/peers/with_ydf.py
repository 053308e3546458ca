"""YDF's CART learner: `train DATA.csv [MODEL]` or `predict MODEL DATA.csv OUTPUT.csv`.

`train` uses YDF's own reader, which needs the least memory, and `train-frame` a DataFrame, which can be faster.
"""

import sys

import ydf


def frame(path):
    import pandas as pd

    return pd.read_csv(path, engine="pyarrow")


ydf.verbose(0)
if sys.argv[1] == "predict":
    predicted = ydf.load_model(sys.argv[2]).predict_class(frame(sys.argv[3]))
    with open(sys.argv[4], "w") as stream:
        stream.write("\n".join(["predicted", *predicted.tolist(), ""]))
else:
    model = ydf.CartLearner(label="class").train(f"csv:{sys.argv[2]}" if sys.argv[1] == "train" else frame(sys.argv[2]))
    print(model.get_tree(0).pretty(model.data_spec(), max_depth=None))
    if sys.argv[3:]:
        model.save(sys.argv[3])
