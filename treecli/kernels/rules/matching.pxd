cimport cython
from libc.math cimport isnan

from treecli.kernels.arrays cimport Flag, FloatGrid, Floats, Index, IntGrid, Ints, Long, LongGrid
from treecli.kernels.constants cimport EPSILON


cdef Ints BIT_OF_REMAINDER

cdef Index lowest_bit(Long word) noexcept nogil


@cython.final
cdef class RuleCombiner:
    cdef IntGrid codes
    cdef Ints rows, starts, attributes, credited
    cdef Floats shares, remaining, most, credit
    cdef Flag everyone

    cdef Index _credit(self, LongGrid matches, Index i, Index first) noexcept nogil
