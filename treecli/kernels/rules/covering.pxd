cimport cython
from libc.math cimport log

from treecli.kernels.arrays cimport ByteGrid, Bytes, Flag, Floats, Index, IntGrid, Ints, Long
from treecli.kernels.constants cimport LN2
from treecli.kernels.rules.matching cimport lowest_bit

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


cdef Index _first_rank(Index own, Index size) noexcept nogil
