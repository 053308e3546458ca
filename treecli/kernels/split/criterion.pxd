cimport cython
from libc.math cimport log

from treecli.kernels.arrays cimport Flag, Floats, Index
from treecli.kernels.constants cimport ENTROPY, EPSILON, LN2, MISCLASSIFICATION, SQUARED_ERROR


cdef Floats SMALL_TERMS

cdef double _term(double weight) noexcept nogil


@cython.final
cdef class Criterion:
    cdef Index kind, first_squared, classes, width
    cdef double unit, known_weight, known_purity
    cdef Floats known, left, scored, terms

    cdef void set_node(self, Index classes, Index width, double variance) noexcept nogil
    cdef double purity(self, Floats cells, Index start, double weight) noexcept nogil
    cdef void begin(self) noexcept nogil
    cdef double gain(self, double left_weight) noexcept nogil
    cdef Index ordering_statistic(self) noexcept nogil
    cdef double term(self, double weight) noexcept nogil
    cdef double split_information(self, double branch_terms, double total) noexcept nogil
