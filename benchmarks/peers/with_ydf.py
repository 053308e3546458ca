"""YDF's CART learner: `train DATA.csv [MODEL]` or `predict MODEL DATA.csv OUTPUT.csv`."""

import sys

import ydf

ydf.verbose(0)
if sys.argv[1] == "train":
    with open(sys.argv[2]) as stream:
        label = stream.readline().strip().split(",")[-1]
    model = ydf.CartLearner(label=label).train(f"csv:{sys.argv[2]}")
    print(model.get_tree(0).pretty(model.data_spec(), max_depth=None))
    if sys.argv[3:]:
        model.save(sys.argv[3])
else:
    model = ydf.load_model(sys.argv[2])
    with open(sys.argv[4], "w") as stream:
        stream.write("\n".join(["predicted", *model.predict_class(f"csv:{sys.argv[3]}").tolist(), ""]))
