"""The options that choose the test rows. Nothing here imports numpy, so that help and completion are quick."""

from collections.abc import Iterable

from treecli.learn.options import Option
from treecli.support.errors import OptionError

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


def refuse_beside(held_out: str, given: Iterable[str]) -> None:
    """The flag `held_out` settles which rows are tested, so any of the `given` settings would contradict it."""
    for name in given:
        raise OptionError(f"{held_out} and --{name.replace('_', '-')} contradict each other")
