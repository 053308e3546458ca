cimport cython
from libc.math cimport log

from treecli.kernels.arrays cimport Bytes, Flag, Floats, Index, IntGrid, Ints
from treecli.kernels.constants cimport EPSILON, LN2


@cython.final
cdef class Coverer:
    cdef IntGrid ranks
    cdef Ints sizes, classes, covered, signs
    cdef Bytes nominal
    cdef Floats weights, cells, own_weights
    cdef public Index target
    cdef Index count, column, low, high
    cdef double total, positive, gain, best_positive, base, base_bits

    cdef void _begin(self, Ints rows) noexcept nogil
    cdef void _narrow(self, Index column, Index low, Index high) noexcept nogil
    cdef void _search(self, Index column) noexcept nogil
    cdef void _consider(self, double positive, double total, Index column, Index low, Index high) noexcept nogil
