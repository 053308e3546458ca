"""The options of the rule learners."""

from treecli.learn.options import Option, with_defaults
from treecli.learn.tree import options as tree

TREE = (tree.TREE_CHOICE,)
C45RULES = (
    tree.TREE_CHOICE,
    Option(("--validation",), str, "Estimate the rules' accuracy on the rows of this file."),
    tree.CONFIDENCE._replace(help="The confidence of the pessimistic estimates.", needs=None, excludes=("validation",)),
    *with_defaults((option for option in tree.J48 if option.name == "prune"), prune="none"),
)
PRUNED = (
    tree.TREE_CHOICE,
    Option(("--validation",), str, "Drop the conditions that do not help on the rows of this file."),
    tree.CONFIDENCE._replace(needs=None),
    tree.RANDOM_SEED,
    Option(("--rule-cost",), float, "What a rule must earn to be kept; more gives fewer rules.", 1.0, low=0),
)
PART = (
    tree.MIN_LEAF,
    Option(("--prune",), ("none", "pessimistic", "reduced-error"), "How to prune.", "pessimistic"),
    tree.UNPRUNED,
    tree.REDUCED_ERROR,
    tree.CONFIDENCE,
    tree.PRUNING_FOLDS._replace(help="Prune on one of this many parts of the rows.", needs=tree.NO_SHUFFLE.needs),
    tree.SEED._replace(needs=tree.NO_SHUFFLE.needs),
    tree.NO_SHUFFLE._replace(help="Hold rows out as Weka does, which PART does anyway."),
    Option(("-B", "--binary-splits"), bool, "Test one value against the rest."),
    tree.NO_MDL,
    tree.MIDPOINTS,
)
RIPPER = (
    Option(("-F", "--pruning-folds"), int, "Prune each rule on one of this many parts of the rows.", 3, 2, 10_000),
    Option(("-N", "--min-weight"), float, "The least weight of its class that a rule must cover.", 2.0, low=0),
    Option(("-O", "--optimizations"), int, "The number of passes that revise the rules.", 2, 0, 1000),
    Option(("-S", "--learner-seed", "--seed"), int, "The seed for holding rows out.", 1),
    Option(("-E", "--no-error-check"), bool, "Keep rules that are wrong half of the time."),
    Option(("-P", "--no-pruning"), bool, "Neither prune nor revise the rules."),
)
ONER = (
    Option(("-B", "--min-bucket"), int, "The least weight of its class in a range of numbers.", 6, 1, tree.LARGEST),
)
