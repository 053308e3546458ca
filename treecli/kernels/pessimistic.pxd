cimport cython
from libc.math cimport INFINITY, pow, sqrt

from treecli.kernels.arrays cimport Bytes, Flag, FloatGrid, Floats, Index, Ints
from treecli.kernels.constants cimport EPSILON, LEAF, MULTIWAY
from treecli.kernels.nodes cimport Nodes
from treecli.kernels.route cimport Router


@cython.final
cdef class Estimator:
    cdef double confidence, z, price
    cpdef double of(self, double weight, double errors) noexcept nogil
    cdef double _errors(self, double weight, double errors) noexcept nogil
    cdef double _bound(self, double weight, double errors) noexcept nogil


@cython.final
cdef class Pruner:
    cdef Nodes nodes
    cdef Estimator estimator
    cdef Router main, trial
    cdef Ints classes, origin
    cdef Bytes divided
    cdef Flag raising, gaps
    cdef FloatGrid undivided
    cdef Floats estimate, least, undivided_weight, sums
    cdef list log
    cdef Index work

    cdef int _step(self) except -1 nogil
    cdef int _fork(self, Index node) except -1 nogil
    cdef int _add_children(self, Index node) except -1 nogil
    cdef void _count_leaf(self, Index node) noexcept nogil
    cdef void _make_leaf(self, Index node, double estimate) noexcept nogil
    cdef int _decide(self, Index node) except -1 nogil
    cdef double _estimate_raised(self, Index branch, Index child, double limit) except -1 nogil
    cdef double _estimate_leaf(self, Index node) noexcept nogil
