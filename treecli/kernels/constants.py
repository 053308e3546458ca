"""The constants that kernels share. `constants.pxd` gives the compiler the same values."""

LN2 = 0.6931471805599453

# The tolerances of C4.5 and Weka. J48's trees depend on each of them.
EPSILON = 1e-6  # Weights and scores that are closer than this are equal.
MIN_DISTANCE = 1e-5  # No threshold goes between two values that are closer than this.
AVERAGE_GAIN_SLACK = 1e-3  # A gain this far below the average still counts as average.
COLLAPSE_SLACK = 1e-3  # A subtree must save more training errors than this to be kept.
PRUNING_SLACK = 0.1  # The smaller tree wins even if it is expected to make this many more errors.
MIN_SIDE_SHARE = 0.1  # Each side of a threshold needs this share of an average class,
MIN_SIDE_LIMIT = 25.0  # but never more than this weight, unless -M asks for more.

# The kinds of node.
LEAF = 0
THRESHOLD = 1  # It has two children: up to the threshold, and above it.
MULTIWAY = 2  # It has a child for each listed value. Other values had no training rows, and stop here.
SUBSET = 3  # It has two children: the listed values, and all others.
OPEN = 4  # It is still to be grown.

# The criteria.
ENTROPY = 0
GINI = 1
SQUARED_ERROR = 2
MISCLASSIFICATION = 3

# The scores of tests that were ruled out, which say why.
NOT_ALLOWED = -1
BELOW_MIN_GAIN = -2
BELOW_AVERAGE = -3

# The branch of a row that takes no single child.
MISSING_VALUE = -1
EMPTY_BRANCH = -2

# The fields of a packed entry, which `rows/workspace.py` draws.
ROW_MASK = 0x3FFFFFF
CLASS_SHIFT = 26
CLASS_MASK = 0x7FF
RANK_SHIFT = 37
CLASS_AND_ROW = 0x1FFFFFFFFF
EVERY_BRANCH = 0x3FFFFFF  # This stands for the branch in the entry of a row whose tested value is missing.

# The segments that a branch's rows go to in a partition, with a bit for each.
NOWHERE = 0
LOWER = 1
UPPER = 2
BOTH = 3

# `tree/descent.py` turns cells into keys.
LARGEST_KEY = 0x7FFFFFFFFFFFFFFF
KEYED_VALUES = 62  # Only so many nominal values have a bit of their own.

FEW_VALUES = 64  # An attribute with no more values than this gets a histogram at each node, and no presorted index.
CLEAR_LEAD = 16  # A search passes over the tests that trail another by this many times its tolerance.
LIGHT_SIDE = 1e-3  # A difference of sums has lost too many digits if it is less than this share of the weight.
WIDEST_DIGIT = 11  # One pass of the radix sort takes at most this many bits of a rank.
