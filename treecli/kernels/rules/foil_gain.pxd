cimport cython
from libc.math cimport log

from treecli.kernels.arrays cimport Bytes, Flag, Floats, Index, Ints, Long
from treecli.kernels.constants cimport LN2
from treecli.kernels.rules.covering cimport BINS, RuleCoverage
from treecli.kernels.rules.matching cimport lowest_bit


@cython.final
cdef class TestSearch:
    cdef RuleCoverage coverage
    cdef Floats cells, binned
    cdef Ints touched, attributes
    cdef Index attribute, low, high, low_bin, high_bin
    cdef double gain, best_positive, base, base_bits

    cdef void _search_contenders(self, Index count) noexcept nogil
    cdef void _search_bins(self, Index place) noexcept nogil
    cdef void _count_bins(self, Index count) noexcept nogil
    cdef double _best_in_bins(self, Index place, Flag optimistic, double floor) noexcept nogil
    cdef inline double _gain(self, double positive, double total, double floor) noexcept nogil
    cdef void _search(self, Index attribute, Index low, Index high) noexcept nogil
    cdef inline void _consider(self, double positive, double total, Index attribute, Index low, Index high) noexcept nogil


cdef Index _first_rank(Index bin_number, Index size) noexcept nogil
