cimport cython
from libc.math cimport log2

from treecli.kernels.arrays cimport Flag, Index
from treecli.kernels.constants cimport CLEAR_LEAD, ENTROPY, EPSILON, GINI, MIN_SIDE_LIMIT, MIN_SIDE_SHARE
from treecli.kernels.rows.sorting cimport Sorter
from treecli.kernels.rows.workspace cimport Workspace
from treecli.kernels.split.candidates cimport Candidates, SplitConfig
from treecli.kernels.split.criterion cimport Criterion
from treecli.kernels.split.histogram cimport Histogram
from treecli.kernels.split.sparse cimport SparseCounter
from treecli.kernels.split.subsets cimport SubsetSearch
from treecli.kernels.split.thresholds cimport ThresholdSearch


@cython.final
cdef class SplitSearch:
    cdef Workspace workspace
    cdef SplitConfig config
    cdef Candidates candidates
    cdef Criterion criterion
    cdef public Flag thorough
    cdef Index part, parts
    cdef Sorter sorter
    cdef Histogram histogram
    cdef SparseCounter sparse
    cdef ThresholdSearch thresholds
    cdef SubsetSearch subsets

    cdef void examine_all(self, Flag winner_only) noexcept nogil
    cdef void examine_counted(self) noexcept nogil
    cdef void examine(self, Index attribute, double rival) noexcept nogil
    cdef void examine_linked(self, Index attribute, double rival) noexcept nogil
    cdef void _rule_out(self, Index attribute) noexcept nogil
    cdef void _examine_histogram(self, Index attribute) noexcept nogil
    cdef void _examine_thresholds(self, Index attribute, Index index, double rival) noexcept nogil
    cdef void _examine_branches(self, Index attribute) noexcept nogil
    cdef void _examine_subsets(self, Index attribute) noexcept nogil
    cdef double _subset_penalty(self) noexcept nogil
    cdef void _offer_fallback(self, Index attribute, Flag allowed) noexcept nogil
    cdef void _record(self, Index attribute, double raw_gain, double penalty) noexcept nogil
    cdef void _record_sides(self, Index attribute, double left_weight) noexcept nogil
