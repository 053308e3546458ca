cimport cython

from treecli.kernels.arrays cimport Bits, Flag, Floats, Index, Long, Text
from treecli.kernels.table.constants cimport HARD_TO_ROUND, NOT_READ, READ


@cython.final
cdef class DecimalScanner:
    cdef Text text
    cdef Floats powers
    cdef Index point, end
    cdef double value
    cdef char padding[64]  # Without it, two threads' objects can share a cache line and slow each other down.

    cdef Index scan(self, Index start, Index limit, Index mark) noexcept nogil


cdef Flag _is_digit(Index byte) noexcept nogil
cdef double _divided(Bits mantissa, double power) noexcept nogil
