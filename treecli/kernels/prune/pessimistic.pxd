cimport cython
from libc.math cimport INFINITY

from treecli.kernels.arrays cimport Bytes, Flag, FloatGrid, Floats, Index, Ints
from treecli.kernels.constants cimport EPSILON, LEAF, PRUNING_SLACK
from treecli.kernels.prune.error_estimate cimport ErrorEstimate
from treecli.kernels.tree.nodes cimport Nodes
from treecli.kernels.prune.partitioner cimport RowPartitioner


@cython.final
cdef class PruningState:
    cdef Nodes nodes
    cdef Ints classes
    cdef readonly Ints origin
    cdef Flag has_missing
    cdef Bytes divided
    cdef FloatGrid undivided
    cdef Floats estimate, least, undivided_weight
    cdef public Flag shared
    cdef readonly Bytes done

    cpdef Flag make_room(self, Index count) except -1


@cython.final
cdef class Pruner:
    cdef Nodes nodes
    cdef PruningState state
    cdef ErrorEstimate expected
    cdef RowPartitioner main, trial
    cdef Flag raising
    cdef Floats sums
    cdef Index work
    cdef readonly Flag waiting
    cdef public list log

    cdef Flag _has_taken_all(self) noexcept nogil
    cdef int _step(self) except -1 nogil
    cdef int _partition(self, Index node) except -1 nogil
    cdef int _add_children(self, Index node) except -1 nogil
    cdef void _count_leaf(self, Index node) noexcept nogil
    cdef void _make_leaf(self, Index node, double estimate) noexcept nogil
    cdef int _decide(self, Index node) except -1 nogil
    cdef double _estimate_raised(self, Index branch, Index child, double limit) except -1 nogil
    cdef double _estimate_leaf(self, Index node) noexcept nogil
