cimport cython
from libc.math cimport sqrt

from treecli.kernels.arrays cimport Bytes, FloatGrid, Floats, Index, Ints, Longs
from treecli.kernels.m5.grower cimport ROUNDING, M5Grower
from treecli.kernels.m5.moments cimport Moments
from treecli.kernels.m5.regression cimport Regression


@cython.final
cdef class NodeModels:
    cdef readonly M5Grower tree
    cdef readonly Ints attribute, first
    cdef readonly Bytes is_leaf
    cdef Index most_indicators, most_terms
    cdef Ints tested, term_count, term
    cdef Floats intercept, squared_error, coefficient
    cdef Longs offset

    cdef Index _list_candidates(self, Index node, Ints queue, Bytes chosen) noexcept nogil
    cdef void _fit_node(self, Index node, Index count, Moments moments, Regression regression) noexcept nogil


cdef double _adjusted_error(double squared_error, double weight, double parameters) noexcept nogil
