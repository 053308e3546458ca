from libc.stdint cimport int64_t

cdef extern from *:
    const double LN2 "0.6931471805599453"
    const double EPSILON "1e-6"
    const double MIN_DISTANCE "1e-5"
    const double AVERAGE_GAIN_SLACK "1e-3"
    const double COLLAPSE_SLACK "1e-3"
    const double PRUNING_SLACK "0.1"
    const double MIN_SIDE_SHARE "0.1"
    const double MIN_SIDE_LIMIT "25.0"
    const double LIGHT_SIDE "1e-3"
    const int64_t CLASS_AND_ROW "0x1FFFFFFFFF"
    const int64_t LARGEST_KEY "0x7FFFFFFFFFFFFFFF"

cdef enum:
    LEAF = 0
    THRESHOLD = 1
    MULTIWAY = 2
    SUBSET = 3
    OPEN = 4
    ENTROPY = 0
    GINI = 1
    SQUARED_ERROR = 2
    MISCLASSIFICATION = 3
    NOT_ALLOWED = -1
    BELOW_MIN_GAIN = -2
    BELOW_AVERAGE = -3
    MISSING_VALUE = -1
    EMPTY_BRANCH = -2
    ROW_MASK = 0x3FFFFFF
    CLASS_SHIFT = 26
    CLASS_MASK = 0x7FF
    RANK_SHIFT = 37
    EVERY_BRANCH = 0x3FFFFFF
    NOWHERE = 0
    LOWER = 1
    UPPER = 2
    BOTH = 3
    KEYED_VALUES = 62
    FEW_VALUES = 64
    CLEAR_LEAD = 16
    WIDEST_DIGIT = 11
