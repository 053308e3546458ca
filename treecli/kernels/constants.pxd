cdef extern from *:
    const double EPSILON "1e-6"
    const double GAP "1e-5"
    const double LN2 "0.6931471805599453"

cdef enum:
    LEAF = 0
    THRESHOLD = 1
    MULTIWAY = 2
    SUBSET = 3
    OPEN = 4
    ROW_MASK = 0x3FFFFFF
    CLASS_SHIFT = 26
    CLASS_MASK = 0x7FF
    RANK_SHIFT = 37
    EVERY_BRANCH = 0x3FFFFFF
    FEW_VALUES = 64
    WIDEST_DIGIT = 11
