"""The options of the rule learners."""

from treecli.learn.options import File, Option, with_defaults
from treecli.learn.tree import options as tree

TREE = (tree.TREE_CHOICE,)
C45RULES = (
    tree.TREE_CHOICE,
    Option(("--validation",), File, "Estimate the rules' accuracy on the rows of this file."),
    tree.CONFIDENCE._replace(help="The confidence of the pessimistic estimates.", needs=None, excludes=("validation",)),
    *with_defaults((option for option in tree.J48 if option.name == "prune"), prune="none"),
)
PRUNED = (
    tree.TREE_CHOICE,
    Option(("--validation",), File, "Drop the conditions that do not help on the rows of this file."),
    tree.CONFIDENCE._replace(needs=None),
    tree.RANDOM_SEED,
    Option(
        ("--rule-cost",),
        float,
        "Scale the penalty for a rule's description length; more gives fewer rules.",
        1.0,
        low=0,
    ),
)
PART = (
    tree.MIN_LEAF,
    Option(("--prune",), ("none", "pessimistic", "reduced-error"), "How to prune.", "pessimistic"),
    tree.UNPRUNED,
    tree.REDUCED_ERROR,
    tree.CONFIDENCE,
    tree.PRUNING_FOLDS._replace(
        help="The number of folds, of which one is held out for pruning.", needs=tree.NO_SHUFFLE.needs
    ),
    tree.SEED._replace(needs=tree.NO_SHUFFLE.needs),
    tree.NO_SHUFFLE._replace(help="Hold rows out as Weka does, which PART does anyway."),
    Option(("-B", "--binary-splits"), bool, "Test one value against the rest."),
    tree.NO_MDL,
    tree.MIDPOINTS,
)
RIPPER = (
    Option(
        ("-F", "--pruning-folds"),
        int,
        "The number of folds, of which one is held out to prune each rule.",
        3,
        2,
        10_000,
    ),
    Option(
        ("-N", "--min-weight"), float, "The fewest rows of its class, by weight, that a rule must cover.", 2.0, low=0
    ),
    Option(("-O", "--optimizations"), int, "The number of optimization passes over the rules.", 2, 0, 1000),
    Option(("-S", "--learner-seed", "--seed"), int, "The seed for holding rows out.", 1),
    Option(("-E", "--no-error-check"), bool, "Keep rules whose error rate is 50% or more."),
    Option(("-P", "--no-pruning"), bool, "Neither prune nor optimize the rules."),
)
ONER = (
    Option(
        ("-B", "--min-bucket"),
        int,
        "The fewest rows of the majority class in a range of a numeric attribute.",
        6,
        1,
        tree.LARGEST,
    ),
)
