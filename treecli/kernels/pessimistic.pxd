cimport cython
from libc.math cimport INFINITY

from treecli.kernels.arrays cimport Bytes, Flag, FloatGrid, Floats, Index, Ints
from treecli.kernels.constants cimport EPSILON, LEAF, MULTIWAY
from treecli.kernels.estimator cimport Estimator
from treecli.kernels.nodes cimport Nodes
from treecli.kernels.route cimport Router


@cython.final
cdef class Ledger:
    cdef Nodes nodes
    cdef Ints classes
    cdef readonly Ints origin
    cdef Flag gaps
    cdef Bytes divided
    cdef FloatGrid undivided
    cdef Floats estimate, least, undivided_weight
    cdef public Flag shared
    cdef readonly Bytes done

    cpdef Flag make_room(self, Index count) except -1


@cython.final
cdef class Pruner:
    cdef Nodes nodes
    cdef Ledger ledger
    cdef Estimator estimator
    cdef Router main, trial
    cdef Flag raising
    cdef Floats sums
    cdef Index work
    cdef readonly Flag waiting
    cdef public list log

    cdef Flag _has_taken_all(self) noexcept nogil
    cdef int _step(self) except -1 nogil
    cdef int _fork(self, Index node) except -1 nogil
    cdef int _add_children(self, Index node) except -1 nogil
    cdef void _count_leaf(self, Index node) noexcept nogil
    cdef void _make_leaf(self, Index node, double estimate) noexcept nogil
    cdef int _decide(self, Index node) except -1 nogil
    cdef double _estimate_raised(self, Index branch, Index child, double limit) except -1 nogil
    cdef double _estimate_leaf(self, Index node) noexcept nogil
