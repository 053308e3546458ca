from libc.math cimport INFINITY

from treecli.kernels.arrays cimport Bytes, FloatGrid, Floats, Index, Ints, Long, LongGrid
from treecli.kernels.constants cimport EPSILON
from treecli.kernels.prune.error_estimate cimport ErrorEstimate
from treecli.kernels.rules.matching cimport lowest_bit


cdef void _count(
    LongGrid passes, Bytes kept, Ints classes, Floats weights, Index rule_class, FloatGrid counts
) noexcept nogil
cdef double _error_rate(ErrorEstimate expected, double covered, double errors) noexcept nogil
