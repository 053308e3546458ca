"""What the readers and their kernels tell each other. `constants.pxd` gives the compiler the same values."""

# What came of reading a number or a date.
READ = 0
HARD_TO_ROUND = 1
NOT_READ = 2

# Any other token of an ARFF file is a brace or a line end, and is known by its byte.
WORD = 0
OPEN_QUOTE = -1

# How an ARFF column is to be read.
NUMBER = 0
NOMINAL = 1
TEXT = 2
SKIP = 3

# The faults of an ARFF row, of which an OPEN_QUOTE is one more.
TOO_FEW_VALUES = 1
TOO_MANY_VALUES = 2
UNDECLARED_VALUE = 3
BAD_INDEX = 4
BAD_BRACE = 5
