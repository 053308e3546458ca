"""The options of the tree learners."""

from treecli.learn.options import File, Option, with_defaults, with_numeric_defaults

HELD_OUT = ("prune", ("reduced-error", "cost-complexity"))
LARGEST = 2**31 - 1

MIN_LEAF = Option(
    ("-M", "--min-leaf"),
    float,
    "The fewest rows, by weight, that at least two branches of a test must have.",
    2,
    0,
    LARGEST,
    whole_as_int=True,
)
CONFIDENCE = Option(
    ("-C", "--confidence"),
    float,
    "The confidence of pessimistic pruning, up to 0.5; less prunes more.",
    0.25,
    low=1e-7,
    high=0.5,
    needs=("prune", ("pessimistic",)),
    needs_classes=True,
)
UNPRUNED = Option(("-U", "--unpruned"), bool, "The same as --prune none.", means=("prune", "none"))
REDUCED_ERROR = Option(
    ("-R", "--reduced-error"), bool, "The same as --prune reduced-error.", means=("prune", "reduced-error")
)
PRUNING_FOLDS = Option(
    ("-N", "--pruning-folds"),
    int,
    "The number of folds. Reduced-error pruning holds one out; cost-complexity cross-validates on them.",
    3,
    low=2,
    high=LARGEST,
    needs=HELD_OUT,
)
SEED = Option(("-Q", "--learner-seed", "--seed"), int, "The seed for holding rows out.", 1, needs=HELD_OUT)
NO_SHUFFLE = Option(
    ("--no-shuffle",), bool, "Hold rows out in the file's order, as Weka does.", needs=("prune", ("reduced-error",))
)
BINARY = Option(("-B", "--binary-splits"), bool, "The same as --splits one-vs-rest.", means=("splits", "one-vs-rest"))
NO_MDL = Option(("-J", "--no-mdl"), bool, "Do not apply the MDL correction to the gain of numeric attributes.")
MIDPOINTS = Option(
    ("-doNotMakeSplitPointActualValue", "--midpoints"),
    bool,
    "Keep thresholds at midpoints, and do not lower them to a training value.",
)
MAX_DEPTH = Option(
    ("--max-depth",), int, "The maximum depth: the most tests on the way to a leaf.", low=0, high=LARGEST
)
MAX_LEAVES = Option(
    ("--max-leaves",), int, "The maximum number of non-empty leaves; the best splits are made first.", low=1
)
LAPLACE = Option(("-A", "--laplace"), bool, "Apply Laplace smoothing to the leaves' probabilities.", needs_classes=True)

GREEDY = (
    Option(
        ("--criterion",),
        ("gain", "gain-ratio", "gini", "error"),
        "The split criterion.",
        "gain-ratio",
        needs_classes=True,
        numeric_default="variance",
    ),
    Option(("--splits",), ("multiway", "one-vs-rest", "subset"), "How to test a nominal attribute.", "multiway"),
    BINARY,
    MIN_LEAF,
    MAX_DEPTH,
    MAX_LEAVES,
    Option(
        ("--min-gain",),
        float,
        "The least gain that a test must have, in bits, Gini or variance; 1e-6 is where Weka's Id3 stops.",
        0.0,
        low=0,
    ),
    Option(
        ("--attribute-costs",), File, "Prefer attributes that are cheap to measure. The file has lines of name,cost."
    ),
    Option(
        ("--prune",),
        ("none", "pessimistic", "reduced-error", "cost-complexity"),
        "How to prune.",
        "pessimistic",
        needs_classes=("pessimistic",),
    ),
    UNPRUNED,
    REDUCED_ERROR,
    CONFIDENCE,
    Option(
        ("-S", "--no-raising"), bool, "Do not use subtree raising.", needs=("prune", ("pessimistic", "reduced-error"))
    ),
    PRUNING_FOLDS,
    Option(
        ("--holdout",),
        float,
        "Prune on this percentage of the rows.",
        low=1,
        high=99,
        needs=HELD_OUT,
        excludes=("pruning_folds",),
    ),
    Option(
        ("--validation",),
        File,
        "Prune on the rows of this file.",
        needs=HELD_OUT,
        excludes=("pruning_folds", "holdout", "no_shuffle"),
    ),
    SEED,
    NO_SHUFFLE,
    LAPLACE,
)

J48 = (
    *GREEDY,
    Option(("-O", "--no-collapse"), bool, "Do not collapse splits that leave the training errors as they were."),
    NO_MDL,
    MIDPOINTS,
)
ID3 = with_defaults(GREEDY, criterion="gain", min_leaf=1, prune="none")
CART = with_defaults(GREEDY, criterion="gini", splits="subset", min_leaf=1, prune="cost-complexity", pruning_folds=5)
CART = with_numeric_defaults(CART, min_leaf=3)  # docs/regression.md says how this was chosen.
STUMP = tuple(option for option in with_defaults(ID3, splits="one-vs-rest") if option != MAX_DEPTH)
RANDOM_SEED = SEED._replace(help="The seed for its random choices.", needs=None)
COMPACT = (MAX_DEPTH, MAX_LEAVES._replace(help="The maximum number of leaves."), RANDOM_SEED, LAPLACE)
SEGMENTS = (MAX_LEAVES._replace(help="The maximum number of segments.", default=16, high=100), MAX_DEPTH, RANDOM_SEED)

# Rule learners and ensembles are built on one of these.
TREE_CHOICE = Option(
    ("--tree",),
    ("j48", "id3", "cart", "stump", "compact"),
    "The tree to take rules from.",
    "j48",
    numeric_default="cart",
)
