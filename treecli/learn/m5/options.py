"""The options of M5. The short flags are Weka's, and so mean other things than they do for J48."""

from treecli.learn.options import Option
from treecli.learn.tree.options import LARGEST

M5 = (
    Option(
        ("-M", "--min-split"), float, "The fewest rows that a node needs to be split.", 4, 0, LARGEST, whole_as_int=True
    ),
    Option(("-N", "--no-pruning"), bool, "Do not prune."),
    Option(("-U", "--no-smoothing"), bool, "Do not smooth each leaf's model with those above it."),
    Option(("-R", "--constant-leaves"), bool, "Predict constants, not linear models."),
)
