"""The constants that kernels share. `constants.pxd` gives the compiler the same values."""

EPSILON = 1e-6  # weights and scores that are closer than this are equal, as in Weka
GAP = 1e-5  # C4.5 puts no threshold between values that are closer than this
LN2 = 0.6931471805599453

# The kinds of node.
LEAF = 0
THRESHOLD = 1  # two children: up to the threshold, and above it
MULTIWAY = 2  # a child for each listed label; other labels have no rows, and stop here
SUBSET = 3  # two children: the listed labels, and all others
OPEN = 4  # still to be grown

# An entry of the workspace packs a rank (or a branch), a class and a row, from the high bits to the low.
ROW_MASK = 0x3FFFFFF
CLASS_SHIFT = 26
CLASS_MASK = 0x7FF
RANK_SHIFT = 37
EVERY_BRANCH = 0x3FFFFFF  # the branch of a row whose tested value is missing

FEW_VALUES = 64  # a column with no more values than this is counted at each node, not kept sorted
WIDEST_DIGIT = 11  # bits of a rank that one pass of the radix sort takes
