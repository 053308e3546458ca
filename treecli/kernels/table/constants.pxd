cdef enum:
    READ = 0
    HARD_TO_ROUND = 1
    NOT_READ = 2
    WORD = 0
    OPEN_QUOTE = -1
    NUMBER = 0
    NOMINAL = 1
    TEXT = 2
    SKIP = 3
    TOO_FEW_VALUES = 1
    TOO_MANY_VALUES = 2
    UNDECLARED_VALUE = 3
    BAD_INDEX = 4
    BAD_BRACE = 5
