cimport cython
from libc.math cimport NAN

from treecli.kernels.arrays cimport Bits, ByteGrid, Bytes, Flag, FloatGrid, Floats, Index, IntGrid, Ints, Long, Longs, Text
from treecli.kernels.table.constants cimport NOT_READ, READ
from treecli.kernels.table.decimals cimport DecimalScanner


cdef Bytes ISO_SHAPE
cdef Ints DAYS_BEFORE


@cython.final
cdef class Fields:
    cdef Text text
    cdef Ints starts
    cdef DecimalScanner number
    cdef double value

    cdef Index _read_number(self, Index start, Index end, Index mark) noexcept nogil
    cdef inline Flag _read_short(self, Index start, Index end, Index mark) noexcept nogil
    cdef inline Bits _four_bytes(self, Index start) noexcept nogil
    cdef Index _read_date(self, Index start, Index end) noexcept nogil
    cdef Long _two_digits(self, Index start, Index end) noexcept nogil
    cdef Flag _is_blank(self, Index field) noexcept nogil
    cdef Flag _are_equal(self, Index field, Index other) noexcept nogil
