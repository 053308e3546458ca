"""The options of the ensembles."""

from treecli.learn.options import Option
from treecli.learn.tree import options as tree

TREES = Option(("-I", "--trees"), int, "The number of trees.", 10, 1, 100_000)
BASE = tree.TREE_CHOICE._replace(help="The learner of each tree, whose options can be given too.")

FOREST = (
    TREES._replace(default=100),
    Option(
        ("-K", "--drawn-attributes"),
        int,
        "Choose each test among this many attributes, drawn at random.  [default: the square root of their number, "
        "or two thirds of them for a numeric target]",
        low=1,
        high=tree.LARGEST,
    ),
    Option(
        ("--min-split",),
        int,
        "Split no node with fewer rows; auto goes by the out-of-bag error, and 2 gives full trees.",
        "auto",
        low=2,
        high=tree.LARGEST,
        word="auto",
    ),
    tree.MIN_LEAF._replace(default=1, low=1, help="The fewest rows in a leaf."),
    tree.MAX_DEPTH,
    tree.RANDOM_SEED,
)
BAGGING = (
    BASE,
    TREES,
    Option(("-P", "--bag-size"), float, "The size of a bag, in percent of the rows.", 100, 1, 100, whole_as_int=True),
    tree.RANDOM_SEED,
)
ADABOOST = (BASE, TREES._replace(help="The most rounds of boosting, each of which adds a tree."))
