cimport cython
from libc.math cimport INFINITY

from treecli.kernels.arrays cimport Flag, Floats, Index, Ints, Long, Longs
from treecli.kernels.constants cimport (
    CLASS_AND_ROW, EPSILON, EVERY_BRANCH, LEAF, LN2, LOWER, MISSING_VALUE, NOWHERE, OPEN, PRUNING_SLACK, RANK_SHIFT,
    ROW_MASK
)
from treecli.kernels.split.search cimport SplitSearch
from treecli.kernels.tree.splitter cimport Splitter
from treecli.kernels.prune.error_estimate cimport ErrorEstimate
from treecli.kernels.tree.predictor cimport TreePredictor


@cython.final
cdef class PartialTrees(Splitter):
    cdef ErrorEstimate expected
    cdef TreePredictor predictor
    cdef Ints classes, held_rows, parent, kept
    cdef Floats held_weights, covered, entropy, leaf_weight
    cdef Longs start, end, held_start, held_end
    cdef Flag pessimistic, reduced_error
    cdef readonly Index remaining
    cdef Index held, before, node

    cdef void _search(self, SplitSearch search) noexcept nogil
    cdef Flag _advance(self) except -1 nogil
    cdef int _open(self, Index node) except -1 nogil
    cdef Index _next_branch(self, Index node) noexcept nogil
    cdef int _descend(self, Index node, Index child) except -1 nogil
    cdef void _close(self, Index node) noexcept nogil
    cdef Flag _is_better_as_leaf(self, Index node) noexcept nogil
    cdef Index _majority(self, Index node) noexcept nogil
    cdef double _coverage(self, Index row) noexcept nogil
    cdef void _find_covered(self) noexcept nogil
    cdef int _remove_covered(self) except -1 nogil
