cimport cython
from libc.math cimport NAN

from treecli.kernels.arrays cimport Bits, ByteGrid, Flag, FloatGrid, Floats, Index, IntGrid, Ints, Long, Text
from treecli.kernels.tokens cimport _divided


cdef Floats POWERS


@cython.final
cdef class Fields:
    cdef Text text
    cdef Ints starts
    cdef double value

    cdef Index _read_number(self, Index start, Index end, Index mark) noexcept nogil
    cdef Flag _is_blank(self, Index field) noexcept nogil
    cdef Flag _are_equal(self, Index field, Index other) noexcept nogil
