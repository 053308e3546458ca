"""The options that choose the test rows. Nothing here imports numpy, so that help and completion are quick."""

from treecli.learn.options import Option

DEFAULT_FOLDS, ROLLING_FOLDS, DEFAULT_SEED = 10, 5, 1

# These are the fields of `Resampling`.
RESAMPLING = (
    Option(("-x", "--folds"), int, "The number of cross-validation folds.", DEFAULT_FOLDS),
    Option(("-s", "--seed"), int, "The seed that shuffles the rows.", DEFAULT_SEED),
    Option(("--leave-one-out",), bool, "Cross-validate with a fold for each row."),
    Option(
        ("--split", "-split-percentage"),
        float,
        "Train on this percentage of the rows, and test on the rest.",
        metavar="PERCENT",
    ),
    Option(("--preserve-order", "-preserve-order"), bool, "Do not shuffle before the split."),
    Option(
        ("--time",),
        str,
        f"Train on earlier rows and test on later ones, in {ROLLING_FOLDS} rolling folds or as -x says. "
        "Do not learn from the column.",
        metavar="COLUMN",
    ),
)
