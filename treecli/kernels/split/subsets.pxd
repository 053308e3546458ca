cimport cython
from libc.math cimport log2

from treecli.kernels.arrays cimport Bytes, Flag, Floats, Index, Ints
from treecli.kernels.constants cimport EPSILON
from treecli.kernels.split.criterion cimport Criterion
from treecli.kernels.split.histogram cimport Histogram

cdef enum:
    MOST_TRIED_IN_FULL = 8
    MOST_CLIMBS = 8


@cython.final
cdef class SubsetSearch:
    cdef Histogram histogram
    cdef Criterion criterion
    cdef Bytes on_left
    cdef Ints order
    cdef Floats keys
    cdef double floor, gain, left_weight, minimum, margin, bits
    cdef Flag found

    cdef void best_value(self, double minimum, double tolerance, double total, Flag by_ratio) noexcept nogil
    cdef void best_subset(self, double minimum, double margin) noexcept nogil
    cdef void _begin(self, double minimum, double margin) noexcept nogil
    cdef void _try_all(self) noexcept nogil
    cdef void _try_in_order(self) noexcept nogil
    cdef void _climb(self) noexcept nogil
    cdef void _move(self, Index value) noexcept nogil
    cdef Flag _fits(self) noexcept nogil
    cdef Flag _improves(self) noexcept nogil
    cdef void _sort(self) noexcept nogil
    cdef void _sift(self, Index position, Index size) noexcept nogil
