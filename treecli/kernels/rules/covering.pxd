cimport cython

from treecli.kernels.arrays cimport ByteGrid, Bytes, Flag, Floats, Index, IntGrid, Ints

cdef enum:
    BINS = 63


@cython.final
cdef class RuleCoverage:
    cdef IntGrid ranks
    cdef ByteGrid bins
    cdef readonly Ints sizes
    cdef Ints classes, covered, positives
    cdef Floats weights, own_weights
    cdef public Index positive_class
    cdef readonly Bytes nominal
    cdef readonly Flag whole_weights
    cdef readonly Index count
    cdef readonly double total, positive

    cdef void _begin(self, Ints rows) noexcept nogil
    cdef void _narrow(self, Index attribute, Index low, Index high) noexcept nogil
