"""The options of discretization: with the letters of Weka's filters on `discretize`, and without them elsewhere."""

from treecli.learn.options import Option

METHODS = ("mdl", "width", "frequency", "pkid", "kmeans")
SUPERVISED = ("mdl",)  # These look at the classes.


def _tuning(method: str) -> tuple[Option, ...]:
    counted, mdl = (method, ("width", "frequency", "kmeans")), (method, ("mdl",))
    return (
        Option(
            ("-B", "--bins"), int, "The number of bins; auto is --find-bins.", 10, 1, 10_000, needs=counted, word="auto"
        ),
        Option(("-O", "--find-bins"), bool, "Choose up to --bins bins by leave-one-out likelihood.", needs=counted),
        Option(
            ("-M", "--bin-weight"),
            float,
            "The number of rows, by weight, that each bin should have.",
            low=1e-6,
            needs=(method, ("frequency",)),
            excludes=("bins", "find_bins"),
        ),
        Option(("-K", "--kononenko"), bool, "Stop by Kononenko's criterion, not Fayyad and Irani's.", needs=mdl),
        Option(
            ("-E", "--better-encoding"),
            bool,
            "In the MDL test, count the candidate cut points and not the rows.",
            needs=mdl,
        ),
    )


ON_ITS_OWN = (
    Option(("--method",), METHODS, "How to find the cut points.", "mdl"),
    Option(("-F", "--equal-frequency"), bool, "The same as --method frequency.", means=("method", "frequency")),
    *_tuning("method"),
)
BEFORE_LEARNING = (
    Option(
        ("--discretize",),
        METHODS,
        "Discretize numeric attributes first, with cut points learned from the training rows alone.",
        needs_classes=SUPERVISED,
    ),
    *(option._replace(flags=option.flags[1:]) for option in _tuning("discretize")),
)
