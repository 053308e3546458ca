cimport cython
from libc.math cimport log

from treecli.kernels.arrays cimport Bytes, Flag, Floats, Index, IntGrid, Ints, Long
from treecli.kernels.constants cimport LN2
from treecli.kernels.rules.matching cimport lowest_bit


@cython.final
cdef class RuleCoverage:
    cdef IntGrid ranks
    cdef Ints sizes, classes, covered, signs
    cdef Floats weights, own_weights
    cdef public Index target
    cdef readonly Bytes nominal
    cdef readonly Flag whole
    cdef readonly Index count
    cdef readonly double total, positive

    cdef void _begin(self, Ints rows) noexcept nogil
    cdef void _narrow(self, Index column, Index low, Index high) noexcept nogil


@cython.final
cdef class TestSearch:
    cdef RuleCoverage coverer
    cdef Floats cells
    cdef Ints touched
    cdef Index column, low, high
    cdef double gain, best_positive, base, base_bits

    cdef void _search(self, Index column) noexcept nogil
    cdef inline void _consider(self, double positive, double total, Index column, Index low, Index high) noexcept nogil
